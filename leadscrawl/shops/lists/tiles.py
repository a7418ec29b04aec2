"""Read the products of a list page from its tiles."""

import re
from collections import defaultdict

from leadscrawl.html.document import Document, Element, join
from leadscrawl.html.evidence import Evidence
from leadscrawl.html.styles import names_of
from leadscrawl.records.readings import Availability
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.buttons import buy_buttons_in, is_disabled
from leadscrawl.shops.labelled import clean
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.finding import Tile, find_sole_tile, find_tiles
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.lists.tile_prices import TileArea, tile_prices
from leadscrawl.shops.price.currency import read_currency
from leadscrawl.shops.price.decision import PriceDecision
from leadscrawl.shops.product import Product
from leadscrawl.text import squash
from leadscrawl.urls import absolute

CONFIDENCE = 0.9
MAX_STOCK_WORDS = 4  # a longer text that has "available" in it is a description
MIN_BADGED = 3  # where so many tiles and all say "sold out", a style sheet hides the badge

_IN_COLLECTION = re.compile(r"/collections/[^/?]+(?=/products/)")  # Shopify's second address
_CODE_NAMES = re.compile(r"(?:data-)?(?:(?:product|item|article)[-_]?(?:id|sku|code)|sku|pid)")
_OUT_CLASS = re.compile(r"\b(?:out ?of ?stock|sold ?out)\b")
_BRAND_CLASS = re.compile(r"\b(?:brand|vendor|manufacturer)(?: name)?$")
_HIGHLIGHTS = ("mark", "em", "b", "strong", "sup", "sub")  # may cut a word; a <span> parts two
_PICTURE_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "src")

Currencies = dict[str | None, tuple[str, Evidence] | None]  # of one page, by mark


def read_tiles(document: Document, model: ListModel | None = None) -> list[ListEntry]:
    """An entry for each product that the page lists, in page order. Empty if it lists no prices.

    A price that is unclear, or that two tiles of one product disagree on, is None.
    """
    model = model or ListModel()
    currencies: Currencies = {}
    found = find_tiles(document)
    if not found and model.is_pageless and (sole := find_sole_tile(document)):
        found = [sole]
    tiles = [tile for tile in found if tile.url or _is_for_sale(document, tile, model)]
    entries = [e for tile in tiles if (e := _entry(document, tile, model, currencies))]
    is_badged = len(entries) >= MIN_BADGED and all(
        entry.product.availability == "OutOfStock" for entry in entries
    )
    by_key: dict[str, list[ListEntry]] = defaultdict(list)
    for entry in entries:
        if is_badged or not model.tells_stock:
            _withhold(entry.product, "availability")
        by_key[entry.key].append(entry)
    return [_agreed(group) for group in by_key.values()]


def _is_for_sale(document: Document, tile: Tile, model: ListModel) -> bool:
    """Rows of fees and delivery rates have names and prices too, and no link."""
    if model.has_product_pages or not tile.name:
        return False
    neighbours = tile.element.getparent()
    is_pictured = next(tile.element.iter("img"), None) is not None
    return (tile.is_titled and is_pictured) or any(
        buy_buttons_in(document, box)
        for box in (tile.element, *([] if neighbours is None else neighbours[:MIN_BADGED]))
        if box.tag == tile.element.tag
    )


def _entry(
    document: Document, tile: Tile, model: ListModel, currencies: Currencies
) -> ListEntry | None:
    if not (name := _name(tile)):
        return None
    area = TileArea(document, tile)
    evidence = Evidence("tile", document.path(tile.element), CONFIDENCE)
    product = Product(name=name, image=_image(document, tile), evidence={"name": evidence})
    if brand := _brand(document, tile):
        product.brand, product.evidence["brand"] = brand, evidence
    prices = tile_prices(area, tile)
    if price := prices.price(model):
        for field, shown in (("price", price), ("regular_price", prices.former(price))):
            if shown:
                setattr(product, field, shown.value)
                path = document.path(shown.amount.element)
                product.evidence[field] = Evidence("tile", path, CONFIDENCE)
        if (mark := price.amount.mark) not in currencies:
            verdict = PriceDecision(price.value, shown=price)
            currencies[mark] = read_currency(document, verdict, [price], [], model.currency)
        if currency := currencies[mark]:
            product.currency, product.evidence["currency"] = currency
        product.tax = "excluded" if price.role == "net" else "included" if price.is_gross else None
    if availability := _availability(area, tile):
        product.availability, product.evidence["availability"] = availability, evidence
    key = _IN_COLLECTION.sub("", tile.url) if tile.url else _code(tile.element) or squash(name)
    return ListEntry(tile.url, product, key)


def _name(tile: Tile) -> str:
    """A name that is cut short stands whole in its link's title or its picture's description."""
    is_marked_up = any(text.parent.tag in _HIGHLIGHTS for text in tile.name)
    shown = (join(tile.name) if is_marked_up else " ".join(t.value for t in tile.name)).strip()
    shown = shown.replace("\n", " ")
    stem = shown.rstrip(".… ")
    if shown and not shown.endswith(("...", "…")):
        return shown
    stated = (e.get(name, "") for e in tile.element.iter("a", "img") for name in ("title", "alt"))
    whole = (" ".join(text.split()) for text in stated)
    return next((text for text in whole if text.startswith(stem) and len(text) > len(stem)), shown)


def _brand(document: Document, tile: Tile) -> str | None:
    """The one short text that its class calls the brand."""
    named = {
        text.value
        for text in document.texts_in(tile.element)
        if text.parent is not tile.element and _BRAND_CLASS.search(names_of(text.parent))
        if text not in tile.name and not text.value.endswith(":")
    }
    return clean("brand", named.pop()) if len(named) == 1 else None


def _image(document: Document, tile: Tile) -> str | None:
    given = (e.get(name) for e in tile.element.iter("img") for name in _PICTURE_ADDRESSES)
    return next(filter(None, (absolute(document.base_url, url) for url in given if url)), None)


def _code(box: Element) -> str | None:
    """The shop's own number for the product, which its buy button sends."""
    for element in box.iter():
        stated = dict(element.items())
        if element.tag == "input":
            stated[stated.get("name", "").lower()] = stated.get("value", "")
        for name, value in stated.items():
            if value.strip() and _CODE_NAMES.fullmatch(name):
                return f"#{value.strip()}"
    return None


def _availability(area: TileArea, tile: Tile) -> Availability | None:
    """None where its words and its button disagree."""
    document = area.document
    said = {
        said_in(text.value)
        for text in document.texts_in(tile.element)
        if text not in tile.name
        and text.value.count(" ") < MAX_STOCK_WORDS
        and not area.is_hidden(text.parent)
        and text.block.tag not in ("option", "li" * (text.block is not tile.element))
    } - {None}
    if _OUT_CLASS.search(names_of(tile.element)):
        return "OutOfStock"
    buttons = [b for b in buy_buttons_in(document, tile.element) if not area.is_hidden(b)]
    if any(not is_disabled(b) and said_in(document.text_of(b)) != "OutOfStock" for b in buttons):
        said.add("InStock")
    return said.pop() if len(said) == 1 else None


def _agreed(group: list[ListEntry]) -> ListEntry:
    first = next((entry for entry in group if entry.product.price), group[0])
    if len({entry.product.price for entry in group} - {None}) > 1:
        _withhold(first.product, "price", "regular_price", "currency")
    return first


def _withhold(product: Product, *fields: str) -> None:
    for field in fields:
        setattr(product, field, None)
        product.evidence.pop(field, None)
