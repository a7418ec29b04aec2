"""Amounts in every style of writing, however tags cut them up."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html.document import Document
from leadscrawl.records.base import MAX_MONEY
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.shops.money.numbers import stated_values


def found(html):
    return [str(amount) for amount in amounts(Document.from_html(html))]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$1,299.00", "1299.00 $"),
        ("1.299,00 €", "1299.00 €"),
        ("1&nbsp;299,00&nbsp;Kč", "1299.00 Kč"),
        ("1\u202f299 ₽", "1299.00 ₽"),
        ("CHF 1’149.–", "1149.00 CHF"),
        ("Fr. 1'149.50", "1149.50 Fr."),
        ("₹1,29,999", "129999.00 ₹"),
        ("Rp 1.299.000", "1299000.00 Rp"),
        ("$ 12.990", "12990.00 $"),
        ("KWD 12.500", "12.50 KWD"),
        ("£0.125", "0.125 £"),
        ("1.299,- €", "1299.00 €"),
        ("499,-", "499.00"),
        ("1 499:-", "1499.00 :-"),
        ("49:90 kr", "49.90 kr"),
        (",75 €", "0.75 €"),
        ("$.99", "0.99 $"),
        ("Rs.499", "499.00 Rs."),
        ("kr.49,95", "49.95 kr."),
        ("<b>75p</b>", "0.75 £"),
        ("99¢", "0.99 $"),
        ("74€95", "74.95 €"),
        ("74 € 95", "74.95 €"),
        ("74<sup>95</sup> €", "74.95 €"),
        ("74<sup>€95</sup>", "74.95 €"),
        ("74<sup>,95 €</sup>", "74.95 €"),
        ("<b>74</b><sup>€</sup><sup>95</sup>", "74.95 €"),
        ("$74⁹⁵", "74.95 $"),
        ("<sup>$</sup>1,074<sup>95</sup>", "1074.95 $"),
        ("<b>$</b><b>19<i>.</i></b><b>99</b>", "19.99 $"),
        ('<div>€</div><div>74</div><div class="cents">95</div>', "74.95 €"),
        ("<b>1 074,</b> <sup>95</sup> <small>zł</small>", "1074.95 zł"),
        ('€ <span class="n">1</span>&nbsp;<span class="n">299</span>', "1299.00 €"),
        ("١٬٢٣٤٫٥٠ ر.س", "1234.50 ر.س"),
        ("۱۲۵,۰۰۰ تومان", "125000.00 تومان"),
        ("￥１４，８００", "14800.00 ¥"),
        ("৳ ১,২৫০", "1250.00 ৳"),
        ("1万2800円", "12800.00 円"),
        ("39,000원", "39000.00 원"),
        ("\u200f129.90\u00a0\u200f₪", "129.90 ₪"),
        ("$20 CAD", "20.00 CAD"),
        ("R 1 299.00", "1299.00 R"),
        ("3 packs from $120", "120.00 $"),
        ("Size 42 $97.30", "97.30 $"),
        ("<i>4</i> <b>299 €</b>", "299.00 €"),
        ('<p class="price">89.50</p>', "89.50"),
    ],
)
def test_one_amount(html, expected):
    assert found(html) == [expected]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("139,00 € 97,30 €", ["139.00 €", "97.30 €"]),
        ("€ 10 € 20", ["10.00 €", "20.00 €"]),
        ("<s>120 €</s><b>95 €</b>", ["120.00 €", "95.00 €"]),
        ("<s>$120</s><b>$95</b>", ["120.00 $", "95.00 $"]),
        ("10–20 €", ["10.00 €", "20.00 €"]),
        ("$10–20", ["10.00 $", "20.00 $"]),
        ("<p>74 €</p><p>12</p><p>reviews</p>", ["74.00 €"]),
        ("<b>$74</b><span>25% off</span>", ["74.00 $"]),
        ("74 € 12 Bewertungen", ["74.00 €"]),
    ],
)
def test_neighbouring_numbers_stay_apart(html, expected):
    assert found(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "205/55 R16 tyre",
        "Full HD 1080p",
        "Model TL205 camera",
        "$0.00",
        "4.50 of 5",
        "$" + "9" * 30,
    ],
)
def test_no_amount(html):
    assert found(html) == []


def test_three_decimals_are_told_from_thousands_by_the_other_amounts():
    assert found("<p>$1.299</p><p>$1.45</p><p>$1.60</p>")[0] == "1.299 $"
    assert found("<p>$1.299</p><p>$14.500</p>")[0] == "1299.00 $"


@pytest.mark.parametrize(
    ("stated", "readings"),
    [
        (612.5, ["612.50"]),
        ("215.000", ["215.00", "215000.00"]),
        ("1,299.00", ["1299.00"]),
        ("26,00 €", ["26.00"]),
        (19.990000000000002, ["19.99"]),
        *((nothing, []) for nothing in ("0.00", -5, "", "NaN", True, None, 1e30, float("inf"))),
    ],
)
def test_stated_values(stated, readings):
    assert [str(value) for value in stated_values(stated)] == readings


@given(
    st.integers(1, 10**10),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ","), ("", ".")]),
    st.sampled_from(["€{}", "{} €", "EUR {}", "<b>{}</b> <i>€</i>"]),
)
def test_any_written_amount_is_read_back(cents, separators, form):
    written = f"{cents // 100:,}".replace(",", separators[0]) + f"{separators[1]}{cents % 100:02}"
    assert [a.value for a in amounts(Document.from_html(form.format(written)))] == [
        Decimal(cents) / 100
    ]


PIECES = [
    "1",
    "00",
    "999",
    ".",
    ",",
    " ",
    "-",
    "€",
    "$",
    "kr",
    "万",
    "٣",
    "²",
    "<sup>",
    "</sup>",
    "<p>",
    "\x03",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_only_amounts_that_can_be_stored(pieces):
    for amount in amounts(Document.from_html("".join(pieces))):
        assert 0 < amount.value < MAX_MONEY
        assert amount.texts
