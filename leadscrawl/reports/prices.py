"""The lowest and highest price over time (D5.4 section 4.1.1)."""

from collections import defaultdict
from collections.abc import Iterator

from leadscrawl.batches import batched
from leadscrawl.records.answers import Listed
from leadscrawl.records.readings import Offer
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Between, In, Metric, Row

_PRICED = Between("price")
_RANGE = {"lowest": Metric("min", "price"), "highest": Metric("max", "price")}
_RANGE_COLUMNS: Columns = {"lowest": "money", "highest": "money", "currency": "keyword"}
_SORTABLE = ("site", "name", "price", "currency", "first_seen", "last_seen")


def prices(scope: Scope, options: Options) -> Result:
    """The lowest and highest price in each period."""
    return _of_products(scope, options) if options.by == "product" else _of_groups(scope, options)


def _of_products(scope: Scope, options: Options) -> Result:
    """Paged by product, so that a page holds whole histories."""
    store, where = scope.store, scope.where(Listed)
    order = options.order(_SORTABLE, "site", "name")
    columns = {
        **columns_of(Listed, "site name"),
        **options.period_column(),
        **_RANGE_COLUMNS,
        **columns_of(Offer, "url product"),
    }

    def rows() -> Iterator[Row]:
        listed = store.scan(Listed, where, order=order, limit=options.limit, offset=options.offset)
        for batch in batched(listed, BATCH):
            histories = _histories(scope, options, [product.id for product in batch])
            for product in batch:
                known = dict.fromkeys(columns) | picked(product, ("site", "name", "url", "product"))
                # A product that never showed a price still has its row.
                yield from (known | point for point in histories[product.id] or [{}])

    total = store.count(Listed, where)
    return Result(columns, Streamed(rows), total, "products", sortable=_SORTABLE)


def _histories(scope: Scope, options: Options, products: list[str]) -> dict[str, list[Row]]:
    where = [In("product", products), _PRICED, *scope.during("fetched_at")]
    by = ["product", *options.periods("fetched_at"), "currency"]
    histories = defaultdict(list)
    for point in scope.store.aggregate(Offer, where, by, _RANGE):
        histories[point["product"]].append(point)
    return histories


def _of_groups(scope: Scope, options: Options) -> Result:
    places = [] if options.by == "keyword" else [str(options.by)]
    by = [*places, *options.periods("fetched_at"), "currency"]
    metrics = _RANGE | {"mean": Metric("mean", "price"), "offers": Metric("count")}
    rows = [
        row | {"keyword": keyword, "mean": round(row["mean"], 2)}
        for keyword, part in scope.each_keyword()
        for row in scope.store.aggregate(Offer, [*part.where(Offer), _PRICED], by, metrics)
    ]
    columns: Columns = {
        **dict.fromkeys(["keyword", *places], "keyword"),
        **options.period_column(),
        **_RANGE_COLUMNS,
        "mean": "money",
        "offers": "integer",
    }
    return paged(columns, rows, options)
