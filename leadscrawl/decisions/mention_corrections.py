"""The user's corrections of mentions, and what they change in one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from leadscrawl.keywords.verdicts import sentences_of, summary
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import REMARKS, Mention, MentionCorrection, MentionSentence
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store

_SCORES = {"positive": 1.0, "neutral": 0.0, "negative": -1.0}


def verdict_id(keyword: str, sentence: MentionSentence) -> str:
    """A verdict holds wherever the sentence stands: in later versions, and in syndicated copies."""
    return record_id(keyword, *sentence["text"].split())


def unrelated_id(mention: Mention) -> str:
    """The word that a mention is unrelated holds for that part of that page, however it changes."""
    place = mention.id if mention.part in REMARKS else mention.url
    return record_id("unrelated", mention.keyword, mention.part, place)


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
