"""Sites that are no longer watched: they are not crawled, and their prices are not today's."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.records.facts import Run
from leadscrawl.records.projects import SitePause
from leadscrawl.records.state import Attempt
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is

Inactivity = Literal["paused", "removed"]


def inactive_sites(store: Store, config: Config) -> dict[str, Inactivity]:
    """By name. A site that was taken off the project's list counts as removed.

    A removed site that has been crawled since is active again. A paused one stays paused.
    """
    listed = config.all_sites
    words = {word.id: word for word in store.scan(SitePause)}
    attempts = list(store.scan(Attempt))
    removed: dict[str, datetime] = {}
    if any(attempt.id in listed for attempt in attempts):  # so this is the list that was crawled
        removed = {a.id: a.finished_at or clock.now() for a in attempts if a.id not in listed}
    for site, word in words.items():
        if word.state == "removed" or (word.state == "unlisted" and site not in listed):
            removed[site] = word.time
    inactive: dict[str, Inactivity] = {site: "paused" for site, own in listed.items() if own.paused}
    inactive |= {site: "paused" for site, word in words.items() if word.state == "paused"}
    for site, since in removed.items():
        if not store.first(Run, [Is("site", site), Between("started_at", since)]):
            inactive[site] = "removed"
    return inactive


def pause(store: Store, site: str) -> None:
    """Until `resume`."""
    store.put([SitePause(id=site, state="paused", time=clock.now())])


def remove(store: Store, site: str) -> None:
    """Its history stays. `ingest.site_deletion` deletes that too."""
    store.put([SitePause(id=site, state="removed", time=clock.now())])


def resume(store: Store, site: str) -> bool:
    """Undo `pause` or `remove`. False if there was nothing to undo."""
    return store.delete(SitePause, [Is("id", site)]) > 0


def note_unlisted(store: Store, sites: Iterable[str]) -> None:
    """They have left the project file. A user's own word on one of them stands."""
    for site in sites:
        word = SitePause(id=site, state="unlisted", time=clock.now())
        old = store.get(SitePause, site)
        if old is None:
            store.create(word)
        elif old.state == "unlisted":
            store.swap(old, word)
