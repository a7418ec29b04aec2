"""Take turns at the jobs that span all sites."""

import time

from leadscrawl.errors import BusyError
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease

PATIENCE_SECONDS = 600.0  # long enough for a dead machine's lease to expire
_POLL_SECONDS = 0.2


def wait_for_turn(store: Store, job: str) -> SiteLease:
    """A lease on a job, such as "the outbox". No site's name has a space, so none collides."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return SiteLease(store, job)
        except BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_POLL_SECONDS)
