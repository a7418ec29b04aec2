"""Open a SQLite store of any format, whether or not it can be written."""

import shutil
import sqlite3
import tempfile
import weakref
from contextlib import closing
from pathlib import Path

from leadscrawl.errors import StoreError
from leadscrawl.records.state import Lease
from leadscrawl.store.migrations import upgrade
from leadscrawl.store.sqlite import file
from leadscrawl.store.sqlite.store import SqliteStore


def open_sqlite(path: Path, *, create: bool) -> SqliteStore:
    """A read-only store that needs an upgrade is read from a temporary copy that has had it."""
    file.require_capable_library()
    real = path.resolve()  # SQLite keeps its log beside the file that a link leads to
    if not file.is_read_only(real):
        store = SqliteStore(real, str(path), create=create)
        try:
            upgrade(store)
        except BaseException:
            store.close()
            raise
        return store
    if not file.has_unreadable_log(real):
        store = SqliteStore(real, str(path), read_only=True)
        if store.is_up_to_date():
            return store
        store.close()
    folder = Path(tempfile.mkdtemp(prefix="leadscrawl-"))
    try:
        store = SqliteStore(_upgraded_copy(real, folder), str(path), read_only=True)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(store, shutil.rmtree, folder, ignore_errors=True)
    return store


def _upgraded_copy(path: Path, folder: Path) -> Path:
    copy = folder / path.name
    try:
        if file.has_unreadable_log(path):
            shutil.copyfile(path, copy)
            shutil.copyfile(file.log_of(path), file.log_of(copy))
        else:
            with (
                closing(sqlite3.connect(file.reading_uri(path), uri=True)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                source.backup(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(
            f"The store {path} is read-only and must be read from a copy, which cannot be made in "
            f"{folder.parent} ({error}). Free some space, or name another folder in $TMPDIR."
        ) from error
    with SqliteStore(copy, f"{path} (copied to {folder})") as store:
        store.delete(Lease, [])
        upgrade(store)
    return copy
