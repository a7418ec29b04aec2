"""Bring a store of an earlier format up to date, one format at a time.

A store gains new tables, fields and indexes from the records' classes when it is opened. A step
here does the rest. It only adds to what is stored, and may be run any number of times, so that
after a kill or a full disk the old data is whole and the next command finishes the work.
"""

import logging
from collections.abc import Callable

from leadscrawl.errors import BusyError
from leadscrawl.store.interface import FORMAT_VERSION, Store
from leadscrawl.store.leases import held_leases
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.migrations import to_format_2

logger = logging.getLogger(__name__)

STEPS: dict[int, Callable[[Store], None]] = {2: to_format_2.migrate}  # by the format that it gives
_JOB = "the upgrade"


def upgrade(store: Store) -> None:
    """Returns once the store has the current format, whichever process brought it there."""
    if store.format() == FORMAT_VERSION:
        return
    with wait_for_turn(store, _JOB):
        for version in range(store.format() + 1, FORMAT_VERSION + 1):
            if busy := held_leases(store) - {_JOB}:
                raise BusyError(
                    f"An earlier leadscrawl is working on {min(busy)} in {store.location}, which "
                    "this one must upgrade. Wait for it to end, then run the same command again."
                )
            logger.info("Upgrading the store %s to format %d.", store.location, version)
            store.fill_defaults()
            STEPS[version](store)
            store.set_format(version)
