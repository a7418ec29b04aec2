"""A first crawl's early pages wait for the site's model before they enter the pipelines."""

import asyncio
import logging
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.python.failure import Failure

from leadscrawl.crawling.items import PageItem, page_of
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.facts import Snapshot
from leadscrawl.store.bodies import load_capture

logger = logging.getLogger(__name__)

OWN_PROCESSOR = "LEADSCRAWL_ITEM_PROCESSOR"  # the setting that keeps the project's ITEM_PROCESSOR
# These would misjudge a crawl whose items wait.
_COUNTING_ITEMS = (
    "CLOSESPIDER_ITEMCOUNT",
    "CLOSESPIDER_PAGECOUNT_NO_ITEM",
    "CLOSESPIDER_TIMEOUT_NO_ITEM",
)


class WaitingMiddleware:
    """A spider middleware. It stores early pages, and answers that are no page, at once.

    So they steer the crawl and teach the model, without being either items or dropped ones.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.recorder = recorder_of(crawler)
        self._gives_items = crawler.settings.getbool("LEADSCRAWL_ITEMS", True)
        self._may_wait = not any(map(crawler.settings.getint, _COUNTING_ITEMS))
        self._waiting: defaultdict[Intake, deque[str]] = defaultdict(deque)  # snapshots' ids

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, PageItem):
                await self._store_unless_ready(output)
                if output.derivation:
                    output.report()
                    continue
            yield output
        for intake in [intake for intake in self._waiting if intake.reader.model]:
            async for page in self._release(intake):
                yield page

    async def remaining(self, *, learn: bool) -> AsyncIterator[PageItem]:
        """The pages that still wait. Without a model, the page-level rules will read them."""
        for intake in [intake for intake, waiting in self._waiting.items() if waiting]:
            if learn:
                await self.recorder.call(intake.learn_first)
            async for page in self._release(intake):
                yield page

    async def _store_unless_ready(self, page: PageItem) -> None:
        models = []
        await self.recorder.work_on(page, lambda _, intake: models.append(intake.reader.model))
        is_early = self._may_wait and models == [None]
        if (is_early or not page.gives_item) and await self.recorder.read_at_once(
            page, survey=is_early
        ):
            await self.recorder.work_on(page, self._store)

    def _store(self, page: PageItem, intake: Intake) -> None:
        if page.index(intake).page and page.gives_item and self._gives_items:
            assert page.snapshot
            self._waiting[intake].append(page.snapshot.id)

    async def _release(self, intake: Intake) -> AsyncIterator[PageItem]:
        waiting = self._waiting[intake]
        while waiting and not self.recorder.error:
            if page := await self.recorder.call(_load, intake, waiting.popleft()):
                yield page


def _load(intake: Intake, snapshot_id: str) -> PageItem | None:
    snapshot = intake.store.get(Snapshot, snapshot_id)
    capture = snapshot and load_capture(intake.store, snapshot)
    return PageItem(capture, snapshot) if capture else None


class ItemProcessor:
    """Wraps the project's `ITEM_PROCESSOR`, so that however a crawl ends it gives what it read."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.recorder = crawler, recorder_of(crawler)
        self._own = build_from_crawler(load_object(crawler.settings[OWN_PROCESSOR]), crawler)
        self.middlewares = getattr(self._own, "middlewares", ())  # for `get_item_pipeline`
        self._sending = asyncio.Lock()
        self.recorder.before_finishing = partial(self._send_remaining, learn=True)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def open_spider_async(self) -> None:
        await self._own.open_spider_async()

    async def process_item_async(self, item: Any) -> Any:
        page = page_of(item)
        try:
            return await self._own.process_item_async(item)
        finally:
            if page:
                # One that a user's pipeline has dropped is still indexed, if it is stored.
                if page.snapshot and not page.derivation:
                    await self.recorder.work_on(page, PageItem.index)
                page.report()

    async def close_spider_async(self) -> None:
        # After Ctrl-C the run is resumed, and learned from more pages than it has now.
        await self._send_remaining(learn=self.crawler.engine.running)
        await self._own.close_spider_async()

    async def _send_remaining(self, *, learn: bool) -> None:
        waiting = self.crawler.get_spider_middleware(WaitingMiddleware)
        async with self._sending:
            try:
                if waiting and not self.recorder.error:
                    async for page in waiting.remaining(learn=learn):
                        await self._send(page)
            except Exception as error:
                self.recorder.note_failure(error)

    async def _send(self, item: Any) -> None:
        """What Scrapy does with a callback's item. No callback runs in a spider that closes."""
        send = partial(
            self.crawler.signals.send_catch_log_async, spider=self.crawler.spider, response=None
        )
        try:
            item = await self.process_item_async(item)
        except DropItem as drop:
            await send(signals.item_dropped, item=item, exception=drop)
        except Exception:
            logger.exception("A pipeline failed on %s", item)
            await send(signals.item_error, item=item, failure=Failure())  # type: ignore[no-untyped-call]
        else:
            await send(signals.item_scraped, item=item)
