"""Which of a tile's amounts is the price."""

import re
from dataclasses import dataclass
from itertools import pairwise

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, Text
from leadscrawl.html.styles import names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.lists.finding import Tile
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.price.labels import leading_words
from leadscrawl.shops.price.roles import PriceCandidate, with_roles

MAX_AMOUNTS = 12  # a box with more is a price list, and no tile

_FORMER = ("former", "list")
# A weak sign of one of these is the price's own, if the tile shows no other amount.
_PRICE_IF_ALONE = ("net", "other_product", "total", "former", "used", "shipping")
_SALE_CLASS = re.compile(r"\b(?:sales?|special|current|final|now|new|actual|reduced)\b")


class TileArea(Area):
    """A tile, seen as its product's own part of a page."""

    def __init__(self, document: Document, tile: Tile) -> None:
        super().__init__(document, next(iter(tile.name), None))

    def foreign(self, element: Element) -> str | None:
        return None

    def is_lone_tile(self, box: Element) -> bool:
        return False

    def follows_link(self, text: Text) -> bool:
        return False

    def leads_away(self, link: Element) -> bool:
        return False


@dataclass(slots=True)
class TilePrices:
    """The amounts that a tile shows, with their roles."""

    shown: list[PriceCandidate]
    slots: dict[str, PriceCandidate]  # those that may be the price, by their slot

    def price(self, model: ListModel) -> PriceCandidate | None:
        """None unless exactly one value is left. The lowest of a range needs the site's word."""
        learned = [c for slot, c in self.slots.items() if slot in model.price_slots]
        left = [c for slot, c in self.slots.items() if slot not in model.other_slots]
        if not learned and self.is_range:
            return None
        current = [c for c in left if c.role == "current"]
        on_sale = [c for c in current if _SALE_CLASS.search(names_of(c.amount.element))]
        is_lowest = on_sale and on_sale[0].value == min(c.value for c in current)
        is_alone = len({c.value for c in self.slots.values()}) == 1
        alone = [c for c in left if c.role in _PRICE_IF_ALONE and is_alone]
        chosen = learned or (on_sale if is_lowest else current) or alone
        return chosen[0] if len({c.value for c in chosen}) == 1 else None

    def former(self, price: PriceCandidate) -> PriceCandidate | None:
        """The higher amount that the product cost before, or is listed at."""
        return next((c for c in self.shown if c.role in _FORMER and c.value > price.value), None)

    @property
    def is_range(self) -> bool:
        """Whether the price is the lowest of several, as in "£20 - £40" and "from £20"."""
        is_plain = any(c.role == "current" for c in self.shown)
        ends = (low for low, high in pairwise(self.shown) if high.role == "highest")
        lowest = [c for c in (*ends, *filter(_is_lowest, self.shown)) if c.may_be_price]
        return any(c.role == "current" or not is_plain for c in lowest)


def tile_prices(area: TileArea, tile: Tile) -> TilePrices:
    """Read the roles of a tile's amounts, by the rules of a product page."""
    own = tile.amounts if len(tile.amounts) <= MAX_AMOUNTS else []
    shown = [c for c in with_roles(area, own) if not c.is_hidden]
    found = TilePrices(shown, {})
    possible = [candidate for candidate in shown if candidate.may_be_price]
    values = sorted({candidate.value for candidate in possible})
    for candidate in possible:
        element = candidate.amount.element
        rank = f"{values.index(candidate.value) + 1}/{len(values)}{' range' * found.is_range}"
        slot = f"{candidate.role} {rank} {element.tag!s} {names_of(element)}".rstrip()
        found.slots.setdefault(slot, candidate)
    return found


def _is_lowest(candidate: PriceCandidate) -> bool:
    words = leading_words(candidate.wording).strip(" :") if candidate.wording else ""
    said = [*lexicons.pattern("price.lowest").finditer(words)]
    return any(m.end() == len(words) for m in said)
