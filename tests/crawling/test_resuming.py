import signal
import subprocess
import threading
from collections import Counter

import pytest

from leadscrawl.crawling.walk import PAGES_IN_HAND
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Link, Offer, Page, Visit
from tests.crawling.web import (
    Crawled,
    crawl,
    crawl_command,
    environment,
    expected_prices,
    links,
    page,
    product,
)

PRODUCTS = 30


def chained_shop():
    """Each list names the next only in its head, so a forgotten page loses all after it."""
    pages = {"/": page(links("/list/0"))}
    for number in range(PRODUCTS // 5):
        items = {f"/p/item-{n}": product(n) for n in range(number * 5, number * 5 + 5)}
        following = f'<link rel="next" href="/list/{min(number + 1, PRODUCTS // 5 - 1)}">'
        pages |= items | {f"/list/{number}": page(links(*items), following)}
    return pages


def start(folder, site, *options):
    command = crawl_command([site], *options)
    return subprocess.Popen(
        command, cwd=folder, env=environment(), stderr=subprocess.PIPE, text=True
    )


def history(crawled, site):
    return (
        sorted((o.product, o.url, o.price) for o in crawled.records(Offer, site)),
        sorted(p.id for p in crawled.records(Page, site)),
        sorted(k.id for k in crawled.records(Link, site)),
        sorted((v.url, v.kind) for v in crawled.records(Visit, site)),
        [(r.outcome, r.pages, r.products) for r in crawled.records(Run, site)],
    )


@pytest.fixture(scope="module")
def site(web):
    return web.site("chain", chained_shop())


@pytest.fixture(scope="module")
def undisturbed(site, tmp_path_factory):
    crawled = crawl(tmp_path_factory.mktemp("undisturbed"), [site])
    assert crawled.prices(site) == expected_prices(range(PRODUCTS))
    return history(crawled, site)


def test_after_kills_the_same_command_ends_with_the_same_records(site, undisturbed, tmp_path):
    site.log.clear()
    last_page = f"/p/item-{PRODUCTS - 1}"
    moments = [lambda s: len(s.log) > 10, lambda s: len(s.log) > 30, lambda s: last_page in s.paths]
    for moment in moments:
        with start(tmp_path, site) as process:
            site.wait_for(moment)
            process.kill()
    crawled = crawl(tmp_path, [site])
    assert crawled.code == 0
    assert history(crawled, site) == undisturbed
    again = sum(times - 1 for path, times in Counter(site.paths).items() if "/p/" in path)
    assert again <= len(moments) * (2 + PAGES_IN_HAND)


def test_ctrl_c_stops_cleanly_and_loses_no_page(site, undisturbed, tmp_path):
    site.log.clear()
    with start(tmp_path, site, "--delay", "0.1") as process:
        site.wait_for(lambda s: len(s.log) > 8)
        process.send_signal(signal.SIGINT)
        stderr = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert "The same command resumes it" in stderr
    assert "Traceback" not in stderr
    assert Crawled(tmp_path, 130, stderr).run(site).outcome == "interrupted"
    assert history(crawl(tmp_path, [site]), site) == undisturbed
    assert len([path for path in site.paths if "/p/" in path]) == PRODUCTS


def test_a_second_crawl_of_a_site_is_refused_without_a_request(web, tmp_path):
    release = threading.Event()
    held = {"/": page(links("/held")), "/held": lambda _: release.wait(100) and product(1)}
    site = web.site("held", held)
    (tmp_path / "leadscrawl.toml").write_text("[crawl]\ntimeout = 100\n")
    with start(tmp_path, site) as first:
        site.wait_for(lambda s: "/held" in s.paths)
        before = len(site.log)
        second = crawl(tmp_path, [site])
        release.set()
        first.communicate(timeout=60)
    assert (first.returncode, second.code) == (0, 1)
    assert f"is being worked on by process {first.pid}" in second.error(site)
    assert len(site.log) == before
