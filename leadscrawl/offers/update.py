"""Keep a site's offers, products and changes up with its runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.offers.change_lines import mark_lines
from leadscrawl.offers.coverage import Coverage
from leadscrawl.offers.history import History
from leadscrawl.offers.holds import DECIDED
from leadscrawl.offers.moves import hosts_of
from leadscrawl.offers.saving import save_offers
from leadscrawl.offers.sightings import read_sightings
from leadscrawl.offers.sources import Trust
from leadscrawl.offers.timeline import PlacedRun, place_runs
from leadscrawl.offers.tracking import TrackedProduct
from leadscrawl.records.alerts import PendingAlertCheck
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import (
    Change,
    CurrentOffer,
    HistoryProgress,
    Hold,
    HoldState,
    ListedProduct,
)
from leadscrawl.records.readings import Alias, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Key, Store
from leadscrawl.store.query import COUNT, Between, In, Is, Not, Where
from leadscrawl.store.spilling import Spilling

METHOD = 2  # a history that another version derived is derived again
_BATCH = 500


def update_changes(store: Store, site: str, *, rebuild: bool = False) -> int:
    """Digest the site's runs that have ended, and return how many changes are new.

    With `rebuild`, after a replay or an import, all runs are digested again. Only a crawl that
    is digested for the first time is news for the rules. The caller holds the site's lease.
    """
    hosts = hosts_of(store, site)
    here = [In("site", hosts)]
    progress = store.get(HistoryProgress, hosts[0]) or HistoryProgress(id=hosts[0], method=METHOD)
    runs = place_runs(store.scan(Run, [*here, Not(Is("outcome", "running"))]))
    digested: dict[str, str] = progress.runs or {}
    rebuild = rebuild or not _can_continue(progress, runs[: len(digested)])
    if not rebuild and len(digested) == len(runs):
        return 0
    if rebuild:
        store.put([replace(progress, stale=True)])
    before = _ids(store, Change, here) if rebuild else set()
    history = _decided(store, here) if rebuild else _resumed(store, here, progress)

    derived: set[str] = set()
    aliases: Spilling[Alias] = Spilling()
    news = []
    for placed in runs if rebuild else runs[len(digested) :]:
        run = placed.run
        outcome = history.digest(
            read_sightings(store, placed), partial(_visited_before, store, run)
        )
        save_offers(store, run, outcome)
        ids = [change.id for changes in outcome.changes.each() for change in changes]
        derived.update(ids)
        for alias in outcome.aliases.each():
            aliases[alias.id] = alias
        if run.source == "crawl" and digested.get(run.id) != _stamp(run):
            news.append(_crawl_news(run, ids))
        freed = [id for id in ids if id not in before] if progress.releasing else []
        lines = chain.from_iterable(map(mark_lines, outcome.changes.each()))
        store.put(chain(lines, [_release_news(run, freed)] if freed else []))

    outdated: list[Key] = [(Change, id) for id in before - derived]
    if rebuild:
        outdated += _replaced(store, here, history, aliases)
    products = (history.products[product].records() for product in sorted(history.touched))
    written: list[Record] = [*history.holds.values(), *news, _progress(hosts[0], runs, history)]
    store.put(chain(chain.from_iterable(products), aliases.each(), written), deleting=outdated)
    return len(derived - before)


def decide_holds(store: Store, holds: Sequence[Hold], state: HoldState) -> int:
    """Release or dismiss holds of one site, or with "open" take that back.

    Returns how many changes that adds. The caller holds the site's lease.
    """
    if not holds:
        return 0
    site = holds[0].site
    progress = store.get(HistoryProgress, hosts_of(store, site)[0])
    time = None if state == "open" else clock.now()
    decided = [replace(hold, state=state, decided_at=time) for hold in holds]
    due = [replace(progress, stale=True, releasing=state == "released")] if progress else []
    store.put([*decided, *due])
    return update_changes(store, site)


def stored_trust(store: Store, site: str) -> Trust:
    """How far the site's other sources agreed with its product pages, up to the last run."""
    progress = store.get(HistoryProgress, hosts_of(store, site)[0])
    return Trust((progress and progress.trust) or {})


