"""All that follows from a user's word on held values, or on how a site is read."""

from collections.abc import Sequence

from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.alerts.outbox import deliver
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.ingest.replay import replay_site
from leadscrawl.matching.update import update_matches
from leadscrawl.offers.holds import open_holds
from leadscrawl.offers.update import decide_holds
from leadscrawl.records.offers import Hold, HoldState
from leadscrawl.reports.position import store_positions
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease


def decide_site(
    store: Store, config: Config, site: str, state: HoldState, check: str | None = None
) -> int:
    """Release or dismiss a site's open holds, or those of one check. Returns the new changes."""
    with SiteLease(store, site):
        holds = [hold for hold in open_holds(store, site) if check in (None, hold.cause)]
        if not holds:
            held = f"held by the check '{check}'" if check else "held"
            raise InputError(f"Nothing of {site} is {held}. 'leadscrawl status' shows what is.")
        return _decide(store, config, holds, state)


def decide_hold(store: Store, config: Config, id: str, state: HoldState) -> int:
    """Release or dismiss one hold, or with "open" take that back. Returns the new changes."""
    hold = store.get(Hold, id)
    if hold is None:
        raise InputError(f"There is no hold {id}. 'leadscrawl status' shows what is held.")
    with SiteLease(store, hold.site):
        return _decide(store, config, [hold], state)


def apply_reading(store: Store, config: Config, site: str) -> int:
    """Follow a pin, a correction or a rollback, under the caller's lease. Counts the pages read."""
    replayed = replay_site(store, config, site)
    store_positions(store, config)
    return replayed


def _decide(store: Store, config: Config, holds: Sequence[Hold], state: HoldState) -> int:
    changes = decide_holds(store, holds, state)
    update_matches(store, holds[0].site)
    store_positions(store, config)
    check_rules(store, config)
    deliver(store, config)
    return changes
