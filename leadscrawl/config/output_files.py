"""The one way to write a file that the user named. It never costs them another, or the old one."""

import os
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from leadscrawl.config.project import PROJECT_FILE, Config, load_config, project_path
from leadscrawl.errors import InputError

_SQLITE_HEADER = b"SQLite format 3"
_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")
_STDIN, _STDOUT = 0, 1


@contextmanager
def output_file(
    path: str | Path, config: Config | None = None, inputs: Iterable[str | Path] = ()
) -> Iterator[BinaryIO]:
    """A stream whose bytes replace the file in one step when the block ends without an error.

    The file keeps its mode and owner. Raises `InputError` if it cannot be written, or if it is a
    database, a project file, a file that a project's settings name, or one of the command's
    `inputs`. Give `config` if the command's settings differ from the project file's.
    """
    path = Path(path).expanduser()
    try:
        if path.exists() and (not path.is_file() or _is_open_as(path, _STDOUT)):
            with path.open("ab") as stream:  # a pipe or a device cannot be replaced
                yield stream
            return
        if role := _role(path, config, inputs):
            raise InputError(f"{path} is {role}, and would be lost. Write to another file.")
        with _replacing(path.resolve()) as stream:
            yield stream
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror or error}). "
            "Choose another file, or mend that."
        ) from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    old = path.stat() if path.exists() else None
    if old:
        path.open("ab").close()  # a rename would get past the write protection
    draft = path.with_name(f".leadscrawl-{uuid.uuid4().hex[:12]}")
    try:
        # Until it has the old file's mode, nobody else may open it.
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666)
        with os.fdopen(descriptor, "wb") as stream:
            if old:
                _inherit(draft, old)
            yield stream
            stream.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _inherit(draft: Path, old: os.stat_result) -> None:
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):  # only root may give a file away; Windows cannot
            os.chown(draft, owner, group)
    with suppress(PermissionError):  # some network and FAT drives have no modes
        draft.chmod(stat.S_IMODE(old.st_mode))


def _role(path: Path, config: Config | None, inputs: Iterable[str | Path]) -> str | None:
    """What the file is needed as, in words."""
    real = str(path.resolve())
    if any(_is_database(Path(real.removesuffix(ending))) for ending in _SQLITE_COMPANIONS):
        return "a database"
    if _is_open_as(path, _STDIN) or any(_same(path, one) for one in inputs):
        return "read by this command"
    # With --store, a command may be run from outside the project that owns the file.
    folders = [*path.resolve().parents, *([Path(config.store.url).parent] if config else [])]
    projects = [project_path(), *(folder / PROJECT_FILE for folder in folders)]
    projects += [config.origin.path] if config and config.origin else []
    if any(_same(path, project) for project in projects):
        return "a project file"
    configs = [config] if config else []
    for project in dict.fromkeys(projects):
        with suppress(InputError, OSError):
            configs += [load_config(project)] if project.is_file() else []
    for settings in configs:
        for key, value in _texts(settings.model_dump(mode="json")):
            if _same(path, value) or _same(path, value.rpartition(":")[0]):  # "plugin.py:Name"
                return f"named by the setting {key}"
    return None


def _texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """All of them, so that a new setting for a file is covered from its first day."""
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _texts(member, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member, key)
    elif isinstance(value, str):
        yield key, value


def _same(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(Path(other).expanduser())
    except (OSError, ValueError, RuntimeError):  # most settings are no paths at all
        return False


def _is_open_as(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
