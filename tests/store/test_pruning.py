"""Pruning gives space back, and never costs what is yet to be read."""

import random
from dataclasses import replace
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.config.storage import StoreSettings
from leadscrawl.ingest.snapshots import keep
from leadscrawl.records.facts import Body, Capture
from leadscrawl.records.readings import Visit
from leadscrawl.store import open_store
from leadscrawl.store.bodies import load_capture, pack
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.pruning import prune
from leadscrawl.store.query import Is, Not
from tests.formats.stores import released_file


def fetched(store, name, stamp="new", *, site="a.example", days=200, body=None):
    when = clock.now() - timedelta(days=days)
    page = Capture(url=f"https://{site}/{name}", body=body or name.encode(), fetched_at=when)
    snapshot, _ = keep(store, page, site, "run")
    store.put([replace(store.get(Visit, snapshot.id), stamp=stamp)])
    return snapshot


def test_only_old_bodies_that_nothing_waits_for_go(either_store):
    store = either_store
    needless = fetched(store, "read")
    needed = [
        fetched(store, "recent", days=5),
        fetched(store, "never read", ""),
        fetched(store, "to be read again", "old"),
        fetched(store, "busy", site="b.example"),
        fetched(store, "unread twin", "old", body=b"same"),
        fetched(store, "read twin", body=b"same"),
    ]
    store.put([pack(b"its snapshot is on its way", needless.fetched_at)])
    with SiteLease(store, "b.example"):
        assert prune(store, StoreSettings(), lambda _: [[Not(Is("stamp", "new"))]]) == 1
    assert load_capture(store, needless) is None
    assert all(load_capture(store, snapshot) for snapshot in needed)
    assert store.count(Body) == 6


def test_the_file_shrinks_also_if_an_earlier_version_made_it(tmp_path):
    for path in (tmp_path / "new.db", released_file(tmp_path)):
        for _ in range(2):
            with open_store(path) as store:
                for number in range(40):
                    fetched(
                        store, str(number), days=9000, body=random.Random(number).randbytes(50_000)
                    )
            size = path.stat().st_size
            with open_store(path) as store:
                assert prune(store, StoreSettings(keep_bodies_days=8000)) == 40
            assert path.stat().st_size < size - 1_800_000
