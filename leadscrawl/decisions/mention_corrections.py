"""The user's corrections of mentions, and what they change in one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from leadscrawl.keywords.sentiment.statements import LabelledStatement, Statement
from leadscrawl.keywords.verdicts import sentences_of, summary
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import (
    OPINIONS,
    REMARKS,
    Mention,
    MentionCorrection,
    MentionSentence,
)
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In

MAX_STANDING = 2000  # sentences; the neural model reads that many in about a minute
_SCORES = {"positive": 1.0, "neutral": 0.0, "negative": -1.0}


def verdict_id(keyword: str, sentence: MentionSentence) -> str:
    """A verdict holds wherever the sentence stands: in later versions, and in syndicated copies."""
    return record_id(keyword, *sentence["text"].split())


def unrelated_id(mention: Mention) -> str:
    """The word that a mention is unrelated holds for that part of that page, however it changes."""
    place = mention.id if mention.part in REMARKS else mention.url
    return record_id("unrelated", mention.keyword, mention.part, place)


def corrected_examples(store: Store) -> list[LabelledStatement]:
    """The sentences whose verdict the user gave, to train on."""
    return [
        LabelledStatement(
            Statement(each.text, (each.start, each.end) if each.end else None, each.language),
            each.verdict,
        )
        for each in store.scan(MentionCorrection, order=["time"])
        if each.verdict != "unrelated"
    ]


def standing_examples(store: Store) -> list[LabelledStatement]:
    """The newest sentences whose verdict the user left as it was.

    Trained on corrections alone, a model would learn that its own verdicts are always wrong.
    """
    mentions = store.scan(Mention, [In("part", OPINIONS)], order=["-time"], limit=MAX_STANDING)
    found = (
        LabelledStatement(Statement(s["text"], (s["start"], s["end"]), s["language"]), polarity)
        for mention in mentions
        for s in sentences_of(mention)
        if s["end"] and not s["corrected"] and (polarity := s["polarity"])
    )
    return list(dict.fromkeys(found))[:MAX_STANDING]


class MentionCorrections:
    """Corrections by their ids, ready to be applied."""

    def __init__(self, corrections: Iterable[MentionCorrection]) -> None:
        self.by_id = {correction.id: correction for correction in corrections}

    @classmethod
    def stored(cls, store: Store, mentions: Sequence[Mention]) -> Self:
        """Those that bear on these mentions."""
        ids = [verdict_id(m.keyword, sentence) for m in mentions for sentence in sentences_of(m)]
        return cls(scan_among(store, MentionCorrection, "id", [*ids, *map(unrelated_id, mentions)]))

    def applied(self, mention: Mention) -> Mention | None:
        """The mention with the user's verdicts, or None if it is not about their brand."""
        if unrelated_id(mention) in self.by_id:
            return None
        read = sentences_of(mention)
        sentences = [self._corrected(mention.keyword, sentence) for sentence in read]
        if sentences != read:
            mention = replace(mention, sentences=sentences, **summary(sentences))
        return replace(mention, polarities=sorted({p for s in sentences if (p := s["polarity"])}))

    def _corrected(self, keyword: str, sentence: MentionSentence) -> MentionSentence:
        correction = self.by_id.get(verdict_id(keyword, sentence))
        if correction is None or correction.verdict == "unrelated":
            return sentence
        verdict = correction.verdict
        return {**sentence, "polarity": verdict, "sentiment": _SCORES[verdict], "corrected": True}
