"""`scrapy crawl site -a domain=shop.example`: crawl one site."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.crawling.arguments import crawl_settings_for, read_pages, split_keywords
from leadscrawl.crawling.failures import StoppedError, describe, is_without_https
from leadscrawl.crawling.frontier import Target
from leadscrawl.crawling.goals import choose_goal
from leadscrawl.crawling.items import PageItem, capture_of
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.recorder import config_of, middleware_of, recorder_of
from leadscrawl.crawling.walk import Walk
from leadscrawl.decisions.keywords import watch
from leadscrawl.errors import CrawlError, InputError
from leadscrawl.html.paging import has_page_number
from leadscrawl.matching.reach import note_searches
from leadscrawl.middlewares.pace import PaceMiddleware
from leadscrawl.middlewares.rendering import RenderingMiddleware
from leadscrawl.middlewares.robots import ForbiddenError
from leadscrawl.offers.ranges import keep_range
from leadscrawl.records.facts import Capture
from leadscrawl.rendering.bounding_boxes import BoxTaker, measured_templates
from leadscrawl.spiders.opening import Opening
from leadscrawl.urls import clean_url, site_name, site_of, start_url


class SiteSpider(Spider):
    """Arguments: domain, store, project, keywords, pages, and any of the crawl settings."""

    name = "site"

    def __init__(
        self,
        domain: str,
        config: Config,
        keywords: Sequence[str],
        pages: Sequence[str],
        overrides: dict[str, Any],
    ) -> None:
        super().__init__()
        self.domain, self.site, self.keywords = domain, site_name(domain), keywords
        self.leadscrawl_config = config
        self.crawl_settings = crawl_settings_for(config, self.site, overrides)
        self.site_settings = config.all_sites.get(self.site)
        # Asked for first. With the goal "pages" nothing else is, and `domain` only names the site.
        self.pages = list(pages or (self.site_settings.pages if self.site_settings else ()))
        self.walk: Walk | None = None
        self.walked = False
        self._arrived = asyncio.Event()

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
        if isinstance(pages := arguments.pop("pages", ()), str):
            pages = read_pages(Path(pages), [domain])[site_name(domain)]
            arguments.setdefault("goal", "pages")
        # Scrapyd passes its own arguments, such as _job.
        overrides = {name: value for name, value in arguments.items() if name[0] != "_"}
        spider = super().from_crawler(crawler, domain, config, keywords, pages, overrides)
        crawler.signals.connect(spider.on_error, signals.spider_error)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        recorder, pace = recorder_of(self.crawler), middleware_of(self.crawler, PaceMiddleware)
        minutes = self.crawl_settings.max_minutes
        out_of_time = f"the time budget of {minutes:g} minutes is spent"
        timer = asyncio.get_running_loop().call_later(minutes * 60, self._stop, out_of_time)
        try:
            await self._prepare()
            if self.crawl_settings.goal == "pages":
                await self._open_pages()
            else:
                yield self._start_request(start_url(self.domain))
                await self._arrived.wait()
            if (walk := self.walk) is None:
                return
            async with aclosing(walk.targets()) as targets:
                async for target in targets:
                    yield self._request(target)
            await self._boxes.finish()
            await self._conclude(walk)
        except Exception as error:
            recorder.fail(error)
        finally:
            timer.cancel()
            pace.stop("the crawl has ended")
            self.walked = True

    def parse(self, response: Response, **kwargs: Any) -> Iterator[PageItem]:
        assert self.walk
        target = kwargs["target"]
        capture = capture_of(response)
        is_data = response.meta.get("list") and "json" in capture.headers.get("content-type", "")
        is_file = response.status == 200 and ("download_stopped" in response.flags or is_data)
        # Many shops have turned their platform's list off, and that is no fault of the crawl.
        is_refused = target.purpose == "platform" and (response.status != 200 or capture.is_html)
        if is_file or is_refused:
            self.walk.skip(target, refund=False)
            return
        item = PageItem(capture, on_done=partial(self._done, target))
        item.layout, item.is_second_look = (
            response.meta.get("layout"),
            target.purpose == "second_look",
        )
        yield item

    async def failed(self, failure: Failure) -> None:
        assert self.walk
        request: Request = failure.request  # type: ignore[attr-defined]
        target, error = request.cb_kwargs["target"], failure.value
        assert error
        if isinstance(error, ForbiddenError):
            if target.lane != "lead" and target.purpose != "platform":  # those were our guesses
                self.walk.problems[str(error)] += 1
            self.walk.skip(target, refund=True)
        elif isinstance(error, StoppedError):
            self.walk.stop(str(error))
            self.walk.skip(target, refund=True)
        elif target.purpose == "platform":
            self.walk.skip(target, refund=False)
        else:
            capture = Capture(
                url=target.url,
                status=0,
                fetched_at=clock.now(),
                depth=target.depth,
                problem=describe(error),
            )
            page = PageItem(capture, on_done=partial(self._done, target))
            await recorder_of(self.crawler).work_on(page, PageItem.index)
            page.report()

    def on_error(self, failure: Failure) -> None:
        """The walk would wait for ever for the page that a callback lost."""
        if isinstance(failure.value, Exception):
            recorder_of(self.crawler).fail(failure.value)

    def _request(self, target: Target) -> Request:
        assert self.walk
        return Request(
            target.url,
            self.parse,
            errback=self.failed,
            dont_filter=True,
            meta={
                "page": target.purpose != "platform",
                "list": target.purpose != "platform"
                and (target.is_list or has_page_number(target.url)),
                "afresh": target.afresh,
                "depth": target.depth,
                "follow": self.walk.may_follow,
            },
            cb_kwargs={"target": target},
        )

    def _start_request(self, url: str) -> Request:
        meta = {"page": True}
        return Request(url, self._arrive, errback=self._unreachable, dont_filter=True, meta=meta)

    async def _prepare(self) -> None:
        recorder, settings = recorder_of(self.crawler), self.crawl_settings
        store = await recorder.store()
        await recorder.call(watch, store, self.keywords)
        middleware_of(self.crawler, RenderingMiddleware).configure(settings)
        config = self.leadscrawl_config
        goal = await recorder.call(choose_goal, store, config, self.site, settings.goal)
        self._opening = Opening(self.crawler, self.domain, settings, goal)
        await self._opening.prepare()

    async def _open_pages(self) -> None:
        self.pages = self.pages or [start_url(self.domain)]
        if "max_pages" not in self.crawl_settings.model_fields_set:  # room for second looks too
            budget = max(self.crawl_settings.max_pages, 2 * len(self.pages))
            self._opening.settings = self.crawl_settings.model_copy(update={"max_pages": budget})
        await self._open(self.pages[0])

    async def _open(self, home: str) -> Walk:
        recorder = recorder_of(self.crawler)
        pages = [page for page in self.pages if site_of(page) == site_of(home)]
        walk, intake = await self._opening.arrive(home, pages), await recorder.intake(home)
        measured = await recorder.call(measured_templates, intake.store, intake.site)
        measure = middleware_of(self.crawler, RenderingMiddleware).measure
        self._boxes = BoxTaker(recorder, intake, measure, measured)
        self.walk, self.site = walk, intake.site
        return walk

    async def _arrive(self, response: Response) -> list[PageItem]:
        recorder, home = recorder_of(self.crawler), clean_url(response.url)
        try:
            walk = await self._open(home)
            is_new = walk.frontier.claim(home, 0)  # a resumed run may have it already
            for passed in response.meta.get("redirect_urls", ()):
                walk.frontier.claim(clean_url(passed), 0)
            if is_new:
                walk.begin()
                return list(self.parse(response, target=Target(home, 0, url_pattern(home))))
        except Exception as error:
            recorder.fail(error)
        finally:
            self._arrived.set()
        return []

    async def _unreachable(self, failure: Failure) -> list[Request]:
        """A bare host is tried over https, then over http."""
        request: Request = failure.request  # type: ignore[attr-defined]
        url, error = request.meta.get("redirect_urls", [request.url])[0], failure.value
        assert error
        if "://" not in self.domain and url.startswith("https:") and is_without_https(error):
            return [self._start_request(start_url(f"http://{self.domain.strip()}"))]
        recorder_of(self.crawler).fail(await self._opening.give_up(url, error))
        self._arrived.set()
        return []

    def _done(self, target: Target, item: PageItem) -> None:
        assert self.walk
        if item.derivation is None:  # a user's pipeline dropped it before it was stored
            self.walk.skip(target, refund=False)
            return
        self._boxes.consider(item, target.pattern)
        self.walk.indexed(target, item.derivation, item.leads)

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
        if seeker := walk.planner.seeker:
            await recorder.call(note_searches, intake.store, intake.site, seeker.searches.exhausted)
            if listed := seeker.brands_range():
                await recorder.call(keep_range, intake.store, intake.run, seeker.wanted.id, listed)
            intake.run.reached_goal = walk.planner.has_reached_goal and not walk.was_stopped
        walk.stop(rendering.shortfall)
        recorder.ending = ("cut_short", walk.cut_short) if walk.cut_short else ("finished", None)
        if cause := walk.why_empty():
            if not walk.read:
                recorder.ending = ("failed", cause)
            recorder.note_failure(CrawlError(f"{self.site} yields nothing: {cause}."))
