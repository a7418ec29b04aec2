"""Finding a brand, or a catalogue, in shops of 400 products with far fewer requests."""

import time
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.offers import Change
from leadscrawl.reports.health import site_health
from leadscrawl.store import open_store
from tests.crawling.retailer import (
    GOODS,
    MINE,
    Retailer,
    Shopify,
    WithBrandPages,
    WithSearch,
    WithSitemaps,
    WooCommerce,
)
from tests.crawling.web import crawl

BUDGET = 24
TOMORROW = {SHIFT_VARIABLE: "86400"}


class Unnamed(Retailer):
    """Only a product's own page says whose it is."""

    def name(self, item):
        return item.model


class GermanBrandPages(Unnamed, WithBrandPages):
    """Unpriced tiles, an index by letters, and pages that only their link's word ties together."""

    menu, has_tile_prices = "<a href=/x/0>Alle Marken</a>", False

    def answer(self, path, query):
        if path == "/x/0":
            return self.page("Marken", "<a href=/x/2>A-M</a> <a href=/x/1>N–Z</a>")
        if path.count("/") == 3:
            path, _, query["page"] = path.rpartition("/")
        return super().answer(path, query)

    def more(self, path, query, number):
        return f"<a href={path.rstrip('/')}/{number}>Weiter</a>"

    def brand_title(self, brand):
        return "Sortiment"


class BrandMenu(Retailer):
    menu = (
        "<form action=/list><select name=manufacturers_id><option value=''>Please select"
        f"<option value=4>Altura<option value=7>{MINE}</select></form>"
    )

    def answer(self, path, query):
        if path == "/list" and query.get("manufacturers_id") == "7":
            return self.listing("Products", self.of(MINE), path, query)
        return super().answer(path, query)


class BrandFilter(Unnamed):
    def answer(self, path, query):
        items = self.of(MINE) if query.get("f") == "7" else self.all
        link = f"<a rel=nofollow href=/?f=7>{MINE} <span>{len(self.of(MINE))}</span></a>"
        page = self.listing("All gear", items, path, query).replace("<p>", f"{link}<p>", 1)
        return page if path == "/" else super().answer(path, query)


class SlowFirstPage(BrandFilter):
    """On the second day, the brand's second page is answered before its first."""

    def answer(self, path, query):
        if query == {"f": "7"}:
            time.sleep(1)
        return super().answer(path, query)


class PolishSearch(Unnamed, WithSearch):
    """After a shop finder, and with results that do not name the brand."""

    menu = (
        "<form action=/sklepy class=store-finder><input name=q></form>"
        "<form action=/find><input type=hidden name=typ value=1><input name=fraza>"
        "<button>Szukaj</button></form>"
    )
    field, has_tile_prices = "fraza", False


class ForbiddenSearch(WithSearch, WithSitemaps):
    def answer(self, path, query):
        rules = "User-agent: *\nDisallow: /find"
        return rules if path == "/robots.txt" else super().answer(path, query)


class OnlyLists(Unnamed):
    """The brand stands in a line of its own in each tile, and there is no price."""

    has_tile_prices = False

    def __init__(self):
        super().__init__(mine=5, per_page=48)

    def tile(self, item):
        return super().tile(item).replace("<a", f"<p>{item.brand}</p><a")


class LargeWooCommerce(WooCommerce):
    def __init__(self):
        super().__init__(size=3000)

    def answer(self, path, query):
        # A shop so large would use up the budget, which a test need not read to show.
        is_later_page = "per_page" in query and "search" not in query and "page" in query
        return None if is_later_page else super().answer(path, query)


BY_KEYWORD = (
    *(WithBrandPages, GermanBrandPages, BrandMenu, BrandFilter, SlowFirstPage),
    *(WithSearch, PolishSearch, ForbiddenSearch, OnlyLists, Shopify, LargeWooCommerce),
)


def serve(web, shops):
    return {type(s): (s, web.site(type(s).__name__.lower(), {"*": s})) for s in shops}


def own(prices, shop):
    return {name: prices.get(name) for name in shop.prices(MINE)}


