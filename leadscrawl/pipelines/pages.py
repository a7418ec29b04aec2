"""The five steps of a page: snapshot, classify, extract, keywords and index."""

from abc import ABC, abstractmethod
from math import inf
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.utils.misc import load_object

from leadscrawl.crawling.items import PAGE_FIELD, PageItem, flat_item, page_of
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.ingest.intake import Intake
from leadscrawl.offers.clues import likeness


class _Step(ABC):
    """Runs off the reactor, and lets other kinds of item pass. A failure ends the crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self.recorder = recorder_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if (page := page_of(item)) and not await self.recorder.work_on(page, self.work):
            raise DropItem("the crawl has failed", log_level="DEBUG")
        return item

    @abstractmethod
    def work(self, page: PageItem, intake: Intake) -> None: ...


class SnapshotPipeline(_Step):
    """Stores the answer, and fills in `snapshot`."""

    def work(self, page: PageItem, intake: Intake) -> None:
        page.begin_reading(intake)


class _ReadingStep(_Step):
    async def process_item(self, item: Any) -> Any:
        page = page_of(item)
        is_read = page and page.draft and page.draft.result
        return item if is_read else await super().process_item(item)


class ClassifyPipeline(_ReadingStep):
    """Fills in `reading`, with the page's `kind`, `document` and template.

    Unless a user's pipeline stands between this one and the index, it takes the next two steps as
    well, since those can then be spared or given to another process.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        pipelines = crawler.settings.getwithbase("ITEM_PIPELINES")
        places = {load_object(path): n for path, n in pipelines.items() if n is not None}
        first, last = places.get(ClassifyPipeline, 0), places.get(IndexPipeline, inf)
        between = {pipeline for pipeline, place in places.items() if first <= place <= last}
        self._is_watched = not between <= {*_ReadingStep.__subclasses__(), IndexPipeline}

    async def process_item(self, item: Any) -> Any:
        if not self._is_watched and (page := page_of(item)):
            await self.recorder.read_at_once(page)
        return await super().process_item(item)

    def work(self, page: PageItem, intake: Intake) -> None:
        draft = page.begin_reading(intake)
        draft.is_precedent = not self._is_watched
        draft.classify()


class ExtractPipeline(_ReadingStep):
    """Applies the site's wrappers and labels, and fills in `reading.product` or `.article`."""

    def work(self, page: PageItem, intake: Intake) -> None:
        page.begin_reading(intake).extract()


class KeywordPipeline(_ReadingStep):
    """Fills in `analysis`: language, market, topic, sentiment and the keywords' mentions."""

    def work(self, page: PageItem, intake: Intake) -> None:
        page.begin_reading(intake).analyse()


class IndexPipeline(_Step):
    """Stores the records. A page goes on as a flat dict; an item that carries one is filled in."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._products: set[str] = set()

    def work(self, page: PageItem, intake: Intake) -> None:
        page.index(intake)

    async def process_item(self, item: Any) -> Any:
        page = page_of(await super().process_item(item))
        if page is None or (read := page.derivation) is None:
            return item
        page.report()
        values = flat_item(read.visit, read.page, read.offer)
        if item is not page:
            own = ItemAdapter(item)
            own[PAGE_FIELD] = None
            own.update(
                {n: values[n] for n in own.field_names() & values.keys() if own.get(n) is None}
            )
            return item
        if read.offer:
            if (product := likeness(read.offer)) in self._products:
                raise DropItem("the same product at another address", log_level="DEBUG")
            self._products.add(product)
        return values
