"""A store of an earlier format is upgraded whole, whatever happens on the way."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from leadscrawl.errors import BusyError, StoreError
from leadscrawl.records import TABLES
from leadscrawl.records.base import columns
from leadscrawl.records.matches import MatchVerdict
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import Tag
from leadscrawl.store import migrations, open_store
from leadscrawl.store.defaults import defaults
from leadscrawl.store.interface import FORMAT_VERSION
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import Is, Words
from leadscrawl.store.search.store import SearchStore
from leadscrawl.store.sqlite import file
from leadscrawl.store.sqlite.store import SqliteStore
from leadscrawl.store.terms import terms
from tests.formats.stores import released_dump, released_file, released_indices, request

UNTOUCHED = ("bodies", "snapshots", "visits", "links", "ranks", "match_keys", "models")


@pytest.fixture
def old(tmp_path):
    path = released_file(tmp_path)
    change(path, "UPDATE pairs SET state = 'rejected' WHERE id = (SELECT min(id) FROM pairs)")
    return path


def change(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.create_function("terms", -1, terms)
        connection.executescript(script)


def select(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def contents(location, leaving_out=()):
    with open_store(location) as store:
        assert store.format() == FORMAT_VERSION
        kinds = [kind for kind in TABLES if kind.table not in leaving_out]
        return {kind.table: list(store.scan(kind, order=["id"])) for kind in kinds}


def old_values(path):
    """Gives a function that reads the columns which the file has now."""
    tables = {name for (name,) in select(path, "SELECT name FROM sqlite_master")}
    queries = [
        f"SELECT {', '.join(f'[{c[1]}]' for c in select(path, f'PRAGMA table_info({t})'))} FROM {t}"
        for t in sorted(tables & {kind.table for kind in TABLES})
    ]
    return lambda: [select(path, query) for query in queries]


def failing_at(patch, kind, nth):
    """The disk fills up at the nth write."""
    put, calls = kind.put, []

    def full(store, records, **options):
        calls.append(1)
        if len(calls) == nth:
            raise StoreError("The disk is full.")
        put(store, records, **options)

    patch.setattr(kind, "put", full)


def test_a_failure_at_any_write_leaves_the_old_data_and_the_next_command_finishes(old):
    start = old.read_bytes()
    expected = contents(old, UNTOUCHED)
    assert [verdict.same for verdict in expected[MatchVerdict.table]] == [False]
    for nth in range(1, 100):
        old.write_bytes(start)
        read = old_values(old)
        before = read()
        with pytest.MonkeyPatch.context() as patch:
            failing_at(patch, SqliteStore, nth)
            try:
                open_store(old).close()
                break
            except StoreError:
                assert (select(old, "PRAGMA user_version"), read()) == ([(1,)], before)
        assert contents(old, UNTOUCHED) == expected
    assert nth > 1


def test_each_old_offer_gains_its_observation_and_each_product_its_current_offer(old):
    prices = select(old, "SELECT id, price / 10000.0 FROM offers ORDER BY id")
    change(
        old, "INSERT INTO holds VALUES (1, 'h', 's', 'flood', 'r', '2026-01-01T00:00Z', 9, 'open')"
    )
    found = contents(old)
    assert [(each.id, float(each.price)) for each in found["observations"]] == prices
    assert all(o.key == o.product and o.stale_at > o.fetched_at for o in found["offers"])
    current = [(o.product, o.price, o.price_seen_at, o.snapshot) for o in found["current_offers"]]
    assert current == [(p.id, p.price, p.last_seen, p.offer) for p in found["products"]]
    assert [(h.reason, h.widespread) for h in found["holds"]] == [
        ("9 products are new at once", False)
    ]


def test_of_several_that_open_it_at_once_one_upgrades_it(old, monkeypatch):
    step, runs = migrations.STEPS[2], []
    monkeypatch.setitem(migrations.STEPS, 2, lambda store: runs.append(step(store)))
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(contents, [old] * 3, [["leases"]] * 3)
    assert (len(runs), others) == (1, [first, first])


def test_it_is_not_upgraded_under_a_crawl_of_the_earlier_version(old):
    with SqliteStore(old, "old") as earlier, SiteLease(earlier, "shop.example"):
        with pytest.raises(BusyError, match=r"earlier leadscrawl is working on shop\.example"):
            open_store(old)
        assert earlier.format() == 1


def test_columns_indexes_words_and_views_come_from_the_records_and_a_users_own_stay(old):
    change(
        old,
        """
        DROP VIEW current_products; ALTER TABLE products DROP COLUMN misses;
        ALTER TABLE products DROP COLUMN addresses; DROP TRIGGER products_search_add;
        CREATE INDEX tags_by_site ON tags ("site"); CREATE INDEX tags_by_url ON tags(url);
        CREATE VIEW mine AS SELECT count(*) FROM sites""",
    )
    with open_store(old) as store:
        assert store.count(ListedProduct, [Is("misses", 0), Words("ridge 2")]) == 5
    assert select(old, "SELECT DISTINCT addresses FROM products") == [("[]",)]
    assert select(old, "SELECT * FROM mine") == [(8,)]
    assert select(old, "SELECT count(*) > 50 FROM current_products") == [(1,)]
    names = {name for (name,) in select(old, "SELECT name FROM sqlite_master")}
    assert names & {"tags_by_site", "tags_by_url"} == {"tags_by_url"}


def test_a_read_only_store_is_read_from_a_copy_that_refuses_writes(old, monkeypatch):
    before = old.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(file, "is_read_only", lambda path: path == old)
        read = contents(old)
        with open_store(old) as store, pytest.raises(StoreError, match=r"old\.db is read-only"):
            store.put([Tag(id="1", tag="t", site="s")])
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])
    assert read == contents(old)


def test_a_search_server_ends_with_what_a_file_does_after_a_failure(old, server_url):
    dump = released_dump()
    dump["pairs"]["documents"][0]["state"] = "rejected"
    for product in dump["products"]["documents"]:  # as if these fields were new
        del product["misses"], product["addresses"]
    del dump["products"]["mappings"]["properties"]["misses"]
    change(old, "UPDATE products SET misses = 0, addresses = '[]'")
    with released_indices(server_url, dump) as prefix:
        url = f"{server_url}?prefix={prefix}"
        with pytest.MonkeyPatch.context() as patch:
            failing_at(patch, SearchStore, 3)
            with pytest.raises(StoreError, match="full"):
                open_store(url)
        for table, index in dump.items():
            hits = request(server_url, "GET", f"{prefix}-{table}/_search?size=9999&sort=id")
            for was, hit in zip(index["documents"], hits["hits"]["hits"], strict=True):
                assert was.items() <= hit["_source"].items()
        thinned = ("links", "ranks")
        assert contents(url, thinned) == contents(old, thinned)
        with open_store(url) as server, open_store(old) as local:
            for kind in (kind for kind in TABLES if kind.table not in thinned):
                for name, value in defaults(kind).items():
                    if columns(kind)[name] in ("keyword", "integer", "boolean"):
                        where = [Is(name, value)]
                        assert server.count(kind, where) == local.count(kind, where), (kind, name)
                if kind.searchable:
                    assert server.count(kind, [Words("ridge")]) == local.count(
                        kind, [Words("ridge")]
                    )


@pytest.fixture
def server_url(request):
    return os.environ.get("SEARCH_SERVER_URL") or request.getfixturevalue("search_server").url
