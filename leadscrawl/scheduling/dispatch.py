"""Hand the due sites to a crew, and see each of them through."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace

from leadscrawl import clock
from leadscrawl.alerts.brief_mail import mail_due_briefs
from leadscrawl.alerts.outbox import DigestHold, deliver
from leadscrawl.config.project import Config, load_config
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.decisions.settings import governing, remember
from leadscrawl.errors import LeadscrawlError
from leadscrawl.records.state import Attempt
from leadscrawl.scheduling.due import due_sites, is_due, upkeep
from leadscrawl.scheduling.feeds import FeedWatch, watched_sites
from leadscrawl.scheduling.job import claim_name
from leadscrawl.scheduling.workers import Crew, LocalCrew
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import held_leases
from leadscrawl.store.query import In

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0
LOOK_SECONDS = 30.0  # how often a service reads the project file and looks for due sites
UPKEEP_SECONDS = 3600.0  # for a service that is never idle
MAX_STARTS = 3  # of a site whose process keeps dying


class Dispatcher:
    """Starts a job for each due site, and again if it dies. `report` is given lines to show."""

    def __init__(
        self, store: Store, config: Config, crew: Crew, report: Callable[[str], None]
    ) -> None:
        self.store, self.config, self.crew, self.report = store, config, crew, report
        self._starts: Counter[str] = Counter()  # of the sites under way
        self._digests = DigestHold(store)
        self._asked_to_look = threading.Event()

    def look_now(self) -> None:
        """Have a service read its settings and look for due sites at once. For any thread."""
        self._asked_to_look.set()

    def run_once(self) -> list[Attempt]:
        """Crawl what is due now, then do the upkeep. Returns how each crawl ended."""
        self._take_on_due_sites(early=True)
        self.report(f"{len(self._starts)} of {len(self.config.all_sites)} sites are due.")
        ended: list[Attempt] = []
        while self._starts:
            time.sleep(POLL_SECONDS)
            ended += self._follow()
        self.crew.join()
        self._upkeep()
        return ended

    def run_forever(self) -> None:
        """Crawl each site whenever it is due, and check the watched feeds in between."""
        with closing(FeedWatch()) as feeds:
            self._serve(feeds)

    def _serve(self, feeds: FeedWatch) -> None:
        looked_at, kept_at, crawled = -LOOK_SECONDS, time.monotonic(), False
        while True:
            try:
                if self._asked_to_look.is_set() or time.monotonic() - looked_at >= LOOK_SECONDS:
                    self._asked_to_look.clear()
                    looked_at = time.monotonic()
                    self._reload()
                    self._call_off_unwanted()
                    self._take_on_due_sites(early=False)
                    feeds.sites = watched_sites(self.store, self.config)
                    deliver(self.store, self.config)
                    for line in () if self._starts else mail_due_briefs(self.store, self.config):
                        self.report(line)
                for attempt in self._follow():
                    crawled = True
                    self.report(f"{attempt.id}: {attempt.error or 'crawled'}")
                feeds.tick(self.config, self._crawling(feeds.sites))
                if crawled and (not self._starts or time.monotonic() - kept_at > UPKEEP_SECONDS):
                    crawled, kept_at = False, time.monotonic()
                    self._upkeep()
            except LeadscrawlError as error:
                logger.error("%s", error)
                time.sleep(LOOK_SECONDS)
            time.sleep(POLL_SECONDS)

    def _crawling(self, sites: Iterable[str]) -> list[str]:
        """Those whose crawls have begun or are about to. One that waits for its turn has not."""
        assigned = [site for site in sites if site in self._starts]
        if not assigned or len(self._starts) <= self.config.schedule.at_once:
            return assigned
        claimed = held_leases(self.store, map(claim_name, assigned))
        return [site for site in assigned if claim_name(site) in claimed]

    def _reload(self) -> None:
        try:
            config = governing(self.store, load_config(store=self.config.store.url))
            config.all_sites  # noqa: B018 - reads the site list, which may be wrong too
            remember(self.store, config)
            self.config = config
        except LeadscrawlError as error:
            logger.error("%s The settings from before stay in use.", error)

    def _call_off_unwanted(self) -> None:
        for site in self._starts:
            if not self._is_wanted(site) and isinstance(self.crew, LocalCrew):
                self.crew.call_off(site)

    def _is_wanted(self, site: str) -> bool:
        return site in self.config.all_sites.keys() - inactive_sites(self.store, self.config).keys()

    def _take_on_due_sites(self, *, early: bool) -> None:
        due = due_sites(self.store, self.config, early=early)
        claimed = held_leases(self.store, map(claim_name, due))
        for site, last in due.items():
            # An earlier run that is still at work sees its own sites through.
            if site not in self._starts and claim_name(site) not in claimed:
                self._open_attempt(site, last)
                self._start(site)

    def _open_attempt(self, site: str, last: Attempt | None) -> None:
        """The interval counts from now, however long the site then waits for its turn."""
        attempt = Attempt(id=site, started_at=clock.now())
        if last is None:
            self.store.create(attempt)
        elif last.finished_at:
            self.store.swap(last, attempt)

    def _start(self, site: str) -> None:
        self._digests.hold()
        self.crew.assign(site)
        self._starts[site] += 1

    def _follow(self) -> list[Attempt]:
        # In this order, a job that ends meanwhile cannot look as if it had died.
        sites = list(self._starts)
        waiting = {site for site in sites if self.crew.may_have(site)}
        claimed = held_leases(self.store, map(claim_name, sites))
        ended = []
        for attempt in list(self.store.scan(Attempt, [In("id", sites)])):
            site = attempt.id
            if attempt.finished_at:
                ended.append(attempt)
            elif site in waiting or claim_name(site) in claimed:
                continue
            elif self._is_wanted(site) and is_due(self.config, site, attempt, clock.now()):
                if self._starts[site] < MAX_STARTS:
                    self._start(site)
                    continue
                ended.append(self._give_up(attempt))
            del self._starts[site]
        return ended

    def _give_up(self, attempt: Attempt) -> Attempt:
        site = attempt.id
        error = f"Its crawl died {MAX_STARTS} times. See why with: leadscrawl -v crawl {site}"
        failed = replace(attempt, finished_at=clock.now(), error=error)
        self.store.put([failed])
        return failed

    def _upkeep(self) -> None:
        self._digests.release()
        for line in upkeep(self.store, self.config):
            self.report(line)
        if self._starts:
            self._digests.hold()
