"""What one run says about a site's addresses: there, gone, or unknown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import urlsplit

from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Availability, Offer, PageKind, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is, Not
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import absolute, url_key

GONE_STATUSES = (404, 410)
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class Observation(NamedTuple):
    """As little of an offer as history needs."""

    id: str
    snapshot: str
    run: str
    product: str
    site: str
    url: str
    requested_url: str | None
    fetched_at: datetime
    country: str | None
    language: str | None
    name: str | None
    brand: str | None
    sku: str | None
    mpn: str | None
    gtin: str | None
    condition: str | None
    price: Decimal | None
    regular_price: Decimal | None
    currency: str | None
    availability: Availability | None


_observed = attrgetter(*Observation._fields)


@dataclass(slots=True)
class Sightings:
    """Addresses are `url_key`s. One that was not asked for is in none of these."""

    run: Run
    offers: Spilling[Observation] = field(default_factory=Spilling)  # by product
    gone: dict[str, Visit] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)  # blocked, forbidden or unanswered
    answered: dict[str, PageKind | None] = field(default_factory=dict)

    def found_gone(self, addresses: Sequence[str]) -> Visit | None:
        """The proof, for a product without an offer. It may live on where a request failed."""
        if not self.failed.isdisjoint(addresses):
            return None
        return self.gone.get(addresses[-1])


def read_sightings(store: Store, run: Run) -> Sightings:
    where = [Is("run", run.id), Is("site", run.site)]
    sightings = Sightings(run)
    for offer in store.scan(Offer, where, order=["fetched_at"]):
        sightings.offers[offer.product] = Observation(*_observed(offer))
    # A crawl does not follow a redirect to a page that it already has.
    unfollowed = In("status", REDIRECT_STATUSES)
    redirects = list(_redirects(store, store.scan(Visit, [*where, unfollowed])))
    reached: dict[str, Visit | None] = {target: None for _, target in redirects}
    for visit in store.scan(Visit, [*where, Not(unfollowed)], order=["fetched_at"]):
        for address in map(url_key, filter(None, (visit.url, visit.requested_url))):
            _note(sightings, visit, address)
            if address in reached and not _failed(visit):
                reached[address] = visit
    for address, target in redirects:
        if arrival := reached[target]:
            _note(sightings, arrival, address)
    sightings.failed -= sightings.answered.keys()  # a retry got through
    return sightings


def _redirects(store: Store, visits: Iterable[Visit]) -> Iterator[tuple[str, str]]:
    """Each address that was asked for, with the one that it leads to."""
    for snapshot in scan_among(store, Snapshot, "id", (visit.id for visit in visits)):
        if target := absolute(snapshot.url, (snapshot.headers or {}).get("location", "")):
            for asked in filter(None, (snapshot.url, snapshot.requested_url)):
                yield url_key(asked), url_key(target)


def _is_missing(visit: Visit) -> bool:
    return visit.kind == "gone" or visit.status in GONE_STATUSES


def _failed(visit: Visit) -> bool:
    unread = visit.kind is None and not _is_missing(visit) and visit.status != 200
    return unread or visit.kind == "blocked"


def _note(sightings: Sightings, visit: Visit, address: str) -> None:
    if _failed(visit):
        sightings.failed.add(address)
        return
    sightings.answered[address] = visit.kind
    if _is_missing(visit) or (_stands_in(visit) and address != url_key(visit.url)):
        sightings.gone[address] = visit
    else:
        sightings.gone.pop(address, None)


def _stands_in(visit: Visit) -> bool:
    """Where shops send the visitors of a product that they dropped. A login page is not."""
    parts = urlsplit(visit.url)
    home = visit.kind is not None and parts.path in ("", "/") and not parts.query
    return home or visit.kind in ("category", "listing", "product")
