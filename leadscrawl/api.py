"""Crawling, reading pages, reports, exports and SQL from Python.

from leadscrawl import api

with api.connect("leadscrawl.db") as project:
    prices = project.report("prices", keyword="puma", country="DE", since="30d")
api.save(prices, "prices.xlsx")
"""

import inspect
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

from leadscrawl import clock
from leadscrawl.config.project import Config, load_config
from leadscrawl.decisions.settings import governing
from leadscrawl.errors import CrawlError, InputError, LeadscrawlError, StoreError
from leadscrawl.extraction.output import reading_line
from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.models.readers import site_reader
from leadscrawl.records.facts import Capture, Run
from leadscrawl.records.state import Site
from leadscrawl.reports.exports import EXPORTS, export
from leadscrawl.reports.filters import Filters, choice
from leadscrawl.reports.formats import save, write
from leadscrawl.reports.options import Options
from leadscrawl.reports.registry import REPORTS, run_report
from leadscrawl.reports.result import Result, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.sql import select
from leadscrawl.scheduling.crawl_process import crawl_in_process
from leadscrawl.store import open_store
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between

__all__ = [
    "EXPORTS", "REPORTS", "LeadscrawlError", "Project", "Result",
    "connect", "crawl", "extract", "save", "write",
]  # fmt: skip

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

    def extract(self, html: str | bytes, url: str) -> dict[str, Any]:
        """As `extract`, with what the store has learned of the URL's site. Nothing is stored."""
        document = _document(html, url)
        if self.store.get(Site, document.site) is None:
            return extract(html, url)
        return reading_line(site_reader(self.store, self.config, document.site).read(document))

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
    config = _config(store, project)
    with ExitStack() as on_failure:
        opened = on_failure.enter_context(open_store(config.store, create=False))
        config = governing(opened, config)
        on_failure.pop_all()
    return Project(opened, config)


def crawl(
    *sites: str, store: str | Path | None = None, project: str | Path | None = None, **options: Any
) -> Result:
    """Crawl the sites, or the project file's, and return a row for each run.

    Takes the options of `leadscrawl crawl`, such as max_pages=200. It blocks, and can be called
    any number of times, also inside a running event loop. Raises `LeadscrawlError` if no site
    could be crawled; if only some failed, the result's notes say why.
    """
    config, started = _config(store, project), clock.now()
    succeeded, said = crawl_in_process(
        sites, options, config.store.url, Path(project) if project else None
    )
    # The command's own failures, and those of its parser.
    failures = re.findall(r"^(?:leadscrawl|Error): (.*)", said, re.MULTILINE)
    runs: list[Run] = []
    with suppress(StoreError), open_store(config.store, create=False) as opened:
        runs = list(opened.scan(Run, [Between("finished_at", started)], order=["site"]))
    if not succeeded and not any(run.pages for run in runs):
        raise CrawlError("\n".join(failures) or said)
    columns = columns_of(
        Run, "site started_at outcome reason pages products articles blocked errors"
    )
    return Result(columns, [picked(run, columns) for run in runs], len(runs), "runs", failures)


def extract(html: str | bytes, url: str = "") -> dict[str, Any]:
    """Read one page, as a line of `leadscrawl extract`. Its URL helps to tell the currency."""
    return reading_line(read_page(_document(html, url), None, Pins({})))


def _document(html: str | bytes, url: str) -> Document:
    # Text has been decoded already, whatever its own <meta> says.
    headers = {"content-type": "text/html" + "; charset=utf-8" * isinstance(html, str)}
    body = html.encode(errors="replace") if isinstance(html, str) else html
    return Document(Capture(url=url, headers=headers, body=body))


def _config(store: str | Path | None, project: str | Path | None) -> Config:
    if project and not Path(project).is_file():
        raise InputError(f"There is no project file {project}. Check the path.")
    return load_config(Path(project) if project else None, store=str(store) if store else None)


def _filters(asked: dict[str, Any], others: Sequence[str] = ()) -> Filters:
    for name in asked:
        choice(name, "argument", (*_FILTERS, *others))
    return Filters.parse(**{name: value for name, value in asked.items() if name in _FILTERS})
