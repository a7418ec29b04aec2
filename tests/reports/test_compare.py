from decimal import Decimal as D

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from leadscrawl.api import Project
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import load_catalogue
from leadscrawl.matching.rates import load_rates
from tests.reports.records import column, day, product

GTIN = "0036000291452"
CATALOGUE = f"name,gtin,price,currency\nSuede,{GTIN[2:]},90,EUR\nRoma,,50,EUR\n"


@pytest.fixture(autouse=True)
def _shops(store):
    store.put(product("a", "Puma Suede", {1: "100", 2: "80"}, match="m", gtin=GTIN))
    store.put(product("b", "Suede classic", {1: "100"}, "b.example", match="m"))
    store.put(product("c", "Buty Suede", {1: "280"}, "c.example", "PLN", "PL", match="m"))
    store.put(product("gone", "Suede", {1: "1"}, "b.example", match="m", gone=True))
    store.put(product("lone", "Puma Cap", {1: "9"}))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return save


def compared(store, settings, **asked):
    return Project(store, Config(compare=CompareSettings(**settings))).report("compare", **asked)


def test_without_rates_only_like_currencies_are_compared(store):
    result = compared(store, {}, keyword="puma")
    assert column(result, "product", "over_lowest") == [("a", 0.0), ("b", 25.0), ("c", None)]
    assert "not compared" in result.notes[0]


def test_the_users_rates_convert_and_are_stated(store):
    result = compared(store, {"currency": "eur", "rates": {"PLN": 4}})
    assert column(result, "product", "converted")[0] == ("c", D("70.00"))
    assert result.notes == ["Converted at 1 EUR = 4 PLN."]


def test_a_missing_rate_is_named(store):
    assert "no rate from PLN" in compared(store, {}, currency="EUR").notes[0]


def test_an_earlier_period_has_the_prices_of_its_end(store):
    assert column(compared(store, {}, until=day(2), country="DE"), "price") == [D(100), D(100)]


def test_the_matrix_has_a_column_for_each_shop(store):
    result = compared(store, {"currency": "EUR", "rates": {"PLN": 4}}, by="product")
    assert column(result, "a.example", "b.example", "c.example") == [(D(80), D(100), D(70))]


def test_the_catalogue_tells_what_is_sold_below_its_price(store, saved):
    settings = {"catalogue": saved(CATALOGUE), "currency": "EUR", "rates": {"PLN": 4}}
    result = compared(store, settings, only="below")
    assert column(result, "site", "reference", "over_reference") == [
        ("c.example", D(360), -22.22),
        ("a.example", D(90), -11.11),
    ]


def test_the_catalogue_tells_what_is_not_stocked(store, saved):
    result = compared(store, {"catalogue": saved(CATALOGUE)}, keyword="roma", country="DE")
    assert column(result, "name", "site", "status") == [
        ("Roma", "a.example", "not stocked"),
        ("Roma", "b.example", "not stocked"),
    ]


def test_a_longer_name_is_neither_missing_nor_compared(store, saved):
    result = compared(store, {"catalogue": saved("name,rrp\nCap,20 €")}, country="DE")
    assert column(result, "site", "status", "product", "reference") == [
        ("a.example", "similar name", "lone", None),
        ("b.example", "not stocked", None, None),
    ]


def test_the_command_takes_both_files(command, saved):
    files = ["--catalogue", saved(CATALOGUE), "--rates", saved("currency;rate\nPLN;4,0", "r.csv")]
    output = command("report", "compare", *files, "--currency", "eur", "--only", "below").stdout
    assert output.count("below reference") == 2


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ({"name": "Any", "mpn": "ab 12", "brand": "ACME"}, D(10)),
        ({"name": "Acme kettle", "sku": "AB-12"}, D(10)),
        ({"name": "acme  KETTLE 1.5 l"}, D(10)),
        ({"name": "Any", "sku": "AB-12", "brand": "Other"}, None),
        ({"name": "Kettle 15 l"}, None),
        ({"name": "Acme kettle 1 l", "mpn": "AB-12"}, None),
        ({"name": "Acme kettle, pack of 2", "mpn": "AB-12"}, None),
        ({"name": "Kettle (refurbished)", "gtin": GTIN}, None),
        ({"name": "Kettle 1.5 l", "brand": "Other"}, None),
        ({"name": "Kettle 1.5 l", "gtin": "4006381333931"}, None),
        ({"name": "Kettle 1.5 l", "condition": "used"}, None),
        ({"name": "Any", "gtin": GTIN, "currency": "USD"}, D(12)),
        ({"name": "Any", "gtin": GTIN, "currency": "GBP"}, None),
    ],
)
def test_a_listing_has_a_reference_only_when_it_surely_is_the_product(saved, listing, expected):
    rows = "".join(f"Kettle 1.5 l,Acme,AB-12,{GTIN},{price}\n" for price in ("€10", "12 USD"))
    catalogue = load_catalogue(CompareSettings(catalogue=saved(f"name,brand,mpn,ean,rrp\n{rows}")))
    assert catalogue.reference_price(product("x", prices={1: "1"}, **listing)[0]) == expected


