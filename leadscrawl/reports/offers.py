"""Each product's variants and sellers, with what they cost and when that was seen."""

from collections.abc import Iterator
from datetime import datetime

from leadscrawl.batches import batched
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import as_they_stood, is_stale, offer_order, offers_at
from leadscrawl.store.query import Is, Row

_COLUMNS: Columns = {
    **columns_of(CurrentOffer, "site country name seller variant"),
    "offers": "integer",
    **columns_of(CurrentOffer, "price regular_price currency availability price_seen_at"),
    "stale": "boolean",
    **columns_of(CurrentOffer, "doubt doubted_price url product snapshot"),
}
_STORED = [name for name in _COLUMNS if name not in ("offers", "stale")]
_ALIKE = ("seller", "price", "currency", "availability", "stale", "doubt", "doubted_price")
_SORTABLE = ("site", "name", "first_seen", "last_seen")


def offers(scope: Scope, options: Options) -> Result:
    """Paged by product. Unless it is by offer, a seller's variants on like terms are one row."""
    store, where = scope.store, scope.listed()
    order = options.order(_SORTABLE, "site", "name")

    def rows() -> Iterator[Row]:
        listed = store.scan(
            ListedProduct, where, order=order, limit=options.limit, offset=options.offset
        )
        for batch in batched((product.id for product in listed), BATCH):
            found = offers_at(scope, batch)
            for id in batch:
                own = [_row(one, scope.moment) for one in found.get(id, ()) if scope.admits(one)]
                yield from own if options.by == "offer" else _joined(own)

    total = store.count(ListedProduct, where)
    return Result(_COLUMNS, Streamed(rows), total, "products", sortable=_SORTABLE)


def offers_of(scope: Scope, product: str) -> Result:
    """Every offer that one product had had by the scope's end, those that had gone last."""
    stood = as_they_stood(scope, scope.store.scan(CurrentOffer, [Is("product", product)]))
    rows = [
        _row(one, scope.moment) | picked(one, ("main", "gone")) | {"key": one.id}
        for one in sorted(stood, key=lambda one: (one.gone, offer_order(one)))
    ]
    columns: Columns = {**_COLUMNS, **columns_of(CurrentOffer, "main gone"), "key": "keyword"}
    return Result(columns, rows, len(rows), "offers")


def _row(offer: CurrentOffer, moment: datetime) -> Row:
    figures = {"offers": 1, "stale": is_stale(offer, moment)}
    return dict.fromkeys(_COLUMNS) | picked(offer, _STORED) | figures


def _joined(rows: list[Row]) -> Iterator[Row]:
    alike: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        alike.setdefault(tuple(row[name] for name in _ALIKE), []).append(row)
    for first, *others in alike.values():
        yield first | {"offers": len(others) + 1, "variant": None} if others else first
