"""Read pages in other processes, while this one downloads and writes.

The workers never touch the store. Whatever they fail to read is read here instead.
"""

import gc
import logging
import os
import pickle
import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache, lru_cache

import loky

from leadscrawl.extraction.reader import Draft, Reader
from leadscrawl.extraction.results import PageResult
from leadscrawl.records.facts import Capture, Snapshot

logger = logging.getLogger(__name__)

MAX_WORKERS = 3  # one writer keeps up with no more
PAGES_A_WORKER = 3  # one to read, and two so that it never waits for the next
# A worker costs 190 MB and seconds to warm up, which a short or a polite crawl never gains back.
MIN_PAGES = 400  # read here, before workers are started
BUSY_SECONDS = 1.0  # of reading here, likewise
BUSY_SHARE = 0.25  # of the time, in which those seconds were spent
IDLE_SECONDS = 20  # after which a worker ends, also if its parent was killed
MAX_FAILURES = 3


class ReadingPool:
    """Starts its workers once reading has shown itself to be what this process waits for."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor: loky.ProcessPoolExecutor | None = None
        self._ready: Future[int] | None = None
        self._reading: set[Future[PageResult]] = set()
        self._sent: tuple[Reader, bytes] | None = None
        self._busy, self._since = 0.0, time.monotonic()
        self._pages = self._failures = 0

    def start(self) -> Future[int] | None:
        """Gives a worker's process id once it can read. None if there are to be no workers."""
        if self._executor is None and self._workers and self._failures < MAX_FAILURES:
            self._executor = loky.ProcessPoolExecutor(
                self._workers, timeout=IDLE_SECONDS, initializer=_start_worker
            )
            self._ready = self._executor.submit(os.getpid)
        return self._ready

    @contextmanager
    def reading_here(self) -> Iterator[None]:
        """Count the block as the reading of one page, which a worker could have done."""
        began = time.thread_time()
        yield
        self._busy += time.thread_time() - began
        self._pages += 1
        if self._busy >= BUSY_SECONDS:
            is_busy = self._busy >= BUSY_SHARE * (time.monotonic() - self._since)
            if is_busy and self._pages >= MIN_PAGES:
                self.start()
            self._busy, self._since = 0.0, time.monotonic()

    def offer(self, draft: Draft) -> Future[PageResult] | None:
        """Hand the draft to a worker that has room for it, if there is one."""
        self._reading = {future for future in self._reading if not future.done()}
        has_room = len(self._reading) < PAGES_A_WORKER * self._workers
        return self._submit(draft) if has_room else None

    def take(self, draft: Draft, future: Future[PageResult]) -> None:
        """Wait for the worker, and give the draft its result. After a failure it gets none."""
        try:
            draft.result = future.result()
        except Exception as error:
            logger.debug("%s is read again, after %r in a worker", draft.snapshot.url, error)
            if isinstance(error, loky.BrokenProcessPool):
                self._forget_broken()

    def read_all(self, drafts: Sequence[Draft]) -> None:
        """Give each its result. Workers begin with the last, and this process with the first."""
        waiting, away = list(drafts), []
        while waiting:
            while len(waiting) > 1 and (future := self.offer(waiting[-1])):
                away.append((waiting.pop(), future))
            with self.reading_here():
                waiting.pop(0).read()
        for draft, future in away:
            self.take(draft, future)
            draft.read()

    def _submit(self, draft: Draft) -> Future[PageResult] | None:
        is_ready = self._ready is not None and self._ready.done()
        if not (self._executor and is_ready and draft.can_be_sent):
            return None
        if self._sent is None or self._sent[0] is not draft.reader:
            self._sent = draft.reader, pickle.dumps(draft.reader)
        try:
            future: Future[PageResult] = self._executor.submit(
                _read, self._sent[1], draft.snapshot, draft.capture
            )
        except loky.BrokenProcessPool:
            self._forget_broken()
            return None
        self._reading.add(future)
        return future

    def _forget_broken(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False)
            self._executor, self._ready = None, None
            self._failures += 1


@cache
def reading_pool() -> ReadingPool:
    """The one that all crawls and replays of this process share."""
    return ReadingPool(min(loky.cpu_count() - 1, MAX_WORKERS))


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(50_000)


@lru_cache(maxsize=8)
def _reader(pickled: bytes) -> Reader:
    reader: Reader = pickle.loads(pickled)
    return reader


def _read(reader: bytes, snapshot: Snapshot, capture: Capture) -> PageResult:
    return Draft(_reader(reader), snapshot, capture).read()
