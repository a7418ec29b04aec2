"""The stored PageRank of sites and pages, and its change over time."""

from dataclasses import replace

from leadscrawl.graph.stored_ranks import SUMMED, newest_day
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Page
from leadscrawl.reports.inbound_links import ONLY_CRAWLED
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Condition, In, Is, Not


def ranks(scope: Scope, options: Options) -> Result:
    """The newest ranking within the filters' period, or with `history` all of them."""
    day = newest_day(scope.store, scope.during("day"))
    where: list[Condition] = [] if options.history else [Is("day", day)]
    if options.by == "page":
        names = "day url rank percent site"
        where.append(Not(SUMMED))
    else:
        names = "day site rank percent pages category country"
        where.append(SUMMED)
        if scope.keywords:
            pages = scope.changed(since=None, until=None).where(Page)
            where.append(In("site", scope.values(Page, "site", pages)))
            scope = scope.changed(keywords=())
    result = listing(scope, options, Rank, names, ["-day", "-rank", "site"], where)
    remark = ONLY_CRAWLED if day else "No ranking is stored for that time. Run 'leadscrawl rank'."
    return replace(result, notes=[remark])
