"""Workers on several machines, through Celery and Redis.

The queue only carries hints. What is due, who has it and how it ended are in the store, so a task
may be lost or delivered twice without harm.
"""

import os
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError, LeadscrawlError, MissingExtraError
from leadscrawl.scheduling.workers import Jobs

T = TypeVar("T")

BROKER_VARIABLE = "LEADSCRAWL_BROKER"
TASK, QUEUE = "leadscrawl.crawl_site", "leadscrawl"
START_SECONDS = 30.0  # from a worker taking a task to its job claiming the site
_PING_SECONDS = 10.0
_BESIDE_THE_CRAWL_SECONDS = 6 * 3600  # ample for waiting, learning and reading history again


def celery_app(config: Config) -> Any:
    try:
        from celery import Celery
    except ImportError:
        raise MissingExtraError("Crawling on several machines", "fleet") from None
    broker = os.environ.get(BROKER_VARIABLE) or config.schedule.broker
    if not broker or not broker.startswith(("redis://", "rediss://")):
        raise InputError(
            f"The fleet needs a Redis server. Set schedule.broker or ${BROKER_VARIABLE} "
            "to a URL such as redis://127.0.0.1:6379/0."
        )
    app = Celery("leadscrawl", broker=_checking_certificates(broker))
    app.conf.update(
        accept_content=["json"],
        task_default_queue=QUEUE,
        task_ignore_result=True,
        # Together, these keep a worker from holding sites that it cannot start yet.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_redirect_stdouts=False,
        broker_transport_options={"visibility_timeout": _longest_task_seconds(config)},
    )
    return app


def _checking_certificates(broker: str) -> str:
    """Kombu checks none unless the URL tells it to. The URL's own options win."""
    if not broker.startswith("rediss://"):
        return broker
    address, _, query = broker.partition("?")
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(query))
    if options["ssl_cert_reqs"].lower() not in ("none", "cert_none"):
        options.setdefault("ssl_check_hostname", "true")
    return f"{address}?{urlencode(options)}"


def _longest_task_seconds(config: Config) -> float:
    """After this time Redis hands a task out again, though its worker may still be at it."""
    sites = [config.crawl_settings(site) for site in config.all_sites]
    minutes = max(each.max_minutes for each in (config.crawl, *sites))
    return 60 * minutes + _BESIDE_THE_CRAWL_SECONDS


def work(config: Config, jobs: Jobs, at_once: int) -> None:
    """Crawl the sites that the queue names, until the process is told to stop."""
    app = celery_app(config)
    from celery import signals

    def crawl_site(site: str) -> None:
        jobs.run(str(site))

    app.task(name=TASK)(crawl_site)
    # Left alone, Celery would wait for crawls that may take hours.
    signals.worker_shutting_down.connect(lambda **_: jobs.stop(), weak=False)
    # Threads, because each job is a process already.
    options = ["--pool=threads", f"--concurrency={at_once}", f"--hostname={os.getpid()}@%h"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle"])


class FleetCrew:
    def __init__(self, config: Config) -> None:
        self._app = celery_app(config)
        self._sent = 0
        self._places: dict[str, int] = {}  # how many tasks had been sent with each site's
        self._queued_at: dict[str, float] = {}  # when each was last seen in the queue
        self._checked_at = 0.0
        if not self._ask(lambda: self._app.control.ping(timeout=_PING_SECONDS, limit=1)):
            raise InputError("No worker answers. Start one with 'leadscrawl worker'.")

    def assign(self, site: str) -> None:
        self._ask(lambda: self._app.send_task(TASK, args=[site]))
        self._sent += 1
        self._places[site], self._queued_at[site] = self._sent, time.monotonic()

    def may_have(self, site: str) -> bool:
        now = time.monotonic()
        if now - self._checked_at > 1:
            taken = self._sent - self._ask(self._queue_length)  # first in, first out
            self._queued_at |= {name: now for name, n in self._places.items() if n > taken}
            self._checked_at = now
        return now - self._queued_at[site] < START_SECONDS

    def join(self) -> None:
        """Workers report in their own logs."""

    def close(self) -> None:
        self._app.close()

    def _queue_length(self) -> int:
        with self._app.pool.acquire(block=True) as connection:
            return int(connection.default_channel.client.llen(QUEUE))

    def _ask(self, request: Callable[[], T]) -> T:
        from kombu.exceptions import OperationalError
        from redis import RedisError

        try:
            return request()
        except (OperationalError, RedisError, OSError) as error:
            where = self._app.connection().as_uri()  # without its password
            if found := re.search(r"certificate verify failed: ([^(]+)", str(error)):
                raise LeadscrawlError(
                    f"The Redis server {where} has a certificate that cannot be checked "
                    f"({found[1].strip(' .')}). For a private authority, add "
                    "?ssl_ca_certs=FILE to the URL."
                ) from None
            raise LeadscrawlError(
                f"The Redis server {where} cannot be used ({type(error).__name__}). "
                "Check that it runs, and the URL's password."
            ) from None
