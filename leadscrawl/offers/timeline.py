"""Put a site's runs in their true order, even if our own clock has jumped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from statistics import median_low

from leadscrawl.records.facts import Run

STALE_AFTER_INTERVALS = 3  # one or two failed crawls are an ordinary week
DEFAULT_INTERVAL = timedelta(days=1)
LONGEST_OBSERVED_INTERVAL = timedelta(days=7)  # a longer pause is neglect, unless it is scheduled
_OBSERVED_GAPS = 5
_LONGEST_JUMP_RUNS = 60  # how far back a run looks for one whose clock agrees with its own
_STEP = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class PlacedRun:
    """A run, with the correction of its clock and the time for which its prices count."""

    run: Run
    shift: timedelta
    valid_for: timedelta

    @property
    def start(self) -> datetime:
        return self.run.started_at + self.shift


def place_runs(runs: Iterable[Run]) -> list[PlacedRun]:
    """In the order in which they happened.

    Crawls are numbered as they start. One whose time contradicts its number is moved next to its
    neighbours. Archives have only their dates.
    """
    listed = sorted(runs, key=lambda run: (run.site, run.number or 0))
    shifts: dict[str, timedelta] = {}
    for _, crawls in groupby((run for run in listed if run.number), lambda run: run.site):
        shifts |= _corrections(list(crawls))
    starts = {run.id: run.started_at + shifts.get(run.id, timedelta(0)) for run in listed}
    listed.sort(key=lambda run: (starts[run.id], run.number or 0, run.id))
    gaps = [starts[later.id] - starts[earlier.id] for earlier, later in pairwise(listed)]
    return [
        PlacedRun(run, starts[run.id] - run.started_at, _valid_for(run, gaps[:place]))
        for place, run in enumerate(listed)
    ]


def _valid_for(run: Run, gaps: Sequence[timedelta]) -> timedelta:
    scheduled = timedelta(seconds=run.every) if run.every else DEFAULT_INTERVAL
    observed = median_low(gaps[-_OBSERVED_GAPS:]) if gaps else scheduled
    return STALE_AFTER_INTERVALS * max(scheduled, min(observed, LONGEST_OBSERVED_INTERVAL))


def _corrections(crawls: Sequence[Run]) -> dict[str, timedelta]:
    if all(one.started_at <= other.started_at for one, other in pairwise(crawls)):
        return {}
    right = _agreeing(crawls)
    first = min(right)
    shifts = {}
    start = crawls[first].started_at
    for run in reversed(crawls[:first]):
        start -= _length(run)
        shifts[run.id] = start - run.started_at
    end = start
    for place, run in enumerate(crawls[first:], first):
        if place not in right:
            following = min((crawls[p].started_at for p in right if p > place), default=end)
            shifts[run.id] = min(end, following) - run.started_at
        end = run.started_at + shifts.get(run.id, timedelta(0)) + _length(run)
    return shifts


def _agreeing(crawls: Sequence[Run]) -> set[int]:
    """The places of the most crawls whose times ascend; of equally many, the closest together."""
    chains: list[tuple[int, datetime, int | None]] = []  # length, first start, place before
    for place, run in enumerate(crawls):
        before = range(max(0, place - _LONGEST_JUMP_RUNS), place)
        earlier = [p for p in before if crawls[p].started_at <= run.started_at]
        best = max(earlier, key=lambda p: chains[p][:2], default=None)
        length, first = (0, run.started_at) if best is None else chains[best][:2]
        chains.append((length + 1, first, best))
    last: int | None = max(
        range(len(crawls)), key=lambda p: (chains[p][0], chains[p][1] - crawls[p].started_at, p)
    )
    places = set()
    while last is not None:
        places.add(last)
        last = chains[last][2]
    return places


def _length(run: Run) -> timedelta:
    return abs((run.finished_at or run.started_at) - run.started_at) + _STEP
