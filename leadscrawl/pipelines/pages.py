"""The three steps of a page: keep its snapshot, read it with the site's model, index it."""

from abc import ABC, abstractmethod
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from leadscrawl.crawling.items import PageItem
from leadscrawl.crawling.leads import head_leads
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.errors import LimitError
from leadscrawl.extraction.reader import has_page
from leadscrawl.html.document import Document
from leadscrawl.jobs.intake import Intake


class _Step(ABC):
    """Runs off the reactor, and lets other kinds of item pass. A failure ends the crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self.recorder = recorder_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        if not self.recorder.error:
            try:
                intake = await self.recorder.intake(item.capture.url)
                await self.recorder.call(self.work, intake, item)
                return item
            except Exception as error:
                self.recorder.fail(error)
        raise DropItem("the crawl has failed", log_level="DEBUG")

    @abstractmethod
    def work(self, intake: Intake, item: PageItem) -> None: ...


class SnapshotPipeline(_Step):
    def work(self, intake: Intake, item: PageItem) -> None:
        item.snapshot, item.capture = intake.keep(item.capture)


class ReadingPipeline(_Step):
    def work(self, intake: Intake, item: PageItem) -> None:
        assert item.snapshot
        try:
            document = Document(item.capture) if has_page(item.capture) else None
        except LimitError:
            document = None  # reading it records the refusal
        item.derivation = intake.read(item.snapshot, item.capture, document)
        if document and item.derivation.page:
            item.leads = head_leads(document, item.derivation.page.kind)


class IndexPipeline(_Step):
    """A page ends here. Its item comes at the crawl's end, when the learned model has read it."""

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        await super().process_item(item)
        if item.on_indexed:
            item.on_indexed(item)
        raise DropItem("stored", log_level="DEBUG")

    def work(self, intake: Intake, item: PageItem) -> None:
        assert item.derivation
        intake.index(item.derivation)
