"""Through Scrapy's own command: in this project, and with the add-on in somebody else's."""

import json

import pytest

from tests.crawling.web import (
    LEADSCRAWL,
    ROOT,
    SCRAPY,
    Crawled,
    expected_prices,
    links,
    page,
    product,
    run,
    shop,
)

OWN_SETTINGS = """
ADDONS = {"leadscrawl.addon.Addon": 100}
SPIDER_MODULES = ["own_spider"]
ITEM_PIPELINES = {"own_spider.Stamp": 300}
USER_AGENT = "our-own-bot"
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""
OWN_SPIDER = """
from scrapy import Request, Spider
from leadscrawl.crawling.items import PageItem

class Own(Spider):
    name = "own"

    async def start(self):
        yield Request(self.url)

    def parse(self, response):
        yield {"mine": response.url}
        yield from response.follow_all(css="main a", callback=self.keep)

    def keep(self, response):
        yield PageItem.from_response(response)

class Filled(Own):
    name = "filled"

    def keep(self, response):
        yield {"name": "ours", "price": None, "page": PageItem.from_response(response)}

class Stamp:
    def process_item(self, item):
        return item | {"stamped": True}
"""


def crawl_site(folder, site, *options):
    arguments = [f"-adomain={site.url}", f"-astore={folder}/leadscrawl.db", "-arender=never"]
    return run([*SCRAPY, "crawl", "site", *arguments, *options], ROOT)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def prices_in(items):
    return {item["name"]: item["price"] for item in items if item.get("kind") == "product"}


def test_scrapy_crawls_a_site_exports_its_items_and_retrains_it(web, tmp_path):
    site = web.site("scrapy", shop(8, "/again") | {"/again": product(0)})
    options = [
        "-sDOWNLOAD_DELAY=0",
        "-akeywords=teapot, kettle",
        "-a_job=7",
        f"-O{tmp_path}/i.jsonl",
    ]
    done = crawl_site(tmp_path, site, *options)
    assert done.returncode == 0, done.stderr
    assert "10 pages, 8 products, 0 errors" in done.stderr
    items = lines_of(tmp_path / "i.jsonl")
    assert (len(items), prices_in(items)) == (9, expected_prices(range(8)))

    store = f"-sLEADSCRAWL_STORE={tmp_path}/leadscrawl.db"
    done = run([*SCRAPY, "crawl", "retrain", store], ROOT, LEADSCRAWL_TIME_SHIFT=str(40 * 86400))
    assert done.returncode == 0, done.stderr
    assert f"{site.name}: model 2 promoted" in done.stderr


def test_a_failed_crawl_exits_non_zero(web, tmp_path):
    site = web.site("refusing", {"/robots.txt": "User-agent: *\nDisallow: /"})
    done = crawl_site(tmp_path, site, "-adelay=0")
    assert (done.returncode, done.stderr.count("robots.txt forbids it")) == (1, 1)


def test_a_crawl_that_scrapy_closes_is_cut_short(web, tmp_path):
    site = web.site("closed-early", {"/": page(links(*range(60))), "*": product(1)})
    done = crawl_site(tmp_path, site, "-adelay=0", "-sCLOSESPIDER_PAGECOUNT=8")
    assert "Traceback" not in done.stderr
    assert Crawled(tmp_path, 0, "").run(site).reason.endswith("closespider_pagecount")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([*SCRAPY, "crawl", "site"], "Name the site to crawl"),
        ([*SCRAPY, "crawl", "site", "-adomain=a.localhost", "-adealy=0"], "no argument 'dealy'"),
        ([*SCRAPY, "crawl", "retrain", "-astore=/no/such.db"], "/no/such.db"),
        ([*LEADSCRAWL, "crawl", "a.localhost", "--delay", "-1"], "delay cannot be -1"),
        ([*LEADSCRAWL, "crawl", "ftp://a.localhost"], "Give an http or https URL"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(command, message):
    done = run(command, ROOT)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_scrapyd_can_list_the_spiders():
    assert run([*SCRAPY, "list"], ROOT).stdout.split() == ["retrain", "site"]


def write_own_project(folder):
    (folder / "own_settings.py").write_text(OWN_SETTINGS)
    (folder / "own_spider.py").write_text(OWN_SPIDER)
    (folder / "scrapy.cfg").write_text("[settings]\ndefault = own_settings\n")


def test_the_addon_fills_the_empty_fields_of_a_projects_own_item(web, tmp_path):
    site = web.site("filled", shop(3))
    write_own_project(tmp_path)
    run([*SCRAPY, "crawl", "filled", f"-aurl={site.url}", "-Oitems.jsonl"], tmp_path)
    own = [item for item in lines_of(tmp_path / "items.jsonl") if item.get("name") == "ours"]
    assert sorted(item.pop("price") for item in own) == sorted(expected_prices(range(3)).values())
    assert own == [{"name": "ours", "page": None, "stamped": True}] * 3


def test_the_addon_stores_the_pages_of_a_projects_own_spider(web, tmp_path):
    site = web.site("own", shop(3))
    write_own_project(tmp_path)
    done = run([*SCRAPY, "crawl", "own", f"-aurl={site.url}", "-Oitems.jsonl"], tmp_path)
    assert "Traceback" not in done.stderr
    items = lines_of(tmp_path / "items.jsonl")
    assert items[0] == {"mine": site.url, "stamped": True}
    assert prices_in(items) == expected_prices(range(3))
    assert all(item["stamped"] for item in items)
    assert Crawled(tmp_path, 0, "").prices(site) == expected_prices(range(3))
    assert {hit.headers["User-Agent"] for hit in site.log} == {"our-own-bot"}
    assert "/robots.txt" not in site.paths  # its own way of downloading is left alone
