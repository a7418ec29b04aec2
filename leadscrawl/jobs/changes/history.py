"""A shop's products from run to run, and the changes between. No store and no clock."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from leadscrawl.jobs.changes.sightings import Sightings
from leadscrawl.records.answers import Change, ChangeKind, Hold, HoldCause, Listed
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Offer, Visit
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
    products: dict[str, Listed] = field(default_factory=dict)
    holds: dict[str, Hold] = field(default_factory=dict)
    covered_by: str | None = None
    blind_spots: set[str] = field(default_factory=set)
    touched: set[str] = field(default_factory=set)  # products that need writing

    def digest(self, seen: Sightings, visited_before: Collection[str]) -> list[Change]:
        """Take in the next run. `visited_before` has the new products whose pages are not new."""
        new = [offer for offer in seen.offers.values() if offer.product not in self.products]
        known = [offer for offer in seen.offers.values() if offer.product in self.products]
        arrivals = self._arrivals(seen, [o for o in new if o.product not in visited_before])
        changes = [*self._departures(seen), *self._comparisons(seen.run, known)]
        for offer in new:
            self.products[offer.product] = listed = Listed(
                id=offer.product,
                site=offer.site,
                url=offer.url,
                first_seen=offer.fetched_at,
                last_seen=offer.fetched_at,
            )
            self._observe(listed, offer)
            _accept(listed, offer)
        if not self._open("currency"):  # another country's storefront has other products
            changes += [_change("appeared", self.products[o.product], o) for o in arrivals]
        self._extend_coverage(seen)
        return changes

    def _is_baseline(self, seen: Sightings) -> bool:
        """Whether the run may have reached pages that earlier ones could not."""
        opened = (seen.answered[spot] for spot in self.blind_spots & seen.answered.keys())
        # An archive may hold any part of a site, so it is a baseline only for other archives.
        return self.covered_by not in ("crawl", seen.run.source) or any(
            visit.kind not in ("product", "article", "gone") for visit in opened
        )

    def _extend_coverage(self, seen: Sightings) -> None:
        if self._is_baseline(seen):
            yielded = any(v.kind in ("product", "article") for v in seen.answered.values())
            whole = seen.run.outcome == "finished" and yielded
            self.covered_by = seen.run.source if whole else None
            self.blind_spots = self.blind_spots | seen.failed if whole else set()
        self.blind_spots -= seen.answered.keys()

    def _arrivals(self, seen: Sightings, new: list[Offer]) -> list[Offer]:
        if (hold := self._open("flood")) and seen.run.started_at - hold.time >= FLOOD_LAPSES:
            hold.state = "cleared"
        if self._is_baseline(seen):
            return []
        new = [offer for offer in new if self.blind_spots.isdisjoint(_addresses(offer))]
        stocked = sum(not listed.gone for listed in self.products.values())
        flood = len(new) >= MIN_FLOOD and len(new) > stocked
        return [] if flood and self._hold("flood", seen.run, len(new)) else new

    def _departures(self, seen: Sightings) -> Iterator[Change]:
        absent = [p for p in self.products.values() if not p.gone and p.id not in seen.offers]
        found = [(p, proof) for p in absent if (proof := seen.found_gone(p.addresses))]
        present = sum(product in self.products for product in seen.offers)
        newly = sum(not listed.misses for listed, _ in found)
        for listed, _ in found:
            listed.misses += 1
            self.touched.add(listed.id)
        if hold := self._open("vanished"):
            hold.products = sum(listed.misses > 0 for listed in absent)
            if present and not _is_large(hold.products, present):
                hold.state = "cleared"
        elif _is_large(newly, present):
            self._hold("vanished", seen.run, newly)
        if not self._open("vanished"):
            for listed, proof in found:
                if listed.misses >= MISSES_TO_DISAPPEAR:
                    listed.gone = True
                    yield _change("disappeared", listed, proof)

    def _comparisons(self, run: Run, offers: list[Offer]) -> Iterator[Change]:
        priced = [o for o in offers if o.currency and self.products[o.product].known_currency]
        flipped = {o.product for o in priced if _flips(self.products[o.product], o)}
        large = _is_large(len(flipped), len(priced) - len(flipped))
        if hold := self._open("currency"):
            if len(flipped) < len(priced) and not large:
                hold.state = "cleared"
        elif large:
            self._hold("currency", run, len(flipped))
        held = self._open("currency") is not None
        for offer in offers:
            listed = self.products[offer.product]
            self._observe(listed, offer)
            if listed.gone:
                listed.gone = False
                yield _change("reappeared", listed, offer)
            if not held or (offer.currency and offer.product not in flipped):
                yield from _differences(listed, offer)
                _accept(listed, offer)

    def _observe(self, listed: Listed, offer: Offer) -> None:
        for name in _LASTING:
            setattr(listed, name, getattr(offer, name) or getattr(listed, name))
        for name in _CURRENT:
            setattr(listed, name, getattr(offer, name))
        listed.last_seen, listed.offer, listed.misses = offer.fetched_at, offer.id, 0
        address = url_key(offer.url)
        earlier = [other for other in listed.addresses if other != address]
        listed.addresses = [*earlier, address][-MAX_ADDRESSES:]
        self.touched.add(listed.id)

    def _open(self, cause: HoldCause) -> Hold | None:
        return next(
            (h for h in self.holds.values() if h.cause == cause and h.state == "open"), None
        )

    def _hold(self, cause: HoldCause, run: Run, products: int) -> bool:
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


def _addresses(offer: Offer) -> list[str]:
    return [url_key(url) for url in (offer.url, offer.requested_url) if url]


def _flips(listed: Listed, offer: Offer) -> bool:
    both = offer.currency and listed.known_currency
    return bool(both) and offer.currency != listed.known_currency


def _differences(listed: Listed, offer: Offer) -> Iterator[Change]:
    old, new = listed.known_price, offer.price
    if old and new and old != new and not _flips(listed, offer):
        change = _change("price_changed", listed, offer)
        change.old_price, change.percent = old, round(float((new - old) / old * 100), 4)
        yield change
    was, now = listed.known_availability, offer.availability
    if was and now and was != now:
        yield _change("restocked" if now == "InStock" else "sold_out", listed, offer)


def _accept(listed: Listed, offer: Offer) -> None:
    if offer.price:
        listed.known_price = offer.price
        listed.known_currency = offer.currency or listed.known_currency
    listed.known_availability = offer.availability or listed.known_availability


def _change(kind: ChangeKind, listed: Listed, proof: Offer | Visit) -> Change:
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
