"""Prune a project's store, sparing all that a replay has yet to read."""

from leadscrawl.config.project import Config
from leadscrawl.models.versions import site_reader
from leadscrawl.store.interface import Store
from leadscrawl.store.pruning import prune
from leadscrawl.store.query import Is, Not, Where


def prune_bodies(store: Store, config: Config) -> int:
    """Delete the bodies that are past `store.keep_bodies_days`. Returns how many went."""

    def unread(site: str) -> list[Where]:
        return [[Not(Is("stamp", site_reader(store, config, site).stamp))]]

    return prune(store, config.store, unread)