@pytest.fixture(scope="module")
def days(web, tmp_path_factory):
    """On the second day one of the brand's prices is cut, and it has a new product."""
    folder, served = tmp_path_factory.mktemp("brand"), serve(web, [k() for k in BY_KEYWORD])
    sites = [site for _, site in served.values()]
    crawled = crawl(folder, sites, "--keyword", MINE, "--max-pages", BUDGET)
    first = {k: (own(crawled.prices(site), s), s.prices(MINE)) for k, (s, site) in served.items()}
    for shop, _ in served.values():
        shop.of(MINE)[0].price -= 10
        shop.add(len(shop.items), MINE)
    second = crawl(folder, sites, "--max-pages", BUDGET, **TOMORROW)
    return SimpleNamespace(served=served, first=first, second=second)


@pytest.mark.parametrize("kind", BY_KEYWORD)
def test_a_brand_is_found_within_a_small_budget(days, kind):
    found, wanted = days.first[kind]
    assert found == wanted


@pytest.mark.parametrize("kind", BY_KEYWORD)
def test_its_prices_are_refreshed_first_and_its_new_product_is_found(days, kind):
    shop, site = days.served[kind]
    assert own(days.second.prices(site), shop) == shop.prices(MINE)


@pytest.mark.parametrize("kind", BY_KEYWORD)
def test_only_what_was_sought_to_its_end_can_appear(days, kind):
    shop, site = days.served[kind]
    cut, *_, new = map(shop.name, shop.of(MINE))
    has_no_brand_list = kind in (ForbiddenSearch, OnlyLists)
    told = sorted((change.change, change.name) for change in days.second.records(Change, site))
    assert told == [("appeared", new)] * (not has_no_brand_list) + [("price_changed", cut)]


def test_a_crawl_that_reached_its_goal_is_healthy_though_its_budget_is_spent(days):
    names = [days.served[kind][1].name for kind in (WithBrandPages, OnlyLists)]
    with open_store(days.second.folder / "leadscrawl.db") as store:
        assert [health.state for health in site_health(store, names)] == ["ok", "warning"]


def test_a_search_that_robots_txt_forbids_is_not_used(days):
    assert not [path for path in days.served[ForbiddenSearch][1].paths if "/find" in path]


class SearchByBarcode(WithSearch):
    """It has names of its own for the products, and finds no brand."""

    def name(self, item):
        return f"Outdoor article {item.number}"

    def results(self, asked):
        return [item for item in self.all if asked in (item.gtin, self.name(item))]


class SearchThatIgnoresItsQuery(WithSearch):
    def results(self, asked):
        return self.all[:6]


class Categories(Retailer):
    menu = "".join(f"<a href=/c?{urlencode({'id': n})}>{k}s</a> " for n, k in enumerate(GOODS))

    def __init__(self):
        super().__init__(mine=0, per_page=12)
        for number in range(104, 400, 70):
            self.add(number, MINE)

    def answer(self, path, query):
        if path == "/c":
            kind = GOODS[int(query["id"])]
            return self.listing(f"{kind}s", [i for i in self.all if i.kind == kind], path, query)
        return super().answer(path, query)


def watch_catalogue(web, folder, shop, budget):
    """Of the brand's first five products, and one that the shop does not have."""
    rows = [f"{item.model},{MINE},{item.gtin},99" for item in shop.of(MINE)[:5]]
    rows.append(f"Glacier Kayak,{MINE},4006381333931,99")
    (folder / "mine.csv").write_text("\n".join(["name,brand,gtin,price", *rows]))
    (folder / "leadscrawl.toml").write_text('[compare]\ncatalogue = "mine.csv"\ncurrency = "GBP"\n')
    site = web.site(f"{type(shop).__name__.lower()}-catalogue", {"*": shop})
    crawled = crawl(folder, [site], "--max-pages", budget)
    return crawled, crawled.prices(site).keys() >= set(map(shop.name, shop.of(MINE)[:5]))


def test_a_catalogue_is_searched_for_by_its_codes(web, tmp_path):
    crawled, has_all = watch_catalogue(web, tmp_path, SearchByBarcode(), BUDGET)
    assert has_all
    assert "your catalogue: 5 found, 1 not there, 0 not reached" in crawled.stderr


def test_a_search_that_does_not_work_shows_nothing_to_be_absent(web, tmp_path):
    crawled, _ = watch_catalogue(web, tmp_path, SearchThatIgnoresItsQuery(), BUDGET)
    assert "your catalogue: 0 found, 0 not there, 6 not reached" in crawled.stderr


def test_without_a_search_the_category_of_its_products_is_read_first(web, tmp_path):
    crawled, has_all = watch_catalogue(web, tmp_path, Categories(), 18)
    assert has_all
    assert "your catalogue: 5 found, 0 not there, 1 not reached" in crawled.stderr
