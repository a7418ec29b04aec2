"""Faults that users report against price trackers, each on a page of its own."""

import json

import pytest

from leadscrawl.html.document import Document
from leadscrawl.shops.reading import read_product
from tests.shops.pages import NAME, json_ld, offer, read, text

PRICE = '<p class="price">$80.00</p>'


@pytest.mark.parametrize(
    "other",
    [
        "<p>zzgl. <b>$3.30</b> Pfand</p>",
        "<p><b>$3.30</b> Pfand</p>",
        "<p>Reserve now for <b>$50.00</b></p>",
        "<p>Subscribe &amp; save 15% <b>$68.00</b></p>",
        "<p>Business price <b>$54.00</b></p>",
        "<p><b>$19.00</b> with a 24-month contract</p>",
        "<p>Extended service plan $39.99</p>",
    ],
)
def test_a_lower_amount_on_conditions_is_not_the_price(other):
    product = read(other.replace("<b>", '<b class="price">') + PRICE)
    assert (text(product.price), product.regular_price) == ("80.00", None)


def test_the_english_for_is_not_the_danish_word_for_before():
    product = read("<p>Yours for <b>$80.00</b></p><p>Spare leg <b>$19.00</b></p>")
    assert (text(product.price), product.regular_price) == ("80.00", None)


def test_the_checked_size_gives_the_price():
    size = '<label><input type="radio" {}>{} cm <span class="price">${}.00</span></label>'
    assert text(read(size.format("", 45, 60) + size.format("checked", 65, 80)).price) == "80.00"


@pytest.mark.parametrize(
    "html",
    [
        '<p>Discontinued.</p><p>See its successor: <a href="/p/2">Elm Stool</a> $55.00</p>',
        '<p>Sold out</p><div class="reviews"><p>Paid $45.00, great.</p></div>',
    ],
)
def test_a_product_without_a_price_borrows_none(html):
    assert read(html, button="").price is None


def test_abridged_shopify_variants_count_cents():
    variant = {"id": 1, "price": 8000, "compare_at_price": 10000}
    state = json.dumps({"title": NAME, "handle": "stool", "variants": [variant]})
    product = read("", head=f'<script type="application/json">{state}</script>')
    assert (text(product.price), text(product.regular_price)) == ("80.00", "100.00")


def test_an_empty_shell_has_its_product_in_the_state():
    state = {"related": [{"name": "Peg", "price": 5.5}], "product": {"name": NAME, "price": 79.5}}
    html = f'<title>{NAME} | Pine</title><script id="__NEXT_DATA__">{json.dumps(state)}</script>'
    assert text(read_product(Document.from_html(html, "https://shop.example/x")).price) == "79.50"


@pytest.mark.parametrize(
    ("html", "availability"),
    [
        ("<div><button>S</button><button disabled>M (sold out)</button></div>", "InStock"),
        (
            "<ul><li><button>S <i>Out of stock</i></button></li><li><button>M</button></li></ul>",
            "InStock",
        ),
        ("<p>In stock: 0</p>", "OutOfStock"),
    ],
)
def test_stock_is_the_product_s_and_not_one_size_s(html, availability):
    button = "<form><button>Add to cart</button></form>" * (availability == "InStock")
    assert read(PRICE + html, button=button).availability == availability


@pytest.mark.parametrize(
    ("html", "path", "sku"),
    [
        ("<p>Model: W9-200 | SKU: 6418599</p>", "stool", "6418599"),
        ("<p>Black, Ref. 2731/045</p>", "stool", "2731/045"),
        ("<p>SKU: NW9-200 Category: Stools</p>", "stool", "NW9-200"),
        ("<p>Quickfind code: 1203456</p>", "stool", "1203456"),
        ("<p>Colour code: 120</p>", "stool", None),
        ("<p>Use code SPRING20 at checkout</p>", "stool", None),
        ("<p>Style: CW2288-111</p>", "stool/CW2288-111", "CW2288-111"),
        ("<p>812/3456</p>", "8123456", "812/3456"),
        ("<p>812/3456</p>", "stool", None),
        ('<input type="hidden" name="sku" value="NW9-200">', "stool", "NW9-200"),
        ('<i data-sku="A-1"></i><i data-sku="A-2"></i>', "stool", None),
        ('<input type="hidden" name="nr" value="204279">', "stool-204279.html", "204279"),
        ('<input type="hidden" name="nr" value="204279">', "204279/stool.html", None),
    ],
)
def test_the_sku_outside_a_line_of_its_own(html, path, sku):
    assert read(PRICE + html, url=f"https://shop.example/p/{path}").sku == sku


@pytest.mark.parametrize("line", ["Code: SPRING20", "Seller ID 1234567"])
def test_another_code_does_not_replace_the_stated_sku(line):
    head = json_ld(offer(80), sku="NW9")
    assert read(f"{PRICE}<p>{line}</p>", head=head).sku == "NW9"


def test_the_author_s_heading_is_not_the_book_s_name():
    name = "Do the Thing<span> : Inside the Movement That Brings Sense Back to Town</span>"
    html = (
        "<title>Do the Thing by Ann Roe (Hardcover): pine.example</title>"
        f"<h2>{name}</h2><h3>by Ann Roe</h3>{PRICE}"
    )
    product = read_product(Document.from_html(html, "https://pine.example/1"))
    assert product.name.startswith("Do the Thing")
