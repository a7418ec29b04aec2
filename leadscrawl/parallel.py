"""Spread pure work over the machine's cores."""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from leadscrawl.batches import batched

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 8  # items for each message between processes
_CHUNKS_AHEAD = 32  # for each core, so that a slow reader of the results bounds the memory

_inherited: list[Callable[[int], Any]] = []  # set before the fork, since closures cannot be sent


def on_all_cores(work: Callable[[T], R], items: Sequence[T], *, chunk: int = _CHUNK) -> Iterator[R]:
    """Like `map`. Workers are forked, so they share the caller's parsed pages and models."""
    cores = min(_cores(), len(items) // chunk)
    if cores < 2:
        yield from map(work, items)
        return
    with _forked(lambda place: work(items[place]), cores) as pool:
        for places in batched(range(len(items)), cores * chunk * _CHUNKS_AHEAD):
            yield from pool.map(_work, places, chunksize=chunk)


def side_by_side(away: Callable[[], T], here: Callable[[], R]) -> tuple[T, R]:
    """Both results. Of what `away` does, nothing but its result is sure to reach this process."""
    if _cores() < 2:
        return away(), here()
    with _forked(lambda _: away(), 1) as pool:
        pending, own = pool.submit(_work, 0), here()
        return pending.result(), own


@contextmanager
def _forked(work: Callable[[int], Any], workers: int) -> Iterator[ProcessPoolExecutor]:
    _inherited.append(work)
    sys.stdout.flush()  # or each worker would write what is buffered once more
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        _inherited.pop()


def _start_worker() -> None:
    gc.freeze()  # the collector would touch, and so copy, all memory shared with the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that was killed cannot tell its workers to stop."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(place: int) -> Any:
    return _inherited[-1](place)


def _cores() -> int:
    # Forking is safe only on Linux and without other threads; a worker does not fork again.
    if sys.platform != "linux" or threading.active_count() > 1 or _inherited:
        return 1
    return len(os.sched_getaffinity(0))
