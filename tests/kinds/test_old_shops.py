"""Shops with one title for all pages and no main heading, and pages that only look like shops."""

import pytest

from leadscrawl.config.learning import LearningSettings
from leadscrawl.extraction.reading import read_page
from leadscrawl.kinds.deciding import own_scores, page_kind
from leadscrawl.models.learning import learn_site
from tests.kinds.pages import GOODS, PROSE, bare, framed, marked, tiles
from tests.sites.test_profile import SITE, learn

MENU = "".join(f"<a href='/d{n}.html'>Range {n}</a>" for n in range(50))


def name(number):
    return f"{GOODS[number % 6]} Mark {number}"


def old_page(number):
    body = (
        f"<div><a href='/'>PhotoMart</a><a href='/cart.aspx'>Cart</a>{MENU}</div><div class='c'>"
        f"<span class='hd'>{name(number)}</span><div class='big'>${20 + number}.50</div>"
        f"<input type='image' src='/order.gif'><p>{PROSE['en'] * (1 + number % 3)}</p></div>"
    )
    return bare("PhotoMart - Cameras and more", body, f"{SITE}/show.aspx?id={number}")


def test_a_shop_with_one_title_and_no_headings_is_learned():
    model = learn_site("site.example", [old_page(n) for n in range(12)], LearningSettings())
    product = read_page(old_page(30), model).product
    assert (product.name, str(product.price)) == (name(30), "50.50")


@pytest.mark.parametrize(
    ("main", "head"),
    [
        (
            "<p>6 products</p>" + tiles(6, "<button>Add to basket</button>"),
            marked({"@type": "Product", "name": "Hats", "offers": {"@type": "AggregateOffer"}}),
        ),
        (
            "<p>Sort by price</p>" + tiles(1, "<button>Add to basket</button>"),
            marked({"@type": "Product", "name": GOODS[0], "offers": {"@type": "Offer"}}),
        ),
        (tiles(6), "<meta property='og:type' content='product'>"),
    ],
)
def test_a_small_category_with_product_markup(main, head):
    assert page_kind(framed("Hats", f"<h1>Hats</h1>{main}", head=head)) == "category"


def test_reviews_in_the_markup_do_not_weaken_a_product_page():
    item = {"@type": "Product", "name": "Harrow", "offers": {"@type": "Offer", "price": 42}}
    main = f"<h1>Harrow</h1><p>{PROSE['en']}</p>"
    plain = own_scores(framed("Harrow", main, head=marked(item)))
    review = marked({"@type": "Review", "name": "Harrow"})
    reviewed = own_scores(framed("Harrow", main, head=marked(item) + review))
    assert reviewed["product"] > plain["product"] - 2


@pytest.mark.parametrize(
    ("body", "status", "kind"),
    [
        ("<h1>Estás en la cola</h1><p>Te daremos paso en unos minutos.</p>", 200, "blocked"),
        ("<h1>Hang tight!</h1><p>Your place in line is 4,312.</p>", 200, "blocked"),
        ("<h1>Not Found</h1><p>Your request looks automated.</p>", 404, "blocked"),
        ("<h1>Sorry, we no longer stock this product</h1>" + tiles(3), 200, "gone"),
        ("<h1>Choose your country</h1><a href='/us'>United States</a>", 200, "other"),
    ],
)
def test_a_notice_at_a_product_s_address(body, status, kind):
    assert page_kind(bare("Fellgate", body, f"{SITE}/p/item", status)) == kind


def test_a_price_guide_is_no_shop():
    main = (
        "<h1>Roadster {0}</h1><p class='price'>Price: $2{0},500</p><p>Before tax</p>"
        "<a href='/w'>Warranty</a>"
    )
    item = marked({"@type": "Product", "name": "Roadster"})
    pages = [
        framed(f"Roadster {n}", main.format(n), f"{SITE}/product/{n}", cart=False, head=item)
        for n in range(10)
    ]
    assert {page_kind(page) for page in pages} == {"product"}
    assert learn(pages).category == "other"


def test_dated_entries_of_a_database_are_no_blog():
    rows = "".join(
        f"<tr><td>Part number {n}</td><td>Played by someone</td></tr>" for n in range(30)
    )
    main = "<h1>Film {}</h1><p>12 March 2025</p><p>" + PROSE["en"] + f"</p><table>{rows}</table>"
    pages = [
        framed(f"Film {n}", main.format(n), f"{SITE}/2025/03/film-{n}", cart=False)
        for n in range(10)
    ]
    assert {page_kind(page) for page in pages} == {"article"}
    assert learn(pages).category == "other"
