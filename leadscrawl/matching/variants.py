"""Which of a listing's variants a product is, and which variants of several shops are the same."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from leadscrawl.matching.entries import Variants
from leadscrawl.matching.rules import contradicts
from leadscrawl.matching.traits import Traits, describe
from leadscrawl.records.offers import CurrentOffer


def fitting_variants(product: Traits, variants: Variants) -> list[str] | None:
    """The labels of those that it can be, by their codes or else by their labels.

    None if it says nothing that tells them apart, and an empty list if it is none of them.
    """
    traits = {label: _traits(label, o.gtin, o.mpn, o.sku) for label, o in variants.items()}
    if same := [label for label, one in traits.items() if one.barcodes & product.barcodes]:
        return same
    coded = {label: one for label, one in traits.items() if product.mpns & (one.mpns | one.skus)}
    fitting = {
        label: _agreement(product, one)
        for label, one in (coded or traits).items()
        if not contradicts(product.specifics, one.specifics)
    }
    best = max(fitting.values(), default=0)
    if not best and not coded and _ends_in_another_size(product, list(traits.values())):
        return []
    chosen = [label for label, agreement in fitting.items() if agreement == best]
    return None if len(chosen) == len(variants) and not best else chosen


def differ_in_amount(variants: Variants) -> bool:
    """Whether they hold unlike amounts, so that no one reference price can be meant for all."""
    stated = (_traits(label, None, None, None).specifics for label in variants)
    return len({(one.measures, one.pack or 1) for one in stated}) > 1


def variant_classes(offers: Sequence[CurrentOffer]) -> list[object]:
    """For each offer of one matched product, a value that those of the same variant share.

    An offer that names no variant goes with the one that its name states, or else the cheapest.
    """
    traits = [_traits(offer.variant, offer.gtin, None, None) for offer in offers]
    labels = [_label_key(one) if o.variant else None for o, one in zip(offers, traits, strict=True)]
    gtins = [min(one.specifics.gtins, default=None) for one in traits]
    gtin_of = {label: gtin for label, gtin in zip(labels, gtins, strict=True) if label and gtin}
    classes = [
        gtin or gtin_of.get(label) or label if label else gtin
        for label, gtin in zip(labels, gtins, strict=True)
    ]
    known = [place for place, found in enumerate(classes) if found]

    def nearest(offer: CurrentOffer) -> object:
        named = _traits(offer.name, None, None, None)
        ranked = (
            (-_agreement(named, traits[n]), offers[n].price or Decimal("inf"), n) for n in known
        )
        return classes[min(ranked)[2]] if known else None

    return [found or nearest(offer) for offer, found in zip(offers, classes, strict=True)]


@lru_cache(maxsize=10_000)
def _traits(label: str | None, gtin: str | None, mpn: str | None, sku: str | None) -> Traits:
    return describe(variant=label, gtin=gtin, mpn=mpn, sku=sku)


def _label_key(label: Traits) -> object:
    stated = label.specifics
    return stated.sizes, stated.colours, stated.measures, stated.pack, frozenset(label.tokens)


def _agreement(product: Traits, label: Traits) -> int:
    """How many of the things that a label says the product says too."""
    ours, theirs = product.specifics, label.specifics
    words = {*product.tokens, *ours.sizes}
    return (
        len(words & {*label.tokens, *theirs.sizes})
        + len(ours.colours & theirs.colours)
        + len(ours.measures & theirs.measures)
        + len(ours.wearers & theirs.wearers)
        + bool(ours.pack and ours.pack == theirs.pack)
    )


def _ends_in_another_size(product: Traits, labels: list[Traits]) -> bool:
    """As "Fell Boot 47" does, beside the sizes 40 to 45. "Ridge 2" is no size of those."""
    sizes = [
        float(size)
        for one in labels
        for size in one.specifics.sizes
        if size[0].isdigit() and size[-1].isdigit()
    ]
    last = product.tokens[-1] if product.tokens else ""
    is_number = last.replace(".", "", 1).isdecimal()
    return bool(sizes) and is_number and 0.75 * min(sizes) <= float(last) <= 1.25 * max(sizes)
