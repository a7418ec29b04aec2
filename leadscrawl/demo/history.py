"""Crawl the demo web once for each day of its script."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.demo.script import DAYS, happens
from leadscrawl.demo.server import SITES, DemoWeb
from leadscrawl.errors import CrawlError, InputError
from leadscrawl.graph.ranking import rank
from leadscrawl.records import TABLES
from leadscrawl.records.facts import Run
from leadscrawl.records.state import Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between

PROJECT = Path(__file__).parent / "project.toml"
CUT_SHORT_PAGES = 4


def first_day() -> datetime:
    """So that the last day of the script is today."""
    return datetime.now(UTC) - timedelta(days=DAYS - 1)


def clear(store: Store) -> None:
    """Empty the store of an earlier demo, and refuse any other."""
    for site in store.scan(Site):
        if site.id.partition(".localhost:")[0] not in SITES:
            raise InputError(
                f"The store {store.location} holds {site.id}, and the demo needs one to itself. "
                "Choose another with --store."
            )
    if store.count(Site):
        for kind in TABLES:
            store.delete(kind, [])


def crawl_days(
    web: DemoWeb, store: Store, store_url: str, sites: Sequence[str] = SITES, days: int = DAYS
) -> Iterator[list[Run]]:
    """Yields each day's runs. A day is a real `leadscrawl crawl`, with its clock set back."""
    for web.day in range(days):
        shift = timedelta(days=web.day - (DAYS - 1))
        started = datetime.now(UTC) + shift
        due = [site for site in sites if not happens(site, web.day, "not_crawled")]
        short = [site for site in due if happens(site, web.day, "cut_short")]
        whole = [site for site in due if site not in short]
        log = _crawl(web, whole, store_url, shift)
        log += _crawl(web, short, store_url, shift, f"--max-pages={CUT_SHORT_PAGES}")
        runs = list(store.scan(Run, [Between("started_at", started)], order=["site"]))
        # The exit code is no guide: some days are scripted to fail.
        if not any(run.finished_at for run in runs):
            raise CrawlError(f"The demo's crawl did not finish:\n{log}")
        rank(store, started)
        yield runs


def _crawl(web: DemoWeb, sites: list[str], store: str, shift: timedelta, *options: str) -> str:
    if not sites:
        return ""
    command = [sys.executable, "-m", "leadscrawl", f"--project={PROJECT}", "crawl", "--delay=0"]
    environment = {SHIFT_VARIABLE: str(shift.total_seconds()), "LEADSCRAWL_STORE": store}
    return subprocess.run(
        [*command, *options, *map(web.url, sites)],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout
