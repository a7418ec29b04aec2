"""Make a store fail as it does when its process is killed, or its disk is full."""

from contextlib import contextmanager

import pytest

from leadscrawl.errors import StoreError
from leadscrawl.store.search.delivery import Delivery
from leadscrawl.store.search.store import SearchStore
from leadscrawl.store.sqlite.store import SqliteStore


class Killed(BaseException):
    """Nothing in the program catches it."""


@contextmanager
def failing_from(nth, *, killed):
    """The nth write fails, and all after it. Gives a list that has an entry for each that failed.

    A kill on a search server comes when half of the batch has arrived.
    """
    writes, failed = [], []

    def guarded(write):
        def counted(store, *arguments, **options):
            writes.append(write.__name__)
            is_torn = killed and len(writes) == nth and write is search_put
            if len(writes) >= nth and not is_torn:
                failed.append(write.__name__)
                raise Killed if killed else StoreError("The disk is full.")
            return write(store, *arguments, **options)

        return counted

    def torn(delivery, items, client):
        if killed and len(writes) >= nth:
            if not failed and len(items) > 1:
                bulk(delivery, items[: len(items) // 2], client)
            failed.append("bulk")
            raise Killed
        bulk(delivery, items, client)

    search_put, bulk = SearchStore.put, Delivery._bulk
    with pytest.MonkeyPatch.context() as patch:
        for kind in (SqliteStore, SearchStore):
            for name in ("put", "create", "swap", "delete"):
                patch.setattr(kind, name, guarded(getattr(kind, name)))
        patch.setattr(Delivery, "_bulk", torn)
        yield failed
