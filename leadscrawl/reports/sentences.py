"""The sentences behind mentions, as they stand now and as they stood before."""

from collections.abc import Iterator
from itertools import islice

from leadscrawl.batches import batched
from leadscrawl.keywords.verdicts import sentences_of
from leadscrawl.records.mentions import Mention, MentionVersion
from leadscrawl.reports.mentions import having_sentence, is_asked_for, unwatched_notes
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import AnyOf, In, Is, Metric, Row

_SENTENCES: Columns = {
    **columns_of(Mention, "time site keyword part sentiment polarity"),
    "text": "text",
    "words": "keywords",
    "corrected": "boolean",
    "id": "keyword",
    "number": "integer",
    **columns_of(Mention, "url snapshot"),
}
_VERSIONS = columns_of(
    MentionVersion, "fetched_at last_seen site keyword part sentiment polarity snippet url snapshot"
)


def sentences(scope: Scope, options: Options) -> Result:
    """Every sentence that names a keyword, with its own verdict and words, newest first."""
    where = having_sentence(scope)

    def every_row() -> Iterator[Row]:
        for mention in scope.store.scan(Mention, where, order=["-time", "url", "-part"]):
            shared = picked(mention, ("time", "site", "keyword", "part", "id", "url", "snapshot"))
            for number, sentence in enumerate(sentences_of(mention), 1):
                if is_asked_for(sentence, scope.filters):
                    row = {**shared, **sentence, "number": number}
                    yield {name: row[name] for name in _SENTENCES}

    end = None if options.limit is None else options.offset + options.limit
    rows = Streamed(lambda: islice(every_row(), options.offset, end))
    return Result(_SENTENCES, rows, unit="sentences", notes=unwatched_notes(scope))


def versions(scope: Scope, options: Options) -> Result:
    """Each wording of the changed and the withdrawn mentions, with the model's verdict."""
    store, wordings = scope.store, {"count": Metric("distinct", "wording")}
    rows: list[Row] = []
    changed = store.aggregate(MentionVersion, (), ["mention"], wordings)
    several = [row["mention"] for row in changed if row["count"] > 1]
    unsteady = AnyOf([In("id", several), Is("withdrawn", True)])
    for batch in batched(
        store.scan(Mention, [*scope.where(Mention, everything=True), unsteady]), BATCH
    ):
        shown = {mention.id: mention for mention in batch}
        for version in store.scan(MentionVersion, [In("mention", list(shown))]):
            state = _state(version, shown[version.mention])
            rows.append(picked(version, _VERSIONS) | {"state": state})
    columns: Columns = {"state": "keyword", **_VERSIONS}
    order = ("url", "keyword", "part", "-last_seen")
    return paged(columns, rows, options, *order, notes=unwatched_notes(scope))


def _state(version: MentionVersion, mention: Mention) -> str:
    texts = [[sentence["text"] for sentence in sentences_of(each)] for each in (version, mention)]
    if texts[0] != texts[1]:
        return "earlier"
    return "withdrawn" if mention.withdrawn else "current"
