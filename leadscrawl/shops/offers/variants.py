"""One offer for each variant and seller, as the markup or else the selectors give them."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.shops.offers.options import Option, Selector
from leadscrawl.text import squash, words

_PARTS = re.compile(r"\s*[/|,]\s*|\s[-–—]\s")
_MEASURE = re.compile(r"\d ?(?:[gt]b|k?g|[mc]?l|oz|lbs?|[cm]?m|x|pack|pcs)\b", re.IGNORECASE)
_LENT = ("variant", "sku", "gtin", "mpn", "availability", "regular_price", "currency")


def stated_variants(sources: list[list[StatedOffer]], name: str | None) -> list[StatedOffer]:
    """The offers of the fullest source, each labelled, with what other sources add to them."""
    listed = [_labelled(offers, sources, name or "") for offers in sources if offers]
    return max(
        listed,
        key=lambda offers: (len(offers), any(o.seller or o.variant != o.sku for o in offers)),
        default=[],
    )


def shown_variants(selectors: list[Selector], price: Decimal | None) -> list[StatedOffer]:
    """The options of one selector, each with what the others have selected.

    `price` is the page's, if it is no lower bound. It holds for all options only while none is
    selected and they are no amounts of the goods: a script may show another price for each.
    """
    if not selectors:
        return []
    varied = max(reversed(selectors), key=lambda s: (s.is_priced, s.is_size, len(s.options) > 1))
    base = price and price - ((varied.selected and varied.selected.surcharge) or 0)
    has_surcharges = any(option.surcharge for option in varied.options)
    is_measured = any(_MEASURE.search(option.label) for option in varied.options)
    is_one_price = not (varied.selected or varied.is_priced or is_measured)
    offers = []
    for option in varied.options:
        chosen = [option if other is varied else other.selected for other in selectors]
        own = option.price
        if base and not own and (has_surcharges or is_one_price):
            own = base + (option.surcharge or 0)
        offers.append(
            StatedOffer(
                method="selector",
                element=option.element,
                variant=" / ".join(dict.fromkeys(o.label for o in chosen if o)),
                prices=[own] if own and own > 0 else [],
            )
        )
    return offers


def options_of(offer: StatedOffer, selectors: list[Selector]) -> list[Option]:
    """The option of each selector that is this variant's."""
    label = offer.variant or ""
    parts = {squash(part) for part in (label, *_PARTS.split(label))} - {""}
    found = (
        [o for o in selector.options if squash(o.label) in parts]
        or [o for o in selector.options if squash(o.label) in words(label)]
        for selector in selectors
    )
    return [options[0] for options in found if len(options) == 1]


def _labelled(
    offers: list[StatedOffer], sources: list[list[StatedOffer]], name: str
) -> list[StatedOffer]:
    """Without offers in other currencies, and those that nothing tells apart."""
    known = {
        code: offer
        for other in reversed(sources)
        if other is not offers
        for offer in other
        for code in _codes(offer)
    }
    own = [_completed(o, known) for o in offers if o.currency == offers[0].currency]
    sellers = [offer.seller for offer in own]
    # Sellers of one product each have their own codes and names for it.
    is_varied = len(set(sellers)) < len(sellers)
    choices = [[offer.variant for offer in own]]
    if is_varied:
        choices += [_short_names([offer.name for offer in own], name)]
        choices += [[offer.sku for offer in own], [offer.gtin for offer in own]]
    labels = max(choices, key=lambda c: len({(s, x) for s, x in zip(sellers, c, strict=True) if x}))
    if len(set(labels)) == 1 and labels is not choices[0]:
        labels = [None] * len(own)
    distinct: dict[object, StatedOffer] = {}
    for offer, label in zip(own, labels, strict=True):
        offer.variant = label
        if label or not any(labels):
            distinct.setdefault((label, offer.seller, offer.is_used), offer)
    return list(distinct.values())


def _codes(offer: StatedOffer) -> list[str]:
    return [code for code in (offer.sku, *(s.get("variant") for s in offer.selectors)) if code]


def _completed(offer: StatedOffer, known: dict[str, StatedOffer]) -> StatedOffer:
    """A copy, with what another source says of the variant with its code and price."""
    twins = (known[code] for code in reversed(_codes(offer)) if code in known)
    twin = next((t for t in twins if not t.seller or t.seller == offer.seller), None)
    own = replace(offer)
    for name in _LENT if twin and twin.price == offer.price else ():
        setattr(own, name, getattr(offer, name) or getattr(twin, name))
    return own


def _short_names(names: list[str | None], product: str) -> list[str | None]:
    """Without the words that open both the product's name and all of theirs."""
    places = zip(*(name.casefold().split() for name in (product, *names) if name), strict=False)
    shared = len(list(takewhile(lambda said: len(set(said)) == 1, places)))
    short = (" ".join(name.split()[shared:]).strip(" -–—,:|/") if name else None for name in names)
    return [
        (own[1:-1] if own and own[0] + own[-1] == "()" else own) or name
        for own, name in zip(short, names, strict=True)
    ]
