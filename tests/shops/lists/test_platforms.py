import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.records.facts import Capture
from leadscrawl.shops.lists.platforms import Storefront, find_platform, read_answer
from tests.kinds.pages import bare

SITE = "https://site.example"
SHOPIFY = f"{SITE}/products.json?limit=2"
WOO = f"{SITE}/wp-json/wc/store/v1/products?per_page=2"
BOOT = {
    "title": "Fell Boot",
    "handle": "fell-boot",
    "vendor": "Velmora",
    "body_html": "<p>Dry &amp; warm</p>",
    "variants": [
        {"title": "41", "price": "89.00", "available": False, "compare_at_price": "89.00"},
        {"title": "42", "price": "99.00", "available": True, "compare_at_price": "120.00"},
    ],
}
PRICES = {
    "price": "4550",
    "regular_price": "5000",
    "currency_code": "EUR",
    "currency_minor_unit": 2,
}
STOVE = {
    "name": "Moor &#8211; Stove",
    "permalink": f"{SITE}/product/stove/",
    "prices": PRICES,
    "is_in_stock": True,
}


def answer(url, data, currency=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return read_answer(Capture(url=url, headers=headers, body=json.dumps(data).encode()), currency)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (
            '<script>Shopify.currency = {"active":"CAD"};Shopify.routes.root = "/en-ca/";</script>',
            Storefront(
                "shopify",
                "CAD",
                (f"{SITE}/en-ca/products.json?limit=250",),
                f"{SITE}/en-ca/collections/vendors?q=",
            ),
        ),
        (
            "<link href=/wp-content/plugins/woocommerce/a.css>"
            "<link rel=https://api.w.org/ href=https://other.example/wp-json/>",
            Storefront(
                "woocommerce", None, (WOO.replace("=2", "=100"),), WOO.replace("=2", "=100&search=")
            ),
        ),
        ("<link rel=preconnect href=https://cdn.shopify.com>", None),
    ],
)
def test_a_page_shows_its_platform(head, expected):
    assert find_platform(bare("Gear", "<p>Gear</p>", head=head)) == expected


def test_shopify_gives_each_variant_and_opens_with_the_first_in_stock():
    found = answer(SHOPIFY, {"products": [BOOT, {"title": "No handle"}]}, "GBP")
    [entry] = found.entries
    product = entry.product
    assert entry.url == f"{SITE}/products/fell-boot"
    assert (product.price, product.regular_price, product.currency) == (99, 120, "GBP")
    assert (product.brand, product.description) == ("Velmora", "Dry & warm")
    assert product.evidence["price"].path == "/products/0/variants/1"
    assert [
        (o.variant, o.price, o.regular_price, o.availability, o.main) for o in product.offers
    ] == [
        ("41", 89, None, "OutOfStock", False),
        ("42", 99, 120, "InStock", True),
    ]
    assert found.next_urls == (f"{SHOPIFY}&page=2",)
    assert answer(f"{SHOPIFY}&page=2", {"products": [BOOT]}).next_urls == ()
    assert answer(f"{SHOPIFY}&page=12500", {"products": [BOOT] * 2}).next_urls == ()


@pytest.mark.parametrize(("unit", "price"), [(2, Decimal("45.50")), (0, 4550), (None, None)])
def test_woocommerce_counts_in_minor_units(unit, price):
    [entry] = answer(WOO, [STOVE | {"prices": PRICES | {"currency_minor_unit": unit}}]).entries
    assert (entry.product.name, entry.product.price) == ("Moor – Stove", price)


def test_woocommerce_leads_on_to_its_next_page_and_its_variations():
    found = answer(WOO, [STOVE | {"variations": [{"id": 7}]}], x_wp_totalpages="2")
    assert found.next_urls == (f"{WOO}&page=2", f"{WOO}&type=variation&page=1")
    sizes = [
        STOVE
        | {"type": "variation", "variation": f"Colour: Red, Size: {size}"}
        | {"permalink": f"{STOVE['permalink']}?attribute_pa_size={size}"}
        for size in "SM"
    ]
    found = answer(found.next_urls[1], sizes, x_wp_totalpages="1")
    [entry] = found.entries
    assert (entry.url, entry.is_partial, found.next_urls) == (STOVE["permalink"], True, ())
    assert [(o.variant, o.currency) for o in entry.product.offers] == [
        ("Red / S", "EUR"),
        ("Red / M", "EUR"),
    ]


def test_other_answers_are_no_list():
    assert answer(f"{SITE}/data.json", {"products": [BOOT]}) is None
    assert answer(WOO, {"code": "rest_no_route"}) is None
    assert read_answer(Capture(url=SHOPIFY, body=b"<html>" + b"[" * 9999)) is None


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.sampled_from([*BOOT, *BOOT["variants"][0], *STOVE, *PRICES, "images", "brands"]), JSON)
def test_one_odd_value_costs_no_other_product(key, value):
    odd = {key: value}
    boots = [BOOT | odd, BOOT | {"variants": [BOOT["variants"][0] | odd]}, BOOT]
    assert answer(SHOPIFY, {"products": boots}).entries[-1].product.price == 99
    stoves = [STOVE | odd, STOVE | {"prices": PRICES | odd}, STOVE | {"permalink": f"{SITE}/z"}]
    assert answer(WOO, stoves).entries[-1].product.price == Decimal("45.50")
