"""Rows as the plain descriptions that `static/charts.js` draws."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from leadscrawl.reports.options import period_start
from leadscrawl.store.query import Row, Unit
from leadscrawl.web.panels import Tone
from leadscrawl.web.wording import COLOURS

Plot = dict[str, Any]
Format = Literal["count", "money", "sentiment"]

MAX_SERIES = COLOURS
MAX_PERIODS = 400  # the newest; more would be thinner than a pixel
MAX_BANDS = 14  # rows of a bar or bubble chart
MAX_NODES = 12  # at each depth of a flow; the smaller ones are drawn as one

_LOOKS = ("name", "shape", "tone", "site", "bold", "below")


@dataclass(frozen=True, slots=True)
class Point:
    """One value of a series, and the address of what lies behind it."""

    value: object
    link: str | None = None
    high: object = None  # where it stands for a range, from `value` up to this
    flag: str | None = None  # such as "Out of stock": the period is shaded
    sentiment: float | None = None


@dataclass
class Series:
    """A line, or a set of bars, with a name in the legend."""

    name: str
    points: dict[Any, Point] = field(default_factory=dict)  # by period, or by a bar's label
    shape: Literal["line", "step", "bar"] = "line"
    tone: Tone | None = None  # otherwise a colour that goes with its name
    site: str | None = None  # its label, if the series belongs to one: it takes that one's colour
    bold: bool = False
    below: bool = False  # counts in a lane of their own, under the others


def grouped(
    rows: Iterable[Row],
    name: Callable[[Row], str],
    point: Callable[[Row], Point],
    at: str = "period",
    **look: Any,
) -> list[Series]:
    """A series for each `name` among the rows, with a point at each row's value of `at`."""
    series: dict[str, Series] = {}
    for row in rows:
        series.setdefault(name(row), Series(name(row), **look)).points[row[at]] = point(row)
    return list(series.values())


def largest(series: Sequence[Series], count: int = MAX_SERIES) -> list[Series]:
    """The series with the greatest sums, the greatest first."""
    return sorted(series, key=_total, reverse=True)[:count]


def with_others(series: Sequence[Series]) -> list[Series]:
    """The largest series, and the rest as one, so that stacked counts keep their sum."""
    ranked = largest(series, len(series))
    if len(ranked) <= MAX_SERIES:
        return ranked
    rest: Counter[Any] = Counter()
    for other in ranked[MAX_SERIES - 1 :]:
        rest.update({at: point.value for at, point in other.points.items()})
    points = {at: Point(value) for at, value in rest.items()}
    return [*ranked[: MAX_SERIES - 1], Series("Others", points, "bar", "plain")]


def timeline(
    series: Sequence[Series],
    unit: Unit,
    format: Format = "count",
    currency: str | None = None,
    kind: Literal["timeline", "bubbles"] = "timeline",
    covering: Iterable[datetime] = (),
) -> Plot | None:
    """Series over every period from their first, or that of `covering`, to the last."""
    known = {period for one in series for period in one.points}
    if not known:
        return None
    shown = {*known, *covering}
    periods, first = _periods_back(max(shown), min(shown), unit), min(shown)
    if max(known) < periods[-1]:  # all of it is so old that the chart would be empty
        periods = _periods_back(max(known), first, unit)
    about = {"unit": unit, "format": format, "currency": currency, "cut": periods[-1] > first}
    return _plot(kind, series, periods[::-1]) | about


def _periods_back(last: datetime, first: datetime, unit: Unit) -> list[datetime]:
    periods = [last]
    while periods[-1] > first and len(periods) < MAX_PERIODS:
        periods.append(period_start(periods[-1] - timedelta(seconds=1), unit))
    return periods


def bars(series: Sequence[Series], most: int | None = None) -> Plot | None:
    """Horizontal stacked bars, the longest first. `most` gives paired charts one scale."""
    totals: Counter[str] = Counter()
    for one in series:
        totals.update({label: point.value for label, point in one.points.items()})
    labels = [label for label, _ in totals.most_common(MAX_BANDS)]
    return _plot("bars", series, labels) | {"format": "count", "most": most} if labels else None


def flow(edges: Iterable[Row], label: Callable[[str], str]) -> Plot | None:
    """From the rows of `paths`. A group is a node of its own at each depth."""
    edges = list(edges)
    sizes: dict[int, Counter[str]] = defaultdict(Counter)
    for edge in edges:
        sizes[edge["depth"]][edge["source"]] += edge["links"]
        sizes[edge["depth"] - 1][edge["target"]] += edge["links"]
    named = {(d, name) for d, size in sizes.items() for name, _ in size.most_common(MAX_NODES)}
    nodes: dict[tuple[int, str | None], int] = {}

    def node(depth: int, name: str) -> int:
        return nodes.setdefault((depth, name if (depth, name) in named else None), len(nodes))

    links: Counter[tuple[int, int]] = Counter()
    for edge in edges:
        ends = node(edge["depth"], edge["source"]), node(edge["depth"] - 1, edge["target"])
        links[ends] += edge["links"]
    if not links:
        return None
    return {
        "kind": "flow",
        "nodes": [{"name": label(n) if n else "Others", "depth": depth} for depth, n in nodes],
        "links": [{"source": s, "target": t, "value": value} for (s, t), value in links.items()],
    }


def _plot(kind: str, series: Sequence[Series], labels: Sequence[str | datetime]) -> Plot:
    return {
        "kind": kind,
        "labels": labels,
        "series": [
            {
                **{name: getattr(one, name) for name in _LOOKS},
                "points": [_sparse(one.points.get(label)) for label in labels],
            }
            for one in series
        ],
    }


def _sparse(point: Point | None) -> dict[str, Any] | None:
    if point is None:
        return None
    return {name: value for name, value in asdict(point).items() if value is not None}


def _total(series: Series) -> Any:
    values: list[Any] = [point.value or 0 for point in series.points.values()]
    return sum(values)
