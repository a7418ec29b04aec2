"""Let lists stand for product pages, while a rotating sample of those pages agrees with them."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from leadscrawl import clock
from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.crawling.known import KnownProduct
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.addresses import tile_key
from leadscrawl.offers.sources import Trust
from leadscrawl.records.readings import Observation, OfferSource
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.urls import url_key

FIRST_SAMPLE = 4  # product pages for each source in each crawl: one more than trust needs
LISTS_PER_SAMPLE = 5  # and one more for every so many lists, whose templates may differ
MIN_GAIN = 2  # a list with fewer wanted products saves no request
PAGE_LIFE = timedelta(days=7)  # after which a spare request checks that a tile is not stuck
_NEVER = datetime.min.replace(tzinfo=UTC)


def best_lists(lists: Mapping[str, Sequence[str]], wanted: Iterable[KnownProduct]) -> Iterator[str]:
    """Few lists that together showed the wanted products, the fullest first: a greedy set cover."""
    left = {key for product in wanted for key in product.keys}
    heap = [(-len(keys), len(url), url) for url, keys in lists.items()]
    heapq.heapify(heap)
    while heap and left:
        _, length, url = heapq.heappop(heap)
        gain = left.intersection(lists[url])
        if heap and len(gain) < -heap[0][0]:
            heapq.heappush(heap, (-len(gain), length, url))
        elif len(gain) >= MIN_GAIN or any(key.startswith("#") for key in gain):
            left -= gain
            yield url


class ListCover:
    """Tells the frontier which product pages are needless, and keeps those for a spare budget."""

    def __init__(
        self,
        frontier: Frontier,
        products: Iterable[KnownProduct],
        trust: Callable[[], Trust],
    ) -> None:
        self.frontier, self._trust = frontier, trust
        self._products = {key: product for product in products for key in product.keys}
        self._covered: dict[OfferSource, set[str]] = {"list": set(), "platform": set()}
        self._trusted: set[OfferSource] = set()
        self._seen: set[str] = set()
        self._changed: set[str] = set()
        self._lists: Counter[OfferSource] = Counter()
        self.sampled: Counter[OfferSource] = Counter()
        # Whether it is not watched, how unlikely its page is to bring news, and when that was read.
        self._spare: list[tuple[bool, int, datetime, str, Target]] = []
        frontier.is_covered = self._is_covered
        self.review()

    def review(self) -> None:
        """Take up the trust in each source as it is now."""
        before, self._trusted = self._trusted, set(filter(self._trust().accepts, self._covered))
        if before - self._trusted:
            self.frontier.restore()

    def note(
        self,
        page: Target,
        derivation: Derivation,
        entries: Sequence[ListEntry],
        watched: Collection[str],
    ) -> str | None:
        """Take in a list. Gives the key of a product that it priced first, unless it is refuted."""
        tiles = [o for o in derivation.observations if o.source != "page" and o.main and o.price]
        links = {url_key(entry.key): entry.url for entry in entries if entry.url}
        to_confirm, find, targets = set(derivation.to_confirm), None, []
        for tile in tiles:
            key = tile_key(tile.url if tile.has_page else None, tile.name)
            if key not in self._seen and not self._trust().rejects(tile.source):
                find = key
            if tile.has_page:
                is_watched = key in watched
                target = self._cover(page, tile, links.get(key, tile.url), tile.url in to_confirm)
                if target and key in self._changed:
                    target.afresh = True
                    self.frontier.add(target.url, target.depth, "own" if is_watched else "changed")
                elif target:
                    targets.append(target)
                    if key not in self._seen:
                        self._keep_spare(target, tile, is_watched)
            self._seen.add(key)
        if targets:
            self._sample(
                tiles[0].source, sorted(targets, key=lambda t: url_key(t.url) not in watched)
            )
        return find

    def spare(self, *, only_watched: bool) -> Target | None:
        """Of the covered pages, the one likeliest to tell something that its tile does not."""
        while self._spare and not (only_watched and self._spare[0][0]):
            target = heapq.heappop(self._spare)[-1]
            if self._is_covered(target.url) and self.frontier.take(target):
                return target
        return None

    def _cover(self, page: Target, tile: Observation, link: str, differs: bool) -> Target | None:
        """A product has several addresses: the tile's link, its own, and the one it is known by."""
        key = url_key(tile.url)
        known = self._products.get(key)
        keys = {key, url_key(link), *(known.keys if known else ())}
        if known and (differs or known.doubted):
            self._changed.add(key)
        if key in self._changed:
            for covered in self._covered.values():
                covered -= keys
        else:
            self._covered[tile.source] |= keys
        return self.frontier.add(known.url if known else link, page.depth + 1, hub=page.pattern)

    def _keep_spare(self, target: Target, tile: Observation, is_watched: bool) -> None:
        product, read_at = self._products.get(url_key(tile.url)), self._read_at(target)
        # Its codes, variants and reviews are only on its page; and so may its stock be.
        is_mute = self._trust().stands_alone(tile.source)
        reasons = (
            read_at == _NEVER,
            product and product.changed_lately and not is_mute,
            not (tile.availability or is_mute),
            clock.now() - read_at > PAGE_LIFE,
        )
        if is_watched or any(reasons):
            rank = next((rank for rank, holds in enumerate(reasons) if holds), len(reasons))
            heapq.heappush(self._spare, (not is_watched, rank, read_at, url_key(tile.url), target))

    def _sample(self, source: OfferSource, targets: list[Target]) -> None:
        self._lists[source] += 1
        due = FIRST_SAMPLE + self._lists[source] // LISTS_PER_SAMPLE - self.sampled[source]
        unchecked = (target for target in targets if target.lane != "check")
        for target in heapq.nsmallest(due, unchecked, key=self._read_at):
            self.frontier.add(target.url, target.depth, "check")
            self.sampled[source] += 1

    def _read_at(self, target: Target) -> datetime:
        known = self.frontier.known.get(target.url)
        return known.fetched_at if known else _NEVER

    def _is_covered(self, url: str) -> bool:
        return any(url_key(url) in self._covered[source] for source in self._trusted)
