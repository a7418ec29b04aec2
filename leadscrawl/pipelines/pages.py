"""The three steps of a page: keep its snapshot, read it with the site's model, index it."""

from abc import ABC, abstractmethod
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from leadscrawl.crawling.declared_links import head_leads
from leadscrawl.crawling.items import PageItem, flat_item
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.errors import LimitError
from leadscrawl.extraction.reader import has_page
from leadscrawl.html.document import Document
from leadscrawl.ingest.intake import Intake

PAGE_FIELD = "page"


class _Step(ABC):
    """Runs off the reactor, and lets other kinds of item pass. A failure ends the crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self.recorder = recorder_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if (page := _page_of(item)) is None:
            return item
        if not self.recorder.error:
            try:
                intake = await self.recorder.intake(page.capture.url)
                await self.recorder.call(self.work, intake, page)
                return self.after(item, page)
            except DropItem:
                raise
            except Exception as error:
                self.recorder.fail(error)
        raise DropItem("the crawl has failed", log_level="DEBUG")

    @abstractmethod
    def work(self, intake: Intake, item: PageItem) -> None: ...

    def after(self, item: Any, page: PageItem) -> Any:
        return item


def _page_of(item: Any) -> PageItem | None:
    """A page comes alone, or in the field `page` of a user's own item of any type."""
    page = item if isinstance(item, PageItem) else ItemAdapter(item).get(PAGE_FIELD)
    return page if isinstance(page, PageItem) else None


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
    def after(self, item: Any, page: PageItem) -> Any:
        if page.on_indexed:
            page.on_indexed(page)
        if item is page:
            # Its item comes at the crawl's end, when the learned model has read it.
            raise DropItem("stored", log_level="DEBUG")
        assert page.derivation
        read = flat_item(page.derivation.visit, page.derivation.page, page.derivation.offer)
        own = ItemAdapter(item)
        own[PAGE_FIELD] = None
        own.update({n: read[n] for n in own.field_names() if n in read and own.get(n) is None})
        return item

    def work(self, intake: Intake, item: PageItem) -> None:
        assert item.derivation
        intake.index(item.derivation)
