import random

import networkx
import pytest

from leadscrawl.errors import InputError
from leadscrawl.graph.ranking import rank
from leadscrawl.graph.stored_ranks import site_ranks
from leadscrawl.records.readings import Alias
from leadscrawl.records.state import Site
from leadscrawl.reports import inbound_links
from tests.reports.records import column, day, known, link, mention, page, product

SHOE, SHELF = "https://a.example/shoe", "https://a.example/shelf"
POST, STORY = "https://blog.example/post", "https://news.example/story"


def page_ranks(project):
    return dict(column(project.report("ranks", by="page"), "url", "rank"))


@pytest.mark.parametrize("seed", range(3))
def test_pagerank_agrees_with_networkx(store, project, seed):
    chance = random.Random(seed)
    urls = [f"https://s{number % 5}.example/{number}" for number in range(120)]
    pairs = {(chance.choice(urls[:80]), chance.choice(urls[:110])) for _ in range(400)}
    web = networkx.DiGraph([(a, b) for a, b in pairs if a != b])
    web.add_nodes_from(urls)
    store.put([*map(known, urls), *(link(*pair) for pair in pairs)])
    rank(store)
    expected = networkx.pagerank(web, tol=1e-13, max_iter=500)
    assert page_ranks(project) == pytest.approx(expected, abs=1e-9)
    assert site_ranks(store)["s0.example"] == pytest.approx(sum(expected[u] for u in urls[::5]))


def test_ranking_sees_through_redirects_and_wrappers_and_skips_nofollow(store, project):
    old, older, loop = (f"https://a.example/{name}" for name in ("old", "older", "loop"))
    store.put([known(SHOE), known(old, SHOE), known(older, old)])
    store.put([known(loop, f"{loop}2"), known(f"{loop}2", loop)])
    store.put([link(POST, older), link(POST, "http://www.a.example/shoe/")])
    store.put([link(STORY, f"https://ads.example/?to={SHOE}"), link(STORY, POST, nofollow=True)])
    store.put([link(POST, "https://uncrawled.example/")])
    rank(store)
    expected = networkx.pagerank(
        networkx.DiGraph([(POST, SHOE), (STORY, SHOE), (POST, "out")]), tol=1e-12
    )
    del expected["out"]
    assert page_ranks(project) == pytest.approx(expected)
    assert "uncrawled.example" not in site_ranks(store)


def test_a_link_that_fills_a_cart_is_no_page(store, project):
    store.put([known(SHOE), link(SHOE, "https://a.example/cart?add=7")])
    rank(store)
    assert column(project.report("ranks"), "pages", "rank") == [(1, 1.0)]


def test_a_ranking_tells_its_change_and_replaces_its_own_day(store, project):
    store.put([known(SHOE), known(POST), Site(id="a.example", start_url=SHOE, country="DE")])
    rank(store, day(1))
    rank(store, day(2, 1))
    store.put([link(POST, SHOE)])
    rank(store, day(2, 5))
    history = project.report("ranks", history=True, country="DE")
    assert column(history, "day", "percent") == [(day(2), 29.82), (day(1), None)]
    assert column(project.report("ranks", until="2025-09-01"), "rank") == [0.5, 0.5]


def test_without_a_ranking_the_report_says_what_to_run(command):
    assert "0 pages" in command("rank").stderr
    assert "leadscrawl rank" in command("report", "ranks").stderr


@pytest.fixture
def _web(store):
    moved, alias = "https://a.example/moved", "https://a.example/sale/shoe"
    store.put(product("shoe", "Puma Suede", {1: "80"}))
    store.put([known(SHOE), known(moved, SHOE)])
    store.put([Alias(id="1", site="a.example", product="shoe", url=alias)])
    wrapped = "https://ads.example/go?url=https%3A%2F%2Fa.example%2Fmoved%3Futm_source%3Dblog"
    store.put(
        [
            link(SHELF, alias, category="shop"),
            link("https://a.example/about", SHOE, navigation=True),
            link(POST, wrapped, category="blog", sentiment=0.6, anchor="these", language="de"),
            link(STORY, POST, category="news", sentiment=-0.5, navigation=True, language="en"),
            link(SHOE, POST),
            link("https://far.example/", STORY),
            page(POST, "Review", "I ran in the Puma Suede."),
            mention(POST, "Puma", 1, 0.9),
            mention(POST, "Nike", 1, -0.9),
            mention(SHOE, "Puma", 1, part="product_name"),
        ]
    )


@pytest.mark.usefixtures("_web")
class TestPaths:
    @pytest.mark.parametrize(
        "target",
        [SHOE, "Puma", "Puma Suede", "www.a.example/shoe/?utm_medium=x", "http://a.example/moved"],
    )
    def test_edges_lead_back_by_depth(self, project, target):
        result = project.report("paths", target=target)
        assert column(result, "depth", "source", "target", "links") == [
            (1, "a.example", "a.example", 1),
            (1, "blog.example", "a.example", 1),
            (2, "news.example", "blog.example", 1),
        ]
        names = ("anchor", "sentiment", "naming", "mentions", "mention_sentiment")
        assert column(result, *names)[1] == ("these", 0.6, 1, 1, 0.9)
        assert "Only links on crawled pages" in result.notes[0]

    def test_sources_are_grouped_by_sentiment(self, project):
        result = project.report("paths", target=SHOE, by="sentiment", depth=6)
        assert column(result, "depth", "source", "target") == [
            (1, "positive", "a.example"),
            (1, "unknown", "a.example"),
            (2, "negative", "positive"),
            (3, "unknown", "negative"),
        ]

    def test_a_filter_hides_sources_but_does_not_cut_the_way(self, project):
        result = project.report("paths", keyword="suede", language="en", by="page")
        assert column(result, "source", "target") == [(STORY, POST)]

    def test_a_sites_own_menus_count_only_when_asked_for(self, project):
        result = project.report("paths", target=SHOE, depth=1, navigation=True, site="a.example")
        assert column(result, "pages") == [2]

    def test_a_walk_that_is_cut_short_says_so(self, project, monkeypatch):
        monkeypatch.setattr(inbound_links, "MAX_PAGES", 1)
        assert "only links to" in project.report("paths", target="puma").notes[1]

    def test_a_target_is_needed(self, project):
        with pytest.raises(InputError, match="URL or a keyword"):
            project.report("paths")
