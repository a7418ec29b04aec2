from types import SimpleNamespace

import pytest

from leadscrawl.demo.history import crawl_days, first_day
from leadscrawl.demo.server import DemoWeb
from leadscrawl.store import open_store
from tests.crawling.web import Web
from tests.operations.proxy import Proxy


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture
def proxy(search_url):
    with Proxy(search_url) as server:
        yield server


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Three days of two shops and a blog, with a price cut and a bot wall, crawled into `path`."""
    with DemoWeb(first_day()) as web:

        def crawl(url):
            with open_store(url) as store:
                list(crawl_days(web, store, url, ["tarnside", "gipfelkorb", "soggysocks"], days=3))

        path = str(tmp_path_factory.mktemp("demo") / "demo.db")
        crawl(path)
        yield SimpleNamespace(path=path, crawl=crawl)
