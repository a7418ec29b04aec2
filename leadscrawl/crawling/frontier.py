"""The addresses that a crawl has met, and the lanes in which they wait."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from sys import intern
from typing import Literal, get_args

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling.known import Known
from leadscrawl.crawling.patterns import PatternQueue, url_pattern
from leadscrawl.crawling.scope import CrawlScope
from leadscrawl.html.link_kinds import is_action_text, switches_currency
from leadscrawl.html.paging import has_page_number
from leadscrawl.records.readings import Link
from leadscrawl.urls import url_key

MAX_URLS = 500_000  # that one crawl remembers, unless its page budget is larger still
HUB_SCORE = 0.6  # of a pattern that led to a find: above an untried one, below the finds' own

# In the order in which they are served.
Lane = Literal[
    "given",  # the user's own addresses
    "check",  # second looks, and the product pages that lists are checked against
    "own_list",  # lists that showed watched products
    "own",  # watched products that are known
    "lead",  # brand pages and searches
    "sought",  # what seems to be a watched product
    "list",  # lists that showed known products, and a platform's answers
    "changed",  # products whose tile has changed
    "known",  # all other known products
    "fresh",  # new or changed by a feed or a sitemap
    "pattern",  # all other links
    "last",  # what seldom brings anything
]
LANES: tuple[Lane, ...] = get_args(Lane)
_RANK = {lane: rank for rank, lane in enumerate(LANES)}


@dataclass(slots=True, eq=False)
class Target:
    """An address to ask for."""

    url: str
    depth: int
    pattern: str
    lane: Lane | None = None  # None while it lies too deep, or its pattern's queue is full
    hub: str | None = None  # the pattern of the page that led to it
    taken: bool = False
    aside: bool = False  # a list gives its price
    is_list: bool = False  # or a part of one, which may come wrapped in JSON
    afresh: bool = False  # to be asked for with no validator, and past any cache
    purpose: Literal["page", "second_look", "platform"] = "page"


class Frontier:
    """Gives out each address once, however it is spelt."""

    def __init__(
        self, scope: CrawlScope, settings: CrawlSettings, known: Mapping[str, Known]
    ) -> None:
        self.scope, self.settings, self.known = scope, settings, known
        self.waiting = 0
        self.is_covered: Callable[[str], bool] = lambda url: False
        self._targets: dict[str, Target] = {}  # by `url_key`
        self._judged: dict[str, Target | None] = {}  # by URL, since most links are on every page
        self._lanes: defaultdict[Lane, deque[Target]] = defaultdict(deque)
        self._patterns: PatternQueue[Target] = PatternQueue()
        self._queued: Counter[tuple[str, bool]] = Counter()  # by pattern, and whether it is "last"
        self._finds: set[str] = set()
        self._overflowed = False

    def add(
        self, url: str, depth: int, lane: Lane | None = None, hub: str | None = None
    ) -> Target | None:
        """Queue the URL, or move it to an earlier lane. None if it is out of scope, or taken."""
        target = self._judged[url] if url in self._judged else self._judge(url, depth)
        if target is None or target.taken:
            return None
        target.depth, target.hub = min(target.depth, depth), target.hub or hub
        if target.lane or self._has_room(target, lane):
            self._enqueue(target, lane or target.lane or self._lane_of(target))
        return target

    def insist(self, url: str, depth: int, lane: Lane) -> Target:
        """Queue the URL as it is, whatever the scope says, unless it is taken."""
        target = self._target(url, depth)
        if not target.taken:
            self._enqueue(target, lane)
        return target

    def look_again(self, url: str, depth: int) -> None:
        again = Target(url, depth, url_pattern(url), afresh=True, purpose="second_look")
        self._enqueue(again, "check")

    def has(self, url: str) -> bool:
        """Whether the URL is queued, or taken."""
        target = self._targets.get(url_key(url))
        return target is not None and (target.taken or target.lane is not None)

    def add_links(self, links: Iterable[Link], page: Target) -> None:
        for link in links:
            if link.target_site != self.scope.site:
                continue
            target = self._judged.get(link.target)
            if (target and target.taken) or (target is None and is_action_text(link.anchor)):
                continue
            if target is None and switches_currency(page.url, link.target):
                self._judged[link.target] = None
            elif has_page_number(link.target):
                # The 50th page of a list is no deeper than its first.
                self.add(link.target, max(page.depth, 1), hub=page.pattern)
            else:
                self.add(
                    link.target, page.depth + 1, "last" if link.nofollow else None, page.pattern
                )

    def pop(self, lane: Lane, at_least: float = 0) -> Target | None:
        """The lane's next target. Those that a list covers are set aside, unless they check it.

        Only patterns that score `at_least` are served.
        """
        queue = self._lanes[lane]
        while queue or lane == "pattern":
            target = self._patterns.pop(at_least) if lane == "pattern" else queue.popleft()
            if target is None:
                break
            if target.taken or target.aside or target.lane != lane:
                continue
            if lane not in ("given", "check") and self.is_covered(target.url):
                target.aside, self.waiting = True, self.waiting - 1
            elif self.take(target):
                return target
        return None

    def take(self, target: Target) -> bool:
        """False if it was taken before."""
        if target.taken:
            return False
        target.taken = True
        self.waiting -= target.lane is not None and not target.aside
        return True

    def claim(self, url: str, depth: int) -> bool:
        """Note that the URL is fetched out of turn. False if it was fetched before."""
        return self.take(self._target(url, depth))

    def restore(self) -> None:
        """Queue again what was set aside, and is no longer covered."""
        for target in self._targets.values():
            if target.aside and target.lane and not (target.taken or self.is_covered(target.url)):
                self._enqueue(target, target.lane, again=True)

    def learn(self, target: Target, find: str | None, worth: float = 1) -> None:
        """What a page brought. `find` names the product or article that it showed."""
        found = find is not None and find not in self._finds
        self._patterns.reward(target.pattern, worth * found)
        if find and found:
            self._finds.add(find)
            if target.hub:
                self._patterns.lift(target.hub, HUB_SCORE)

    def has_more(self, lanes: Collection[Lane] = LANES) -> bool:
        """Whether a page that no list covers is waiting in one of the lanes."""
        waiting = (t for t in self._targets.values() if t.lane in lanes and not t.taken)
        return any(not self.is_covered(target.url) for target in waiting)

    def shortfall(self) -> str | None:
        """Why URLs were left out, even though none is waiting."""
        left_out = [t for t in self._targets.values() if not (t.taken or self.is_covered(t.url))]
        if self._overflowed or any(t.depth <= self.settings.max_depth for t in left_out):
            return "the site has more links than a crawl keeps"
        return f"links go deeper than max_depth ({self.settings.max_depth})" if left_out else None

    def _judge(self, url: str, depth: int) -> Target | None:
        if len(self._judged) >= max(MAX_URLS, 2 * self.settings.max_pages):
            self._overflowed = True
            return None
        at_home = self.scope.at_home(url)
        target = self._target(at_home, depth) if self.scope.admits(at_home) else None
        self._judged[url] = target
        return target

    def _target(self, url: str, depth: int) -> Target:
        key = url_key(url)
        if key not in self._targets:
            self._targets[key] = Target(url, depth, intern(url_pattern(url)))
        return self._targets[key]

    def _has_room(self, target: Target, lane: Lane | None) -> bool:
        """What is known may lie at any depth. No pattern can get more than the whole budget."""
        if lane in ("own_list", "own", "list", "known"):
            return True
        is_chosen = _RANK[lane or "pattern"] < _RANK["fresh"]
        queued = self._queued[target.pattern, (lane or self._lane_of(target)) == "last"]
        has_place = is_chosen or queued <= self.settings.max_pages
        return has_place and target.depth <= self.settings.max_depth

    def _lane_of(self, target: Target) -> Lane:
        """An article that was read before seldom changes, and a feed tells when it does.

        A dead address is seldom back, unless it was a product's and a link leads to it again.
        """
        known = self.known.get(target.url)
        is_dull = known and known.kind in ("article", "gone") and not known.may_be_back
        return "last" if is_dull else "pattern"

    def _enqueue(self, target: Target, lane: Lane, *, again: bool = False) -> None:
        if target.lane and _RANK[lane] >= _RANK[target.lane] and not again:
            return
        self.waiting += target.lane is None or target.aside
        is_new = target.lane is None and _RANK[lane] >= _RANK["fresh"]
        self._queued[target.pattern, lane == "last"] += is_new
        target.lane, target.aside = lane, False
        if lane == "pattern":
            self._patterns.push(target.pattern, target)
        else:
            self._lanes[lane].append(target)
