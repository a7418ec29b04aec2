"""Ask a shop's own search for the catalogue's products that are still missing."""

from collections import Counter, deque
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from leadscrawl import clock
from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.html.forms import SearchForm
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.matching.reach import SEARCH_LIFE, search_key
from leadscrawl.text import squash
from leadscrawl.urls import url_key

MAX_FAILURES = 3  # searches that got no page
MAX_BLIND = 3  # products that are searched for in vain, by a search that fails its test
MAX_EXAMPLES = 200
_UPC_LENGTH = 12


class Searches:
    """One search at a time, so that each product that turns up saves those after it.

    A search that needs scripts finds nothing, and one that ignores its query always the same.
    So a product counts as not there only once the search has found some other product.
    """

    def __init__(
        self,
        frontier: Frontier,
        products: Sequence[SoughtProduct],
        searched_at: Mapping[str, datetime],
    ) -> None:
        self.frontier = frontier
        self.form: SearchForm | None = None
        self.found: set[SoughtProduct] = set()
        now = clock.now()
        ages = ((now - searched_at.get(search_key(p), now - 9 * SEARCH_LIFE), p) for p in products)
        due = sorted((each for each in ages if each[0] >= SEARCH_LIFE), key=lambda e: -e[0])
        self._waiting = deque((product, _queries(product)) for _, product in due)
        self._in_vain: list[SoughtProduct] = []
        self._examples: dict[str, str] = {}  # names of the shop's products, by `url_key`
        self._shown: set[str] = set()  # by searches for other products, and so perhaps by any
        self._hits: Counter[str] = Counter()  # by the kind of query
        self._works: bool | None = None
        self._asked: Target | None = None
        self._asked_for: tuple[SoughtProduct, str] | str | None = None  # a string is an example
        self._failures = 0

    @property
    def exhausted(self) -> list[SoughtProduct]:
        """Those for which a working search has answered every query without showing them."""
        return [p for p in self._in_vain if p not in self.found] if self._works else []

    @property
    def is_done(self) -> bool:
        """Whether each product has been found, or lately searched for by a search that works."""
        is_proven = self._works or self.found.issuperset(self._in_vain)
        return bool(is_proven) and not (self.requests_needed() or self._failures)

    def requests_needed(self) -> int:
        """At least, to search for all that are missing."""
        return sum(product not in self.found for product, _ in self._waiting)

    def note_product(self, url: str, name: str) -> None:
        """Take in a product that the shop has, with which the search can be tested."""
        key = url_key(url)
        has_room = len(self._examples) < MAX_EXAMPLES and self._works is None
        if has_room and self._shown.isdisjoint((key, _last_step(key))):
            self._examples.setdefault(key, name)

    def next_target(self) -> Target | None:
        """The next search. The results of the one before have all been looked at."""
        if isinstance(self._asked_for, tuple) and self._asked_for[0] in self.found:
            self._hits[self._asked_for[1]] += 1
            self._works = True
        self._asked_for = None
        while self.form and self._failures < MAX_FAILURES:
            if self._in_vain and self._works is None and self._examples:
                self._works, (key, name) = False, next(iter(self._examples.items()))
                return self._ask(self.form.address(name), key) or self.next_target()
            if not self._waiting or (not self._works and len(self._in_vain) >= MAX_BLIND):
                break
            product, queries = self._waiting[0]
            if product in self.found or not queries:
                self._waiting.popleft()
                self._in_vain += [product] * (product not in self.found)
                continue
            kind = max(queries, key=self._hits.__getitem__)  # what has worked at this shop
            if target := self._ask(self.form.address(queries.pop(kind)), (product, kind)):
                return target
        return None

    def note(self, page: Target, results: Collection[str]) -> bool:
        """Take in the addresses that a page shows. True if it answers a search for a product."""
        if page is not self._asked:
            return False
        # A result's link may carry the query or a collection besides the product's own address.
        shown = {_last_step(url_key(url)) for url in results} | set(map(url_key, results))
        if isinstance(self._asked_for, str):
            self._works = not shown.isdisjoint((self._asked_for, _last_step(self._asked_for)))
            return False
        for key in [k for k in self._examples if k in shown or _last_step(k) in shown]:
            del self._examples[key]
        if self._works is None:
            self._shown |= shown
        return True

    def note_failure(self, page: Target, *, is_missing: bool) -> None:
        """A search that got no page says nothing of its product, unless 404 is its "none"."""
        if page is self._asked and not is_missing:
            if isinstance(self._asked_for, tuple):
                self._waiting.popleft()
            self._failures += 1

    def _ask(self, url: str, what: tuple[SoughtProduct, str] | str) -> Target | None:
        if not self.frontier.scope.admits(self.frontier.scope.at_home(url)):
            self._failures = MAX_FAILURES  # the user has ruled the search out
        target = self.frontier.add(url, 1, "lead")
        self._asked = target if target and self.frontier.take(target) else None
        self._asked_for = what if self._asked else None
        return self._asked


def _queries(product: SoughtProduct) -> dict[str, str]:
    """By their kind. A shop knows a barcode and a part number, but hardly the user's own SKU."""
    queries: dict[str, str] = {}
    for code in product.codes[:2]:
        if code.isdecimal() and len(code) >= _UPC_LENGTH - 2:
            queries.setdefault("barcode", code.zfill(_UPC_LENGTH))
        else:
            queries.setdefault("code", code)
    has_brand = squash(product.brand or "") in squash(product.name)
    queries["name"] = product.name if has_brand else f"{product.brand} {product.name}"
    if not has_brand:
        queries["bare name"] = product.name  # many searches look in the title alone
    return queries


def _last_step(key: str) -> str:
    path, _, query = key.partition("?")
    step = path.rpartition("/")[2]
    return key if query and (not step or "." in step or step == path) else step
