"""Hand the due sites to a crew, and see each of them through."""

import logging
import time
from collections import Counter
from collections.abc import Callable

from leadscrawl import clock
from leadscrawl.alerts.outbox import deliver
from leadscrawl.config.project import Config, load_config
from leadscrawl.errors import LeadscrawlError
from leadscrawl.jobs.leases import held_leases
from leadscrawl.jobs.schedule import due_sites, upkeep
from leadscrawl.records.state import Attempt
from leadscrawl.scheduling.crews import Crew
from leadscrawl.scheduling.job import claim_name
from leadscrawl.store.interface import Store

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0
LOOK_SECONDS = 30.0  # how often a service reads the project file and looks for due sites
UPKEEP_SECONDS = 3600.0  # for a service that is never idle
MAX_STARTS = 3  # of a site whose process keeps dying


class Dispatcher:
    def __init__(
        self, store: Store, config: Config, crew: Crew, report: Callable[[str], None]
    ) -> None:
        self.store, self.config, self.crew, self.report = store, config, crew, report
        self._starts: Counter[str] = Counter()  # of the sites under way
        self._before: dict[str, Attempt | None] = {}

    def run_once(self) -> list[Attempt]:
        """Crawl what is due now, then do the upkeep. Returns how each crawl ended."""
        self._take_on_due_sites()
        ended: list[Attempt] = []
        while self._starts:
            time.sleep(POLL_SECONDS)
            ended += self._follow()
        self._upkeep()
        return ended

    def run_forever(self) -> None:
        looked_at, kept_at, crawled = -LOOK_SECONDS, time.monotonic(), False
        while True:
            try:
                if time.monotonic() - looked_at >= LOOK_SECONDS:
                    looked_at = time.monotonic()
                    self._reload()
                    self._take_on_due_sites()
                    deliver(self.store, self.config)
                crawled |= bool(self._starts and self._follow())
                if crawled and (not self._starts or time.monotonic() - kept_at > UPKEEP_SECONDS):
                    crawled, kept_at = False, time.monotonic()
                    self._upkeep()
            except LeadscrawlError as error:
                logger.error("%s", error)
                time.sleep(LOOK_SECONDS)
            time.sleep(POLL_SECONDS)

    def _reload(self) -> None:
        try:
            config = load_config(store=self.config.store.url)
            config.all_sites  # noqa: B018 - reads the site list, which may be wrong too
            self.config = config
        except LeadscrawlError as error:
            logger.error("%s The settings from before stay in use.", error)

    def _take_on_due_sites(self) -> None:
        claimed = held_leases(self.store)
        for site in due_sites(self.store, self.config):
            # An earlier run that is still at work sees its own sites through.
            if site not in self._starts and claim_name(site) not in claimed:
                self._before[site] = self.store.get(Attempt, site)
                self._start(site)

    def _start(self, site: str) -> None:
        self.crew.assign(site, self.config)
        self._starts[site] += 1

    def _follow(self) -> list[Attempt]:
        # In this order, a job that ends meanwhile cannot look as if it had died.
        waiting = {site for site in self._starts if self.crew.may_have(site)}
        claimed = held_leases(self.store)
        due = set(due_sites(self.store, self.config))
        ended = []
        for site in [site for site in self._starts if claim_name(site) not in claimed]:
            attempt = self.store.get(Attempt, site)
            has_begun = attempt != self._before[site]
            if site in waiting and not (has_begun and self.crew.ends_in_store):
                continue
            if site in due and self._starts[site] < MAX_STARTS:
                self._before[site] = attempt
                self._start(site)
                continue
            if site in due:
                attempt = self._give_up(site)
            del self._starts[site], self._before[site]
            ended += (
                [attempt] if attempt and attempt.finished_at and (has_begun or site in due) else []
            )
        return ended

    def _give_up(self, site: str) -> Attempt:
        error = (
            f"The crawl of {site} died {MAX_STARTS} times. See why with: leadscrawl -v crawl {site}"
        )
        attempt = Attempt(id=site, started_at=clock.now(), finished_at=clock.now(), error=error)
        self.store.put([attempt])
        self.report(error)
        return attempt

    def _upkeep(self) -> None:
        for line in upkeep(self.store, self.config):
            self.report(line)
