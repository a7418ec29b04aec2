"""Ask a shop's own search for the catalogue's products that are still missing."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from leadscrawl import clock
from leadscrawl.crawling.forms import SearchForm
from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.matching.reach import SEARCH_LIFE, search_key
from leadscrawl.text import squash
from leadscrawl.urls import url_key

CODES_TRIED = 2  # a shop knows a barcode and a part number, but hardly the user's own SKU
MAX_FAILURES = 3


class Searches:
    """One search at a time, so that each product that turns up saves those after it.

    The first asks for a product that the shop is known to have. A search that does not find that,
    as one that needs scripts, could not show that another is not there.
    """

    def __init__(
        self,
        frontier: Frontier,
        products: Sequence[SoughtProduct],
        searched_at: Mapping[str, datetime],
    ) -> None:
        self.frontier = frontier
        self.form: SearchForm | None = None
        self.example: tuple[str, str] | None = None  # a product's name and address
        self.found: set[SoughtProduct] = set()
        self.exhausted: list[SoughtProduct] = []  # every query for these has been answered
        now = clock.now()
        ages = ((now - searched_at.get(search_key(p), now - 9 * SEARCH_LIFE), p) for p in products)
        due = sorted((each for each in ages if each[0] >= SEARCH_LIFE), key=lambda e: -e[0])
        self._queries = deque((p, query) for _, p in due for query in (*_queries(p), None))
        self._works: bool | None = None
        self._asked: Target | None = None
        self._product: SoughtProduct | None = None
        self._failures = 0

    def requests_needed(self) -> int:
        """At most, to search for all that are missing."""
        return sum(bool(query) and p not in self.found for p, query in self._queries)

    def next_target(self) -> Target | None:
        """The next search. The results of the one before have all been looked at."""
        if not (self.form and self.example) or all(p in self.found for p, _ in self._queries):
            return None
        if self._works is None:
            self._works = False
            return self._ask(self.form.address(self.example[0]))
        while self._queries and self._works:
            product, query = self._queries.popleft()
            if product in self.found:
                continue
            if query is None:
                self.exhausted.append(product)
            elif target := self._ask(self.form.address(query)):
                self._product = product
                return target
        return None

    def note(self, page: Target, results: Collection[str]) -> bool:
        """Take in the addresses that a page shows. True if it answers a search for a product."""
        if page is not self._asked:
            return False
        if self._works:
            return True
        assert self.example
        wanted = url_key(self.example[1]).rpartition("/")[2]
        self._works = any(wanted in url_key(url) for url in results)
        return False

    def note_failure(self, page: Target) -> None:
        """A search that got no page says nothing of its product."""
        if page is self._asked and self._works:
            while self._queries and self._queries[0][0] is self._product:
                self._queries.popleft()
            self._failures += 1
            self._works = self._failures < MAX_FAILURES

    def _ask(self, url: str) -> Target | None:
        target = self.frontier.add(url, 1, "lead")
        self._asked = target if target and self.frontier.take(target) else None
        return self._asked


def _queries(product: SoughtProduct) -> list[str]:
    has_brand = squash(product.brand or "") in squash(product.name)
    name = product.name if has_brand else f"{product.brand} {product.name}"
    return [*product.codes[:CODES_TRIED], name]
