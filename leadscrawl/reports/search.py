"""Full-text search over products and pages."""

import re
from dataclasses import replace

from leadscrawl.batches import batched
from leadscrawl.errors import InputError
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Page
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import BATCH, Columns, Result, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, Condition, In, Is, Metric, Not, Row, Where, Words
from leadscrawl.store.terms import sought, terms
from leadscrawl.text import UNSPACED, words

MAX_SORTED = 2000
EXCERPT_LENGTH = 160
_LEAD = 50  # characters shown before the first word that was found
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_COLUMNS: Columns = {
    "kind": "keyword",
    "site": "keyword",
    "title": "keyword",
    "price": "money",
    "currency": "keyword",
    "seen": "time",
    "published": "time",
    "excerpt": "text",
    "url": "keyword",
    "product": "keyword",
    "snapshot": "keyword",
}


def search(scope: Scope, options: Options) -> Result:
    """Products whose name, brand or code has all the words, then pages whose text has them.

    A page's text includes its comments or reviews. Words in double quotes must stand together.
    """
    text = options.target or ""
    if not words(text):
        raise InputError("There is nothing to search for. Give at least one word.")
    if options.sort:
        return _sorted(scope, options)
    store, limit, offset = scope.store, options.limit, options.offset
    named = [*scope.where(ListedProduct), Words(text)]
    count, rows, urls = 0, [], []
    if options.by != "page":
        count = store.count(ListedProduct, named)
        found = store.scan(ListedProduct, named, order=["name", "site"], limit=limit, offset=offset)
        rows = [_product_row(product) for product in found]
    where = [*scope.changed(since=None, until=None).where(Page), *_dated(scope), Words(text)]
    if options.by != "product":
        urls = _page_urls(scope, where, scope.values(ListedProduct, "url", named) if count else [])
    shown = urls[max(0, offset - count) :][: None if limit is None else limit - len(rows)]
    for batch in batched(shown, BATCH):
        versions = store.scan(Page, [In("url", batch), *where], order=["fetched_at"])
        newest = {page.url: page for page in versions}
        rows += [_page_row(newest[url], text) for url in batch if url in newest]
    return Result(_COLUMNS, rows, count + len(urls), "matches", sortable=list(_COLUMNS))


def _sorted(scope: Scope, options: Options) -> Result:
    """Products and pages lie in two tables, so they are sorted in memory."""
    first = search(scope, replace(options, sort=None, limit=MAX_SORTED, offset=0))
    cut = (first.total or 0) > MAX_SORTED
    notes = [f"Only the first {MAX_SORTED:,} matches are sorted. Give more words."] if cut else []
    return replace(paged(_COLUMNS, list(first), options, notes=notes), unit=first.unit)


def _dated(scope: Scope) -> list[Condition]:
    """A page counts from its publication or, if it has no date, from when it was fetched."""
    if not (published := scope.during("published")):
        return []
    undated = Is("published", None)
    return [AnyOf([*published, undated]), AnyOf([Not(undated), *scope.during("fetched_at")])]


def _page_urls(scope: Scope, where: Where, shown_as_products: list[str]) -> list[str]:
    """Newest first, and each once however many of its versions match."""
    rows = scope.store.aggregate(Page, where, ["url"], {"seen": Metric("max", "fetched_at")})
    shown = set(shown_as_products)
    ordered = sorted(rows, key=lambda row: row["seen"], reverse=True)
    return [row["url"] for row in ordered if row["url"] not in shown]


def _product_row(product: ListedProduct) -> Row:
    return {
        **dict.fromkeys(_COLUMNS),
        **picked(product, ("site", "price", "currency", "url")),
        "kind": "product",
        "title": product.name,
        "seen": product.last_seen,
        "product": product.id,
    }


def _page_row(page: Page, text: str) -> Row:
    return {
        **dict.fromkeys(_COLUMNS),
        **picked(page, ("kind", "site", "title", "url", "snapshot")),
        "seen": page.fetched_at,
        "published": page.published,
        "excerpt": _excerpt(page, sought(text)),
    }


def _excerpt(page: Page, phrases: list[str]) -> str | None:
    """From the page's own text, unless a comment has more of what is sought."""
    texts = [text for text in (page.text, *(c["text"] for c in page.comments or [])) if text]
    if not texts:
        return None
    spaced = {text: f" {terms(text)} " for text in texts}
    text = max(texts, key=lambda text: sum(f" {phrase} " in spaced[text] for phrase in phrases))
    found = _first_place(text, phrases)
    start = 0 if found <= _LEAD else text.find(" ", found - _LEAD, found) + 1 or found - _LEAD
    end = start + EXCERPT_LENGTH
    return f"{'…' * (start > 0)}{' '.join(text[start:end].split())}{'…' * (end < len(text))}"


def _first_place(text: str, phrases: list[str]) -> int:
    """Of the longest phrases that the text has."""
    placed = [(word, token.start()) for token in _TOKEN.finditer(text) for word in words(token[0])]
    said = [word for word, _ in placed]
    places = (
        (-len(phrase), start)
        for phrase in map(str.split, phrases)
        for index, (word, start) in enumerate(placed)
        if word == phrase[0] and said[index : index + len(phrase)] == phrase
    )
    return min(places, default=(0, 0))[1]
