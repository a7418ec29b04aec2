"""Keep a site's listed products and changes up with its runs."""

from dataclasses import replace
from itertools import chain

from leadscrawl import clock
from leadscrawl.offers.history import History
from leadscrawl.offers.sightings import Sightings, read_sightings
from leadscrawl.records.alerts import PendingAlertCheck
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change, HistoryProgress, Hold, ListedProduct
from leadscrawl.records.readings import Visit
from leadscrawl.store.batches import delete_among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, In, Is, Not
from leadscrawl.store.spilling import Spilling


def update_changes(store: Store, site: str, *, rebuild: bool = False) -> int:
    """Digest the site's runs that have ended, and return how many changes are new.

    With `rebuild`, after a replay or an import, all runs are digested again. Only a crawl that
    is digested for the first time is news for the rules. The caller holds the site's lease.
    """
    ledger = store.get(HistoryProgress, site) or HistoryProgress(id=site)
    ended = [Is("site", site), Not(Is("outcome", "running"))]
    runs = list(store.scan(Run, ended, order=["started_at"]))
    stamps = {run.id: record_id(run.finished_at, run.outcome) for run in runs}
    digested: dict[str, str] = ledger.runs or {}
    # A run that came late, was resumed or was deleted changes what followed it.
    in_order = digested == {run.id: stamps[run.id] for run in runs[: len(digested)]}
    rebuild = rebuild or ledger.stale or not in_order
    if not rebuild and len(digested) == len(runs):
        return 0
    if rebuild:
        store.put([replace(ledger, stale=True)])
    pending = runs if rebuild else runs[len(digested) :]
    before = _change_ids(store, site) if rebuild else set()
    history = _released(store, site) if rebuild else _resumed(store, ledger)

    derived: set[str] = set()
    news = []
    for run in pending:
        changes = _digest(store, history, run)
        ids = list(changes)
        derived.update(ids)
        if run.source == "crawl" and digested.get(run.id) != stamps[run.id]:
            news.append(_crawl_news(run, ids))
        freed = [id for id in ids if id not in before] if ledger.releasing else []
        store.put(chain(changes.each(), [_release_news(run, freed)] if freed else []))

    if rebuild:
        delete_among(store, Change, "id", before - derived)
        _replace_products(store, site, history)
    ledger = HistoryProgress(
        id=site, runs=stamps, covered_by=history.covered_by, blind_spots=sorted(history.blind_spots)
    )
    products = (history.products[product] for product in sorted(history.touched))
    store.put(chain(products, history.holds.values(), news, [ledger]))
    return len(derived - before)


def open_holds(store: Store, site: str | None = None) -> list[Hold]:
    where = [Is("state", "open"), *([Is("site", site)] if site else [])]
    return list(store.scan(Hold, where, order=["site", "time"]))


def release_holds(store: Store, site: str) -> int:
    """Believe what the site's open holds keep back, and return how many changes that gives."""
    released = [replace(hold, state="released") for hold in open_holds(store, site)]
    if released and (ledger := store.get(HistoryProgress, site)):
        store.put([*released, replace(ledger, stale=True, releasing=True)])
    return update_changes(store, site)


def _digest(store: Store, history: History, run: Run) -> Spilling[Change]:
    seen = read_sightings(store, run)
    return Spilling((c.id, c) for c in history.digest(seen, _visited_before(store, history, seen)))


def _resumed(store: Store, ledger: HistoryProgress) -> History:
    here = [Is("site", ledger.id)]
    return History(
        products=Spilling((listed.id, listed) for listed in store.scan(ListedProduct, here)),
        holds={hold.id: hold for hold in store.scan(Hold, here)},
        covered_by=ledger.covered_by,
        blind_spots=set(ledger.blind_spots or ()),
    )


def _released(store: Store, site: str) -> History:
    """An empty history. A user's decisions are the one thing that cannot be derived again."""
    released = store.scan(Hold, [Is("site", site), Is("state", "released")])
    return History(holds={hold.id: hold for hold in released})


def _change_ids(store: Store, site: str) -> set[str]:
    return {change.id for change in store.scan(Change, [Is("site", site)])}


def _visited_before(store: Store, history: History, seen: Sightings) -> set[str]:
    """New products whose pages an earlier run fetched, and took for something else."""
    if not history.covered_by:
        return set()
    new = {offer.url: offer.product for offer in history.unknown(seen)}
    earlier = [
        Between("fetched_at", end=seen.run.started_at),
        In("kind", ["other", "article", "category", "listing"]),
    ]
    return {new[visit.url] for visit in scan_among(store, Visit, "url", new, earlier)}


def _replace_products(store: Store, site: str, history: History) -> None:
    dropped = []
    for old in store.scan(ListedProduct, [Is("site", site)]):
        if listed := history.products.get(old.id):
            history.products[old.id] = replace(listed, match=old.match)
        else:
            dropped.append(old.id)
    delete_among(store, ListedProduct, "id", dropped)
    store.delete(Hold, [Is("site", site), Not(Is("state", "released"))])


def _crawl_news(run: Run, changes: list[str]) -> PendingAlertCheck:
    end = run.finished_at or clock.now()
    return PendingAlertCheck(
        id=run.id,
        site=run.site,
        start=run.started_at,
        end=end,
        run=run.id,
        changes=changes,
    )


def _release_news(run: Run, changes: list[str]) -> PendingAlertCheck:
    moment = clock.now()
    return PendingAlertCheck(
        id=record_id(run.id, changes), site=run.site, start=moment, end=moment, changes=changes
    )
