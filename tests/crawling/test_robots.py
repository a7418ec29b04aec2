"""Which group of robots.txt is ours, and how much of a large one is read."""

import gzip

import brotli
import pytest

from leadscrawl.middlewares.robots import MAX_ROBOTS_BYTES, PRODUCT_TOKEN, parse_robots
from tests.crawling.web import Answer, Web, crawl, expected_prices, shop


def allows(text, path="/a"):
    return parse_robots(text.encode()).can_fetch(f"https://shop.example{path}", PRODUCT_TOKEN)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [
        *((name, True) for name in ("LeadsCrawl", "leadscrawl/0.2", "leadscrawl # us")),
        *((name, True) for name in ("leadscrawl*", "other, leadscrawl")),
        *((name, False) for name in ("leads", "l", "leads*", "crawl", "leadscrawler")),
        *((name, False) for name in ("leadscrawl-news", "other # leadscrawl")),
    ],
)
def test_a_group_is_ours_only_by_our_whole_name(agent, is_ours, end):
    text = f"User-agent: {agent}\nAllow: /\n\nUser-agent: *\nDisallow: /\n"
    assert allows(text.replace("\n", end)) == is_ours


def test_all_of_our_groups_count():
    text = "User-agent: leadscrawl\nDisallow: /a\nUser-agent: leadscrawl/1\nDisallow: /b"
    assert [allows(text, path) for path in ("/a", "/b", "/c")] == [False, False, True]


def test_a_rule_that_the_limit_cuts_is_not_read_as_a_wider_one():
    start = "User-agent: *\n#".ljust(MAX_ROBOTS_BYTES - len("\nDisallow: /"), "x")
    assert allows(f"{start}\nDisallow: /private\n")


def test_of_a_huge_file_the_start_is_obeyed(tmp_path):
    rules = b"User-agent: *\nDisallow: /*-1$\n"
    huge = rules + b"# padding\n" * 2_000_000 + b"Disallow: /\n"
    answers = {
        "plain": Answer(huge),
        "gzip": Answer(gzip.compress(huge, 1), headers={"Content-Encoding": "gzip"}),
        "stored": Answer(gzip.compress(huge, 0), headers={"Content-Encoding": "gzip"}),
        "unasked": Answer(brotli.compress(rules), headers={"Content-Encoding": "br"}),
    }
    with Web() as web:
        sites = [web.site(name, shop(3) | {"/robots.txt": a}) for name, a in answers.items()]
        crawled = crawl(tmp_path, sites)
    assert [crawled.prices(site) for site in sites] == [expected_prices([0, 2])] * len(sites)
