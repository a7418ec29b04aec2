from decimal import Decimal as D

import pytest
from openpyxl import load_workbook

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import (
    has_catalogue,
    import_catalogue,
    open_catalogue,
    remove_catalogue,
    sought_products,
)
from leadscrawl.matching.suggestions import suggestions
from leadscrawl.matching.verdict_sheets import read_verdicts
from leadscrawl.matching.verdicts import decide, undo, verdicts
from leadscrawl.records.catalogue import CatalogueMatch, CatalogueProduct
from tests.command_line import leadscrawl
from tests.matching.listings import EAN, OTHER_EAN, THIRD_EAN, found, item, own, read, stock

SIZES = {"S": {"gtin": EAN}, "M": {"gtin": OTHER_EAN, "sku": "FB-2001"}, "L": {}}


def project(tmp_path, text, **settings):
    (tmp_path / "mine.csv").write_text(text)
    return Config(compare=CompareSettings(catalogue=str(tmp_path / "mine.csv"), **settings))


@pytest.mark.parametrize(
    ("listing", "is_it"),
    [
        (item("Any", "ACME", mpn="ab 12"), True),
        (item("Acme kettle", None, sku="AB-12"), True),
        (item("acme  KETTLE 1.5 l", None), True),
        (item("Any", None, gtin=f"0{EAN}"), True),
        (item("Any", "Other", sku="AB-12"), False),
        (item("Kettle 15 l"), False),
        (item("Acme kettle 1 l", mpn="AB-12"), False),
        (item("Acme kettle, pack of 2", mpn="AB-12"), False),
        (item("Kettle (refurbished)", gtin=EAN), False),
        (item("Kettle 1.5 l", "Other"), False),
        (item("Kettle 1.5 l", None), False),
        (item("Kettle 1.5 l", gtin=OTHER_EAN), False),
        (item("Kettle 1.5 l", condition="used"), False),
    ],
)
def test_a_listing_is_a_rows_only_when_that_is_sure(store, listing, is_it):
    own(store, f"name,brand,mpn,ean\nKettle 1.5 l,Acme,AB-12,{EAN}")
    stock(store, "a", listing)
    assert bool(found(store)) == is_it


def test_in_house_names_find_their_listings_whichever_comes_first(either_store):
    names = (
        "Acme Ridge, GTX Lining, Walking Boot",
        "(750 ml) Acme Tarn Flask",
        "Acme Tarn Flask 1 l",
    )
    stock(either_store, "a", *names, item("Replacement Laces", None))
    rows = ("1,Ridge GTX Walking Boot", "2,Tarn Flask 0.75 l", "3,Replacement Laces")
    own(either_store, "sku,name,brand\n" + "".join(f"{row},Acme\n" for row in rows))
    stock(either_store, "b", *names)
    assert found(either_store) == [("1", "a/p0"), ("1", "b/p0"), ("2", "a/p1"), ("2", "b/p1")]


def test_a_generic_name_takes_no_strangers_product(store):
    for site in "abc":
        stock(store, site, item("Replacement Laces", f"Maker {site}x"))
    own(store, "name\nReplacement Laces")
    assert found(store) == []
    assert "generic" in suggestions(store, Config())[0].reason


@pytest.mark.parametrize(
    ("row", "variants"),
    [
        (f"X,Anything,{OTHER_EAN},", [("M",)]),
        ("FB-2001,Stiefel,,", [("M",)]),
        ("X,Fell Boot L,,", [("L",)]),
        ("X,Fell Boot,,Large", [("L",)]),
        ("X,Fell Boot,,", [()]),
        ("X,Fell Boot XL,,", []),
        (f"X,Fell Boot S,{THIRD_EAN},", []),
    ],
)
def test_a_row_finds_its_size(store, row, variants):
    stock(store, "a", item("Fell Boot", variants=SIZES))
    own(store, f"sku,name,gtin,size,brand\n{row},Acme")
    assert [match[2:] for match in found(store)] == variants


def test_rows_of_one_product_share_its_variants_out(store):
    labels = ("Red / 41", "Red / 42", "Blue / 41", "Blue / 42")
    stock(store, "a", item("Fell Boot", variants={label: {} for label in labels}))
    rows = ("1,Fell Boot red 41", "2,Fell Boot red 42", "3,Fell Boot blue", "4,Fell Boot red 47")
    own(store, "sku,name,brand\n" + "".join(f"{row},Acme\n" for row in rows))
    assert found(store) == [
        ("1", "a/p0", "Red / 41"),
        ("2", "a/p0", "Red / 42"),
        ("3", "a/p0", "Blue / 41", "Blue / 42"),
    ]


def test_a_row_without_its_amount_waits_for_the_user_to_name_the_variant(store):
    stock(store, "a", item("Tarn Flask", variants={"0.5 l": {}, "1 l": {}}))
    own(store, "sku,name,brand\nT1,Tarn Flask,Acme")
    assert "several amounts" in suggestions(store, Config())[0].reason
    decide(store, "T1", "https://a/p0", same=True, variant="1 L")
    assert found(store) == [("T1", "a/p0", "1 l")]


