import io
from decimal import Decimal as D

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue_columns import ColumnQuestion
from tests.matching.listings import EAN, OTHER_EAN, read


def prices(reading):
    return [
        [" ".join(filter(None, price.values())) for price in row.references]
        for row in reading.products
    ]


def amounts(*cells):
    reading = read("name|price\n" + "".join(f"P{n}|{cell}\n" for n, cell in enumerate(cells)))
    return [D(row.references[0]["amount"]) if row.references else None for row in reading.products]


def workbook(formats=(), hidden=(), **sheets):
    book, stream = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for line, form in enumerate(formats, 2):
            sheet.cell(line, 2).number_format = form
    book.save(stream)
    return stream.getvalue()


@given(st.integers(1, 10**9), st.sampled_from([",.", ".,", " ,", "’.", "\u202f,"]))
def test_any_style_of_number_is_read(cents, style):
    amount = D(cents) / 100
    assert amounts(f"{amount:,.2f} €".translate(str.maketrans(",.", style))) == [amount]


def test_the_other_cells_settle_an_ambiguous_one():
    assert amounts("1.299", "9,90", "n/a", "5,-") == [D(1299), D("9.90"), None, D(5)]
    assert amounts("1.299", "9.90") == [D("1.299"), D("9.90")]


@pytest.mark.parametrize("cell", ["TBD", "-5", "10 20", "5k", "#DIV/0!", "on request"])
def test_a_cell_that_is_no_price_costs_only_that_price(cell):
    reading = read(f"name;price\nA;9 €\nB;{cell}")
    assert prices(reading) == [["price 9.00 EUR"], []]
    assert reading.remarks[0].startswith("On line 3")


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("RRP (EUR)", "rrp 45.00 EUR"),
        ("rrp_usd", "rrp 45.00 USD"),
        ("UVP in € inkl. MwSt.", "rrp 45.00 EUR"),
        ("Price CHF", "price 45.00 CHF"),
        ("Cena (zł)", "price 45.00 PLN"),
        ("MSRP Canada ($)", "rrp 45.00 CAD CA"),
        ("RRP SE", "rrp 45.00 SEK SE"),
        ("Price / United States", "price 45.00 USD US"),
        ("Minimum advertised price", "map 45.00 GBP"),
        ("RRP incl. VAT", "rrp 45.00 GBP"),
        ("RRP 2027", "rrp 45.00 GBP"),
        ("Cost price", None),
        ("Price ex VAT", "price 45.00 GBP"),
        ("Variant Compare At Price", None),
    ],
)
def test_a_heading_tells_a_prices_kind_currency_and_country(heading, expected):
    assert prices(read(f"name;{heading}\nA;45", currency="GBP")) == [[expected] if expected else []]


def test_the_price_with_tax_is_taken_and_every_other_column_is_kept():
    reading = read("Product,RRP excl. VAT,RRP incl. VAT,Buyer\nA,80,96,Kim", currency="EUR")
    assert reading.columns == {
        "Product": "name",
        "RRP excl. VAT": None,
        "RRP incl. VAT": "rrp",
        "Buyer": None,
    }
    assert reading.products[0].own == {"RRP excl. VAT": "80", "Buyer": "Kim"}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("name,RRP 2026,RRP 2027\nA,1,2", {"rrp 2027": "rrp EUR"}),
        ("Ware,Listino\nA,2", {"Ware": "name", "Listino": "rrp EUR"}),
    ],
)
def test_unclear_columns_are_asked_about(text, columns):
    with pytest.raises(ColumnQuestion, match="--column") as question:
        read(text)
    assert list(question.value.columns) == text.split("\n")[0].split(",")
    assert prices(read(text, columns=columns)) == [["rrp 2.00 EUR"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name;price;currency\nA;1,299;EUR", "line 2: .* two ways"),
        ("name;price;currency\nA;5 zł;EUR", "not in EUR"),
        ("name;price\nA;$5", "no one currency"),
        ("name;price\nA;5 €\nA;6 €", "line 3: a second price"),
        ("name,price\nA, B,5", "more cells"),
        ("price\n5", "no product"),
        ("", "empty"),
        ("<html><p>Sign in</p></html>", "no product feed"),
    ],
)
def test_a_catalogue_that_could_give_wrong_prices_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_product_may_have_a_row_for_each_country():
    reading = read("sku,country,rrp\nA,Germany,10\nA,uk,9")
    assert prices(reading) == [["rrp 10.00 EUR DE", "rrp 9.00 GBP GB"]]


def test_a_gtin_that_a_spreadsheet_ruined_is_left_out_with_a_remark():
    reading = read("ean;name\n4.00638E+12;A\n36000291452;B")
    assert [row.gtin for row in reading.products] == [None, "036000291452"]
    assert "as text" in reading.remarks[0]


