"""How a report is grouped, sorted and paged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeVar, get_args

from leadscrawl.errors import InputError
from leadscrawl.reports.filters import choice
from leadscrawl.reports.result import Columns, Result
from leadscrawl.store.query import Group, Period, Row, Unit

T = TypeVar("T")
PeriodName = Literal["hour", "day", "week", "month", "all"]
Status = Literal["below", "missing", "listed", "in_stock", "sold_out", "stale", "unsure"]
ReferenceKind = Literal["rrp", "map", "price"]

MAX_DEPTH = 6  # links; farther back, nearly every page of a site is a source
MAX_COUNT = 10**12  # for a limit or an offset: more than any store holds


@dataclass(frozen=True, kw_only=True)
class Options:
    """None asks for the report's default. A report ignores the options that it has no use for."""

    by: str | None = None
    period: PeriodName | None = None
    sort: str | None = None  # a column, with "-" before it for descending
    limit: int | None = None
    offset: int = 0
    history: bool = False  # ranks: every ranking in the period, and not only the newest
    currency: str | None = None  # compare: what prices are converted to
    only: Status | None = None  # compare and position: only rows with that status
    catalogue: str | None = None  # compare and position: a file to use instead; "" for none
    reference: ReferenceKind | None = None  # compare and position: which of the user's prices
    variants: bool = False  # compare: a row for each, and not one for those at one price
    target: str | None = None  # paths: a URL or a keyword; search: the words
    depth: int = 2  # paths: how many links to walk back
    navigation: bool = False  # paths: also follow links in menus, headers and footers

    def __post_init__(self) -> None:
        if self.period:
            choice(self.period, "period", get_args(PeriodName))
        if self.only:
            choice(self.only, "status", get_args(Status))
        if self.currency and not re.fullmatch("[A-Za-z]{3}", self.currency):
            raise InputError(
                f"'{self.currency}' is no currency code. Give three letters, such as EUR."
            )
        object.__setattr__(self, "currency", self.currency and self.currency.upper())
        if self.reference:
            choice(self.reference, "reference price", get_args(ReferenceKind))
        if not (0 <= self.offset <= MAX_COUNT and 0 <= (self.limit or 0) <= MAX_COUNT):
            raise InputError(f"Give a limit and an offset from 0 to {MAX_COUNT:,}.")
        if not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"Give a depth from 1 to {MAX_DEPTH}, not {self.depth}.")

    def periods(self, field: str) -> list[Group]:
        """The group that gives rows their "period", if they have one."""
        return [] if self.period is None or self.period == "all" else [Period(field, self.period)]

    def period_column(self) -> Columns:
        """The column "period", if rows have one."""
        return {"period": "time"} if self.periods("") else {}

    def order(self, sortable: Sequence[str], *default: str) -> list[str]:
        """The asked sort key, then the default ones. Refuses a column that is not sortable."""
        if not self.sort:
            return list(default)
        name = choice(self.sort.removeprefix("-"), "column to sort by named", sortable)
        return [self.sort, *(other for other in default if other.removeprefix("-") != name)]

    def page(self, values: list[T]) -> list[T]:
        """The part that the offset and the limit ask for."""
        return values[self.offset :][: self.limit]


def period_start(moment: datetime, unit: Unit) -> datetime:
    """As a store's `Period` gives it."""
    start = moment.replace(minute=0, second=0, microsecond=0)
    if unit == "hour":
        return start
    days = {"day": 0, "week": moment.weekday(), "month": moment.day - 1}[unit]
    return start.replace(hour=0) - timedelta(days=days)


def period_end(start: datetime, unit: Unit) -> datetime:
    """The next period's start: with `start`, the filter for the records behind a row."""
    hours = {"hour": 1, "day": 24, "week": 7 * 24, "month": 31 * 24}[unit]
    return period_start(start + timedelta(hours=hours), unit)


def sorted_rows(rows: list[Row], order: Sequence[str]) -> list[Row]:
    """As a store sorts: missing values come last in either direction."""
    for key in reversed(order):
        name = key.removeprefix("-")
        known = [row for row in rows if row[name] is not None]
        known.sort(key=lambda row: row[name], reverse=key != name)
        rows = known + [row for row in rows if row[name] is None]
    return rows


def paged(
    columns: Columns,
    rows: list[Row],
    options: Options,
    *order: str,
    notes: Sequence[str] = (),
) -> Result:
    """The result of a report whose groups are few enough to be sorted in memory."""
    default = [key for key in order if key.removeprefix("-") in columns]
    shown = options.page(sorted_rows(rows, options.order(list(columns), *default)))
    return Result(
        columns,
        [{name: row[name] for name in columns} for row in shown],
        total=len(rows),
        notes=notes,
        sortable=list(columns),
    )