def test_a_shop_without_codes_is_reached_through_one_that_has_them(store):
    stock(store, "a", item("Tarn Flask", gtin=EAN))
    own(store, f"gtin\n{EAN}")
    stock(store, "b", "Tarn Flask")
    assert found(store) == [(EAN, "a/p0"), (EAN, "b/p0")]
    decide(store, EAN, "https://b/p0", same=False)
    assert found(store) == [(EAN, "a/p0")]


def test_a_column_of_addresses_settles_a_match_and_guides_the_crawl(store):
    own(store, "sku,name,Seen at\nT1,Tarn Flask,https://www.a.example/p1/?utm_source=x")
    stock(store, "a.example", "Tarn Flask", "Isolierflasche")
    assert found(store) == [("T1", "a.example/p1")]
    assert "https://a.example/p1" in sought_products(store, Config())[0].urls


def test_verdicts_outlast_imports_that_rename_rows_or_give_them_codes(store):
    stock(store, "a", "Tarn Flask", "Isolierflasche")
    own(store, "name,brand\nTarn Flask,Acme")
    decide(store, "Tarn Flask", "https://a/p1", same=True)
    own(store, "sku,name,brand\nT1,Tarn Flask,Acme")
    own(store, "sku,name,brand\nT0,Moor Stove,Acme\nT1,Tarn Flask 2027,Acme")
    assert found(store) == [("T1", "a/p1")]
    remove_catalogue(store)
    own(store, "sku,name,brand\nT1,Tarn Flask,Acme")
    assert found(store) == [("T1", "a/p1")]
    undo(store, verdicts(store)[0][0].id)
    assert found(store) == [("T1", "a/p0")]


def test_a_filled_in_workbook_gives_its_verdicts(store, tmp_path):
    stock(store, "a", item("Laces", None), item("Water Bottle", None, price=D(5)))
    own(store, "sku,name,brand,rrp\n007,Laces,Acme,9\n008,Water Bottle,Acme,9")
    path, where = tmp_path / "pairs.xlsx", ("--store", store.location)
    assert leadscrawl("matches", "list", "-o", path, *where).code == 0
    book = load_workbook(path)
    assert [cell.value for cell in book.active["B"]] == ["Your SKU", "008", "007"]
    book.active["A2"], book.active["B2"], book.active["A3"] = "Yes", 8, "nein"
    book.save(path)
    assert leadscrawl("matches", "import", path, *where).code == 0
    assert (found(store), suggestions(store, Config())) == ([("008", "a/p1")], [])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("T1,https://a/p0,maybe", "line 2: 'maybe' is neither"),
        ("T9,https://a/p0,yes", "line 2: No product has the SKU"),
        ("T1,https://a/p0,yes\nT1,https://a/p0,no", "line 3: .* opposite"),
        ("T1,,yes", "two products"),
    ],
)
def test_an_unclear_sheet_of_verdicts_is_refused_with_its_line(store, rows, message):
    stock(store, "a", "Laces")
    own(store, "sku,name\nT1,Laces")
    with pytest.raises(InputError, match=message):
        read_verdicts(store, "v.csv", f"SKU,URL,Same\n{rows}".encode())


def test_the_projects_file_is_imported_when_it_changes_and_kept_when_it_breaks(store, tmp_path):
    def names(config):
        return [row.name for row in sought_products(store, config)]

    assert not has_catalogue(store, project(tmp_path, "sku,name,rrp\n"))
    config = project(tmp_path, "name\nOne")
    assert names(config) == ["One"]
    import_catalogue(store, read("name\nUploaded"), config)
    assert names(config) == ["Uploaded"]
    assert names(project(tmp_path, "name\nTwo")) == ["Two"]
    broken = project(tmp_path, 'name\n"Three')
    assert names(broken) == names(Config()) == ["Two"]
    with pytest.raises(InputError, match="quote"):
        open_catalogue(store, broken)


def test_a_file_that_is_only_tried_is_not_stored(store, tmp_path):
    stock(store, "a", "Tarn Flask")
    file = project(tmp_path, "name,brand\nTarn Flask,Acme").compare.catalogue
    assert list(open_catalogue(store, Config(), file).listings) == ["a/p0"]
    assert store.count(CatalogueProduct) == 0


@pytest.mark.parametrize(
    ("currency", "country", "kind", "expected"),
    [
        ("EUR", "FR", None, 110),
        ("EUR", "AT", None, 100),
        ("GBP", "GB", None, 90),
        ("USD", "US", None, 120),
        ("JPY", "JP", None, None),
        ("EUR", "FR", "map", 80),
    ],
)
def test_a_listing_is_judged_by_its_markets_price(
    store, tmp_path, currency, country, kind, expected
):
    text = "name,RRP (EUR),RRP FR,RRP £,MAP (EUR),Cost price\nA,100,110,90,80,30"
    config = project(tmp_path, text, currency="EUR", rates={"USD": "1.2"}, reference=kind)
    catalogue = open_catalogue(store, config)
    assert catalogue.reference(catalogue.products[0], currency, country) == expected


def test_another_brands_product_is_suggested_only_if_much_of_its_name_agrees(store):
    own(store, "name,brand\nRidge Gorge Walking Boot,Acme")
    stock(store, "a", item("Ridge Gorge Walking Boot", "Hill Stores"))
    stock(store, "b", item("Ridge Gorge Tent with Porch, Poles, Pegs and Bag", "Zenith"))
    assert [match.site for match in store.scan(CatalogueMatch)] == ["a"]
