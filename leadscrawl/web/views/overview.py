"""What is new: the overview, and the full lists of changes and alerts."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from leadscrawl.clock import now
from leadscrawl.records.answers import Alert, Change
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Mention
from leadscrawl.reports.listing import change_counts, listing, price_moves
from leadscrawl.reports.options import period_start
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Between, Metric
from leadscrawl.web import plots, wording
from leadscrawl.web.ask import Ask, Source
from leadscrawl.web.panels import (
    Chart,
    Empty,
    Figure,
    Link,
    Table,
    Tiles,
    View,
    result_source,
    switch,
)
from leadscrawl.web.views import empty, reception, sites

MOVES_DAYS = 7  # a single day's moves are often too few to rank
TREND_DAYS = 30
SHORT_LIST = 6

_DAYS = {"1": "Since yesterday", "7": "7 days", "30": "30 days"}
_CHANGES = "name site change price percent time snapshot"
_NO_ALERTS = Empty(
    "No alerts",
    "Rules in the project file raise them after each crawl, such as for a price cut of 20%.",
)


def overview(ask: Ask) -> View:
    days = int(ask.chosen("days", _DAYS))
    recent, moving = _last(ask, days), _last(ask, max(days, MOVES_DAYS))
    (crawls,) = ask.store.aggregate(Run, (), (), {"last": Metric("max", "started_at")})
    last = (
        f"The last crawl began on {wording.moment(crawls['last'])} UTC." if crawls["last"] else ""
    )
    calm = Empty("Nothing changed", f"{last} Changes show from a site's second crawl on.")
    panels = [
        Tiles(
            id="figures",
            title="What changed",
            figures=_figures(ask, recent),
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
        sites.needing_attention(ask),
        _trend(ask),
        Table(
            id="alerts",
            title="Alerts",
            source=_alerts(ask.scope),
            columns="",
            layout="alerts",
            size=4,
            width="narrow",
            more=Link("All alerts", ask.to("/alerts")),
            empty=_NO_ALERTS,
        ),
        Table(
            id="changes",
            title="Latest changes",
            about=_DAYS["1"] if days == 1 else f"In the last {days} days",
            source=ask.source("changes", recent),
            columns=_CHANGES,
            size=10,
            more=Link("All changes", ask.to("/changes")),
            empty=calm,
        ),
    ]
    return View(title="Overview", about=last, panels=panels, empty=None if last else empty.NO_CRAWL)


def changes(ask: Ask) -> View:
    advice = "Changes show from a site's second crawl on. Widen the period, or take a filter away."
    table = Table(
        id="changes",
        title="Changes",
        source=ask.source("changes"),
        columns=_CHANGES,
        empty=Empty("No changes", advice),
    )
    about = "What appeared, disappeared, sold out or changed its price."
    return View(title="Changes", about=about, panels=[table], empty=empty.no_products(ask))


def alerts(ask: Ask) -> View:
    source = _alerts(ask.scope)
    table = Table(
        id="alerts", title="Alerts", source=source, columns="", layout="alerts", empty=_NO_ALERTS
    )
    return View(title="Alerts", about="What the project's rules have found.", panels=[table])


def _last(ask: Ask, days: int) -> Scope:
    return ask.scope.changed(since=period_start(now() - timedelta(days=days), "day"), until=None)


def _alerts(scope: Scope) -> Source:
    """An alert knows its site and time, and nothing that the other filters ask for."""
    scope = scope.changed(keywords=(), countries=(), languages=(), tags=())
    names = "time rule title message site keyword url product"
    return lambda paging: listing(scope, paging, Alert, names, ["-time"])


def _figures(ask: Ask, scope: Scope) -> list[Figure]:
    store, where = ask.store, scope.where(Change)
    kinds = Counter({r["change"]: r["count"] for r in change_counts(scope)})
    cuts = store.count(Change, [*where, Between("percent", None, 0)])
    mentioned = scope.where(Mention)
    negative = store.count(Mention, scope.changed(polarities=("negative",)).where(Mention))
    start = scope.filters.since
    period = {"since": f"{start:%Y-%m-%d}", "until": None}

    def to(*change: str, sort: str | None = None) -> str:
        return ask.to("/changes", change=change, **period, **{"changes.sort": sort})

    listed, rises = kinds["appeared"] + kinds["reappeared"], kinds["price_changed"] - cuts
    return [
        Figure("Price cuts", cuts, "", to("price_changed", sort="percent"), "good", "down"),
        Figure("Price rises", rises, "", to("price_changed", sort="-percent"), "bad", "up"),
        Figure(
            "Appeared",
            listed,
            f"{kinds['reappeared']:,} came back" if kinds["reappeared"] else "",
            to("appeared", "reappeared"),
            "accent",
            "plus",
        ),
        Figure("Disappeared", kinds["disappeared"], "", to("disappeared"), "plain", "minus"),
        Figure(
            "Sold out",
            kinds["sold_out"],
            f"{kinds['restocked']:,} restocked" if kinds["restocked"] else "",
            to("sold_out", "restocked"),
            "warn",
            "box",
        ),
        Figure(
            "Mentions",
            store.count(Mention, mentioned),
            f"{negative:,} negative" if negative else "",
            ask.to("/reception/snippets", **period),
            "accent",
            "speech",
        ),
    ]


def _trend(ask: Ask) -> Chart:
    rows = ask.report("mentions", _last(ask, TREND_DAYS), by="keyword", period="day")
    quiet = empty.no_mentions(ask)
    return Chart(
        id="trend",
        title="Mentions",
        about=f"Each day of the last {TREND_DAYS}",
        plot=plots.timeline(reception.counts(ask, list(rows), "day"), "day"),
        width="wide",
        more=Link("Reception", ask.to("/reception")),
        empty=quiet if quiet.command else Empty("No recent mentions", "Reception has older ones."),
    )
