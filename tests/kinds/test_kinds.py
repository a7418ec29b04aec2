import subprocess
import sys
from pathlib import Path

import pytest

from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import page_kind
from tests.kinds.pages import (
    PROSE,
    STORIES,
    bare,
    framed,
    marked,
    offer,
    story,
    teasers,
    tiles,
)

SHOE = {"@type": "Product", "name": "Harrow Trail Shoe", "offers": {"@type": "Offer", "price": 42}}
RELATED = "<section><h2>You may also like</h2>{}</section>"
BUY = "<button>Add to basket</button>"
POSTS = "".join(
    f"<div class='post'><h2><a href='/p{n}'>{title}</a></h2><p>{n + 1} May 2024</p>"
    + f"<p>{PROSE['en']}</p>" * 4
    + "</div>"
    for n, title in enumerate(STORIES)
)


def paper(title, main, path="/a/harrow", **rest):
    return framed(title, main, f"https://site.example{path}", ["News", "Sport"], cart=False, **rest)


PAGES = {
    "product": {
        "plain": lambda: framed("Harrow Trail Shoe", offer()),
        "among many tiles": lambda: framed("Harrow", offer() + RELATED.format(tiles(24, BUY))),
        "with a long description": lambda: framed("Harrow", offer() + f"<p>{PROSE['en']}</p>" * 20),
        "sold out, with only markup": lambda: framed(
            "Harrow Trail Shoe", "<h1>Harrow Trail Shoe</h1>" + tiles(), head=marked(SHOE)
        ),
        "sold out, without markup": lambda: framed(
            "Harrow Trail Shoe", offer(button="Sold out") + RELATED.format(tiles(3))
        ),
        "with a price on request": lambda: framed(
            "Harrow Trail Shoe",
            offer(price="Price on request", button="Ask for a quote", text="SKU: HT-2")
            + RELATED.format(tiles(3)),
        ),
        "in a language without a word list": lambda: framed(
            "Jalats Harrow",
            offer("Jalats Harrow", "42,00 €", "Pista kotti", "Kerge ja vastupidav."),
        ),
        "in Japanese": lambda: bare(
            "登山靴", offer("登山靴", "4,200円", "カートに入れる", PROSE["ja"])
        ),
        "in a catalogue without prices": lambda: bare(
            "Рюкзак Harrow купить недорого",
            f"<h1>Рюкзак Harrow</h1><h2>Описание</h2><p>{PROSE['ru']}</p><h2>Характеристики</h2>"
            "<table><tr><td>Вес<td>1 кг<tr><td>Объём<td>40 л</table>",
        ),
        "saved without its address": lambda: bare("Harrow", offer(), "file:///index.html"),
        "under a collection": lambda: framed(
            "Harrow", offer(), "https://site.example/collections/2024/products/harrow"
        ),
    },
    "category": {
        "plain": lambda: framed("Hats", "<h1>Hats</h1>" + tiles()),
        "with buttons": lambda: framed("Hats", "<h1>Hats</h1>" + tiles(4, BUY)),
        "of one product": lambda: framed("Hats", "<h1>Hats</h1><p>1 product</p>" + tiles(1, BUY)),
        "with a price filter": lambda: framed(
            "Hats", "<h1>Hats</h1><label>Sort by</label><p>£10 – £50</p>" + tiles(12, BUY)
        ),
        "with every tile marked up": lambda: framed(
            "Hats",
            "<h1>Hats</h1>" + tiles(),
            head=marked([{**SHOE, "name": f"Hat {n}"} for n in range(6)]),
        ),
        "marked up as one product": lambda: framed(
            "Hats", "<h1>Hats</h1>" + tiles(12), head=marked({**SHOE, "name": "Hats"})
        ),
        "in German, with a text below": lambda: framed(
            "Mützen", "<h1>Mützen</h1>" + tiles(8, money="{},95 €") + f"<p>{PROSE['de']}</p>" * 4
        ),
        "search results": lambda: framed(
            "Search", "<h1>Search results for: hat</h1>" + tiles(), "https://site.example/?q=hat"
        ),
    },
    "article": {
        "undated": lambda: paper(STORIES[0], story(date="")),
        "brief": lambda: paper(STORIES[0], story(paragraphs=1)),
        "above many teasers": lambda: paper(STORIES[0], story(paragraphs=3) + teasers() * 2),
        "on a shop's blog": lambda: framed(
            STORIES[1], story(STORIES[1]) + tiles(3, BUY), "https://site.example/blogs/news/tents"
        ),
        "a review with product markup": lambda: paper(
            "Harrow Trail Shoe review",
            story("Harrow Trail Shoe review") + "<p>£42.00</p><a href='//b.example/1'>Buy now</a>",
            head=marked([SHOE, {"@type": "Article", "headline": "Harrow Trail Shoe review"}]),
        ),
        "in a wrapper named after a sidebar": lambda: paper(
            STORIES[0],
            f"<h1>{STORIES[0]}</h1><div class='with-sidebar'>{story('', paragraphs=5)}</div>"
            + teasers(),
        ),
        "named after a year": lambda: paper("1936", story("1936"), "/blog/2010/04/12/1936.html"),
        **{
            f"in {code}": lambda code=code: paper(PROSE[code][:40], story(PROSE[code][:40], code))
            for code in PROSE
        },
    },
    "listing": {
        "a section front": lambda: paper("Business", "<h1>Business</h1>" + teasers(), "/business/"),
        "long teasers in French": lambda: paper(
            "Économie", "<h1>Économie</h1>" + teasers(PROSE["fr"]), "/economie/"
        ),
        "marked up as an article": lambda: paper(
            "Business",
            "<h1>Business</h1>" + teasers(),
            "/business/",
            head="<meta property='og:type' content='article'>"
            + marked([{"@type": "NewsArticle", "headline": title} for title in STORIES]),
        ),
        "bare headlines": lambda: paper(
            "Latest",
            "<h1>Latest</h1><ul>"
            + "".join(f"<li><a href='/s/{n}'>{t}</a></li>" for n, t in enumerate(STORIES * 2))
            + "</ul>",
            "/latest",
        ),
        "whole posts on a front page": lambda: paper("Notes", POSTS, "/"),
        "whole posts in a section": lambda: paper("Notes", "<h1>Notes</h1>" + POSTS, "/notes/"),
        "a month with one post": lambda: paper("June 2018", story(), "/2018/06/"),
        "a tag": lambda: paper("Tag: tents", "<h1>Tag: tents</h1>" + POSTS, "/tag/tents/"),
    },
    "other": {
        "a cart": lambda: framed("Your basket", "<h1>Your basket</h1>" + tiles(2) + "<p>£25.00"),
        "terms": lambda: framed("AGB", story("Allgemeine Geschäftsbedingungen", "de", "")),
        "about": lambda: paper("About us", story("About us", date=""), "/about"),
        "a login": lambda: framed("Sign in", "<h1>Sign in</h1><input type='password'>"),
        "a quick view": lambda: bare("Harrow", offer(), attributes="class='product-quick_view-45'"),
        "empty": lambda: bare("", ""),
    },
}


