"""The page's own product in schema.org markup and OpenGraph tags, and its offers."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice

from leadscrawl.html import markup
from leadscrawl.html.document import Document
from leadscrawl.html.markup import ELEMENT, HELD_BY, SOURCES, SYNTAX, Item
from leadscrawl.html.styles import is_this_page
from leadscrawl.records.readings import Availability
from leadscrawl.shops.area import Area
from leadscrawl.shops.markup.stated import MAX_OFFERS, StatedOffer, parameters
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.shops.money.marks import currency_code, marks
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.shops.naming import likeness, word_set
from leadscrawl.urls import absolute

MAX_PRODUCTS = 200
MAX_OWN_PRODUCTS = 12
MAX_COMPARED_OFFERS = 30
MAX_SPECIFICATIONS = 20
MIN_LIKENESS = 0.5  # of an item's name to the page's, where the page has several items
FORGOTTEN_DATE = timedelta(days=90)  # an end so long ago was typed into a theme, and ends nothing
GTIN_KEYS = ("gtin", "gtin13", "gtin14", "gtin12", "gtin8", "isbn", "ean", "upc")

_PRODUCT_TYPES = (
    "product", "productgroup", "individualproduct", "productmodel", "someproducts", "book",
    "vehicle", "car", "softwareapplication", "videogame",
)  # fmt: skip
_OTHER_PRODUCTS = frozenset(
    {"isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "isconsumablefor"}
    | {"itemlistelement", "item", "hasvariant", "isvariantof", "itemreviewed"}
)
_OUT = ("outofstock", "soldout", "discontinued", "unavailable", "notavailable", "oos", "false")
_IN = (
    "instock", "limitedavailability", "onlineonly", "instoreonly", "preorder", "presale",
    "backorder", "madetoorder", "available", "true",
)  # fmt: skip
_CONDITIONS = ("refurbished", "used", "damaged", "new")
_FORMER_TYPE = re.compile(r"list|strike|msrp|srp|regular|rrp|minimumadvertised", re.IGNORECASE)
_OPTIONS = ("color", "size", "material", "pattern")
_DIGITS = re.compile(r"\d+")
_CONDITIONAL = ("validForMemberTier", "billingDuration", "billingIncrement", "priceComponentType")


def own_products(area: Area, name: str | None) -> list[Item]:
    """The items that describe this page's product. Themes and plugins often each add one."""
    document = area.document
    products = markup.items_of_type(document, *_PRODUCT_TYPES)[:MAX_PRODUCTS]
    standing = [p for p in products if p[HELD_BY].lower() not in _OTHER_PRODUCTS]
    standing = standing or [p for p in products if p[HELD_BY].lower() == "itemreviewed"]
    titles = [word_set(title) for title in (name or "", document.title)]
    scored = [(_fit(area, item, titles), item) for item in standing]
    best = max((fit for fit, _ in scored), default=0)
    plausible = [item for fit, item in sorted(scored, key=lambda entry: -entry[0]) if fit >= 0]
    names = [markup.text(item, "name") for item in plausible]
    if best >= MIN_LIKENESS:
        own = [
            item for item, n in zip(plausible, names, strict=True) if n in (names[0], name, None)
        ]
    elif len({_group_key(p) or n for p, n in zip(plausible, names, strict=True)} - {None}) > 1:
        own = []
    else:  # the only product, under a name that may be in another language, or the shop's own
        own = [item for item in plausible if best or not any(names) or _is_shown(area, item)]
    groups = [g for item in own[:1] if (g := _group(document, item, products)) is not None]
    return [*groups, *(item for item in own if not any(item is g for g in groups))][
        :MAX_OWN_PRODUCTS
    ]


