"""A shop's products from run to run, and the changes between. No store and no clock."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from leadscrawl.offers.sightings import Observation, Sightings
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change, ChangeKind, Hold, ListedProduct
from leadscrawl.records.readings import Visit
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import url_key

MISSES_TO_DISAPPEAR = 2  # one 404 may be a deployment
LARGE_SHARE = 0.3  # more than a shop drops in a day, even at the end of a season
MIN_LARGE = 5  # fewer are no mass event, unless they are all that there is
MIN_ALL = 3
MIN_FLOOD = 20  # new products that outnumber the known ones: a wider crawl, or new addresses
FLOOD_LAPSES = timedelta(days=7)  # no later crawl can disprove a flood, so time ends its hold
MAX_ADDRESSES = 10

_LASTING = ("country", "language", "name", "brand", "sku", "mpn", "gtin", "condition")
_CURRENT = ("url", "price", "regular_price", "currency", "availability")


@dataclass(slots=True)
class History:
    products: Spilling[ListedProduct] = field(default_factory=Spilling)
    holds: dict[str, Hold] = field(default_factory=dict)
    covered_by: str | None = None
    blind_spots: set[str] = field(default_factory=set)
    touched: set[str] = field(default_factory=set)  # products that need writing

    def digest(self, seen: Sightings, visited_before: Collection[str]) -> Iterator[Change]:
        """Take in the next run. `visited_before` has the new products whose pages are not new."""
        arrivals = self._arrivals(seen, visited_before)
        yield from self._departures(seen)
        held = self._holds_currency(seen)
        for offer in seen.offers.each():
            if listed := self.products.get(offer.product):
                yield from _compare(listed, offer, held=held)
            else:
                listed = _new(offer)
                # Another country's storefront has other products.
                if offer.product in arrivals and not held:
                    yield _change("appeared", listed, offer)
            self._keep(listed)
        self._extend_coverage(seen)

    def unknown(self, seen: Sightings) -> Iterator[Observation]:
        return (seen.offers[product] for product in seen.offers if product not in self.products)

    def _is_baseline(self, seen: Sightings) -> bool:
        """Whether the run may have reached pages that earlier ones could not."""
        opened = (seen.answered[spot] for spot in self.blind_spots & seen.answered.keys())
        # An archive may hold any part of a site, so it is a baseline only for other archives.
        return self.covered_by not in ("crawl", seen.run.source) or any(
            kind not in ("product", "article", "gone") for kind in opened
        )

    def _extend_coverage(self, seen: Sightings) -> None:
        if self._is_baseline(seen):
            yielded = any(kind in ("product", "article") for kind in seen.answered.values())
            whole = seen.run.outcome == "finished" and yielded
            self.covered_by = seen.run.source if whole else None
            self.blind_spots = self.blind_spots | seen.failed if whole else set()
        self.blind_spots -= seen.answered.keys()

    def _arrivals(self, seen: Sightings, visited_before: Collection[str]) -> set[str]:
        if (hold := self._open("flood")) and seen.run.started_at - hold.time >= FLOOD_LAPSES:
            hold.state = "cleared"
        if self._is_baseline(seen):
            return set()
        new = {
            offer.product
            for offer in self.unknown(seen)
            if offer.product not in visited_before
            and self.blind_spots.isdisjoint(_addresses(offer))
        }
        flood = len(new) >= MIN_FLOOD and len(new) > sum(not p.gone for p in self.products.each())
        return set() if flood and self._hold("flood", seen.run, len(new)) else new

    def _departures(self, seen: Sightings) -> Iterator[Change]:
        absent = [id for id in self.products if id not in seen.offers]
        present, newly, missed = len(self.products) - len(absent), 0, 0
        overdue: dict[str, Visit] = {}
        for listed in (p for id in absent if not (p := self.products[id]).gone):
            if proof := seen.found_gone(listed.addresses):
                newly += not listed.misses
                listed.misses += 1
                self._keep(listed)
                if listed.misses >= MISSES_TO_DISAPPEAR:
                    overdue[listed.id] = proof
            missed += listed.misses > 0
        if hold := self._open("vanished"):
            hold.products = missed
            if present and not _is_large(missed, present):
                hold.state = "cleared"
        elif _is_large(newly, present):
            self._hold("vanished", seen.run, newly)
        if not self._open("vanished"):
            for id, proof in overdue.items():
                listed = self.products[id]
                listed.gone = True
                self._keep(listed)
                yield _change("disappeared", listed, proof)

    def _holds_currency(self, seen: Sightings) -> bool:
        priced = flipped = 0
        for offer in seen.offers.each() if self.products else ():
            listed = self.products.get(offer.product)
            if listed and listed.known_currency and offer.currency:
                priced += 1
                flipped += _flips(listed, offer)
        large = _is_large(flipped, priced - flipped)
        if hold := self._open("currency"):
            if flipped < priced and not large:
                hold.state = "cleared"
        elif large:
            self._hold("currency", seen.run, flipped)
        return self._open("currency") is not None

    def _keep(self, listed: ListedProduct) -> None:
        self.products[listed.id] = listed
        self.touched.add(listed.id)

    def _open(self, cause: str) -> Hold | None:
        return next(
            (h for h in self.holds.values() if h.cause == cause and h.state == "open"), None
        )

    def _hold(self, cause: str, run: Run, products: int) -> bool:
        """False if a user has released what this run found."""
        hold = Hold(
            id=record_id(run.site, cause, run.id),
            site=run.site,
            cause=cause,
            run=run.id,
            time=run.started_at,
            products=products,
        )
        return self.holds.setdefault(hold.id, hold).state == "open"


def _is_large(affected: int, others: int) -> bool:
    enough = MIN_LARGE if others else MIN_ALL
    return affected >= enough and affected >= LARGE_SHARE * (affected + others)


def _addresses(offer: Observation) -> list[str]:
    return [url_key(url) for url in (offer.url, offer.requested_url) if url]


def _flips(listed: ListedProduct, offer: Observation) -> bool:
    both = offer.currency and listed.known_currency
    return bool(both) and offer.currency != listed.known_currency


def _new(offer: Observation) -> ListedProduct:
    time = offer.fetched_at
    listed = ListedProduct(
        id=offer.product, site=offer.site, url=offer.url, first_seen=time, last_seen=time
    )
    _observe(listed, offer)
    _accept(listed, offer)
    return listed


def _compare(listed: ListedProduct, offer: Observation, *, held: bool) -> Iterator[Change]:
    _observe(listed, offer)
    if listed.gone:
        listed.gone = False
        yield _change("reappeared", listed, offer)
    if not held or (offer.currency and not _flips(listed, offer)):
        yield from _differences(listed, offer)
        _accept(listed, offer)


def _observe(listed: ListedProduct, offer: Observation) -> None:
    for name in _LASTING:
        setattr(listed, name, getattr(offer, name) or getattr(listed, name))
    for name in _CURRENT:
        setattr(listed, name, getattr(offer, name))
    listed.last_seen, listed.offer, listed.misses = offer.fetched_at, offer.id, 0
    address = url_key(offer.url)
    earlier = [other for other in listed.addresses if other != address]
    listed.addresses = [*earlier, address][-MAX_ADDRESSES:]


def _differences(listed: ListedProduct, offer: Observation) -> Iterator[Change]:
    old, new = listed.known_price, offer.price
    if old and new and old != new and not _flips(listed, offer):
        change = _change("price_changed", listed, offer)
        change.old_price, change.percent = old, round(float((new - old) / old * 100), 4)
        yield change
    was, now = listed.known_availability, offer.availability
    if was and now and was != now:
        yield _change("restocked" if now == "InStock" else "sold_out", listed, offer)


def _accept(listed: ListedProduct, offer: Observation) -> None:
    if offer.price:
        listed.known_price = offer.price
        listed.known_currency = offer.currency or listed.known_currency
    listed.known_availability = offer.availability or listed.known_availability


def _change(kind: ChangeKind, listed: ListedProduct, proof: Observation | Visit) -> Change:
    return Change(
        id=record_id(listed.id, proof.run, kind),
        change=kind,
        time=proof.fetched_at,
        site=listed.site,
        url=listed.url,
        product=listed.id,
        run=proof.run,
        snapshot=proof.snapshot,
        country=listed.country,
        language=listed.language,
        name=listed.name,
        brand=listed.brand,
        price=listed.price,
        currency=listed.currency or listed.known_currency,
    )
