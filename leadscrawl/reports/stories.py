"""Stories with their syndicated copies, and the further sites that their articles point to."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from urllib.parse import unquote

from leadscrawl.records.mentions import Mention
from leadscrawl.records.readings import Link
from leadscrawl.records.state import Site
from leadscrawl.reports.mentions import unwatched_notes
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import Columns, Result, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import COUNT, Is, Not, Row

_STORIES: Columns = {
    **columns_of(Mention, "time keyword title"),
    "copies": "integer",
    "sites": "keywords",
    **columns_of(Mention, "sentiment polarity snippet url snapshot"),
}
_SUGGESTIONS: Columns = {
    "site": "keyword",
    "linking_sites": "integer",
    "articles": "integer",
    "keywords": "keywords",
    "url": "keyword",
    "linked_from": "keyword",
}


def stories(scope: Scope, options: Options) -> Result:
    """A row for each story and keyword, from its first article. `copies` counts the others."""
    where = [*scope.where(Mention), Not(Is("story", None))]
    found = scope.store.scan(Mention, where, order=["story", "keyword", "time", "fetched_at"])
    rows = [_story(list(same)) for _, same in groupby(found, attrgetter("story", "keyword"))]
    return paged(_STORIES, rows, options, "-time", "keyword", notes=unwatched_notes(scope))


def suggestions(scope: Scope, options: Options) -> Result:
    """Sites not yet watched that articles with a keyword link to, the most widely linked first."""
    store, keywords = scope.store, defaultdict(set)
    articles = [*scope.where(Mention), Is("kind", "article")]
    for row in store.aggregate(Mention, articles, ["url", "keyword"], COUNT):
        keywords[row["url"]].add(row["keyword"])
    watched = {*scope.config.all_sites, *(site.id for site in store.scan(Site))}
    by_site: dict[str, list[Link]] = defaultdict(list)
    for link in scan_among(store, Link, "url", keywords, [Not(Is("navigation", True))]):
        if link.target_site not in watched and link.anchor and not _shares_page(link):
            by_site[link.target_site].append(link)
    rows: list[Row] = []
    for site, links in by_site.items():
        example = min(links, key=attrgetter("url", "target"))
        rows.append(
            {
                "site": site,
                "linking_sites": len({link.site for link in links}),
                "articles": len({link.url for link in links}),
                "keywords": sorted({keyword for link in links for keyword in keywords[link.url]}),
                "url": example.target,
                "linked_from": example.url,
            }
        )
    order = ("-linking_sites", "-articles", "site")
    return paged(_SUGGESTIONS, rows, options, *order, notes=unwatched_notes(scope))


def _story(mentions: list[Mention]) -> Row:
    first = [mention for mention in mentions if mention.url == mentions[0].url]
    shown = min(first, key=lambda mention: (mention.polarity == "neutral", mention.part != "body"))
    return {
        **picked(shown, (name for name in _STORIES if name not in ("copies", "sites"))),
        "copies": len({mention.url for mention in mentions}) - 1,
        "sites": list(dict.fromkeys(mention.site for mention in mentions)),
    }


def _shares_page(link: Link) -> bool:
    """A "share" button hands the article's own address to another site."""
    return link.url.partition("://")[2].rstrip("/") in unquote(link.target)
