"""Listed products with the course of their prices, and what else is known of one of them."""

from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from leadscrawl.batches import batched
from leadscrawl.errors import InputError
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Offer, Page
from leadscrawl.reports.inbound_links import walk
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options, sorted_rows
from leadscrawl.reports.prices import histories
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, columns_of
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, In, Is, Metric, Not, Row, Where, Words
from leadscrawl.text import words

MAX_NAMING = 2000  # pages that name a product; a name that more have is no name of its own
MAX_SORTED = 2000  # products that can be sorted by their course, which takes all their offers
LINK_COLUMNS: Columns = {
    "time": "time",
    **columns_of(Page, "site title"),
    "anchor": "keyword",
    **columns_of(Page, "sentiment url snapshot"),
}

_SHOWN = (
    "name site country price regular_price currency availability price_seen_at stale doubt "
    "variants sellers gone last_seen url product"
)
_COURSE: Columns = {"lowest": "money", "highest": "money", "percent": "float", "course": "json"}
_COURSE_SORTABLE = ("lowest", "highest", "percent")


def products(scope: Scope, options: Options) -> Result:
    """`course` has each day's lowest price, and `percent` compares its last with its first."""
    by_course = (options.sort or "").removeprefix("-") in _COURSE_SORTABLE
    paging = Options() if by_course else options
    also = scope.listed() if options.only == "listed" else []
    names = f"{_SHOWN} snapshot offer"
    listed = listing(scope, paging, ListedProduct, names, ["name", "site"], also)
    are_few = (listed.total or 0) <= MAX_SORTED
    if by_course and not are_few:
        raise InputError(
            f"Up to {MAX_SORTED:,} products can be sorted by that column, and {listed.total:,} "
            "match. Choose a keyword or a shop."
        )

    def rows() -> Iterator[Row]:
        for batch in batched(listed, BATCH):
            known = histories(scope, Options(period="day"), [row["product"] for row in batch])
            yield from (row | _course(known[row["product"]], row["currency"]) for row in batch)

    sortable = [*listed.sortable, *(_COURSE_SORTABLE if are_few else ())]
    result = replace(listed, columns={**listed.columns, **_COURSE}, sortable=sortable)
    if not by_course:
        return replace(result, rows=Streamed(rows))
    return replace(result, rows=options.page(sorted_rows(list(rows()), options.order(sortable))))


def _course(history: list[Row], currency: str | None) -> Row:
    points = [point for point in history if point["currency"] == currency]
    if not points:
        return dict.fromkeys(_COURSE)
    course = [point["lowest"] for point in points]
    moving = len(course) > 1 and course[0]
    return {
        "lowest": min(course),
        "highest": max(point["highest"] for point in points),
        "percent": float(round(100 * (course[-1] / course[0] - 1), 2)) if moving else None,
        "course": course if moving else None,
    }


def observations(scope: Scope, options: Options) -> Result:
    """Each offer of the scope's products, newest first."""
    names = "fetched_at seller variant price regular_price currency availability"
    names += " doubt doubted_price source url snapshot"
    return listing(scope, options, Offer, names, ["-fetched_at", "-main", "seller", "variant"])


def inbound_links(scope: Scope, product: ListedProduct) -> list[Row]:
    """A row for each page of another site that links to it, dated by its publication."""
    step = next(walk(scope, scope.addresses([product.id]), 1, navigation=False))
    links = {link["url"]: link for link in step.links if link["site"] != product.site}
    times = {"published": Metric("min", "published"), "seen": Metric("min", "fetched_at")}
    versions = scope.store.aggregate(Page, [In("url", links)], ["url", "title", "snapshot"], times)
    pages = {page["url"]: page for page in sorted(versions, key=itemgetter("seen"), reverse=True)}
    unknown = dict.fromkeys(("title", "snapshot", "published", "seen"))
    rows = (pages.get(url, unknown) | link for url, link in links.items())
    return [row | {"time": row["published"] or row["seen"]} for row in rows]


def mentions_about(scope: Scope, product: ListedProduct) -> Where:
    """Holds for mentions in any shop's reviews of it, and in articles that name or link to it."""
    store = scope.store
    matches = (
        list(store.scan(ListedProduct, [Is("match", product.match)]))
        if product.match
        else [product]
    )
    addresses = scope.addresses([match.id for match in matches])
    linking = [link["url"] for link in next(walk(scope, addresses, 1, navigation=False)).links]
    articles = [Is("kind", "article"), AnyOf([Words(name) for name in _names(matches)])]
    naming = scope.values(Page, "url", articles)
    linking = scope.values(Page, "url", [In("url", linking), Is("kind", "article")])
    urls = [*addresses, *linking, *(naming if len(naming) <= MAX_NAMING else ())]
    named = f"{product.brand or ''} {product.name or ''}"
    keywords = [name for name in scope.watched if scope.changed(keywords=(name,)).names(named)]
    listing_itself = In("part", ["product_name", "description"])
    return [In("url", urls), In("keyword", keywords), Not(listing_itself)]


def _names(matches: list[ListedProduct]) -> list[str]:
    """The words that all its shops use are often the name by which the press knows it."""
    names = sorted({match.name for match in matches if match.name})
    shared = set.intersection(*(set(words(name)) for name in names)) if names else set()
    brands = {word for match in matches for word in words(match.brand or "")}
    return [" ".join(sorted(shared))] if len(shared) > 1 and shared - brands else names
