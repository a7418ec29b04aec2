"""Who does the crawls."""

import subprocess
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from leadscrawl.config.project import Config
from leadscrawl.scheduling.job import start_job


class Crew(Protocol):
    ends_in_store: bool  # whether only the store shows that a job that began is over

    def assign(self, site: str, config: Config) -> None: ...

    def may_have(self, site: str) -> bool:
        """False once the site's job is certainly neither waiting nor starting."""

    def close(self) -> None: ...


class LocalCrew:
    """Processes on this machine. Each one's summary is reported when it ends."""

    ends_in_store = False

    def __init__(self, at_once: int, report: Callable[[str], None]) -> None:
        self._pool = ThreadPoolExecutor(at_once, "job")
        self._report = report
        self._jobs: dict[str, Future[None]] = {}
        self._running: set[subprocess.Popen[str]] = set()

    def assign(self, site: str, config: Config) -> None:
        self._jobs[site] = self._pool.submit(self._work, site, config)

    def may_have(self, site: str) -> bool:
        return site in self._jobs and not self._jobs[site].done()

    def close(self) -> None:
        """Crawls that still run are asked to stop, and resume on the next run."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        for process in list(self._running):
            process.terminate()
        self._pool.shutdown()

    def _work(self, site: str, config: Config) -> None:
        process = start_job(site, config, own_session=True)
        self._running.add(process)
        output, _ = process.communicate()
        self._running.discard(process)
        if output.strip():
            self._report(output.rstrip())
