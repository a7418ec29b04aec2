"""Who writes about a keyword, how kindly and in which words (D5.4 section 4.1.3)."""

from collections import Counter
from datetime import timedelta

from leadscrawl.records.mentions import Mention
from leadscrawl.reports.mentions import regrouped
from leadscrawl.store.query import Metric, Row, Unit
from leadscrawl.web import plots
from leadscrawl.web.panels import (
    NO_MATCH,
    Chart,
    EmptyState,
    Table,
    View,
    result_source,
    rows_source,
    switch,
)
from leadscrawl.web.plots import MAX_BANDS, Point, Series
from leadscrawl.web.view_request import PERIODS, ViewRequest
from leadscrawl.web.views.empty_states import no_mentions

MAX_WEEKS = timedelta(weeks=78)  # a blog's archive spans years, whose weeks would be hairlines
CHARTED_KEYWORDS = 4  # whose words are drawn; the table has the others'

_NO_WORDS = EmptyState("No describing words", "The mentions have none. Read them under Snippets.")
_SNIPPETS = "/reception/snippets"


def trend(ask: ViewRequest) -> View:
    """Mentions and their sentiment over time, by keyword and site."""
    unit = ask.unit(_usual_unit(ask))
    result = ask.report("mentions", by="site", period=unit)
    rows = list(result)
    in_time, voices = regrouped(rows, "period"), regrouped(rows)
    voice_columns = {n: t for n, t in result.columns.items() if n not in ("period", "site")}
    moods = plots.grouped(
        (row for row in in_time if row["sentiment"] is not None),
        lambda row: row["keyword"],
        lambda row: Point(row["sentiment"], _behind(ask, row, unit)),
    )
    counted = counts(ask, in_time, unit)
    order = [one.name for one in counted]
    moods = sorted((one for one in moods if one.name in order), key=lambda s: order.index(s.name))
    span = [*ask.periods_until_now(unit), *(row["period"] for row in in_time)]
    panels = [
        Chart(
            id="counts",
            title="Mentions",
            about="Click a bar to read the mentions behind it.",
            plot=plots.timeline(counted, unit, covering=span),
            switches=[switch(ask, "period", PERIODS, unit)],
            width="half",
        ),
        Chart(
            id="sentiment",
            title="Sentiment",
            about="The mean toward each keyword, from −1 to +1.",
            plot=plots.timeline(moods, unit, "sentiment", covering=span),
            width="half",
        ),
        Table(
            id="voice",
            title="Share of voice",
            source=rows_source(voice_columns, voices, "-mentions"),
            columns="keyword share mentions sentiment positive negative",
            size=10,
        ),
        Chart(
            id="sites",
            title="By site and keyword",
            about="Size is the number of mentions, and colour their sentiment.",
            plot=plots.timeline(_bubbles(ask, rows, unit), unit, kind="bubbles", covering=span),
        ),
        Table(
            id="mentions",
            title=f"Each {unit}, site and keyword",
            source=result_source(result),
            columns="period site keyword mentions share sentiment positive negative",
            headings={"period": PERIODS[unit], "share": "Share on the site"},
            row_link=lambda row: _behind(ask, row, unit),
            size=15,
        ),
    ]
    about = "Who writes about the watched keywords, how often and how kindly."
    return View(title="Reception", about=about, panels=panels, empty=no_mentions(ask))


def words(ask: ViewRequest) -> View:
    """The words that describe each keyword."""
    result = ask.report("words")
    rows = list(result)

    def behind(row: Row) -> str:
        return ask.to(_SNIPPETS, keyword=row["keyword"], word=row["word"])

    series = plots.grouped(
        rows,
        lambda row: row["keyword"],
        lambda row: Point(row["mentions"], behind(row), sentiment=row["sentiment"]),
        at="word",
        shape="bar",
    )
    drawn = plots.largest(series, CHARTED_KEYWORDS)
    charts = [
        Chart(
            id=f"chart-{number}",
            title=one.name,
            about="Mentions with each word. Colour is their sentiment.",
            plot=plots.bars([one], most=max(row["mentions"] for row in rows)),
            width="full" if number == 1 and len(drawn) % 2 else "half",
        )
        for number, one in enumerate(drawn, 1)
    ]
    table = Table(
        id="words",
        title="All describing words",
        source=result_source(result),
        columns="word keyword mentions sentiment",
        row_link=behind,
        empty=no_mentions(ask) or _NO_WORDS,
    )
    return View(
        title="Reception", about="The words that describe each keyword.", panels=[*charts, table]
    )


def snippets(ask: ViewRequest) -> View:
    """The mentions themselves."""
    table = Table(
        id="snippets",
        title="Mentions",
        source=ask.source("snippets"),
        columns="time relevance sentiment",
        layout="snippets",
        size=20,
        empty=no_mentions(ask) or NO_MATCH,
    )
    return View(title="Reception", about="Each mention, with the text around it.", panels=[table])


def stories(ask: ViewRequest) -> View:
    """Each story once, however many sites ran it, and how each own product is received."""
    panels = [
        Table(
            id="stories",
            title="Stories",
            about="An article and its syndicated copies are one story.",
            source=ask.source("stories"),
            columns="title keyword polarity copies time",
            headings={"title": "First article"},
            size=15,
            empty=no_mentions(ask) or EmptyState("No stories", "No article names a keyword."),
        ),
        Table(
            id="products",
            title="By product",
            about="The mentions that name a product of your catalogue.",
            source=ask.source("reception"),
            columns="name mentions sentiment positive negative",
            macros={"name": "strong"},
            size=10,
            empty=EmptyState("No mention names a product of your catalogue"),
        ),
    ]
    return View(title="Reception", about="What is told, and of which product.", panels=panels)


def counts(ask: ViewRequest, rows: list[Row], unit: Unit) -> list[Series]:
    """Stacked bars, from a row for each period and keyword."""
    series = plots.grouped(
        rows,
        lambda row: row["keyword"],
        lambda row: Point(row["mentions"], _behind(ask, row, unit)),
        shape="bar",
    )
    return plots.with_others(series)


def _usual_unit(ask: ViewRequest) -> Unit:
    ends = {"first": Metric("min", "time"), "last": Metric("max", "time")}
    (span,) = ask.store.aggregate(Mention, ask.scope.where(Mention), (), ends)
    return "month" if span["first"] and span["last"] - span["first"] > MAX_WEEKS else "week"


def _bubbles(ask: ViewRequest, rows: list[Row], unit: Unit) -> list[Series]:
    totals: Counter[tuple[str, str]] = Counter()
    for row in rows:
        totals[row["site"], row["keyword"]] += row["mentions"]
    loudest = dict(totals.most_common(MAX_BANDS))
    series = plots.grouped(
        (row for row in rows if (row["site"], row["keyword"]) in loudest),
        lambda row: f"{ask.label(row['site'])} · {row['keyword']}",
        lambda row: Point(row["mentions"], _behind(ask, row, unit), sentiment=row["sentiment"]),
    )
    return sorted(series, key=lambda one: one.name)


def _behind(ask: ViewRequest, row: Row, unit: Unit) -> str:
    narrowed = {name: row[name] for name in ("site", "keyword") if name in row}
    return ask.to(_SNIPPETS, **narrowed, **ask.during(row["period"], unit))