def _stamp(run: Run) -> str:
    return record_id(run.finished_at, run.outcome)


def _shifts(runs: Sequence[PlacedRun]) -> dict[str, float]:
    return {placed.run.id: placed.shift.total_seconds() for placed in runs if placed.shift}


def _can_continue(progress: HistoryProgress, first: Sequence[PlacedRun]) -> bool:
    """A run that came late, was resumed, was moved in time or was deleted changes what followed."""
    same_runs = (progress.runs or {}) == {placed.run.id: _stamp(placed.run) for placed in first}
    is_current = progress.method == METHOD and not progress.stale
    return is_current and same_runs and (progress.shifts or {}) == _shifts(first)


def _progress(site: str, runs: Sequence[PlacedRun], history: History) -> HistoryProgress:
    return HistoryProgress(
        id=site,
        method=METHOD,
        runs={placed.run.id: _stamp(placed.run) for placed in runs},
        shifts=_shifts(runs),
        covered_by=history.coverage.covered_by,
        blind_spots=sorted(history.coverage.blind_spots),
        trust=history.trust.counts,
    )


def _resumed(store: Store, here: Where, progress: HistoryProgress) -> History:
    return History(
        products=Spilling((product.record.id, product) for product in _products(store, here)),
        holds={hold.id: hold for hold in store.scan(Hold, here)},
        coverage=Coverage(progress.covered_by, set(progress.blind_spots or ())),
        trust=Trust(progress.trust or {}),
    )


def _products(store: Store, here: Where) -> Iterator[TrackedProduct]:
    for batch in batched(store.scan(ListedProduct, here), _BATCH):
        offers: dict[str, list[CurrentOffer]] = {listed.id: [] for listed in batch}
        for offer in store.scan(CurrentOffer, [In("product", list(offers))]):
            offers[offer.product].append(offer)
        yield from (TrackedProduct.load(listed, offers[listed.id]) for listed in batch)


def _decided(store: Store, here: Where) -> History:
    """An empty history. A user's decisions are the one thing that cannot be derived again."""
    decided = store.scan(Hold, [*here, In("state", DECIDED)])
    return History(holds={hold.id: replace(hold, examples=[]) for hold in decided})


def _ids(store: Store, kind: type[Record], where: Where) -> set[str]:
    return {row["id"] for row in store.aggregate(kind, where, ["id"], COUNT)}


def _visited_before(store: Store, run: Run, new: Mapping[str, str]) -> set[str]:
    earlier = [
        Between("fetched_at", end=run.started_at),
        In("kind", ["other", "article", "category", "listing"]),
    ]
    return {new[visit.url] for visit in scan_among(store, Visit, "url", new, earlier)}


def _replaced(store: Store, here: Where, history: History, aliases: Spilling[Alias]) -> list[Key]:
    """What a rebuilt history no longer has. Products that it still has keep their matches."""
    outdated: list[Key] = []
    for old in store.scan(ListedProduct, here):
        if product := history.products.get(old.id):
            product.record.match = old.match
            history.keep(product)
        else:
            outdated.append((ListedProduct, old.id))
    keys = {offer.record.id for product in history.products.each() for offer in product.offers}
    outdated += [(CurrentOffer, id) for id in _ids(store, CurrentOffer, here) - keys]
    outdated += [(Hold, id) for id in _ids(store, Hold, here) - history.holds.keys()]
    return outdated + [(Alias, id) for id in _ids(store, Alias, here) if id not in aliases]


def _crawl_news(run: Run, changes: list[str]) -> PendingAlertCheck:
    end = run.finished_at or clock.now()
    return PendingAlertCheck(
        id=run.id, site=run.site, start=run.started_at, end=end, run=run.id, changes=changes
    )


def _release_news(run: Run, changes: list[str]) -> PendingAlertCheck:
    moment = clock.now()
    return PendingAlertCheck(
        id=record_id(run.id, changes), site=run.site, start=moment, end=moment, changes=changes
    )
