"""One product, however many addresses it has, and wherever it moves."""

from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from leadscrawl.batches import batched
from leadscrawl.clock import iso
from leadscrawl.extraction.records import product_id
from leadscrawl.records.base import record_id
from leadscrawl.records.readings import Alias, Offer
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is
from leadscrawl.store.spilling import Spilling
from leadscrawl.text import squash
from leadscrawl.urls import url_key

# A redirect is a move only to a like name: shops also redirect a product to its successor.
MOVED_NAME_SIMILARITY = 90
_BATCH = 500


def likeness(offer: Offer) -> str:
    """Equal for one product's page at any address."""
    if not offer.name:
        return product_id(offer.site, offer.url, offer.variant)
    image = urlsplit(offer.image or "").path.rpartition("/")[2]
    codes = (offer.sku, offer.gtin)
    # Without a code, only the price tells two sizes with one name and picture apart.
    tell = codes if any(codes) else offer.price
    market = (offer.currency, offer.country)
    return record_id(offer.site, squash(offer.name), offer.variant, image, tell, market)


class _Sighting(NamedTuple):
    """As little of an offer as folding needs."""

    rank: str  # the lowest of a product's sightings is kept
    offer: str
    product: str
    name: str | None
    addresses: dict[str, str]  # URLs by alias id: its own first, then those folded into it before
    moved_from: str | None
    looks: tuple[str, ...]  # alias ids, the surest first
    known: dict[str, str]  # the product of each of its clues that is a stored alias

    @property
    def clues(self) -> list[str]:
        return [*self.addresses, *filter(None, [self.moved_from]), *self.looks]


def fold_products(store: Store, site: str, run: str) -> None:
    """Give the run's offers their products' ids, and keep one offer for each product.

    Runs must be folded in time order. The result does not depend on the order of a run's pages,
    nor on whether the run was folded before.
    """
    grouped = _by_product(_recognised(store, run))
    for aliases in batched(_new_aliases(site, grouped), _BATCH):
        store.put(aliases)
    for batch in batched(_corrections(grouped), _BATCH):
        changed = dict(batch)
        store.put([replace(o, **changed[o.id]) for o in store.scan(Offer, [In("id", changed)])])
    for doubles in batched((s.offer for _, same in grouped.each() for s in same[1:]), _BATCH):
        store.delete(Offer, [In("id", doubles)])


def _recognised(store: Store, run: str) -> Iterator[_Sighting]:
    """Known addresses first, so that a new one joins their product and not the other way round."""
    sightings: Spilling[_Sighting] = Spilling()
    for batch in batched(map(_sighting, store.scan(Offer, [Is("run", run)])), _BATCH):
        clues = [id for sighting in batch for id in sighting.clues]
        aliases = {alias.id: alias for alias in scan_among(store, Alias, "id", clues)}
        for sighting in batch:
            sighting.known.update(
                (id, aliases[id].product) for id in sighting.clues if id in aliases
            )
            origin = aliases.get(sighting.moved_from or "")
            if sighting.moved_from and not (origin and _is_same_name(origin.name, sighting.name)):
                sighting = sighting._replace(moved_from=None)
            is_new = sighting.known.keys().isdisjoint(sighting.addresses)
            sightings[f"{is_new:d}{sighting.rank}"] = sighting
    return sightings.by_key()


def _sighting(offer: Offer) -> _Sighting:
    own = url_key(offer.url)
    canonical = url_key(offer.canonical) if offer.canonical else own
    # With name and price in it, a canonical that unlike pages share joins nothing.
    declared = record_id(canonical, offer.variant, squash(offer.name or own), offer.price)
    origin = offer.requested_url
    addresses: dict[str, str] = {}
    for url in (offer.url, *offer.other_urls):
        addresses.setdefault(product_id(offer.site, url, offer.variant), url)
    plainest = f"{canonical != own:d}{len(own):05}{offer.url}"
    return _Sighting(
        rank=f"{offer.price is None:d}{plainest} {not origin:d}{iso(offer.fetched_at)}{offer.id}",
        offer=offer.id,
        product=offer.product,
        name=offer.name,
        addresses=addresses,
        moved_from=product_id(offer.site, origin, offer.variant) if origin else None,
        looks=(declared, likeness(offer)),
        known={},
    )


_Groups = Spilling[tuple[str, list[_Sighting]]]  # a product, and its sightings by rank


def _by_product(sightings: Iterable[_Sighting]) -> _Groups:
    claimed: Spilling[str] = Spilling()  # the product of each clue that is no stored alias
    grouped: _Groups = Spilling()
    for sighting in sightings:
        products = {id: sighting.known.get(id) or claimed.get(id) for id in sighting.clues}
        product = next(filter(None, products.values()), sighting.clues[0])
        for id in products:
            if not products[id]:
                claimed[id] = product
        _, same = grouped.get(product, (product, []))
        insort(same, sighting)
        grouped[product] = product, same
    return grouped


def _new_aliases(site: str, grouped: _Groups) -> Iterator[Alias]:
    given: Spilling[bool] = Spilling()
    for product, same in grouped.each():
        addresses = _addresses(same)
        known = {id for sighting in same for id in sighting.known}
        for id in (*addresses, *same[0].looks):
            if id not in known and id not in given:
                given[id], url = True, addresses.get(id)
                yield Alias(id=id, site=site, product=product, name=same[0].name, url=url)


def _corrections(grouped: _Groups) -> Iterator[tuple[str, dict[str, Any]]]:
    """The offers that are kept but not right as they are, each with its new values."""
    for product, same in grouped.each():
        kept = same[0]
        if len(same) > 1 or kept.product != product:
            own = next(iter(kept.addresses.values()))
            other_urls = sorted(set(_addresses(same).values()) - {own})
            yield kept.offer, {"product": product, "other_urls": other_urls}


def _addresses(same: list[_Sighting]) -> dict[str, str]:
    """URLs by alias id. Of two spellings, that of the sighting that is kept."""
    return {id: url for each in (*same[1:], same[0]) for id, url in each.addresses.items()}


def _is_same_name(old: str | None, new: str | None) -> bool:
    old, new = squash(old or ""), squash(new or "")
    same_numbers = [c for c in old if c.isdigit()] == [c for c in new if c.isdigit()]
    return same_numbers and fuzz.ratio(old, new) >= MOVED_NAME_SIMILARITY