def _group(document: Document, item: Item, products: list[Item]) -> Item | None:
    """The item's group with its variants, where several of them point to it."""
    key = _group_key(item) or markup.text(item, "@id", "productGroupID")
    keys = {key, markup.text(item, "productGroupID")} - {None}
    members = [product for product in products if _group_key(product) in keys]
    if len(members) < 2 or markup.values(item, "hasVariant"):
        return None
    named = (p for p in products if keys & {markup.text(p, k) for k in ("@id", "productGroupID")})
    group = next(iter([*markup.children(document, item, "isVariantOf"), *named]), {})
    return {SYNTAX: item[SYNTAX], ELEMENT: item[ELEMENT], **group, "hasVariant": members}


def _group_key(item: Item) -> str | None:
    for group in markup.values(item, "isVariantOf")[:1]:
        if isinstance(group, dict):
            return markup.text(group, "@id", "productGroupID", "url", "name")
    return markup.text(item, "isVariantOf", "inProductGroupWithID")


def schema_offers(area: Area, products: list[Item]) -> list[list[StatedOffer]]:
    """The offers of each source, the best source first."""
    document = area.document
    sources = [_offers_of(document, product) for product in products]
    if not any(offer.prices for offers in sources for offer in offers):
        loose = markup.items_of_type(document, "offer", "aggregateoffer")[:MAX_OFFERS]
        own = [o for o in loose if _is_loose(o) and not area.foreign(o[ELEMENT])]
        sources.append([_offer(document, offer, {}) for offer in own])
    sources.append(_opengraph(document))
    return [offers for offers in sources if offers]


def availability_of(stated: str | None) -> Availability | None:
    """The meaning of a schema.org availability, or of a platform's word for it."""
    word = re.sub(r"[^a-z]", "", (stated or "").rstrip("/").rpartition("/")[2].lower())
    word = word.removeprefix("schema")
    return "OutOfStock" if word.startswith(_OUT) else "InStock" if word.startswith(_IN) else None


def condition_of(stated: str | None) -> str | None:
    """The meaning of a schema.org condition."""
    return next((word for word in _CONDITIONS if word in (stated or "").lower()), None)


def _is_loose(offer: Item) -> bool:
    return not offer[HELD_BY] or (offer[SYNTAX] != "json-ld" and not _has_owner(offer))


def _has_owner(offer: Item) -> bool:
    return any("Product" in outer.get("itemtype", "") for outer in offer[ELEMENT].iterancestors())


def _fit(area: Area, item: Item, titles: list[frozenset[str]]) -> float:
    """How surely the item is this page's product; below zero if it surely is not."""
    document = area.document
    own = word_set(markup.text(item, "name") or "")
    groups = markup.children(document, item, "isVariantOf")[:1]
    names = [own, *(word_set(markup.text(group, "name") or "") for group in groups)]
    fit = max(likeness(name, title) for name in names for title in titles)
    if item[SYNTAX] != "json-ld":
        start, end = document.span(item[ELEMENT])
        if area.anchor and start <= area.anchor.index < end:
            return max(fit, MIN_LIKENESS) + 1
        if area.foreign(item[ELEMENT]):
            return -1
    url = absolute(document.base_url, markup.text(item, "url") or "#")
    if markup.text(item, "url") and url:
        if is_this_page(document, url):
            return fit + MIN_LIKENESS
        # A product may have several addresses, but its sister has a word more in her name.
        is_named_so = bool(own) and any(own <= title for title in titles)
        return fit if is_named_so or (fit >= MIN_LIKENESS and _is_shown(area, item)) else -1
    return -1 if _is_other_model(own, titles) and not _is_shown(area, item) else fit


def _is_other_model(own: frozenset[str], titles: list[frozenset[str]]) -> bool:
    """As "W8" is on the page of "W9": each name has a number that the other lacks."""
    stated, shown, titled = (set(_DIGITS.findall(" ".join(words))) for words in (own, *titles))
    return bool(stated - shown - titled and shown - stated)


def _is_shown(area: Area, item: Item) -> bool:
    """Whether the page's own area shows a price of the item, if it states any."""
    offers = _offers_of(area.document, item, MAX_COMPARED_OFFERS)
    stated = {price for offer in offers for price in offer.prices}
    shown = (amount for amount in amounts(area.document) if amount.value in stated)
    return not stated or any(not area.foreign(amount.element) for amount in shown)


