"""Decide whether a site needs a new model."""

from collections.abc import Callable
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.config.learning import LearningSettings
from leadscrawl.models.training import readable
from leadscrawl.models.versions import find_site
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Run
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is

BASELINE_RUNS = 7  # a slow decay is measured against the best of about a week
GROWTH = 3  # a sample may rightly be only two fifths of the known pages
MIN_FIT = 0.5  # below it a model is due even if no earlier run did better


def why_due(
    store: Store, settings: LearningSettings, name: str, run: Run | None = None
) -> str | None:
    """Why the site needs a new model, or None. `run` has the newest figures, if not stored."""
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
        if known > GROWTH * attempt.pages:
            return f"learned from {attempt.pages} pages, and {known} are known now"
    runs = list(store.scan(Run, [Is("site", name)], order=["-started_at"], limit=BASELINE_RUNS + 1))
    latest = run or next(iter(runs), None)
    if latest is None or (run is None and attempt.learned_at >= latest.started_at):
        return None  # these pages were tried already
    alike = [other for other in runs if other.id != latest.id and other.goal == latest.goal]
    # A few pages are no measure for many: they may all have been products.
    return _drift(latest, [run for run in alike if run.pages >= latest.pages / 2], settings)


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
    # Lists give many products a page.
    return min((run.products + run.articles) / run.pages, 1) if run.pages else None


_MEASURES: dict[str, Callable[[Run], float | None]] = {
    "fit": lambda run: run.fit,
    "the share of known products that are read": lambda run: run.recognised,
    "the price fill rate": lambda run: run.price_rate,
    "the share of product and article pages": _yield,
}
