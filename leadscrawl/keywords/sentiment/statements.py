"""What a sentiment model is asked, and what it answers."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from leadscrawl.keywords.tokens import Span
from leadscrawl.records.mentions import Polarity

POLARITIES: tuple[Polarity, ...] = ("negative", "neutral", "positive")
REACH = 400  # characters either side of a target; what is further off is not about it
MIXED = 0.1  # a sentence that is as likely praise as blame is told as neither
LEANING = 0.2  # a mean score nearer to 0 than this is told as neutral


class Statement(NamedTuple):
    text: str
    target: Span | None = None  # None asks about the whole text
    language: str | None = None

    @classmethod
    def about(cls, text: str, target: str | None, language: str | None = None) -> "Statement":
        """About the target's first occurrence, or about the whole text if it has none."""
        if target := (target or "").strip():
            literal = re.escape(target)
            whole = rf"(?<!\w){literal}(?!\w)"
            for expression in (whole, f"(?i){whole}", f"(?i){literal}"):
                if found := re.search(expression, text):
                    return cls(text, found.span(), language)
        return cls(text, None, language)

    def trimmed(self) -> "Statement":
        """Without what is out of the target's reach."""
        if self.target is None or len(self.text) <= REACH:
            return self
        start, end = self.target
        cut = max(0, start - REACH)
        return Statement(self.text[cut : end + REACH], (start - cut, end - cut), self.language)


class Judgement(NamedTuple):
    label: Polarity
    score: float  # from -1 to 1: how likely it is positive, less how likely it is negative

    @classmethod
    def of(cls, probabilities: Sequence[float]) -> "Judgement":
        """From probabilities in the order of `POLARITIES`."""
        negative, neutral, positive = probabilities
        is_mixed = abs(positive - negative) < MIXED
        best = (
            1
            if is_mixed or neutral >= max(negative, positive)
            else 0
            if negative >= positive
            else 2
        )
        return cls(POLARITIES[best], round(float(positive - negative), 3) + 0.0)


@dataclass(frozen=True, slots=True)
class LabelledStatement:
    statement: Statement
    label: Polarity

    @property
    def held_out(self) -> bool:
        """One text in eight, the same on every run, with all of its targets."""
        return zlib.crc32(self.statement.text.encode(errors="replace")) % 8 == 0


class Judge(Protocol):
    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        """None for a statement in a language that the model cannot judge."""


def f1_by_label(
    examples: Sequence[LabelledStatement], judgements: Sequence[Judgement | None]
) -> dict[Polarity, float]:
    """Of each label that is given or answered. No answer counts as a miss."""
    pairs = [(e.label, j and j.label) for e, j in zip(examples, judgements, strict=True)]
    scores = {}
    for label in POLARITIES:
        if occurrences := sum(pair.count(label) for pair in pairs):
            scores[label] = 2 * pairs.count((label, label)) / occurrences
    return scores


def macro_f1(
    examples: Sequence[LabelledStatement], judgements: Sequence[Judgement | None]
) -> float:
    scores = f1_by_label(examples, judgements)
    return sum(scores.values()) / len(scores)
