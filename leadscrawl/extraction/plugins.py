"""The plugin protocol: a name, a version, declared fields and a pure function."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args

from leadscrawl.errors import InputError
from leadscrawl.extraction.reading import Reading
from leadscrawl.keywords.mentions import Part, Place
from leadscrawl.keywords.sentiment.statements import Statement
from leadscrawl.records.base import record_id

Level = Literal["page", "site", "mention"]
Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Plugin:
    """Raising `version` has the stored pages read again."""

    name: str
    version: str
    level: Level
    fields: Sequence[str]
    function: Callable[[Any], Fields | None]  # given the view of its level

    def __post_init__(self) -> None:
        if self.level not in get_args(Level):
            raise ValueError(f"its level must be page, site or mention, not {self.level!r}")
        if isinstance(self.fields, str) or not all(name.isidentifier() for name in self.fields):
            raise ValueError("its fields must be a list of names, such as ['reading_minutes']")


@dataclass(frozen=True)
class PageView:
    reading: Reading  # the parsed document, the page's kind, and its product or article
    parts: Sequence[Part]
    fields: dict[str, Any] = field(default_factory=dict)  # what earlier plugins gave

    @property
    def url(self) -> str:
        return self.reading.document.url

    @property
    def text(self) -> str:
        """The article's body, the product's description or the page's running text."""
        return next((p.text for p in self.parts if p.name in ("body", "description")), "")


@dataclass(frozen=True)
class MentionView:
    page: PageView
    place: Place  # the keyword, the part and the occurrences in it
    fields: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def statements(self) -> list[Statement]:
        """The sentences with the keyword."""
        return self.place.statements(self.page.fields["language"])


@dataclass(frozen=True)
class SiteView:
    site: str
    pages: Sequence[PageView]  # a sample
    lookups: Mapping[str, str]  # what GeoIP and RDAP said
    fields: dict[str, Any] = field(default_factory=dict)


def load_plugin(address: str) -> Plugin:
    """From "file.py:name" or "module:name"."""
    source, _, name = address.rpartition(":")
    if not source or not name.isidentifier():
        raise InputError(f"'{address}' names no plugin. Write 'file.py:name' or 'module:name'.")
    try:
        if source.endswith(".py"):
            path = Path(source).resolve()
            module = _run_file(path, path.stat().st_mtime_ns)
        else:
            module = importlib.import_module(source)
        plugin = getattr(module, name)
    except Exception as error:
        raise InputError(
            f"The plugin {address} cannot be loaded: {type(error).__name__}: {error}. "
            "Mend it, or take it out of analysis.plugins."
        ) from error
    if not isinstance(plugin, Plugin):
        raise InputError(f"{address} is no plugin. Wrap it in {__name__}.Plugin.")
    return plugin


@cache
def _run_file(path: Path, changed: int) -> ModuleType:
    name = f"leadscrawl_plugin_{record_id(path, changed)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is no Python file")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
