"""The pairs that wait for the user's word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from leadscrawl.config.project import Config
from leadscrawl.matching.catalogue import Catalogue, open_catalogue
from leadscrawl.matching.entries import market_of
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.records.matches import MatchMethod, Pair
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    """One of a pair's two products: a listing, or a product of the catalogue."""

    id: str
    name: str | None = None
    variant: str | None = None
    brand: str | None = None
    sku: str | None = None
    gtin: str | None = None
    price: Decimal | None = None  # for the catalogue's product, the reference
    currency: str | None = None
    site: str | None = None
    url: str | None = None
    key: str | None = None  # only the catalogue's products have one


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str
    one: Side  # the catalogue's product, if either is
    other: Side
    method: MatchMethod
    score: float  # the probability that they are the same
    reason: str
    undercuts: bool = False  # whether, if they are, the listing is below the reference


def suggestions(store: Store, config: Config, site: str | None = None) -> list[Suggestion]:
    """Possible undercuts first, then the catalogue's other pairs, then those between shops.

    Within each, the likeliest are first.
    """
    catalogue = open_catalogue(store, config)
    own = list(_of_catalogue(store, catalogue)) if catalogue else []
    own.sort(key=lambda one: (not one.undercuts, -one.score, one.id))
    across = [
        Suggestion(pair.id, side_of(one), side_of(other), pair.method, pair.score, pair.reason)
        for pair, one, other in suggested_pairs(store)
    ]
    return [one for one in own + across if site is None or site in (one.one.site, one.other.site)]


def suggested_pairs(store: Store) -> Iterator[tuple[Pair, ListedProduct, ListedProduct]]:
    """Those between shops, the likeliest first, and one for any two groups."""
    pairs = list(store.scan(Pair, [Is("state", "suggested")], order=["-score"]))
    products = _on_sale(store, "id", (id for pair in pairs for id in (pair.one, pair.other)))
    markets, asked = defaultdict(set), set()
    for member in _on_sale(store, "match", (p.match or "" for p in products.values())).values():
        markets[member.match].add(market_of(member))
    for pair in pairs:
        one, other = products.get(pair.one), products.get(pair.other)
        # A product that has its partner in a market needs no second one there.
        if one and other and markets[one.match].isdisjoint(markets[other.match]):
            groups = frozenset((one.match, other.match))
            if groups not in asked:
                asked.add(groups)
                yield pair, one, other


def side_of(product: ListedProduct | CatalogueProduct, **known: Any) -> Side:
    """`known` replaces some of the product's own values."""
    names = (field.name for field in fields(Side) if hasattr(product, field.name))
    return Side(**{name: getattr(product, name) for name in names} | known)


def _of_catalogue(store: Store, catalogue: Catalogue) -> Iterator[Suggestion]:
    rows = {row.id: row for row in catalogue.products}
    waiting = [
        m
        for m in catalogue.suggested
        if m.row not in {sure.row for sure in catalogue.listings.get(m.product, ())}
    ]
    products = _on_sale(store, "id", (match.product for match in waiting))
    offers: dict[str, list[CurrentOffer]] = defaultdict(list)
    for offer in scan_among(store, CurrentOffer, "product", products, [Is("gone", False)]):
        offers[offer.product] += [offer] if offer.price else []
    for match in (match for match in waiting if match.product in products):
        row, listed = rows[match.row], products[match.product]
        own = (o for o in offers[listed.id] if not match.variants or o.variant in match.variants)
        cheapest = min(own, key=lambda offer: offer.price or 0, default=listed)
        price, currency = cheapest.price, cheapest.currency
        reference = catalogue.reference(row, currency, listed.country)
        one = side_of(row, price=reference, currency=currency if reference else None)
        variant = ", ".join(match.variants) or None
        other = side_of(listed, price=price, currency=currency, variant=variant)
        undercuts = bool(price and reference and price < reference)
        yield Suggestion(match.id, one, other, match.method, match.score, match.reason, undercuts)


def _on_sale(store: Store, field: str, values: Iterable[str]) -> dict[str, ListedProduct]:
    return {p.id: p for p in scan_among(store, ListedProduct, field, values) if not p.gone}
