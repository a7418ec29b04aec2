"""The ways by which readers reach a product or a page, and what is linked to most."""

from functools import partial

from leadscrawl.reports.options import MAX_DEPTH
from leadscrawl.web import plots, wording
from leadscrawl.web.panels import Chart, EmptyState, Table, View, ViewLink, result_source, switch
from leadscrawl.web.view_request import ViewRequest

_GROUPS = {
    "site": "Site",
    "category": "Kind of site",
    "country": "Country",
    "language": "Language",
    "sentiment": "Sentiment",
    "page": "Page",
}
MAX_KEYWORDS = 10  # watched ones that are all the target when none is given
_ABOUT = "From where a reader can reach a keyword's products, or one page."


def flow(ask: ViewRequest) -> View:
    """The links that lead to the target, as a flow diagram and a table."""
    by = ask.chosen("by", _GROUPS)
    watched = list(ask.whole.watched) if len(ask.whole.watched) <= MAX_KEYWORDS else []
    typed = ask.one("target")
    named = [part.strip() for part in ask.keywords("target")]
    # Commas part watched keywords, but not the words of a product's name or of an address.
    several = named if len(named) > 1 and all(name in ask.whole.watched for name in named) else []
    keywords = several or ([] if typed else list(ask.scope.filters.keywords) or watched)
    if not (target := ", ".join(keywords) or typed):
        advice = "Type a keyword, a product's name or a page's address into the form."
        return View(
            title="Access paths", about=_ABOUT, panels=[], empty=EmptyState("Where to?", advice)
        )
    result = ask.report(
        "paths",
        ask.scope.changed(keywords=tuple(keywords), since=None, until=None),
        by=by,
        target=None if keywords else target,
        depth=ask.number("depth", 2, MAX_DEPTH),
        navigation=bool(ask.one("navigation")),
    )
    unlinked = EmptyState(
        "No crawled page links there",
        "Check the spelling, include menus and footers, or crawl sites that write about it.",
        link=ViewLink(
            "Search the stored pages",
            ask.to("/search", q=next(iter(keywords), target), keyword=None),
        ),
    )
    chart = Chart(
        id="flow",
        title=f"Ways to {target}",
        about="Read from left to right. A band's width is its number of links.",
        plot=plots.flow(result, partial(_label, ask, by)),
        switches=[switch(ask, "by", _GROUPS)],
        empty=unlinked,
    )
    table = Table(
        id="paths",
        title="Links",
        source=result_source(result),
        columns="depth source target links pages anchor sentiment naming mentions",
        empty=EmptyState("No links"),
    )
    return View(title="Access paths", about=_ABOUT, panels=[chart, table])


def _label(ask: ViewRequest, by: str, group: str) -> str:
    if by == "page":
        return wording.short_address(group, ask.label)
    if by == "site" or group in ask.sites:  # the goal is a site, whatever groups the sources
        return ask.label(group)
    names = {"country": wording.country, "language": wording.language}
    return "Unknown" if group == "unknown" else names.get(by, wording.term)(group)


def ranks(ask: ViewRequest) -> View:
    """Sites or pages by their PageRank."""
    groups = {"site": "Sites", "page": "Pages"}
    by = ask.chosen("by", groups)
    table = Table(
        id="ranks",
        title="PageRank",
        about="The newest ranking, and its change since the one before.",
        source=ask.source("ranks", ask.scope.changed(keywords=(), since=None, until=None), by=by),
        columns="url site category country rank percent pages",
        macros={"percent": "growth"},
        switches=[switch(ask, "by", groups)],
        empty=EmptyState(
            "No ranking yet", "It is computed from the stored links.", "leadscrawl rank"
        ),
    )
    return View(title="Access paths", about="The sites and pages linked to most.", panels=[table])
