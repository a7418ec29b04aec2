"""Where records are kept: a SQLite file, or a search server."""

from pathlib import Path

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError
from leadscrawl.store.interface import Store


def open_store(settings: StoreSettings | str | Path, *, create: bool = True) -> Store:
    """The store, upgraded if it has an earlier format.

    With `create=False`, a store that does not exist yet is an error rather than made.
    """
    if not isinstance(settings, StoreSettings):
        settings = StoreSettings(url=str(settings))
    if settings.is_search_server:
        from leadscrawl.store.search.opening import open_search

        return open_search(settings, create=create)
    if "://" in settings.url:
        raise InputError(
            f"A store cannot be at a {settings.url.partition(':')[0]}: URL. Give a SQLite file's "
            "path, an Elasticsearch URL, or opensearch+http(s)://host:port."
        )
    from leadscrawl.store.sqlite.opening import open_sqlite

    return open_sqlite(Path(settings.url).expanduser(), create=create)
