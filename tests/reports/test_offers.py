"""Reports, exports and views of products with sizes and sellers, today and on a past day."""

from dataclasses import replace
from decimal import Decimal as D

import pytest

from leadscrawl import clock
from leadscrawl.api import Project
from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import pause
from leadscrawl.offers.change_lines import mark_lines
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.listing import change_counts
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import as_they_stood, believed_price, offers_at
from tests.reports.records import change, column, day, product, runs, with_offers

BOOT = {
    ("S", None): {1: "100", 2: "80", 3: "8000?", 4: "80-", 50: "90"},
    ("M", None): {1: "100", 2: "80", 3: "8000?", 4: "80", 50: "90"},
    ("L", None): {1: "110", 2: "70", 3: "7000?", 4: "70", 50: "90"},
    ("M", "Kit Cellar"): {2: "60"},
}


def events():
    def moved(variant, old, new):
        figures = {"old_price": D(old), "price": D(new), "percent": round(100 * (new / old - 1), 1)}
        offer = {"key": variant, "variant": variant, "main": variant == "S"}
        return replace(change("boot", "price_changed", 2, **figures, **offer), id=variant)

    return mark_lines([moved("S", 100, 80), moved("M", 100, 80), moved("L", 110, 70)])


def fill(store):
    store.put([*with_offers("boot", "Fell Boot", BOOT), *events()])
    cellar = next(offer for offer in store.scan(CurrentOffer) if offer.seller)
    left = change("boot", "disappeared", 4, key=cellar.id, seller=cellar.seller, main=False)
    store.put([replace(cellar, gone=True), left])


@pytest.fixture(autouse=True)
def _filled(store, monkeypatch):
    monkeypatch.setenv(clock.SHIFT_VARIABLE, str((day(51) - clock.now()).total_seconds()))
    fill(store)


def at(store, number):
    return Scope(store, Filters(until=day(number + 1)), Config())


def test_sizes_that_were_cut_together_are_one_row_that_can_be_opened(project, store):
    cuts = project.report("changes", direction="cut")
    assert column(cuts, "variant", "offers", "price") == [("L", 3, 70)]
    assert (cuts.total, len(cuts.notes)) == (1, 1)
    opened = project.report("changes", direction="cut", by="offer")
    assert column(opened, "variant") == ["L", "M", "S"]
    assert column(project.report("changes", variant="s"), "price") == [80]
    assert project.report("changes", direction="rise").total == 0
    counts = change_counts(Scope(store, Filters(), Config()))
    assert dict(column(counts, "change", "count")) == {"disappeared": 1, "price_changed": 1}


def test_a_rise_and_another_sellers_cut_have_lines_of_their_own():
    small, medium, large = events()
    marked = mark_lines([small, replace(medium, percent=5.0), replace(large, seller="Other")])
    assert [change.offers for change in marked] == [1, 1, 1]


def test_sizes_at_one_price_are_one_offer_row(project):
    today = project.report("offers")
    assert column(today, "variant", "offers", "price", "price_seen_at", "stale") == [
        (None, 3, 90, day(50, 9), False)
    ]
    assert column(project.report("offers", by="offer"), "variant") == ["S", "L", "M"]
    assert column(project.report("offers", seller="kit cellar", until=day(3)), "price") == [60]
    assert project.report("offers", seller="nobody").total == 0


def test_a_past_day_has_its_own_prices_stock_and_offers(either_store):
    fill(either_store)
    project = Project(either_store, Config())

    def on(number):
        rows = project.report("offers", by="offer", until=day(number + 1))
        return column(rows, "variant", "seller", "price", "availability", "stale")

    assert on(0) == []
    assert on(1) == [
        ("S", None, 100, "InStock", False),
        ("M", None, 100, "InStock", False),
        ("L", None, 110, "InStock", False),
    ]
    assert on(2)[-1] == ("M", "Kit Cellar", 60, "InStock", False)
    assert on(4) == [
        ("S", None, 80, "OutOfStock", False),
        ("L", None, 70, "InStock", False),
        ("M", None, 80, "InStock", False),
    ]
    assert on(49) == [(*row[:-1], True) for row in on(4)]


