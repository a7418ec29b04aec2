"""`aggregate` as composite aggregations, which page through any number of groups."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any

from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money
from leadscrawl.store.query import Group, Metric, Period, Row, metric_type

Search = Callable[[dict[str, Any]], dict[str, Any]]  # from aggregations to the server's answer
Bucket = dict[str, Any]

PAGE_BUCKETS = 5000  # well under the servers' limit of 65,535
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def aggregate(
    search: Search, kind: type[Record], by: Sequence[Group], metrics: Mapping[str, Metric]
) -> Iterator[Row]:
    names = {name: f"m{place}" for place, name in enumerate(metrics)}
    measures = {
        names[name]: {"value_count" if m.function == "count" else "stats": {"field": m.field}}
        for name, m in metrics.items()
        if m.field and m.function != "distinct"
    }
    distinct = {
        name: _DistinctCounts(search, by, metric.field)
        for name, metric in metrics.items()
        if metric.field and metric.function == "distinct"
    }
    for bucket in _buckets(search, by, measures):
        key = _key(bucket, len(by))
        row: Row = {}
        for group, value in zip(by, key, strict=True):
            is_period = isinstance(group, Period)
            type_ = "time" if isinstance(group, Period) else columns(kind)[group]
            row["period" if is_period else str(group)] = _value(type_, value)
        for name, metric in metrics.items():
            if name in distinct:
                row[name] = distinct[name].of(key)
            elif metric.field is None:
                row[name] = bucket["doc_count"]
            else:
                row[name] = _measure(metric, metric_type(kind, metric), bucket[names[name]])
        yield row


class _DistinctCounts:
    """Counted from a finer grouping, because the servers' `cardinality` is an estimate."""

    def __init__(self, search: Search, by: Sequence[Group], field: str) -> None:
        finer = _buckets(search, [*by, field], {})
        self._counts = (
            (key, sum(_key(bucket, len(by) + 1)[-1] is not None for bucket in buckets))
            for key, buckets in groupby(finer, lambda bucket: _key(bucket, len(by)))
        )
        self._ahead: dict[tuple[Any, ...], int] = {}

    def of(self, key: tuple[Any, ...]) -> int:
        # Both groupings come in one order, unless a write between their requests added a group.
        while key not in self._ahead and (counted := next(self._counts, None)):
            self._ahead[counted[0]] = counted[1]
        return self._ahead.pop(key, 0)


def _buckets(search: Search, by: Sequence[Group], measures: dict[str, Any]) -> Iterator[Bucket]:
    if not by:
        yield search({"all": {"filter": {"match_all": {}}, "aggs": measures}})["all"]
        return
    composite: dict[str, Any] = {
        "size": PAGE_BUCKETS,
        "sources": [{f"g{place}": _source(group)} for place, group in enumerate(by)],
    }
    while True:
        page = search({"groups": {"composite": composite, "aggs": measures}})["groups"]
        yield from page["buckets"]
        if len(page["buckets"]) < PAGE_BUCKETS:
            return
        composite = composite | {"after": page["after_key"]}


def _source(group: Group) -> dict[str, Any]:
    if isinstance(group, Period):
        histogram = {"field": group.field, "calendar_interval": group.unit, "missing_bucket": True}
        return {"date_histogram": histogram}
    return {"terms": {"field": group, "missing_bucket": True}}


def _key(bucket: Bucket, length: int) -> tuple[Any, ...]:
    return tuple(bucket["key"][f"g{place}"] for place in range(length))


def _measure(metric: Metric, type_: ColumnType, result: dict[str, Any]) -> Any:
    if metric.function == "count":
        return result["value"]
    if not result["count"]:
        return None
    if metric.function == "mean" and type_ == "money":
        # From the exact sum, so that it rounds as on SQLite.
        units = round(result["sum"] * 10**MONEY_PLACES) / result["count"]
        return money(Decimal(units).scaleb(-MONEY_PLACES))
    return _value(type_, result["avg" if metric.function == "mean" else metric.function])


def _value(type_: ColumnType, value: Any) -> Any:
    if value is None:
        return None
    if type_ == "time":
        return _EPOCH + timedelta(milliseconds=int(value))
    if type_ == "money":
        return money(Decimal(value))
    return int(value) if type_ == "integer" else value
