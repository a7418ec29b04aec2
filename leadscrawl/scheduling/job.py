"""The unit of work: one site's crawl, if it is due and nobody else has it."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from leadscrawl import clock
from leadscrawl.config.project import STORE_VARIABLE, Config
from leadscrawl.errors import BusyError, InputError, LeadscrawlError
from leadscrawl.jobs.leases import SiteLease
from leadscrawl.jobs.schedule import is_due
from leadscrawl.records.state import Attempt
from leadscrawl.store.interface import Store
from leadscrawl.urls import site_name

if TYPE_CHECKING:
    from leadscrawl.crawling.runner import CrawlResult


def claim_name(site: str) -> str:
    """Of the lease that is taken before the first request, even the one for robots.txt."""
    return f"the crawl of {site}"


def start_job(site: str, config: Config, *, own_session: bool = False) -> "subprocess.Popen[str]":
    """In a process of its own: Scrapy runs once in each, and a crash then costs only this site.

    With `own_session`, Ctrl-C reaches only the caller, who passes it on once.
    """
    return subprocess.Popen(
        [sys.executable, "-m", "leadscrawl", "run", f"--only={site}"],
        env=os.environ | {STORE_VARIABLE: config.store.url},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=own_session,
    )


def crawl_if_due(store: Store, config: Config, given: str) -> "CrawlResult | None":
    site = given if given in config.all_sites else site_name(given)
    if site not in config.all_sites:
        raise InputError(f"The project has no site {site}. Add it to the project file.")
    try:
        claim = SiteLease(store, claim_name(site))
    except BusyError:
        return None
    with claim:
        last = store.get(Attempt, site)
        if not is_due(config, site, last, clock.now()):
            return None
        attempt = Attempt(id=site, started_at=clock.now())
        store.put([attempt])
        if last and last.finished_at is None:
            time.sleep(config.crawl_settings(site).delay)  # since the dead crawl's last request
        result = _crawl(config, site)
        if not result.interrupted:
            error = result.error and _message(result.error)
            store.put([replace(attempt, finished_at=clock.now(), error=error)])
        return result


def _crawl(config: Config, site: str) -> "CrawlResult":
    from leadscrawl.crawling.runner import crawl_sites

    minutes = config.crawl_settings(site).max_minutes
    if left := config.timing(site).time_left(clock.now()):
        minutes = min(minutes, left.total_seconds() / 60)
    (result,) = crawl_sites([config.all_sites[site].url], config, {"max_minutes": minutes})
    return result


def _message(error: BaseException) -> str:
    return str(error) if isinstance(error, LeadscrawlError) else f"{type(error).__name__}: {error}"
