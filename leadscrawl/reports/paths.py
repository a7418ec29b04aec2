"""The ways by which a reader can reach a product or a page (D5.4 section 2.3.3)."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from leadscrawl.errors import InputError
from leadscrawl.keywords.sentiment.statements import LEANING
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Alias, Page
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.inbound_links import MAX_PAGES, ONLY_CRAWLED, spellings, walk
from leadscrawl.reports.mentions import SENTIMENT, mean_sentiment
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import Columns, Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, In, Is, Metric, Not, Row, Where, Words
from leadscrawl.text import fold
from leadscrawl.urls import site_of, start_url

MAX_NAMES = 20  # of the target's products, that are looked for in the sources' text

_COLUMNS: Columns = {
    "depth": "integer",
    "source": "keyword",
    "target": "keyword",
    "links": "integer",
    "pages": "integer",
    "sentiment": "float",
    "naming": "integer",
    "mentions": "integer",
    "mention_sentiment": "float",
    "anchor": "keyword",
}


@dataclass(frozen=True, slots=True)
class _Goal:
    urls: list[str]
    keywords: list[str]  # whose mentions on a source are about it
    named: Where  # holds for a page whose text names it


def paths(scope: Scope, options: Options) -> Result:
    """A row is an edge of a flow diagram: from `source` at its depth to `target`, one nearer."""
    goal = _goal(scope, (options.target or "").strip())
    by, rows, notes = str(options.by), [], [ONLY_CRAWLED]
    groups = {url: url if by == "page" else site_of(url) for url in goal.urls[:MAX_PAGES]}
    for step in walk(scope, goal.urls, options.depth, options.navigation):
        edges = defaultdict(list)
        for link in step.links:
            source = _group(link, by)
            groups.setdefault(link["url"], source)
            if link["url"] in step.passing:
                edges[source, groups[link["target"]]].append(link)
        said = _Said(scope, goal, step.passing)
        for (source, target), links in edges.items():
            edge = {"depth": step.depth, "source": source, "target": target}
            rows.append(edge | _summary(links) | said.on({link["url"] for link in links}))
        if step.cut_short:
            notes.append(
                f"At depth {step.depth}, only links to {MAX_PAGES:,} of the pages were followed. "
                "Ask for a narrower keyword, or for one URL."
            )
    if not goal.urls:
        notes.append("No stored product or page has that keyword.")
    return paged(_COLUMNS, rows, options, "depth", "-links", "source", "target", notes=notes)


def _goal(scope: Scope, target: str) -> _Goal:
    # The other filters choose among the sources.
    asked = Filters(keywords=scope.filters.keywords, products=scope.filters.products)
    whole = Scope(scope.store, asked, scope.config)
    if url := _as_url(whole, target):
        return _goal_at(whole, url)
    whole = whole.changed(keywords=(target,)) if target else whole
    if not whole.keywords and not asked.products:
        raise InputError("Access paths lead somewhere. Give a URL or a keyword.")
    products = whole.values(ListedProduct, "id", whole.where(ListedProduct))
    urls = whole.addresses(products) or whole.values(Page, "url", whole.where(Page))
    return _goal_of(whole, urls, products)


def _as_url(scope: Scope, target: str) -> str | None:
    """A keyword may look like a host, so a bare host must be a crawled site."""
    if "://" in target:
        return start_url(target)
    host, slash, _ = target.partition("/")
    if " " in target or "." not in host:
        return None
    url = f"https://{target}"
    crawled = scope.store.first(KnownUrl, [In("site", [site_of(url)])])
    return start_url(target) if slash or crawled else None


def _goal_at(scope: Scope, url: str) -> _Goal:
    forms = spellings(url)
    fetched = list(scope.store.scan(KnownUrl, [In("url", forms)], order=["url"]))
    urls = [known.redirects_to or known.url for known in fetched] or [url]
    at = [In("url", [*urls, *forms])]
    products = scope.values(Alias, "product", at) + scope.values(ListedProduct, "id", at)
    return _goal_of(scope, list(dict.fromkeys([*urls, *scope.addresses(products)])), products)


def _goal_of(scope: Scope, urls: list[str], products: list[str]) -> _Goal:
    asked = [keyword.name for keyword in scope.keywords]
    if asked and scope.watched.keys() >= set(asked):
        return _Goal(urls, asked, scope.words())
    # A product's name is seldom watched, but its brand is.
    listed = list(scope.store.scan(ListedProduct, [In("id", products[:MAX_NAMES])]))
    brands = {fold(product.brand) for product in listed if product.brand}
    keywords = scope.values(Mention, "keyword", [In("url", urls)])
    keywords += [name for name in scope.watched if fold(name) in brands]
    named = scope.words() or [AnyOf([Words(product.name) for product in listed if product.name])]
    return _Goal(urls, keywords, named)


def _group(link: Row, by: str) -> str:
    value = link["url" if by == "page" else by]
    if value is None:
        return "unknown"
    if by != "sentiment":
        return str(value)
    return "neutral" if abs(value) < LEANING else "positive" if value > 0 else "negative"


def _summary(links: list[Row]) -> Row:
    scores = [link["sentiment"] for link in links if link["sentiment"] is not None]
    anchors = Counter(sorted(link["anchor"] for link in links if link["anchor"]))
    return {
        "links": len({(link["url"], link["target"]) for link in links}),
        "pages": len({link["url"] for link in links}),
        "sentiment": round(fmean(scores), 4) if scores else None,
        "anchor": anchors.most_common(1)[0][0] if anchors else None,
    }


class _Said:
    """What the source pages say about the goal."""

    def __init__(self, scope: Scope, goal: _Goal, urls: set[str]) -> None:
        on_sources = In("url", urls)
        self._naming = set(scope.values(Page, "url", [on_sources, *goal.named]))
        metrics = {"mentions": Metric("count"), **SENTIMENT}
        standing = [on_sources, Not(Is("withdrawn", True))]
        rows = scope.store.aggregate(Mention, standing, ["url", "keyword"], metrics)
        self._mentions = defaultdict(list)
        for row in rows:
            if row["keyword"] in goal.keywords:
                self._mentions[row["url"]].append(row)

    def on(self, urls: set[str]) -> Row:
        rows = [row for url in sorted(urls) for row in self._mentions.get(url, ())]
        return {
            "naming": len(urls & self._naming),
            "mentions": sum(row["mentions"] for row in rows),
            "mention_sentiment": mean_sentiment(rows),
        }
