"""Reports that list records as they are, sorted and paged by the store."""

from collections.abc import Sequence

from leadscrawl.records.answers import Change
from leadscrawl.records.base import Record
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import IDS, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Where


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
