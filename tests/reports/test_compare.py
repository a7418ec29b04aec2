from decimal import Decimal as D

import pytest

from leadscrawl.api import Project
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.matching.rate_files import import_rates
from leadscrawl.records.catalogue import Position, ShopPosition
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.options import Options
from leadscrawl.reports.position import position, store_positions
from leadscrawl.reports.scope import Scope
from tests.matching.listings import EAN, own
from tests.reports.records import change, column, day, with_offers

MAIN = None, None
CATALOGUE = f"sku,name,brand,gtin,rrp,Buyer\nS1,Suede,Puma,{EAN},90,Kim\nR1,Roma,Puma,,50,Lee\n"
PLN = {"currency": "EUR", "rates": {"PLN": 4}}


def listing(id, name, prices, site, currency="EUR", **listed):
    records = with_offers(id, name, prices, site, brand="Puma", **listed)
    for record in records:
        record.currency = currency
    return records


@pytest.fixture(autouse=True)
def _shops(store, monkeypatch):
    """Today is day 10. Prices go stale after three days."""
    monkeypatch.setattr("leadscrawl.clock.now", lambda: day(10, 12))
    a = {MAIN: {1: "100", 3: "100", 8: "85", 10: "80"}}
    store.put(listing("a", "Puma Suede", a, "a.example", match="m", gtin=EAN))
    store.put(listing("b", "Suede classic", {MAIN: {1: "100", 10: "100"}}, "b.example", match="m"))
    store.put(listing("c", "Buty Suede", {MAIN: {10: "280"}}, "c.example", "PLN", match="m"))
    store.put(listing("cap", "Puma Cap", {MAIN: {10: "9"}}, "a.example"))
    cuts = {8: D(100), 10: D(85)}
    store.put(change("a", "price_changed", n, old_price=old, key="a") for n, old in cuts.items())


def compared(store, settings=None, **asked):
    config = Config(compare=CompareSettings(**settings or {}))
    return Project(store, config).report("compare", **asked)


def positions(store, settings=None, filters=None, **options):
    config = Config(compare=CompareSettings(**settings or {}))
    return position(Scope(store, filters or Filters(), config), Options(**options))


def test_without_rates_only_like_currencies_are_compared(store):
    result = compared(store, keyword="puma")
    assert column(result, "product", "over_lowest") == [("a", 0.0), ("b", 25.0), ("c", None)]
    assert "not compared" in result.notes[0]


def test_the_users_rates_convert_and_are_stated(store):
    result = compared(store, PLN)
    assert column(result, "product", "converted")[0] == ("c", D("70.00"))
    assert result.notes == ["Converted at 1 EUR = 4 PLN."]


def test_a_missing_rate_is_named(store):
    assert "no rate from PLN" in compared(store, currency="EUR").notes[0]
    own(store, CATALOGUE)
    assert ("c", "no rate") in column(compared(store), "product", "status")


def test_an_earlier_day_has_its_own_prices_and_listings(store):
    assert column(compared(store, until=day(2)), "product", "price") == [("a", 100), ("b", 100)]


@pytest.mark.parametrize(
    ("prices", "status"),
    [({1: "10"}, "stale"), ({9: "10", 10: "1?"}, "doubted"), ({10: "10-"}, "sold out")],
)
def test_a_price_that_cannot_be_had_today_is_no_lowest_and_no_undercut(store, prices, status):
    store.put(listing("d", "Suede", {MAIN: prices}, "d.example", match="m", gtin=EAN))
    own(store, CATALOGUE)
    rows = {row["product"]: row for row in compared(store, site=["a.example", "d.example"])}
    assert (rows["d"]["status"], rows["d"]["gap"], rows["d"]["over_lowest"]) == (status, None, None)
    assert "d" not in column(compared(store, only="below"), "product")
    assert column(positions(store), "site", "shops_below")[0] == ("a.example", 1)


def test_each_size_is_compared_with_that_size_and_equal_ones_are_one_line(store):
    for site, prices in (("x", ("50", "50", "80")), ("y", ("50", "50", "60"))):
        sizes = {(size, None): {10: price} for size, price in zip("SML", prices, strict=True)}
        store.put(listing(site, "Boot", sizes, f"{site}.example", match="boot"))
    shown = "site", "variant", "variants", "over_lowest"
    assert column(compared(store, keyword="boot"), *shown) == [
        ("x.example", "S, M", 2, 0.0),
        ("y.example", "S, M", 2, 0.0),
        ("y.example", "L", 1, 0.0),
        ("x.example", "L", 1, 33.33),
    ]


