"""The built-in model: linear, with trained weights for eight languages and word lists for more."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from leadscrawl.keywords.sentiment.arrays import Arrays, softmax, unpacked
from leadscrawl.keywords.sentiment.features import word_features
from leadscrawl.keywords.sentiment.linear import LinearModel
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.statements import POLARITIES, Judgement, Statement
from leadscrawl.keywords.sentiment.word_lists import has_word_lists

MIN_VALENCE = 0.2  # a lone word of opinion passes it from the next clause, but not past a "but"
VALENCE_SLOPE = 3.0  # so that one word of opinion gives a score of about 0.8


class Weights:
    """A weight for each named feature and polarity."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = {name: row for row, name in enumerate(unpacked(arrays["features"]))}
        self._weights = arrays["weights"].astype(np.float32)

    def logits(self, features: Mapping[str, float]) -> Any:
        known = [name for name in features if name in self._rows]
        values = np.array([features[name] for name in known])
        return values @ self._weights[[self._rows[name] for name in known]]


class BuiltinJudge:
    def __init__(self, shipped: Arrays, trained: Arrays | None = None) -> None:
        """A user's `trained` weights correct the shipped ones, in the languages that they saw."""
        self._shipped = shipped
        self._trained = Weights(trained) if trained else None
        self._trained_languages = unpacked(trained["languages"]) if trained else []
        self._models: dict[str, LinearModel] = {}

    def judge(self, statements: Sequence[Statement]) -> list[Judgement | None]:
        return [self._judge(statement) for statement in statements]

    def features(self, statement: Statement) -> dict[str, float]:
        """What a user's weights are trained on: the words, and the shipped model's answer."""
        opinions = Opinions(statement, statement.language or "")
        logits = np.array(self._logits(opinions, statement.language))
        shipped = {f"shipped {n}": float(logit) for n, logit in enumerate(logits - logits.mean())}
        return word_features(opinions) | shipped

    def logits(self, statement: Statement) -> Any:
        """Of the shipped model. Zeros in a language that it cannot judge."""
        if statement.language is None or not has_word_lists(statement.language):
            return np.zeros(len(POLARITIES))
        return np.array(self._logits(Opinions(statement, statement.language), statement.language))

    def _judge(self, statement: Statement) -> Judgement | None:
        if self._trained and statement.language in self._trained_languages:
            return Judgement.of(softmax(self._trained.logits(self.features(statement))))
        if statement.language is None or not has_word_lists(statement.language):
            return None
        if not statement.text.strip():
            return Judgement("neutral", 0.0)
        logits = self._logits(Opinions(statement, statement.language), statement.language)
        highest = max(logits)
        negative, neutral, positive = [math.exp(logit - highest) for logit in logits]
        total = negative + neutral + positive  # numpy is slow on three numbers
        return Judgement.of((negative / total, neutral / total, positive / total))

    def _logits(self, opinions: Opinions, language: str | None) -> tuple[float, float, float]:
        if language is None or f"words {language}" not in self._shipped:
            listed = VALENCE_SLOPE * opinions.valence
            return -listed, VALENCE_SLOPE * MIN_VALENCE, listed
        if language not in self._models:
            self._models[language] = LinearModel(self._shipped, language)
        held, positive = self._models[language].odds(opinions)
        return held - _softplus(positive), 0.0, held - _softplus(-positive)


def _softplus(odds: float) -> float:
    return max(odds, 0.0) + math.log1p(math.exp(-abs(odds)))
