import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from leadscrawl.demo.history import crawl_days, first_day
from leadscrawl.demo.server import DemoWeb
from leadscrawl.records import TABLES
from leadscrawl.records.base import record_id
from leadscrawl.rendering.browser import find_chromium
from leadscrawl.store import open_store, spilling
from tests.crawling.web import Web
from tests.needs import require
from tests.proxy import Proxy
from tests.search_server import SearchServer, installed

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever modules are imported so far, so that a seeded
# test's examples would depend on the tests before it.
providers._get_local_constants = lambda: providers._local_constants

LONGEST = ("test_demo.py", "test_running.py", "test_both_stores.py", "test_rendering.py")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no worker ends the run alone."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """A developer's own project file, store and spool must not reach a test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LEADSCRAWL_")]:
            patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def chromium():
    return require(find_chromium(), "Chromium")


@pytest.fixture(scope="session")
def search_server():
    server = SearchServer(require(installed(), "OpenSearch"))
    server.start()
    yield server
    server.remove()


@pytest.fixture
def search_url(request):
    """Of an empty store. One set of indices serves all tests, since making them is slow.

    $SEARCH_SERVER_URL names a running server to use instead, such as a real Elasticsearch.
    """
    server = os.environ.get("SEARCH_SERVER_URL") or request.getfixturevalue("search_server").url
    url = f"{server}?prefix=leadscrawl-test-{record_id(Path(__file__))[:6]}"
    with open_store(url) as opened:
        for kind in TABLES:
            opened.delete(kind, [])
    return url


@pytest.fixture(params=["sqlite", "search"])
def either_store(request, tmp_path):
    is_search = request.param == "search"
    with open_store(
        request.getfixturevalue("search_url") if is_search else tmp_path / "store.db"
    ) as opened:
        yield opened


@pytest.fixture(params=[spilling.IN_MEMORY, 2], ids=["in memory", "spilled"])
def of_any_size(request, monkeypatch):
    """Also as for a large site, whose products do not fit in memory."""
    monkeypatch.setattr(spilling, "IN_MEMORY", request.param)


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
