"""Tell the list of a shop without product pages from one product's page.

Both have prices and buy buttons that lie in no link to another page.
"""

import re
from collections.abc import Sequence

from leadscrawl.html.document import Document, join
from leadscrawl.shops.buttons import buy_buttons_in
from leadscrawl.shops.lists.finding import Tile, find_tiles
from leadscrawl.shops.money.amounts import Amount
from leadscrawl.text import words

MIN_CARDS = 2  # with a picture and a title or a button each
MIN_SHARE = 0.4  # of the page; beside a product's accessories there is the product
MIN_ROWS = 4  # without; fewer are as likely one product's packs


def is_price_list(document: Document, prices: Sequence[Amount]) -> bool:
    """Whether the page sells several products that have no pages of their own.

    `prices` are those that stand outside any linked tile. A product's own price comes before
    its accessories and its sellers, so the first must be a tile's.
    """
    if len(prices) < MIN_CARDS:
        return False
    tiles = [tile for tile in find_tiles(document) if tile.name and tile.amounts and not tile.url]
    first = next((price for price in prices if not _is_in_a_phrase(price)), prices[0])
    leader = next((tile for tile in tiles if first in tile.amounts), None)
    tiles = [
        tile for tile in tiles if leader and _build(document, tile) == _build(document, leader)
    ]
    if len(tiles) < MIN_CARDS or _share_of_content(document, tiles) < MIN_SHARE:
        return False
    sold = [tile for tile in tiles if buy_buttons_in(document, tile.element)]
    cards = [tile for tile in tiles if tile.is_titled or tile in sold]
    pictures = {_picture(tile) for tile in cards} - {None}
    if len(pictures) >= max(MIN_CARDS, len(tiles) / 2):
        return not _are_variants(document, tiles) or all(tile.is_titled for tile in tiles)
    return len(sold) >= MIN_ROWS and not _are_variants(document, tiles)


def _share_of_content(document: Document, tiles: list[Tile]) -> float:
    """Of the characters outside menus."""
    listed = sum(len(text.value) for tile in tiles for text in document.texts_in(tile.element))
    return listed / (sum(len(t.value) for t in document.texts if not t.navigation) or 1)


def _is_in_a_phrase(price: Amount) -> bool:
    """As in "Free delivery over £50"."""
    return len(price.before.split()) > 2


def _build(document: Document, tile: Tile) -> str:
    """The same for the tiles of one list, and of lists that stand side by side."""
    return re.sub(r"\[\d+\]", "", document.path(tile.element))


def _picture(tile: Tile) -> str | None:
    image = next(tile.element.iter("img"), None)
    return None if image is None else image.get("data-src") or image.get("src")


def _are_variants(document: Document, tiles: list[Tile]) -> bool:
    """Sizes, colours and packs have few words between them that the page's title lacks."""
    title = set(words(document.title))
    names = [[w for w in words(join(t.name)) if w.isalpha() and w not in title] for t in tiles]
    is_terse = 2 * sum(len(name) < 2 for name in names) > len(names)
    return (is_terse and not all(t.is_titled for t in tiles)) or len(set(map(tuple, names))) < 2
