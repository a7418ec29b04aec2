"""A process killed at any write of a run, a retraining or a replay loses nothing."""

import os
import shutil
import signal
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from leadscrawl import clock
from leadscrawl.decisions.keywords import watch
from leadscrawl.ingest.intake import Intake
from leadscrawl.ingest.replay import replay_all
from leadscrawl.ingest.retraining import retrain_due
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import as_row
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Alias, Link, Offer, Page, Visit
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from leadscrawl.store.query import Is
from leadscrawl.store.sqlite.store import SqliteStore
from tests.demo_pages import CONFIG, feed, shop_pages

START = datetime(2026, 3, 1, tzinfo=UTC)
KILLS = 12  # spread evenly over a job's writes, and closer together at its end

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def crawl(store, day):
    pages = shop_pages("tarnside", day)[4:13]
    pages.append(replace(pages[-1], url=f"{pages[-1].url}?from=menu"))
    intake = Intake(store, CONFIG, pages[0].url)
    done = {known.url for known in store.scan(KnownUrl, [Is("run", intake.run.id)])}
    timed = (replace(p, fetched_at=clock.now() + timedelta(seconds=n)) for n, p in enumerate(pages))
    feed(intake, [page for page in timed if page.url not in done])
    intake.finish("finished")


def add_keyword(store):
    watch(store, ["Oskarn"])
    replay_all(store, CONFIG)


JOBS = {
    "crawl across a redesign": (4, lambda store: crawl(store, 4)),
    "retrain": (40, lambda store: retrain_due(store, CONFIG)),
    "replay": (2, add_keyword),
}


class Doomed(SqliteStore):
    writes, fatal = 0, None

    def __init__(self, path):
        super().__init__(Path(path), str(path))

    def _transaction(self):
        if self.writes == self.fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        self.writes += 1
        return super()._transaction()


def records(store):
    kinds = (Site, Run, Visit, Page, Offer, Mention, Link, Alias, ListedProduct, Change)
    return {kind.table: [as_row(r) for r in store.scan(kind, order=["id"])] for kind in kinds}


@pytest.mark.parametrize("name", JOBS)
def test_the_same_command_ends_with_the_same_records(tmp_path, monkeypatch, name):
    def set_day(day):
        monkeypatch.setattr(clock, "now", lambda: START + timedelta(days=day))

    def copy(as_name):
        return shutil.copy(tmp_path / "before.db", tmp_path / as_name)

    with open_store(tmp_path / "before.db") as store:
        for day in (0, 1):
            set_day(day)
            crawl(store, day)
    day, job = JOBS[name]
    set_day(day)
    with Doomed(copy("undisturbed.db")) as store:
        job(store)
        expected, writes = records(store), store.writes
    assert expected["changes"]

    for fatal in sorted({int((writes - 1) * (n / KILLS) ** 0.5) for n in range(KILLS + 1)}):
        path = copy(f"{fatal}.db")
        if (child := os.fork()) == 0:
            try:
                store = Doomed(path)
                store.fatal = fatal
                job(store)
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        with open_store(path) as store:
            job(store)
            for table, rows in records(store).items():
                assert rows == expected[table], f"{table}, killed before write {fatal} of {writes}"
