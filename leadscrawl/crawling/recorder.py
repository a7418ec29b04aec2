"""The extension through which a crawler reaches the store, and learns how its crawl ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar, TypeVarTuple

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from leadscrawl.config.project import Config
from leadscrawl.crawling.items import PageItem
from leadscrawl.decisions.settings import remember, settings_for
from leadscrawl.errors import InputError, LeadscrawlError, StoreError
from leadscrawl.extraction.reader import Draft
from leadscrawl.extraction.results import PageResult
from leadscrawl.ingest.intake import Intake
from leadscrawl.ingest.reading_pool import reading_pool
from leadscrawl.matching.catalogue import sought_products
from leadscrawl.matching.reach import Reach, catalogue_reach
from leadscrawl.records.facts import Run, RunGoal, RunOutcome
from leadscrawl.store import open_store
from leadscrawl.store.interface import Store
from leadscrawl.urls import site_of

logger = logging.getLogger(__name__)
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
C = TypeVar("C")


class Recorder:
    """One thread does a crawler's blocking work, in the order in which it was asked for."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.runs: list[Run] = []
        self.error: Exception | None = None
        self.interrupted = False
        # Only the `site` spider can know that it has seen a whole site.
        self.ending: tuple[RunOutcome, str | None] = ("cut_short", "another spider chose the pages")
        self.before_finishing: Callable[[], Awaitable[None]] | None = None
        self.goal: RunGoal = "pages"  # another spider chooses its own
        self.reach: Reach | None = None  # of the catalogue, at the shop that was finished last
        self._worker = ThreadPoolExecutor(1, "leadscrawl")
        self._store: Store | None = None
        self._intakes: dict[str, Intake] = {}
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        recorder = cls(crawler)
        crawler.signals.connect(recorder.spider_idle, signals.spider_idle)
        crawler.signals.connect(recorder.spider_closed, signals.spider_closed)
        return recorder

    @cached_property
    def config(self) -> Config:
        return getattr(self.crawler.spider, "leadscrawl_config", None) or config_of(self.crawler)

    async def call(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    async def store(self) -> Store:
        return self._store or await self.call(self._open_store)

    async def intake(self, url: str) -> Intake:
        """Of the URL's site. The first call takes the site's lease and opens its run."""
        return self._intakes.get(site_of(url)) or await self.call(self._open_intake, url)

    async def work_on(self, page: PageItem, work: Callable[[PageItem, Intake], object]) -> bool:
        """Call `work` in the thread. False if the crawl has failed, as it does if `work` raises."""
        if not self.error:
            try:
                await self.call(work, page, await self.intake(page.capture.url))
            except Exception as error:
                self.fail(error)
        return not self.error

    async def read_at_once(self, page: PageItem, *, survey: bool = False) -> bool:
        """Store the page and take all steps of its reading, by the cheapest way. As `work_on`.

        Its address's last reading may still hold, or another process may have room for it. The
        page then has no `reading`, so this is for pages that no user's pipeline looks at.
        """
        pool, away = reading_pool(), list[tuple[Draft, Future[PageResult]]]()

        def begin(page: PageItem, intake: Intake) -> None:
            draft = page.begin_reading(intake, survey=survey)
            if intake.reuse(draft):
                self.crawler.stats.inc_value("leadscrawl/reused")
            elif future := pool.offer(draft):
                away.append((draft, future))
            else:
                with pool.reading_here():
                    draft.read()

        await self.work_on(page, begin)
        for draft, future in away:
            with suppress(Exception):  # `take` deals with it
                await asyncio.wrap_future(future)
            await self.call(pool.take, draft, future)
        return not self.error

    async def finish(self, intake: Intake, outcome: RunOutcome, reason: str | None) -> Run:
        del self._intakes[intake.site]
        run = await asyncio.shield(self.call(self._finish, intake, outcome, reason))
        for name in ("pages", "products", "articles", "blocked", "gone", "errors"):
            self.crawler.stats.inc_value(f"leadscrawl/{name}", getattr(run, name))
        return run

    def fail(self, error: Exception) -> None:
        """End the crawl with a non-zero exit. Its run is left to be resumed."""
        self.note_failure(error)
        self._closing = self._closing or asyncio.create_task(self._close("failed"))

    def note_failure(self, error: Exception) -> None:
        if self.error is None:
            self.error = error
            self.crawler.stats.set_value("leadscrawl/error", str(error))
            if not isinstance(error, LeadscrawlError):
                logger.error("The crawl met an unexpected error", exc_info=error)
            elif not self.crawler.settings.getbool("LEADSCRAWL_SUMMARY"):
                logger.error("%s", error)

    def spider_idle(self) -> None:
        if self._intakes or self.error:
            self._closing = self._closing or asyncio.create_task(self._conclude())
        if self._closing:
            raise DontCloseSpider

    async def spider_closed(self, reason: str) -> None:
        await self.call(lambda: None)  # an intake may be opening, or a run finishing
        self.interrupted = reason == "shutdown" and bool(self._intakes or not self.runs)
        if self.interrupted or self.error:
            self.ending = ("interrupted", str(self.error) if self.error else None)
        else:
            self.ending = ("cut_short", f"Scrapy closed the spider: {reason}")
        await self._finish_all()
        try:
            if self._store:
                await self.call(self._store.close)
        except StoreError as error:  # a search server tells only now what it did not take
            self.note_failure(error)
        self._worker.shutdown(wait=False)

    async def _conclude(self) -> None:
        if self.before_finishing:
            await self.before_finishing()
        await self._finish_all()
        await self._close("failed" if self.error else self.ending[0])

    async def _finish_all(self) -> None:
        while self._intakes:
            try:
                await self.finish(next(iter(self._intakes.values())), *self.ending)
            except Exception as error:
                self.note_failure(error)

    async def _close(self, reason: str) -> None:
        if self.crawler.engine.spider:
            await self.crawler.engine.close_spider_async(reason=reason)

    def _open_store(self) -> Store:
        if self._store is None:
            self._store = open_store(self.config.store)
            remember(self._store, self.config)
        return self._store

    def _open_intake(self, url: str) -> Intake:
        if (site := site_of(url)) not in self._intakes:
            self._intakes[site] = Intake(self._open_store(), self.config, url, self.goal)
        return self._intakes[site]

    def _finish(self, intake: Intake, outcome: RunOutcome, reason: str | None) -> Run:
        self.runs.append(intake.finish(outcome, reason))
        if self.runs[-1].products and (sought := sought_products(intake.store, self.config)):
            self.reach = catalogue_reach(intake.store, intake.site, sought)
        return self.runs[-1]


def config_of(crawler: Crawler, project: str | None = None, store: str | None = None) -> Config:
    """From the settings LEADSCRAWL_PROJECT and LEADSCRAWL_STORE, unless arguments name others."""
    project = project or crawler.settings.get("LEADSCRAWL_PROJECT")
    if project and not Path(project).is_file():
        raise InputError(f"There is no project file {project}. 'leadscrawl init' writes one.")
    store = store or crawler.settings.get("LEADSCRAWL_STORE")
    return settings_for(Path(project) if project else None, store=store)


def recorder_of(crawler: Crawler) -> Recorder:
    """The crawler's own. Raises `InputError` if the add-on is not enabled."""
    return _enabled(crawler.get_extension(Recorder), Recorder)


def middleware_of(crawler: Crawler, kind: type[C]) -> C:
    """The crawler's downloader middleware of this class."""
    return _enabled(crawler.get_downloader_middleware(kind), kind)


def _enabled(component: C | None, kind: type[C]) -> C:
    if component is None:
        raise InputError(
            f"{kind.__name__} is not enabled. Put leadscrawl.addon.Addon in the setting ADDONS."
        )
    return component
