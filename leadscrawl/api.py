"""Reports, exports and SQL from Python.

from leadscrawl import api

with api.connect("leadscrawl.db") as project:
    prices = project.report("prices", keyword="puma", country="DE", since="30d")
api.save(prices, "prices.xlsx")
"""

import inspect
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

from leadscrawl.config.project import Config, load_config
from leadscrawl.errors import InputError, LeadscrawlError
from leadscrawl.reports.exports import EXPORTS, export
from leadscrawl.reports.filters import Filters, choice
from leadscrawl.reports.formats import save, write
from leadscrawl.reports.options import Options
from leadscrawl.reports.registry import REPORTS, run_report
from leadscrawl.reports.result import Result
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.sql import select
from leadscrawl.store import open_store
from leadscrawl.store.interface import Store

__all__ = ["EXPORTS", "REPORTS", "LeadscrawlError", "Project", "Result", "connect", "save", "write"]

_FILTERS = tuple(inspect.signature(Filters.parse).parameters)
_OPTIONS = tuple(field.name for field in fields(Options))


class Project:
    """An open store, with the project's settings. It can be shared between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config = store, config

    def report(self, name: str, /, **asked: Any) -> Result:
        """One of `REPORTS`, with its rows in a list.

        Takes the filters of `Filters.parse` (keyword, site, country, language, tag, since,
        until...) and the fields of `Options` (by, period, sort, limit, offset...).
        """
        filters = _filters(asked, _OPTIONS)
        options = Options(**{key: value for key, value in asked.items() if key in _OPTIONS})
        return run_report(name, self.store, filters, options, self.config).loaded()

    def search(self, words: str, /, **asked: Any) -> Result:
        """Products and pages that have all the words."""
        return self.report("search", target=words, **asked)

    def export(self, what: str, /, **filters: Any) -> Result:
        """The records of one of `EXPORTS`, with all their fields.

        The rows are read as they are iterated, so use them before the project is closed.
        """
        return export(Scope(self.store, _filters(filters), self.config), what)

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> Result:
        """One SELECT on a SQLite store, with a "?" for each parameter."""
        return replace(select(self.store, query, parameters), config=self.config)

    def close(self) -> None:
        """Close the store. Reports stay readable, and exports do not."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(store: str | Path | None = None, *, project: str | Path | None = None) -> Project:
    """Open an existing store. Both are found as on the command line when they are left out."""
    if project and not Path(project).is_file():
        raise InputError(f"There is no project file {project}. Check the path.")
    config = load_config(Path(project) if project else None, store=str(store) if store else None)
    return Project(open_store(config.store, create=False), config)


def _filters(asked: dict[str, Any], others: Sequence[str] = ()) -> Filters:
    for name in asked:
        choice(name, "argument", (*_FILTERS, *others))
    return Filters.parse(**{name: value for name, value in asked.items() if name in _FILTERS})
