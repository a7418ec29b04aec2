"""What one run saw: each product's offers, and which addresses are there, gone or unknown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from leadscrawl.offers.ranges import newly_listed
from leadscrawl.offers.timeline import PlacedRun
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Observation, OfferSource, PageKind, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is, Not
from leadscrawl.store.spilling import Spilling
from leadscrawl.text import squash
from leadscrawl.urls import absolute, site_of_key, url_key

GONE_STATUSES = (404, 410)
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class Proof(NamedTuple):
    """The answer that shows a product to be gone."""

    run: str
    snapshot: str
    time: datetime
    country: str | None = None  # of the page that it redirected to


@dataclass(slots=True)
class Sighting:
    """The offers that one source showed at one address, the main one first."""

    offers: list[Observation]
    redirected_from: list[str] = field(default_factory=list)  # addresses

    @property
    def main(self) -> Observation:
        return self.offers[0]

    @property
    def is_empty(self) -> bool:
        """Whether it has only a name, which a notice in a product's place has too."""
        main = self.main
        told = (main.price, main.stated_price, main.availability, main.sku, main.gtin, main.mpn)
        return len(self.offers) == 1 and not any(told)

    @property
    def address(self) -> str:
        return address_of(self.main)


@dataclass(slots=True)
class Sightings:
    """An address that the run did not ask for is in none of these. Times are corrected."""

    placed: PlacedRun
    products: Spilling[Sighting] = field(default_factory=Spilling)  # by `sighting_key`
    gone: dict[str, Proof] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)  # blocked, forbidden or unanswered
    answered: dict[str, PageKind | None] = field(default_factory=dict)
    newly_listed: set[str] = field(default_factory=set)  # on the watched brands' own lists

    def found_gone(self, addresses: Sequence[str]) -> Proof | None:
        """The proof, for a product that was not seen. It may live on where a request failed."""
        if not addresses or not self.failed.isdisjoint(addresses):
            return None
        return self.gone.get(addresses[-1])


def address(url: str) -> str:
    """A URL's key without its host, which stays the same when a shop moves to another."""
    key = url_key(url)
    return key.removeprefix(site_of_key(key))


def address_of(observation: Observation) -> str:
    """A product without a page is known by its code or its name, whichever list shows it."""
    if observation.has_page:
        return address(observation.url)
    return f"#{squash(observation.sku or observation.name or '')}"


def sighting_key(source: OfferSource, place: str) -> str:
    return f"{source} {place}"


def read_sightings(store: Store, placed: PlacedRun) -> Sightings:
    """From the run's stored visits and observations."""
    where = [Is("run", placed.run.id), Is("site", placed.run.site)]
    sightings = Sightings(placed)
    for stored in store.scan(Observation, where, order=["fetched_at", "snapshot"]):
        _add(sightings.products, _slim(stored, placed))
    # A crawl does not follow a redirect to a page that it already has.
    unfollowed = In("status", REDIRECT_STATUSES)
    redirects = list(_redirects(store, store.scan(Visit, [*where, unfollowed])))
    reached: dict[str, Visit | None] = {target: None for _, target in redirects}
    for visit in store.scan(Visit, [*where, Not(unfollowed)], order=["fetched_at"]):
        for place in map(address, filter(None, (visit.url, visit.requested_url))):
            _note(sightings, visit, place)
            if place in reached and not _failed(visit):
                reached[place] = visit
    for place, target in redirects:
        if arrival := reached[target]:
            _note(sightings, arrival, place)
            if sighting := sightings.products.get(key := sighting_key("page", target)):
                sighting.redirected_from.append(place)
                sightings.products[key] = sighting
    sightings.failed -= sightings.answered.keys()  # a retry got through
    sightings.newly_listed = newly_listed(store, placed.run, sightings.gone)
    return sightings


def _slim(observation: Observation, placed: PlacedRun) -> Observation:
    return replace(
        observation,
        fetched_at=observation.fetched_at + placed.shift,
        evidence=None,
        variants=None,
        other_prices=None,
        labels=[],
        breadcrumbs=[],
    )


def _add(products: Spilling[Sighting], new: Observation) -> None:
    """Of two looks at one page the later counts, unless it shows no price."""
    key = sighting_key(new.source, address_of(new))
    sighting = products.get(key) or Sighting([])
    if new.requested_url and (origin := address(new.requested_url)) != address_of(new):
        sighting.redirected_from.append(origin)
    kept = sighting.offers
    # A platform may give a product's variants in several answers.
    if new.source == "platform":
        kept = [o for o in kept if o.variant != new.variant and (o.variant or not new.variant)]
        is_wanted = bool(new.variant) or not kept
    else:
        is_wanted = bool(new.price) or not any(o.price for o in kept if o.snapshot != new.snapshot)
        kept = [o for o in kept if o.snapshot == new.snapshot] if is_wanted else kept
    if is_wanted:
        sighting.offers = sorted([*kept, new], key=lambda o: (not o.main, o.id))
    products[key] = sighting


def _redirects(store: Store, visits: Iterable[Visit]) -> Iterator[tuple[str, str]]:
    """Each address that was asked for, with the one on the same site that it leads to."""
    for snapshot in scan_among(store, Snapshot, "id", (visit.id for visit in visits)):
        target = absolute(snapshot.url, (snapshot.headers or {}).get("location", ""))
        if target and site_of_key(url_key(target)) == snapshot.site:
            for asked in filter(None, (snapshot.url, snapshot.requested_url)):
                yield address(asked), address(target)


def _is_missing(visit: Visit) -> bool:
    return visit.kind == "gone" or visit.status in GONE_STATUSES


def _failed(visit: Visit) -> bool:
    unread = visit.kind is None and not _is_missing(visit)
    return (unread and (visit.status != 200 or bool(visit.problem))) or visit.kind == "blocked"


def _note(sightings: Sightings, visit: Visit, place: str) -> None:
    if _failed(visit):
        sightings.failed.add(place)
        return
    sightings.answered[place] = visit.kind
    time = visit.fetched_at + sightings.placed.shift
    if _is_missing(visit):
        sightings.gone[place] = Proof(visit.run, visit.id, time)
    elif _stands_in(visit) and place != address(visit.url):
        sightings.gone[place] = Proof(visit.run, visit.id, time, visit.country)
    else:
        sightings.gone.pop(place, None)


def _stands_in(visit: Visit) -> bool:
    """Where shops send the visitors of a product that they dropped. A login page is not."""
    parts = urlsplit(visit.url)
    home = visit.kind is not None and parts.path in ("", "/") and not parts.query
    return home or visit.kind in ("category", "listing", "product")
