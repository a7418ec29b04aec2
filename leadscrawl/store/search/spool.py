"""Batches wait on disk until the server has them, so that neither side's death loses any."""

import json
import logging
import os
import shutil
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from leadscrawl.errors import StoreError

logger = logging.getLogger(__name__)

SUFFIX = ".v1.ndjson"  # the format: a bulk request, with an empty line after each deletion

Item = tuple[bytes, bytes]  # an action line and its document, which is empty for a deletion


def _joined(items: Iterable[Item]) -> bytes:
    return b"".join(action + b"\n" + document + b"\n" for action, document in items)


def default_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state) / "leadscrawl" / "spool"


class Spool:
    """Each process has a folder and holds its lock; a folder whose lock is free is adopted."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.rejects = root / "rejects.jsonl"
        self.waiting: deque[Path] = deque()
        self.size = 0
        self._own: Path | None = None
        self._locks: dict[Path, FileLock] = {}
        self._written = 0
        for folder in sorted(path for path in root.glob("*") if path.is_dir()):
            with suppress(Timeout, OSError):
                self._lock(folder)
                for batch in sorted(folder.glob(f"*{SUFFIX}")):
                    self._enqueue(batch)

    def add(self, items: Iterable[Item], *, durably: bool) -> None:
        """With `durably` it survives a power cut too, which is slow."""
        try:
            if self._own is None:
                # Locked before it exists, so that no other process can adopt it.
                own = self.root / f"{time.time_ns()}-{os.getpid()}"
                self.root.mkdir(parents=True, exist_ok=True, mode=0o700)
                self._lock(own)
                own.mkdir()
                self._own = own
            self._written += 1
            batch = self._own / f"{self._written:012}{SUFFIX}"
            partial = batch.with_suffix(".partial")
            with partial.open("wb") as file:
                file.write(_joined(items))
                if durably:
                    file.flush()
                    os.fsync(file.fileno())
            partial.rename(batch)
        except OSError as error:
            raise self._unwritable(error) from error
        self._enqueue(batch)

    def oldest(self) -> list[Item]:
        *lines, rest = self.waiting[0].read_bytes().split(b"\n")
        if rest or len(lines) % 2 or not lines:  # by a power cut
            kept = shutil.copy(self.waiting[0], self.root / f"damaged-{time.time_ns()}{SUFFIX}")
            logger.warning("A batch of waiting records is incomplete. It is left in %s.", kept)
            return []
        return list(zip(lines[::2], lines[1::2], strict=True))

    def done(self) -> None:
        """The oldest batch was delivered."""
        batch = self.waiting.popleft()
        self.size -= batch.stat().st_size
        batch.unlink()

    def reject(self, item: Item, reason: object) -> None:
        action, document = (json.loads(line or b"null") for line in item)
        entry = {"reason": reason, "action": action, "document": document}
        try:
            with self.rejects.open("a", encoding="utf-8") as rejects:
                rejects.write(json.dumps(entry) + "\n")
        except OSError as error:
            raise self._unwritable(error) from error

    def close(self) -> None:
        for folder, lock in self._locks.items():
            if not any(batch.parent == folder for batch in self.waiting):
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    Path(lock.lock_file).unlink()
            lock.release()
        self._locks.clear()

    def _lock(self, folder: Path) -> None:
        lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        lock.acquire(blocking=False)
        self._locks[folder] = lock

    def _enqueue(self, batch: Path) -> None:
        self.size += batch.stat().st_size
        self.waiting.append(batch)

    def _unwritable(self, error: OSError) -> StoreError:
        return StoreError(
            f"Records cannot be written to {self.root}: {error.strerror}. "
            "Free some space there, or name another folder in store.spool."
        )
