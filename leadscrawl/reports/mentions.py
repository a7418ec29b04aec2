"""How often, how kindly and in which words keywords are mentioned (D5.4 section 4.1.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import get_args

from leadscrawl.keywords.verdicts import clearest, sentences_of, snippet
from leadscrawl.records.mentions import Mention, MentionSentence, Polarity
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.options import Options, paged, sorted_rows
from leadscrawl.reports.result import Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, Condition, Group, In, Is, Metric, Not, Row, Where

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
_SORTABLE = (
    "time",
    "site",
    "keyword",
    "part",
    "relevance",
    "sentiment",
    "polarity",
    "title",
    "url",
)
_SNIPPETS: Columns = {
    **columns_of(Mention, "time site keyword part relevance sentiment polarity snippet"),
    **columns_of(Mention, "title url snapshot"),
    "mention": "keyword",
    "sentence": "integer",
}
_BESIDE: Columns = {"stories": "integer", "copies": "integer", "words": "keywords"}


def mean_sentiment(rows: Sequence[Row]) -> float | None:
    """Mentions in a language that the model cannot judge are left out, not taken as neutral."""
    scored = sum(row["scored"] for row in rows)
    total = round(sum(row["score"] or 0.0 for row in rows), 4)  # each store sums in its own order
    return round(total / scored, 4) if scored else None


def mentions(scope: Scope, options: Options) -> Result:
    """`share` is the keyword's percentage of the mentions in the same place and period."""
    places = [] if options.by == "keyword" else [str(options.by)]
    columns: Columns = {
        **options.period_column(),
        **dict.fromkeys([*places, "keyword"], "keyword"),
        **_FIGURES,
    }
    rows = _shares(scope, [*options.periods("time"), *places])
    return paged(
        columns, rows, options, "-period", *places, "-mentions", notes=unwatched_notes(scope)
    )


def voice(scope: Scope, options: Options) -> Result:
    """Each keyword's share of voice over all sites, with its commonest describing words.

    `stories` counts its articles with syndicated ones taken once, and `copies` the rest of them.
    """
    beside = _beside(scope, "keyword")
    rows = [row | beside[row["keyword"]] for row in _shares(scope, [])]
    columns: Columns = {"keyword": "keyword", **_FIGURES, **_BESIDE}
    return paged(columns, rows, options, "-mentions", notes=unwatched_notes(scope))


def reception(scope: Scope, options: Options) -> Result:
    """How each product of the catalogue is received (D5.4 section 2.3.2)."""
    where = [*scope.where(Mention), Not(Is("product", None))]
    found = scope.store.aggregate(Mention, where, ["product", "polarity"], _METRICS)
    beside = _beside(scope, "product")
    rows = _with_shares([_joined(list(same)) for _, same in groupby(found, itemgetter("product"))])
    rows = [row | beside[row["product"]] | {"name": row["product"]} for row in rows]
    notes = unwatched_notes(scope)
    if not rows:
        notes.append("No mention names a product of your catalogue, or you have given none.")
    return paged(
        {"name": "keyword", **_FIGURES, **_BESIDE}, rows, options, "-mentions", notes=notes
    )


def words(scope: Scope, options: Options) -> Result:
    """The words that describe each keyword, commonest first."""
    columns: Columns = {
        "keyword": "keyword",
        "word": "keyword",
        "mentions": "integer",
        "sentiment": "float",
    }
    return paged(
        columns, _described(scope, "keyword"), options, "-mentions", notes=unwatched_notes(scope)
    )


def snippets(scope: Scope, options: Options, also: Where = ()) -> Result:
    """Each mention with the sentence behind it, newest first.

    Asked for a polarity or a describing word, it gives each mention that has such a sentence, with
    that sentence and its own verdict.
    """
    where, order = [*having_sentence(scope), *also], options.order(_SORTABLE, "-time")

    def rows() -> Iterator[Row]:
        limit, offset = options.limit, options.offset
        for mention in scope.store.scan(Mention, where, order=order, limit=limit, offset=offset):
            yield _snippet_row(mention, scope.filters)

    total = scope.store.count(Mention, where)
    return Result(_SNIPPETS, Streamed(rows), total, "mentions", unwatched_notes(scope), _SORTABLE)


def having_sentence(scope: Scope) -> list[Condition]:
    """The scope's mentions, where a polarity need only be that of one of their sentences."""
    if not (wanted := scope.filters.polarities):
        return scope.where(Mention)
    # Rows of store format 1 have no list of polarities.
    either = AnyOf([In("polarities", wanted), In("polarity", wanted)])
    return [*scope.changed(polarities=()).where(Mention), either]


def _snippet_row(mention: Mention, filters: Filters) -> Row:
    every = sentences_of(mention)
    asked = [sentence for sentence in every if is_asked_for(sentence, filters)] or every
    polarities = [sentence["polarity"] for sentence in asked]
    shown = clearest(asked, mention.polarity if mention.polarity in polarities else polarities[0])
    row = picked(mention, list(_SNIPPETS)[:-2])
    row |= {"snippet": snippet(shown), "mention": mention.id, "sentence": every.index(shown) + 1}
    if filters.polarities or filters.words:
        row |= {"polarity": shown["polarity"], "sentiment": shown["sentiment"]}
    return row


def is_asked_for(sentence: MentionSentence, filters: Filters) -> bool:
    """Whether it has one of the filters' polarities and one of their words."""
    return (not filters.polarities or sentence["polarity"] in filters.polarities) and (
        not filters.words or not set(filters.words).isdisjoint(sentence["words"])
    )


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
    return [row | {"share": round(100 * row["mentions"] / total, 4)} for row in rivals]


def _joined(by_polarity: list[Row]) -> Row:
    counts = Counter({row["polarity"]: row["mentions"] for row in by_polarity})
    return {
        **by_polarity[0],
        **{polarity: counts[polarity] for polarity in get_args(Polarity)},
        "mentions": counts.total(),
        "sentiment": mean_sentiment(by_polarity),
    }


def _beside(scope: Scope, by: str) -> dict[str, Row]:
    """The stories, copies and commonest words of each keyword, or of each product."""
    beside: dict[str, Row] = defaultdict(lambda: {"stories": 0, "copies": 0, "words": []})
    for row in sorted_rows(_described(scope, by), ["-mentions", "word"]):
        if len(commonest := beside[row[by]]["words"]) < TOP_WORDS:
            commonest.append(row["word"])
    articles = [*scope.where(Mention), Not(Is("story", None))]
    metrics = {"stories": Metric("distinct", "story"), "urls": Metric("distinct", "url")}
    for row in scope.store.aggregate(Mention, articles, [by], metrics):
        stories = min(row["stories"], row["urls"])  # a rewritten article may be in two
        beside[row[by]] |= {"stories": stories, "copies": row["urls"] - stories}
    return beside


def _described(scope: Scope, by: str) -> list[Row]:
    rows = scope.store.aggregate(Mention, scope.where(Mention), [by, "descriptors"], _METRICS)
    return [
        row | {"word": row["descriptors"], "sentiment": mean_sentiment([row])}
        for row in rows
        if row["descriptors"]
    ]


def unwatched_notes(scope: Scope) -> list[str]:
    """A remark for each keyword that is asked about but not watched."""
    return [
        f"'{keyword.name}' is not watched, so its mentions are not kept. Watch it, or look for "
        "it with 'leadscrawl search'."
        for keyword in scope.keywords
        if keyword.name not in scope.watched
    ]
