from datetime import UTC, datetime

import pytest

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.reports.health import site_health
from tests.offers.shops import BLOCKED, DOWN, GONE, Shop, day


@pytest.fixture
def shop(store, monkeypatch):
    monkeypatch.setenv(SHIFT_VARIABLE, str((day(3) - datetime.now(UTC)).total_seconds()))
    made = Shop(store)
    made.crawl(0)
    return made


def first(count, answer):
    return {f"p{number}": answer for number in range(count)}


@pytest.mark.parametrize(
    ("crawl", "state", "remark"),
    [
        ({"today": first(2, GONE)}, "ok", ""),
        ({"only": ["", "all"]}, "warning", "cut short"),
        ({"today": first(3, DOWN)}, "warning", "25% of the requests failed"),
        ({"today": first(8, BLOCKED)}, "collapsed", "67% of the requests were blocked"),
        ({"today": first(8, DOWN)}, "collapsed", "products fell from 10 to 2"),
        ({"today": first(9, {"kind": "other"}), "outcome": "cut_short"}, "collapsed", "10 to 1"),
        ({"today": first(5, GONE)}, "collapsed", "5 products vanished at once"),
        ({"only": [], "outcome": "failed", "reason": "no such host"}, "collapsed", "no such host"),
    ],
)
def test_a_run_is_judged_against_those_before(shop, crawl, state, remark):
    shop.crawl(1, **crawl)
    (health,) = site_health(shop.store)
    assert (health.state, health.products_before) == (state, 10)
    assert remark in "".join(health.problems + health.warnings)


def test_a_news_site_collapses_when_no_article_is_left(shop):
    news = Shop(shop.store, "news.example", size=0)
    states = []
    for number, articles in enumerate([0, 9, 1, 0]):
        news.crawl(number, articles=articles)
        states.append(site_health(news.store, [news.site])[0].state)
    assert states == ["warning", "ok", "ok", "collapsed"]


def test_a_second_bad_day_is_no_recovery(shop):
    for number in (1, 2):
        shop.crawl(number, shop.each(price=None))
    assert site_health(shop.store)[0].problems == ["products with a price fell from 100% to 0%"]
    shop.crawl(3)
    assert site_health(shop.store)[0].state == "ok"


def test_a_release_accepts_the_shops_new_size(shop):
    for number in (1, 2):
        shop.crawl(number, first(8, GONE))
    shop.release()
    assert site_health(shop.store)[0].state == "ok"


def test_the_age_of_the_model_and_of_the_last_crawl(shop):
    model = ModelVersion(
        id="m", site=shop.site, version=2, learned_at=day(1), status="promoted", reason="", pages=9
    )
    shop.store.put([model, Site(id=shop.site, start_url="https://shop.example/", model=2)])
    Shop(shop.store, "zzz.example").crawl(-9.5)
    fresh, forgotten = site_health(shop.store)
    assert (fresh.model_age_days, forgotten.warnings) == (2, ["no crawl for 12 days"])
