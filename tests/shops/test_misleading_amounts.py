"""Amounts that look like the price, or like another number than they are."""

from decimal import Decimal

import pytest

from tests.shops.pages import json_ld, offer, read

PRICE = '<p class="price">$64.00</p>'


def priced(amount):
    return f'<span class="price">{amount}</span>'


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("₹ 1.2 Lakh", "120000"),
        ("Rs. 1.25 Cr*", "12500000"),
        ("₹ 8.5 <span>Lakh</span>", "850000"),
        ("Rs. 5.99 - 9.50 Lakh", "599000"),
        ("₹ 95,000 - ₹ 1.2 Lakh", "95000"),
        ("1,2 млн ₽", "1200000"),
        ("Rp 1,5 juta", "1500000"),
        ("$50.00 CR", "50"),
        ("₹ 450 lace", "450"),
        ("$64.00 <b>Million Dollar range</b>", "64"),
        ("1,899 €/l", "1.899"),
        ("<b>1,899 €</b> / Liter", "1.899"),
        ("1.899 €/l", "1899"),
        ("1,899 €", "1899"),
        ('$24<span class="cents">9</span>', "24.9"),
        ("<span>24,</span><span>9</span> €", "24.9"),
        ("$24<sup>1</sup>", "24"),
    ],
)
def test_the_size_of_a_number(shown, price):
    assert read(f'<p class="price">{shown}</p>').price == Decimal(price)


@pytest.mark.parametrize(
    ("other", "role", "value"),
    [
        (f"Get {priced('$50')} off: pay {priced('$14')}", "coupon", 14),
        ("Get $50 off: pay $14", "coupon", 14),
        (f"Get {priced('$50')} off instantly: pay $14.00 upon approval", "coupon", 14),
        (f"{priced('$54.00')} when you open a store card", "coupon", 54),
    ],
)
def test_a_card_offer_is_not_the_price(other, role, value):
    product = read(f"<p>{other}</p>{PRICE}")
    assert (product.price, product.other_prices[role]) == (64, value)


@pytest.mark.parametrize("bid", [f"Current bid: {priced('$12.00')}", f"{priced('$12.00')} 3 bids"])
def test_a_bid_gives_way_only_to_a_price_to_buy_at_once(bid):
    product = read(f"<p>{bid}</p><p>Buy it now: {priced('$64.00')}</p>")
    assert (product.price, product.other_prices["bid"]) == (64, 12)
    assert read(f"<p>{bid}</p><p>Your maximum</p><p>$13.00</p>").price == 12


def test_a_piece_gives_way_to_its_pack():
    product = read(f"<p>{priced('$0.25')}/each</p><p>{priced('$12.00')} pack of 48</p>")
    assert (product.price, product.other_prices["unit"]) == (12, Decimal("0.25"))


def test_a_piece_that_is_sold_alone_is_the_price():
    assert read(f"<p>{priced('$12.00')}/each</p><p>$130.00 case of 12</p>").price == 12


def test_an_amount_moved_off_the_screen_is_not_the_price():
    assert (
        read(f'<p class="price" style="position:absolute; left:-9999px">$9.99</p>{PRICE}').price
        == 64
    )


@pytest.mark.parametrize(("name", "sku"), [("Norrby Oak Stool W8", None), ("Norrby W9", "S-20")])
def test_markup_for_another_model_lends_nothing(name, sku):
    head = json_ld(offer("20.00", stock="OutOfStock"), name=name, sku="S-20")
    product = read(PRICE, head=head, heading="<h1>Norrby Oak Stool W9</h1>")
    assert (product.price, product.sku) == (64, sku)
    assert sku or product.availability == "InStock"


def test_the_markup_bears_out_one_digit_of_cents():
    shown = '<p class="price">12<span>€</span><span>5</span></p>'
    assert read(shown, head=json_ld(offer(12.5, "EUR"))).price == Decimal("12.5")


def test_a_label_holds_for_both_copies_of_an_amount_written_for_screen_readers():
    product = read(
        "<p>$49.00</p><div>List price: <span class=price><span class=sr-only>$64.00</span>"
        "<span aria-hidden=true>$64.00</span></span></div>"
    )
    assert (product.price, product.regular_price) == (Decimal(49), Decimal(64))


def test_a_price_that_repeats_a_struck_amount_is_still_the_price():
    assert read(f"<s>$64.00</s>{priced('$64.00')}").price == Decimal(64)


@pytest.mark.parametrize(("checked", "price"), [(None, 57), (2, 87)])
def test_of_priced_options_the_first_is_the_default_unless_another_is_chosen(checked, price):
    prices = ("57.00", "72.00", "87.00")
    story = "".join(f"<p>Chapter {name}</p>" for name in "abcdefghijklmnopqrstuvwxyz" * 2)
    options = "".join(
        f"<div aria-checked={str(n == checked).lower()}><p>Plan</p>{priced(f'${p}')}</div>"
        for n, p in enumerate(prices)
    )
    head = json_ld([offer(amount) for amount in prices])
    assert read(story + options, head=head).price == Decimal(price)


@pytest.mark.parametrize(
    ("line", "price"), [("Call for price", None), ("Large orders: call for pricing", Decimal(64))]
)
def test_an_amount_after_price_on_request_is_not_the_price(line, price):
    assert read(f"<p>{line}</p><p>Cushion</p>{PRICE}").price == price


@pytest.mark.parametrize(
    ("line", "price"),
    [
        ('<p class="price">Free</p>', None),
        ('<div class="buy_price"><b>Free To Play</b></div>', None),
        ('<p class="preis">Kostenlos</p>', None),
        ('<p>Delivery: <b class="price">Free</b></p>', Decimal(64)),
        ('<p class="price"><b>Free</b> shipping</p>', Decimal(64)),
        ('<p class="price"><b>Free</b> gift with each order</p>', Decimal(64)),
        ('<p class="shipping-price">Free</p>', Decimal(64)),
        ('<p>Size: <b class="option">Free</b></p>', Decimal(64)),
    ],
)
def test_a_free_product_does_not_take_the_price_of_its_extra(line, price):
    assert read(f"{line}<p>Cushion</p>{PRICE}").price == price


@pytest.mark.parametrize(
    "body",
    [
        f"<p>For</p><p>{priced('$64.00')}</p><p>Pegs</p><p>$9.00</p>",
        f"<p class=normal>{priced('$64.00')}</p><p>{priced('$6.40')} / 1 Paar</p>",
        f"<p>(<b class=amount itemprop=reviewCount content=86>86</b>)</p>{priced('$64.00')}",
        f"<ul><li><input type=checkbox>Assembly {priced('$19.00')}</ul>{priced('$64.00')}",
    ],
    ids=["for", "a unit in no lexicon", "a count", "an extra"],
)
def test_other_numbers_leave_the_price_alone(body):
    assert read(body).price == 64


def test_an_amount_far_below_the_markups_is_doubt_and_no_sale():
    body = f"<s>$499.00</s>{'<p>Oak</p>' * 6}{priced('$60.00')}"
    assert read(body, head=json_ld(offer("499.00"))).price in (None, 499)
