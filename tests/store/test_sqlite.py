"""A SQLite file that cannot be used loses nothing, and the error says why."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from leadscrawl.errors import InputError, StoreError
from leadscrawl.records.matches import MatchEntry
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import Tag
from leadscrawl.store import open_store
from leadscrawl.store.query import In, Is, Words
from leadscrawl.store.sqlite import file
from leadscrawl.store.sqlite import store as sqlite
from leadscrawl.store.sqlite.query import Query
from tests.crawling.web import ROOT
from tests.formats.stores import released_file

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


def test_no_checkpoint_runs_beside_a_writer_and_the_log_stays_short(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOG_BYTES", 200_000)
    path, could_write = tmp_path / "a.db", []
    with open_store(path) as store, closing(sqlite3.connect(path, timeout=0)) as other:

        def at_each(statement):
            if "wal_checkpoint" in statement:
                try:
                    other.executescript("BEGIN IMMEDIATE; ROLLBACK")
                    could_write.append(True)
                except sqlite3.OperationalError:
                    could_write.append(False)

        with store._reader() as reader:
            reader.set_trace_callback(at_each)
        assert store._writer.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        for number in range(200):
            store.put([Tag(id=str(number), tag="x" * 5000, site="a")])
        assert file.log_of(path).stat().st_size < 300_000
    assert set(could_write) == {False}


def test_a_library_that_is_too_old_is_refused(tmp_path, monkeypatch):
    file.require_capable_library.cache_clear()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(StoreError, match=r"has SQLite 3\.22\.0"):
        open_store(tmp_path / "a.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("state", ["at rest", "in use", "copied with its log", "format 1"])
def test_a_read_only_store_serves_report_export_and_sql(tmp_path, state):
    (folder := tmp_path / "archive").mkdir()
    path = released_file(folder)
    with ExitStack() as stack:
        if state != "format 1":
            store = stack.enter_context(open_store(path))
            store.put([TAG])
        if state == "copied with its log":
            folder = shutil.copytree(
                folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*shm")
            )
        if state != "in use":
            stack.close()
        before = sorted(folder.iterdir())
        for each in (*before, folder):
            each.chmod(0o555)
        stack.callback(folder.chmod, 0o755)
        # Root may write anything, until it gives that right up.
        runner = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        command = [*runner, sys.executable, "-c", READING, folder / path.name]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        assert done.stdout == f"[0, 0, 0, 1] 409 {int(state != 'format 1')} True\n", done.stderr
        assert sorted(folder.iterdir()) == before


READING = """
import sys
from tests.command_line import leadscrawl
asked = ("report", "changes"), ("export", "offers"), ("sql", "SELECT * FROM tags")
ran = [leadscrawl(*each, "--format", "jsonl", "--store", sys.argv[1]) for each in asked]
ran.append(leadscrawl("tag", "a.example", "x", "--store", sys.argv[1]))
print([r.code for r in ran], len(ran[1].lines), len(ran[2].lines), "is read-only" in ran[3].err)
print([r.err for r in ran], file=sys.stderr)
"""
