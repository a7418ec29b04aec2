"""Walks the stored links backwards from some pages, through redirects."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.readings import Link
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import COUNT, AnyOf, Condition, In, Is, Not, Row, Where
from leadscrawl.urls import site_of_key, url_key

ONLY_CRAWLED = "Only links on crawled pages are seen: the rest of the web may link here too."
MAX_PAGES = 2000  # whose inbound links are followed at each depth, so that an answer stays quick
MAX_REDIRECTS = 10  # in a row; a longer chain is a loop

_DESCRIBED = ("url", "leads_to", "site", "category", "language", "country", "anchor", "sentiment")


@dataclass(frozen=True, slots=True)
class Step:
    """The links that lead one step nearer, from pages that have no shorter way."""

    depth: int
    links: list[Row]  # fields of `Link`, and "target": the page that it ends on
    passing: set[str]  # the pages among their sources that the filters let through
    cut_short: bool


def spellings(url: str) -> list[str]:
    """The forms in which the crawl may have met an address that a user typed."""
    parts = urlsplit(url)
    host, path = parts.netloc.removeprefix("www."), parts.path.removesuffix("/")
    return [
        parts._replace(scheme=scheme, netloc=www + host, path=path + slash).geturl()
        for scheme in ("https", "http")
        for www in ("", "www.")
        for slash in ("", "/")
    ]


def walk(scope: Scope, targets: list[str], depth: int, navigation: bool) -> Iterator[Step]:
    """Filters choose which sources are shown. The way from them may lead through any page."""
    filtered = scope.changed(keywords=(), products=()).where(Link)
    frontier, seen, nearer = targets, set[str](), set[str]()
    for distance in range(1, depth + 1):
        addresses = _addresses(scope, frontier[:MAX_PAGES])
        seen.update(addresses)
        nearer.update(frontier)  # also the pages whose links are not followed
        found = [
            link | {"target": addresses[link["leads_to"]]}
            for where in _leading_to(addresses, navigation)
            for link in scope.store.aggregate(Link, where, _DESCRIBED, COUNT)
        ]
        sources = {
            url for url in {link["url"] for link in found} - nearer if url_key(url) not in seen
        }
        links = [link for link in found if link["url"] in sources]
        passing = sources
        if filtered:
            passing = set(scope.values(Link, "url", [In("url", sources), *filtered]))
        yield Step(distance, links, passing, len(frontier) > MAX_PAGES)
        # Should there be too many, pages on other sites tell more than a site's own.
        outside = {link["url"] for link in links if link["site"] != site_of_key(link["leads_to"])}
        frontier = sorted(outside) + sorted(sources - outside)
        if not frontier:
            return


def _addresses(scope: Scope, pages: list[str]) -> dict[str, str]:
    """By `url_key`, each address that ends on one of the pages, with that page."""
    addresses = {url_key(url): url for url in reversed(pages)}
    ends = {url: addresses[url_key(url)] for url in pages}
    for _ in range(MAX_REDIRECTS):
        known = scope.store.scan(KnownUrl, [In("redirects_to", list(ends))], order=["url"])
        ends = {redirect.url: ends[str(redirect.redirects_to)] for redirect in known}
        if not ends:
            break
        addresses = {url_key(url): end for url, end in ends.items()} | addresses
    return addresses


def _leading_to(keys: Collection[str], navigation: bool) -> Iterator[Where]:
    """A site's own menus link from every page, and so say nothing. Another site's do."""
    by_site = defaultdict(list)
    for key in keys:
        by_site[site_of_key(key)].append(key)
    for site, of_site in sorted(by_site.items()):
        telling: Condition = AnyOf([Not(Is("navigation", True)), Not(Is("site", site))])
        yield [In("leads_to", of_site), *([] if navigation else [telling])]
