"""Take one observation into its offer's history: believe each value, or hold it."""

from dataclasses import dataclass, field
from datetime import timedelta

from leadscrawl.offers.evidence import as_known_was_read
from leadscrawl.offers.holds import HoldBook
from leadscrawl.offers.outcome import Outcome, change_of
from leadscrawl.offers.sources import markup_agrees
from leadscrawl.offers.tracking import Aspect, HeldClaim, Step, TrackedOffer
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Observation

EARLIER_PRICES = 3  # that are remembered, so that the end of a sale surprises nobody
MAX_STEPS = 200  # of one claim: a week of hourly crawls


@dataclass(slots=True)
class Believer:
    """For one product in one run. `changes` collects its events."""

    listed: ListedProduct
    book: HoldBook
    outcome: Outcome
    changes: list[Change] = field(default_factory=list)

    def take(self, offer: TrackedOffer, seen: Observation) -> dict[Aspect, str]:
        """Bring the offer up to date. Returns the check that holds each doubted value."""
        memory, record = offer.memory, offer.record
        judged = as_known_was_read(seen, memory)
        step = Step(
            observation=seen.id,
            snapshot=seen.snapshot,
            run=seen.run,
            time=seen.fetched_at,
            price=judged.price,
            currency=judged.currency,
            tax=judged.tax,
            availability=judged.availability,
        )
        aspects: list[Aspect] = ["price", "availability"]
        doubts = {
            aspect: claim.check
            for aspect in aspects
            if getattr(step, aspect) and (claim := self._weigh(offer, aspect, step))
        }
        if "price" not in doubts:
            self._keep_price(offer, seen)
        if "availability" not in doubts:
            memory.availability = seen.availability or memory.availability
            record.availability = seen.availability or (
                None if seen.source == "page" else record.availability
            )
        if not doubts and seen.source == "page":
            memory.modified_at, memory.served_at = seen.modified_at, seen.served_at
            memory.made_at = seen.fetched_at - timedelta(seconds=seen.age)
        record.doubt = next((claim.check for claim in memory.held.values()), None)
        held = memory.held.get("price")
        record.doubted_price = held.steps[-1].price if held else None
        return doubts

    def _weigh(self, offer: TrackedOffer, aspect: Aspect, step: Step) -> HeldClaim | None:
        """Believe the value, or return the claim under which it is held."""
        before = offer.memory.held.pop(aspect, None)
        claim = self.book.claim(step.observation, aspect, before, self.listed.id, step.snapshot)
        if claim and not self.book.is_believed(claim):
            claim.steps = [*claim.steps[: MAX_STEPS - 1], step]
            offer.memory.held[aspect] = claim
            return claim
        # A price that is still there once nothing speaks against it was true all along.
        if not claim and before and aspect == "price" and not self.book.is_dismissed(before):
            last = before.steps[-1]
            if (last.price, last.currency) == (step.price, step.currency):
                claim = before.model_copy(update={"steps": _ending_alike(before.steps)})
        held = claim.steps if claim else []
        for place, each in enumerate([*held, step]):
            is_event = place > 0 or claim is None or self.book.is_event(claim)
            (self._price if aspect == "price" else self._stock)(offer, each, is_event)
        for each in held:
            self.outcome.vindicate(each.observation, aspect)
        return None

    def _price(self, offer: TrackedOffer, step: Step, is_event: bool) -> None:
        memory, old, new = offer.memory, offer.memory.price, step.price
        same_currency = step.currency in (memory.currency or step.currency, None)
        if old and new and old != new:
            comparable = [*memory.earlier_prices, old] if is_event and same_currency else []
            memory.earlier_prices = comparable[-EARLIER_PRICES:]
            memory.tax = step.tax
            if is_event and same_currency:
                change = change_of("price_changed", self.listed, step, offer.record)
                change.old_price, change.price = old, new
                change.currency = step.currency or memory.currency
                change.percent = round(float((new - old) / old * 100), 4)
                self.changes.append(change)
        memory.price, memory.currency = new, step.currency or memory.currency

    def _stock(self, offer: TrackedOffer, step: Step, _: bool) -> None:
        memory, is_out = offer.memory, step.availability == "OutOfStock"
        if memory.availability and memory.availability != step.availability:
            memory.sold_out_at = step.time if is_out else None
            change = change_of(
                "sold_out" if is_out else "restocked", self.listed, step, offer.record
            )
            change.price, change.currency = memory.price, memory.currency
            self.changes.append(change)
        memory.availability = step.availability

    def _keep_price(self, offer: TrackedOffer, seen: Observation) -> None:
        """From now on, compare with the price as it is read today."""
        memory, record = offer.memory, offer.record
        record.price, record.currency = seen.price or None, seen.currency or memory.currency
        if seen.source == "page" or seen.regular_price:
            record.regular_price = seen.regular_price
        record.snapshot = seen.snapshot
        record.price_seen_at = seen.fetched_at if seen.price else None
        valid_for = self.book.evidence.placed.valid_for
        record.stale_at = seen.fetched_at + valid_for if seen.price else None
        if seen.price or not memory.price:
            memory.model, memory.setup = seen.model, seen.setup
        if seen.price:
            memory.price, memory.currency = seen.price, record.currency
            memory.tax = memory.tax or seen.tax
        if (agreement := markup_agrees(seen)) is not None:
            memory.markup_is_wrong = not agreement


def _ending_alike(steps: list[Step]) -> list[Step]:
    """The last steps, as far back as they have one price."""
    start = len(steps)
    while start and steps[start - 1].price == steps[-1].price:
        start -= 1
    return steps[start:]
