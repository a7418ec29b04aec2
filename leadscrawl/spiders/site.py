"""`scrapy crawl site -a domain=shop.example`: crawl one site."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.python.failure import Failure

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.crawling.arguments import crawl_settings_for, split_keywords
from leadscrawl.crawling.failures import describe
from leadscrawl.crawling.frontier import Target
from leadscrawl.crawling.items import PageItem, capture_of
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.recorder import config_of, middleware_of, recorder_of
from leadscrawl.crawling.walk import Walk
from leadscrawl.decisions.keywords import watch
from leadscrawl.errors import CrawlError, InputError
from leadscrawl.middlewares.pace import PaceMiddleware, StoppedError
from leadscrawl.middlewares.rendering import RenderingMiddleware
from leadscrawl.middlewares.robots import ForbiddenError
from leadscrawl.records.facts import Capture
from leadscrawl.spiders.opening import open_walk
from leadscrawl.urls import clean_url, site_name


class SiteSpider(Spider):
    """Arguments: domain, store, project, keywords, and any of the crawl settings."""

    name = "site"

    def __init__(
        self, domain: str, config: Config, keywords: Sequence[str], overrides: dict[str, Any]
    ) -> None:
        super().__init__()
        self.domain, self.site, self.keywords = domain, site_name(domain), keywords
        self.leadscrawl_config = config
        self.crawl_settings = crawl_settings_for(config, self.site, overrides)
        self.walk: Walk | None = None
        self.walked = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        if not (domain := arguments.pop("domain", None)):
            raise InputError("Name the site to crawl: scrapy crawl site -a domain=shop.example")
        project, store = arguments.pop("project", None), arguments.pop("store", None)
        config = arguments.pop("config", None) or config_of(crawler, project, store)
        keywords = [
            keyword
            for name in ("keyword", "keywords")
            for keyword in split_keywords(arguments.pop(name, ()))
        ]
        # Scrapyd passes its own arguments, such as _job.
        overrides = {name: value for name, value in arguments.items() if name[0] != "_"}
        spider = super().from_crawler(crawler, domain, config, keywords, overrides)
        crawler.signals.connect(spider.on_error, signals.spider_error)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        recorder, pace = recorder_of(self.crawler), middleware_of(self.crawler, PaceMiddleware)
        minutes = self.crawl_settings.max_minutes
        out_of_time = f"the time budget of {minutes:g} minutes is spent"
        timer = asyncio.get_running_loop().call_later(minutes * 60, self._stop, out_of_time)
        try:
            await recorder.call(watch, await recorder.store(), self.keywords)
            walk, first = await open_walk(self.crawler, self.domain, self.crawl_settings)
            self.walk, self.site = walk, walk.frontier.scope.site
            if first:
                await self._take_first(walk, first)
            async with aclosing(walk.targets()) as targets:
                async for target in targets:
                    yield self._request(target)
            await walk.boxes.finish()
            await self._conclude(walk)
        except Exception as error:
            recorder.fail(error)
        finally:
            timer.cancel()
            pace.stop("the crawl has ended")
            self.walked = True

    def parse(self, response: Response, **kwargs: Any) -> Iterator[PageItem]:
        assert self.walk
        target = response.meta["target"]
        if response.status == 200 and "download_stopped" in response.flags:
            self.walk.skip(target, refund=False)  # a file
            return
        item = PageItem(capture_of(response), on_indexed=partial(self.walk.indexed, target))
        item.layout = response.meta.get("layout")
        yield item

    def failed(self, failure: Failure) -> Iterator[PageItem]:
        assert self.walk
        request: Request = failure.request  # type: ignore[attr-defined]
        target, error = request.meta["target"], failure.value
        assert error
        if isinstance(error, ForbiddenError):
            self.walk.problems[str(error)] += 1
            self.walk.skip(target, refund=True)
        elif isinstance(error, StoppedError):
            self.walk.stop(str(error))
            self.walk.skip(target, refund=True)
        else:
            capture = Capture(
                url=target.url,
                status=0,
                fetched_at=clock.now(),
                depth=target.depth,
                problem=describe(error),
            )
            yield PageItem(capture, on_indexed=partial(self.walk.indexed, target))

    def on_error(self, failure: Failure) -> None:
        """The walk would wait for ever for the page that a callback lost."""
        if isinstance(failure.value, Exception):
            recorder_of(self.crawler).fail(failure.value)

    def _request(self, target: Target) -> Request:
        assert self.walk
        meta = {
            "page": True,
            "target": target,
            "depth": target.depth,
            "follow": self.walk.may_follow,
        }
        return Request(target.url, self.parse, errback=self.failed, dont_filter=True, meta=meta)

    async def _take_first(self, walk: Walk, response: Response) -> None:
        """It was downloaded before there was a walk, and its feeds decide what comes next."""
        request = response.request
        assert request
        request.callback = self.parse
        request.meta["target"] = Target(clean_url(response.url), 0, url_pattern(response.url))
        walk.begin()
        scraped = self.crawler.engine.scraper.enqueue_scrape(response, request)
        await asyncio.shield(maybe_deferred_to_future(scraped))

    def _stop(self, reason: str) -> None:
        middleware_of(self.crawler, PaceMiddleware).stop(reason)
        if self.walk:
            self.walk.stop(reason)

    async def _conclude(self, walk: Walk) -> None:
        recorder = recorder_of(self.crawler)
        rendering = middleware_of(self.crawler, RenderingMiddleware)
        intake = await recorder.intake(walk.frontier.scope.origin)
        intake.signals |= walk.sources.signals
        if rendering.verdict is not None:
            await recorder.call(partial(intake.update_site, needs_browser=rendering.verdict))
        walk.stop(rendering.shortfall)
        recorder.ending = ("cut_short", walk.cut_short) if walk.cut_short else ("finished", None)
        if cause := walk.why_empty():
            if not walk.read:
                recorder.ending = ("failed", cause)
            recorder.note_failure(CrawlError(f"{self.site} yields nothing: {cause}."))
