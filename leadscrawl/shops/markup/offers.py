"""Everything that a page states of its product's offers, gathered from all its sources."""

from dataclasses import dataclass

from leadscrawl.html.markup import Item
from leadscrawl.shops.area import Area
from leadscrawl.shops.labelled import clean
from leadscrawl.shops.markup.embedded import embedded_offers
from leadscrawl.shops.markup.schema import own_products, schema_offers
from leadscrawl.shops.markup.stated import StatedOffer, selected
from leadscrawl.shops.naming import title_name
from leadscrawl.shops.product import VariantSummary

MAX_VARIANTS = 250


@dataclass(slots=True)
class StatedOffers:
    """The offers that all of a page's markup and scripts state for its product."""

    items: list[Item]  # the markup's items for this product
    sources: list[list[StatedOffer]]  # the `new` ones, as each source lists them
    new: list[StatedOffer]  # the default first; second-hand ones only if there is no other
    used: list[StatedOffer]
    variants: list[StatedOffer]  # from the source that lists the most
    chosen: StatedOffer | None  # the variant that the URL selects
    selection: str | None  # its name in the URL, unless it is the default one

    def as_variants(self) -> list[VariantSummary]:
        return [
            VariantSummary(
                name=offer.name,
                sku=clean("sku", offer.sku),
                gtin=clean("gtin", offer.gtin),
                price=offer.price,
                availability=offer.availability,
            )
            for offer in self.variants[:MAX_VARIANTS]
        ]

    def for_stock(self, priced: StatedOffer | None) -> StatedOffer | None:
        """The offer whose availability is the page's: a product is in stock while any size is."""
        if self.chosen and self.chosen.availability:
            return self.chosen
        known = [o for o in (priced, *self.new) if o and o.availability]
        in_stock = (offer for offer in self.variants if offer.availability == "InStock")
        return next(in_stock, None) or next(iter(known), None)


def stated_offers(area: Area, name: str | None, is_price_known: bool) -> StatedOffers:
    """Gather the product's offers. With `is_price_known`, only scripts with variants are read."""
    document = area.document
    items = own_products(area, name)
    sources = schema_offers(area, items)
    is_priced = is_price_known or any(offer.prices for offers in sources for offer in offers)
    sources += embedded_offers(document, name or title_name(document), variants_only=is_priced)
    everything = [offer for offers in sources for offer in offers]
    has_new = any(offer.prices and not offer.is_used for offer in everything)
    used = [offer for offer in everything if has_new and offer.is_used]
    sources = [[o for o in offers if not (has_new and o.is_used)] for offers in sources]
    variants = max(map(_distinct, sources), key=len, default=[])
    choice = next(filter(None, ((selected(offers, document.url)) for offers in sources)), None)
    is_default = choice is None or any(choice[0] is offers[0] for offers in sources if offers)
    return StatedOffers(
        items=items,
        sources=sources,
        new=[offer for offers in sources for offer in _default_first(offers)],
        used=used,
        variants=variants if len(variants) > 1 else [],
        chosen=choice[0] if choice else None,
        selection=choice[1] if choice and not is_default else None,
    )


def _distinct(offers: list[StatedOffer]) -> list[StatedOffer]:
    """Offers in another currency, and repeated ones, are no variants."""
    first: dict[object, StatedOffer] = {}
    for offer in offers:
        if offer.currency == offers[0].currency:
            key = (offer.name, offer.sku, offer.price, str(offer.selectors))
            first.setdefault(key, offer)
    return list(first.values())


def _default_first(offers: list[StatedOffer]) -> list[StatedOffer]:
    """Shops open a page on the first variant that can be bought."""
    return sorted(offers, key=lambda offer: (offer.is_net, offer.availability == "OutOfStock"))
