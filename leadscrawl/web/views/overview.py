"""What is new: the overview."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from leadscrawl.clock import now
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import ListedProduct
from leadscrawl.reports.listing import change_counts, price_moves
from leadscrawl.reports.options import period_start
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Is, Metric
from leadscrawl.web import plots, wording
from leadscrawl.web.panels import (
    Chart,
    EmptyState,
    KeyFigure,
    Table,
    Tiles,
    Tone,
    View,
    ViewLink,
    result_source,
    switch,
)
from leadscrawl.web.review import holds
from leadscrawl.web.view_request import ViewRequest
from leadscrawl.web.views import alerts, changes, empty_states, reception, sites

MOVES_DAYS = 7  # a single day's moves are often too few to rank
TREND_DAYS = 30
SHORT_LIST = 6

_DAYS = {"1": "Since yesterday", "7": "7 days", "30": "30 days"}


def overview(ask: ViewRequest) -> View:
    # Its panels have periods of their own.
    """What changed lately, with alerts and the sites that need attention."""
    ask = ask.without("since", "until")
    days = int(ask.chosen("days", _DAYS))
    recent, moving = _last(ask, days), _last(ask, max(days, MOVES_DAYS))
    (crawls,) = ask.store.aggregate(Run, (), (), {"last": Metric("max", "started_at")})
    last = (
        f"The last crawl began on {wording.moment(crawls['last'])} UTC." if crawls["last"] else ""
    )
    calm = EmptyState(
        "Nothing changed",
        "Changes show from a shop's second crawl on.",
        link=ViewLink("See the prices", ask.to("/prices")),
    )
    panels = [
        Tiles(
            id="figures",
            title="What changed",
            figures=_figures(ask, _start(days)),
            switches=[switch(ask, "days", _DAYS)],
        ),
        Table(
            id="moves",
            title="Biggest price moves",
            about=f"In the last {max(days, MOVES_DAYS)} days",
            source=result_source(price_moves(moving)),
            columns="name site price percent snapshot",
            size=SHORT_LIST,
            width="wide",
            empty=replace(calm, title="No price has moved"),
        ),
        Table(
            id="alerts",
            title="Alerts",
            source=alerts.alert_source(ask),
            columns="",
            layout="alerts",
            size=3,
            width="narrow",
            more=ViewLink("All alerts", ask.to("/alerts")),
            empty=alerts.no_alerts(ask),
        ),
        _trend(ask),
        sites.needing_attention(ask),
        Table(
            id="changes",
            title="Latest changes",
            about=_DAYS["1"] if days == 1 else f"In the last {days} days",
            source=ask.source("changes", recent),
            columns=changes.COLUMNS,
            size=10,
            more=ViewLink("All changes", ask.to("/changes")),
            empty=calm,
        ),
    ]
    return View(
        title="Overview",
        about=f"{_watching(ask)} {last}",
        panels=panels,
        warnings=holds.warnings(ask),
        empty=None if last else empty_states.NO_CRAWL,
    )


def _watching(ask: ViewRequest) -> str:
    listed = ask.store.count(ListedProduct, [Is("gone", False)])
    counts = {"site": len(ask.sites), "product": listed, "keyword": len(ask.whole.watched)}
    sites, products, keywords = (wording.counted(n, what) for what, n in counts.items())
    return f"Watching {sites}, {products} and {keywords}."


def _start(days: int) -> datetime:
    return period_start(now() - timedelta(days=days), "day")


def _last(ask: ViewRequest, days: int) -> Scope:
    return ask.scope.changed(since=_start(days))


def _figures(ask: ViewRequest, start: datetime) -> list[KeyFigure]:
    """Each beside that of the period before, which is as long."""
    counts = _counts(ask, start, None)
    before = _counts(ask, start - (now() - start), start)

    def figure(label: str, tone: Tone, icon: str, path: str, **query: object) -> KeyFigure:
        href = ask.to(path, since=f"{start:%Y-%m-%d}", **query)
        note = f"{before[label]:,} in the period before"
        return KeyFigure(label, counts[label], note, href, tone, icon)

    def moves(label: str, tone: Tone, icon: str, direction: str) -> KeyFigure:
        query = {"direction": direction, "changes.sort": "-" * (direction == "rise") + "percent"}
        return figure(label, tone, icon, "/changes", **query)

    return [
        moves("Price cuts", "good", "down", "cut"),
        moves("Price rises", "bad", "up", "rise"),
        figure("Appeared", "accent", "plus", "/changes", change=["appeared", "reappeared"]),
        figure("Disappeared", "plain", "minus", "/changes", change="disappeared"),
        figure("Sold out", "warn", "box", "/changes", change="sold_out"),
        figure("Mentions", "accent", "speech", "/reception/snippets"),
    ]


def _counts(ask: ViewRequest, since: datetime, until: datetime | None) -> dict[str, int]:
    scope = ask.scope.changed(since=since, until=until)
    kinds = Counter({row["change"]: row["count"] for row in change_counts(scope)})
    cuts, rises = (
        sum(row["count"] for row in change_counts(scope.changed(direction=direction)))
        for direction in ("cut", "rise")
    )
    return {
        "Price cuts": cuts,
        "Price rises": rises,
        "Appeared": kinds["appeared"] + kinds["reappeared"],
        "Disappeared": kinds["disappeared"],
        "Sold out": kinds["sold_out"],
        "Mentions": ask.store.count(Mention, scope.where(Mention)),
    }


def _trend(ask: ViewRequest) -> Chart:
    rows = ask.report("mentions", _last(ask, TREND_DAYS), by="keyword", period="day")
    return Chart(
        id="trend",
        title="Mentions",
        about=f"In articles, comments and reviews of the last {TREND_DAYS} days",
        plot=plots.timeline(
            reception.counts(ask, list(rows), "day"),
            "day",
            covering=[_start(TREND_DAYS), _start(0)],
        ),
        width="wide",
        more=ViewLink("Reception", ask.to("/reception")),
        empty=empty_states.no_mentions(ask)
        or EmptyState("No recent mentions", "Reception has older ones."),
    )
