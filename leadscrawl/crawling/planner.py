"""What to ask for next, so that each request does the most for the crawl's goal."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.crawling.declared_links import Leads
from leadscrawl.crawling.frontier import LANES, Frontier, Lane, Target
from leadscrawl.crawling.known import KnownProduct
from leadscrawl.crawling.list_cover import ListCover, best_lists
from leadscrawl.crawling.memory import Memory
from leadscrawl.crawling.seeking import Seeker
from leadscrawl.crawling.sources import Sources
from leadscrawl.extraction.records import Derivation
from leadscrawl.offers.clues import likeness
from leadscrawl.records.readings import OfferSource

# The answers of these lanes may make later ones' requests needless, so those wait for them.
_DECIDING: tuple[Lane, ...] = ("check", "own_list", "lead", "sought", "list")
# Of the budget, the most that second looks may take; and dead addresses, before live ones.
DOUBT_SHARE = 0.25
MIN_DOUBTS = 5
SPARE_SCORE = 0.3  # a pattern that brings less than this gives way to pages that lists cover
CHANGED_WEIGHT = 3  # a product that changed lately comes round so many times as often
FORGET_AFTER = timedelta(days=180)  # dead for so long, an address is asked for only if linked


class Planner:
    """Serves the frontier's lanes in order, and fills them from what each page shows."""

    def __init__(
        self,
        frontier: Frontier,
        sources: Sources,
        memory: Memory,
        trusts: Callable[[OfferSource], bool],
        seeker: Seeker | None,
        *,
        follows_links: bool,
    ) -> None:
        self.frontier, self.sources, self.memory, self.seeker = frontier, sources, memory, seeker
        self.follows_links = follows_links
        self._cover = ListCover(frontier, memory.products, trusts)
        self._in_hand: Counter[Lane | None] = Counter()
        self._allowance = max(MIN_DOUBTS, int(DOUBT_SHARE * frontier.settings.max_pages))
        self._looked_again: set[str] = set()
        self._dead: deque[str] = deque()
        sources.on_address = seeker.note_address if seeker else None

    def seed(self, pages: Sequence[str]) -> None:
        """Queue the user's pages and the known products, the longest unseen first.

        So a budget that is too small for all of them still gets round to each.
        """
        frontier, known, now = self.frontier, self.memory.known, clock.now()
        for url in sorted(
            pages, key=lambda u: known[u].fetched_at.timestamp() if u in known else 0
        ):
            frontier.insist(url, 1, "given")
        if not self.follows_links:
            return
        products = sorted(self.memory.products, key=lambda p: self._urgency(p, now), reverse=True)
        listed = [product for product in products if not product.gone]
        own = self.seeker.recognise(listed) if self.seeker else []
        dying = [p.url for p in listed if p.url in known and known[p.url].dead_since]
        put_off = set(dying[self._allowance :])
        self._seed(own, "own_list", "own", put_off)
        self._seed(listed, "list", "known", put_off)
        gone = (known.get(product.url) and product.url for product in products if product.gone)
        due = [url for url in gone if url and self._is_worth_a_look(url, now)]
        self._dead.extend(due[-self._allowance :])

    def next(self) -> Target | Sources | None:
        """A page to ask for, or the sources if one is to be read. None while none is in sight."""
        for lane in LANES:
            if lane == "sought" and self.sources.waiting:
                return self.sources
            if target := self._pop(lane):
                self._in_hand[target.lane] += 1
                return target
            if lane in _DECIDING and self._in_hand[lane]:
                break
        return None

    def follow(self, page: Target, derivation: Derivation, leads: Leads) -> str | None:
        """Queue what the page leads to. Gives the name of what it found, if anything."""
        self._cover.review()
        if not self.follows_links:
            return None
        frontier = self.frontier
        for feed in leads.feeds:
            self.sources.add_feed(feed)
        for url in leads.pages:  # they continue the page, so they are no deeper
            frontier.add(url, max(page.depth, 1), hub=page.pattern)
        frontier.add_links(derivation.links, page)
        for url in leads.answers:
            self._ask_platform(url)
        if self.seeker:
            self.seeker.note(page, derivation, leads)
        watched = self.seeker.watched if self.seeker else ()
        return self._cover.note(page, derivation, leads.entries, watched) or self._find(derivation)

    def learn(self, target: Target, derivation: Derivation | None, leads: Leads) -> None:
        """Take in how a target's request ended. Without a derivation, nothing was stored."""
        self._in_hand[target.lane] -= 1
        find = self.follow(target, derivation, leads) if derivation else None
        if self.seeker and not (derivation and derivation.page):
            self.seeker.searches.note_failure(target)
        if target.purpose != "second_look":
            self.frontier.learn(target, find)
        if derivation and self._is_doubtful(derivation):
            url = derivation.snapshot.url
            if url not in self._looked_again and len(self._looked_again) < self._allowance:
                self._looked_again.add(url)
                self.frontier.look_again(url, target.depth)

    def _seed(
        self, products: list[KnownProduct], list_lane: Lane, lane: Lane, put_off: set[str]
    ) -> None:
        for url in best_lists(self.memory.lists, products):
            self.frontier.add(url, self._depth(url), list_lane)
        for product in products:
            if product.has_page:
                its_lane = "last" if product.url in put_off else lane
                self.frontier.add(product.url, self._depth(product.url), its_lane)

    def _depth(self, url: str) -> int:
        known = self.memory.known.get(url)
        return known.depth if known else self.frontier.settings.max_depth

    def _pop(self, lane: Lane) -> Target | None:
        frontier = self.frontier
        if lane == "pattern":
            return frontier.pop(lane, SPARE_SCORE) or self._spare() or frontier.pop(lane)
        target = frontier.pop(lane)
        if lane == "sought" and self.seeker and not (target or self._in_hand[lane]):
            return self.seeker.next_target() or self._cover.spare(only_watched=True)
        return target

    def _spare(self) -> Target | None:
        """Requests that a whole crawl can do without."""
        if target := self._cover.spare(only_watched=False):
            return target
        while self._dead:
            if (target := self.frontier.add(self._dead.pop(), 1)) and self.frontier.take(target):
                return target
        return None

    def _ask_platform(self, url: str) -> None:
        """Its list is of the whole shop, so it is no use to a crawl of one section."""
        settings, scope = self.frontier.settings, self.frontier.scope
        if settings.max_depth and not (settings.include or scope.excludes(url)):
            self.frontier.insist(url, 1, "lead" if self.seeker else "list").purpose = "platform"

    def _find(self, derivation: Derivation) -> str | None:
        if derivation.offer:
            return likeness(derivation.offer)
        page = derivation.page
        if page and page.kind == "article" and page.url not in self.memory.known:
            return page.title or page.url
        return None

    def _is_doubtful(self, derivation: Derivation) -> bool:
        """It has a surprising value, or is some other page where a product was."""
        known, page = self.memory.known.get(derivation.snapshot.url), derivation.page
        is_replaced = known and page and known.kind == "product" != page.kind
        return derivation.surprising or bool(is_replaced)

    def _urgency(self, product: KnownProduct, now: datetime) -> timedelta:
        known = self.memory.known.get(product.url)
        tried_at = max(product.last_seen, known.fetched_at) if known else product.last_seen
        return (now - tried_at) * (CHANGED_WEIGHT if product.changed_lately else 1)

    def _is_worth_a_look(self, url: str, now: datetime) -> bool:
        known = self.memory.known[url]
        return known.may_be_back and now - (known.dead_since or now) < FORGET_AFTER
