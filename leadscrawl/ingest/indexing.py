"""Write what snapshots yielded, without doubling what is already known."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.addresses import address_writes
from leadscrawl.ingest.mentions import mention_writes
from leadscrawl.records.base import Record, plain
from leadscrawl.records.readings import EarlierReading, Observation, Page
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store

MAX_EARLIER_READINGS = 20  # of one observation; each pin and each release adds one


def index(
    store: Store,
    derivations: Sequence[Derivation],
    analyser: Analyser,
    *,
    live: bool = False,
    again: bool = False,
    outdone: Collection[str] = (),
) -> None:
    """Store the records and the visits' stamps, in one step.

    `live` answers are the newest of their addresses, whatever the clock says.
    With `again`, what an earlier reading of these snapshots left goes in that same step.
    `outdone` names the snapshots whose earlier model is replaced in all of their history.
    """
    read = [derivation for derivation in derivations if derivation.visit.stamp]
    snapshots = {derivation.snapshot.id for derivation in derivations} if again else set()
    before = {old.id: old for old in scan_among(store, Observation, "snapshot", snapshots)}
    mentions, outdated = mention_writes(store, derivations, analyser, again=again)
    outdated += [(Observation, id) for id in before]
    outdated += [(Page, page.id) for page in scan_among(store, Page, "snapshot", snapshots)]
    addresses, old_links = address_writes(store, derivations, live=live)
    records: list[Record] = [
        *_first_shown(store, [d.page for d in read if d.page]),
        *mentions,
        *(
            _succeeding(new, before.get(new.id), new.snapshot in outdone)
            for derivation in read
            for new in derivation.observations
        ),
        *addresses,
        *(d.last_reading for d in read if d.last_reading),
        *(d.visit for d in derivations),
    ]
    store.put(records, deleting=[*outdated, *old_links])


def _first_shown(store: Store, pages: list[Page]) -> Iterator[Page]:
    """The versions that no earlier snapshot showed."""
    latest_first = sorted(pages, key=lambda page: page.fetched_at, reverse=True)
    by_id = {page.id: page for page in latest_first}
    for stored in scan_among(store, Page, "id", by_id):
        if stored.fetched_at < by_id[stored.id].fetched_at:
            del by_id[stored.id]
    return iter(by_id.values())


def _succeeding(new: Observation, old: Observation | None, outdone: bool) -> Observation:
    """The new reading remembers the old, which alone can be compared with a pruned page's."""
    if old is None:
        return new
    earlier = list(old.earlier or ())
    if (old.setup, old.model) != (new.setup, new.model):
        values = plain(old.price), old.currency, old.availability
        earlier.append(list(EarlierReading(old.setup, old.model, *values, outdone)))
    return replace(new, earlier=earlier[-MAX_EARLIER_READINGS:] or None)
