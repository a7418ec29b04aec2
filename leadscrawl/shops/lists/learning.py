"""Learn a shop's tiles from the product pages that they lead to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from leadscrawl.html.document import Document
from leadscrawl.shops.lists.finding import find_tiles
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.lists.platforms import find_platform
from leadscrawl.shops.lists.tile_prices import TileArea, tile_prices
from leadscrawl.shops.lists.tiles import read_tiles
from leadscrawl.shops.product import Product
from leadscrawl.urls import url_key

MAX_PAGES = 30  # more change no vote
MIN_PRODUCTS = 3  # that a slot was compared for; fewer may agree or differ by chance
AGREEING = 0.9  # leaves room for a price that changed during the crawl, or a misread page
DIFFERING = 0.5

Votes = dict[str, bool]  # by product: whether its tile agreed with its page


def learn_lists(pages: Sequence[Document], products: Mapping[str, Product]) -> ListModel:
    """`pages` are those that may be lists. `products` are the product pages' readings, by URL."""
    known = {url_key(url): product for url, product in products.items()}
    lists = sorted(pages, key=lambda page: (-len(find_tiles(page)), page.url))[:MAX_PAGES]
    slots: dict[str, Votes] = defaultdict(dict)
    stock: dict[str, Votes] = defaultdict(dict)
    is_linked: dict[str, bool] = {}
    for page in lists:
        for tile in find_tiles(page):
            if tile.url and (product := known.get(url_key(tile.url))) and product.price:
                for slot, shown in tile_prices(TileArea(page, tile), tile).slots.items():
                    slots[slot][url_key(tile.url)] = shown.value == product.price
        for entry in read_tiles(page):
            is_linked[entry.key] = entry.url is not None
            product, said = known.get(url_key(entry.url or page.url)), entry.product.availability
            if said and product and product.availability:
                stock[said][entry.key] = said == product.availability
    shares = {slot: share for slot, votes in slots.items() if (share := _share(votes)) is not None}
    storefront = next(filter(None, map(find_platform, sorted(pages, key=_by_address))), None)
    currencies = Counter(sorted(p.currency for p in products.values() if p.currency))
    usual = next((c for c, n in currencies.items() if n >= AGREEING * currencies.total()), None)
    unlinked = len(is_linked) - sum(is_linked.values())
    # A list of one product passes for that product's page, so such a shop seems to have a few.
    is_pageless = unlinked >= MIN_PRODUCTS and unlinked > 2 * (len(known) + sum(is_linked.values()))
    return ListModel(
        currency=usual or (storefront.currency if storefront else None),
        platform=storefront.platform if storefront else None,
        has_product_pages=len(known) >= MIN_PRODUCTS and not is_pageless,
        is_pageless=is_pageless,
        price_slots=tuple(sorted(slot for slot, share in shares.items() if share >= AGREEING)),
        other_slots=tuple(sorted(slot for slot, share in shares.items() if share <= DIFFERING)),
        tells_stock=all(s is None or s >= AGREEING for s in map(_share, stock.values())),
    )


def _share(votes: Votes) -> float | None:
    return sum(votes.values()) / len(votes) if len(votes) >= MIN_PRODUCTS else None


def _by_address(page: Document) -> tuple[int, str]:
    """The front page first: other markets' pages lie below it."""
    return len(page.url), page.url
