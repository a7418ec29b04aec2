"""Paths in a project file are meant from the file's folder, wherever the command is run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from leadscrawl.config.section import Section

S = TypeVar("S", bound=Section)


def anchor_paths(section: S, folder: Path, key: str = "") -> S:
    anchored: dict[str, Any] = {}
    for name in type(section).model_fields:
        value, inner = getattr(section, name), f"{key}.{name}".lstrip(".")
        members = [
            _anchor(member, folder, inner)
            for member in (value if isinstance(value, tuple) else [value])
        ]
        new = tuple(members) if isinstance(value, tuple) else members[0]
        if new != value:
            anchored[name] = new
    return section.model_copy(update=anchored)


def _anchor(value: object, folder: Path, key: str) -> object:
    if isinstance(value, Section):
        return anchor_paths(value, folder, key)
    return _PATHS[key](value, folder) if key in _PATHS and isinstance(value, str) else value


def _path(value: str, folder: Path) -> str:
    return str(folder / Path(value).expanduser())


def _store(value: str, folder: Path) -> str:
    return value if "://" in value else _path(value, folder)


def _model(value: str, folder: Path) -> str:
    """A name, unless such a file or folder is there."""
    path = _path(value, folder)
    return path if value not in ("builtin", "neural", "off") and Path(path).exists() else value


def _plugin(value: str, folder: Path) -> str:
    source, _, name = value.rpartition(":")
    return f"{_path(source, folder)}:{name}" if source.endswith(".py") else value


_PATHS: dict[str, Callable[[str, Path], str]] = {
    "site_list": _path,
    "pages": _path,
    "store.url": _store,
    "store.ca_certs": _path,
    "store.spool": _path,
    "analysis.sentiment": _model,
    "analysis.plugins": _plugin,
    "metadata.topics": _path,
    "metadata.geoip": _path,
    "compare.catalogue": _path,
    "compare.rates_file": _path,
    "alerts.receivers.path": _path,
}