@pytest.mark.parametrize(("kind", "case"), [(k, case) for k in PAGES for case in PAGES[k]])
def test_a_page_of_an_unknown_site(kind, case):
    assert page_kind(PAGES[kind][case]()) == kind


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("shops/hard_pages/oakhollowgear.html", "gone"),
        ("shops/hard_pages/fellgate.html", "product"),
        ("kinds/hard_pages/bot-check.html", "blocked"),
        ("kinds/hard_pages/consent-wall.html", "blocked"),
        ("kinds/hard_pages/section-front.html", "listing"),
    ],
)
def test_hard_pages(path, kind):
    html = (Path(__file__).parents[1] / path).read_text(encoding="utf-8")
    assert page_kind(Document.from_html(html, "https://site.example/a/b")) == kind


def test_the_shipped_model_needs_no_scikit_learn():
    code = (
        "import sys; from leadscrawl.html.document import Document;"
        "from leadscrawl.kinds.deciding import page_kind;"
        f"print(page_kind(Document.from_html({offer()!r}, 'https://a.example/p/1')),"
        "'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "product False\n"


@pytest.mark.parametrize(
    "body",
    [
        "<p>We are counting our stock. See you tomorrow!</p>",
        "<header><a href=/cart>Basket (0)</a></header><img src=logo.png><p>Back soon.</p>",
    ],
)
def test_a_notice_without_a_heading_is_no_product(body):
    html = f"<title>Tarn Outfitters</title>{body}"
    assert page_kind(Document.from_html(html, "https://a.example/p/fell-boot")) != "product"


def test_a_search_with_one_result_is_no_product():
    tile = "<div><img src=1.jpg><a href=/p/1>Fell Boot</a><span class=price>£40.50</span></div>"
    html = f"<title>Results</title><a href=/cart>Basket</a><h1>Results</h1>{tile}"
    assert page_kind(Document.from_html(html, "https://a.example/find?q=501234")) == "category"


def test_accessories_without_links_make_no_list_of_a_products_page():
    extras = "".join(
        f"<div><img src={n}.jpg><h3>Strap {n}</h3><b>£{n}.50</b><button>Add to bag</button></div>"
        for n in range(3, 6)
    )
    story = "<p>It is light, has a firm grip, and is made for long days on the hill.</p>" * 6
    own = "<p class=price>£140.50</p><form><button>Add to basket</button></form>"
    html = f"<title>Fell Boot</title><h1>Fell Boot</h1><div>{extras}</div>{own}{story}"
    assert page_kind(Document.from_html(html, "https://a.example/p/fell-boot")) == "product"