def test_a_row_of_totals_is_no_product_but_total_is_a_brand():
    text = "```\nNazwa;Marka;Cena\nQuartz;Total;5 zł\nRazem;;5\n```"
    assert [(row.name, row.brand) for row in read(text).products] == [("Quartz", "Total")]


def test_a_cells_format_gives_its_currency():
    formats = (
        '"£"#,##0.00',
        "[$$-409]#,##0.00",
        "#,##0.00\\ [$€-407]",
        '_-* #,##0.00\\ "zł"_-',
        "0.00",
    )
    data = workbook(formats, a=[["name", "price"], *([name, 1.299] for name in "ABCDE")])
    found = [row.references[0] for row in read(data, currency="CAD").products]
    assert [price["currency"] for price in found] == ["GBP", "USD", "EUR", "PLN", "CAD"]
    assert {price["amount"] for price in found} == {"1.299"}


def test_every_visible_sheet_is_read_and_the_others_are_named():
    data = workbook(
        hidden=["old"],
        old=[["name", "rrp", "brand"], ["Boot", 79, "Acme"]],
        boots=[["Price list"], [], ["name", "rrp"], ["Boot", 99]],
        stoves=[["UVP", "Artikel"], [45, "Stove"]],
        notes=[["Ask Kim"]],
    )
    reading = read(data, currency="EUR")
    assert prices(reading) == [["rrp 99.00 EUR"], ["rrp 45.00 EUR"]]
    assert [name in " ".join(reading.remarks) for name in ("'old'", "'notes'")] == [True, True]


def test_an_encoding_that_was_guessed_is_named_and_can_be_given():
    data = "name\nGröße für Männer".encode("mac_roman")
    assert "guess" in read(data).remarks[0]
    reading = read(data, encoding="macintosh")
    assert (reading.products[0].name, reading.remarks) == ("Größe für Männer", [])


SHOPIFY = f"""\
Handle,Title,Body (HTML),Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,\
Variant Compare At Price,Variant Barcode,Image Src,Cost per item
fell,Fell Boot,<p>Warm</p>,Velmora,Size,S,VB-1,99.90,120,'{EAN},https://cdn.example/1.jpg,40
fell,,,,,M,VB-2,109.90,,'{OTHER_EAN},,40
fell,,,,,,,,,,https://cdn.example/2.jpg,
"""
WOOCOMMERCE = f"""\
ID,Type,SKU,"GTIN, UPC, EAN, or ISBN",Name,Short description,Sale price,Regular price,Images,\
Parent,Brands,Attribute 1 name,Attribute 1 value(s)
7,variable,VB,,Fell Boot,Warm,,,https://cdn.example/1.jpg,,Velmora,Size,"S, M"
8,variation,VB-1,{EAN},Fell Boot - S,,80,99.90,,VB,,Size,S
9,variation,VB-2,{OTHER_EAN},Fell Boot - M,,,109.90,,id:7,,Size,M
"""
FEED = f"""\
id\ttitle\tdescription\tlink\timage_link\tprice\tsale_price\tbrand\tgtin\tsize\titem_group_id
VB-1\tFell Boot\tWarm\thttps://own.example/s\thttps://x.example/1\t99.90 EUR\t80 EUR\t\
Velmora\t{EAN}\tS\tVB
VB-2\tFell Boot\tWarm\thttps://own.example/m\thttps://x.example/2\t109.90 EUR\t\t\
Velmora\t{OTHER_EAN}\tM\tVB
"""


def as_xml(feed):
    header, *rows = (line.split("\t") for line in feed.splitlines())
    items = (
        "".join(f"<g:{h}>{v}</g:{h}>" for h, v in zip(header, row, strict=True)) for row in rows
    )
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{body}</channel></rss>'


@pytest.mark.parametrize("text", [SHOPIFY, WOOCOMMERCE, FEED, as_xml(FEED)], ids=range(4))
def test_shop_exports_and_feeds_read_as_they_are(text):
    reading = read(text, currency="EUR")
    assert [(r.sku, r.name, r.variant, r.brand, r.gtin) for r in reading.products] == [
        ("VB-1", "Fell Boot", "S", "Velmora", EAN),
        ("VB-2", "Fell Boot", "M", "Velmora", OTHER_EAN),
    ]
    assert prices(reading) == [["price 99.90 EUR"], ["price 109.90 EUR"]]
    assert all("own.example" in url for row in reading.products for url in row.urls)


@given(st.lists(st.text('name,;"\nRP(€)$1.0 /', max_size=30), max_size=4))
def test_any_text_is_read_or_refused_in_words(lines):
    try:
        assert read("\n".join(["name,rrp", *lines])).products
    except InputError as error:
        assert "mine.csv" in str(error)  # noqa: PT017


def test_barcodes_that_a_spreadsheet_took_for_amounts():
    text = "Name;EAN;Price\nKettle;4.006.381.333.931;5 €\nTotal;4006381333931;5 €"
    assert [(row.name, row.gtin) for row in read(text).products] == [("Kettle", "4006381333931")]
