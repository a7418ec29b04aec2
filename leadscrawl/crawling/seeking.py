"""Find the user's products in a large shop: by links that name them, brand pages and search."""

import heapq
from collections import Counter, deque
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from leadscrawl.crawling.brand_links import is_initial_of, last_step, says_brands
from leadscrawl.crawling.frontier import Frontier, Lane, Target
from leadscrawl.crawling.known import KnownProduct
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.searching import Searches
from leadscrawl.crawling.wanted import Wanted
from leadscrawl.extraction.leads import Leads
from leadscrawl.extraction.records import Derivation
from leadscrawl.html.paging import has_page_number, list_key
from leadscrawl.shops.lists.platforms import is_list_address
from leadscrawl.urls import url_key

MAX_BRAND_INDEXES = 3
LEAD_SHARE = 0.5  # of the budget, the most for brand pages and for searches by brand
RESULTS_TRIED = 3  # of a search, if none names what it asked for
MOSTLY = 0.8  # a list with this share of watched products is a brand's own


class _Shown(NamedTuple):
    """A product, or a link that may be one."""

    url: str
    name: str
    codes: tuple[str, ...] = ()
    caption: str = ""  # all the text of its tile


class Seeker:
    """Moves what looks like the user's products to the frontier's early lanes."""

    def __init__(
        self,
        frontier: Frontier,
        wanted: Wanted,
        searched_at: Mapping[str, datetime],
        last_range: Collection[str],
    ) -> None:
        """`last_range` is what `brands_range` gave in an earlier crawl for the same goal."""
        self._last_range = set(last_range) if wanted.keywords else set()
        self.frontier, self.wanted = frontier, wanted
        self.searches = Searches(frontier, wanted.products, searched_at)
        self.watched: set[str] = set()  # as `url_key`s, like all the keys here
        self._brand_lists: dict[str, str] = {}  # pages of one brand's products, and that brand
        self._brand_searches: dict[str, str] = {}
        self._indexes: set[str] = set()
        self._indexes_left = MAX_BRAND_INDEXES
        self._on_brand_lists: set[str] = set()  # the products that those pages have shown
        self._in_results: set[str] = set()  # those that searches by brand have, and that name it
        self._listed: set[str] = set()  # those that any list has
        self._on_platform: set[str] = set()  # the brands' products in the platform's list
        self._platform_read: set[str] = set()
        self._platform_left: set[str] = set()
        self._unread: set[str] = set()  # further pages of brands' lists and searches
        self._likely: list[tuple[float, str, int]] = []  # of the catalogue's brands, as a heap
        self._results: deque[tuple[str, int]] = deque()  # whose pages are read despite their tiles
        self._aisles: deque[str] = deque()  # categories that are named like its products
        self._unpriced: deque[str] = deque()  # further pages of lists whose tiles show no price
        self._in_aisles: set[str] = set()
        self._on_trial: dict[str, tuple[Target, list[_Shown], list[str]]] = {}  # by a result
        # Lists that are nobody's so far: a brand's second page may be read before its first.
        self._unclaimed: dict[str, tuple[Target, list[_Shown], list[str]]] = {}
        self._leads_left = int(LEAD_SHARE * frontier.settings.max_pages)
        self._is_shop = self._has_searched = False

    @property
    def is_browsing(self) -> bool:
        """Whether the shop's lists must be leafed through, since no quicker way is known."""
        return self._is_shop and not (self._on_brand_lists or self._in_results or self._on_platform)

    @property
    def is_done(self) -> bool:
        """Whether every way was gone to its end that could show more of the user's products."""
        if self.wanted.products and not self.wanted.keywords:
            return self.searches.is_done or (self.brands_range() is not None and not self._likely)
        return self.brands_range() is not None

    def brands_range(self) -> list[str] | None:
        """The products on the watched brands' lists. None unless those were read to their ends."""
        listed = self._on_brand_lists | self._in_results
        if listed and not self._unread:
            return sorted(listed)
        return sorted(self._on_platform) if self._on_platform and not self._platform_left else None

    def recognise(self, products: Sequence[KnownProduct]) -> list[KnownProduct]:
        """Those of the known products that are watched, the catalogue's first."""
        matched = {url_key(url): p for p in self.wanted.products for url in p.urls}
        of_catalogue, of_keywords = [], []
        for known in products:
            rows = [matched[key] for key in known.keys if key in matched]
            if rows := rows or self.wanted.products_in(known.name, known.codes):
                self.searches.found.update(rows)
                of_catalogue.append(known)
            elif self.wanted.keywords.first_in(known.name) or self._last_range & set(known.keys):
                of_keywords.append(known)
        self._is_shop = bool(products)
        self.watched.update(key for known in (*of_catalogue, *of_keywords) for key in known.keys)
        for url in (url for product in self.wanted.products for url in product.urls):
            if self.frontier.add(url, 1) and url not in self.frontier.known:
                self._want(url, 1)  # the catalogue itself names the address
        return [*of_catalogue, *of_keywords]

    def note_address(self, url: str) -> None:
        """Take in an address of a sitemap."""
        self._follow_link(_Shown(url, ""), 1)

    def note(self, page: Target, derivation: Derivation, leads: Leads) -> str | None:
        """Take in a page, once its links are queued. Gives a product that no list showed before."""
        key, depth = url_key(page.url), page.depth + 1
        self._unread.discard(key)
        self._is_shop |= derivation.visit.kind == "category" or bool(derivation.observations)
        self.searches.form = self.searches.form or leads.search
        self._search_brands(leads)
        links = [k for k in derivation.links if k.target_site == derivation.visit.site]
        shown = [
            _Shown(
                o.url,
                f"{o.brand or ''} {o.name}",
                tuple(filter(None, (o.gtin, o.mpn, o.sku))),
                leads.captions.get(o.url, ""),
            )
            for o in derivation.observations
            if o.name
        ]
        for each in (o for o in derivation.observations if o.has_page and o.main):
            self.searches.note_product(each.url, each.name or "")
        named = [each for each in shown if self._consider(each, depth, is_product=True)]
        linked = [_Shown(k.target, k.anchor, (), leads.captions.get(k.target, "")) for k in links]
        for link in (*linked, *(_Shown(choice.url, choice.label) for choice in leads.choices)):
            self._follow_link(link, depth, page)
        if derivation.offer:
            self._note_product(page, derivation.offer.url, is_named=bool(named))
            return None
        content = [each for each, k in zip(linked, links, strict=True) if not k.navigation]
        shown = _with_their_like(shown, [k for k in content if k.url not in leads.pages], page.url)
        news = {url_key(each.url) for each in shown} - self._listed
        self._listed |= news
        if page.purpose == "platform" and key not in self._brand_searches:
            self._note_whole_list(page, leads, named)
        elif self.searches.note(page, [link.target for link in links]):
            self._note_results(shown, depth)
        elif page.lane in ("lead", "own_list", "sought") or key in self._brand_lists:
            numbered = [k.url for k in linked if list_key(k.url) == list_key(page.url)]
            further = [*leads.pages, *filter(has_page_number, numbered)]
            further = leads.answers if page.purpose == "platform" else further
            self._note_list(page, shown, leads.heading, further)
        elif not derivation.observations and any(each.caption for each in shown):
            self._unpriced.extend(leads.pages)
        return min(news) if news and derivation.visit.kind == "category" else None

    def next_target(self) -> Target | None:
        """After the leads: a search for a missing product, or a page that may show it."""
        ways = [self._likely_one, self.searches.next_target]
        if len(self._likely) > 2 * self.searches.requests_needed():
            ways.reverse()
        settled = len(self.searches.found) + len(self.searches.exhausted)
        ways += [self._aisle] * (self.is_browsing and settled < len(self.wanted.products))
        ways += [self._unpriced_list] * self.is_browsing
        return next(filter(None, (way() for way in (self._result, *ways))), None)

    def wants_whole_list(self) -> bool:
        """Whether the next page of the platform's list is a lead, which then takes its share."""
        return not self._on_brand_lists and self._spend_lead()

    def _spend_lead(self) -> bool:
        self._leads_left -= 1
        return self._leads_left >= 0

    def _note_product(self, page: Target, url: str, *, is_named: bool) -> None:
        self.searches.note(page, [url])  # a search with one result may lead straight to it
        if is_named and (trial := self._on_trial.get(url_key(page.url))):
            results, shown, further = trial
            brand = self._brand_searches[url_key(results.url)]
            self._take_brand_list(results, brand, shown, further)

    def _note_whole_list(self, page: Target, leads: Leads, named: list[_Shown]) -> None:
        """The platform's list has all of the brands' products, once it is read to its end."""
        self._on_platform.update(url_key(each.url) for each in named)
        self._platform_left.discard(page.url)
        self._platform_read.add(page.url)
        self._platform_left.update(set(leads.answers) - self._platform_read)

    def _note_results(self, shown: list[_Shown], depth: int) -> None:
        """Of a search for one product. Only its page may show the code by which it was found."""
        if not any(self.wanted.products_in(each.name, each.codes) for each in shown):
            by_likeness = sorted(shown, key=lambda each: -self.wanted.likeness(each.name))
            self._results.extend((each.url, depth) for each in by_likeness[:RESULTS_TRIED])

    def _note_list(
        self, page: Target, shown: list[_Shown], heading: str, further: list[str]
    ) -> None:
        key, keys = url_key(page.url), {url_key(each.url) for each in shown}
        named = {url_key(each.url) for each in shown if self._brand_of(each)}
        if key in self._indexes:
            if not self._brand_lists:
                self._indexes.update(url_key(url) for url in further if self._lead(url, page.depth))
        elif key in self._in_aisles:
            self._in_aisles.update(map(url_key, further))
            self._aisles.extendleft(further)
        elif brand := self._brand_searches.get(key):
            self._note_brand_results(page, brand, shown, named, further)
        elif brand := self._brand_lists.get(key) or self.wanted.brands.first_in(heading):
            self._take_brand_list(page, brand, shown, further)
        elif keys and len(named | (keys & self.watched)) >= MOSTLY * len(keys):
            self._take_brand_list(page, "", shown, further)
        else:
            self._unclaimed[key] = page, shown, further

    def _note_brand_results(
        self, page: Target, brand: str, shown: list[_Shown], named: set[str], further: list[str]
    ) -> None:
        """A search also finds what is only like the brand, so it is followed while it names it."""
        if named - self._in_results - self._on_brand_lists:
            self._go_on(page, further, self._brand_searches, brand)
        self._in_results |= named
        if not named and any(url_key(each.url) in self.watched for each in shown[:RESULTS_TRIED]):
            self._take_brand_list(page, brand, shown, further)
        elif not (named or self._on_brand_lists):
            for each in shown[:RESULTS_TRIED]:  # their pages will say whose they are
                self.frontier.add(each.url, page.depth + 1, "sought")
                self._on_trial[url_key(each.url)] = page, shown, further

    def _take_brand_list(
        self, page: Target, brand: str, shown: list[_Shown], further: list[str]
    ) -> None:
        """All of its products are the brand's, though they need not repeat its name."""
        named = [each for each in shown if self._brand_of(each)]
        own = named if 2 * len(named) > len(shown) else shown
        for each in (each for each in own if not self._brand_of(each)):
            self._consider(each._replace(name=f"{brand} {each.name}"), page.depth + 1)
        if news := {url_key(each.url) for each in own} - self._on_brand_lists:
            self._on_brand_lists |= news
            self._go_on(page, further, self._brand_lists, brand)

    def _go_on(self, page: Target, further: list[str], pages: dict[str, str], brand: str) -> None:
        for url in further:
            pages.setdefault(url_key(url), brand)
            if self._lead(url, page.depth):
                self._unread.add(url_key(url))
            elif early := self._unclaimed.pop(url_key(url), None):
                self._note_list(early[0], early[1], "", early[2])

    def _follow_link(self, link: _Shown, depth: int, page: Target | None = None) -> None:
        url, brands, parts = link.url, self.wanted.brands, urlsplit(link.url)
        here, step = url_key(page.url) if page else "", last_step(url)
        is_filter = bool(page and parts.query and parts.path == urlsplit(page.url).path)
        if is_filter and (here in self._brand_lists or here in self._brand_searches):
            return
        if brand := brands.all_of(link.name) or (not parts.query and brands.all_of(step)):
            self._brand_lists.setdefault(url_key(url), brand)
            self._lead(url, depth)
        elif here in self._indexes and is_initial_of(link.name, self.wanted.terms):
            self._indexes.add(url_key(url))
            self._lead(url, depth)
        elif page and self._is_new_index(link, step):
            self._indexes_left -= 1
            self._indexes.add(url_key(url))
            self._lead(url, depth)
        elif not self._consider(link, depth):
            if not (is_filter or has_page_number(url) or self._is_below(url, here)):
                self._consider(_Shown(url, unquote(parts.path)), depth)
            if self.wanted.names_a_kind(link.name) and url_key(url) not in self._in_aisles:
                self._in_aisles.add(url_key(url))
                self._aisles.append(url)

    def _is_below(self, url: str, here: str) -> bool:
        """A brand page's filters have the brand in their address too, in endless combinations."""
        return here in self._brand_lists and url_key(url).startswith(list_key(f"http://{here}"))

    def _is_new_index(self, link: _Shown, step: str) -> bool:
        if not (self._indexes_left and self.wanted.terms) or url_key(link.url) in self._indexes:
            return False
        return says_brands(link.name) or (says_brands(step) and "?" not in link.url)

    def _consider(self, shown: _Shown, depth: int, *, is_product: bool = False) -> bool:
        """Whether it is in the catalogue, or of a watched brand.

        All that a keyword names is watched, but of a catalogue's brand only the catalogue.
        """
        brand = self._brand_of(shown)
        rows = self.wanted.products_in(f"{brand or ''} {shown.name}", shown.codes)
        if is_product:
            self.searches.found.update(rows)
        if rows or (brand and self.wanted.keywords.first_in(brand)):
            self._want(shown.url, depth)
        elif brand and shown.url not in self.frontier.known:
            heapq.heappush(self._likely, (-self.wanted.likeness(shown.name), shown.url, depth))
        return bool(rows or brand)

    def _brand_of(self, shown: _Shown) -> str | None:
        return self.wanted.brands.first_in(f"{shown.name} {shown.caption}")

    def _want(self, url: str, depth: int) -> None:
        self.watched.add(url_key(url))
        self.frontier.add(url, depth, "sought")

    def _result(self) -> Target | None:
        while self._results:
            if target := self._take(*self._results.popleft(), "sought"):
                return target
        return None

    def _likely_one(self) -> Target | None:
        while self._likely and len(self.searches.found) < len(self.wanted.products):
            _, url, depth = heapq.heappop(self._likely)
            if target := self._take(url, depth, "sought"):
                return target
        return None

    def _aisle(self) -> Target | None:
        while self._aisles:
            if target := self._take(self._aisles.popleft(), 1, "lead"):
                return target
        return None

    def _unpriced_list(self) -> Target | None:
        """No price leads the crawl on to these, so it must leaf through them on purpose."""
        while self._unpriced and self._spend_lead():
            if target := self._take(self._unpriced.popleft(), 1, "list"):
                return target
        return None

    def _take(self, url: str, depth: int, lane: Lane) -> Target | None:
        target = self.frontier.add(url, depth, lane)
        return target if target and self.frontier.take(target) else None

    def _lead(self, url: str, depth: int) -> bool:
        """Whether the page is still to be asked for."""
        if is_list_address(url):
            if self.frontier.scope.excludes(url) or not self._spend_lead():
                return False
            answer = self.frontier.insist(url, depth, "lead")
            answer.purpose = "platform"
            return not answer.taken
        target = self.frontier.add(url, depth)
        if target and target.lane not in ("lead", "own_list") and self._spend_lead():
            self.frontier.add(url, depth, "lead")
        return target is not None

    def _search_brands(self, leads: Leads) -> None:
        """Only a shop is searched, and so only once the site has shown itself to be one."""
        forms = list(filter(None, (leads.brand_filter, self.searches.form)))
        is_allowed = self.frontier.settings.max_depth and not self.frontier.settings.include
        if (
            forms
            and is_allowed
            and (self._is_shop or leads.brand_filter)
            and not self._has_searched
        ):
            self._has_searched = True
            for term in self.wanted.terms[: max(1, self._leads_left // (2 * len(forms)))]:
                for url in (form.address(term) for form in forms):
                    self._brand_searches[url_key(url)] = term
                    self._lead(url, 1)


def _with_their_like(tiles: list[_Shown], links: list[_Shown], page: str) -> list[_Shown]:
    """Tiles without a price are not read, so the links of the commonest pattern stand for them."""
    links = [link for link in links if list_key(link.url) != list_key(page)]
    pictured = [link for link in links if link.caption]
    counts = Counter(url_pattern(each.url) for each in tiles or pictured or links)
    usual, read = [name for name, _ in counts.most_common(1)], {url_key(t.url) for t in tiles}
    alike = (k for k in (pictured if tiles else pictured or links) if url_pattern(k.url) in usual)
    return [*tiles, *(link for link in alike if url_key(link.url) not in read)]
