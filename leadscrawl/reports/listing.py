"""Reports that list records as they are, sorted and paged by the store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from leadscrawl.records.base import Record
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.reports.options import Options, sorted_rows
from leadscrawl.reports.result import IDS, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import as_they_stood, is_stale
from leadscrawl.store.query import COUNT, Between, Condition, Group, Row, Where

_CHANGING = ("price", "regular_price", "availability", "gone", "last_seen", "price_seen_at")
MAX_MOVES = 60  # beyond them, the list of changes can be sorted


def listing(
    scope: Scope,
    options: Options,
    kind: type[Record],
    names: str,
    order: Sequence[str],
    also: Where = (),
) -> Result:
    """The named fields of the scope's records of that kind that also meet `also`.

    Products are as they stood at the scope's end, and may have the column `stale`.
    """
    stored = columns_of(kind, " ".join(name for name in names.split() if name != "stale"))
    columns: Columns = {name: stored.get(name, "boolean") for name in names.split()}
    sortable = [name for name, type_ in stored.items() if type_ != "text" and name not in IDS]
    where, keys = [*scope.where(kind), *also], options.order(sortable, *order)
    total = scope.store.count(kind, where)

    def rows(limit: int | None, offset: int) -> Iterator[Row]:
        records: Any = scope.store.scan(kind, where, order=keys, limit=limit, offset=offset)
        if kind is not ListedProduct:
            return (picked(record, columns) for record in records)
        stood = (
            picked(one, stored) | {"stale": is_stale(one, scope.moment)}
            for one in as_they_stood(scope, records)
        )
        return ({name: row[name] for name in columns} for row in stood)

    found: Iterable[Row] = Streamed(lambda: rows(options.limit, options.offset))
    if kind is ListedProduct and scope.filters.until and keys[0].removeprefix("-") in _CHANGING:
        # The store can only sort by today's values.
        found = options.page(sorted_rows(list(rows(None, 0)), keys))
    return Result(columns, found, total, kind.table, sortable=sortable)


def changes(scope: Scope, options: Options) -> Result:
    """What appeared, disappeared, sold out or changed its price, newest first.

    Unless it is by offer, like changes of a product are one row: that of the steepest.
    """
    names = "time change site country name seller variant offers old_price price currency percent"
    names, order = f"{names} url product snapshot run", ["-time", "site", "name"]
    if options.by == "offer" or not _lines(scope):
        return listing(scope, options, Change, names.replace(" offers", ""), [*order, "variant"])
    result = listing(scope, options, Change, names, order, _lines(scope))
    is_joined = scope.store.first(Change, [*scope.where(Change), Between("offers", 2)])
    remark = "A row for several offers shows the steepest change. Group by offer to see each."
    return replace(result, notes=[remark] if is_joined else [])


def _lines(scope: Scope) -> list[Condition]:
    """Holds for the changes that stand for a line. A line's first may be of another variant."""
    return [] if scope.filters.variants or scope.filters.main else [Between("offers", 1)]


def price_moves(scope: Scope) -> Result:
    """The steepest cuts and rises together, by the size of their percentage."""
    moved = scope.changed(changes=("price_changed",))
    ends = [changes(moved, Options(sort=key, limit=MAX_MOVES)) for key in ("percent", "-percent")]
    found = {tuple(row.values()): row for end in ends for row in end if row["percent"]}
    rows = sorted(found.values(), key=lambda row: -abs(row["percent"]))[:MAX_MOVES]
    return Result(ends[0].columns, rows, len(rows))


def change_counts(scope: Scope, *by: Group) -> Iterator[Row]:
    """A `count` of the rows of `changes` for each kind of `change`."""
    where = [*scope.where(Change), *_lines(scope)]
    return scope.store.aggregate(Change, where, [*by, "change"], COUNT)
