"""The demo gives the same answers on SQLite and on a search server, crawled or copied."""

from leadscrawl.records import TABLES
from leadscrawl.records.facts import Run
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from leadscrawl.store.leases import SiteLease
from tests.answers import answers
from tests.command_line import leadscrawl
from tests.reports.records import runs


def records(url):
    with open_store(url) as store:
        return {kind.table: list(store.scan(kind, order=["id"])) for kind in TABLES}


def test_crawling_into_either_store_gives_the_same_apart_from_clock_times(demo, search_url):
    demo.crawl(search_url)
    expected = answers(demo.path, "Velmora", timeless=True)
    empty = [name for name, rows in expected.items() if not rows]
    assert empty == ["report versions None"]  # no article of the demo is ever edited
    for name, rows in answers(search_url, "Velmora", timeless=True).items():
        assert rows == expected[name], name


def test_a_copy_there_and_back_is_exact(demo, search_url, tmp_path):
    for _ in range(2):  # a second time doubles nothing
        assert leadscrawl("copy", demo.path, search_url).code == 0
    assert answers(search_url, "Velmora") == answers(demo.path, "Velmora")
    assert leadscrawl("copy", search_url, tmp_path / "back.db").code == 0
    assert records(tmp_path / "back.db") == records(demo.path)


def test_a_copy_never_mixes_two_histories_of_a_site(store, tmp_path):
    site = Site(id="a.example", start_url="https://a.example/")
    store.put([site, *runs("a.example", [1])])
    with open_store(tmp_path / "other.db") as other:
        other.put([site, *runs("a.example", [2])])
        ran = leadscrawl("copy", store.location, other.location)
        assert (ran.code, other.count(Run)) == (1, 1)
    assert "has its own history of a.example" in ran.err


def test_a_store_is_not_copied_in_the_middle_of_a_crawl(store, tmp_path):
    with SiteLease(store, "a.example"):
        ran = leadscrawl("copy", store.location, tmp_path / "other.db")
    assert ran.code == 1
    assert "a.example is being worked on" in ran.err
