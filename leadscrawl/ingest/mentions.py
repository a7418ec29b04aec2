"""What to write so that the stored mentions follow newly read, or re-read, snapshots.

Nothing is written here: the caller commits the answer in one step with the visits' stamps.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.mention_records import mention_records
from leadscrawl.extraction.records import Derivation
from leadscrawl.ingest.current_mentions import MentionLedger, Writes
from leadscrawl.records.mentions import MentionVersion
from leadscrawl.records.readings import Page, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store


@dataclass(frozen=True, slots=True)
class _Sighting:
    """The mentions that one visit showed."""

    visit: Visit
    found: Sequence[MentionVersion]
    unread: Collection[str] = ()  # the parts whose text was not to be had


def mention_writes(
    store: Store, derivations: Sequence[Derivation], analyser: Analyser, *, again: bool = False
) -> Writes:
    """With `again`, what an earlier reading of these snapshots left is replaced.

    What it left of keywords that the analyser does not watch is kept, out of the reports.
    """
    read = [_Sighting(d.visit, d.mentions) for d in derivations if d.visit.stamp]
    return _writes(store, read, analyser, again=again)


def pruned_mention_writes(store: Store, analyser: Analyser, visits: Sequence[Visit]) -> Writes:
    """For visits whose body is gone: seek the keywords in their pages' stored texts.

    The running text of a page that is neither an article nor a product is not stored, so what
    was once found there stands.
    """
    ids = (visit.page for visit in visits if visit.page)
    pages = {page.id: page for page in scan_among(store, Page, "id", ids)}
    found = {id: analyser.stored_page(page) for id, page in pages.items()}
    read = [
        _Sighting(
            visit,
            mention_records(found[page.id], page, visit),
            ("body",) if page.kind == "other" else (),
        )
        for visit in visits
        if (page := pages.get(visit.page or ""))
    ]
    return _writes(store, read, analyser, again=True, keep_extras=True)


def _writes(
    store: Store,
    sightings: Sequence[_Sighting],
    analyser: Analyser,
    *,
    again: bool,
    keep_extras: bool = False,
) -> Writes:
    if not sightings or not (again or analyser.keywords):
        return [], []
    ledger = MentionLedger(store)
    ledger.load("url", {sighting.visit.url for sighting in sightings})
    for sighting in sorted(sightings, key=lambda each: (each.visit.fetched_at, each.visit.id)):
        versions = ledger.at(sighting.visit.url)
        found = sighting.found
        if keep_extras:
            extras = {version.mention: version.extras for version in versions.values()}
            found = [replace(new, extras=extras.get(new.mention, [])) for new in found]
        if again:
            found = _retract(versions, replace(sighting, found=found), analyser.keywords)
        for new in found:
            versions[new.id] = _joined(versions[new.id], new) if new.id in versions else new
    return ledger.writes(analyser.keywords, [sighting.visit for sighting in sightings])


def _retract(
    versions: dict[str, MentionVersion], sighting: _Sighting, watched: Collection[str]
) -> list[MentionVersion]:
    """Take back what rests on an earlier reading of this visit. Returns what is found now.

    A replacement lasts as long as what it replaces did, until the later visits are read again
    too, so that a replay which is cut off leaves no gap in the reports.
    """
    visit, found = sighting.visit, {new.mention: new for new in sighting.found}
    for old in list(versions.values()):
        if old.keyword not in watched or old.part in sighting.unread:
            continue
        if old.snapshot == visit.snapshot:
            del versions[old.id]
            if new := found.get(old.mention):
                found[old.mention] = replace(new, last_seen=max(old.last_seen, new.last_seen))
        elif old.last_seen == visit.fetched_at:
            versions[old.id] = replace(old, last_seen=old.fetched_at)
    return list(found.values())


def _joined(old: MentionVersion, new: MentionVersion) -> MentionVersion:
    """The same wording, seen twice: the first snapshot stays its evidence."""
    first = min(new, old, key=lambda version: (version.fetched_at, version.snapshot))
    return replace(
        new,
        snapshot=first.snapshot,
        fetched_at=first.fetched_at,
        page=first.page,
        time=first.time,
        last_seen=max(old.last_seen, new.last_seen),
    )
