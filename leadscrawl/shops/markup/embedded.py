"""Offers in the state that shop platforms and front-end frameworks embed in scripts."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from leadscrawl.html.document import Document, Element
from leadscrawl.html.markup import plain_text
from leadscrawl.html.scripts import json_at, json_values
from leadscrawl.records.base import MONEY_PLACES
from leadscrawl.records.readings import Availability
from leadscrawl.shops.markup.schema import availability_of
from leadscrawl.shops.markup.stated import MAX_OFFERS, StatedOffer
from leadscrawl.shops.money.marks import currency_code
from leadscrawl.shops.money.numbers import as_price, stated_values
from leadscrawl.text import squash

FEWEST_CENTS = 200  # hardly a shop sells at less, so a lower whole number counts whole units
MAX_NODES = 60_000  # of one page's state
MAX_LITERALS = 300  # of one script; more are a library's code

Node = dict[str, Any]

# Keys are compared in lower case and without underscores. The likeliest come first.
_PRICE = (
    "saleprice", "finalprice", "currentprice", "discountedprice", "sellingprice", "specialprice",
    "offerprice", "displayprice", "priceamount", "pricecents", "priceincents", "price", "prices",
    "pricing", "priceinfo", "pricerange", "pricev2", "priceminor", "offer",
)  # fmt: skip
_AMOUNT = (
    "withtax", "gross", "current", "sale", "final", "now", "discounted", *_PRICE, "minvariantprice",
    "minimumprice", "decimalvalue", "centamount", "cents", "amount", "amountminor",
    "minorunits", "value", "withouttax",
)  # fmt: skip
_REGULAR = (
    "compareatprice", "displayregularprice", "regularprice", "oldprice", "listprice",
    "originalprice", "wasprice",
)  # fmt: skip
_CURRENCY = ("currencycode", "currency", "pricecurrency", "currencyiso")
_STOCK = (
    "available", "isinstock", "instock", "availableforsale", "isavailable", "availability",
    "stockstatus",
)  # fmt: skip
_PLACES = ("fractiondigits", "currencyminorunit", "fractionaldigits")
# Keys that only the variants of Shopify's Liquid templates have, whose prices count cents.
_COUNTS_CENTS = frozenset({"publictitle", "option1", "handle", "requiresshipping"})
_COUNTS_UNITS = ("displayprice", "displayregularprice", "priceamount")  # WooCommerce, PrestaShop
_FORMATTED = re.compile("format|display|text")

_LITERAL = re.compile(r'[=:(]\s{0,20}(?=\{)|(?:parse\(|\(\[1,)(?=")')
_JSON = re.compile(r'[=:] ?(?=\{")')
_STATE_NAME = re.compile(
    r"""(?:(?:__|[sS]tate|[dD]ata|CONTEXT|meta|[pP]roduct\w{0,12}|Config)["'\]]{0,2}\s?[=:]"""
    r"|push\((?:\[1,)?|parse\()\s*$"
)
_VARIANT_KEYS = ("variants", "variations", "skus", "sizes")
_VARIANT_LIST = re.compile(r"""(?:variants|variations|skus|sizes)\\?"?: ?(?:\[\s*\{|\{"[ne])""")
_OPTIONS = ("option1", "option2", "option3", "color", "colour", "size")
_ATTRIBUTES = ("data-product_variations", "data-product")


def embedded_offers(
    document: Document, name: str | None, variants_only: bool
) -> list[list[StatedOffer]]:
    """The offers of each embedded object that is this page's product, the fullest first.

    Scripts are costly to read: `variants_only` keeps to the platforms' lists of variants.
    """
    wanted = squash(name or "")
    slug = urlsplit(document.canonical or document.url).path.rstrip("/").rpartition("/")[2]
    sources = []
    budget = MAX_NODES
    for element, state in _states(document, variants_only):
        pending = [state]
        while pending and budget:
            node, budget = pending.pop(), budget - 1
            if isinstance(node, list):
                pending += [member for member in reversed(node) if isinstance(member, dict | list)]
            elif isinstance(node, dict):
                members = _variants(node, wanted, slug)
                sources.append([_offer(member, node, element) for member in members[:MAX_OFFERS]])
                if not members:
                    pending += [v for v in reversed(node.values()) if isinstance(v, dict | list)]
    priced = [offers for offers in sources if any(offer.prices for offer in offers)]
    return sorted(priced, key=lambda offers: (offers[0].availability is None, -len(offers)))


def _lists_variants(source: str) -> bool:
    return _VARIANT_LIST.search(source) is not None or '"optionPrices"' in source


def _states(document: Document, variants_only: bool) -> Iterator[tuple[Element, Any]]:
    for attribute in _ATTRIBUTES[: 1 if variants_only else None]:
        if f"{attribute}=" in document.source:
            for element in document.root.iterfind(f".//*[@{attribute}]"):
                if (source := element.get(attribute, "")).startswith(("{", "[")):
                    yield element, {attribute: json_at(source, 0)[0]}
                    break
    for script in document.root.iter("script"):
        source, kind = script.text or "", script.get("type", "")
        if "ld+json" not in kind and (
            _lists_variants(source) if variants_only else "rice" in source
        ):
            for state in _script_states(source.lstrip(), variants_only and '":[{' in source):
                yield script, _linked(state) if script.get("id") == "__NUXT_DATA__" else state


def _script_states(source: str, json_only: bool) -> Iterator[Any]:
    if source.startswith(("{", "[")):
        yield json_at(source, 0)[0]
        return
    position = 0
    for _ in range(MAX_LITERALS):
        if (opening := (_JSON if json_only else _LITERAL).search(source, position)) is None:
            return
        position = opening.end()
        if _STATE_NAME.search(source[max(position - 60, 0) : position]):
            state, end = json_at(source, position)
            position = max(position, end)
            is_quoted = isinstance(state, str) and "rice" in state
            yield from json_values(state) if is_quoted else [state]


def _linked(table: Any) -> Any:
    """Nuxt lists all values in one array, and writes each member as its place in that array."""

    def value(place: Any) -> Any:
        return table[place] if type(place) is int and 0 <= place < len(table) else None

    for entry in table if isinstance(table, list) else []:
        if isinstance(entry, dict):
            entry.update({key: value(place) for key, place in entry.items()})
        elif isinstance(entry, list):
            entry[:] = map(value, entry)
    return table


def _variants(node: Node, wanted: str, slug: str) -> list[Node]:
    """The node's variants, or the node itself, if it is this page's product."""
    if "data-product_variations" in node:  # WooCommerce
        return _nodes(node["data-product_variations"])
    if isinstance(prices := node.get("optionPrices"), dict) and "productId" in node:  # Magento
        return [
            {"id": key, "options": _magento_options(node, key), **value}
            for key, value in islice(prices.items(), MAX_OFFERS)
            if isinstance(value, dict)
        ]
    if "product_attributes" in node:  # BigCommerce
        return _nodes([node["product_attributes"]])
    variants = next((_nodes(node[key]) for key in _VARIANT_KEYS if key in node), [])
    title = next(
        (node[k] for k in ("name", "title", "productName", "item_name") if k in node), None
    )
    if title is None and variants and "public_title" in variants[0]:  # Shopify's analytics
        title = str(variants[0].get("name")).removesuffix(f" - {variants[0]['public_title']}")
    is_named = isinstance(title, str) and len(title) < 400 and wanted and squash(title) == wanted
    is_addressed = slug and slug in (node.get("handle"), node.get("slug"))
    is_squarespace = variants and {"salePrice", "onSale"} <= variants[0].keys()
    if not (is_named or is_addressed or is_squarespace):
        return []
    priced = [variant for variant in variants if _first(_keyed(variant), _PRICE)]
    if priced or not _first(_keyed(node), _PRICE):
        return priced
    # Sizes without prices of their own cost what the product does.
    shared = {k: v for k, v in _keyed(node).items() if k in (*_PRICE, *_REGULAR, *_CURRENCY)}
    return [shared | v for v in variants if _options(_keyed(v), True)] or [node]


def _magento_options(state: Node, product: str) -> list[Any]:
    attributes = state.get("attributes")
    return [
        option.get("label")
        for attribute in _nodes([*attributes.values()] if isinstance(attributes, dict) else None)
        for option in _nodes(attribute.get("options"))
        if isinstance(option.get("products"), list) and product in option["products"]
    ]


def _options(node: Node, is_variant: bool) -> str | None:
    """What sets a variant apart, such as "Red / 42"."""
    listed = _first(node, ("selectedoptions", "options", "attributes", "optionvalues"))
    listed = [*listed.values()] if isinstance(listed, dict) else listed
    members = listed if isinstance(listed, list) else []
    values = [member.get("value") if isinstance(member, dict) else member for member in members]
    said = [text for key in _OPTIONS if (text := _text(node, (key,)))]
    said = said or [value for value in values if isinstance(value, str)][:3]
    label = " / ".join(filter(None, said)) or _text(node, ("publictitle", "label"))
    return label if is_variant and label != "Default Title" else None


def _nodes(value: Any) -> list[Node]:
    if isinstance(value, dict):  # a GraphQL connection
        value = value.get("nodes") or value.get("edges")
    members = (
        [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []
    )
    return [m["node"] if isinstance(m.get("node"), dict) else m for m in members]


def _offer(variant: Node, product: Node, element: Element) -> StatedOffer:
    node = _keyed(variant)
    if "handle" in product and "compare_at_price" in variant:  # a theme's abridged variants
        node["handle"] = product["handle"]
    if node.get("onsale") is False:
        node.pop("saleprice", None)
    offer = StatedOffer(
        method="script",
        element=element,
        currency=currency_code(_text(_keyed(product) | node, _CURRENCY)),
        availability=_availability(node),
        name=_text(node, ("publictitle", "title", "name")),
        variant=_options(node, variant is not product),
        sku=_text(node, ("sku", "reference")),
        gtin=_text(node, ("barcode", "gtin", "ean13", "ean", "upc")),
        mpn=_text(node, ("mpn",)),
    )
    regular = StatedOffer(method="script")
    _read_price(regular, node, _REGULAR)
    _read_price(offer, node, _PRICE)
    offer.regular_price = regular.price
    if identifier := _text(node, ("variationid", "id")):
        offer.selectors = [{key: identifier} for key in ("variant", "variation_id", "variantId")]
    if isinstance(options := node.get("attributes"), dict):
        chosen = {key: value for key, value in options.items() if value and isinstance(value, str)}
        offer.selectors.append(chosen)
        offer.name = offer.name or " / ".join(chosen.values()) or None
    return offer


def _read_price(offer: StatedOffer, node: Node, keys: tuple[str, ...], depth: int = 0) -> None:
    offer.currency = offer.currency or currency_code(_text(node, _CURRENCY))
    for key in keys:
        value = node.get(key)
        if isinstance(value, dict) and depth < 3:
            _read_price(offer, _keyed(value), _AMOUNT, depth + 1)
        elif readings := stated_values(value):
            offer.prices, offer.is_scale_known = _scaled(readings, value, key, node)
        if offer.prices:
            return


def _scaled(
    readings: list[Decimal], value: Any, key: str, node: Node
) -> tuple[list[Decimal], bool]:
    """A whole number may count cents. Without a sign either way, only the page can tell."""
    if not str(value).isdigit() or key in _COUNTS_UNITS:
        return readings, True
    places = _first(node, _PLACES)
    if not isinstance(places, int) and (
        "cent" in key or "minor" in key or not _COUNTS_CENTS.isdisjoint(node)
    ):
        places = 2
    if isinstance(places, int) and 0 <= places <= MONEY_PLACES:
        return list(filter(None, [as_price(readings[0].scaleb(-places))])), True
    both = list(filter(None, [readings[0], as_price(readings[0] / 100)]))
    formatted = [v for k, v in node.items() if isinstance(v, str) and _FORMATTED.search(k)]
    shown = [price for price in both if any(price in stated_values(text) for text in formatted)]
    return shown or both, bool(shown) or readings[0] < FEWEST_CENTS


def _availability(node: Node) -> Availability | None:
    stated = _first(node, _STOCK)
    if stated is None and isinstance(stock := node.get("stock"), dict) and "unlimited" in stock:
        stated = bool(stock["unlimited"] or stock.get("quantity"))
    return availability_of(json.dumps(stated) if isinstance(stated, bool | str) else None)


def _keyed(node: Node) -> Node:
    return {key.lower().replace("_", ""): value for key, value in node.items()}


def _first(node: Node, keys: tuple[str, ...]) -> Any:
    return next((node[key] for key in keys if node.get(key) not in (None, "")), None)


def _text(node: Node, keys: tuple[str, ...]) -> str | None:
    value = _first(node, keys)
    is_scalar = isinstance(value, str | int) and not isinstance(value, bool)
    return plain_text(str(value)) or None if is_scalar else None
