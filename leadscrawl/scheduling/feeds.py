"""Check sites' feeds between their crawls."""

import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from leadscrawl import clock
from leadscrawl.config.project import STORE_VARIABLE, Config
from leadscrawl.crawling.feed_state import check_period
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.errors import BusyError
from leadscrawl.scheduling.job import claim_name
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease, held_leases
from leadscrawl.urls import site_name

if TYPE_CHECKING:
    from leadscrawl.scheduling.runner import CrawlResult

NEARLY_DUE = 0.25  # of its period; such a site is checked along with one that is due


def watched_sites(store: Store, config: Config) -> dict[str, timedelta]:
    """The sites that have `feed_every` and are not paused, each with that interval."""
    timed = {site: every for site in config.all_sites if (every := config.timing(site).feed_every)}
    inactive = inactive_sites(store, config) if timed else {}
    return {site: every for site, every in timed.items() if site not in inactive}


def check_feeds(store: Store, config: Config, sites: Sequence[str]) -> list["CrawlResult"]:
    """Check these sites' feeds now, in this process. A site that is being crawled is left out.

    `sites` are names in the project, hosts or URLs. A result without a run found nothing new.
    """
    from leadscrawl.scheduling.feed_spider import FeedSpider
    from leadscrawl.scheduling.runner import crawl_sites

    with ExitStack() as claims:
        free = []
        for given in sites:
            site = given if given in config.all_sites else site_name(given)
            with suppress(BusyError):
                claims.enter_context(SiteLease(store, claim_name(site)))
                if not held_leases(store, [site]):
                    free.append(config.all_sites[site].url if site in config.all_sites else given)
        return crawl_sites(free, config, {"goal": "pages"}, spider=FeedSpider) if free else []


class FeedWatch:
    """For a service: starts one process for all the feeds that are due at a moment."""

    def __init__(self) -> None:
        self.sites: dict[str, timedelta] = {}  # from `watched_sites`
        self._started: dict[str, datetime] = {}
        self._running: dict[subprocess.Popen[bytes], list[str]] = {}

    def tick(self, config: Config, crawling: Collection[str]) -> None:
        """Call it every second or so, with the sites being crawled, which check their own."""
        self._running = {p: sites for p, sites in self._running.items() if p.poll() is None}
        for site in crawling:  # so that it is checked as soon as its crawl has ended
            self._started.pop(site, None)
        busy = {*crawling, *(site for sites in self._running.values() for site in sites)}
        if due := self._due(config, busy):
            self._started |= dict.fromkeys(due, clock.now())
            process = subprocess.Popen(
                [sys.executable, "-m", "leadscrawl", "feeds", "--quiet", "--", *due],
                env=os.environ | {STORE_VARIABLE: config.store.url},
                stdin=subprocess.DEVNULL,
                start_new_session=True,  # so that Ctrl-C reaches it once, through `close`
            )
            self._running[process] = due

    def _due(self, config: Config, busy: Collection[str]) -> list[str]:
        """Those whose interval has passed, within their allowed hours.

        Those that are nearly due come along, so that sites with one interval share a process.
        """
        now, waits = clock.now(), {}
        for site, every in self.sites.items():
            if site not in busy and config.timing(site).time_left(now) != timedelta(0):
                waited = now - self._started[site] if site in self._started else every
                waits[site] = 1 - waited / check_period(every)
        is_time = any(wait <= 0 for wait in waits.values())
        return [site for site, wait in waits.items() if is_time and wait <= NEARLY_DUE]

    def close(self) -> None:
        """Stop the checks that still run. Their articles are fetched at the next one."""
        for process in self._running:
            process.terminate()
        for process in self._running:
            process.wait()
