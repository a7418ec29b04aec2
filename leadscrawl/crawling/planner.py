"""What to ask for next, so that each request does the most for the crawl's goal."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.crawling.frontier import LANES, Frontier, Lane, Target
from leadscrawl.crawling.known import KnownProduct
from leadscrawl.crawling.list_cover import ListCover, best_lists
from leadscrawl.crawling.memory import Memory
from leadscrawl.crawling.seeking import Seeker
from leadscrawl.crawling.sources import Sources
from leadscrawl.extraction.leads import Leads
from leadscrawl.extraction.records import Derivation
from leadscrawl.offers.clues import likeness
from leadscrawl.offers.sources import LIST_SOURCES, Trust
from leadscrawl.records.readings import OfferSource
from leadscrawl.shops.lists.platforms import is_list_address

# The answers of these lanes may make later ones' requests needless, so those wait for them.
_DECIDING: tuple[Lane, ...] = ("check", "own_list", "lead", "sought", "list")
_OF_OWN_PRODUCTS: tuple[Lane, ...] = ("own_list", "own", "lead", "sought")
# Of the budget, the most that second looks may take; and dead addresses, before live ones.
DOUBT_SHARE = 0.25
MIN_DOUBTS = 5
SPARE_SCORE = 0.3  # a pattern that brings less than this gives way to pages that lists cover
# To one who seeks, a product that is not theirs is worth less than a list that may show theirs.
OTHERS_WORTH, BROWSING_SCORE = 0.35, 0.45
CHANGED_WEIGHT = 3  # a product that changed lately comes round so many times as often
FORGET_AFTER = timedelta(days=180)  # dead for so long, an address is asked for only if linked


class Planner:
    """Serves the frontier's lanes in order, and fills them from what each page shows."""

    def __init__(
        self,
        frontier: Frontier,
        sources: Sources,
        memory: Memory,
        trust: Callable[[], Trust],
        seeker: Seeker | None,
        *,
        follows_links: bool,
    ) -> None:
        self.frontier, self.sources, self.memory, self.seeker = frontier, sources, memory, seeker
        self.follows_links, self._trust = follows_links, trust
        self._cover = ListCover(frontier, memory.products, trust)
        self._in_hand: Counter[Lane | None] = Counter()
        self._promising: set[Target] = set()  # in hand; they may lead to more of their kind
        self._allowance = max(MIN_DOUBTS, int(DOUBT_SHARE * frontier.settings.max_pages))
        self._looked_again: set[str] = set()
        self._dead: deque[str] = deque()
        self._to_list: dict[Lane, list[KnownProduct]] = {}  # by the lane of their lists
        self._useless: set[OfferSource] | None = None  # sources whose lists save no request
        self._is_platform_closed = False
        sources.on_address = seeker.note_address if seeker else None

    @property
    def has_reached_goal(self) -> bool:
        """Whether all was done to find and refresh the user's products, if those are the goal."""
        is_done = self.seeker is not None and self.seeker.is_done
        return is_done and not self.frontier.has_more(_OF_OWN_PRODUCTS)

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
        self._to_list = {"own_list": own, "list": listed}
        self._seed_lists()
        self._seed_pages(own, "own", put_off)
        self._seed_pages(listed, "known", put_off)
        gone = (known.get(product.url) and product.url for product in products if product.gone)
        due = [url for url in gone if url and self._is_worth_a_look(url, now)]
        self._dead.extend(due[-self._allowance :])

    def next(self) -> Target | Sources | None:
        """A page to ask for, or the sources if one is to be read. None while none is in sight."""
        is_browsing = self.seeker is not None and self.seeker.is_browsing
        for lane in LANES:
            if lane == "sought" and self.sources.waiting:
                return self.sources
            target = None
            if lane == "pattern" or (lane == "known" and is_browsing):
                target = self.frontier.pop(
                    "pattern", BROWSING_SCORE if is_browsing else SPARE_SCORE
                )
                if target:
                    self._promising.add(target)
                elif self._promising:
                    break
            if target := target or self._pop(lane):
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
        frontier, seeker = self.frontier, self.seeker
        self._seed_lists()
        for feed in leads.feeds:
            self.sources.add_feed(feed)
        for url in leads.pages:  # they continue the page, so they are no deeper
            if target := frontier.add(url, max(page.depth, 1), hub=page.pattern):
                target.is_list = True
        frontier.add_links(derivation.links, page)
        unlisted = seeker.note(page, derivation, leads) if seeker else None
        for url in leads.answers:
            self._ask_platform(url)
        priced = self._cover.note(page, derivation, leads.entries, seeker.watched if seeker else ())
        return priced or unlisted or self._find(derivation)

    def learn(self, target: Target, derivation: Derivation | None, leads: Leads) -> None:
        """Take in how a target's request ended. Without a derivation, nothing was stored."""
        self._in_hand[target.lane] -= 1
        self._promising.discard(target)
        if target.purpose == "platform" and not derivation:
            self._is_platform_closed = True
            self._seed_lists()
        find = self.follow(target, derivation, leads) if derivation else None
        if self.seeker and not (derivation and derivation.page):
            is_missing = derivation is not None and derivation.visit.kind == "gone"
            self.seeker.searches.note_failure(target, is_missing=is_missing)
        if target.purpose != "second_look":
            is_others = self.seeker and derivation and derivation.offer
            self.frontier.learn(target, find, OTHERS_WORTH if is_others else 1)
        if derivation and self._is_doubtful(derivation):
            url = derivation.snapshot.url
            if url not in self._looked_again and len(self._looked_again) < self._allowance:
                self._looked_again.add(url)
                self.frontier.look_again(url, target.depth)

    def _seed_lists(self) -> None:
        """Queue few lists that showed the known products; anew when a source's standing changes.

        Of a source that the product pages contradict one list is read, so that it can mend.
        """
        useless: set[OfferSource] = set(filter(self._trust().rejects, LIST_SOURCES))
        useless |= {"platform"} if self._is_platform_closed else set()
        if useless == self._useless:
            return
        self._useless, lists = useless, self.memory.lists
        usable = {url: keys for url, keys in lists.items() if _source_of(url) not in useless}
        for lane, products in self._to_list.items():
            for url in best_lists(usable, products):
                self._add_list(url, lane)
        if "list" in useless and (tiled := [url for url in lists if _source_of(url) == "list"]):
            self._add_list(max(tiled, key=lambda url: len(lists[url])), "list")

    def _add_list(self, url: str, lane: Lane) -> None:
        if is_list_address(url):
            self._ask_platform(url, lane)
        elif target := self.frontier.add(url, self._depth(url), lane):
            target.is_list = True

    def _seed_pages(self, products: list[KnownProduct], lane: Lane, put_off: set[str]) -> None:
        for product in (product for product in products if product.has_page):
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

    def _ask_platform(self, url: str, lane: Lane | None = None) -> None:
        """Its list is of the whole shop, so it is no use to a crawl of one section."""
        frontier, settings = self.frontier, self.frontier.settings
        if not settings.max_depth or settings.include or frontier.scope.excludes(url):
            return
        if self._is_platform_closed or (lane is None and frontier.has(url)):
            return
        if self._trust().rejects("platform") and "platform" in self._cover.sampled:
            lane = "fresh"  # it still shows which products there are
        elif lane is None:
            lane = "lead" if self.seeker and self.seeker.wants_whole_list() else "list"
        frontier.insist(url, 1, lane).purpose = "platform"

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


def _source_of(list_url: str) -> OfferSource:
    return "platform" if is_list_address(list_url) else "list"
