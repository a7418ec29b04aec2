"""The shipped weights, applied word by word.

It gives what the weights give times `word_features` and `WordPolarities.features`, by which they
are trained, but looks each word up once. A weight is a complex number, so that one `sum` adds both
stages: the log-odds that there is an opinion or news about the target, and that it is positive.
"""

import math
from itertools import repeat
from operator import add, mul
from typing import Any, NamedTuple

import numpy as np

from leadscrawl.keywords.sentiment.arrays import Arrays, unpacked
from leadscrawl.keywords.sentiment.features import (
    NEAR,
    PADDING,
    STEM_LENGTH,
    WordPolarities,
    list_features,
    topic_features,
)
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.statements import REACH
from leadscrawl.memo import Memo

# How much a word's polarity counts, by its distance from the target.
_FADING = [math.exp(-distance / NEAR) / 2 for distance in range(REACH)]


class _Word(NamedTuple):
    stem: str
    pair: str  # how the names of its pairs begin
    once: complex  # however often its stem occurs
    always: complex
    affirmed: complex  # by its bearing on the target
    negated: complex
    before: complex  # by its distance from the target
    after: complex


class LinearModel:
    """For one of the languages that it was trained on."""

    def __init__(self, arrays: Arrays, language: str) -> None:
        names = unpacked(arrays["features"])
        self._weights: dict[str, complex] = dict(
            zip(names, _paired(arrays["weights"]).tolist(), strict=True)
        )
        self._of_people: dict[str, float] = dict(
            zip(unpacked(arrays["people_features"]), arrays["people_weights"].tolist(), strict=True)
        )
        self._people_shift = complex(*arrays["people_shift"])
        polarities = WordPolarities(arrays, language)
        self._rows, vectors = polarities.rows, polarities.vectors
        zones = _paired(arrays["polarity_weights"]).reshape(-1, vectors.shape[1])
        self._by_zone = np.einsum("wv,zv->wz", vectors, zones)
        self._word = Memo(self._look_up).__getitem__

    def odds(self, opinions: Opinions) -> tuple[float, float]:
        """The log-odds that the sentence is not neutral, and that it is then positive."""
        total = self.weighed(opinions) + self.about_people(opinions) * self._people_shift
        return total.real, total.imag

    def about_people(self, opinions: Opinions) -> float:
        """How likely it is news about a person, which takes sides more than that of brands."""
        if opinions.target is None or opinions.language != "en":
            return 0.0
        odds = sum(self._of_people.get(name, 0.0) for name in topic_features(opinions))
        return 1 / (1 + math.exp(-odds))

    def weighed(self, opinions: Opinions) -> complex:
        """Both log-odds, for a text about brands."""
        listed = list_features(opinions)
        total = sum(map(mul, map(self._weights.get, listed, repeat(0j)), listed.values()), 0j)
        if words := list(map(self._word, opinions.tokens.words)):
            total += self._worded(words, opinions) * 2 / math.sqrt(len(words) + PADDING)
        if words and opinions.target:
            first, end = opinions.target
            total += self._placed(words[:first][::-1], words[end:])
        return total

    def _worded(self, words: list[_Word], opinions: Opinions) -> complex:
        first, end = opinions.target or (0, 0)
        weights = opinions.weights
        total = 0j
        for index in sorted(opinions.negated):
            if not first <= index < end:
                total += weights[index] * (words[index].negated - words[index].affirmed)
        if first < end:
            words, weights = words[:first] + words[end:], weights[:first] + weights[end:]
        if not words:
            return total
        stems, openings, once, always, affirmed, *_ = zip(*words, strict=True)
        total += sum(dict(zip(stems, once, strict=True)).values()) + sum(always)
        total += sum(map(mul, affirmed, weights))
        names = list(map(add, openings, stems[1:]))
        if 0 < first <= len(names):
            names[first - 1] = ""  # the target parts these two
        pairs = dict(zip(names, weights, strict=False))
        paired: complex = sum(map(mul, map(self._weights.get, pairs, repeat(0j)), pairs.values()))
        return total + paired

    def _placed(self, before: list[_Word], after: list[_Word]) -> complex:
        """Of the words either side of the target, the nearest first."""
        near = {f"before {word.stem}": 1 / n for n, word in enumerate(before[:NEAR], 2)}
        near |= {f"after {word.stem}": 1 / n for n, word in enumerate(after[:NEAR], 2)}
        total: complex = sum(map(mul, map(self._weights.get, near, repeat(0j)), near.values()))
        total += sum(map(mul, [word.before for word in before], _FADING))
        total += sum(map(mul, [word.after for word in after], _FADING))
        return total

    def _look_up(self, word: str) -> _Word:
        stem, weight = word[:STEM_LENGTH], self._weights.get
        always, affirmed, negated, before, after = self._by_zone[self._rows.get(word, -1)].tolist()
        affirmed += weight(f"on {stem}", 0j)
        negated += weight(f"not {stem}", 0j)
        once = weight(f"any {stem}", 0j)
        return _Word(stem, f"pair {stem} ", once, always, affirmed, negated, before, after)


def _paired(weights: Any) -> Any:
    held, positive = weights.astype(np.float64).T
    return held + 1j * positive
