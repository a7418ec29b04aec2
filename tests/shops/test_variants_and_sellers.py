"""Each variant and seller is an offer of its own, under a label that lasts."""

import html
import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from leadscrawl import lexicons
from leadscrawl.html.document import Document
from leadscrawl.shops.reading import read_product
from tests.shops.pages import NAME, URL, json_ld, offer, page, read, text

LANGUAGES = sorted(path.stem for path in Path(lexicons.__file__).parent.glob("*.toml"))
SIZES = {"S": 80, "M": 90, "L": 99}
GTINS = {"S": "4006381333931", "M": "5012340000003", "L": "5012340000010"}


def offers(product):
    assert sum(one.main for one in product.offers) == 1
    assert next(one for one in product.offers if one.main).price == product.price
    return {
        " by ".join(filter(None, (o.variant, o.seller))) + "*" * o.main: (
            o.price and float(o.price),
            o.availability,
        )
        for o in product.offers
    }


def phrase(key, language):
    return lexicons.phrases(key, language)[0].rstrip("*")


def sized(size, out, /, **more):
    stock = "OutOfStock" if size == out else "InStock"
    codes = {"sku": f"N-{size}", "gtin13": GTINS[size], "offers": offer(SIZES[size], stock=stock)}
    return {"@type": "Product", "name": f"{NAME} - {size}", **codes, **more}


def script(state):
    return f'<script type="application/json">{json.dumps(state)}</script>'


def group(out=None, **more):
    variants = [sized(size, out, size=size) for size in SIZES]
    return json_ld(**{"@type": "ProductGroup", "hasVariant": variants} | more)


def pointing(out=None, **more):
    parent = json_ld(**{"@type": "ProductGroup", "@id": "#g"} | more)
    return "".join(json_ld(**sized(s, out, isVariantOf={"@id": "#g"})) for s in SIZES) + parent


def woocommerce(out):
    state = [
        {"attributes": {"attribute_size": s}, "display_price": p, "is_in_stock": s != out}
        for s, p in SIZES.items()
    ]
    return f'<form data-product_variations="{html.escape(json.dumps(state))}"></form>'


def priced_options(out):
    notes = {size: " (sold out)" * (size == out) for size in SIZES}
    options = "".join(f"<option>{s} – ${p}.00{notes[s]}</option>" for s, p in SIZES.items())
    return f"<select name=id>{options}</select>"


