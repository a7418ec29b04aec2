"""Crawl many sites at once, in this process."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from leadscrawl.alerts.after_crawls import after_crawls
from leadscrawl.alerts.outbox import DigestHold
from leadscrawl.config.project import Config
from leadscrawl.crawling.arguments import by_site, crawl_settings_for
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.matching.reach import Reach
from leadscrawl.records.facts import Run
from leadscrawl.scheduling.progress import show_progress
from leadscrawl.spiders.site import SiteSpider
from leadscrawl.store import open_store
from leadscrawl.urls import start_url

logger = logging.getLogger(__name__)

SITES_AT_ONCE = 8  # they share one core, which reads about this many polite sites' pages
# Switched off, but Scrapy would still import them, and with them two HTTP libraries.
_UNUSED = {
    "EXTENSIONS_BASE": "scrapy.extensions.remote_control.RemoteControl",
    "DOWNLOADER_MIDDLEWARES_BASE": "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
}


@dataclass(slots=True)
class CrawlResult:
    site: str  # after the start URL's redirects
    run: Run | None = None
    error: BaseException | None = None
    interrupted: bool = False
    problems: dict[str, int] = field(default_factory=dict)  # how many pages had each
    reach: Reach | None = None  # if there is a catalogue


def crawl_sites(
    sites: Sequence[str],
    config: Config,
    overrides: Mapping[str, object] | None = None,
    *,
    keywords: Sequence[str] = (),
    at_once: int = SITES_AT_ONCE,
    spider: type[SiteSpider] = SiteSpider,
    on_result: Callable[[CrawlResult], None] = lambda _: None,
) -> list[CrawlResult]:
    """A result for each site, in order. One that fails does not stop the others.

    Of several addresses of a site, the first is its start page and the others come next.

    Twisted's reactor cannot be restarted, so a process can call this once, in its main thread.
    """
    addresses = by_site(sites)
    names = list(addresses)
    for name in names:
        crawl_settings_for(config, name, overrides or {})  # a mistake is told before any request
    only_these = (overrides or {}).get("goal") == "pages"
    results = {name: CrawlResult(name, interrupted=True) for name in names}
    process, waiting = _Process(), deque(names)

    def start_next() -> None:
        if waiting and not process.stopping:
            name, crawler = waiting.popleft(), process.create_crawler(spider)
            start, *others = addresses[name]
            pages = list(map(start_url, addresses[name])) if others or only_these else []
            arguments = {"domain": start, "config": config, "keywords": keywords, "pages": pages}
            task = process.crawl(crawler, **arguments, **(overrides or {}))
            task.add_done_callback(partial(ended, name, crawler))

    def ended(name: str, crawler: Crawler, task: asyncio.Task[None]) -> None:
        results[name] = result_of(crawler, task)
        start_next()
        on_result(results[name])

    for _ in range(at_once):
        start_next()
    with _one_digest(config, len(names)), show_progress(process):
        process.start()
    return list(results.values())


@contextmanager
def _one_digest(config: Config, sites: int) -> Iterator[None]:
    """Receivers of digests hear once of all the sites, and positions are worked out once."""
    if sites < 2:
        yield
        return
    with open_store(config.store) as store:
        digests = DigestHold(store)
        digests.hold()
        try:
            yield
        finally:
            digests.release()
        for line in after_crawls(store, config):
            logger.debug("%s", line)


def result_of(crawler: Crawler, task: asyncio.Task[None]) -> CrawlResult:
    spider = crawler.spider
    result = CrawlResult(getattr(spider, "site", ""))
    if not task.done() or task.cancelled():
        result.interrupted = True
    elif error := task.exception():
        result.error = error
    else:
        recorder = recorder_of(crawler)
        result.run = recorder.runs[-1] if recorder.runs else None
        result.error, result.interrupted = recorder.error, recorder.interrupted
        result.reach = recorder.reach
    if isinstance(spider, SiteSpider) and spider.walk:
        result.problems = dict(spider.walk.problems.most_common())
    return result


class _Process(AsyncCrawlerProcess):
    def __init__(self) -> None:
        # Scrapy turns its own log up to DEBUG, and greets, before anyone can object.
        logging.disable(logging.INFO)
        super().__init__(_settings())
        logging.disable(logging.NOTSET)
        verbose = logging.getLogger("leadscrawl").isEnabledFor(logging.DEBUG)
        logging.getLogger("scrapy").setLevel(logging.INFO if verbose else logging.ERROR)
        self.stopping = False

    async def stop(self) -> None:
        self.stopping = True
        await super().stop()


def _settings() -> Settings:
    settings = Settings()
    settings.setmodule("leadscrawl.settings", priority="project")
    settings.setdict(
        {
            "LOG_INSTALL_ROOT_HANDLER": False,  # the caller has set logging up
            "LEADSCRAWL_ITEMS": False,
            "LEADSCRAWL_SUMMARY": True,
        },
        priority="project",
    )
    for name, component in _UNUSED.items():
        settings[name].pop(component, None)
    return settings
