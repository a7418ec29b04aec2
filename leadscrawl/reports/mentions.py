"""How often, how kindly and in which words keywords are mentioned (D5.4 section 4.1.3)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import get_args

from leadscrawl.records.mentions import Mention, Polarity
from leadscrawl.reports.listing import listing
from leadscrawl.reports.options import Options, paged, sorted_rows
from leadscrawl.reports.result import Columns, Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Group, Metric, Row, Where

TOP_WORDS = 5  # beside each keyword's share of voice
# Sums, unlike means, can be put together again from the store's groups.
SENTIMENT = {"scored": Metric("count", "sentiment"), "score": Metric("sum", "sentiment")}

_METRICS = {"mentions": Metric("count"), **SENTIMENT}
_FIGURES: Columns = {
    "mentions": "integer",
    "share": "float",
    "sentiment": "float",
    **dict.fromkeys(get_args(Polarity), "integer"),
}


def mean_sentiment(rows: Sequence[Row]) -> float | None:
    """Mentions in a language that the model cannot judge are left out, not taken as neutral."""
    scored = sum(row["scored"] for row in rows)
    return round(sum(row["score"] or 0.0 for row in rows) / scored, 4) if scored else None


def mentions(scope: Scope, options: Options) -> Result:
    """`share` is the keyword's percentage of the mentions in the same place and period."""
    places = [] if options.by == "keyword" else [str(options.by)]
    columns: Columns = {
        **options.period_column(),
        **dict.fromkeys([*places, "keyword"], "keyword"),
        **_FIGURES,
    }
    rows = _shares(scope, [*options.periods("time"), *places])
    return paged(columns, rows, options, "-period", *places, "-mentions", notes=_unwatched(scope))


def voice(scope: Scope, options: Options) -> Result:
    """Each keyword's share of voice over all sites, with its commonest describing words."""
    commonest: dict[str, list[str]] = defaultdict(list)
    for row in sorted_rows(_described(scope), ["-mentions"]):
        commonest[row["keyword"]].append(row["word"])
    rows = [row | {"words": commonest[row["keyword"]][:TOP_WORDS]} for row in _shares(scope, [])]
    columns: Columns = {"keyword": "keyword", **_FIGURES, "words": "keywords"}
    return paged(columns, rows, options, "-mentions", notes=_unwatched(scope))


def words(scope: Scope, options: Options) -> Result:
    """The words that describe each keyword, commonest first."""
    columns: Columns = {
        "keyword": "keyword",
        "word": "keyword",
        "mentions": "integer",
        "sentiment": "float",
    }
    return paged(columns, _described(scope), options, "-mentions", notes=_unwatched(scope))


def snippets(scope: Scope, options: Options, also: Where = ()) -> Result:
    """The mentions themselves, newest first."""
    names = "time site keyword part relevance sentiment polarity snippet title url snapshot"
    result = listing(scope, options, Mention, names, ["-time"], also)
    return replace(result, notes=_unwatched(scope))


def _shares(scope: Scope, by: Sequence[Group]) -> list[Row]:
    place = [group if isinstance(group, str) else "period" for group in by]
    found = scope.store.aggregate(
        Mention, scope.where(Mention), [*by, "keyword", "polarity"], _METRICS
    )
    rows = []
    for _, rivals in groupby(found, lambda row: [row[name] for name in place]):
        keywords = groupby(rivals, lambda row: row["keyword"])
        rows += _with_shares([_joined(list(same)) for _, same in keywords])
    return rows


def regrouped(rows: Sequence[Row], *place: str) -> list[Row]:
    """Rows of `mentions` joined by keyword and fewer columns, without asking the store again."""
    places: dict[tuple[object, ...], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        places[tuple(row[name] for name in place)][row["keyword"]].append(row)
    return [
        row
        for rivals in places.values()
        for row in _with_shares([_summed(same, place) for same in rivals.values()])
    ]


def _summed(rows: list[Row], place: Sequence[str]) -> Row:
    scores = [(sum(row[p] for p in get_args(Polarity)), row["sentiment"] or 0.0) for row in rows]
    return {
        **{name: rows[0][name] for name in (*place, "keyword")},
        **{name: sum(row[name] for row in rows) for name in ("mentions", *get_args(Polarity))},
        "sentiment": mean_sentiment([{"scored": n, "score": n * mean} for n, mean in scores]),
    }


def _with_shares(rivals: list[Row]) -> list[Row]:
    total = sum(row["mentions"] for row in rivals)
    return [row | {"share": round(100 * row["mentions"] / total, 2)} for row in rivals]


def _joined(by_polarity: list[Row]) -> Row:
    counts = Counter({row["polarity"]: row["mentions"] for row in by_polarity})
    return {
        **by_polarity[0],
        **{polarity: counts[polarity] for polarity in get_args(Polarity)},
        "mentions": counts.total(),
        "sentiment": mean_sentiment(by_polarity),
    }


def _described(scope: Scope) -> list[Row]:
    rows = scope.store.aggregate(
        Mention, scope.where(Mention), ["keyword", "descriptors"], _METRICS
    )
    return [
        row | {"word": row["descriptors"], "sentiment": mean_sentiment([row])}
        for row in rows
        if row["descriptors"]
    ]


def _unwatched(scope: Scope) -> list[str]:
    return [
        f"'{keyword.name}' is not watched, so its mentions are not kept. Watch it, or look for "
        "it with 'leadscrawl search'."
        for keyword in scope.keywords
        if keyword.name not in scope.watched
    ]
