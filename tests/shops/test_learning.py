"""Name and price as roles of a wrapper's fields, cross-checked over a shop's pages."""

from decimal import Decimal

import pytest

from leadscrawl.html.document import Document
from leadscrawl.shops.learning import learn_shop
from leadscrawl.shops.model import ShopModel
from leadscrawl.shops.reading import read_product
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template
from leadscrawl.wrappers.model import Sample

WOODS = [
    "Oak",
    "Ash",
    "Elm",
    "Birch",
    "Beech",
    "Pine",
    "Yew",
    "Larch",
    "Alder",
    "Maple",
    "Rowan",
    "Hazel",
]


def page(number, price=None, extra="", title=None):
    name = f"{WOODS[number % len(WOODS)]} Stool {number}"
    price = f'<span class="a">${20 + number}.50</span>' if price is None else price
    return Document.from_html(
        f'<html lang="en-CA"><title>{title or name}</title><nav><a href="/">Home</a>'
        f'<a href="/all">All stools</a></nav><div class="page"><h2 class="t">{name}</h2>'
        f'<div class="lead">{extra}</div><div class="p">{price}</div><button>Add to cart</button>'
        f'<p class="d">Stool number {number} is made of wood.</p>'
        f'<p class="e">A matching peg costs <b>${number + 1}.10</b></p>'
        f"{'<p>Made in small batches.</p>' * 60}"
        f"<table><tr><th>SKU</th><td>ST-{number}00</td></tr></table></div><footer>Help</footer>",
        f"https://shop.example/p/{number}",
    )


def sale(number):
    return page(number, f'<s><span class="a">${90 + number}.00</span></s><em>${number + 9}.00</em>')


@pytest.fixture(scope="module")
def shop():
    pages = [*map(page, range(9)), *map(sale, range(9, 12))]
    templates = learn_templates(pages)
    model = learn_shop([Sample(p, match_template(p, templates)) for p in pages])
    model = ShopModel.model_validate_json(model.model_dump_json())

    def read(document):
        return read_product(document, model, match_template(document, templates))

    read.model = model
    return read


def test_the_roles_are_fields_of_the_wrapper(shop):
    product = shop(page(30))
    assert (product.name, product.price, product.sku) == (
        "Yew Stool 30",
        Decimal("50.50"),
        "ST-3000",
    )
    assert {product.evidence[field].method for field in ("name", "price", "sku")} == {"wrapper"}
    assert shop.model.currency == "CAD"


def test_on_sale_the_price_is_in_another_field(shop):
    product = shop(sale(30))
    assert (product.price, product.regular_price) == (39, 120)


def test_the_model_puts_right_a_page_that_misleads_the_rules(shop):
    document = page(30, extra='<p class="price">$5.00</p><p>is what oiling costs</p>')
    assert read_product(document).price == 5
    assert shop(document).price == Decimal("50.50")


def test_a_page_without_its_price_gets_no_other_amount(shop):
    assert shop(page(30, price="")).price is None


@pytest.mark.parametrize(
    "price",
    [
        '<span class="a" style="text-decoration:line-through">$99.00</span><b>$44.00</b>',
        '<span class="a">$99.00</span><span class="b">$44.00</span>',
        '<span class="a">$4.00 a month</span><p>$44.00</p>',
        '<span class="a">Free delivery</span><p>$44.00</p>',
    ],
)
def test_a_field_that_now_holds_something_else_is_not_believed(shop, price):
    assert shop(page(30, price)).price == 44


def test_after_a_redesign_the_page_rules_take_over(shop):
    redesigned = Document.from_html(
        '<title>Elm Stool</title><main><h1>Elm Stool</h1><ul><li class="a">Delivery: $6.00</li>'
        "<li>$44.00</li></ul><button>Add to cart</button></main>"
    )
    product = shop(redesigned)
    assert (product.name, product.price, product.currency) == ("Elm Stool", 44, "CAD")


def test_one_page_teaches_no_role():
    pages = [*map(page, range(9))]
    assert (
        learn_shop([Sample(pages[0], match_template(pages[0], learn_templates(pages)))]).roles == {}
    )


def test_a_price_too_far_to_trust_on_one_page_is_trusted_over_many():
    def plain(number):
        rows = "".join(f"<tr><td>Part {n}</td><td>{n + number} cm</td></tr>" for n in range(30))
        return Document.from_html(
            f"<title>Stool {number}</title><h1>Stool {number}</h1><table>{rows}</table>"
            f"<center>Take it home: <b>${20 + number}.50</b></center>"
        )

    pages = [*map(plain, range(10))]
    templates = learn_templates(pages)
    model = learn_shop([Sample(p, match_template(p, templates)) for p in pages])
    unseen = plain(30)
    assert read_product(unseen).price is None
    assert read_product(unseen, model, match_template(unseen, templates)).price == Decimal("50.50")
