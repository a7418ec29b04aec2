"""Carry a user's decisions about keywords and mentions into the reports, reading no page."""

from collections.abc import Collection

from leadscrawl import clock
from leadscrawl.batches import batched
from leadscrawl.decisions.mention_corrections import MentionCorrections, unrelated_id, verdict_id
from leadscrawl.errors import InputError
from leadscrawl.ingest.current_mentions import MentionLedger
from leadscrawl.keywords.verdicts import clearest, sentences_of
from leadscrawl.records.mentions import (
    Mention,
    MentionCorrection,
    MentionSentence,
    MentionVerdict,
    MentionVersion,
)
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Is, Metric

_BATCH = 500  # mentions for each write


def follow_keywords(store: Store, watched: Collection[str]) -> int:
    """Set aside the mentions of keywords that are not watched, and bring back those that are.

    Safe to cut off and start again. Returns how many were set aside.
    """
    shown = {
        row["keyword"]: row["count"] for row in store.aggregate(Mention, (), ["keyword"], COUNT)
    }
    each_once = {"count": Metric("distinct", "mention")}
    rows = store.aggregate(MentionVersion, (), ["keyword"], each_once)
    kept = {row["keyword"]: row["count"] for row in rows}
    for keyword in sorted({*shown, *kept}):
        if keyword not in watched and keyword in shown:
            _refresh(store, _shown_ids(store, keyword), watched)
        elif keyword in watched and kept.get(keyword, 0) > shown.get(keyword, 0):
            rows = store.aggregate(MentionVersion, [Is("keyword", keyword)], ["mention"], COUNT)
            _refresh(store, {row["mention"] for row in rows} - _shown_ids(store, keyword), watched)
    return sum(count for keyword, count in shown.items() if keyword not in watched)


def correct_mention(
    store: Store, mention_id: str, verdict: MentionVerdict, sentence: int | None = None
) -> MentionCorrection:
    """Store the user's verdict, and apply it wherever the same sentence stands.

    `sentence` counts the mention's sentences from 1; by default it is the one in its snippet.
    "unrelated" takes the whole mention out of reports and exports.
    """
    mention = store.get(Mention, mention_id)
    if mention is None:
        raise InputError(
            f"There is no mention {mention_id}. 'leadscrawl report sentences' has ids."
        )
    chosen = _chosen(mention, sentence)
    correction = MentionCorrection(
        id=unrelated_id(mention) if verdict == "unrelated" else verdict_id(mention.keyword, chosen),
        keyword=mention.keyword,
        verdict=verdict,
        mention=mention.id,
        url=mention.url,
        part=mention.part,
        text=chosen["text"],
        start=chosen["start"],
        end=chosen["end"],
        language=chosen["language"],
        time=clock.now(),
    )
    _decide(store, correction, holds=True)
    return correction


def undo_correction(
    store: Store, correction_id: str, watched: Collection[str]
) -> MentionCorrection:
    """Forget a correction, and give its mentions the model's verdict again."""
    correction = store.get(MentionCorrection, correction_id)
    if correction is None:
        raise InputError(
            f"There is no correction {correction_id}. 'leadscrawl mentions corrections' lists them."
        )
    if correction.keyword in watched:
        _decide(store, correction, holds=False)
    else:
        store.put([], deleting=[(MentionCorrection, correction.id)])
    return correction


def _chosen(mention: Mention, number: int | None) -> MentionSentence:
    sentences = sentences_of(mention)
    if number is None:
        return clearest(sentences, mention.polarity)
    if not 1 <= number <= len(sentences):
        raise InputError(
            f"The mention {mention.id} has no sentence {number}. Give 1 to {len(sentences)}."
        )
    return sentences[number - 1]


def _decide(store: Store, correction: MentionCorrection, *, holds: bool) -> None:
    """The decision and all that it changes are written in one step."""
    of_keyword = [Is("keyword", correction.keyword)]
    others = (c for c in store.scan(MentionCorrection, of_keyword) if c.id != correction.id)
    corrections = MentionCorrections([*others, correction] if holds else others)
    ledger = MentionLedger(store)
    ledger.load("mention", {correction.mention, *_touched(store, correction)})
    put, delete = ledger.writes([correction.keyword], corrections=corrections)
    if holds:
        store.put([*put, correction], deleting=delete)
    else:
        store.put(put, deleting=[*delete, (MentionCorrection, correction.id)])


def _touched(store: Store, correction: MentionCorrection) -> set[str]:
    keyword = correction.keyword
    if correction.verdict == "unrelated":
        here = store.scan(MentionVersion, [Is("url", correction.url), Is("keyword", keyword)])
        return {version.mention for version in here}
    return {
        mention.id
        for mention in store.scan(Mention, [Is("keyword", keyword)])
        if any(verdict_id(keyword, each) == correction.id for each in sentences_of(mention))
    }


def _shown_ids(store: Store, keyword: str) -> set[str]:
    return {row["id"] for row in store.aggregate(Mention, [Is("keyword", keyword)], ["id"], COUNT)}


def _refresh(store: Store, mention_ids: set[str], watched: Collection[str]) -> None:
    for batch in batched(sorted(mention_ids), _BATCH):
        ledger = MentionLedger(store)
        ledger.load("mention", batch)
        put, delete = ledger.writes(watched)
        store.put(put, deleting=delete)
