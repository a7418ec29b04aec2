"""One product as a list gives it."""

from dataclasses import dataclass

from leadscrawl.shops.product import Product


@dataclass(slots=True)
class ListEntry:
    """A product read from a tile or a platform's answer. An unclear price is None."""

    url: str | None  # of the product's page; None in a shop that has no product pages
    product: Product
    key: str  # the same in every list: the address, or else the tile's code or name
    is_partial: bool = False  # it has some of the product's variants, and nothing else
