"""What a view is made of. The same panels are shown as a page and sent as JSON."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from leadscrawl.errors import InputError
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import Columns, Result
from leadscrawl.store.query import Row
from leadscrawl.web.controls import Button, Field
from leadscrawl.web.view_request import Source, ViewRequest
from leadscrawl.web.wording import COLUMNS

Tone = Literal["good", "bad", "warn", "plain", "accent"]

MAX_PAGE_ROWS = 1000  # a download has them all


@dataclass(frozen=True)
class ViewLink:
    """A link to a view. `current` marks the chosen one of a switch."""

    text: str
    href: str
    current: bool = False


@dataclass(frozen=True)
class EmptyState:
    """What is missing, and what to do next."""

    title: str
    advice: str = ""
    command: str = ""
    link: ViewLink | None = None
    icon: str = "inbox"
    set_up: ViewLink | None = None  # in place of the command, where the browser may do it
    holds_under_filters: bool = False  # otherwise `NO_MATCH` takes its place when one is set


NO_MATCH = EmptyState("Nothing matches", "Widen the period, or take a filter away.")


@dataclass(kw_only=True)
class Panel(ABC):
    """One card of a view. Its `id` names it in JSON and in its own URL parameters."""

    id: str
    title: str = ""
    about: str = ""  # a line under the title
    width: Literal["full", "wide", "half", "narrow"] = "full"
    switches: Sequence[Sequence[ViewLink]] = ()
    more: ViewLink | None = None
    empty: EmptyState = NO_MATCH
    buttons: Sequence[Button] = ()  # beside the title
    is_live: bool = False  # the browser fetches it anew every few seconds

    @property
    def template(self) -> str:
        return type(self).__name__.lower()

    @abstractmethod
    def data(self) -> dict[str, Any]:
        """What the JSON route sends."""


@dataclass(frozen=True)
class KeyFigure:
    """A named value, and the address of exactly what it counts or shows."""

    label: str
    value: object
    note: str = ""
    href: str | None = None
    tone: Tone = "plain"
    icon: str = ""
    is_code: bool = False


@dataclass(kw_only=True)
class Tiles(Panel):
    """Key figures, each on a card of its own."""

    figures: Sequence[KeyFigure]

    def data(self) -> dict[str, Any]:
        return {"figures": {figure.label: figure.value for figure in self.figures}}


@dataclass(kw_only=True)
class Facts(Tiles):
    """Figures as a list of names and values."""


@dataclass(kw_only=True)
class Code(Panel):
    """Lines in a fixed-width font."""

    lines: Sequence[str]

    def data(self) -> dict[str, Any]:
        return {"lines": self.lines}


@dataclass(kw_only=True)
class Frame(Panel):
    """A stored page."""

    address: str | None
    is_clickable: bool = False  # a click on a text leads the whole window on

    def data(self) -> dict[str, Any]:
        return {"address": self.address}


@dataclass(kw_only=True)
class Form(Panel):
    """Fields that are posted to an action. A read-only dashboard leaves it out."""

    fields: Sequence[Field]
    submits: Sequence[Button]  # Enter presses the first, whose values go with all of them

    def data(self) -> dict[str, Any]:
        return {}


@dataclass(kw_only=True)
class Chart(Panel):
    """A plot that the browser draws."""

    plot: dict[str, Any] | None  # from `plots`; None if there is nothing to draw

    def data(self) -> dict[str, Any]:
        return {"plot": self.plot}


@dataclass(kw_only=True)
class Table(Panel):
    """Rows that can be sorted, paged and downloaded."""

    source: Source
    columns: str  # names in `wording.COLUMNS`; JSON and downloads have all of the source's
    layout: Literal["grid", "matrix", "snippets", "alerts", "health", "review"] = "grid"
    headings: Mapping[str, str] = field(default_factory=dict)  # where not the usual ones
    macros: Mapping[str, str] = field(default_factory=dict)
    size: int = 25
    download: Source | None = None  # if it differs from `source`
    row_link: Callable[[Row], str] | None = None  # to the snippets behind a row
    cell_links: Callable[[Row], Mapping[str, str]] | None = None  # by column, to what it counts
    row_buttons: Callable[[Row], Sequence[Button]] | None = None
    picked: Sequence[str] | None = None  # the ticked products, if the rows can be ticked
    sort: str | None = field(init=False)
    page: int = field(init=False)
    result: Result = field(init=False)

    def load(self, ask: ViewRequest, *, lenient: bool = False) -> None:
        """Reads the page of rows that the URL asks for into `result`.

        `lenient` drops, with a note, an order that the rows no longer allow.
        """
        self.sort = ask.one(f"{self.id}.sort") or None
        self.size = ask.number(f"{self.id}.size", self.size, MAX_PAGE_ROWS)
        self.page = ask.number(f"{self.id}.page", 1, 10**9)
        paging = Options(sort=self.sort, limit=self.size, offset=(self.page - 1) * self.size)
        try:
            self.result = self.source(paging).loaded()
        except InputError as error:
            if not (lenient and self.sort):
                raise
            result, self.sort = self.source(replace(paging, sort=None)).loaded(), None
            self.result = replace(result, notes=[f"Not sorted. {error}", *result.notes])

    def everything(self, ask: ViewRequest) -> Result:
        """All rows in the URL's order, for a download."""
        result = (self.download or self.source)(Options(sort=ask.one(f"{self.id}.sort") or None))
        return replace(result, title=self.title)

    def shown_columns(self) -> list[tuple[str, str, str]]:
        """Each one's name, heading and macro. One that no row on this page fills is left out."""
        filled = (
            n
            for n in self.columns.split()
            if any(row.get(n) not in (None, []) for row in self.result)
        )
        return [
            (
                name,
                self.headings.get(name, COLUMNS[name][0]),
                self.macros.get(name, COLUMNS[name][1]),
            )
            for name in filled
        ]

    @property
    def pages(self) -> int:
        return -(-(self.result.total or 0) // self.size)

    def data(self) -> dict[str, Any]:
        names = ("columns", "rows", "total", "unit", "notes", "sortable")
        paging = {"page": self.page, "pages": self.pages}
        return {name: getattr(self.result, name) for name in names} | paging


@dataclass(kw_only=True)
class View:
    """A page of the dashboard: a heading and its panels."""

    title: str
    panels: Sequence[Panel]
    about: str = ""
    site: str | None = None  # that it belongs to
    url: str | None = None  # of the crawled page that it is about
    empty: EmptyState | None = None  # shown in place of all panels
    warnings: Sequence[ViewLink] = ()  # what its figures should be read with
    action: ViewLink | None = None  # beside the heading
    onward: ViewLink | None = None  # the next step
    redirect: str | None = None  # a page is sent there in its place


def rows_source(columns: Columns, rows: Sequence[Row], *order: str) -> Source:
    """Rows in memory as a table's source, with `order` as the default sorting."""
    sortable = [name for name, kind in columns.items() if kind != "json"]

    def source(paging: Options) -> Result:
        paging.order(sortable)
        return replace(paged(columns, list(rows), paging, *order), sortable=sortable)

    return source


def result_source(result: Result, *order: str) -> Source:
    """Pages a whole result, so that a chart and a table share one query."""

    def source(paging: Options) -> Result:
        page = paged(result.columns, list(result), paging, *order, notes=result.notes)
        return replace(page, headings=result.headings)

    return source


def switch(
    ask: ViewRequest, name: str, choices: Mapping[str, str], chosen: str = ""
) -> list[ViewLink]:
    """Links that set one parameter. The first choice is the default."""
    chosen = chosen or ask.chosen(name, choices)
    # Another grouping has other columns.
    unsorted = dict.fromkeys(key for key in ask.query if name == "by" and key.endswith(".sort"))
    return [
        ViewLink(text, ask.here(**unsorted, **{name: value}), current=value == chosen)
        for value, text in choices.items()
    ]
