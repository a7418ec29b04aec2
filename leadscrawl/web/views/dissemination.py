"""How many matching products each shop lists over time (D5.4 section 4.1.2)."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime
from itertools import pairwise

from leadscrawl.records.offers import Change
from leadscrawl.store.query import COUNT, Period, Row, Unit
from leadscrawl.web import plots, wording
from leadscrawl.web.panels import Chart, EmptyState, Table, View, result_source, rows_source, switch
from leadscrawl.web.plots import Point, Series
from leadscrawl.web.view_request import PERIODS, ViewRequest
from leadscrawl.web.views import empty_states
from leadscrawl.web.views.changes import WHOLE_PRODUCT, each_change

_GROUPS = {"site": "Shop", "country": "Country"}
_COMING_AND_GOING = ("appeared", "reappeared", "disappeared")


def dissemination(ask: ViewRequest) -> View:
    """The products that each shop or country lists, and those that came and went."""
    unit, by = ask.unit(), ask.chosen("by", _GROUPS)
    result = ask.report("assortment", by=by, period=unit)
    rows = list(result)

    def place(row: Row) -> str:
        return ask.label(row["site"]) if by == "site" else wording.country(row["country"])

    newest = _newest(rows)
    moving = ask.scope.changed(changes=_COMING_AND_GOING)
    steady = EmptyState("Nothing came or went", "That shows from a shop's second crawl on.")
    panels = [
        Chart(
            id="listed",
            title="Products listed",
            about="At the end of each period. A blocked or cut-short crawl causes no dip.",
            plot=plots.timeline(plots.with_others(_listed(ask, rows, unit, by, place)), unit),
            switches=[switch(ask, "by", _GROUPS), switch(ask, "period", PERIODS)],
        ),
        Chart(
            id="newest",
            title=f"By {_GROUPS[by].lower()}",
            about="At the last crawl of the period.",
            plot=plots.bars(_shares(ask, newest, by, place)),
            width="half",
        ),
        Chart(
            id="flows",
            title="Appearances and disappearances",
            about="A shop's first crawl is its baseline, and does not count.",
            plot=plots.timeline(_flows(ask, unit), unit, covering=[row["period"] for row in rows]),
            width="half",
            empty=steady,
        ),
        Table(
            id="assortment",
            title="Shops" if by == "site" else "Countries",
            about="Added includes what the first crawl found.",
            source=rows_source(result.columns, newest, "-products"),
            columns="site country keyword products listings added removed first_seen last_seen",
            headings={"site": "Shop"},
        ),
        Table(
            id="periods",
            title=f"Each {unit}",
            source=result_source(result, "-period"),
            columns="period site country keyword products listings added removed",
            headings={"site": "Shop", "period": PERIODS[unit]},
            size=10,
        ),
        Table(
            id="events",
            title="What came and went",
            source=each_change(moving, [WHOLE_PRODUCT]),
            columns="name site country change price time snapshot",
            headings={"site": "Shop"},
            size=10,
            empty=steady,
        ),
    ]
    about = "How many matching products each shop lists. Give several keywords to compare brands."
    return View(
        title="Dissemination", about=about, panels=panels, empty=empty_states.no_products(ask)
    )


def _newest(rows: list[Row]) -> list[Row]:
    """Each place's last row, with what was added and removed over all periods."""
    places = defaultdict(list)
    for row in rows:
        places[row["keyword"], row["country"], row.get("site")].append(row)
    return [
        periods[-1] | {name: sum(row[name] for row in periods) for name in ("added", "removed")}
        for periods in places.values()
    ]


def _listed(
    ask: ViewRequest, rows: list[Row], unit: Unit, by: str, place: Callable[[Row], str]
) -> list[Series]:
    sections = Counter(site for site, _ in {(row.get("site"), row["country"]) for row in rows})

    def name(row: Row) -> str:
        section = row["country"] if by == "site" and sections[row["site"]] > 1 else None
        return " · ".join(filter(None, (place(row), section, row["keyword"])))

    def point(row: Row) -> Point:
        narrowed = {name: row.get(name) or ask.all(name) for name in ("site", "country", "keyword")}
        until = ask.during(row["period"], unit)["until"]
        return Point(
            row["products"], ask.to("/prices", **narrowed, only="listed", since=None, until=until)
        )

    series = plots.grouped(rows, name, point, shape="bar")
    shops = {name(row): ask.label(row["site"]) for row in rows if by == "site"}
    periods = sorted({row["period"] for row in rows})
    for one in series:  # a shop that was not crawled still lists what it listed
        one.site = shops.get(one.name)
        for before, period in pairwise(periods):
            if before in one.points:
                one.points.setdefault(period, one.points[before])
    return series


def _shares(
    ask: ViewRequest, newest: list[Row], by: str, place: Callable[[Row], str]
) -> list[Series]:
    totals: Counter[tuple[str | None, str, str | None]] = Counter()
    for row in newest:
        totals[row["keyword"], place(row), row[by]] += row["products"]
    series: dict[str | None, Series] = {}
    for (keyword, label, value), total in totals.items():
        one = series.setdefault(keyword, Series(keyword or "Products", shape="bar"))
        one.points[label] = Point(
            total, ask.to("/prices", keyword=keyword, only="listed", since=None, **{by: value})
        )
    return list(series.values())


def _flows(ask: ViewRequest, unit: Unit) -> list[Series]:
    came, went = Series("Appeared", {}, "bar", "good"), Series("Disappeared", {}, "bar", "bad")
    counts: dict[datetime, Counter[str]] = defaultdict(Counter)
    where = [*ask.scope.changed(changes=_COMING_AND_GOING).where(Change), WHOLE_PRODUCT]
    for row in ask.store.aggregate(Change, where, [Period("time", unit), "change"], COUNT):
        counts[row["period"]][row["change"]] = row["count"]
    for period, count in counts.items():
        during = ask.during(period, unit) | {"whole": "yes"}
        if new := count["appeared"] + count["reappeared"]:
            behind = ask.to("/changes", change=["appeared", "reappeared"], **during)
            came.points[period] = Point(new, behind)
        if gone := count["disappeared"]:
            went.points[period] = Point(-gone, ask.to("/changes", change="disappeared", **during))
    return [came, went]
