"""The unit of work: one site's crawl, if it is due and nobody else has it."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.errors import BusyError, InputError, LeadscrawlError, StoreError
from leadscrawl.records.state import Attempt, Lease
from leadscrawl.scheduling.due import is_due
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease, held_leases
from leadscrawl.store.locks import PATIENCE_SECONDS
from leadscrawl.store.query import Is
from leadscrawl.urls import site_name

if TYPE_CHECKING:
    from leadscrawl.scheduling.runner import CrawlResult


def claim_name(site: str) -> str:
    """Of the lease that is taken before the first request, even the one for robots.txt."""
    return f"the crawl of {site}"


def crawl_if_due(store: Store, config: Config, given: str) -> "CrawlResult | None":
    """Crawl the site in this process. None if it is not due, or somebody else has it."""
    site = given if given in config.all_sites else site_name(given)
    if site not in config.all_sites:
        raise InputError(f"The project has no site {site}. Add it to the project file.")
    dead = store.get(Lease, claim_name(site))  # if it can be taken over below
    try:
        claim = SiteLease(store, claim_name(site))
    except BusyError:
        return None
    with claim:
        attempt, now = store.get(Attempt, site), clock.now()
        if not is_due(config, site, attempt, now) or site in inactive_sites(store, config):
            return None
        if (
            not attempt
            or attempt.finished_at
            or now - attempt.started_at > config.timing(site).every
        ):
            attempt = Attempt(id=site, started_at=now)
            store.put([attempt])
        _wait_until_free(store, site, dead)
        time.sleep(config.crawl_settings(site).delay)  # since an earlier crawl's last request
        result = _crawl(config, site)
        # A crawl that lost its store is no fault of the site's, and stays due.
        lost = isinstance(result.error, StoreError) and not (result.run and result.run.finished_at)
        if not (result.interrupted or lost):
            error = _message(result.error) if result.error else None
            store.put([replace(attempt, finished_at=clock.now(), error=error)])
        return result


def _wait_until_free(store: Store, site: str, dead: Lease | None) -> None:
    """A dead worker's lease on the site, under any name, may outlast its claim."""
    left = store.scan(Lease, [Is("host", dead.host), Is("process", dead.process)]) if dead else ()
    names = {site, *(lease.id for lease in left)} - {claim_name(site)}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while held_leases(store, names) and time.monotonic() < deadline:
        time.sleep(1)


def _crawl(config: Config, site: str) -> "CrawlResult":
    from leadscrawl.scheduling.feed_spider import FeedWatchingSpider
    from leadscrawl.scheduling.runner import crawl_sites
    from leadscrawl.spiders.site import SiteSpider

    minutes = config.crawl_settings(site).max_minutes
    if (left := config.timing(site).time_left(clock.now())) is not None:
        minutes = min(minutes, max(left.total_seconds(), 1) / 60)
    spider = FeedWatchingSpider if config.timing(site).feed_every else SiteSpider
    url = config.all_sites[site].url
    (result,) = crawl_sites([url], config, {"max_minutes": minutes}, spider=spider)
    return result


def _message(error: BaseException) -> str:
    return str(error) if isinstance(error, LeadscrawlError) else f"{type(error).__name__}: {error}"
