"""A search server that dies, stays away, is overloaded or refuses records."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Link, Offer
from leadscrawl.records.state import Tag
from leadscrawl.store import open_store
from leadscrawl.store.query import In, Is
from leadscrawl.store.search import delivery
from tests.crawling.web import Answer, crawl, crawl_command, expected_prices, shop
from tests.processes import PATIENCE_SECONDS, started, wait_for
from tests.proxy import Reply
from tests.reports.records import link

PRODUCTS = 12
TAGS = [Tag(id=f"{n:02}", tag="t", site="s") for n in range(40)]


def shop_with_outage(web, store_url, begin):
    """The outage begins while a product page is on its way, with all before it stored."""
    site = web.site("outage", shop(PRODUCTS))
    answered = []

    def answer(handler):
        if len(answered) == 4:
            with open_store(store_url) as store:
                wait_for(lambda: store.count(KnownUrl, [Is("kind", "product")]) == 4)
            begin()
        answered.append(handler.path)
        return Answer(pages[handler.path])

    pages = {path: page for path, page in site.pages.items() if path != "/"}
    site.pages |= dict.fromkeys(pages, answer)
    return site


def assert_whole(store_url, site):
    with open_store(store_url) as store:
        (run,) = store.scan(Run)
        offers = [(offer.name, str(offer.price)) for offer in store.scan(Offer)]
        assert (run.outcome, run.products) == ("finished", PRODUCTS)
        assert sorted(offers) == sorted(expected_prices(range(PRODUCTS)).items())
        fetched = Counter(snapshot.url for snapshot in store.scan(Snapshot))
    assert fetched == {site.url + path[1:]: 1 for path in site.pages}


def test_a_server_that_is_killed_mid_crawl_loses_and_doubles_nothing(search_server, web, tmp_path):
    url = f"{search_server.url}?prefix=killed"
    site = shop_with_outage(web, url, search_server.kill)
    (tmp_path / "leadscrawl.toml").write_text("[crawl]\nconcurrency = 1\ntimeout = 300\n")
    with started(crawl_command([site], "--store", url), tmp_path, "crawl") as crawling:
        wait_for(lambda: "Records wait in" in crawling.output() or crawling.poll() is not None)
        search_server.start()
        assert crawling.wait(PATIENCE_SECONDS) == 0
    assert "The records that waited on disk have reached the store." in crawling.output()
    assert_whole(url, site)


def test_a_crawl_gives_up_on_a_server_that_stays_away_and_the_next_delivers(proxy, web, tmp_path):
    site = shop_with_outage(web, proxy.url, lambda: setattr(proxy, "answer", lambda _: None))
    (tmp_path / "leadscrawl.toml").write_text(
        '[store]\nwait_seconds = 1\nspool = "spool"\n[crawl]\nconcurrency = 1\ntimeout = 300\n'
    )
    failed = crawl(tmp_path, [site], "--store", proxy.url)
    assert failed.code == 1
    assert f"Nothing is lost: records wait in {tmp_path}/spool" in failed.stderr
    assert list(tmp_path.glob("spool/*/*/*.ndjson"))

    proxy.answer = proxy.forward
    resumed = crawl(tmp_path, [site], "--store", proxy.url)
    assert resumed.code == 0, resumed.stderr
    assert "have reached the store" in resumed.stderr
    assert list(tmp_path.glob("spool/*/*")) == []
    assert_whole(proxy.url, site)


@pytest.fixture
def opened(proxy, tmp_path):
    return lambda wait=60: open_store(
        StoreSettings(url=proxy.url, spool=str(tmp_path), wait_seconds=wait)
    )


def bulks(proxy):
    return [request for request in proxy.log if request.endpoint == "_bulk"]


def test_only_the_items_that_a_busy_server_turns_away_are_sent_again(proxy, opened):
    def takes_ten(request):
        if request.endpoint != "_bulk":
            return proxy.forward(request)
        lines = request.body.splitlines(keepends=True)
        taken = proxy.forward(replace(request, body=b"".join(lines[:20])))
        busy = {"index": {"status": 429, "error": {"type": "es_rejected_execution_exception"}}}
        items = json.loads(taken.body)["items"] + [busy] * (len(lines[20:]) // 2)
        return replace(taken, body={"items": items})

    proxy.answer = takes_ten
    with opened() as store:
        store.put(TAGS)
        assert list(store.scan(Tag, order=["id"])) == TAGS
    assert [request.body.count(b"\n") // 2 for request in bulks(proxy)] == [40, 30, 20, 10]


def test_a_batch_whose_answer_is_lost_is_not_doubled(proxy, opened):
    def loses_the_first(request):
        reply = proxy.forward(request)
        return None if request.endpoint == "_bulk" and len(bulks(proxy)) == 1 else reply

    proxy.answer = loses_the_first
    with opened() as store:
        store.put(TAGS)
        assert (store.count(Tag), len(bulks(proxy))) == (len(TAGS), 2)


def test_rejects_are_kept_with_their_reason_and_the_rest_arrive(proxy, opened, tmp_path):
    proxy.answer = lambda r: Reply(413, b"") if len(r.body) > 2000 else proxy.forward(r)
    misfit, large = (
        Tag(id="misfit", tag={"a": 1}, site="s"),
        Tag(id="big", tag="x" * 3000, site="s"),
    )
    store = opened()
    store.put([*TAGS[:20], misfit, large, *TAGS[20:]])
    assert list(store.scan(Tag, order=["id"])) == TAGS
    with pytest.raises(StoreError, match=r"rejected 2 records.*rejects\.jsonl"):
        store.close()
    (rejects,) = tmp_path.glob("*/rejects.jsonl")
    kept = {
        r["document"]["id"]: r["reason"]
        for r in map(json.loads, rejects.read_text().split("\n")[:-1])
    }
    assert "parsing_exception" in kept["misfit"]["type"]
    assert "larger than the server" in kept["big"]


def test_a_crawl_with_a_reject_says_so_and_fails(proxy, web, tmp_path):
    site = web.site("rejecting", shop(2))
    spoil = (b'"anchor":"See /products/item-1"', b'"anchor":{}')
    proxy.answer = lambda r: proxy.forward(replace(r, body=r.body.replace(*spoil)))
    crawled = crawl(tmp_path, [site], "--store", proxy.url, XDG_STATE_HOME=str(tmp_path))
    assert crawled.code == 1
    assert "2 products" in crawled.stderr
    assert "They are kept, each with the reason" in crawled.stderr


def test_writers_wait_once_the_spool_is_full(proxy, opened, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_WAITING_BYTES", 1000)
    store = opened(wait=0)
    proxy.answer = lambda _: None
    store.put(TAGS[:1])
    with pytest.raises(StoreError, match="Nothing is lost"):
        store.put(TAGS[1:])
    proxy.answer = proxy.forward
    with store:
        assert store.count(Tag) == len(TAGS)


def test_a_torn_batch_does_not_hold_up_the_others(proxy, opened, tmp_path, caplog):
    store = opened(wait=0)
    proxy.answer = lambda _: None
    store.put(TAGS[:20])
    store.put(TAGS[20:])
    with pytest.raises(StoreError):
        store.close()
    first = min(tmp_path.glob("*/*/*.ndjson"))
    first.write_bytes(first.read_bytes()[:-9])
    proxy.answer = proxy.forward
    with opened() as store:
        assert list(store.scan(Tag, order=["id"])) == TAGS[20:]
    assert str(next(tmp_path.glob("*/damaged-*"))) in caplog.text


def test_an_index_gains_the_fields_of_a_newer_version(proxy, opened):
    def as_it_was(request):
        reply = proxy.forward(request)
        if (request.method, request.endpoint) == ("GET", "_mapping"):
            indices = json.loads(reply.body)
            del next(v for n, v in indices.items() if "-tags-" in n)["mappings"]["properties"][
                "url"
            ]
            return replace(reply, body=indices)
        return reply

    opened().close()
    proxy.answer = as_it_was
    opened().close()
    (added,) = [request for request in proxy.log if request.method == "PUT"]
    assert added.path.endswith("-tags/_mapping")
    assert json.loads(added.body)["properties"]["url"]["type"] == "keyword"


def test_a_deletion_refreshes_only_for_writes_that_it_could_meet(proxy, opened):
    pages = [f"https://a.example/{n}" for n in range(5)]
    with opened() as store:
        store.put([link(url, "https://a.example/old") for url in pages])
        for url in pages:
            assert store.delete(Link, [In("url", [url])]) == 1
            store.put([link(url, "https://a.example/old"), link(url, "https://a.example/new")])
        assert [request.endpoint for request in proxy.log].count("_refresh") == 1
        assert store.delete(Link, [Is("url", pages[-1])]) == 2
        assert store.count(Link) == 8
