"""Where records are kept: a SQLite file, or a search server."""

from pathlib import Path

from leadscrawl.config.storage import StoreSettings
from leadscrawl.store.interface import Store


def open_store(settings: StoreSettings | str | Path, *, create: bool = True) -> Store:
    """With `create=False`, a store that does not exist yet is an error rather than made."""
    if not isinstance(settings, StoreSettings):
        settings = StoreSettings(url=str(settings))
    from leadscrawl.store.sqlite import SqliteStore

    return SqliteStore(Path(settings.url).expanduser(), create=create)