SOURCES = {
    "group": group,
    "isVariantOf": pointing,
    "group's id": lambda out: "".join(
        json_ld(**sized(size, out, inProductGroupWithID="N")) for size in SIZES
    ),
    "named offers": lambda out: json_ld(
        [sized(size, out)["offers"] | {"name": f"{NAME} ({size})"} for size in SIZES]
    ),
    "shopify": lambda out: script(
        {
            "title": NAME,
            "variants": [
                {"id": p, "option1": s, "price": p * 100, "available": s != out}
                for s, p in SIZES.items()
            ],
        }
    ),
    "any state": lambda out: script(
        {
            "name": NAME,
            "skus": [
                {"size": s, "price": f"{p}.00", "inStock": s != out} for s, p in SIZES.items()
            ],
        }
    ),
    "woocommerce": woocommerce,
    "priced options": priced_options,
    "surcharges": lambda out: (
        "<select name=size>"
        + "".join(
            f"<option{' disabled' * (s == out)}>{s}{f' (+${p - 80}.00)' * (p > 80)}</option>"
            for s, p in SIZES.items()
        )
        + "</select>"
    ),
    "radio buttons": lambda out: (
        "<fieldset><legend>Größe</legend>"
        + "".join(
            f"<input type=radio name=g id={s} data-price={p}.00{' disabled' * (s == out)}>"
            f"<label for={s}>{s}</label>"
            for s, p in SIZES.items()
        )
        + "</fieldset>"
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_size_keeps_its_label_and_price_when_another_is_shown(source):
    first = read(f"<p class=price>$80.00</p>{SOURCES[source](None)}")
    later = read(f"<p class=price>$90.00</p>{SOURCES[source]('S')}")
    assert offers(first) == {"S*": (80, "InStock"), "M": (90, "InStock"), "L": (99, "InStock")}
    assert offers(later) == {"S": (80, "OutOfStock"), "M*": (90, "InStock"), "L": (99, "InStock")}


@pytest.mark.parametrize("source", [group, pointing])
@pytest.mark.parametrize("size", SIZES)
def test_the_product_keeps_its_group_s_code(source, size):
    product = read(f"<p>${SIZES[size]}.00</p><p>SKU: N-{size}</p>", head=source(sku="N"))
    assert (product.sku, product.stated_price) == ("N", SIZES[size])
    assert {(o.sku, o.gtin) for o in product.offers} == {(f"N-{s}", GTINS[s]) for s in SIZES}


def test_markup_that_is_wrong_about_the_shown_size_prices_no_other():
    select = "<select name=size><option>S<option selected>M<option>L</select>"
    product = read(f"<p class=price>$108.00</p>{select}", head=group())
    assert offers(product) == {
        "S": (None, "InStock"),
        "M*": (108, "InStock"),
        "L": (None, "InStock"),
    }
    assert product.stated_price == 90


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_price_holds_for_all_sizes_until_one_is_chosen(language):
    prompt = f"<option>{phrase('offer.choose', language)}"
    select = f"<p>{phrase('offer.variant', language)}:</p><select>{prompt}<option>41"
    product = read(f"<p>$80.00</p>{select}<option disabled>42</select>")
    assert offers(product) == {"41*": (80, "InStock"), "42": (80, "OutOfStock")}


def test_a_size_is_labelled_with_the_selected_colour():
    colours = "<select name=colour><option>Blue<option selected>Red</select>"
    sizes = "<div class=sizes><button class=active>41</button><button disabled>42</button></div>"
    product = read(f"<p>$80.00</p>{colours}{sizes}")
    assert offers(product) == {"Red / 41*": (80, "InStock"), "Red / 42": (None, "OutOfStock")}


@pytest.mark.parametrize(
    "other",
    [
        "<select name=quantity><option>1<option>2</select>",
        "<select name=id><option>Default Title</select>",
        "<select name=option><option>One-time $80.00<option>Subscribe $72.00</select>",
        "<ul class=attributes><li class=a>Oak</li><li class=a>Oiled</li></ul>",
        "<h2>More offers</h2><div><img src=t.jpg><a href=/p/tray>Oak Tray</a> $12.00</div>",
        "<p>Sold by Kettle &amp; Pine Ltd</p>",
        json_ld([offer(80), offer(80)]),
    ],
)
def test_a_single_offer_has_no_list(other):
    assert read(f"<p class=price>$80.00</p>{other}").offers == []


ROWS = {
    "table": "<table><tr><td>Kit Cellar<td>$75.00<tr><td>Summit<td>$85.00</table>",
    "columns": "<table><tr><th>Price<th>Delivery<th>Seller<tr><td>$75.00<td>Tomorrow<td>Kit Cellar"
    "<tr><td>$85.00<td>Monday<td>Summit</table>",
    "lines": "<ul><li><s>$99.00</s> <b>$75.00</b> + $9.00 shipping. Sold by <a href=/s/1>Kit Cellar"
    "</a><li>$85.00 Sold by Summit</ul>",
    "cards": "<div><div><p>$75.00</p><p>New</p><p>Kit Cellar</p><button>Add to cart</button></div>"
    "<div><p>$85.00</p><p>Free delivery</p><img alt=Summit><button>Buy</button></div></div>",
}
LISTED = {"*": (80, "InStock"), "Kit Cellar": (75, "InStock"), "Summit": (85, "InStock")}


@pytest.mark.parametrize("layout", ROWS)
def test_sellers_in_a_visible_list(layout):
    assert offers(read(f"<div><h2>Other sellers</h2>{ROWS[layout]}</div><p>$80.00</p>")) == LISTED


@pytest.mark.parametrize("language", LANGUAGES)
def test_sellers_in_each_language(language):
    heading, by = (phrase(f"offer.{key}", language) for key in ("other_sellers", "sold_by"))
    rows = f"<p>$75.00 <i>{by} Kit Cellar</i></p><p>$85.00 <i>{by} Summit</i></p>"
    assert offers(read(f"<p>$80.00</p><div><h3>{heading}</h3>{rows}</div>")) == LISTED


@pytest.mark.parametrize(("price", "seller"), [(80, "Kettle & Pine"), (75, "Kit Cellar")])
def test_a_seller_keeps_its_offer_when_it_wins_the_buy_box(price, seller):
    prices = {"Kit Cellar": 75, "Kettle & Pine": 80, "Summit": 75}
    head = json_ld([offer(p, seller={"name": name}, sku=name[0]) for name, p in prices.items()])
    product = read(f"<p>${price}.00</p><p>Sold by {seller}</p>", head=head)
    shown = "" if price == 80 else seller
    expected = {"": 80, "Kit Cellar": 75, "Summit": 75}
    assert offers(product) == {n + "*" * (n == shown): (p, "InStock") for n, p in expected.items()}


def test_a_used_copy_is_not_the_seller_s_new_one():
    rows = "<tr><td>Summit<td>New<td>$85.00<tr><td>Summit<td>Used<td>$40.00"
    product = read(f"<p>$80.00</p><div><h2>Other sellers</h2><table>{rows}</table></div>")
    assert set(offers(product)) == {"*", "Summit", "used by Summit"}


def sale(**days):
    return {"priceType": "https://schema.org/SalePrice", "price": 60, **days}


@pytest.mark.parametrize(
    ("stated", "price", "regular"),
    [
        (offer(80, priceSpecification=sale()), "60.00", "80.00"),
        (offer(80, priceSpecification=sale(validThrough="2025-03-10T23:00")), "60.00", "80.00"),
        (offer(80, priceSpecification=sale(validThrough="2025-03-09")), "80.00", None),
        (offer(80, priceSpecification=sale(validFrom="2025-03-11")), "80.00", None),
        ({"priceSpecification": [sale(), {"price": 80}]}, "60.00", "80.00"),
        ([offer(60, priceValidUntil="2024-03-01"), offer(80)], "80.00", None),
        ([offer(60, validFrom="2025-04-01"), offer(80)], "80.00", None),
        (offer(60, priceValidUntil="2025-03-01"), None, None),
        (offer(80, priceValidUntil="2020-12-31"), "80.00", None),
        (offer(80, priceValidUntil="soon"), "80.00", None),
    ],
)
def test_a_stated_price_holds_on_its_days(stated, price, regular):
    capture = page("", head=json_ld(stated)).capture
    fetched = replace(capture, url=URL, fetched_at=datetime(2025, 3, 10, tzinfo=UTC))
    product = read_product(Document(fetched))
    assert (text(product.price), text(product.regular_price)) == (price, regular)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_refusal_to_sell_to_a_country_is_no_sell_out(language):
    notice = f"<p>{phrase('stock.out', language)} {phrase('stock.region', language)}</p>"
    product = read(f"<p>$80.00</p>{notice}", button="", head=group(out="S"))
    assert {product.availability, *(one.availability for one in product.offers)} == {None}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("key", "tax"), [("gross", "included"), ("net", "excluded")])
def test_tax_at_the_price(language, key, tax):
    assert read(f"<p>$80.00 {phrase(f'price.{key}', language)}</p>").tax == tax


@pytest.mark.parametrize(
    ("shown", "note", "tax"),
    [
        ("", "Prices include VAT", "included"),
        ("", "Prices exclude VAT", "excluded"),
        ("", "Alle Preise inkl. MwSt. zzgl. Versand", "included"),
        (" ex. VAT", "Prices include VAT", "excluded"),
        (" ($66.67 ex. VAT)", "", "included"),
        ("", "Net weight 4 kg", None),
        ("", "", None),
    ],
)
def test_tax_in_a_note(shown, note, tax):
    assert read(f"<p>$80.00{shown}</p>", button=f"<button>Buy</button><p>{note}</p>").tax == tax
