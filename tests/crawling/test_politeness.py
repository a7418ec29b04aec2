import time
from datetime import UTC, datetime
from itertools import pairwise
from types import SimpleNamespace

import pytest

from leadscrawl.middlewares.pace import retry_after
from tests.crawling.web import Answer, crawl, expected_prices, links, page, product, redirect, shop

SLACK = 0.8  # a busy machine delays the server's clock reading of one request more than another's


def robots(text):
    return {"/robots.txt": Answer(text, headers={"Content-Type": "text/plain"})}


def busy_once(answer):
    answers = [answer]
    return lambda _: answers.pop() if answers else product(0)


def slow(number):
    return lambda _: time.sleep(0.5) or product(number)


def mean_gap(hits):
    return (hits[-1].time - hits[0].time) / (len(hits) - 1)


@pytest.fixture(scope="module")
def sites(web):
    ours = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: LeadsCrawl\nDisallow: /*-1$\n"
    pages = {
        "partly": shop(3, "/detour") | robots(ours) | {"/detour": redirect("/products/item-1")},
        "closed": shop(2) | robots("User-agent: *\nDisallow: /"),
        "broken": shop(2) | {"/robots.txt": Answer("", 503)},
        "denied": shop(2) | {"/robots.txt": Answer("", 403)},
        "looping": shop(2) | {"/robots.txt": redirect("/robots.txt")},
        "slowed": shop(3) | robots("User-agent: *\nCrawl-delay: 0.5"),
        "glacial": shop(1) | robots("User-agent: *\nCrawl-delay: 86400"),
        "busy": shop(1) | {"/products/item-0": busy_once(Answer("", 429, {"Retry-After": 2}))},
        "vague": shop(1) | {"/products/item-0": busy_once(Answer("", 429))},
        "away": shop(30) | {"/products/item-2": Answer("", 503, {"Retry-After": 7200})},
    }
    return SimpleNamespace(**{label: web.site(label, site) for label, site in pages.items()})


@pytest.fixture(scope="module")
def crawled(sites, tmp_path_factory):
    return crawl(tmp_path_factory.mktemp("polite"), vars(sites).values())


def test_our_own_group_of_robots_txt_holds_also_after_a_redirect(crawled, sites):
    assert crawled.prices(sites.partly) == expected_prices([0, 2])
    assert "/products/item-1" not in sites.partly.paths


def test_a_forbidden_site_fails_and_says_why(crawled, sites):
    assert crawled.code == 1
    assert "robots.txt forbids it" in crawled.error(sites.closed)
    assert sites.closed.paths == ["/robots.txt"]
    assert crawled.run(sites.closed).outcome == "failed"


def test_a_robots_txt_that_fails_forbids_everything(crawled, sites):
    assert "robots.txt answers with status 503" in crawled.error(sites.broken)
    assert set(sites.broken.paths) == {"/robots.txt"}


def test_a_robots_txt_that_is_unavailable_allows_everything(crawled, sites):
    assert crawled.prices(sites.denied) == expected_prices(range(2))
    assert crawled.prices(sites.looping) == expected_prices(range(2))


def test_crawl_delay_holds_even_without_a_delay_of_our_own(crawled, sites):
    assert len(sites.slowed.log) == 6
    assert mean_gap(sites.slowed.log) >= 0.5 * SLACK


@pytest.mark.parametrize(("label", "seconds"), [("busy", 2), ("vague", 1)])
def test_a_429_is_retried_after_a_pause(crawled, sites, label, seconds):
    site = getattr(sites, label)
    refused, retried = site.log[-2:]
    assert (refused.status, retried.status) == (429, 200)
    assert retried.time - refused.time >= seconds
    assert crawled.prices(site) == expected_prices([0])


def test_a_site_that_asks_for_hours_is_left_alone(crawled, sites):
    run = crawled.run(sites.away)
    assert run.outcome == "cut_short"
    assert "asks to be left alone" in run.reason
    assert len(sites.away.log) < 15
    assert "asks for 86400 seconds between requests" in crawled.error(sites.glacial)


def test_the_delay_holds_and_grows_for_a_slow_server(web, tmp_path):
    quick = web.site("quick", shop(5))
    tired = web.site("tired", shop(5) | {f"/products/item-{n}": slow(n) for n in range(5)})
    assert crawl(tmp_path, [quick, tired], "--delay", "0.25").code == 0
    assert mean_gap(quick.log) >= 0.25 * SLACK
    assert all(b.time - a.time >= 0.5 * SLACK for a, b in pairwise(tired.log[-3:]))


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (b"120", 120),
        (b" 1.5", 1.5),
        (b"Sat, 01 Mar 2025 12:00:30 GMT", 30),
        (b"Sat, 01 Mar 2025 11:00:00 GMT", 0),
        (b"soon", None),
        (b"-5", None),
        (b"\xb2", None),
        (b"", None),
    ],
)
def test_retry_after_has_two_forms(header, seconds):
    assert retry_after(header, datetime(2025, 3, 1, 12, tzinfo=UTC)) == seconds


def test_the_concurrency_holds_without_a_delay(web, tmp_path):
    under_way, counts = [], []

    def slow(request):
        under_way.append(request)
        counts.append(len(under_way))
        time.sleep(0.1)
        under_way.remove(request)
        return page("<p>Slowly</p>")

    site = web.site("two-at-once", {"/": page(links(*range(12))), "/sitemap.xml": "", "*": slow})
    crawl(tmp_path, [site])
    assert len(counts) > 12
    assert max(counts) <= 2
