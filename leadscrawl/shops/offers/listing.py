"""All offers of a page, and which of them it shows."""

from dataclasses import replace
from decimal import Decimal

from leadscrawl import lexicons
from leadscrawl.html.evidence import Evidence
from leadscrawl.shops.area import Area
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.labelled import clean
from leadscrawl.shops.markup.offers import MAX_VARIANTS, StatedOffers
from leadscrawl.shops.markup.stated import STATED, StatedOffer
from leadscrawl.shops.money.amounts import amounts_in
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.offers.options import Selector, read_selectors
from leadscrawl.shops.offers.sellers import SellerRow, is_the_shop, shown_seller
from leadscrawl.shops.offers.variants import options_of, shown_variants, stated_variants
from leadscrawl.shops.price.roles import seller_price
from leadscrawl.shops.product import PageOffer, Product
from leadscrawl.text import squash

SHOWN = 0.85  # the confidence in what a selector or a list of sellers shows

_OF_THE_PAGE = ("price", "regular_price", "currency")
_CODES = ("sku", "gtin", "mpn")


def add_offers(
    product: Product, area: Area, stated: StatedOffers, rows: list[SellerRow], place: int
) -> None:
    """Set `offers` and `stated_price`, once the page's own price, stock and codes are read.

    `place` is where the price stands.
    """
    selectors = read_selectors(area)
    listed = stated_variants(stated.sources, product.name)
    if len(listed) < 2 or not any(offer.variant for offer in listed):
        is_range = product.price_min != product.price_max
        if len(shown := shown_variants(selectors, None if is_range else product.price)) > 1 or (
            shown and not any(offer.variant for offer in listed)
        ):
            listed = shown + [offer for offer in listed if offer.seller and len(listed) > 1]
    own_row = (row.seller for row in rows if place in range(*area.document.span(row.element)))
    seller = next(own_row, None) or shown_seller(area, place, rows)
    listed = listed[:MAX_VARIANTS] or [StatedOffer(method="page-rule")]
    shown_one = _main(area, product, listed, stated.chosen, selectors, seller)
    if shown_one.method != "selector" and shown_one.prices:
        is_borne_out = product.price in shown_one.prices
        product.stated_price = product.price if is_borne_out else shown_one.price
    offers = [_from_stated(area, product, o, shown_one, selectors) for o in listed]
    main = offers[listed.index(shown_one)]
    if seller and (not shown_one.seller or squash(seller) != squash(shown_one.seller)):
        for offer, source in zip(offers, listed, strict=True):
            if source.seller == shown_one.seller and (offer is main or not source.seller):
                offer.seller = _other_than_shop(area, seller)
    _show(product, main, offers, any(selector.selected for selector in selectors))
    offers += [_from_stated(area, product, o, shown_one, []) for o in stated.used if o.seller]
    offers = [o for o in offers if o.main or o.seller or o.condition in (None, main.condition)]
    merged = _merged(offers, [_from_row(area, product, row, main) for row in rows])
    if len(merged) > 1 or main.variant or main.seller:
        product.offers = merged


def _main(
    area: Area,
    product: Product,
    listed: list[StatedOffer],
    chosen: StatedOffer | None,
    selectors: list[Selector],
    seller: str | None,
) -> StatedOffer:
    """The address and the buy box say most, then the price, then what is selected."""
    selected = [selector.selected for selector in selectors]

    def likelihood(offer: StatedOffer) -> tuple[int, ...]:
        options = options_of(offer, selectors)
        is_own = not offer.seller or is_the_shop(area.document, offer.seller)
        is_named = squash(seller or "") == squash(offer.seller or "-")
        return (
            chosen is not None and (offer.selectors, offer.sku) == (chosen.selectors, chosen.sku),
            bool(seller) and (is_named or (is_own and is_the_shop(area.document, seller or ""))),
            product.price in offer.prices,
            sum(option in selected for option in options),
            is_own,
            offer.availability != "OutOfStock" and not any(o.is_sold_out for o in options),
        )

    return max(listed, key=likelihood)


