"""The rule about a site whose yield has collapsed."""

from collections.abc import Iterator

from leadscrawl.alerts.findings import Occasion, RuleHit
from leadscrawl.config.alerts import HealthRule
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Visit
from leadscrawl.reports.health import problems, runs_before


def poor_health(rule: HealthRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit if the crawl collapsed."""
    store, news = occasion.scope.store, occasion.news
    run = store.get(Run, news.run) if news.run else None
    if run is None or not (found := problems(store, run)) or not _is_watched(occasion):
        return
    earlier = runs_before(store, run.site, run.started_at)
    healthy = next((other for other in earlier if not problems(store, other)), None)
    yield RuleHit(
        # Once for each spell of bad runs, and once more if it outlasts what is looked back on.
        subject=f"{run.site} after {healthy.id if healthy else 'none'}",
        title=f"{run.site} is in poor health: {found[0]}",
        lines=[*found[1:], f"See: leadscrawl status {run.site}"],
        site=run.site,
        details={"run": run.id, "problems": found},
    )


def _is_watched(occasion: Occasion) -> bool:
    """Judged by all its visits, since those of a blocked run have no country."""
    scope, site = occasion.scope, occasion.news.site
    if scope.filters.sites and site not in scope.filters.sites:
        return False
    where = scope.changed(sites=(site,)).where(Visit)
    unfiltered = not (scope.filters.countries or scope.filters.tags)
    return unfiltered or scope.store.first(Visit, where) is not None
