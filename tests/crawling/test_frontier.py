from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling import frontier as frontier_module
from leadscrawl.crawling.frontier import LANES, Frontier, Target
from leadscrawl.crawling.patterns import PatternQueue, url_pattern
from leadscrawl.crawling.scope import CrawlScope
from leadscrawl.html.link_kinds import is_action, is_action_text
from leadscrawl.records.readings import Link

HOME = "https://www.shop.example"


def frontier_with(**settings):
    crawl = CrawlSettings(**settings)
    return Frontier(CrawlScope(HOME, crawl), crawl, {})


def pop(frontier):
    return next(filter(None, map(frontier.pop, LANES)), None)


def link(path, **fields):
    site = "shop.example"
    return Link(
        **dict.fromkeys(("id", "snapshot", "url"), ""),
        site=site,
        target=HOME + path,
        target_site=site,
        fetched_at=datetime.now(UTC),
        **fields,
    )


def drain(frontier):
    return [target.url.removeprefix(HOME) for target in iter(lambda: pop(frontier), None)]


@pytest.mark.parametrize(
    "path",
    [
        *("/cart", "/en/cart/", "/checkout/cart/add/product/7/", "/basket.php", "/de/warenkorb"),
        *("/tea/?add-to-cart=7", "/addtocart.aspx?id=7", "/p/7/add_to_basket", "/tea?add=7"),
        *("/customer/account/logout/", "/wp-login.php", "/account/login?next=/", "/?logout=1"),
        *("/index.php?route=account/login", "/index.php?route=checkout/cart/add&product_id=7"),
        *("/index.php?controller=authentication", "/item.php?id=7&action=buy_now"),
        *("/ko%C5%A1%C3%ADk", "/directory/currency/switch/currency/EUR/"),
    ],
)
def test_a_link_that_acts_is_known_by_its_url(path):
    assert is_action(HOME + path)


@pytest.mark.parametrize(
    "path",
    [
        *("/products/golf-cart", "/product/basket", "/category/basket/", "/cartridges"),
        *("/blog/how-to-login", "/books/blog-outlines", "/index.php?route=product/product&id=7"),
        *("/fr/chaussures/basket", "/deco/panier/osier", "/api/prices?currency=EUR"),
        *("/cash-register.html", "/tea?address=1", "/catalog-outlet", "/design-office"),
    ],
)
def test_goods_with_such_words_in_their_names_are_pages(path):
    assert not is_action(HOME + path)


def test_a_link_that_acts_is_known_by_its_whole_text():
    assert is_action_text("In den Warenkorb »")
    assert not is_action_text("Why shoppers add to cart and leave")


def test_a_url_is_queued_once_in_any_spelling_and_at_the_real_host():
    frontier = frontier_with()
    for url in ("http://shop.example/tea?b=2&a=1", f"{HOME}/tea/?a=1&b=2", "https://cdn.example/"):
        frontier.add(url, 1)
    assert drain(frontier) == ["/tea?b=2&a=1"]
    assert (frontier.waiting, frontier.shortfall()) == (0, None)


def test_a_currency_switch_is_skipped_but_a_currency_in_every_link_is_not():
    frontier, page = frontier_with(), Target(f"{HOME}/tea?currency=EUR", 1, "/*")
    frontier.add_links([link("/tea?currency=USD"), link("/pots?currency=EUR")], page)
    assert drain(frontier) == ["/pots?currency=EUR"]


def test_include_and_exclude_are_searched_in_the_url():
    frontier = frontier_with(include=["/de/", "/grüße"], exclude="/de/blog")
    for path in ("/de/tee", "/fr/the", "/de/blog/1", "/gr%C3%BC%C3%9Fe"):
        frontier.add(HOME + path, 1)
    assert sorted(drain(frontier)) == ["/de/tee", "/gr%C3%BC%C3%9Fe"]


def test_a_pattern_that_does_not_compile_is_refused():
    with pytest.raises(ValueError, match="is no regular expression"):
        CrawlSettings(exclude=["*.pdf"])


def test_lanes_come_in_order_and_a_feed_moves_a_url_up():
    frontier = frontier_with()
    frontier.add_links([link("/shy", nofollow=True), link("/a"), link("/b")], Target(HOME, 0, "/"))
    frontier.add(f"{HOME}/b", 1, "fresh")
    frontier.add(f"{HOME}/known", 99, "known")
    assert drain(frontier) == ["/known", "/b", "/a", "/shy"]


def test_the_depth_budget_spares_the_next_page_of_a_list_and_is_owned_up_to():
    frontier = frontier_with(max_depth=2)
    frontier.add_links([link("/deep"), link("/list?page=9")], Target(HOME, 2, "/"))
    assert drain(frontier) == ["/list?page=9"]
    assert "max_depth (2)" in frontier.shortfall()
    frontier.add(f"{HOME}/deep", 1)
    assert (drain(frontier), frontier.shortfall()) == (["/deep"], None)


def test_only_so_many_urls_are_remembered(monkeypatch):
    monkeypatch.setattr(frontier_module, "MAX_URLS", 10)
    frontier = frontier_with(max_pages=5)
    for number in range(50):
        frontier.add(f"{HOME}/x?{number}=1", 1)
    assert len(drain(frontier)) == 10
    assert "more links than a crawl keeps" in frontier.shortfall()


def test_addresses_of_products_seen_before_give_way_to_new_products():
    frontier = frontier_with()
    for number in range(100):
        frontier.add(f"{HOME}/collections/sale/products/same-{number % 3}?from={number}", 1)
        frontier.add(f"{HOME}/products/item-{number}", 1)
    asked = []
    for _ in range(110):
        target = pop(frontier)
        frontier.learn(target, target.url.partition("?")[0])
        asked.append(target.url)
    assert sum("/item-" in url for url in asked) == 100


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/", "/"),
        ("/collections/tea/products/sencha", "/collections/*/products/*"),
        ("/2025/03/01/", "/9/9/9"),
        ("/kettles.html?sort=name&color=7", "/*.html?color&sort"),
    ],
)
def test_a_pattern_keeps_sections_and_parameter_names(path, pattern):
    assert url_pattern(HOME + path) == pattern


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["push", "pop", "reward", "lift"]),
            st.sampled_from(["/*", "/9", "/a/*", "/*?q"]),
            st.floats(0, 1),
        )
    )
)
def test_whatever_is_pushed_is_popped_exactly_once(steps):
    queue, pushed, popped = PatternQueue(), [], []
    for number, (step, name, score) in enumerate(steps):
        if step == "push":
            queue.push(name, number)
            pushed.append(number)
        elif step == "pop":
            popped.append(queue.pop())
        else:
            getattr(queue, step)(name, score)
    assert sorted(n for n in [*popped, *iter(queue.pop, None)] if n is not None) == pushed


def test_known_and_dead_addresses_leave_room_for_new_ones_of_their_pattern():
    frontier = frontier_with(max_pages=3)
    for number in range(10):
        frontier.add(f"{HOME}/p/known-{number}", 1, "known" if number % 2 else "last")
    assert frontier.add(f"{HOME}/p/new-0", 1).lane == "pattern"
