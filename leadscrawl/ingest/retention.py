"""Prune a project's store, sparing all that a replay has yet to read."""

from functools import partial

from leadscrawl.config.project import Config
from leadscrawl.ingest.replay import unread
from leadscrawl.store.interface import Store
from leadscrawl.store.pruning import prune


def prune_bodies(store: Store, config: Config) -> int:
    """Delete the bodies that are past `store.keep_bodies_days`. Returns how many went."""
    return prune(store, config.store, partial(unread, store, config))
