"""Give a new model to the sites that need one, and read their pages with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.errors import BusyError
from leadscrawl.ingest.replay import replay_site
from leadscrawl.models.drift import why_due
from leadscrawl.models.training import train
from leadscrawl.models.versions import find_site
from leadscrawl.records.state import ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease


@dataclass(frozen=True, slots=True)
class Retrained:
    site: str
    outcome: str  # in words
    model: ModelVersion | None = None
    replayed: int = 0


def retrain_due(
    store: Store, config: Config, sites: Sequence[str] = (), *, force: bool = False
) -> list[Retrained]:
    """Relearn those of the given sites, or of all active ones, that are due.

    Also finishes a replay that was cut off.
    """
    inactive = inactive_sites(store, config)
    chosen = [find_site(store, site) for site in sites] or list(store.scan(Site, order=["id"]))
    return [
        _retrain(store, config, site.id, force, may_learn=bool(sites) or site.id not in inactive)
        for site in chosen
    ]


def _retrain(store: Store, config: Config, site: str, force: bool, *, may_learn: bool) -> Retrained:
    try:
        with SiteLease(store, site):
            reason = "asked for" if force else why_due(store, config.learning, site)
            reason = reason if may_learn else None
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
