"""Move a whole store to another, of either kind."""

from collections.abc import Iterator

from leadscrawl.batches import batched
from leadscrawl.errors import BusyError, InputError, StoreError
from leadscrawl.records import TABLES
from leadscrawl.records.facts import Body, Run
from leadscrawl.records.state import Lease, ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import held_leases
from leadscrawl.store.query import Is

_BATCH, _BATCH_OF_LARGE = 1000, 20


def copy_store(source: Store, target: Store) -> Iterator[tuple[str, int]]:
    """Yields each table's name and size as it is done. Run it again to finish a copy."""
    if busy := held_leases(source):
        raise BusyError(f"{min(busy)} is being worked on in {source.location}. Wait for it to end.")
    _refuse_clash(source, target)
    for kind in TABLES:
        if kind is Lease:
            continue
        copied = 0
        size = _BATCH_OF_LARGE if kind in (Body, ModelVersion) else _BATCH
        for batch in batched(source.scan(kind), size):
            target.put(batch)
            copied += len(batch)
        if (arrived := target.count(kind)) < copied:
            raise StoreError(
                f"Only {arrived} of {copied} {kind.table} reached {target.location}. "
                "The source is untouched: run the same command again."
            )
        yield kind.table, copied


def _refuse_clash(source: Store, target: Store) -> None:
    """Two histories of one site have the same model numbers, so they cannot be mixed."""
    for site in target.scan(Site):
        if source.get(Site, site.id):
            for run in target.scan(Run, [Is("site", site.id)]):
                if source.get(Run, run.id) is None:
                    raise InputError(
                        f"{target.location} has its own history of {site.id}, so nothing was "
                        "copied. Copy into a new file, or under a new ?prefix=NAME."
                    )
