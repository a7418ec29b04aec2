"""Find the user's products in a large shop: by links that name them, brand pages and search."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from leadscrawl import lexicons
from leadscrawl.crawling.declared_links import Leads
from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.crawling.known import KnownProduct
from leadscrawl.crawling.patterns import has_page_number, url_pattern
from leadscrawl.crawling.searching import Searches
from leadscrawl.crawling.wanted import Wanted
from leadscrawl.extraction.records import Derivation
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.text import squash, words
from leadscrawl.urls import url_key

MAX_BRAND_INDEXES = 3
LEAD_SHARE = 0.5  # of the budget, the most for brand pages and for searches by brand
RESULTS_TRIED = 3  # of a search for one product, if none names it
_PLURAL_LETTERS = 2  # "marques", "Marken", "varumärken"


class _Shown(NamedTuple):
    """A product, or a link that may be one."""

    url: str
    name: str
    codes: tuple[str, ...] = ()


class Seeker:
    """Moves what looks like the user's products to the frontier's early lanes."""

    def __init__(
        self, frontier: Frontier, wanted: Wanted, searched_at: Mapping[str, datetime]
    ) -> None:
        self.frontier, self.wanted = frontier, wanted
        self.searches = Searches(frontier, wanted.products, searched_at)
        self.watched: set[str] = set()  # as `url_key`s
        self._likely: dict[str, int] = {}  # of a catalogue's brand but not plainly in it: depths
        self._brand_pages: set[str] = set()
        self._brand_searches: set[str] = set()
        self._indexes: set[str] = set()
        self._listed: set[str] = set()
        self._sequels: dict[str, tuple[Target, list[str]]] = {}  # by a result that may earn them
        self._leads_left = int(LEAD_SHARE * frontier.settings.max_pages)
        self._is_shop = False

    def recognise(self, products: Sequence[KnownProduct]) -> list[KnownProduct]:
        """Those of the known products that are watched, the catalogue's first."""
        matched = {url_key(url): p for p in self.wanted.products for url in p.urls}
        of_catalogue, of_keywords = [], []
        for known in products:
            rows = [matched[key] for key in known.keys if key in matched]
            if rows := rows or self.wanted.products_in(known.name, known.codes):
                self.searches.found.update(rows)
                of_catalogue.append(known)
            elif self.wanted.keywords.within(words(known.name)):
                of_keywords.append(known)
        self._is_shop = bool(products)
        self.watched.update(key for known in (*of_catalogue, *of_keywords) for key in known.keys)
        for url in (url for product in self.wanted.products for url in product.urls):
            if self.frontier.add(url, 1) and url not in self.frontier.known:
                self._want(url, 1)  # the catalogue itself names the address
        return [*of_catalogue, *of_keywords]

    def note_address(self, url: str) -> None:
        """Take in an address of a sitemap."""
        self._follow_link(url, "", 1)

    def note(self, page: Target, derivation: Derivation, leads: Leads) -> None:
        """Take in a page, once its links are queued."""
        key, depth = url_key(page.url), page.depth + 1
        self._is_shop |= derivation.visit.kind in ("product", "category")
        self.searches.form = self.searches.form or leads.search
        self._search_brands()
        links = [link for link in derivation.links if link.target_site == derivation.visit.site]
        for link in links:
            self._follow_link(link.target, link.anchor, depth, page)
        offers = [o for o in derivation.observations if o.name]
        shown = [
            _Shown(o.url, f"{o.brand or ''} {o.name}", tuple(filter(None, (o.gtin, o.mpn, o.sku))))
            for o in offers
        ]
        named = [each for each in shown if self._consider(each, depth, is_product=True)]
        if offers and offers[0].has_page:
            self.searches.example = self.searches.example or (offers[0].name or "", offers[0].url)
        if derivation.offer:
            if named and key in self._sequels:
                self._continue(*self._sequels[key])
            self.searches.note(page, [derivation.offer.url])
        elif page.lane in ("lead", "own_list", "sought") and page.purpose == "page":
            content = [_Shown(k.target, k.anchor) for k in links if not k.navigation]
            self._note_list(page, shown or _most_alike(content), derivation, leads)

    def next_target(self) -> Target | None:
        """Once the leads are used up: a search for a missing product, or one that may be it."""
        is_quicker = len(self._likely) <= self.searches.requests_needed()
        for choose in (self._likely_one, self.searches.next_target)[:: 1 if is_quicker else -1]:
            if target := choose():
                return target
        return None

    def _likely_one(self) -> Target | None:
        while self._likely:
            url = next(iter(self._likely))
            target = self.frontier.add(url, self._likely.pop(url), "sought")
            is_new = target and target.url not in self.frontier.known
            if target and is_new and self.frontier.take(target):
                return target
        return None

    def _note_list(
        self, page: Target, shown: list[_Shown], derivation: Derivation, leads: Leads
    ) -> None:
        key, depth = url_key(page.url), page.depth + 1
        named = [each for each in shown if self.wanted.brands.within(_words_of(each))]
        if self.searches.note(page, [link.target for link in derivation.links]):
            if not any(self.wanted.products_in(each.name, each.codes) for each in shown):
                for each in shown[:RESULTS_TRIED]:
                    self.frontier.add(each.url, depth, "sought")
            return
        numbered = (link.target for link in derivation.links if has_page_number(link.target))
        sequels = [url for url in (*leads.pages, *numbered) if _continues(url, page.url)]
        is_news = any(url_key(each.url) not in self._listed for each in named or shown)
        self._listed.update(url_key(each.url) for each in named or shown)
        if key in self._brand_pages and 2 * len(named) <= len(shown):
            for each in shown:  # a brand's own page need not repeat its name
                self._suspect(each.url, depth, derivation.page.title if derivation.page else None)
        elif key in self._brand_searches and not named:
            for each in shown[:RESULTS_TRIED]:  # their pages will say whose they are
                self.frontier.add(each.url, depth, "sought")
                self._sequels[url_key(each.url)] = page, [*sequels, *(s.url for s in shown)]
        if (key in self._brand_pages and shown) or (named and is_news):
            self._continue(page, sequels)

    def _continue(self, page: Target, urls: list[str]) -> None:
        for url in urls:
            if not _continues(url, page.url):
                self._want(url, page.depth + 1)
            elif self._lead(url, page.depth):
                for alike in (self._brand_pages, self._brand_searches):
                    if url_key(page.url) in alike:
                        alike.add(url_key(url))

    def _follow_link(self, url: str, anchor: str, depth: int, page: Target | None = None) -> None:
        parts, brands = urlsplit(url), self.wanted.brands
        last_step = unquote(parts.path.rstrip("/").rpartition("/")[2]).partition(".")[0]
        is_filter = bool(page and parts.query and parts.path == urlsplit(page.url).path)
        if brands.is_all_of(anchor) or (brands.is_all_of(last_step) and not parts.query):
            if not (is_filter and page and url_key(page.url) in self._brand_pages):
                self._brand_pages.add(url_key(url))
                self._lead(url, depth)
        elif page and url_key(page.url) in self._indexes and self._is_initial(anchor):
            self._lead(url, depth)
        elif len(self._indexes) < MAX_BRAND_INDEXES and self.wanted.terms and _says_brands(anchor):
            self._indexes.add(url_key(url))
            self._lead(url, depth)
        elif not (is_filter or has_page_number(url)):
            _ = self._consider(_Shown(url, anchor), depth) or self._consider(
                _Shown(url, unquote(parts.path)), depth
            )

    def _consider(self, shown: _Shown, depth: int, *, is_product: bool = False) -> bool:
        """Whether it is of a watched brand, or in the catalogue."""
        rows: list[SoughtProduct] = self.wanted.products_in(shown.name, shown.codes)
        if is_product:
            self.searches.found.update(rows)
        if rows:
            self._want(shown.url, depth)
        elif is_named := self.wanted.brands.within(words(shown.name)):
            self._suspect(shown.url, depth, shown.name)
        return bool(rows) or is_named

    def _suspect(self, url: str, depth: int, text: str | None) -> None:
        """All that a keyword names is watched, but of a catalogue's brand only the catalogue."""
        if not self.wanted.products or self.wanted.keywords.within(words(text or "")):
            self._want(url, depth)
        elif url not in self.frontier.known:
            self._likely.setdefault(url, depth)

    def _want(self, url: str, depth: int) -> None:
        self.watched.add(url_key(url))
        self.frontier.add(url, depth, "sought")

    def _lead(self, url: str, depth: int) -> bool:
        target = self.frontier.add(url, depth)
        if target and target.lane != "lead" and self._leads_left > 0:
            self._leads_left -= 1
            self.frontier.add(url, depth, "lead")
        return target is not None

    def _search_brands(self) -> None:
        """Only a shop is searched, and so only once the site has shown itself to be one."""
        if self.searches.form and self._is_shop and not self._brand_searches:
            for term in self.wanted.terms[: max(1, self._leads_left // 2)]:
                self._brand_searches.add(url_key(url := self.searches.form.address(term)))
                self._lead(url, 1)

    def _is_initial(self, anchor: str) -> bool:
        return len(anchor) == 1 and any(squash(t)[:1] == squash(anchor) for t in self.wanted.terms)


def _words_of(shown: _Shown) -> list[str]:
    return words(f"{shown.name} {unquote(urlsplit(shown.url).path.rstrip('/').rpartition('/')[2])}")


def _most_alike(links: list[_Shown]) -> list[_Shown]:
    """Where no tiles can be read, the links of the commonest pattern stand for them."""
    links = [link for link in links if not has_page_number(link.url)]
    commonest = [name for name, _ in Counter(url_pattern(k.url) for k in links).most_common(1)]
    return [link for link in links if url_pattern(link.url) in commonest]


def _continues(url: str, page: str) -> bool:
    """Whether it is a further page of the same list, in the same order and with no more filters."""
    return set(_parameters(url)) <= set(_parameters(page)) and (
        has_page_number(url) or urlsplit(url).path == urlsplit(page).path
    )


def _parameters(url: str) -> Iterator[str]:
    pairs = urlsplit(url).query.split("&")
    names = (pair.partition("=")[0] for pair in pairs if not pair.partition("=")[2].isdigit())
    return (name for name in names if name and "cursor" not in name and name != "after")


def _says_brands(anchor: str) -> bool:
    """Such as "Brands", "Alle Marken" or "Shop by brand"."""
    said = words(anchor) if len(anchor) < 30 else []
    return len(said) <= 3 and any(word in _brand_words() for word in _stems(said))


def _stems(said: list[str]) -> Iterator[str]:
    for word in (*said, "".join(said)):
        yield from (word[: len(word) - cut] for cut in range(_PLURAL_LETTERS + 1))


@cache
def _brand_words() -> frozenset[str]:
    return frozenset(map(squash, lexicons.phrases("offer.brand"))) - {"make"}
