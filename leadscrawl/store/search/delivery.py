"""Bulk writes: spooled first, retried item by item, and kept with their reason if rejected."""

import json
import logging
import threading
import time
from collections.abc import Iterable
from functools import partial
from typing import Any

from elasticsearch import Elasticsearch

from leadscrawl.errors import StoreError
from leadscrawl.store.search.connection import (
    PASSING_STATUSES,
    AwayError,
    Connection,
    TooLargeError,
    refusal,
)
from leadscrawl.store.search.spool import Item, Spool

logger = logging.getLogger(__name__)

BULK_BYTES = 5 * 2**20  # of one request
MAX_WAITING_BYTES = 256 * 2**20  # past this, writers wait for the server
BRIEF_PATIENCE = 2.0  # seconds that a writer waits before it leaves its batch on disk

_BULK_ANSWER = "items.*.status,items.*.error"


class Delivery:
    def __init__(self, connection: Connection, spool: Spool) -> None:
        self._connection, self._spool = connection, spool
        self._spooling, self._sending = threading.Lock(), threading.Lock()
        self._unsent: list[list[Item]] = []  # what is left of the oldest batch
        self._next_try = 0.0
        self._delayed = bool(spool.waiting)
        self.rejected = 0

    def send(
        self, documents: Iterable[tuple[str, dict[str, Any]]], deletions: Iterable[tuple[str, str]]
    ) -> None:
        """Write documents and delete ids, each given with its alias, as one batch.

        Returns once the batch is safe, on the server or on disk.
        """
        items = [
            (_line({"index": {"_index": alias, "_id": document["id"]}}), _line(document))
            for alias, document in documents
        ]
        # Last, so that a reader on another machine never finds both the old and the new missing.
        items += [(_line({"delete": {"_index": alias, "_id": id}}), b"") for alias, id in deletions]
        if not items:
            return
        with self._spooling:
            self._spool.add(items, durably=self._delayed)
        if self._spool.size > MAX_WAITING_BYTES:
            self.flush()
        elif time.monotonic() >= self._next_try:
            try:
                self._deliver(BRIEF_PATIENCE)
            except AwayError as error:
                self._next_try = time.monotonic() + BRIEF_PATIENCE
                if not self._delayed:
                    logger.warning("%s Records wait in %s.", error, self._spool.root)
                self._delayed = True

    def flush(self) -> None:
        """Wait until the server has everything."""
        try:
            self._deliver(None)
        except AwayError as error:
            raise StoreError(
                f"{error} Nothing is lost: records wait in {self._spool.root}, and the next "
                "command that opens this store on this machine delivers them."
            ) from error

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._spool.close()
        self.raise_if_rejected()

    def raise_if_rejected(self) -> None:
        if self.rejected:
            raise StoreError(
                f"The store {self._connection.location} rejected {self.rejected} records. "
                f"They are kept, each with the reason, in {self._spool.rejects}."
            )

    def _deliver(self, patience: float | None) -> None:
        with self._sending:
            while self._spool.waiting:
                self._unsent = self._unsent or _requests(self._spool.oldest())
                while self._unsent:
                    self._send(self._unsent.pop(), patience)
                with self._spooling:
                    self._spool.done()
            if self._delayed:
                logger.warning("The records that waited on disk have reached the store.")
                self._delayed = False

    def _send(self, items: list[Item], patience: float | None) -> None:
        try:
            self._connection.call(partial(self._bulk, items), patience)
        except TooLargeError:
            if half := len(items) // 2:
                self._unsent += [items[half:], items[:half]]
            else:
                self._reject(items[0], "it is larger than the server or its proxy allows")
        except BaseException:
            self._unsent.append(items)
            raise

    def _reject(self, item: Item, reason: object) -> None:
        self._spool.reject(item, reason)
        self.rejected += 1

    def _bulk(self, items: list[Item], client: Elasticsearch) -> None:
        """Leaves in `items` only those that are to be tried again."""
        body: Any = b"".join(line + b"\n" for item in items for line in item if line)
        answer = client.bulk(operations=body, require_alias=True, filter_path=_BULK_ANSWER)
        again: list[Item] = []
        for item, entry in zip(items, answer["items"], strict=True):
            (outcome,) = entry.values()
            status, error = outcome["status"], outcome.get("error")
            if not error and status == 404:  # what was to be deleted is not there
                continue
            if status in PASSING_STATUSES or status == 500:
                again.append(item)
            elif status in (401, 403, 404):  # the set-up is at fault, not the record
                reason = refusal(status, json.dumps(error))
                raise StoreError(f"The store {self._connection.location} {reason}")
            elif error:
                self._reject(item, error)
        items[:] = again
        if again:
            raise AwayError(f"The store {self._connection.location} is too busy or too full.")


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _requests(items: Iterable[Item]) -> list[list[Item]]:
    """The first one last."""
    requests: list[list[Item]] = []
    size = 0
    # Of two writes to one id only the last counts, even if the first had to be tried again.
    for item in dict(items).items():
        if not requests or size + len(item[1]) > BULK_BYTES:
            requests.append([])
            size = 0
        requests[-1].append(item)
        size += len(item[1])
    return requests[::-1]
