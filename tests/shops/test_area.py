"""Amounts of other products, and of the site's frame, are never this product's price."""

import pytest

from tests.shops.pages import read, text

PICTURE = '<a href="/p/{0}"><img src="/{0}.jpg"></a>'
LINK = '<a href="/p/{0}">Tray {0}</a>'
PRICE = '<span class="price">$1{0}.00</span>'
OTHERS = {
    "picture and name": f"<div>{PICTURE}{LINK}{PRICE}</div>".format(1),
    "all in a link": f'<a href="/p/1"><b>Tray</b>{PRICE}</a>'.format(1),
    "among its like": "".join(f"<p>{LINK} {PRICE}</p>".format(n) for n in (1, 2)),
    "in a table": "<table>"
    + "".join(f"<tr><td>{LINK}</td><td>{PRICE}</td></tr>".format(n) for n in (1, 2))
    + "</table>",
    "by class": f'<div class="upsells"><h4>Tray</h4>{PRICE}</div>'.format(1),
    "by heading": f"<div><h3>Kunden kauften auch</h3><p>Tray</p>{PRICE}</div>".format(1),
    "in a slide": f'<div class="swiper-slide">{LINK}{PRICE}</div>'.format(1),
    "in the cart": f'<div class="minicart">Tray {PRICE}</div>'.format(1),
}


@pytest.mark.parametrize("kind", OTHERS)
def test_another_product_s_price(kind):
    assert read(f"<div>{OTHERS[kind]}</div>").price is None
    assert text(read(f"<div>{OTHERS[kind]}</div><p>$80.00</p>").price) == "80.00"


@pytest.mark.parametrize(
    "box",
    [
        '<div><b>$80.00</b><a href="/shipping">Shipping</a><a href="/shipping">Details</a></div>',
        '<div><a href="/big.jpg"><img src="/s.jpg"></a><a href="/big.jpg">Zoom</a>$80.00</div>',
        '<div class="recommended-price">$80.00</div>',
        '<div><b>$80.00</b><a href="/klarna"><img src="/k.png"></a></div>',
        '<div><a href="/brand"><img src="/b.png"></a><a href="/brand">Norrby</a><p>$80.00</p>'
        "<p>SKU: N-17</p><input name=qty><p>Norrby Oak Stool</p></div>",
    ],
)
def test_links_in_the_buy_box_do_not_make_it_a_teaser(box):
    assert text(read(box).price) == "80.00"


def test_a_column_that_opens_with_teasers_goes_on_to_the_product_s_details():
    column = (
        "<div><h2>Customers also viewed</h2><p>Tray</p><div><h2>Details</h2>SKU: N-17</div></div>"
    )
    assert read(f"<p>$80.00</p>{column}").sku == "N-17"


def test_a_lone_tile_is_another_product_unless_there_is_a_buy_button():
    box = '<div><a href="/p/tray">Norrby</a><span class="tarif">76,95 €</span></div>'
    assert read(box, button="").price is None
    assert text(read(box).price) == "76.95"


def test_another_seller_s_stock_is_not_the_product_s():
    row = "<table><tr><td>Seller</td><td>New</td><td>2 days</td><td>Out of stock</td></tr></table>"
    assert read(f"<p>$80.00</p>{row}", button="").availability is None


def test_a_buy_box_with_a_tiles_class_may_stand_below_a_data_sheet():
    sheet = "".join(f"<li>Fact {letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    box = '<div class="product-card"><img src="/seal.png"><b class="price">$80.00</b></div>'
    assert text(read(f"<ul>{sheet}</ul>{box}").price) == "80.00"
