"""The start of a crawl: find where the site really is, and take up what is known of it."""

from collections.abc import Sequence

from scrapy.crawler import Crawler

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling.failures import StoppedError, describe, is_certificate_failure
from leadscrawl.crawling.frontier import Frontier
from leadscrawl.crawling.goals import Goal
from leadscrawl.crawling.memory import Memory, recall
from leadscrawl.crawling.planner import Planner
from leadscrawl.crawling.recorder import middleware_of, recorder_of
from leadscrawl.crawling.resuming import resume
from leadscrawl.crawling.scope import CrawlScope
from leadscrawl.crawling.seeking import Seeker
from leadscrawl.crawling.sources import Sources
from leadscrawl.crawling.walk import Walk
from leadscrawl.errors import CrawlError
from leadscrawl.ingest.intake import Intake
from leadscrawl.matching.reach import search_times
from leadscrawl.middlewares.conditional import ConditionalMiddleware
from leadscrawl.middlewares.robots import ForbiddenError, RobotsMiddleware
from leadscrawl.offers.ranges import range_before
from leadscrawl.records.facts import RunOutcome
from leadscrawl.records.state import Lease
from leadscrawl.urls import site_name, start_url


class Opening:
    """`prepare` comes before the first request, and then `arrive` or `give_up` with its answer."""

    def __init__(self, crawler: Crawler, given: str, settings: CrawlSettings, goal: Goal) -> None:
        self.crawler, self.given, self.settings = crawler, given, settings
        self.recorder, self.goal = recorder_of(crawler), goal
        self.recorder.goal = goal.name
        self._early: Intake | None = None

    async def prepare(self) -> None:
        recorder, site = self.recorder, site_name(self.given)
        # Whoever may be crawling the site must not have their delay broken by even one request.
        if await recorder.call((await recorder.store()).get, Lease, site):
            self._early = await recorder.intake(start_url(self.given))
        self._memory = await self._recall(site)

    async def arrive(self, home: str, pages: Sequence[str]) -> Walk:
        """The walk over the site of this address. It will ask for `pages` first."""
        recorder, memory, goal = self.recorder, self._memory, self.goal
        intake = await recorder.intake(home)
        if self._early and self._early is not intake:
            await recorder.finish(self._early, "failed", f"it has moved to {intake.site}")
        if memory.site != intake.site or intake.resumed:  # resuming has read what was left unread
            memory.known.clear()
            memory = await self._recall(intake.site)

        frontier = Frontier(CrawlScope(home, self.settings), self.settings, memory.known)
        sources, seeker = Sources(self.crawler, frontier, memory.last_crawl), None
        if goal.name == "products":
            searched_at = await recorder.call(search_times, intake.store, intake.site)
            where = intake.store, intake.site, goal.wanted.id, intake.run.started_at
            listed = await recorder.call(range_before, *where)
            seeker = Seeker(frontier, goal.wanted, searched_at, listed)
        follows = goal.name != "pages"
        walk = Walk(
            Planner(frontier, sources, memory, lambda: intake.trust, seeker, follows_links=follows)
        )
        if intake.resumed:
            await recorder.call(resume, intake, walk)
        await recorder.call(walk.planner.seed, pages)
        if follows and self.settings.max_depth:
            sources.add_sitemaps(await middleware_of(self.crawler, RobotsMiddleware).sitemaps(home))
        return walk

    async def give_up(self, url: str, error: BaseException) -> CrawlError:
        """Record the run as failed, and say why."""
        failure = CrawlError(_explain(url, error))
        intake = await self.recorder.intake(url)
        outcome: RunOutcome = "interrupted" if intake.resumed else "failed"
        await self.recorder.finish(intake, outcome, str(failure))
        return failure

    async def _recall(self, site: str) -> Memory:
        memory = await self.recorder.call(recall, await self.recorder.store(), site)
        middleware_of(self.crawler, ConditionalMiddleware).known = memory.known
        return memory


def _explain(url: str, error: BaseException) -> str:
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
