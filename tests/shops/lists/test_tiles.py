from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.shops.lists.learning import learn_lists
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.lists.tiles import read_tiles
from leadscrawl.shops.product import Product
from tests.kinds.pages import GOODS, framed

SITE = "https://site.example"
BUY = "<form action=/cart/add><button>Add to basket</button></form>"
LINK = "<img src=/{n}.jpg><a href=/p/{n}>{name}</a>"
EXPECTED = [(name, Decimal(20 + n)) for n, name in enumerate(GOODS)]


def boxes(tile):
    return [tile.format(n=n, name=name, p=20 + n, was=40 + n) for n, name in enumerate(GOODS)]


def page(main):
    return framed("Gear", f"<h1>Gear</h1><p>Free delivery over £50.00</p>{main}", f"{SITE}/gear")


def listed(inside):
    return page("<ul>" + "".join(boxes(f"<li class=card>{inside}</li>")) + "</ul>")


def read(document, model=None):
    return [(e.product.name, e.product.price) for e in read_tiles(document, model)]


@pytest.mark.parametrize(
    "inside",
    [
        LINK + "<span class=price>£{p}.00</span>",
        "<a href=/p/{n}><img src=/{n}.jpg><h2>{name}</h2><span>{p},00 €</span></a>",
        "<a href=/b/{n} class=brand>Maker {n}</a>" + LINK + "<p>{p}.00 CHF</p>" + BUY,
        LINK + "<div><p>{p},00 € inkl. MwSt., zzgl. <a href=/versand>Versand</a></p></div>",
        LINK + "<p>£{p}.00</p><p>£{was}.00 / kg</p><p>or £3.00 a month</p>",
        LINK
        + "<p>£1{n}.00 ex VAT</p><p>£{p}.00 inc. VAT</p><p hidden>£99.00</p>".replace(
            "£1{n}", "£19"
        ),
        "<a href=/p/{n}><img alt='{name}' src=/{n}.jpg></a><p>£{p}.00</p>",
        "<h3>{name}</h3><p>£{p}.00</p><a href=/p/{n}>Details</a>",
        "<a href=/p/{n} title='{name}'>Mo...</a><p>£{p}.00</p>".replace("Mo...", "{name:.4}..."),
    ],
)
def test_a_tile_gives_its_name_link_and_price(inside):
    assert read(listed(inside)) == EXPECTED
    assert [e.url for e in read_tiles(listed(inside))] == [f"{SITE}/p/{n}" for n in range(6)]


@pytest.mark.parametrize(
    "prices",
    [
        "<del>£{was}.00</del> <ins>£{p}.00</ins>",
        "<p>£{p}.00</p><p>Was £{was}.00</p><p>Save £20.00</p>",
        "<p class=old-price>£{was}.00</p><p class=price>£{p}.00</p>",
    ],
)
def test_a_former_price_is_no_price(prices):
    document = listed("<a href=/p/{n}><h3>{name}</h3>" + prices + "</a>")
    first = read_tiles(document)[0].product
    assert (first.price, first.regular_price, first.currency) == (20, 40, "GBP")
    assert document.root.xpath(first.evidence["price"].path)[0].text == "£20.00"


@pytest.mark.parametrize("prices", ["£{p}.00 - £{was}.00", "From £{p}.00", "<p>£{p}<p>£{was}"])
def test_an_unclear_price_waits_for_the_product_pages_to_explain_it(prices):
    document = listed(f"{LINK}<div>{prices}</div>")
    assert read(document) == [(name, None) for name in GOODS]
    products = {f"{SITE}/p/{n}": Product(price=Decimal(20 + n)) for n in range(3)}
    assert read(document, learn_lists([document], products)) == EXPECTED


def test_what_the_product_pages_contradict_is_withheld():
    document = listed(LINK + "<p>${p}.00</p>" + BUY)
    products = {
        f"{SITE}/p/{n}": Product(price=Decimal(30 + n), availability="OutOfStock", currency="CAD")
        for n in range(3)
    }
    model = learn_lists([document], products)
    assert ListModel.model_validate_json(model.model_dump_json()) == model
    values = {(e.product.price, e.product.availability) for e in read_tiles(document, model)}
    assert (values, model.currency) == ({(None, None)}, "CAD")


@given(st.integers(1, 6), st.sets(st.integers(0, 5), max_size=3), st.sampled_from(["div", "td"]))
def test_in_any_grid_no_product_takes_its_neighbours_price(width, unpriced, tag):
    cells = boxes(f"<{tag}>{LINK}<b>£{{p}}.00</b></{tag}>")
    for n in unpriced:
        cells[n] = cells[n].replace(f"£{20 + n}.00", "Sold out")
    row = {"div": "div", "td": "tr"}[tag]
    rows = "".join(f"<{row}>{''.join(cells[n : n + width])}</{row}>" for n in range(0, 6, width))
    found = read(page(f"<table>{rows}</table>" if tag == "td" else rows))
    assert [one for one in found if one[1]] == [EXPECTED[n] for n in range(6) if n not in unpriced]


def test_stock_is_told_by_words_and_buttons_but_not_by_a_badge_on_every_tile():
    tiles = boxes("<div>" + LINK + "<p>£{p}.00</p>@</div>")
    marks = [BUY, "<p>Sold out</p>", "<button disabled>Add to basket</button>", BUY + "Sold out"]
    found = read_tiles(page("".join(t.replace("@", m) for t, m in zip(tiles, marks, strict=False))))
    assert [e.product.availability for e in found] == ["InStock", "OutOfStock", None, None]
    badged = read_tiles(listed(LINK + "<p>£{p}.00</p><span>Sold out</span>"))
    assert {e.product.availability for e in badged} == {None}


@pytest.mark.parametrize(
    "tile",
    [
        "<div><img src=/{n}.jpg><h3>{name}</h3><span>£{p}.00</span></div>",
        "<div><h3>{name}</h3><p>Made on the hill.</p><span>£{p}.00</span>" + BUY + "</div>",
        "<tr><td>{name}</td><td>£{p}.00</td><td>" + BUY + "</td></tr>",
    ],
)
def test_a_shop_without_product_pages(tile):
    document = page("<table>" * tile.startswith("<tr") + "".join(boxes(tile)))
    entries = read_tiles(document)
    assert read(document) == EXPECTED
    assert (len({e.key for e in entries}), {e.url for e in entries}) == (6, {None})
    assert read(document, ListModel(has_product_pages=True)) == []


def test_delivery_rates_and_the_cart_list_no_products():
    rates = "<table>" + "".join(boxes("<tr><td>Zone {name}</td><td>£{p}.00</td></tr>")) + "</table>"
    cart = "<div class=mini-cart>" + "".join(boxes(f"<p>{LINK} £{{p}}.00</p>")) + "</div>"
    assert read(page(rates + cart)) == []


def test_a_product_listed_twice_at_two_prices_has_none():
    tiles = boxes("<div>" + LINK + "<p>£{p}.00</p></div>")
    found = read(page("".join([*tiles, tiles[0].replace("£20", "£25"), tiles[1]])))
    assert found == [(GOODS[0], None), *EXPECTED[1:]]
