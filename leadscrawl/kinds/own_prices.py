"""Which prices and buy buttons are the page's own, and which belong to tiles of other products."""

from dataclasses import dataclass

from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.kinds.outline import (
    LONE_CARD_TEXTS,
    card_of,
    headline,
    leads_away,
    length_of,
    own_texts,
)
from leadscrawl.shops.buttons import buy_buttons
from leadscrawl.shops.money.amounts import Amount, amounts
from leadscrawl.urls import absolute

PRICE_TEXT_LENGTH = 60  # an amount in a longer text is part of a sentence
LOOKED_AT = 300  # amounts, and buttons: enough to know a list


@dataclass(slots=True)
class PagePrices:
    prices: list[Amount]
    buttons: list[Element]
    tiles: list[Element]  # with a price or a button of their own
    tile_buttons: int
    quoted: int  # amounts inside sentences


@per_document
def page_prices(document: Document) -> PagePrices:
    """The page's prices and buy buttons, parted into its own and those of tiles."""
    own = {text.index for text in own_texts(document)}
    found = PagePrices([], [], [], 0, 0)
    tiles: dict[Element, None] = {}
    for amount in [a for a in amounts(document) if a.texts[0].index in own][:LOOKED_AT]:
        if length_of(amount.texts[0].value) > PRICE_TEXT_LENGTH:
            found.quoted += 1
        elif (card := card_of(document, amount.element)) is not None:
            tiles[card] = None
        else:
            found.prices.append(amount)
    priced = [document.span(tile) for tile in tiles]
    for button in buy_buttons(document)[:LOOKED_AT]:
        if (card := card_of(document, button)) is None:
            found.buttons.append(button)
            continue
        found.tile_buttons += 1
        start, end = document.span(card)
        if not any(start < last and first < end for first, last in priced):
            tiles[card] = None
    found.tiles = list(tiles)
    return found


def named_link(document: Document, price: Amount) -> str | None:
    """Where the link leads that opens the small box of a price, as a lone tile's name does."""
    head = headline(document)
    for box in price.element.iterancestors():
        start, end = document.span(box)
        if end - start > LONE_CARD_TEXTS or (
            head.element is not None and start <= head.start < end
        ):
            break
        if (link := document.texts[start].link) is not None and leads_away(link):
            return absolute(document.base_url, link.get("href", ""))
    return None


def texts_around(document: Document, element: Element) -> int:
    """How many texts the smallest box has that holds both an element and the headline."""
    head = headline(document)
    if head.element is not None:
        for box in element.iterancestors():
            start, end = document.span(box)
            if start <= head.start < end:
                return end - start
    return len(document.texts)
