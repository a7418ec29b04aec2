from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal as D

import pytest

from leadscrawl.config.analysis import Keyword
from leadscrawl.decisions.keywords import watch
from leadscrawl.errors import InputError
from leadscrawl.offers.price_ranges import price_ranges
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import PriceRange
from leadscrawl.records.readings import Alias
from leadscrawl.records.state import Tag
from tests.reports.records import change, column, day, product, runs


@pytest.fixture(autouse=True)
def _shops(store):
    store.put(product("suede", "Puma Suede", {1: "80", 2: "60.50", 3: None, 8: "70"}))
    store.put(product("toy", "Plush puma cub", {1: "15"}))
    store.put(product("samba", "Adidas Samba", {2: "100", 8: "100"}, language="de"))
    store.put(product("pl", "PÚMA Suede", {1: "300"}, "b.example", "PLN", "PL"))
    store.put(product("jp", "プーマスウェード", {1: "9000"}, "c.example", "JPY", "JP"))


def products(project, **filters):
    return sorted(set(column(project.report("prices", **filters), "product")))


def test_a_product_has_its_range_in_each_period(project):
    weeks = project.report("prices", product="suede", period="week")
    assert column(weeks, "period", "lowest", "highest") == [
        (day(1), D("60.50"), D("80")),
        (day(8), D("70"), D("70")),
    ]


def test_a_day_without_a_price_has_no_row(project):
    assert column(project.report("prices", product="suede"), "period") == [day(1), day(2), day(8)]


def test_a_product_that_never_had_a_price_is_shown(project, store):
    store.put(product("ask", "On request", {1: None}))
    assert column(project.report("prices", product="ask"), "name", "lowest") == [
        ("On request", None)
    ]


def test_currencies_are_never_mixed(project):
    result = project.report("prices", keyword=["suede", "samba"], by="keyword", period="all")
    assert column(result, "keyword", "currency", "lowest", "highest", "mean") == [
        ("suede", "EUR", D("60.50"), D("80"), D("70.17")),
        ("suede", "PLN", D("300"), D("300"), D("300")),
        ("samba", "EUR", D("100"), D("100"), D("100")),
    ]


def test_a_shop_has_its_range_on_each_day(project):
    result = project.report("prices", by="site", site="a.example", until="2025-09-02")
    assert column(result, "period", "lowest", "highest") == [
        (day(1), D("15"), D("80")),
        (day(2), D("60.50"), D("100")),
    ]


def test_paging_keeps_histories_whole(project):
    result = project.report("prices", limit=1, offset=2)
    assert column(result, "product") == ["suede"] * 3
    assert (result.total, result.unit) == (5, "products")
    assert column(project.report("prices", sort="-price", limit=1), "product") == ["jp"]


def test_a_keyword_is_whole_words_in_any_case_and_accent(project):
    assert products(project, keyword="puma") == ["pl", "suede", "toy"]
    assert products(project, keyword="pum") == products(project, keyword='"*') == []


@pytest.mark.parametrize("typed", ["Puma", "puma", "プーマ"])
def test_a_watched_keyword_brings_its_aliases_and_exclusions(project, store, typed):
    watch(store, [Keyword(name="Puma", aliases=("プーマ",), exclude=("cub",))])
    assert products(project, keyword=typed) == ["jp", "pl", "suede"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"site": "https://www.B.example/x"}, ["pl"]),
        ({"country": "pl,jp"}, ["jp", "pl"]),
        ({"language": "de-DE"}, ["samba"]),
        ({"since": date(2025, 9, 2)}, ["samba", "suede"]),
        ({"until": "2025-09-01", "country": "DE"}, ["suede", "toy"]),
        ({"tag": "Partner"}, ["pl", "toy"]),
        ({"tag": "unused"}, []),
    ],
)
def test_filters_agree_between_reports_and_exports(project, store, filters, expected):
    old = "https://a.example/old-toy"
    store.put([Tag(id="1", tag="partner", site="b.example")])
    store.put([Tag(id="2", tag="partner", site="a.example", url=old)])
    store.put([Alias(id="old", site="a.example", product="toy", url=old)])
    assert products(project, **filters) == expected
    assert sorted(column(project.export("products", **filters), "id")) == expected


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"since": "01/02/2025"}, "2025-03-31"),
        ({"since": "2025-02-02", "until": "2025-01-01"}, "empty"),
        ({"country": "Germany"}, "two letters"),
        ({"by": "colour"}, "product, site"),
        ({"sort": "colour"}, "site, name"),
        ({"offset": -1}, "offset"),
        ({"keywords": "puma"}, "keyword, site"),
    ],
)
def test_a_mistake_names_the_mend(project, asked, message):
    with pytest.raises(InputError, match=message):
        project.report("prices", **asked)


