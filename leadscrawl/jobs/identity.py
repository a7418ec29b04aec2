"""One product, however many addresses it has, and wherever it moves."""

from dataclasses import dataclass, replace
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
    url: str
    address: str  # alias ids, the surest first
    moved_from: str | None
    looks: tuple[str, ...]
    rank: tuple[object, ...]  # the lowest of a product's sightings is kept


def fold_products(store: Store, site: str, run: str) -> None:
    """Give the run's offers their products' ids, and keep one offer for each product.

    Runs must be folded in time order. The result does not depend on the order of a run's pages.
    """
    aliases = {alias.id: alias for alias in store.scan(Alias, [Is("site", site)])}
    sightings = [_sighting(offer) for offer in store.scan(Offer, [Is("run", run)])]
    sightings.sort(key=lambda sighting: (sighting.address not in aliases, sighting.rank))
    learned: list[Alias] = []
    kept: dict[str, _Sighting] = {}
    for sighting in sightings:
        product = _recognise(sighting, aliases)
        for id in (sighting.address, *sighting.looks):
            if id not in aliases:
                url = sighting.url if id == sighting.address else None
                aliases[id] = Alias(id=id, site=site, product=product, name=sighting.name, url=url)
                learned.append(aliases[id])
        if product not in kept or sighting.rank < kept[product].rank:
            kept[product] = sighting
    for new_aliases in batched(learned, _BATCH):
        store.put(new_aliases)
    renamed = {s.offer: product for product, s in kept.items() if s.product != product}
    for ids in batched(renamed, _BATCH):
        store.put([replace(o, product=renamed[o.id]) for o in store.scan(Offer, [In("id", ids)])])
    doubles = {s.offer for s in sightings} - {s.offer for s in kept.values()}
    delete_among(store, Offer, "id", doubles)


def _sighting(offer: Offer) -> _Sighting:
    own = url_key(offer.url)
    canonical = url_key(offer.canonical) if offer.canonical else own
    # With name and price in it, a canonical that unlike pages share joins nothing.
    declared = record_id(canonical, offer.variant, squash(offer.name or own), offer.price)
    origin = offer.requested_url
    return _Sighting(
        offer=offer.id,
        product=offer.product,
        name=offer.name,
        url=offer.url,
        address=product_id(offer.site, offer.url, offer.variant),
        moved_from=product_id(offer.site, origin, offer.variant) if origin else None,
        looks=(declared, likeness(offer)),
        rank=(
            offer.price is None,
            canonical != own,
            len(own),
            offer.url,
            not origin,
            offer.fetched_at,
        ),
    )


def _recognise(sighting: _Sighting, aliases: dict[str, Alias]) -> str:
    if alias := aliases.get(sighting.address):
        return alias.product
    origin = aliases.get(sighting.moved_from or "")
    if origin and _is_same_name(origin.name or "", sighting.name or ""):
        return origin.product
    return next((aliases[id].product for id in sighting.looks if id in aliases), sighting.address)


def _is_same_name(old: str, new: str) -> bool:
    old, new = squash(old), squash(new)
    same_numbers = [c for c in old if c.isdigit()] == [c for c in new if c.isdigit()]
    return same_numbers and fuzz.ratio(old, new) >= MOVED_NAME_SIMILARITY
