"""Offers in the scripts of shop platforms and front-end frameworks."""

import html
import json

import pytest

from tests.shops.pages import NAME, URL, read, text


def data(state, attributes='type="application/json"'):
    return f"<script {attributes}>{json.dumps(state, separators=(',', ':'))}</script>"


def attribute(name, state):
    return f'<form {name}="{html.escape(json.dumps(state))}"></form>'


def assigned(name, state):
    return f"<script>{name} = {json.dumps(state, separators=(',', ':'))};</script>"


OWN = {"name": NAME, "price": {"amount": "80.00", "currencyCode": "USD"}}
OTHER = {"name": "Oak Tray", "price": {"amount": "12.00", "currencyCode": "USD"}}
SHOPIFY = {
    "title": NAME,
    "handle": "norrby-oak-stool",
    "price": 8000,
    "variants": [
        {
            "id": 1,
            "title": "Low",
            "option1": "Low",
            "price": 8000,
            "compare_at_price": 10000,
            "available": True,
        },
        {
            "id": 2,
            "title": "High",
            "option1": "High",
            "price": 9500,
            "sku": "N-2",
            "available": False,
        },
    ],
}
WOOCOMMERCE = [
    {
        "variation_id": 1,
        "attributes": {"attribute_size": "low"},
        "display_price": 80,
        "is_in_stock": True,
    },
    {
        "variation_id": 2,
        "attributes": {"attribute_size": "high"},
        "display_price": 95,
        "is_in_stock": False,
    },
]
WOOCOMMERCE_FORM = attribute("data-product_variations", WOOCOMMERCE)
FLIGHT = "5:" + json.dumps([OTHER, OWN])
STATES = {
    "shopify": data(SHOPIFY),
    "shopify analytics": assigned(
        "var meta",
        {
            "product": {
                "variants": [
                    {"id": 1, "price": 8000, "name": f"{NAME} - Low", "public_title": "Low"}
                ]
            }
        },
    ),
    "woocommerce": WOOCOMMERCE_FORM,
    "magento": data(
        {
            "#form": {
                "spConfig": {
                    "productId": "7",
                    "optionPrices": {
                        "1": {"oldPrice": {"amount": 100}, "finalPrice": {"amount": 80}}
                    },
                }
            }
        },
        'type="text/x-magento-init"',
    ),
    "prestashop": attribute("data-product", {"name": NAME, "price_amount": 80}),
    "bigcommerce": assigned(
        "var BCData",
        {
            "product_attributes": {
                "price": {
                    "without_tax": {"formatted": "$66.67", "value": 66.67},
                    "with_tax": {"formatted": "$80.00", "value": 80},
                }
            }
        },
    ),
    "squarespace": assigned(
        "Static.SQUARESPACE_CONTEXT",
        {
            "product": {
                "variants": [
                    {
                        "price": {"value": 8000, "decimalValue": "80.00"},
                        "salePrice": {"value": 100},
                        "onSale": False,
                    }
                ]
            }
        },
    ),
    "wix": data({"catalog": {"product": {"name": NAME, "price": 100, "discountedPrice": 80}}}),
    "next": data(
        {"props": {"related": [OTHER], "product": OWN}},
        'id="__NEXT_DATA__" type="application/json"',
    ),
    "next flight": f"<script>self.__next_f.push([1,{json.dumps(FLIGHT)}])</script>",
    "redux": assigned("window.__PRELOADED_STATE__", {"teasers": [OTHER], "page": OWN}),
    "quoted": f"<script>window.state = JSON.parse({json.dumps(json.dumps(OWN))})</script>",
    "literal": f"<script>dataLayer.push({{items: [{{item_name: '{NAME}', price: 80,}}]}})</script>",
    "nuxt": data([{"product": 1}, {"name": 2, "price": 3}, NAME, 80], 'id="__NUXT_DATA__"'),
    "minor units": data({"title": NAME, "offer": {"priceMinor": 8000}}),
    "cents": data({"name": NAME, "price": {"centAmount": 8000, "fractionDigits": 2}}),
    "formatted": data({"name": NAME, "price": {"value": 8000, "formatted": "$80.00"}}),
}


@pytest.mark.parametrize("platform", STATES)
def test_a_price_that_only_a_script_holds(platform):
    product = read(STATES[platform])
    assert (text(product.price), product.evidence["price"].method) == ("80.00", "script")


def test_a_whole_number_that_may_count_cents_needs_the_page():
    state = data({"name": NAME, "price": 8000})
    assert read(state).price is None
    assert read(state + "<p>$80.00</p>").conflicts == []


def test_another_product_in_the_state_is_not_taken():
    assert read(data({"related": [OTHER]})).price is None


@pytest.mark.parametrize(
    ("state", "query"), [(data(SHOPIFY), "variant=2"), (WOOCOMMERCE_FORM, "attribute_size=high")]
)
def test_the_url_selects_a_variant_in_the_state(state, query):
    product = read(f"<p>$80.00</p>{state}", url=f"{URL}?{query}")
    assert (text(product.price), product.availability) == ("95.00", "OutOfStock")
    assert (text(product.price_min), len(product.variants)) == ("80.00", 2)
    assert product.variant == query.partition("=")[2]


def test_a_compare_at_price_is_the_regular_price():
    assert text(read("<p>$80.00</p>" + data(SHOPIFY)).regular_price) == "100.00"
