"""Open a store on a search server, of any format."""

from contextlib import suppress

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.store.migrations import upgrade
from leadscrawl.store.search.store import SearchStore


def open_search(settings: StoreSettings, *, create: bool) -> SearchStore:
    store = SearchStore(settings, create=create)
    try:
        upgrade(store)
    except BaseException:
        with suppress(StoreError):
            store.close()
        raise
    return store