@pytest.fixture
def _history(store):
    store.put([*runs("a.example", [1, 2, 3, 4, 8]), *runs("b.example", [1])])
    store.put([change("toy", "disappeared", 3), change("suede", "disappeared", 4)])
    store.put([change("suede", "reappeared", 8), change("suede", "price_changed", 2)])


@pytest.mark.usefixtures("_history")
class TestAssortment:
    def test_a_product_counts_until_it_has_disappeared(self, project):
        result = project.report("assortment", site="a.example")
        assert column(result, "period", "products", "added", "removed") == [
            (day(1), 2, 2, 0),
            (day(2), 3, 1, 0),
            (day(3), 2, 0, 1),
            (day(4), 1, 0, 1),
            (day(8), 2, 1, 0),
        ]
        assert set(column(result, "first_seen", "last_seen")) == {(day(1, 9), day(8, 9))}

    def test_a_later_start_keeps_what_was_listed_before(self, project):
        result = project.report("assortment", site="a.example", since=day(3), until=day(5))
        assert column(result, "products") == [2, 1]

    def test_a_shop_that_was_not_crawled_still_counts_for_its_country(self, project):
        result = project.report("assortment", keyword="suede", by="country", period="week")
        assert column(result, "country", "period", "products") == [
            ("DE", day(1), 0),
            ("DE", day(8), 1),
            ("PL", day(1), 1),
            ("PL", day(8), 1),
        ]

    def test_all_time_is_one_row_for_a_shop(self, project):
        result = project.report("assortment", site="a.example", period="all")
        assert column(result, "products", "added", "removed") == [(2, 4, 2)]

    def test_each_product_has_its_first_and_last_sighting(self, project):
        result = project.report("assortment", by="product", keyword="samba")
        assert column(result, "product", "first_seen", "last_seen") == [
            ("samba", day(2, 9), day(8, 9))
        ]

    def test_changes_come_newest_first(self, project):
        result = project.report("changes", keyword="suede", change="disappeared,reappeared")
        assert column(result, "change") == ["reappeared", "disappeared"]


def test_a_run_that_crosses_midnight_counts_on_both_days(project, store):
    _, *offers = product("late", "Late", {1: "5", 2: "7", 3: "9"}, "d.example")
    store.put(replace(offer, run="long") for offer in offers)
    days = project.report("prices", by="site", site="d.example", until="2025-09-02")
    assert column(days, "period", "lowest", "offers") == [(day(1), D("5"), 1), (day(2), D("7"), 1)]
    week = project.report("prices", by="site", site="d.example", period="week")
    assert column(week, "lowest", "mean", "highest") == [(D("5"), D("7"), D("9"))]


@pytest.mark.parametrize("period", ["hour", "day", "month", "all"])
@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"site": "a.example"},
        {"language": "de"},
        {"country": "PL,JP"},
        {"tag": "partner"},
        {"since": "2025-09-02"},
        {"since": "2025-09-01T09:20", "until": "2025-09-02T09:10"},
        {"since": "2025-09-01T09:20", "until": "2025-09-01T09:40"},
        {"since": "2025-09-01T09:20", "until": "2025-09-01T10:40"},
    ],
)
def test_summed_up_runs_give_the_prices_of_their_offers(project, store, filters, period):
    store.put([Tag(id="1", tag="partner", site="a.example")])
    for minutes in (30, 70):
        _, offer = product(f"late{minutes}", "Late", {1: str(minutes)})
        later = offer.fetched_at + timedelta(minutes=minutes)
        store.put([replace(offer, fetched_at=later, language="de")])
    before = project.report("prices", by="site", period=period, **filters)
    ended = [replace(run, finished_at=day(9)) for run in runs("a.example", [1, 2, 3])]
    store.put([*ended, *runs("a.example", [8]), *runs("b.example", [1]), *runs("c.example", [1])])
    store.put([each for run in list(store.scan(Run)) for each in price_ranges(store, run)])
    assert store.count(PriceRange) == 4
    assert list(project.report("prices", by="site", period=period, **filters)) == list(before) != []
