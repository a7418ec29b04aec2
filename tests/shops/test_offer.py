"""The rest of the offer: name, currency, availability, identifiers and details."""

import pytest

from leadscrawl.html.document import Document
from leadscrawl.shops.buttons import buy_buttons
from leadscrawl.shops.reading import read_product
from tests.shops.pages import BUTTON, NAME, json_ld, offer, page, read, text

PRICE = "<p>$80.00</p>"
DISABLED = "<button disabled>Add to cart</button>"


@pytest.mark.parametrize(
    "heading",
    [
        f'<h1><a href="/">Kettle &amp; Pine</a></h1><h2>{NAME}</h2>',
        f"<h1>Kettle &amp; Pine</h1><h3>{NAME}</h3>",
        f"<h1>Stools</h1><div class='product-name'>{NAME}</div>",
        f"<font size=4><b>{NAME}</b></font>",
        f'<h1><span class="sr-only">Details about</span> {NAME}</h1>',
        f'<h1>{NAME} <span class="badge">New</span></h1>',
        f"<h1>{NAME}<small>Turned by hand, in stock now</small></h1>",
        f"<h1><b>{NAME}</b> - <i>OAK-STOOL</i></h1>",
        f'<h1><a href="/p/4711">{NAME}</a></h1>',
        f'<h2><a href="/p/2">{NAME} Cushion</a></h2><h2>{NAME}</h2>',
    ],
)
def test_the_name(heading):
    product = read(PRICE, heading=heading)
    assert (product.name, text(product.price)) == (NAME, "80.00")


def test_a_heading_unlike_the_title_is_still_the_name():
    assert read(PRICE, heading="<h1>Tabouret &amp;amp; co</h1>").name == "Tabouret & co"


@pytest.mark.parametrize(
    ("control", "buys"),
    [
        ("<button>Do koszyka</button>", True),
        ('<input type="image" src="/b.gif" alt="Buy now">', True),
        ('<a href="?add-to-cart=7"><i></i></a>', True),
        ('<div class="btn">カートに入れる</div>', True),
        ('<button name="add-to-cart">Pirkti</button>', True),
        ('<a href="/how">How to buy</a>', False),
        ('<a class="add-to-cart wishlist" href="#">Add to wishlist</a>', False),
    ],
)
def test_buy_buttons(control, buys):
    assert bool(buy_buttons(Document.from_html(control))) == buys


@pytest.mark.parametrize(
    ("html", "options", "currency"),
    [
        (PRICE, {}, None),
        ("<p>80 kr</p>", {}, None),
        ("<p>£80</p>", {}, "GBP"),
        (PRICE, {"lang": "en-NZ"}, "NZD"),
        (PRICE, {"lang": "en-GB"}, None),
        (PRICE, {"lang": "en-US", "url": "https://shop.ca/p/1"}, "CAD"),
        (PRICE, {"url": "https://shop.example/en-au/p/1"}, "AUD"),
        ("<p>80 kr</p>", {"lang": "da"}, "DKK"),
        ("<p>80,-</p>", {"lang": "nb-NO"}, "NOK"),
        ("<p>¥80</p>", {"lang": "zh-CN"}, "CNY"),
        ("<p>¥80</p>", {"lang": "ja"}, "JPY"),
        (PRICE + "<p>All prices are in Canadian dollars.</p>", {"lang": "en-US"}, "CAD"),
        (PRICE + "<select><option>USD</option><option selected>SGD</option></select>", {}, "SGD"),
        (PRICE, {"head": '<script>Shopify.currency = {"active":"MXN"}</script>'}, "MXN"),
        (PRICE, {"head": json_ld(offer(80, "AUD")), "lang": "en-US"}, "AUD"),
        ("<p>80,00 €</p>", {"head": json_ld(offer(80, "USD"))}, "EUR"),
        (PRICE + "<p>Prices in USD</p>", {"head": json_ld(offer(120, "AUD"))}, "USD"),
    ],
)
def test_currency(html, options, currency):
    product = read(html, **options)
    assert (text(product.price), product.currency) == ("80.00", currency)


@pytest.mark.parametrize(
    ("html", "button", "stated", "availability"),
    [
        ("", BUTTON, None, "InStock"),
        ("", "", None, None),
        ("<p>Choose a size</p>", DISABLED, "InStock", "InStock"),
        ("<p>Availability: Out of stock</p>", BUTTON, None, "OutOfStock"),
        ("<p>Sold out</p>", DISABLED, "InStock", "OutOfStock"),
        ("", "<button>Sold out</button>", "InStock", "OutOfStock"),
        ("", "<button>Notify me when available</button>", None, "OutOfStock"),
        ("<p>Derzeit nicht lieferbar</p>", "", None, "OutOfStock"),
        ("<p>Нет в наличии</p>", "", "InStock", "OutOfStock"),
        ("<p>Sold out. We will write when it is back.</p>", "", "InStock", "OutOfStock"),
        ("<p>在庫切れ</p>", "", None, "OutOfStock"),
        ("<p>In stock</p>", BUTTON, "OutOfStock", "InStock"),
        ("", BUTTON, "OutOfStock", "OutOfStock"),
        ("", BUTTON, "PreOrder", "InStock"),
        (
            "<select><option>S - sold out</option><option>M</option></select>",
            BUTTON,
            None,
            "InStock",
        ),
        ('<p class="stock">Not available in store</p>', BUTTON, "InStock", "InStock"),
        ('<p class="stock" hidden>Out of stock</p>', BUTTON, None, "InStock"),
        ('<i class="badge">Sale</i><i class="badge">Sold out</i>', "", None, None),
        ("<p>Available in three colours</p><p>Out of stock</p>", "", "InStock", "OutOfStock"),
        ("<p>Gift notes available</p><p>Out of stock</p>", DISABLED, None, "OutOfStock"),
    ],
)
def test_availability_is_this_product_s(html, button, stated, availability):
    head = json_ld(offer(80, stock=stated)) if stated else ""
    product = read(PRICE + html, button=button, head=head)
    assert product.availability == availability
    assert bool(product.conflicts) == (
        stated in ("InStock", "OutOfStock") and stated != availability
    )