def _offers_of(document: Document, product: Item, limit: int = MAX_OFFERS) -> list[StatedOffer]:
    """Its variants' offers, or its own if they state no price."""
    variants = markup.children(document, product, "hasVariant")
    offers = list(islice((o for variant in variants for o in _listed(document, variant)), limit))
    if any(offer.prices for offer in offers):
        return offers
    return list(islice(_listed(document, product), limit))


def _listed(document: Document, owner: Item) -> Iterator[StatedOffer]:
    listed = markup.children(document, owner, "offers") or markup.children(document, owner, "offer")
    if not listed:  # some publishers put the price into the product itself
        yield _offer(document, owner, owner)
    offers = [
        _offer(document, _shared(offer) | member, owner)
        for offer in listed[:MAX_OFFERS]
        for member in _members(document, offer)[:MAX_OFFERS] or [offer]
    ]
    # An offer that is not in force gives way to the same seller's that is.
    current = {(o.seller, o.sku, o.name, o.variant) for o in offers if o.prices and not o.lapse}
    for offer in offers:
        if not (offer.lapse and (offer.seller, offer.sku, offer.name, offer.variant) in current):
            if offer.lapse and offer.lapse < FORGOTTEN_DATE:
                offer.prices = []
            yield offer


def _members(document: Document, aggregate: Item) -> list[Item]:
    return [o for o in markup.children(document, aggregate, "offers") if _prices(o, "price")]


def _lapse(document: Document, item: Item) -> timedelta | None:
    """How far the day of the fetch lies outside the days for which the item's price holds."""
    if document.capture.fetched_at is None:
        return None
    today = document.capture.fetched_at.date()
    start, end = _day(item, "validFrom"), _day(item, "priceValidUntil", "validThrough")
    if start and start > today:
        return min(start - today, FORGOTTEN_DATE / 2)
    return today - end if end and end < today else None


def _day(item: Item, *keys: str) -> date | None:
    try:
        return date.fromisoformat((markup.text(item, *keys) or "")[:10])
    except ValueError:
        return None


def _options(*items: Item) -> str | None:
    """What sets a variant apart, such as "Red / 42"."""
    said = [next(filter(None, (markup.text(i, key) for i in items)), None) for key in _OPTIONS]
    return " / ".join(filter(None, said)) or None


def _shared(aggregate: Item) -> Item:
    return {key: aggregate[key] for key in ("priceCurrency", "availability") if key in aggregate}


def _offer(document: Document, offer: Item, product: Item) -> StatedOffer:
    def either(*keys: str) -> str | None:
        return markup.text(offer, *keys) or markup.text(product, *keys)

    offered = next(iter(markup.children(document, offer, "itemOffered")), {})
    stated = StatedOffer(
        method=offer.get(SYNTAX) or product.get(SYNTAX) or "json-ld",
        element=offer.get(SOURCES, {}).get("price", offer.get(ELEMENT, product.get(ELEMENT))),
        prices=_prices(offer, "price") or _prices(offer, "lowPrice"),
        highest_price=next(iter(_prices(offer, "highPrice")), None),
        currency=currency_code(either("priceCurrency", "currency")),
        availability=availability_of(either("availability")),
        condition=condition_of(either("itemCondition")),
        lapse=_lapse(document, offer),
        name=markup.text(offered, "name") or either("name"),
        variant=_options(offered, offer, product if _is_variant(product) else {}),
        seller=_seller(document, offer),
        sku=markup.text(offered, "sku") or either("sku"),
        gtin=markup.text(offered, *GTIN_KEYS) or either(*GTIN_KEYS),
        mpn=either("mpn"),
        selectors=[
            parameters(markup.text(i, k) or "") for i in (offer, product) for k in ("url", "@id")
        ],
    )
    specifications = markup.children(document, offer, "priceSpecification")[:MAX_SPECIFICATIONS]
    ended = False  # whether its price is that of a sale which is not on
    for specification in sorted(specifications, key=_precedence):
        quantities = markup.children(document, specification, "eligibleQuantity")
        is_for_one = all(markup.text(q, "minValue") in (None, "0", "1") for q in quantities)
        lapse = _lapse(document, specification)
        is_sale = "sale" in _price_type(specification).lower()
        is_last_word = not stated.prices and len(specifications) == 1 and not is_sale
        if is_for_one and (not lapse or (is_last_word and lapse >= FORGOTTEN_DATE)):
            _specify(stated, specification)
        elif lapse and is_sale and stated.prices == _prices(specification, "price"):
            stated.prices = []
            ended = True
    if ended and not stated.prices and stated.regular_price:
        stated.prices, stated.regular_price = [stated.regular_price], None
    # By the standard 1.299 is little more than one, but many shops mean a thousand times that.
    if stated.prices and stated.prices[0] * 1000 in stated.prices:
        stated.is_scale_known = stated.currency in marks().thousandths
    return stated


