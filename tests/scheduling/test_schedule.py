"""What is due, and how the dispatcher sees each site through, on a real store."""

import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.errors import BusyError
from leadscrawl.records.state import Attempt, Lease
from leadscrawl.scheduling import dispatch, job
from leadscrawl.scheduling.due import due_sites, is_due
from leadscrawl.scheduling.job import claim_name, crawl_if_due
from leadscrawl.scheduling.runner import CrawlResult
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import Is

NOON = datetime(2026, 7, 1, 12, tzinfo=UTC)
SITE = "a.example"


def project(*others, **own):
    return Config.model_validate({"sites": [{"url": SITE, **own}, *others]})


def crawled(site, when):
    return Attempt(id=site, started_at=when, finished_at=when)


@pytest.mark.parametrize(
    ("own", "hours_ago", "due"),
    [
        ({}, 22, False),
        ({}, 23, True),  # a daily cron job, on the day that the clocks change
        ({"every": "6h"}, 6, True),
        ({"every": "1w"}, 48, False),
        ({"hours": "22-6"}, 48, False),
        ({"hours": "22-6", "timezone": "Pacific/Auckland"}, 48, True),
        ({"hours": "13:30-15", "timezone": "Europe/Berlin"}, 48, True),
        ({"hours": "9-12"}, 48, False),
        ({"hours": "12-12"}, 48, True),
    ],
)
def test_a_site_is_due_after_its_interval_and_within_its_hours(own, hours_ago, due):
    last = crawled(SITE, NOON - timedelta(hours=hours_ago))
    assert is_due(project(**own), SITE, last, NOON) == due


def test_a_service_keeps_the_interval_exactly_and_a_cut_off_crawl_is_due_at_once():
    last = crawled(SITE, NOON - timedelta(hours=23))
    assert not is_due(project(), SITE, last, NOON, early=False)
    assert is_due(project(), SITE, Attempt(id=SITE, started_at=NOON), NOON)


def test_the_longest_waiting_site_goes_first(store):
    days = {SITE: 2, "b.example": 0, "c.example": 5}
    store.put(crawled(site, clock.now() - timedelta(days=ago)) for site, ago in days.items())
    due = due_sites(store, project("b.example", "c.example", "new.example"))
    assert list(due) == ["new.example", "c.example", SITE]


class ScriptedCrew:
    """Each site's job dies so many times, and then finishes."""

    def __init__(self, store, deaths=None, on_finish=lambda: None):
        self.store, self.deaths, self.on_finish, self.assigned = store, deaths or {}, on_finish, []

    def assign(self, site):
        self.assigned.append(site)
        if self.assigned.count(site) > self.deaths.get(site, 0):
            self.on_finish()
            self.store.put([replace(self.store.get(Attempt, site), finished_at=clock.now())])

    def may_have(self, site):
        return False

    def join(self):
        pass


def run_once(crew, config, monkeypatch):
    monkeypatch.setattr(dispatch, "POLL_SECONDS", 0)
    attempts = dispatch.Dispatcher(crew.store, config, crew, print).run_once()
    return {attempt.id: attempt.error for attempt in attempts}


def test_a_job_that_dies_is_started_again_but_not_for_ever(either_store, monkeypatch):
    crew = ScriptedCrew(either_store, {SITE: 1, "doomed.example": 99})
    errors = run_once(crew, project("doomed.example"), monkeypatch)
    assert errors[SITE] is None
    assert "died 3 times" in errors["doomed.example"]
    assert sorted(crew.assigned) == [SITE] * 2 + ["doomed.example"] * 3
    assert run_once(crew, project("doomed.example"), monkeypatch) == {}


def test_a_crawl_that_outlasts_its_interval_is_not_taken_for_dead(store, monkeypatch):
    crew = ScriptedCrew(store, on_finish=lambda: monkeypatch.setenv(clock.SHIFT_VARIABLE, "600"))
    assert run_once(crew, project(every="1m"), monkeypatch) == {SITE: None}
    assert crew.assigned == [SITE]


def test_a_service_takes_up_new_sites_and_outlives_a_broken_project_file(
    store, tmp_path, monkeypatch, caplog
):
    path, crew = tmp_path / "leadscrawl.toml", ScriptedCrew(store)
    edits = iter(['sites = ["a.example"', 'sites = ["a.example", "b.example"]'])
    monkeypatch.setenv("LEADSCRAWL_PROJECT", str(path))
    monkeypatch.setattr(dispatch, "LOOK_SECONDS", 0)
    monkeypatch.setattr(dispatch.time, "sleep", lambda _: path.write_text(next(edits)))
    path.write_text('sites = ["a.example"]')
    with pytest.raises(StopIteration):
        dispatch.Dispatcher(store, project(), crew, print).run_forever()
    assert crew.assigned == ["a.example", "b.example"]
    assert "The settings from before stay in use." in caplog.text


def test_a_claimed_site_is_left_alone_by_other_runs_and_jobs(either_store, monkeypatch):
    with SiteLease(either_store, claim_name(SITE)):
        assert run_once(ScriptedCrew(either_store), project(), monkeypatch) == {}
        assert crawl_if_due(either_store, project(), SITE) is None
    assert either_store.count(Attempt) == either_store.count(Lease) == 0


def test_another_machines_lease_holds_until_it_expires(either_store):
    later = datetime.now(UTC) + timedelta(hours=1)
    theirs = Lease(id=SITE, owner="x", host="other", process=2**22 + 1, expires_at=clock.utc(later))
    either_store.put([theirs])
    with pytest.raises(BusyError, match="on other"):
        SiteLease(either_store, SITE)
    either_store.put([replace(theirs, expires_at=NOON.replace(year=2000))])
    with SiteLease(either_store, SITE):
        assert either_store.count(Lease, [Is("owner", "x")]) == 0


def test_a_job_waits_out_the_lease_that_a_dead_machine_left_on_its_site(store, monkeypatch):
    """The claim has expired. The other lease, under the name it redirected to, has not."""
    dead = {"owner": "x", "host": "other", "process": 7}
    left = Lease(id="moved.example", expires_at=clock.now() + timedelta(hours=1), **dead)
    store.put([left, Lease(id=claim_name(SITE), expires_at=NOON.replace(year=2000), **dead)])
    held_at_start = []

    def crawl(*_):
        held_at_start.append(store.get(Lease, left.id))
        return CrawlResult(SITE)

    monkeypatch.setattr(job, "_crawl", crawl)
    threading.Timer(0.5, store.delete, [Lease, [Is("id", left.id)]]).start()
    crawl_if_due(store, project(delay=0), SITE)
    assert held_at_start == [None]
    assert store.get(Attempt, SITE).finished_at