def test_another_seller_undercuts(store):
    sellers = {(None, "Kit Cellar"): {10: "95"}, (None, "Summit Deals"): {10: "60"}}
    store.put(listing("d", "Suede", sellers, "d.example", gtin=EAN))
    own(store, CATALOGUE)
    below = compared(store, only="below", site="d.example")
    assert column(below, "seller", "gap") == [("Summit Deals", -30)]
    assert column(positions(store), "seller", "price")[0] == ("Summit Deals", 60)


def test_the_catalogue_tells_what_is_sold_below_its_price(store):
    own(store, CATALOGUE)
    assert column(compared(store, PLN, only="below"), "key", "site", "reference", "gap") == [
        ("S1", "c.example", 360, -80),
        ("S1", "a.example", 90, -10),
    ]


def test_the_catalogue_tells_what_is_not_stocked(store):
    own(store, CATALOGUE)
    result = compared(store, keyword="roma", site="a.example")
    assert column(result, "key", "status", "reference") == [("R1", "not stocked", 50)]


def test_a_suggestion_shows_its_price_and_is_not_counted(store):
    own(store, "name,rrp\nCap,20")
    result = compared(store, site="a.example")
    assert column(result, "status", "price", "gap") == [("similar name", 9, None)]


def test_the_matrix_has_a_column_for_each_shop_and_the_verdict(store):
    own(store, CATALOGUE)
    roma, suede = compared(store, PLN, by="product")
    shown = "key", "a.example", "b.example", "c.example", "reference", "gap", "status"
    assert [suede[name] for name in shown] == ["S1", 80, 100, 70, 90, -20, "below reference"]
    assert (roma["key"], roma["reference"], roma["status"]) == ("R1", 50, "not stocked")


def test_the_command_takes_both_files(command, tmp_path):
    (tmp_path / "mine.csv").write_text(CATALOGUE)
    (tmp_path / "rates.csv").write_text("currency;rate\nPLN;4,0")
    files = "--catalogue", "mine.csv", "--rates", "rates.csv", "--format", "csv"
    output = command("report", "compare", *files, "--currency", "eur", "--only", "below").stdout
    assert output.count("below reference") == 2
    with pytest.raises(InputError, match="no currency"):
        command("report", "compare", "--catalogue", "mine.csv")


def test_a_catalogue_without_prices_is_pointed_out(store):
    own(store, "name,worth\nPuma Cap,5")
    assert "no prices" in compared(store).notes[1]


def test_a_products_position(store):
    own(store, CATALOGUE)
    suede, roma = positions(store, filters=Filters(sites=("a.example", "b.example")))
    expected = {"sku": "S1", "gtin": EAN, "Buyer": "Kim", "reference": 90, "site": "a.example"}
    expected |= {"price": 80, "gap": -10, "gap_percent": -11.11, "price_seen_at": day(10, 9)}
    expected |= {"shops_listing": 2, "shops_in_stock": 2, "shops_below": 1}
    expected |= {"below_since": day(8, 9), "last_week": 100, "week_change_percent": -20}
    assert {name: suede[name] for name in expected} == expected
    assert (roma["reference"], roma["price"], roma["shops_listing"]) == (50, None, 0)
    assert column(positions(store, only="missing"), "key") == ["R1"]


def test_last_weeks_price_is_converted_at_last_weeks_rate(store):
    store.put(listing("c", "Suede", {MAIN: {2: "280", 10: "280"}}, "c.example", "PLN", match="m"))
    import_rates(store, "r", b"Date,PLN\n2025-09-01,5\n2025-09-09,4", CompareSettings())
    own(store, CATALOGUE)
    shown = "price", "shop_price", "last_week", "week_change"
    assert column(positions(store), *shown)[0] == (70, 280, 56, 14)


def test_each_shops_position(store):
    own(store, CATALOGUE)
    shown = "site", "listed_percent", "in_stock", "below", "price_index"
    assert column(positions(store, PLN, by="site"), *shown) == [
        ("a.example", 50, 1, 1, 88.9),
        ("c.example", 50, 1, 1, 77.8),
        ("b.example", 50, 1, 0, 111.1),
    ]


def test_the_stored_positions_follow_the_catalogue(store):
    for text, keys in ((CATALOGUE, ["R1", "S1"]), (CATALOGUE.rsplit("R1")[0], ["S1"])):
        own(store, text)
        store_positions(store, Config())
        assert [one.key for one in store.scan(Position, order=["key"])] == keys
    assert store.first(Position).own == ["Buyer=Kim"]
    assert store.get(ShopPosition, "a.example").below_percent == 100