def _is_variant(product: Item) -> bool:
    return str(product.get(HELD_BY)).lower() == "hasvariant" or _group_key(product) is not None


def _seller(document: Document, offer: Item) -> str | None:
    """None for the shop itself, where its address shows that."""
    for value in [*markup.values(offer, "seller"), *markup.values(offer, "offeredBy")][:1]:
        seller = markup.resolve(document, value)
        if not isinstance(seller, dict):
            name = markup.text({"name": seller}, "name")
            return None if name is None or name.startswith(("http", "#", "/")) else name
        url = absolute(document.base_url, markup.text(seller, "url") or "#")
        if not (markup.text(seller, "url") and url == absolute(document.url, "/")):
            return markup.text(seller, "name")
    return None


def _precedence(specification: Item) -> tuple[bool, bool]:
    """A sale's price is read after the usual one, and a price for a measure last."""
    return "referenceQuantity" in specification, "sale" in _price_type(specification).lower()


def _price_type(specification: Item) -> str:
    return (markup.text(specification, "priceType") or "").rpartition("/")[2]


def _specify(stated: StatedOffer, specification: Item) -> None:
    prices = _prices(specification, "price") or _prices(specification, "minPrice")
    stated.currency = stated.currency or currency_code(markup.text(specification, "priceCurrency"))
    if not prices or any(key in specification for key in _CONDITIONAL):
        return
    is_net = str(specification.get("valueAddedTaxIncluded")).lower().endswith("false")
    if _FORMER_TYPE.search(_price_type(specification)):
        stated.regular_price = prices[0]
    elif _price_type(specification).lower() == "saleprice" and stated.prices > prices:
        stated.prices, stated.regular_price = prices, stated.regular_price or stated.prices[0]
    elif "referenceQuantity" in specification and stated.prices:
        return
    elif not stated.prices or (stated.is_net and not is_net):
        stated.prices, stated.is_net = prices, is_net
    elif prices == stated.prices:
        stated.is_net = is_net


def _prices(item: Item, key: str) -> list[Decimal]:
    stated = (v.get("@value") if isinstance(v, dict) else v for v in markup.values(item, key)[:4])
    return [price for value in stated for price in stated_values(value)]


def _opengraph(document: Document) -> list[StatedOffer]:
    def tag(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next(filter(None, map(document.meta.get, keys)), None)

    sale, plain = (
        stated_values(tag("sale_price:amount")),
        stated_values(tag("price:amount", "price")),
    )
    offer = StatedOffer(
        method="opengraph",
        prices=sale or plain,
        currency=currency_code(tag("price:currency", "sale_price:currency")),
        availability=availability_of(tag("availability")),
        condition=condition_of(tag("condition")),
        sku=tag("retailer_item_id", "sku"),
        gtin=tag("gtin", "ean", "upc", "isbn"),
        mpn=tag("mfr_part_no"),
    )
    return [offer] if offer.prices or offer.currency or offer.availability or offer.sku else []
