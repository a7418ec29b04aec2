"""The start of a crawl: find where the site really is, and take up what is known of it."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling.failures import describe, is_certificate_failure, is_without_https
from leadscrawl.crawling.frontier import Frontier
from leadscrawl.crawling.memory import Memory, recall, resume, seed_products
from leadscrawl.crawling.recorder import middleware_of, recorder_of
from leadscrawl.crawling.scope import Scope
from leadscrawl.crawling.sources import Sources
from leadscrawl.crawling.walk import Walk
from leadscrawl.errors import CrawlError
from leadscrawl.middlewares.conditional import ConditionalMiddleware
from leadscrawl.middlewares.pace import StoppedError
from leadscrawl.middlewares.rendering import RenderingMiddleware
from leadscrawl.middlewares.robots import ForbiddenError, RobotsMiddleware
from leadscrawl.records.state import Lease
from leadscrawl.rendering.bounding_boxes import BoxTaker, measured_templates
from leadscrawl.urls import clean_url, site_name, site_of, start_url


async def open_walk(
    crawler: Crawler, given: str, settings: CrawlSettings
) -> tuple[Walk, Response | None]:
    """Also returns the start page, unless a resumed run has it already."""
    recorder, rendering = recorder_of(crawler), middleware_of(crawler, RenderingMiddleware)
    rendering.configure(settings)
    response, memory = await _reach(crawler, given)
    home, store = clean_url(response.url), await recorder.store()
    intake = await recorder.intake(home)
    if memory.site != intake.site or intake.resumed:  # resuming has read what was left unread
        memory.known.clear()
        memory = await _recall(crawler, intake.site)

    frontier = Frontier(Scope(home, settings), settings, memory.known)
    sources = Sources(crawler, frontier, memory.last_crawl)
    measured = await recorder.call(measured_templates, store, intake.site)
    walk = Walk(frontier, sources, BoxTaker(recorder, intake, rendering, measured))
    if intake.resumed:
        await recorder.call(resume, intake, walk)
    is_new = frontier.claim(home, 0)
    for passed in response.meta.get("redirect_urls", ()):
        frontier.claim(clean_url(passed), 0)
    await recorder.call(seed_products, store, intake.site, frontier)
    if settings.max_depth:
        sources.add_sitemaps(await middleware_of(crawler, RobotsMiddleware).sitemaps(response.url))
    return walk, response if is_new else None


async def _reach(crawler: Crawler, given: str) -> tuple[Response, Memory]:
    recorder, site = recorder_of(crawler), site_name(given)
    store = await recorder.store()
    # Whoever may be crawling the site must not have their delay broken by even one request.
    leased = await recorder.call(store.get, Lease, site)
    early = await recorder.intake(start_url(given)) if leased else None
    memory = await _recall(crawler, site)
    try:
        response = await _download_start(crawler, given)
    except CrawlError as error:
        intake = await recorder.intake(start_url(given))
        await recorder.finish(intake, "interrupted" if intake.resumed else "failed", str(error))
        raise
    if early and site_of(response.url) != site:
        await recorder.finish(early, "failed", f"it has moved to {site_of(response.url)}")
    return response, memory


async def _recall(crawler: Crawler, site: str) -> Memory:
    recorder = recorder_of(crawler)
    memory = await recorder.call(recall, await recorder.store(), site)
    middleware_of(crawler, ConditionalMiddleware).known = memory.known
    return memory


async def _download_start(crawler: Crawler, given: str) -> Response:
    """A bare host is tried over https, then over http."""
    url = start_url(given)
    try:
        request = Request(url, meta={"page": True}, callback=NO_CALLBACK)
        return await crawler.engine.download_async(request)
    except Exception as error:
        if "://" not in given and is_without_https(error):
            return await _download_start(crawler, f"http://{given.strip()}")
        raise CrawlError(_explain(url, error)) from None


def _explain(url: str, error: Exception) -> str:
    if isinstance(error, ForbiddenError):
        return f"{url} may not be crawled: {error}. Ask the site's owner to allow leadscrawl."
    if isinstance(error, StoppedError):
        return f"{url} was not crawled: {error}. Try later, or ask the site's owner."
    mend = (
        "If a private authority signed it, name that authority's file in $SSL_CERT_FILE."
        if is_certificate_failure(error)
        else "Check the address, and that the site is up."
    )
    return f"{url} is unreachable: {describe(error)}. {mend}"
