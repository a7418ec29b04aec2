"""Reports that list records as they are, sorted and paged by the store."""

from collections.abc import Iterator, Sequence

from leadscrawl.records.base import Record
from leadscrawl.records.offers import Change
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import IDS, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import COUNT, Group, Row, Where

MAX_MOVES = 60  # beyond them, the list of changes can be sorted


def listing(
    scope: Scope,
    options: Options,
    kind: type[Record],
    names: str,
    order: Sequence[str],
    also: Where = (),
) -> Result:
    columns = columns_of(kind, names)
    sortable = [name for name, type_ in columns.items() if type_ != "text" and name not in IDS]
    where, keys = [*scope.where(kind), *also], options.order(sortable, *order)
    store, limit, offset = scope.store, options.limit, options.offset
    rows = Streamed(
        lambda: (
            picked(record, columns)
            for record in store.scan(kind, where, order=keys, limit=limit, offset=offset)
        )
    )
    return Result(columns, rows, store.count(kind, where), kind.table, sortable=sortable)


def changes(scope: Scope, options: Options) -> Result:
    """What appeared, disappeared, sold out or changed its price, newest first."""
    names = "time change site country name old_price price currency percent url product snapshot"
    return listing(scope, options, Change, names, ["-time", "site", "name"])


def price_moves(scope: Scope) -> Result:
    """The steepest cuts and rises together, by the size of their percentage."""
    moved = scope.changed(changes=("price_changed",))
    ends = [changes(moved, Options(sort=key, limit=MAX_MOVES)) for key in ("percent", "-percent")]
    found = {(row["product"], row["time"]): row for end in ends for row in end if row["percent"]}
    rows = sorted(found.values(), key=lambda row: -abs(row["percent"]))[:MAX_MOVES]
    return Result(ends[0].columns, rows, len(rows))


def change_counts(scope: Scope, *by: Group) -> Iterator[Row]:
    """A `count` for each kind of `change`."""
    return scope.store.aggregate(Change, scope.where(Change), [*by, "change"], COUNT)
