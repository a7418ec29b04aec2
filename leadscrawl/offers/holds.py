"""Keep doubted claims until later runs, or the user, have settled them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from leadscrawl.offers.checks import BY_NAME, CHECKS, SECOND_LOOK, Check
from leadscrawl.offers.evidence import RunEvidence, is_large
from leadscrawl.offers.tracking import Aspect, HeldClaim, TrackedProduct
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import Hold
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is

DECIDED = ("released", "dismissed")
FORGOTTEN_AFTER = timedelta(days=30)  # a claim that no crawl has looked at again
MIN_LOOKS_OVER_DAYS = 3  # so that a clock which jumps ahead confirms nothing
MAX_EXAMPLES = 5


@dataclass(slots=True)
class HoldBook:
    """A site's holds during one run: what its checks doubt, and what becomes of each doubt."""

    holds: dict[str, Hold]
    evidence: RunEvidence
    _doubts: dict[tuple[str, Aspect], tuple[Check, str]] = field(default_factory=dict)
    _affected: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by hold
    _confirmed: set[str] = field(default_factory=set)

    def run_checks(self) -> None:
        for check in CHECKS:
            for doubt in check.find(self.evidence):
                if not doubt.aspects:
                    self._open(check)
                for aspect in doubt.aspects:
                    self._doubts.setdefault((doubt.subject, aspect), (check, doubt.claim))

    def claim(
        self, subject: str, aspect: Aspect, before: HeldClaim | None, product: str, snapshot: str
    ) -> HeldClaim | None:
        """The subject's claim if a check doubts it: `before` if it is repeated, or a new one."""
        if (subject, aspect) not in self._doubts:
            return None
        check, said = self._doubts[subject, aspect]
        time = self.evidence.placed.start
        if before is None or (before.check, before.claim) != (check.name, said):
            hold = self._open(check).id
            before = HeldClaim(hold=hold, check=check.name, claim=said, since=time, last=time)
        elif time - before.last >= SECOND_LOOK:
            before.last, before.looks = time, before.looks + 1
        self._affected[before.hold].add(product)
        examples = self.holds[before.hold].examples
        if len(examples) < MAX_EXAMPLES and snapshot not in examples and before.since == time:
            examples.append(snapshot)
        return before

    def is_believed(self, claim: HeldClaim) -> bool:
        """Whether the user has released it, or the shop has repeated it for long enough."""
        state, wait = self.holds[claim.hold].state, BY_NAME[claim.check].confirmed_after
        if state in DECIDED or wait is None:
            return state == "released"
        looks = MIN_LOOKS_OVER_DAYS if wait > SECOND_LOOK else 2
        if claim.last - claim.since >= wait and claim.looks >= looks:
            self._confirmed.add(claim.hold)
            return True
        return False

    def is_event(self, claim: HeldClaim) -> bool:
        """Whether a believed claim is a change, rather than a new basis for later ones."""
        return BY_NAME[claim.check].is_change or self.holds[claim.hold].state == "released"

    def is_dismissed(self, claim: HeldClaim) -> bool:
        return self.holds[claim.hold].state == "dismissed"

    def close(self, products: Iterable[TrackedProduct]) -> None:
        """Describe the holds that this run opened, and end those that keep nothing back."""
        run, now = self.evidence.placed.run.id, self.evidence.placed.start
        is_any_open = any(hold.state == "open" for hold in self.holds.values())
        waiting = _waiting(products if is_any_open else (), now)
        for hold in self.holds.values():
            if hold.run == run:
                self._describe(hold)
            elif hold.state == "open" and waiting[hold.id]:
                hold.products = waiting[hold.id]
                hold.reason = _reason(BY_NAME[hold.cause], hold.products)
            # No later crawl can disprove a flood, so time ends its hold.
            elif hold.state == "open" and (hold.cause != "flood" or _has_lapsed(hold, now)):
                hold.state = "confirmed" if hold.id in self._confirmed else "cleared"

    def _describe(self, hold: Hold) -> None:
        check, evidence = BY_NAME[hold.cause], self.evidence
        hold.products = len(self._affected[hold.id])
        checked = evidence.seen_again + len(evidence.missing)
        hold.widespread = check.collapses and is_large(hold.products, checked - hold.products)
        hold.reason = _reason(check, hold.products)
        if not check.reason:
            days = evidence.placed.shift / timedelta(days=1)
            hold.reason = f"this machine's clock jumped, so the crawl was moved by {days:+.1f} days"

    def _open(self, check: Check) -> Hold:
        placed = self.evidence.placed
        id = record_id(placed.run.site, check.name, placed.run.id)
        if id not in self.holds:
            self.holds[id] = Hold(
                id=id,
                site=placed.run.site,
                cause=check.name,
                run=placed.run.id,
                time=placed.start,
                products=0,
            )
        return self.holds[id]


def open_holds(store: Store, site: str | None = None) -> list[Hold]:
    """Of one site or of all, the oldest first."""
    where = [Is("state", "open"), *([Is("site", site)] if site else [])]
    return list(store.scan(Hold, where, order=["site", "time"]))


def decided_holds(store: Store) -> list[Hold]:
    """Those that a user has released or dismissed, the newest decision first."""
    return list(store.scan(Hold, [In("state", DECIDED)], order=["-decided_at"]))


def _waiting(products: Iterable[TrackedProduct], now: datetime) -> Counter[str]:
    return Counter(
        hold
        for product in products
        for hold in {c.hold for c in product.claims if now - c.last < FORGOTTEN_AFTER}
    )


def _has_lapsed(hold: Hold, now: datetime) -> bool:
    return now - hold.time >= (BY_NAME[hold.cause].confirmed_after or FORGOTTEN_AFTER)


def _reason(check: Check, products: int) -> str:
    if products != 1:
        return f"{products} products {check.reason}"
    verb, _, rest = check.reason.partition(" ")
    singular = {"are": "is", "have": "has"}.get(verb, verb)
    return f"1 product {singular} {rest.replace('their', 'its')}"