def prices(saved, *cells):
    text = "name|price\n" + "".join(f"P{n}|{cell}\n" for n, cell in enumerate(cells))
    catalogue = load_catalogue(CompareSettings(catalogue=saved(text), currency="EUR"))
    return [entry.price for entry in catalogue.entries]


@given(st.integers(1, 10**9), st.sampled_from([",.", ".,", " ,", "’.", "\u202f,"]))
def test_any_style_of_number_is_read(saved, cents, style):
    amount = D(cents) / 100
    assert prices(saved, f"{amount:,.2f} €".translate(str.maketrans(",.", style))) == [amount]


def test_the_other_cells_settle_an_ambiguous_one(saved):
    assert prices(saved, "1.299", "9,90", "n/a", "5,-") == [D(1299), D("9.90"), None, D(5)]
    assert prices(saved, "1.299", "9.90") == [D("1.299"), D("9.90")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name;price;currency\nA;1,299;EUR", "line 2: .* two ways"),
        ("name;price;currency\nA;-5;EUR", "line 2: .* no number"),
        ("name;price;currency\nA;10 20;EUR", "no number"),
        ("name;price;currency\nA;5k;EUR", "no number"),
        ("name;price;currency\nA;#DIV/0!;EUR", "no number"),
        ("name;price;currency\nA;5 zł;EUR", "not in EUR"),
        ("name;price\nA;5", "no currency"),
        ("name;price\nA;$5", "no one currency"),
        ("ean;name\n4.00638E+12;A", "as text"),
        ("name;price\nA;5 €\nA;6 €", "line 3: a second price"),
        ("price\n5", "no product"),
    ],
)
def test_a_doubtful_catalogue_is_refused_with_its_line(saved, text, message):
    with pytest.raises(InputError, match=message):
        load_catalogue(CompareSettings(catalogue=saved(text)))


def test_the_recommended_price_is_taken_and_a_row_of_totals_is_not(saved):
    text = "```\nNazwa;Cena;Cena sugerowana\nBut;5 zł;9 zł\nRazem;5;9\n```"
    (entry,) = load_catalogue(CompareSettings(catalogue=saved(text))).entries
    assert (entry.name, entry.price, entry.currency) == ("But", D(9), "PLN")


def test_a_catalogue_without_prices_is_pointed_out(store, saved):
    result = compared(store, {"catalogue": saved("name,worth\nPuma Cap,5")})
    assert "no prices" in result.notes[0]


def test_a_workbooks_numbers_are_taken_as_they_are(tmp_path):
    book = Workbook()
    for row in (["Price list"], [], ["EAN", "UVP", "Währung"], [int(GTIN), 1.299, "eur"]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    (entry,) = load_catalogue(CompareSettings(catalogue=str(tmp_path / "list.xlsx"))).entries
    assert (entry.gtin, entry.price, entry.currency) == (f"0{GTIN}", D("1.299"), "EUR")


def test_rates_work_backwards_and_across(saved):
    rates = load_rates(CompareSettings(rates_file=saved("from,to,rate\nEUR,USD,1.250\nEUR,PLN,5")))
    assert [rates.convert(D(10), "USD", to) for to in ("EUR", "PLN", "JPY")] == [D(8), D(40), None]


@pytest.mark.parametrize("rows", ["EUR,USD,0", "EUR,USD,1.1\nEUR,USD,1.2", ",USD,1.1", ""])
def test_doubtful_rates_are_refused(saved, rows):
    with pytest.raises(InputError, match=r"line|no rate"):
        load_rates(CompareSettings(rates_file=saved(f"from,to,rate\n{rows}")))
