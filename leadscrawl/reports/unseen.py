"""The sites of which a period's figures say less than they seem to."""

from datetime import datetime

from leadscrawl.records.facts import Run
from leadscrawl.records.state import Attempt, Site
from leadscrawl.reports.health import problems
from leadscrawl.reports.options import sorted_rows
from leadscrawl.reports.result import Columns, Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, Between, Is, Not, Row

OVERDUE_INTERVALS = 2  # one late crawl is the scheduler's doing

_COLUMNS: Columns = {
    "site": "keyword",
    "state": "keyword",
    "last_seen": "time",
    "reason": "text",
}
NOT_SEEN, HAD_GAPS = "not seen", "had gaps"


def unseen_sites(scope: Scope) -> Result:
    """Those not seen at the scope's end, then those with a crawl that failed in its period.

    One that the user has paused or removed is not missed.
    """
    filters, known = scope.filters, scope.values(Run, "site", [])
    sites = {*known, *scope.config.all_sites} - scope.inactive.keys()
    if filters.sites:
        sites &= set(filters.sites)
    if filters.countries:
        elsewhere = (
            s for s in scope.store.scan(Site) if s.country not in (None, *filters.countries)
        )
        sites -= {site.id for site in elsewhere if {*site.markets}.isdisjoint(filters.countries)}
    if filters.tags:
        sites &= {tag.site for tag in scope.tags}
    rows = [row for site in sites if (row := _row(scope, site, site in known))]
    return Result(_COLUMNS, sorted_rows(rows, ["-state", "site"]), len(rows), "sites")


def _row(scope: Scope, site: str, has_runs: bool) -> Row | None:
    store, moment = scope.store, scope.moment
    ended = [Is("site", site), Not(Is("outcome", "running")), Between("started_at", None, moment)]
    yielding = AnyOf([Between("products", 1), Between("articles", 1)])
    good = store.first(Run, [*ended, yielding], order=["-started_at"])
    runs = list(store.scan(Run, [*ended, *scope.during("started_at")], order=["-started_at"]))
    failed = [(run, found[0]) for run in runs if (found := problems(store, run))]
    row = {"site": site, "state": NOT_SEEN, "last_seen": good and good.started_at}
    attempt = store.get(Attempt, site)
    if failed and failed[0][0] is runs[0]:
        return row | {"reason": failed[0][1]}
    if attempt and attempt.error and attempt.started_at < moment:
        return row | {"reason": attempt.error}
    if not has_runs:  # one that was crawled all the same has moved to another host
        return None if attempt and attempt.finished_at else row | {"reason": "it was never crawled"}
    newest = runs[0] if runs else store.first(Run, ended, order=["-started_at"])
    if newest and moment - newest.started_at > OVERDUE_INTERVALS * scope.config.timing(site).every:
        return row | {"reason": f"no crawl since {_day(newest.started_at)}"}
    if not failed:
        return None
    told = "; ".join(f"{_day(run.started_at)}: {why}" for run, why in reversed(failed))
    return row | {"state": HAD_GAPS, "reason": told}


def _day(time: datetime) -> str:
    return f"{time.day} {time:%b}"
