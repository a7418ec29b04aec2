"""Through Scrapy's own command: in this project, and with the add-on in somebody else's."""

import json

import pytest

from tests.crawling.web import (
    LEADSCRAWL,
    ROOT,
    SCRAPY,
    Crawled,
    expected_prices,
    product,
    run,
    shop,
)
from tests.processes import wait_for

OWN_SETTINGS = """
ADDONS = {"leadscrawl.addon.Addon": 100}
SPIDER_MODULES = ["own_spider"]
ITEM_PIPELINES = {"own_spider.Stamp": 300}
USER_AGENT = "our-own-bot"
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""
OWN_SPIDER = """
from scrapy import Request, Spider
from scrapy.exceptions import DropItem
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

class Between:
    def process_item(self, item):
        if not isinstance(item, PageItem):
            return item
        assert item.reading.model and item.analysis is None
        if product := item.reading.product:
            product.brand = f"read before its keywords, at {product.price}"
            return item
        raise DropItem("no product")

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


def test_a_crawl_that_scrapy_closes_is_cut_short_and_gives_what_it_read(web, tmp_path):
    site = web.site("closed-early", shop(60))
    options = ["-sCLOSESPIDER_PAGECOUNT=8", f"-O{tmp_path}/i.jsonl", f"-sLOG_FILE={tmp_path}/log"]
    done = crawl_site(tmp_path, site, "-adelay=0", *options)
    crawled, log = Crawled(tmp_path, 0, ""), (tmp_path / "log").read_text()
    assert "Traceback" not in done.stderr + log
    assert crawled.run(site).reason.endswith("closespider_pagecount")
    assert prices_in(lines_of(tmp_path / "i.jsonl")) == crawled.prices(site) != {}
    assert "item_scraped_count" in log
    assert "item_dropped_count" not in log


def test_an_item_count_ends_even_a_first_crawl(web, tmp_path):
    site = web.site("counted", shop(60))
    options = ["-adelay=0", "-sCLOSESPIDER_ITEMCOUNT=3", f"-O{tmp_path}/i.jsonl"]
    assert crawl_site(tmp_path, site, *options).returncode == 0
    assert 3 <= len(lines_of(tmp_path / "i.jsonl")) < 20


def test_items_flow_once_there_is_a_model_and_pass_a_pipeline_between_two(web, tmp_path):
    """The last page is answered only once the first items have come."""
    site, feed = web.site("flowing", shop(20)), tmp_path / "items-1.jsonl"
    site.pages["/products/item-19"] = lambda _: wait_for(feed.exists) and product(19)
    write_own_project(tmp_path)
    (tmp_path / "leadscrawl.toml").write_text("[learning]\nk = 6\n[crawl]\ntimeout = 100\n")
    options = [
        '-sITEM_PIPELINES={"own_spider.Between": 22}',
        "-sFEED_EXPORT_BATCH_ITEM_COUNT=4",
        "-Oitems-%(batch_id)d.jsonl",
        f"-adomain={site.url}",
    ]
    done = run([*SCRAPY, "crawl", "site", "-adelay=0", "-arender=never", *options], tmp_path)
    assert "Traceback" not in done.stderr
    items = [item for path in tmp_path.glob("items-*") for item in lines_of(path)]
    assert (len(items), prices_in(items)) == (20, expected_prices(range(20)))
    assert all(item["brand"].endswith(f"keywords, at {item['price']}") for item in items)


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
    _, *own = lines_of(tmp_path / "items.jsonl")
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
