"""What one run says about a site's addresses: there, gone, or unknown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Offer, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
from leadscrawl.urls import absolute, url_key

GONE_STATUSES = (404, 410)
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


@dataclass(slots=True)
class Sightings:
    """Addresses are `url_key`s. One that was not asked for is in none of these."""

    run: Run
    offers: dict[str, Offer]  # by product
    gone: dict[str, Visit] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)  # blocked, forbidden or unanswered
    answered: dict[str, Visit] = field(default_factory=dict)

    def found_gone(self, addresses: Sequence[str]) -> Visit | None:
        """The proof, for a product without an offer. It may live on where a request failed."""
        if not self.failed.isdisjoint(addresses):
            return None
        return self.gone.get(addresses[-1])


def read_sightings(store: Store, run: Run) -> Sightings:
    where = [Is("run", run.id), Is("site", run.site)]
    offers = {offer.product: offer for offer in store.scan(Offer, where, order=["fetched_at"])}
    sightings = Sightings(run, offers)
    redirects = {}
    for visit in store.scan(Visit, where, order=["fetched_at"]):
        if visit.status in REDIRECT_STATUSES:
            redirects[visit.id] = visit
        else:
            _note(sightings, visit, visit.url)
            if visit.requested_url:
                _note(sightings, visit, visit.requested_url)
    # A crawl does not follow a redirect to a page that it already has.
    reached = dict(sightings.answered)
    for snapshot in scan_among(store, Snapshot, "id", redirects):
        target = absolute(snapshot.url, (snapshot.headers or {}).get("location", ""))
        if target and (arrival := reached.get(url_key(target))):
            for asked in filter(None, (snapshot.url, snapshot.requested_url)):
                _note(sightings, arrival, asked)
    sightings.failed -= sightings.answered.keys()  # a retry got through
    return sightings


def _note(sightings: Sightings, visit: Visit, asked: str) -> None:
    address = url_key(asked)
    missing = visit.kind == "gone" or visit.status in GONE_STATUSES
    if visit.kind == "blocked" or (visit.kind is None and not missing and visit.status != 200):
        sightings.failed.add(address)
        return
    sightings.answered[address] = visit
    if missing or (address != url_key(visit.url) and _stands_in(visit)):
        sightings.gone[address] = visit
    else:
        sightings.gone.pop(address, None)


def _stands_in(visit: Visit) -> bool:
    """Where shops send the visitors of a product that they dropped. A login page is not."""
    parts = urlsplit(visit.url)
    home = visit.kind is not None and parts.path in ("", "/") and not parts.query
    return home or visit.kind in ("category", "listing", "product")
