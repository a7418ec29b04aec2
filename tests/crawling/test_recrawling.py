from types import SimpleNamespace

import pytest

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.offers import Change
from tests.crawling.web import (
    FakeSite,
    article,
    crawl,
    expected_prices,
    links,
    name_of,
    page,
    product,
    redirect,
    shop,
)

DAY = 86400


def news(numbers, edited=()):
    stories = {f"/news/story-{n}": article(n) for n in numbers}
    items = "".join(
        f'<entry><link href="/news/story-{n}"/>'
        f"<updated>{'2999' if n in edited else '2001'}-01-01T00:00:00Z</updated></entry>"
        for n in numbers
    )
    head = '<link rel="alternate" type="application/atom+xml" href="/atom">'
    home = page(links(*(f"/topic/{n}" for n in range(8)), *list(stories)[:6]), head)
    return {"/": home, "/atom": f"<feed>{items}</feed>", "*": page("<p>Topics</p>")} | stories


@pytest.fixture(scope="module")
def second(web, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recrawl")
    store, paper = web.site("store", shop(8)), web.site("paper", news(range(6)))
    assert crawl(folder, [store, paper]).code == 0
    store.pages |= {
        "/": page(links("/about", "/products/item-8")),  # it links to no known product any more
        "/about": page("<p>About us</p>"),
        "/products/item-1": product(1, "9.00"),
        "/products/item-3": redirect("/products/renamed"),
        "/products/renamed": product(3),
        "/products/item-4": redirect("/"),
        "/products/item-8": product(8),
    }
    del store.pages["/products/item-2"]
    paper.pages = news(range(7), edited=[4])
    store.log.clear()
    paper.log.clear()
    (folder / "leadscrawl.toml").write_text("[crawl]\nconcurrency = 1\n")
    crawled = crawl(folder, [store, paper], **{SHIFT_VARIABLE: str(DAY)})
    prices, seen = crawled.prices(store), FakeSite(store.name, {}, store.log.copy())
    third = crawl(folder, [store], **{SHIFT_VARIABLE: str(2 * DAY)})  # which confirms the losses
    return SimpleNamespace(prices=prices, store=seen, paper=paper, third=third)


def test_known_products_are_asked_for_first_though_nothing_links_to_them(second):
    pages = [path for path in second.store.paths if "item-" in path or path == "/about"]
    assert sorted(pages[:8]) == [f"/products/item-{n}" for n in range(8)]


def test_an_unchanged_product_costs_a_304_and_is_still_observed(second):
    unchanged = {hit.path for hit in second.store.log if hit.status == 304}
    assert unchanged == {f"/products/item-{n}" for n in (0, 5, 6, 7)}
    prices = expected_prices([0, 3, 5, 6, 7, 8]) | {name_of(1): "9.00"}
    assert second.prices == prices


def test_recrawls_show_what_changed_and_nothing_else(second):
    changes = second.third.records(Change, second.store)
    assert sorted((change.url.rpartition("/")[2], change.change) for change in changes) == [
        ("item-1", "price_changed"),
        ("item-2", "disappeared"),
        ("item-4", "disappeared"),
        ("item-8", "appeared"),
    ]


def test_the_feed_and_its_fresh_articles_come_first_and_old_articles_last(second):
    pages = [path for path in second.paper.paths if path not in ("/robots.txt", "/sitemap.xml")]
    assert pages[:4] == ["/", "/atom", "/news/story-4", "/news/story-6"]
    assert sorted(pages[-5:]) == [f"/news/story-{n}" for n in (0, 1, 2, 3, 5)]
