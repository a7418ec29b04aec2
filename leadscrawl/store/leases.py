"""Keep two processes, on any machines, off one site."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Self

from leadscrawl.clock import utc
from leadscrawl.errors import BusyError, StoreError
from leadscrawl.records.base import record_id
from leadscrawl.records.state import Lease
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Is

logger = logging.getLogger(__name__)

LEASE_SECONDS = 180.0  # how long another machine waits for a dead worker's site
_RENEWALS = 4  # for each period, so that one slow write does not lose it


class SiteLease:
    """Taken when it is made, and renewed by a thread until it is released."""

    def __init__(self, store: Store, site: str, seconds: float = LEASE_SECONDS) -> None:
        self._store, self._seconds = store, seconds
        self._lost = False
        self._released = threading.Event()
        self._lease = Lease(
            id=site,
            owner=uuid.uuid4().hex,
            host=_host(),
            process=os.getpid(),
            expires_at=self._expiry(),
        )
        while not store.create(self._lease):
            holder = store.get(Lease, site)
            if holder == self._lease:
                break  # it was written, but the answer was lost
            if holder and _is_held(holder):
                raise BusyError(
                    f"{site} is being worked on by process {holder.process} on {holder.host}. "
                    "Wait for it to end, then run the same command again."
                )
            if holder and store.swap(holder, self._lease):
                break
        self._renewer = threading.Thread(target=self._renew, name="lease", daemon=True)
        self._renewer.start()

    def check(self) -> None:
        if self._lost:
            raise BusyError(f"Another process took {self._lease.id} over, and will finish it.")

    def release(self) -> None:
        if self._released.is_set():
            return
        self._released.set()
        self._renewer.join()
        try:
            self._store.delete(Lease, [Is("id", self._lease.id), Is("owner", self._lease.owner)])
        except StoreError as error:
            logger.debug("The lease on %s is left to expire: %s", self._lease.id, error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def _expiry(self) -> datetime:
        return utc(datetime.now(UTC) + timedelta(seconds=self._seconds))

    def _renew(self) -> None:
        while not self._lost and not self._released.wait(self._seconds / _RENEWALS):
            renewed = replace(self._lease, expires_at=self._expiry())
            try:
                # Read first: a renewal whose answer was lost may have been written.
                stored = self._store.get(Lease, renewed.id)
                self._lost = not (
                    stored and stored.owner == renewed.owner and self._store.swap(stored, renewed)
                )
            except StoreError as error:
                logger.debug("The lease on %s was not renewed: %s", renewed.id, error)


def held_leases(store: Store, names: Iterable[str] | None = None) -> set[str]:
    """Name them for an answer as of this moment: a search server's searches lag by a second."""
    where = [] if names is None else [In("id", list(names))]
    return {lease.id for lease in store.scan(Lease, where) if _is_held(lease)}


@cache
def _host() -> str:
    """Containers and cloned machines can share a name, but cannot see each other's processes."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()
        processes = Path("/proc/self/ns/pid").readlink()
    except OSError:
        return socket.gethostname()
    return f"{socket.gethostname()}/{record_id(boot, processes)[:6]}"


def _is_held(lease: Lease) -> bool:
    if lease.expires_at < datetime.now(UTC):
        return False
    return lease.host != _host() or _is_running(lease.process)


def _is_running(process: int) -> bool:
    if os.name != "posix":
        return True  # no harmless way to ask, so the lease has to expire
    try:
        os.kill(process, 0)
        # A killed process that nobody has waited for still answers.
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except ProcessLookupError:
        return False
    except OSError:
        return True
