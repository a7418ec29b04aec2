"""One walk over a site: it hands out requests, and learns from each page that was indexed."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterable

from scrapy import Request

from leadscrawl.crawling.frontier import Target
from leadscrawl.crawling.planner import Planner
from leadscrawl.extraction.leads import Leads
from leadscrawl.extraction.records import Derivation
from leadscrawl.html.link_kinds import is_action, is_file
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.urls import clean_url, site_of, url_key

# Pages between request and index, beyond the concurrent downloads. This is the back-pressure.
PAGES_IN_HAND = 4
MAX_REFUSALS_IN_A_ROW = 25  # the site is down or has shut the crawler out


class Walk:
    """Keeps the page budget. Each target that it hands out must end in `indexed` or `skip`."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.frontier, self.sources = planner, planner.frontier, planner.sources
        self.settings = self.frontier.settings
        self.asked = 0
        self.in_hand = 0
        self.read = 0  # real pages, rather than errors and walls
        self.finds = 0  # products and articles
        self.problems: Counter[str] = Counter()
        self.cut_short: str | None = None
        self.was_stopped = False  # by the site or by the time budget
        self._refusals = 0
        self._page_done = asyncio.Event()

    async def targets(self) -> AsyncGenerator[Target, None]:
        """Until the frontier runs dry or a budget is spent, and every page is indexed."""
        # A slow crawl needs no reserve, and chooses better the later it chooses.
        window = self.settings.concurrency + (1 if self.settings.delay else PAGES_IN_HAND)
        while self.in_hand:  # the start page, whose feeds decide what comes next
            await self._next_page()
        while True:
            has_room = self.in_hand < window and self.asked < self.settings.max_pages
            step = self.planner.next() if has_room and not self.cut_short else None
            if isinstance(step, Target):
                self.begin()
                yield step
            elif step:
                await step.read_next()
            elif self.in_hand:
                await self._next_page()
            else:
                break
        self.was_stopped = self.cut_short is not None
        if self.frontier.has_more() or self.sources.waiting:
            self.stop(f"the budget of {self.settings.max_pages} pages is spent")
        self.stop(self.frontier.shortfall() or self.sources.shortfall)

    def why_empty(self) -> str | None:
        """The cause, if the walk got no further than a start page that shows nothing."""
        stopped_by_user = self.settings.max_pages == 1 or self.settings.max_depth == 0
        stopped_by_user |= not self.planner.follows_links
        if self.read > 1 or self.finds or (self.read and stopped_by_user):
            return None
        if self.problems:
            problem, times = self.problems.most_common(1)[0]
            pages = "its other pages" if self.read else "it"
            return f"{pages} could not be read: {problem}" + (f", {times} times" * (times > 1))
        if self.cut_short:
            return self.cut_short
        if self.read:
            return "its start page has no product, no article and no link that may be followed"
        return "its start URL is no HTML page"

    def take_over(self, done: Iterable[KnownUrl]) -> None:
        """What a resumed run has had is not asked for again, and counts toward its budget."""
        snapshots = set()
        for known in done:
            self.frontier.claim(known.url, known.depth)
            snapshots.add(known.snapshot)
            self.read += known.content == known.snapshot
            self.finds += known.kind in ("product", "article")
        self.asked += len(snapshots)

    def stop(self, reason: str | None) -> None:
        """Ask for no more pages. The first reason stands."""
        self.cut_short = self.cut_short or reason

    def begin(self) -> None:
        self.asked += 1
        self.in_hand += 1

    def skip(self, target: Target, *, refund: bool) -> None:
        """The request gave nothing to store."""
        self.asked -= refund
        self.planner.learn(target, None, Leads())
        self._end()

    def may_follow(self, onward: Request) -> bool:
        """Whether to follow a redirect. One to a page that the crawl has is only recorded."""
        url, chain = clean_url(onward.url), onward.meta["redirect_urls"]
        scope = self.frontier.scope
        if site_of(url) != scope.site or is_action(url) or is_file(url) or scope.excludes(url):
            return False
        if self.frontier.claim(url, onward.meta["depth"]) or url_key(url) in map(url_key, chain):
            return True
        # Only a followed redirect shows that a product has moved.
        known = self.frontier.known.get(chain[0])
        return bool(known and known.kind == "product")

    def indexed(self, target: Target, derivation: Derivation, leads: Leads) -> None:
        try:
            self.planner.learn(target, derivation, leads)
            self._count(derivation)
        finally:
            self._end()

    def _count(self, derivation: Derivation) -> None:
        visit = derivation.visit
        self.read += derivation.page is not None
        self.finds += visit.kind in ("product", "article") or bool(derivation.observations)
        refused = visit.kind == "blocked" or visit.status in (0, 502, 503, 504)
        problem = visit.problem
        if visit.kind == "blocked":
            problem = f"a block or consent page (status {visit.status})"
        elif visit.status >= 400:
            problem = f"status {visit.status}"
        if problem:
            self.problems[problem] += 1
        self._refusals = self._refusals + 1 if refused else 0
        if self._refusals >= MAX_REFUSALS_IN_A_ROW:
            self.stop(f"{self._refusals} requests in a row failed, the last with: {problem}")

    async def _next_page(self) -> None:
        self._page_done.clear()
        await self._page_done.wait()

    def _end(self) -> None:
        self.in_hand -= 1
        self._page_done.set()
