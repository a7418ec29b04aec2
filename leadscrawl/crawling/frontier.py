"""Which URL to ask for next: known products, then fresh pages, then the best pattern."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from sys import intern
from typing import Literal

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling.known import Known
from leadscrawl.crawling.patterns import PatternQueue, url_pattern
from leadscrawl.crawling.scope import CrawlScope
from leadscrawl.html.link_kinds import is_action_text, switches_currency
from leadscrawl.records.readings import Link
from leadscrawl.urls import url_key

MAX_URLS = 500_000  # that one crawl remembers, unless its page budget is larger still
HUB_SCORE = 0.6  # of a pattern that led to a find: above an untried one, below the finds' own

Lane = Literal["known", "fresh", "pattern", "last"]
_PAGE_NUMBER = re.compile(r"[?&](?:p|pg|page|paged|start|offset)=\d+|/page[/-]?\d+/?(?:$|\?)")


@dataclass(slots=True, eq=False)
class Target:
    url: str
    depth: int
    pattern: str
    lane: Lane | None = None  # None while it lies too deep, or its pattern's queue is full
    hub: str | None = None  # the pattern of the page that led to it
    taken: bool = False


class Frontier:
    def __init__(
        self, scope: CrawlScope, settings: CrawlSettings, known: Mapping[str, Known]
    ) -> None:
        self.scope, self.settings, self.known = scope, settings, known
        self.waiting = 0
        self._targets: dict[str, Target] = {}  # by `url_key`
        self._judged: dict[str, Target | None] = {}  # by URL, since most links are on every page
        self._lanes: dict[Lane, deque[Target]] = {
            "known": deque(),
            "fresh": deque(),
            "last": deque(),
        }
        self._patterns: PatternQueue[Target] = PatternQueue()
        self._queued: Counter[str] = Counter()
        self._finds: set[str] = set()
        self._overflowed = False

    def add(self, url: str, depth: int, lane: Lane | None = None, hub: str | None = None) -> None:
        """Queue the URL, or move it to an earlier lane."""
        target = self._judged[url] if url in self._judged else self._judge(url, depth)
        if target is None or target.taken:
            return
        target.depth = min(target.depth, depth)
        if target.lane:
            if lane == "fresh" and target.lane in ("pattern", "last"):
                self._enqueue(target, lane)
        elif lane == "known" or self._has_room(target):
            self.waiting += 1
            self._queued[target.pattern] += 1
            target.hub = hub
            self._enqueue(target, lane or self._lane_of(target))

    def add_links(self, links: Iterable[Link], page: Target) -> None:
        for link in links:
            if link.target_site != self.scope.site:
                continue
            target = self._judged.get(link.target)
            if (target and target.taken) or (target is None and is_action_text(link.anchor)):
                continue
            if target is None and switches_currency(page.url, link.target):
                self._judged[link.target] = None
            elif _PAGE_NUMBER.search(link.target):
                # The 50th page of a list is no deeper than its first.
                self.add(link.target, max(page.depth, 1), hub=page.pattern)
            else:
                self.add(
                    link.target, page.depth + 1, "last" if link.nofollow else None, page.pattern
                )

    def pop(self) -> Target | None:
        lanes = self._lanes
        while True:
            lane = lanes["known"] or lanes["fresh"]
            target = lane.popleft() if lane else self._patterns.pop()
            if target is None and lanes["last"]:
                target = lanes["last"].popleft()
            if target is None or self._take(target):
                return target

    def claim(self, url: str, depth: int) -> bool:
        """Note that the URL is fetched out of turn. False if it was fetched before."""
        return self._take(self._target(url, depth))

    def learn(self, target: Target, find: str | None) -> None:
        """What a page was worth. `find` names the product or article that it showed."""
        found = find is not None and find not in self._finds
        self._patterns.reward(target.pattern, float(found))
        if find and found:
            self._finds.add(find)
            if target.hub:
                self._patterns.lift(target.hub, HUB_SCORE)

    def shortfall(self) -> str | None:
        """Why URLs were left out, even though none is waiting."""
        left_out = [t for t in self._targets.values() if not t.taken]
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

    def _has_room(self, target: Target) -> bool:
        """No pattern can get more pages than the whole budget, so no more are queued."""
        has_place = self._queued[target.pattern] <= self.settings.max_pages
        return has_place and target.depth <= self.settings.max_depth

    def _lane_of(self, target: Target) -> Lane:
        """An article that was read before seldom changes, and a feed tells when it does."""
        known = self.known.get(target.url)
        return "last" if known and known.kind in ("article", "gone") else "pattern"

    def _enqueue(self, target: Target, lane: Lane) -> None:
        target.lane = lane
        if lane == "pattern":
            self._patterns.push(target.pattern, target)
        else:
            self._lanes[lane].append(target)

    def _take(self, target: Target) -> bool:
        if target.taken:
            return False
        target.taken = True
        self.waiting -= target.lane is not None
        return True
