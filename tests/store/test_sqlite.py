"""A SQLite file that cannot be used loses nothing, and the error says why."""

import sqlite3
from contextlib import closing

import pytest

from leadscrawl.errors import InputError, StoreError
from leadscrawl.records.matches import MatchEntry
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import Tag
from leadscrawl.store import open_store
from leadscrawl.store.query import In, Is, Words
from leadscrawl.store.sqlite import store as sqlite
from leadscrawl.store.sqlite.query import Query

TAG = Tag(id="1", tag="kept", site="a")


def test_a_missing_store_is_not_made_by_a_command_that_reads(tmp_path):
    with pytest.raises(StoreError, match="no store at"):
        open_store(tmp_path / "none.db", create=False)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(StoreError, match="folder exists"):
        open_store(tmp_path / "none" / "a.db")


def test_another_kind_of_url_is_refused_without_its_password():
    with pytest.raises(InputError, match="postgres") as refusal:
        open_store("postgres://me:secret@db.example/x")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "format 99"), ("PRAGMA application_id = 0", "another program")],
)
def test_a_newer_or_foreign_file_is_left_untouched(tmp_path, statement, message):
    path = tmp_path / "a.db"
    open_store(path).close()
    with closing(sqlite3.connect(path)) as other:
        other.execute(statement)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        open_store(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_left_untouched(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="no SQLite file"):
        open_store(path)
    assert path.read_text() == "my notes\n" * 100


def test_damage_is_named(tmp_path):
    path = tmp_path / "a.db"
    with open_store(path) as store:
        store.put(Tag(id=str(n), tag="x" * 500, site="a") for n in range(2000))
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + b"\xff" * (len(data) - len(data) // 2))
    with pytest.raises(StoreError, match="damaged"), open_store(path) as store:
        list(store.scan(Tag))


def test_a_locked_store_can_be_read_and_says_so_when_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_SECONDS", 0.05)
    with open_store(tmp_path / "a.db") as store, closing(sqlite3.connect(store.path)) as other:
        store.put([TAG])
        other.execute("BEGIN IMMEDIATE")
        assert store.get(Tag, "1") == TAG
        with pytest.raises(StoreError, match="keeps it locked"):
            store.delete(Tag, [])
        other.rollback()
        assert store.delete(Tag, []) == 1


def test_a_full_disk_costs_only_the_batch_that_did_not_fit(store):
    store.put([TAG])
    store._writer.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be full
    with pytest.raises(StoreError, match="disk is full"):
        store.put(Tag(id=f"n{n}", tag="x" * 5000, site="a") for n in range(100))
    assert list(store.scan(Tag)) == [TAG]


def plan(store, kind, *conditions):
    query = Query(kind)
    select = f"SELECT * FROM {kind.table}{query.where(conditions)}"
    with closing(sqlite3.connect(store.path)) as database:
        return str(database.execute(f"EXPLAIN QUERY PLAN {select}", query.parameters).fetchall())


@pytest.mark.parametrize("field", ["id", "url"])
def test_words_among_many_values_are_not_looked_up_in_pairs(store, field):
    many = In(field, [str(number) for number in range(1000)])
    assert "AND rowid=?" not in plan(store, ListedProduct, many, Words("shoe"))


def test_listed_ids_are_not_sought_in_all_of_a_site(store):
    assert "(id=?)" in plan(store, MatchEntry, In("id", ["1", "2"]), Is("site", "a"))