def test_a_doubted_or_stale_price_is_shown_and_not_believed(store, project):
    def believed(number):
        scope = at(store, number)
        return [believed_price(one, scope.moment) for one in offers_at(scope, ["boot"])["boot"]]

    assert believed(2) == [80, 70, 80, 60]
    assert believed(3) == [None, None, None, 60]
    assert believed(20) == [None] * 3
    (main, *_) = project.report("offers", by="offer", until=day(4))
    assert (main["price"], main["price_seen_at"]) == (80, day(2, 9))
    assert (main["doubt"], main["doubted_price"]) == ("odd_factor", 8000)
    assert column(project.report("prices", period="all"), "lowest", "highest") == [(60, 110)]


def test_a_product_is_listed_on_the_days_between_its_events(store, project):
    store.put(with_offers("cap", "Cap", {(None, None): {1: "9", 8: "7"}}))
    store.put([change("cap", "disappeared", 3), change("cap", "reappeared", 8)])
    listed = [store.get(ListedProduct, "cap")]
    states = [
        [(p.price, p.gone) for p in as_they_stood(at(store, n), listed)] for n in (0, 2, 5, 8)
    ]
    assert states == [[], [(9, False)], [(9, True)], [(7, False)]]
    assert [store.count(ListedProduct, at(store, n).listed()) for n in (2, 5, 8)] == [2, 1, 2]
    assert offers_at(at(store, 5), ["cap"]) == {}
    then = project.report("assortment", by="product", until=day(6), sort="-price")
    assert column(then, "name", "price", "gone", "last_seen") == [
        ("Fell Boot", 80, False, day(4, 9)),
        ("Cap", 9, True, day(1, 9)),
    ]
    assert column(project.export("products", until=day(6)), "price") == [80, 9]


def test_counts_of_products_count_products(store, project):
    store.put([*product("same", "Boot", {2: "99"}, "b.example", match="boot")])
    store.put([*runs("a.example", [1, 2, 4]), change("same", "disappeared", 4, "b.example")])
    shop = project.report("assortment", site="a.example", until=day(5))
    assert column(shop, "products", "last_seen") == [(1, day(4, 9))] * 3
    country = project.report("assortment", by="country")
    assert column(country, "products", "listings") == [(1, 1), (1, 2), (1, 1)]
    assert column(project.report("assortment", by="country", period="all"), "products") == [1]


def test_a_paused_site_has_a_past_and_no_present_unless_it_is_named(store, project):
    pause(store, "a.example")
    asked = ({}, {"until": day(3)}, {"site": "a.example"})
    assert [project.report("offers", **filters).total for filters in asked] == [0, 1, 1]


def test_each_offer_has_a_history(project):
    result = project.report("prices", by="offer", period="all", variant="M")
    assert column(result, "seller", "lowest", "highest") == [
        (None, 80, 100),
        ("Kit Cellar", 60, 60),
    ]
    shops = project.report("prices", by="site", period="all", main=True)
    assert column(shops, "lowest", "offers") == [(80, 4)]


def test_a_day_that_was_cut_short_is_marked(store, project):
    store.put(with_offers("cap", "Cap", {(None, None): {9: "9"}}))
    store.put([Run(id="short", site="a.example", started_at=day(9), outcome="cut_short")])
    days = project.report("prices", by="site")
    assert [row["period"] for row in days if row["partial"]] == [day(9)]


def test_exports_have_every_offer_and_the_main_ones_on_request(command):
    def count(*words):
        return len(command("export", *words).stdout.splitlines())

    assert [count("offers"), count("offers", "--main")] == [16, 5]
    assert [count("changes"), count("changes", "--main")] == [4, 1]
    assert [count("current-offers"), count("products")] == [4, 1]


def test_the_views_count_as_the_reports_do(project):
    views = "price_history offer_history product_changes offer_changes listed_offers ecom_product"
    assert [project.sql(f"SELECT * FROM {view}").total for view in views.split()] == [
        *(5, 16, 2, 4, 3, 5)
    ]
    # SQL goes by the real clock, by which these prices are old.
    now = project.sql("SELECT price, stale, believed_price FROM current_products")
    assert column(now, "price", "stale", "believed_price") == [(90, 1, None)]
