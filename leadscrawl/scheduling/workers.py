"""Who does the crawls."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol

from leadscrawl.config.project import STORE_VARIABLE


class Crew(Protocol):
    def assign(self, site: str) -> None: ...

    def may_have(self, site: str) -> bool:
        """False once the site's job is certainly neither waiting nor starting."""

    def join(self) -> None:
        """Let the jobs that have ended their crawls say so."""

    def close(self) -> None: ...


class Jobs:
    """A process for each crawl: Scrapy runs once in each, and a crash then costs only one site."""

    def __init__(self, store_url: str, report: Callable[[str], None]) -> None:
        self._environment = os.environ | {STORE_VARIABLE: store_url}
        self._report = report
        self._running: dict[subprocess.Popen[str], str] = {}  # each one's site
        self._lock, self._stopped = threading.Lock(), False

    def run(self, site: str) -> None:
        """Blocks, and reports the job's summary when it ends."""
        with self._lock:
            if self._stopped:
                return
            process = subprocess.Popen(
                [sys.executable, "-m", "leadscrawl", "run", f"--only={site}"],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                start_new_session=True,  # so that Ctrl-C reaches it once, through `stop`
            )
            self._running[process] = site
        output, _ = process.communicate()
        with self._lock:
            del self._running[process]
            if output.strip():
                self._report(output.rstrip())

    def call_off(self, site: str) -> None:
        with self._lock:
            for process in [p for p, its_site in self._running.items() if its_site == site]:
                process.terminate()
                self._running[process] = ""  # a second signal would end it uncleanly

    def stop(self) -> None:
        """Crawls that still run are asked to stop, and are resumed later."""
        with self._lock:
            if not self._stopped:
                for process in self._running:
                    process.terminate()
            self._stopped = True


class LocalCrew:
    """Runs the jobs on this machine, `at_once` at a time."""

    def __init__(self, jobs: Jobs, at_once: int) -> None:
        self._jobs, self._pool = jobs, ThreadPoolExecutor(at_once, "job")
        self._assigned: dict[str, Future[None]] = {}

    def assign(self, site: str) -> None:
        self._assigned[site] = self._pool.submit(self._jobs.run, site)

    def may_have(self, site: str) -> bool:
        return not self._assigned[site].done()

    def call_off(self, site: str) -> None:
        """Stop the site's crawl, if it is running."""
        self._jobs.call_off(site)

    def join(self) -> None:
        wait(self._assigned.values())

    def close(self) -> None:
        self._jobs.stop()
        self._pool.shutdown()
