"""One run of one site, from its first snapshot to its changes."""

import threading
from dataclasses import replace
from datetime import timedelta
from typing import Any

from leadscrawl import clock
from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.alerts.outbox import deliver
from leadscrawl.config.project import Config
from leadscrawl.extraction.reader import Draft, Surveyor
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest import snapshots
from leadscrawl.ingest.indexing import index
from leadscrawl.ingest.replay import reread, settle
from leadscrawl.ingest.reusing import records_to_keep, reuse_last_reading
from leadscrawl.ingest.runs import summarise
from leadscrawl.models.drift import why_due
from leadscrawl.models.parsed_pages import ParsedPages
from leadscrawl.models.readers import site_reader
from leadscrawl.models.training import train
from leadscrawl.models.versions import find_site, update_site
from leadscrawl.offers.lookout import Lookout
from leadscrawl.offers.moves import note_move
from leadscrawl.offers.sources import Trust
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Capture, Run, RunGoal, RunOutcome, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Site
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import In, Is, Metric, Not
from leadscrawl.urls import site_of

RESUME_WITHIN = timedelta(hours=12)  # later, the prices of a cut-off run are no longer today's
SURVEY_SAMPLES = 2  # a first model is learned mid-crawl, once its sample can be drawn twice over


class Intake:
    """Holds the site's lease until `finish` or `close`. Every method blocks."""

    def __init__(
        self, store: Store, config: Config, start_url: str, goal: RunGoal = "shop"
    ) -> None:
        self.store, self.config, self.site = store, config, site_of(start_url)
        self._lease = SiteLease(store, self.site)
        self._indexing = threading.Lock()
        self._parsed = ParsedPages()
        self._unmodelled: set[str] = set()  # the snapshots read before there was a model
        self._new_layouts = False
        try:
            store.create(Site(id=self.site, start_url=start_url))
            self.signals = set(find_site(store, self.site).signals)
            self.run, self.resumed = self._open_run(goal)
            self.reader = site_reader(store, config, self.site)
            self._surveyor = Surveyor(self.reader.analyser, self.reader.facts)
            self._lookout = Lookout(store, self.site)
            if self.resumed:
                self._read_leftovers()
        except BaseException:
            self.close()
            raise

    def keep(self, capture: Capture) -> tuple[Snapshot, Capture]:
        """Store the snapshot. For a 304, the capture that comes back has the confirmed body."""
        self._lease.check()
        note_move(self.store, capture)
        self._new_layouts |= capture.layout is not None
        return snapshots.keep(self.store, capture, self.site, self.run.id)

    def draft(self, snapshot: Snapshot, capture: Capture, *, survey: bool = False) -> Draft:
        """The snapshot, ready to be read. A survey is cheap, and only steers a first crawl."""
        return Draft(self._surveyor if survey else self.reader, snapshot, capture)

    def reuse(self, draft: Draft) -> bool:
        """Spare the draft its steps if its address's last reading still holds. True if it does."""
        return reuse_last_reading(self.store, draft)

    def index(self, draft: Draft) -> Derivation:
        """Take the draft's remaining steps, and store its records."""
        derivation = records_to_keep(draft)
        with self._indexing:
            advice = self._lookout.look(derivation.observations, derivation.visit)
            derivation.surprising, derivation.to_confirm = advice
            index(self.store, [derivation], self.reader.analyser, live=True)
            is_new = derivation.snapshot.id not in self._unmodelled
            if self.reader.model is None and derivation.page and is_new:
                if draft.document:
                    self._parsed.keep(draft.snapshot, draft.document)
                self._unmodelled.add(derivation.snapshot.id)
                if len(self._unmodelled) % (SURVEY_SAMPLES * self.config.learning.k) == 0:
                    self.learn_first()
        return derivation

    def learn_first(self) -> None:
        """Give a site without a model one from its pages so far, and read those with it."""
        if self.reader.model is None:
            self._learn("first model")
            self.reader = site_reader(self.store, self.config, self.site)
            if self.reader.model:
                self._reread()  # now, while the pages so far are still parsed

    @property
    def trust(self) -> Trust:
        """How far the site's tiles and its platform's answers agree with its product pages."""
        return self._lookout.trust

    def add_layout(self, snapshot: Snapshot, layout: str) -> None:
        snapshots.add_layout(self.store, snapshot, layout)
        self._new_layouts = True

    def update_site(self, **changes: Any) -> Site:
        return update_site(self.store, self.site, **changes)

    def finish(self, outcome: RunOutcome, reason: str | None = None) -> Run:
        """An interrupted run is left as it is, for the same command to resume."""
        try:
            self._lease.check()
            run = replace(self.run, outcome=outcome, reason=reason)
            if outcome == "interrupted":
                self.update_site(signals=sorted(self.signals))
                self.store.put([summarise(self.store, run)])
            else:
                self._conclude(replace(run, finished_at=clock.now()))
            self.run = self.store.get(Run, run.id) or run
            return self.run
        finally:
            self.close()

    def close(self) -> None:
        self._lease.release()

    def _conclude(self, run: Run) -> None:
        site = self.update_site(signals=sorted(self.signals))
        if site.model is None:
            self._learn("first model")
        else:
            self._reread()
            why = why_due(self.store, self.config.learning, self.site, summarise(self.store, run))
            if not why and self._new_layouts and not site.held:
                why = "new bounding boxes"
            if why:
                self._learn(why)
        self._reread()
        settle(self.store, self.site, run)
        check_rules(self.store, self.config)
        deliver(self.store, self.config)

    def _learn(self, reason: str) -> None:
        self.update_site(signals=sorted(self.signals))
        train(self.store, self.config, self.site, reason, [self.run], self._parsed)
        self._new_layouts = False

    def _reread(self) -> None:
        reread(self.store, self.config, self.site, self.run.id, self._parsed)
        self._parsed.clear()

    def _open_run(self, goal: RunGoal) -> tuple[Run, bool]:
        now = clock.now()
        unfinished = [Is("site", self.site), In("outcome", ["running", "interrupted"])]
        for run in list(self.store.scan(Run, unfinished, order=["started_at"])):
            last = self.store.first(Visit, [Is("run", run.id)], order=["-fetched_at"])
            stopped = last.fetched_at if last else run.started_at
            if run.source == "crawl" and run.goal == goal and abs(now - stopped) < RESUME_WITHIN:
                resumed = replace(run, outcome="running", reason=None)
                self.store.put([resumed])
                return resumed, True
            self.update_site(unsettled=True)
            reason = "it was stopped, and not resumed in time"
            self.store.put([replace(run, outcome="cut_short", reason=reason, finished_at=stopped)])
        highest = {"number": Metric("max", "number")}
        id = record_id(self.site, now)
        if self.store.get(Run, id):  # a clock that stands still reopens a run that was digested
            self.update_site(unsettled=True)
        others = [Is("site", self.site), Not(Is("id", id))]
        (crawled,) = self.store.aggregate(Run, others, (), highest)
        run = Run(
            id=id,
            site=self.site,
            started_at=now,
            goal=goal,
            number=(crawled["number"] or 0) + 1,
            every=self.config.timing(self.site).every.total_seconds(),
        )
        self.store.put([run])
        return run, False

    def _read_leftovers(self) -> None:
        """Snapshots that were kept but never read: the frontier needs their links."""
        unread = [Is("run", self.run.id), Is("stamp", ""), Is("kind", None)]
        for visit in list(self.store.scan(Visit, unread, order=["fetched_at"])):
            snapshot = self.store.get(Snapshot, visit.id)
            if snapshot and (capture := load_capture(self.store, snapshot)):
                self.index(self.draft(snapshot, capture, survey=self.reader.model is None))
