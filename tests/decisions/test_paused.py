"""Pausing a site, and removing it with or without its data."""

from datetime import timedelta

import pytest

from leadscrawl import clock
from leadscrawl.cli.options import opened
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.errors import StoreError
from leadscrawl.ingest.site_deletion import delete_site
from leadscrawl.ingest.snapshots import keep
from leadscrawl.matching.update import update_matches
from leadscrawl.records import TABLES
from leadscrawl.records.base import columns
from leadscrawl.records.facts import Body, Capture, Run, Snapshot
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.state import Attempt
from leadscrawl.store import open_store
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.query import Is, Not
from tests.command_line import leadscrawl
from tests.formats.stores import released_file

SHOP = "tarnside.localhost:35553"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text):
        (tmp_path / "leadscrawl.toml").write_text(text)
        return inactive()

    return write


def inactive():
    with opened(None, create=True) as (store, config):
        return inactive_sites(store, config)


def crawled(site):
    with opened(None) as (store, _):
        store.put([Run(id=site, site=site, started_at=clock.now() + timedelta(seconds=1))])


def test_a_pause_lasts_until_it_is_lifted_and_a_removal_until_the_next_crawl(project):
    project("sites = ['a.example', 'b.example', { url = 'c.example', paused = true }]")
    assert leadscrawl("pause", "https://www.a.example/x").code == 0
    assert "still among" in leadscrawl("remove", "b.example").err
    assert inactive() == {"a.example": "paused", "b.example": "removed", "c.example": "paused"}
    crawled("a.example")
    crawled("b.example")
    assert list(inactive()) == ["c.example", "a.example"]
    assert "watched again" in leadscrawl("resume", "a.example").err
    assert "Take 'paused' out" in leadscrawl("resume", "c.example").err
    assert "has no site" in leadscrawl("remove", "d.example", "--with-data").err
    assert list(inactive()) == ["c.example"]


def test_a_site_that_is_taken_off_the_project_file_counts_as_removed(project):
    assert project("sites = ['a.example', 'b.example']") == {}
    assert project("sites = ['a.example']") == {"b.example": "removed"}
    assert project("sites = ['b.example']") == {"a.example": "removed"}


def test_so_does_one_that_is_taken_off_the_site_list(project, tmp_path):
    (tmp_path / "sites.txt").write_text("a.example")
    project("site_list = 'sites.txt'")
    with opened(None) as (store, _):
        now = clock.now()
        store.put(
            Attempt(id=s, started_at=now, finished_at=now) for s in ("a.example", "b.example")
        )
    assert inactive() == {"b.example": "removed"}


def test_deleting_a_site_leaves_no_trace_of_it_and_all_of_the_others(tmp_path, monkeypatch):
    path = released_file(tmp_path)
    with open_store(path) as store:
        own = load_capture(store, store.first(Snapshot, [Is("site", SHOP), Is("status", 200)]))
        twin, _ = keep(
            store, Capture(url="https://twin.example/", body=own.body), "twin.example", "r"
        )
        update_matches(store, SHOP)  # the upgraded store's index is made anew when it is first used
        kinds = [kind for kind in TABLES if "site" in columns(kind)]
        others = [store.count(kind, [Not(Is("site", SHOP))]) for kind in kinds]
        with monkeypatch.context() as patch:
            patch.setattr("leadscrawl.ingest.site_deletion._own_bodies", failing)
            with pytest.raises(StoreError):
                delete_site(store, SHOP)
        assert store.count(ListedProduct, [Is("site", SHOP)]) == 0
    size = path.stat().st_size
    assert "157 snapshots" in leadscrawl("remove", SHOP, "--with-data", "--store", path).err
    assert path.stat().st_size < 0.9 * size
    with open_store(path) as store:
        assert [store.count(kind) for kind in kinds] == others
        assert [kind.table for kind in TABLES if store.get(kind, SHOP)] == ["site_pauses"]
        used = {body for s in store.scan(Snapshot) for body in (s.body, s.layout) if body}
        assert {body.id for body in store.scan(Body)} == used
        assert load_capture(store, twin).body == own.body


def failing(*_):
    raise StoreError("The disk is full.")