def _from_stated(
    area: Area, product: Product, source: StatedOffer, main: StatedOffer, selectors: list[Selector]
) -> PageOffer:
    is_shown = source.method == "selector"
    offer = PageOffer(
        variant=source.variant,
        seller=_other_than_shop(area, source.seller),
        sku=clean("sku", source.sku),
        gtin=clean("gtin", source.gtin),
        mpn=clean("mpn", source.mpn),
        condition=source.condition,
        price=_price_like(source, main, product.price),
        currency=product.currency or source.currency,
        availability=source.availability,
    )
    if offer.price and (source.regular_price or 0) > offer.price == source.price:
        offer.regular_price = source.regular_price
    evidence = source.evidence(area.document, SHOWN if is_shown else STATED)
    offer.evidence = {n: evidence for n in ("price", "availability") if getattr(offer, n)}
    options = options_of(source, selectors)
    if priced := next((option for option in options if option.price), None):
        offer.price = priced.price
        offer.evidence["price"] = Evidence("selector", area.document.path(priced.element), SHOWN)
    # What one selector strikes out holds only for what the others have selected.
    selected = [selector.selected for selector in selectors]
    others = [option for option in options if option not in selected]
    telling = [] if len(others) > 1 else others or options
    if out := next((option for option in telling if option.is_sold_out), None):
        offer.availability = "OutOfStock"
        offer.evidence["availability"] = Evidence(
            "selector", area.document.path(out.element), SHOWN
        )
    elif telling and not offer.availability and product.availability == "InStock":
        offer.availability = "InStock"
        offer.evidence["availability"] = Evidence("selector", evidence.path, SHOWN)
    if source.is_used and not main.is_used:
        offer.variant = " / ".join(filter(None, (offer.variant, offer.condition)))
    return offer


def _price_like(source: StatedOffer, main: StatedOffer, shown: Decimal | None) -> Decimal | None:
    """None if the markup is wrong about the price that the page shows: net, stale or converted."""
    if source.lapse and not main.lapse:
        return None
    if shown is None or not main.prices:
        return source.price
    if shown in main.prices:
        return min(source.prices, key=lambda p: max(p / shown, shown / p), default=None)
    if main.price == shown * 100:
        return source.price and source.price / 100
    return None


def _other_than_shop(area: Area, seller: str | None) -> str | None:
    return seller if seller and not is_the_shop(area.document, seller) else None


def _show(product: Product, main: PageOffer, offers: list[PageOffer], is_selected: bool) -> None:
    """Give the main offer what the page shows."""
    main.main = True
    lone = [offer for offer in offers if offer.variant != main.variant] == []
    for name in (*_OF_THE_PAGE, *(n for n in _CODES if lone and not getattr(main, n))):
        setattr(main, name, getattr(product, name))
        main.evidence.pop(name, None)
        main.evidence |= {name: product.evidence[name]} if name in product.evidence else {}
    main.condition = main.condition or product.condition
    evidence = product.evidence.get("availability")
    if evidence is None:
        return
    if product.availability is None:  # not sold to this visitor
        told = offers
    elif product.availability == "OutOfStock" and not is_selected and not product.variant:
        told = [offer for offer in offers if offer.seller == main.seller]
    else:
        told = [main] if lone or product.availability == "OutOfStock" else []
    for offer in [*told, *([] if main.availability else [main])]:
        offer.availability, offer.evidence["availability"] = product.availability, evidence


def _from_row(area: Area, product: Product, row: SellerRow, main: PageOffer) -> PageOffer:
    document = area.document
    texts = [text for text in document.texts_in(row.element) if row.seller not in text.value]
    offer = PageOffer(variant=main.variant, seller=_other_than_shop(area, row.seller))
    evidence = Evidence("seller-list", document.path(row.element), SHOWN)
    if price := seller_price(area, amounts_in(document, document.texts_in(row.element))):
        codes = marks().meanings.get(price.mark or "", ())
        offer.price, offer.evidence["price"] = price.value, evidence
        offer.currency = codes[0] if len(codes) == 1 else product.currency
    stock = (t for t in texts if not lexicons.mentions("stock.elsewhere", t.value))
    offer.availability = next(filter(None, (said_in(text.value) for text in stock)), "InStock")
    offer.evidence["availability"] = evidence
    conditions = (clean("condition", text.value) for text in texts if len(text.value) < 30)
    offer.condition = next(filter(None, conditions), None)
    if offer.condition not in (None, "new", main.condition):
        offer.variant = " / ".join(filter(None, (offer.variant, offer.condition)))
    else:
        offer.gtin, offer.mpn = main.gtin, main.mpn
    return offer


def _merged(stated: list[PageOffer], shown: list[PageOffer]) -> list[PageOffer]:
    """One for each variant and seller, the main one first. A visible row outranks the markup."""
    merged: dict[tuple[str | None, str], PageOffer] = {}
    for offer in sorted(stated, key=lambda offer: not offer.main):
        merged.setdefault((offer.variant, squash(offer.seller or "")), offer)
    for offer in (offer for offer in shown if offer.price):
        key = (offer.variant, squash(offer.seller or ""))
        if (known := merged.get(key)) is None:
            merged[key] = offer
        elif not known.main and any(known is other for other in stated):
            is_out = "OutOfStock" in (known.availability, offer.availability)
            merged[key] = replace(
                known,
                price=offer.price,
                currency=offer.currency,
                availability="OutOfStock" if is_out else "InStock",
                evidence=known.evidence | offer.evidence,
            )
    return list(merged.values())
