"""One product, however many addresses it has, and wherever it moves."""

from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from leadscrawl.batches import batched
from leadscrawl.extraction.records import product_id
from leadscrawl.records.base import record_id
from leadscrawl.records.readings import Alias, Offer
from leadscrawl.store.batches import delete_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is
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


@dataclass(slots=True)
class _Sighting:
    """As little of an offer as folding needs, since a run's are all in memory."""

    offer: str
    product: str
    name: str | None
    addresses: dict[str, str]  # alias id: URL; its own first, then those folded into it before
    moved_from: str | None
    looks: tuple[str, ...]  # alias ids, the surest first
    rank: tuple[object, ...]  # the lowest of a product's sightings is kept


def fold_products(store: Store, site: str, run: str) -> None:
    """Give the run's offers their products' ids, and keep one offer for each product.

    Runs must be folded in time order. The result does not depend on the order of a run's pages,
    nor on whether the run was folded before.
    """
    aliases = {alias.id: alias for alias in store.scan(Alias, [Is("site", site)])}
    sightings = [_sighting(offer) for offer in store.scan(Offer, [Is("run", run)])]
    learned: list[Alias] = []
    changed: dict[str, dict[str, Any]] = {}
    doubles: list[str] = []
    for product, (kept, *others) in _by_product(sightings, aliases).items():
        addresses = {id: url for s in (*others, kept) for id, url in s.addresses.items()}
        for id in (addresses.keys() | kept.looks) - aliases.keys():
            url = addresses.get(id)
            aliases[id] = Alias(id=id, site=site, product=product, name=kept.name, url=url)
            learned.append(aliases[id])
        if others or kept.product != product:
            own = next(iter(kept.addresses.values()))
            other_urls = sorted(set(addresses.values()) - {own})
            changed[kept.offer] = {"product": product, "other_urls": other_urls}
        doubles += [other.offer for other in others]
    for new_aliases in batched(learned, _BATCH):
        store.put(new_aliases)
    for ids in batched(changed, _BATCH):
        store.put([replace(o, **changed[o.id]) for o in store.scan(Offer, [In("id", ids)])])
    delete_among(store, Offer, "id", doubles)


def _sighting(offer: Offer) -> _Sighting:
    own = url_key(offer.url)
    canonical = url_key(offer.canonical) if offer.canonical else own
    # With name and price in it, a canonical that unlike pages share joins nothing.
    declared = record_id(canonical, offer.variant, squash(offer.name or own), offer.price)
    origin = offer.requested_url
    addresses: dict[str, str] = {}
    for url in (offer.url, *offer.other_urls):
        addresses.setdefault(product_id(offer.site, url, offer.variant), url)
    plainest = (canonical != own, len(own), offer.url)
    return _Sighting(
        offer=offer.id,
        product=offer.product,
        name=offer.name,
        addresses=addresses,
        moved_from=product_id(offer.site, origin, offer.variant) if origin else None,
        looks=(declared, likeness(offer)),
        rank=(offer.price is None, *plainest, not origin, offer.fetched_at),
    )


def _by_product(
    sightings: list[_Sighting], aliases: dict[str, Alias]
) -> dict[str, list[_Sighting]]:
    products = {id: alias.product for id, alias in aliases.items()}
    grouped: dict[str, list[_Sighting]] = defaultdict(list)
    # Known addresses first, so that a new one joins their product and not the other way round.
    for sighting in sorted(
        sightings, key=lambda s: (aliases.keys().isdisjoint(s.addresses), s.rank)
    ):
        origin = aliases.get(sighting.moved_from or "")
        moved = [origin.id] if origin and _is_same_name(origin.name, sighting.name) else []
        clues = [*sighting.addresses, *moved, *sighting.looks]
        product = next((products[id] for id in clues if id in products), clues[0])
        for id in clues:
            products.setdefault(id, product)
        insort(grouped[product], sighting, key=lambda each: each.rank)
    return grouped


def _is_same_name(old: str | None, new: str | None) -> bool:
    old, new = squash(old or ""), squash(new or "")
    same_numbers = [c for c in old if c.isdigit()] == [c for c in new if c.isdigit()]
    return same_numbers and fuzz.ratio(old, new) >= MOVED_NAME_SIMILARITY
