"""What was learned about a shop's lists."""

from typing import Literal

from leadscrawl.records.learned import Learned

PlatformName = Literal["shopify", "woocommerce"]


class ListModel(Learned):
    """What a shop's product pages showed of its tiles. The default knows nothing.

    A slot is an amount's place in a tile: its role, its element, and its rank among the others.
    """

    currency: str | None = None
    platform: PlatformName | None = None
    has_product_pages: bool = False  # then a priced box that links to none is no product
    is_pageless: bool = False  # its lists sell products, and link to no pages of theirs
    price_slots: tuple[str, ...] = ()  # they held the product page's price
    other_slots: tuple[str, ...] = ()  # they held another amount
    tells_stock: bool = True  # False if the tiles' words on stock were not borne out
