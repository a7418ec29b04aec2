"""Delete all that a store holds of one site."""

from leadscrawl.decisions.paused import remove
from leadscrawl.matching.update import update_matches
from leadscrawl.records import TABLES
from leadscrawl.records.base import columns
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.matches import MatchEntry, MatchKey
from leadscrawl.records.offers import CurrentOffer, HistoryProgress, ListedProduct
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Attempt, Site
from leadscrawl.store.bodies import drop_bodies, drop_unused_bases
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.pruning import give_space_back
from leadscrawl.store.query import In, Is, Not

_BATCH = 500


def delete_site(store: Store, site: str) -> int:
    """Returns how many snapshots went. Safe to cut off and start again.

    The user's verdicts on matches and sentences stay, and apply if the site is crawled again.
    Raises BusyError while the site is being worked on.
    """
    of_site = [Is("site", site)]
    with SiteLease(store, site):
        remove(store, site)
        # First what a later crawl would build on, so that a half-deleted site starts afresh.
        store.delete(HistoryProgress, [Is("id", site)])
        for kind in (Visit, ListedProduct, CurrentOffer):
            store.delete(kind, of_site)
        update_matches(store, site)  # other shops' groups must let go of its products
        for table in TABLES:
            if "site" in columns(table) and table not in (Snapshot, MatchEntry, MatchKey):
                store.delete(table, of_site)
        deleted = 0
        while snapshots := list(store.scan(Snapshot, of_site, limit=_BATCH)):
            drop_bodies(store, _own_bodies(store, site, snapshots))
            store.put([], deleting=[(Snapshot, snapshot.id) for snapshot in snapshots])
            deleted += len(snapshots)
        drop_unused_bases(store)
        store.put([], deleting=[(Attempt, site), (Site, site)])
    give_space_back(store)
    return deleted


def _own_bodies(store: Store, site: str, snapshots: list[Snapshot]) -> set[str]:
    """A body is stored once, however many sites have sent it."""
    own: set[str] = set()
    for field in ("body", "layout"):
        if bodies := {body for snapshot in snapshots if (body := getattr(snapshot, field))}:
            others = store.aggregate(
                Snapshot, [In(field, bodies), Not(Is("site", site))], [field], {}
            )
            own |= bodies - {row[field] for row in others}
    return own
