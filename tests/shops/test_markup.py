"""Markup as it is really published."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html import markup
from leadscrawl.html.document import Document
from leadscrawl.html.scripts import json_values
from tests.shops.pages import NAME, URL, json_ld, offer, read, text

GOOD = '{"@type": "Product", "name": "Norrby Oak Stool", "offers": {"price": "80.00"}}'


def script(source):
    return f'<script type="application/ld+json">{source}</script>'


@pytest.mark.parametrize(
    "source",
    [
        GOOD + "};",
        GOOD[:-2],
        f"/*<![CDATA[*/{GOOD}/*]]>*/",
        f"<!--{GOOD}-->",
        GOOD.replace('"', "&quot;"),
        GOOD.replace('"', "&#34;"),
        GOOD.replace('"', "'"),
        GOOD.replace("}}", ",},}"),
        GOOD.replace('"offers"', "// the offer\n offers"),
        GOOD.replace('Stool",', 'Stool"\n'),
        GOOD.replace('"offers"', '"description": "An 18" seat,\n "hand" made \\d", "offers"'),
        GOOD.replace('"offers"', '"sku": , "offers"'),
        json.dumps(GOOD),
        GOOD.replace('"', '\\"'),
        '{"@type": "Organization"}' + GOOD,
        f"[[{GOOD}]]",
        f'{{"@graph": [{{"@type": "WebPage", "mainEntity": {GOOD}}}]}}',
        GOOD.replace('"Product"', '["Thing", "http://schema.org/Product"]'),
        GOOD.replace('"price"', '"Price"'),
        GOOD.replace('"price"', '"schema:price"'),
        '{"@graph": [{"@type": "Product", "name": "Norrby Oak Stool", "offers": {"@id": "#o"}},'
        ' {"@type": "Offer", "@id": "#o", "price": 80}]}',
    ],
)
def test_damaged_json_ld_is_still_read(source):
    product = read("", head=script(source))
    assert (text(product.price), product.evidence["price"].method) == ("80.00", "json-ld")


def specification(price, **properties):
    return {"@type": "UnitPriceSpecification", "price": price, "priceCurrency": "USD", **properties}


@pytest.mark.parametrize(
    "offers",
    [
        {"@type": "AggregateOffer", "lowPrice": 80, "highPrice": 95, "priceCurrency": "USD"},
        {
            "@type": "AggregateOffer",
            "priceCurrency": "USD",
            "offers": [{"price": 80}, {"price": 95}],
        },
        [offer(55, itemCondition="UsedCondition"), offer(80)],
        [offer(70, stock="OutOfStock", sku="a"), offer(80, sku="b")],
        {
            "priceSpecification": [
                specification(100, priceType="https://schema.org/ListPrice"),
                specification(80),
            ]
        },
        {
            "priceSpecification": [
                specification(60, validForMemberTier={"name": "Gold"}),
                specification(80),
            ]
        },
        {"priceSpecification": [specification(7, billingDuration=12), specification(80)]},
        {
            "priceSpecification": [
                specification(16, referenceQuantity={"value": 1}),
                specification(80),
            ]
        },
        {
            "priceSpecification": [
                specification(70, eligibleQuantity={"minValue": 10}),
                specification(80),
            ]
        },
        offer(
            66.67,
            priceSpecification=[
                specification(66.67, valueAddedTaxIncluded=False),
                specification(80, valueAddedTaxIncluded=True),
            ],
        ),
    ],
)
def test_the_stated_price_is_the_ordinary_one(offers):
    product = read("", head=json_ld(offers))
    assert (text(product.price), product.currency) == ("80.00", "USD")


@pytest.mark.parametrize(
    "html",
    [
        '<div itemscope itemtype="http://schema.org/Product"><p itemprop="offers" itemscope '
        'itemtype="http://schema.org/Offer"><meta itemprop="price" content="80"></p></div>',
        '<p itemscope itemtype="http://schema.org/Offer"><meta itemprop="price" content="80"></p>',
        '<div vocab="https://schema.org/" typeof="Product"><p property="offers" typeof="Offer">'
        '<meta property="price" content="80"></p></div>',
        '<meta property="product:price:amount" content="80,00">',
    ],
)
def test_other_syntaxes(html):
    assert text(read(html).price) == "80.00"


def test_a_carousel_in_json_ld_is_not_the_product():
    others = json_ld(offer(12), name="Oak Tray", url="/p/tray", sku="T") + json_ld(
        offer(9), name="Peg"
    )
    product = read("", head=others + json_ld(offer(80), sku="S"))
    assert (text(product.price), product.sku) == ("80.00", "S")
    assert read("", head=others).price is None
    assert read("", head=json_ld(offer(9), name="Brass Coat Peg")).price is None


def test_a_sister_product_with_a_like_name_is_not_the_product():
    sister = json_ld(offer(95), name=f"{NAME} Cushion", url="/p/cushion")
    assert read("", head=sister).price is None


def test_markup_in_cents_is_no_conflict():
    product = read("<p>$80.00</p>", head=json_ld(offer(8000)))
    assert (text(product.price), product.conflicts) == ("80.00", [])


def test_a_dot_before_three_digits_needs_the_page_or_the_currency():
    assert read("", head=json_ld(offer("1.299", "EUR"))).price is None
    assert text(read("<p>1.299 €</p>", head=json_ld(offer("1.299", "EUR"))).price) == "1299.00"
    assert text(read("", head=json_ld(offer("1.250", "KWD"))).price) == "1.25"


def test_offers_in_several_currencies_follow_the_page():
    product = read("<p>£80.00</p>", head=json_ld([offer(105, "USD"), offer(80, "GBP")]))
    assert (text(product.price), product.currency) == ("80.00", "GBP")
    assert (product.variants, product.conflicts) == ([], [])


@pytest.mark.parametrize("html", ["<div><div>$74</div><div>95</div></div>", "<p>$7495</p>"])
def test_cents_that_only_a_style_sheet_raises_are_taken_from_markup(html):
    assert text(read(html, head=json_ld(offer(74.95))).price) == "74.95"


def test_a_hidden_amount_does_not_vouch_for_stale_markup():
    html = '<p class="price" hidden>$70.00</p><p class="price">$80.00</p>'
    assert text(read(html, head=json_ld(offer(70))).price) == "80.00"


def test_stale_markup_loses_and_is_recorded():
    product = read("<p>$80.00</p>", head=json_ld(offer(85)))
    assert (text(product.price), product.regular_price) == ("80.00", None)
    assert product.conflicts == ["price: json-ld says 85.00, the page 80.00"]


@pytest.mark.parametrize("html", ["<p>Price on request</p>", "<p><s>$80.00</s></p>"])
def test_markup_that_the_page_disowns_is_withheld(html):
    product = read(html, head=json_ld(offer(80)))
    assert (product.price, product.evidence["price"].method) == (None, "withheld")


def group():
    variants = [
        {
            "@type": "Product",
            "name": size,
            "sku": size,
            "offers": offer(price, stock=stock, url=f"{URL}?v={size}"),
        }
        for size, price, stock in [("S", 80, "InStock"), ("M", 90, "InStock"), ("L", 99, "SoldOut")]
    ]
    return json_ld(**{"@type": "ProductGroup", "hasVariant": variants})


def test_variants_give_a_lowest_and_a_highest_price():
    product = read("<p>$80.00</p>", head=group())
    assert [(v.sku, text(v.price), v.availability) for v in product.variants] == [
        ("S", "80.00", "InStock"),
        ("M", "90.00", "InStock"),
        ("L", "99.00", "OutOfStock"),
    ]
    assert (text(product.price_min), text(product.price_max), product.variant) == (
        "80.00",
        "99.00",
        None,
    )


@pytest.mark.parametrize("shown", ["$99.00", "$80.00", "$80.00 – $99.00"])
def test_the_url_selects_a_variant_whatever_the_server_rendered(shown):
    product = read(f"<p>{shown}</p>", head=group(), url=f"{URL}?v=L")
    assert (text(product.price), product.sku, product.variant) == ("99.00", "L", "L")
    assert product.availability == "OutOfStock"


def test_the_default_variant_is_the_product_itself():
    assert read("<p>$80.00</p>", head=group(), url=f"{URL}?v=S").variant is None


def test_microdata_has_the_shape_of_json_ld():
    document = Document.from_html(
        '<div itemscope itemtype="https://schema.org/Product"><b itemprop="name">A &amp;amp; B</b>'
        '<a itemprop="brand" href="/b">Acme</a><a itemprop="url" href="/p">here</a>'
        '<p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<i itemprop="price">8</i></p></div>'
    )
    (product,) = markup.items_of_type(document, "product")
    assert [markup.text(product, key) for key in ("name", "brand", "url")] == [
        "A & B",
        "Acme",
        "/p",
    ]
    assert markup.text(markup.children(document, product, "offers")[0], "price") == "8"


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
KEYS = st.sampled_from(
    [
        "@type",
        "@id",
        "@value",
        "name",
        "offers",
        "price",
        "priceSpecification",
        "hasVariant",
        "url",
        "sku",
        "image",
        "review",
        "author",
        "aggregateRating",
        "ratingValue",
        "availability",
        "priceCurrency",
        "brand",
        "@element",
        "@syntax",
        "@sources",
    ]
)
VALUES = st.recursive(
    SCALARS | st.sampled_from(["Product", "Offer", "#a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.dictionaries(KEYS, VALUES, max_size=8))
def test_markup_of_any_shape_leaves_the_page_readable(properties):
    head = script(json.dumps({"@type": "Product", "name": NAME} | properties))
    assert read('<p class="price">$80.00</p>', head=head).price == 80


@given(
    st.dictionaries(st.text("ab", max_size=3), st.text("a\\/ é{", max_size=5) | st.integers(-9, 99))
)
def test_mending_keeps_what_was_sound(value):
    assert json_values(json.dumps({"a": value})[:-1] + ",}") == [{"a": value}]


@pytest.mark.parametrize(
    "source", ["[" * 50_000, '{"' * 50_000, "{'" + "\\" * 50_000, '{"a' + '" ' * 50_000]
)
def test_hopeless_json_gives_no_item(source):
    assert markup.items(Document.from_html(script(source))) == []


@pytest.mark.parametrize("end", ["}", ",}"])
def test_half_an_emoji_is_dropped_and_a_whole_one_kept(end):
    value = {"a": "Boot \ud83d", "b": "\ude00\U0001f600", "c": "\\ud83d"}
    source = json.dumps(value)[:-1] + end
    assert json_values(source) == [{"a": "Boot ", "b": "\U0001f600", "c": "\\ud83d"}]