@pytest.mark.parametrize(
    ("html", "field", "value"),
    [
        ("<p>SKU: NO-17</p>", "sku", "NO-17"),
        ("<p>Art.-Nr. 002.937.72</p>", "sku", "002.937.72"),
        ("<p><b>Артикул</b>: <span>55123</span></p>", "sku", "55123"),
        ("<p>商品番号：A2208</p>", "sku", "A2208"),
        ("<p>SKU: N/A</p>", "sku", None),
        ("<p>Item weight: 1200</p>", "sku", None),
        ("<p>Code SPRING10 at checkout</p>", "sku", None),
        ("<table><tr><th>EAN</th><td>4006381333931</td></tr></table>", "gtin", "4006381333931"),
        ("<p>EAN: 4006381333932</p>", "gtin", None),
        ("<p>Référence fabricant : XK-200</p>", "mpn", "XK-200"),
        ("<p>Marke: <a href='/m'>Norrby</a></p>", "brand", "Norrby"),
        ("<p>Condition: Pre-owned</p>", "condition", "used"),
    ],
)
def test_labelled_identifiers(html, field, value):
    assert getattr(read(PRICE + html), field) == value


def test_the_code_that_shoppers_see_beats_an_internal_one():
    assert read(PRICE + "<p>Product code: 141677</p>", head=json_ld(sku="10134622")).sku == "141677"


def test_a_number_in_the_address_is_the_sku_only_if_the_page_calls_it_the_product_s():
    url = "https://shop.example/stool-987929.html"
    assert read(PRICE + '<i data-product-id="987929"></i>', url=url).sku == "987929"
    assert read(PRICE, url=url).sku is None


def test_details_from_markup():
    review = {
        "reviewBody": "Sturdy.",
        "author": {"name": "A. B."},
        "datePublished": "2025-03-04T10",
    }
    crumbs = [{"position": 2, "name": "Stools"}, {"position": 1, "item": {"name": "Home"}}]
    head = json_ld(
        gtin13="4006381333931",
        brand={"@type": "Brand", "name": "Norrby"},
        image=[{"url": "/stool.jpg"}],
        description="<p>Oak &amp; oil.</p>",
        aggregateRating={"ratingValue": "9,0", "bestRating": 10, "reviewCount": "1,204"},
        review=[review | {"reviewRating": {"ratingValue": 4}}],
    ) + json_ld(**{"@type": "BreadcrumbList", "itemListElement": crumbs})
    product = read(PRICE, head=head)
    assert (product.gtin, product.brand) == ("4006381333931", "Norrby")
    assert (product.image, product.description) == ("https://shop.example/stool.jpg", "Oak & oil.")
    assert (product.rating, product.review_count) == (4.5, 1204)
    assert product.breadcrumbs == ["Home", "Stools"]
    assert [(r.text, r.author, r.date, r.rating) for r in product.reviews] == [
        ("Sturdy.", "A. B.", "2025-03-04", 4.0)
    ]


def test_details_without_markup():
    product = read(
        f'{PRICE}<ol class="breadcrumb"><li>Home</li><li>›</li><li>Stools</li></ol>'
        f'<img src="/s.jpg" alt="{NAME}">'
        '<div id="description">Three legs, and no glue at all.</div>'
        "<p>4.5 out of 5 stars (12 reviews)</p>"
        '<div><b class="review-author">A. B.</b><time datetime="2025-03-04">4 March</time>'
        '<div class="review-text">It has not wobbled once in a year.</div></div>'
    )
    assert product.breadcrumbs == ["Home", "Stools"]
    assert product.image == "https://shop.example/s.jpg"
    assert product.description == "Three legs, and no glue at all."
    assert (product.rating, product.review_count) == (4.5, 12)
    assert [(r.author, r.date) for r in product.reviews] == [("A. B.", "2025-03-04")]


def test_every_value_has_evidence():
    head = json_ld(offer(80), sku="S1", brand="Norrby", image="/s.jpg", description="Oak.")
    product = read("<p><s>$100</s> $80</p>", head=head)
    fields = "name price regular_price currency availability sku brand image description"
    assert set(product.evidence) == set(fields.split())


@pytest.mark.parametrize(
    ("field", "pinned", "value"),
    [
        ("price", "Now 1.299,00 €", "1299.00"),
        ("price", "7495 €", "74.95"),
        ("price", "Call us", None),
        ("currency", "chf", "CHF"),
        ("availability", "Ausverkauft", "OutOfStock"),
        ("availability", "https://schema.org/InStock", "InStock"),
        ("sku", "SKU: A-17", "A-17"),
        ("name", "Stool\nin oak", "Stool in oak"),
    ],
)
def test_a_pin_wins(field, pinned, value):
    product = read_product(page(PRICE + "<p>74<sup>95</sup> €</p>"), pinned={field: pinned})
    assert (text(getattr(product, field)), product.evidence[field].method) == (value, "pin")


@pytest.mark.parametrize("html", ["", "<p>", "$5", "<h1></h1><button>Buy now</button>"])
def test_a_page_without_a_product_gives_an_empty_one(html):
    product = read_product(Document.from_html(html))
    assert (product.name, product.price) == (None, None)
