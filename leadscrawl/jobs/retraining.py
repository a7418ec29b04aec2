"""Decide which sites need a new model, and give them one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import BusyError
from leadscrawl.jobs.leases import SiteLease
from leadscrawl.jobs.models import find_site
from leadscrawl.jobs.replay import replay_site
from leadscrawl.jobs.training import readable, train
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import KnownUrl
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is

BASELINE_RUNS = 7  # a slow decay is measured against the best of about a week
MIN_FIT = 0.5  # below it a model is due even if no earlier run did better


@dataclass(frozen=True, slots=True)
class Retrained:
    site: str
    outcome: str  # in words
    model: ModelVersion | None = None
    replayed: int = 0


def retrain_due(
    store: Store, config: Config, sites: Sequence[str] = (), *, force: bool = False
) -> list[Retrained]:
    """Of the given sites, or of all. Also finishes a replay that was cut off."""
    chosen = [find_site(store, site) for site in sites] or list(store.scan(Site, order=["id"]))
    return [_retrain(store, config, site.id, force) for site in chosen]


def why_due(
    store: Store, settings: LearningSettings, name: str, run: Run | None = None
) -> str | None:
    """`run` holds the newest figures, if they are not stored yet."""
    site = find_site(store, name)
    attempt = store.first(ModelVersion, [Is("site", name)], order=["-version"])
    if site.model is None or attempt is None:
        return "first model"
    if site.held:
        return None
    age = clock.now() - attempt.learned_at
    if age > timedelta(days=settings.max_age_days):
        return f"{age.days} days since it was last learned"
    if attempt.pages < settings.k / 2:
        known = store.count(KnownUrl, readable(name))
        if known > 2 * attempt.pages:
            return f"learned from {attempt.pages} pages, and {known} are known now"
    runs = list(store.scan(Run, [Is("site", name)], order=["-started_at"], limit=BASELINE_RUNS + 1))
    latest = run or next(iter(runs), None)
    if latest is None or (run is None and attempt.learned_at >= latest.started_at):
        return None  # these pages were tried already
    return _drift(latest, [other for other in runs if other.id != latest.id], settings)


def _drift(latest: Run, earlier: list[Run], settings: LearningSettings) -> str | None:
    if latest.pages <= settings.n:
        return None
    for name, measure in _MEASURES.items():
        now = measure(latest)
        best = max((measure(run) or 0 for run in earlier), default=0)
        if now is not None and now < best - settings.drift:
            return f"{name} fell from {best:.0%} to {now:.0%}"
    if not earlier and latest.fit is not None and latest.fit < MIN_FIT:
        return f"it fits {latest.fit:.0%} of the product and article pages"
    return None


def _yield(run: Run) -> float | None:
    return (run.products + run.articles) / run.pages if run.pages else None


_MEASURES: dict[str, Callable[[Run], float | None]] = {
    "fit": lambda run: run.fit,
    "the price fill rate": lambda run: run.price_rate,
    "the share of product and article pages": _yield,
}


def _retrain(store: Store, config: Config, site: str, force: bool) -> Retrained:
    try:
        with SiteLease(store, site):
            reason = "asked for" if force else why_due(store, config.learning, site)
            model = train(store, config, site, reason) if reason else None
            replayed = replay_site(store, config, site)
    except BusyError:
        return Retrained(site, "skipped: it is being crawled")
    if model:
        return Retrained(
            site, f"model {model.version} {model.status}: {model.reason}", model, replayed
        )
    return Retrained(
        site, "too few real pages to learn from" if reason else "up to date", None, replayed
    )
