"""Prices and events that a check holds back, with its reason, and the user's word on them."""

from collections.abc import Collection, Iterator
from typing import cast

from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.ingest.settling import decide_hold
from leadscrawl.offers.holds import decided_holds, open_holds
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.offers import CurrentOffer, Hold, HoldState
from leadscrawl.records.readings import Observation, Offer
from leadscrawl.reports.filters import choice
from leadscrawl.reports.listing import listing
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import In, Is
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Posted
from leadscrawl.web.panels import Table, ViewLink
from leadscrawl.web.review.cases import Case, Decision, Urgency, undo_button
from leadscrawl.web.view_request import ViewRequest, link

MAX_WARNINGS = 3  # above a view; the review queue has them all

_DECIDED = {"released": "Believed", "dismissed": "Dismissed"}


def warnings(
    ask: ViewRequest, site: str | None = None, causes: Collection[str] | None = None
) -> list[ViewLink]:
    """The reasons of the open holds: of the URL's sites, or of one site and some checks."""
    sites = [site] if site else ask.scope.filters.sites
    where = [Is("state", "open"), *[In("site", sites)] * bool(sites)]
    where.append(Is("widespread", True) if causes is None else In("cause", causes))
    return [
        ViewLink(
            f"Held at {ask.label(hold.site)}: {hold.reason}.",
            link("/review", kind="holds", site=hold.site),
        )
        for hold in ask.store.scan(Hold, where, order=["-products"], limit=MAX_WARNINGS)
    ]


def site_table(ask: ViewRequest, site: str) -> Iterator[Table]:
    """A site's holds, open and settled, if it has had any."""
    own = [Is("site", site)]
    if ask.store.first(Hold, own):
        yield Table(
            id="holds",
            title="Holds",
            about="What was read and not believed at once. It is in no lowest price or alert.",
            source=lambda paging: listing(
                ask.whole, paging, Hold, "time reason products cause state", ["-time"], own
            ),
            columns="time reason products state",
            headings={"state": "State"},
            size=5,
        )


def cases(ask: ViewRequest) -> Iterator[Case]:
    """The open holds, those of the most products first."""
    sites, inactive = ask.scope.filters.sites, inactive_sites(ask.store, ask.config)
    for hold in sorted(open_holds(ask.store), key=lambda hold: -hold.products):
        if hold.site in sites if sites else hold.site not in inactive:
            yield Case(
                urgency=Urgency.SHOP_HELD if hold.widespread else Urgency.PRICES_HELD,
                stake="Much of the shop is held" if hold.widespread else "Held",
                tone="bad" if hold.widespread else "warn",
                title=_sentence(hold.reason),
                site=hold.site,
                time=hold.time,
                reason="Believe it, and it enters your tables and alerts. Dismiss it, and the "
                "earlier values stand. Later crawls may settle it too.",
                evidence=list(filter(None, (_example(ask, hold, id) for id in hold.examples))),
                buttons=[
                    Button("Believe", "decide-hold", {"id": hold.id, "state": "released"}, key="y"),
                    Button(
                        "Dismiss", "decide-hold", {"id": hold.id, "state": "dismissed"}, key="n"
                    ),
                ],
            )


def decisions(ask: ViewRequest) -> Iterator[Decision]:
    """The holds that a user has believed or dismissed."""
    for hold in decided_holds(ask.store):
        yield Decision(
            time=hold.decided_at,
            decision=_DECIDED[hold.state],
            about=_sentence(hold.reason),
            site=hold.site,
            undo=undo_button("undo-hold", hold.id),
        )


def decide(ask: ViewRequest, posted: Posted) -> Done:
    """Believes or dismisses what one hold keeps back."""
    state = cast(HoldState, choice(posted.one("state"), "decision", _DECIDED))
    changes = decide_hold(ask.store, ask.config, posted.one("id"), state)
    told = f" {wording.counted(changes, 'change')} came of it." if changes else ""
    return Done(f"{_DECIDED[state]}.{told}", undo=undo_button("undo-hold", posted.one("id")))


def undo(ask: ViewRequest, posted: Posted) -> Done:
    """Holds it again. Alerts that were sent meanwhile stay sent."""
    decide_hold(ask.store, ask.config, posted.one("id"), "open")
    return Done("Undone. It is held again, unless a crawl has settled it since.")


def _example(ask: ViewRequest, hold: Hold, snapshot: str) -> ViewLink | None:
    """One of the hold's pages, with the price that it showed beside the believed one."""
    store = ask.store
    read = {one.id: one for one in store.scan(Observation, [Is("snapshot", snapshot)])}
    offer = next(scan_among(store, Offer, "id", read, [Is("doubt", hold.cause)]), None)
    if offer is None:
        page = store.get(Snapshot, snapshot)
        shown = wording.short_address(page.url, ask.label) if page else None
        return ViewLink(shown, link("/evidence", snapshot)) if shown else None
    new, believed = read[offer.id], store.get(CurrentOffer, offer.key)
    field = "price" if offer.doubted_price is not None else "availability"
    if field == "price":
        was = wording.amount(believed.price, believed.currency) if believed else ""
        said = f"reads {wording.amount(new.price, new.currency)}{f', and was {was}' if was else ''}"
    else:
        said = f"reads “{wording.term(new.availability or 'unknown')}”"
    which = {name: getattr(offer, name) for name in ("product", "variant", "seller")}
    name = " · ".join(filter(None, (offer.name or offer.url, offer.variant, offer.seller)))
    return ViewLink(f"{name} {said}", link("/evidence", snapshot, field=field, **which))


def _sentence(reason: str) -> str:
    return f"{reason[:1].upper()}{reason[1:].removesuffix('.')}."
