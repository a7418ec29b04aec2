"""What SQLite needs of its library and its file, and how a file that is read-only is read."""

import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from leadscrawl.errors import StoreError

OLDEST_VERSION = (3, 31, 0)


@cache
def require_capable_library() -> None:
    """Raises StoreError if the SQLite that Python uses cannot run our statements."""
    mend = "Use a Python with a newer SQLite, such as one from python.org, uv or conda-forge."
    if sqlite3.sqlite_version_info < OLDEST_VERSION:
        found, needed = (
            ".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, OLDEST_VERSION)
        )
        raise StoreError(f"This Python has SQLite {found}, and a store needs {needed}. {mend}")
    with closing(sqlite3.connect(":memory:")) as probe:
        try:
            probe.executescript("CREATE VIRTUAL TABLE t USING fts5(x); SELECT json('1')")
        except sqlite3.OperationalError as error:
            raise StoreError(f"This Python's SQLite lacks FTS5 or JSON ({error}). {mend}") from None


def log_of(path: Path) -> Path:
    """The write-ahead log, which is there while a program has the file open, and after a kill."""
    return Path(f"{path}-wal")


def is_read_only(path: Path) -> bool:
    """Writing needs the folder too, for the log."""
    return os.access(path, os.F_OK) and not (
        os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    )


def has_unreadable_log(path: Path) -> bool:
    """A reader needs the log's index beside it, and a backup may have left that out."""
    return log_of(path).exists() and not Path(f"{path}-shm").exists()


def reading_uri(path: Path) -> str:
    """For one read that leaves no files behind, which the store's owner could then not write."""
    is_at_rest = is_read_only(path) and not log_of(path).exists()
    return f"{path.as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"
