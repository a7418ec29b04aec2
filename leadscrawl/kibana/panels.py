"""What a dashboard shows, apart from how Kibana spells it."""

from dataclasses import dataclass
from typing import Literal

from leadscrawl.records.base import Record

Chart = Literal["line", "bar_stacked", "bar_horizontal_stacked", "pie", "treemap", "table"]
Operation = Literal["count", "unique_count", "min", "max", "sum", "average", "last_value"]


@dataclass(frozen=True, slots=True)
class Top:
    """The first values of a field, or of several together: by the panel's count, or by name."""

    label: str
    fields: tuple[str, ...]
    size: int = 20


@dataclass(frozen=True, slots=True)
class Each:
    """Periods of the data view's time field."""

    label: str
    interval: Literal["d", "w"]


@dataclass(frozen=True, slots=True)
class Measure:
    """One figure for each group of a panel."""

    label: str
    operation: Operation
    field: str | None = None  # None counts records
    percent: bool = False  # a share, shown as a percentage


@dataclass(frozen=True, slots=True)
class LensPanel:
    """A line or bar chart has its first group on the axis, and a series for each of the second."""

    title: str
    chart: Chart
    kind: type[Record]
    groups: tuple[Top | Each, ...]
    figures: tuple[Measure, ...]
    query: str = ""  # in Kibana's query language
    wide: bool = False


@dataclass(frozen=True, slots=True)
class Dashboard:
    """Kibana applies a control to every panel, so each panel's records need its field."""

    name: str
    title: str
    description: str
    controls: dict[str, str]  # field: label
    panels: tuple[LensPanel, ...]
    since: str = "now-30d/d"
