"""Listed products in the form that the matcher reads."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from leadscrawl.matching.features import Comparable
from leadscrawl.matching.traits import Traits, describe, telling_labels
from leadscrawl.matching.words import Rarity
from leadscrawl.records.matches import MatchEntry
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between

METHOD_VERSION = 2  # raising it matches every product again
CODES = ("gtin", "mpn", "sku")
_COPIED = ("site", "country", "url", "gone", "brand", "condition", "price", "currency", *CODES)

Variants = Mapping[str, CurrentOffer]  # by label, one offer of each


def variants_of(store: Store, products: Iterable[ListedProduct]) -> dict[str, Variants]:
    """By id, for those of the products that have a labelled variant, sold now or earlier."""
    found: dict[str, dict[str, CurrentOffer]] = defaultdict(dict)
    offers = scan_among(
        store, CurrentOffer, "product", (p.id for p in products), [Between("variant")]
    )
    for offer in sorted(offers, key=lambda offer: (not offer.gtin, offer.id)):
        found[offer.product].setdefault(offer.variant or "", offer)
    return dict(found)


def entry_of(product: ListedProduct, variants: Variants) -> MatchEntry:
    """Without its labels and its match."""
    codes = {
        f"{kind}={code}"
        for offer in variants.values()
        for kind in CODES
        if (code := getattr(offer, kind))
    }
    name = product.name
    if name and len(variants) > 1:  # the page may name the variant that it shows first
        name = min((name.removesuffix(f" {label}") for label in variants), key=len)
    return MatchEntry(
        id=product.id,
        match="",
        version=METHOD_VERSION,
        name=name,
        variants=sorted(variants),
        variant_codes=sorted(codes),
        **{field: getattr(product, field) for field in _COPIED},
    )


def labels_of(store: Store, products: Sequence[ListedProduct]) -> dict[str, list[str]]:
    """By id, the telling fields of the products' pages. With variants, they tell of only one."""
    newest = (product.offer for product in products if product.offer and product.variants <= 1)
    return {o.product: telling_labels(o.labels) for o in scan_among(store, Offer, "id", newest)}


def is_altered(old: MatchEntry | None, new: MatchEntry) -> bool:
    """Whether the product must be matched again."""
    if old is None:
        return True
    return old != replace(
        new, match=old.match, labels=old.labels, price=old.price, currency=old.currency
    )


def market_of(entry: MatchEntry | ListedProduct) -> str:
    """What has gone is no rival of what is on sale."""
    return f"{entry.site} {entry.country or ''}{' gone' * entry.gone}"


def traits_of(entry: MatchEntry) -> Traits:
    """Of the whole product, with the codes of all its variants."""
    only = entry.variants[0] if len(entry.variants) == 1 else None
    texts = entry.name, entry.brand, entry.mpn, entry.gtin, entry.sku, entry.condition, only
    return _described(texts, tuple(entry.labels), tuple(entry.variant_codes))


def comparable(entry: MatchEntry, rarity: Rarity) -> Comparable:
    """`rarity` is of the entry's own shop."""
    market, traits = market_of(entry), traits_of(entry)
    price, currency = entry.price, entry.currency
    return Comparable(entry.id, entry.id, entry.site, market, traits, rarity, price, currency)


@lru_cache(maxsize=10_000)
def _described(
    texts: tuple[str | None, ...], labels: tuple[str, ...], codes: tuple[str, ...]
) -> Traits:
    names = ("name", "brand", "mpn", "gtin", "sku", "condition", "variant")
    return describe(**dict(zip(names, texts, strict=True)), labels=labels, variant_codes=codes)
