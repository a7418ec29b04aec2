"""The conditions, groups and metrics that both stores understand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from leadscrawl.records.base import ColumnType, Record, columns


class Condition:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Is(Condition):
    """Equal to the value. None asks for a missing value; a list field need only contain it."""

    field: str
    value: object


@dataclass(frozen=True, slots=True)
class In(Condition):
    field: str
    values: Collection[object]


@dataclass(frozen=True, slots=True)
class Between(Condition):
    """From `start` up to, but without, `end`. Either may be open."""

    field: str
    start: object = None
    end: object = None


@dataclass(frozen=True, slots=True)
class Words(Condition):
    """Each of the words occurs in the record's searchable fields, whatever its case or accents.

    Words in double quotes must stand next to each other.
    """

    text: str


@dataclass(frozen=True, slots=True)
class Not(Condition):
    """Also holds for a record that lacks the field."""

    condition: Condition


@dataclass(frozen=True, slots=True)
class AnyOf(Condition):
    conditions: Sequence[Condition]


Where = Sequence[Condition]  # all must hold
Unit = Literal["hour", "day", "week", "month"]


@dataclass(frozen=True, slots=True)
class Period:
    """Groups a time field by the UTC start of its period, under the key "period".

    Weeks start on Monday.
    """

    field: str
    unit: Unit


@dataclass(frozen=True, slots=True)
class Metric:
    """Missing values are left out. `count` without a field counts records; `distinct` is exact.

    `min` and `max` take numbers, money and times; `sum` and `mean` numbers and money.
    """

    function: Literal["count", "distinct", "min", "max", "sum", "mean"]
    field: str | None = None


COUNT = {"count": Metric("count")}  # the metrics of a plain count
Group = str | Period  # a list field gives a group for each member
Row = dict[str, Any]


def metric_type(kind: type[Record], metric: Metric) -> ColumnType:
    if metric.field is None or metric.function in ("count", "distinct"):
        return "integer"
    measured = columns(kind)[metric.field]
    return "float" if metric.function == "mean" and measured != "money" else measured
