"""What the built-in model sees of a statement."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from leadscrawl.keywords.sentiment.arrays import Arrays, unpacked
from leadscrawl.keywords.sentiment.opinions import Opinions

STEM_LENGTH = 6  # letters that stand for a word in any language
NEAR = 3  # words either side of the target, which say who does what to whom
PADDING = 8  # words added to a sentence's length, so that two words do not outweigh twenty
FAINT = 0.6  # standard deviations; most words lean this much without meaning anything by it


def word_features(opinions: Opinions) -> dict[str, float]:
    """The words by how they bear on the target, with the `list_features`."""
    stems = [word[:STEM_LENGTH] for word in opinions.tokens.words]
    first, end = opinions.target or (0, 0)
    features: dict[str, float] = defaultdict(float)
    scale = 2 / math.sqrt(len(stems) + PADDING)
    for index, (stem, weight) in enumerate(zip(stems, opinions.weights, strict=True)):
        if first <= index < end:
            continue  # a name must not carry the opinions that were once held of it
        features[f"any {stem}"] = scale
        features[f"{'not' if index in opinions.negated else 'on'} {stem}"] += scale * weight
        if index + 1 < len(stems) and index + 1 != first:
            features[f"pair {stem} {stems[index + 1]}"] = scale * weight
    if opinions.target:
        for distance, stem in enumerate(reversed(stems[max(0, first - NEAR) : first]), 1):
            features[f"before {stem}"] = 1 / (1 + distance)
        for distance, stem in enumerate(stems[end : end + NEAR], 1):
            features[f"after {stem}"] = 1 / (1 + distance)
    return features | list_features(opinions)


def list_features(opinions: Opinions) -> dict[str, float]:
    """What the word lists make of a statement. The shorter it is, the more they can be trusted."""
    count = len(opinions.tokens.words)
    brevity = 4 * PADDING / (PADDING + count)
    weighed = [cue.valence * opinions.weights[cue.first] for cue in opinions.cues]
    valence = opinions.valence
    return {
        "bias": 1.0,
        "whole": float(opinions.target is None),
        "length": math.log1p(count) / 2,
        "question": float("?" in opinions.tokens.text),
        "exclamation": float("!" in opinions.tokens.text),
        "praise": 2 * math.tanh(sum(value for value in weighed if value > 0)),
        "blame": 2 * math.tanh(-sum(value for value in weighed if value < 0)),
        "valence": 2 * math.tanh(2 * valence),
        "strength": 2 * math.tanh(2 * abs(valence)),
        "brevity": brevity,
        "brief valence": brevity * math.tanh(2 * valence),
        "brief strength": brevity * math.tanh(2 * abs(valence)),
    }


class WordPolarities:
    """How the neural model judges each English word alone, so that unseen words count too."""

    def __init__(self, arrays: Arrays) -> None:
        listed = unpacked(arrays["words"])
        self.rows = dict(zip(listed, range(len(listed)), strict=True))
        polarity = np.append(arrays["polarities"], 0).astype(np.float32)  # the last is for others
        clearly = [np.maximum(side * polarity - FAINT, 0) for side in (1, -1)]
        self.vectors = np.column_stack([*clearly, polarity / 2])

    def features(self, opinions: Opinions) -> Any:
        """Their sums over the sentence, over what bears on the target, and over its sides."""
        words = opinions.tokens.words
        first, end = opinions.target or (0, 0)
        place = np.arange(len(words))
        weights = np.array(opinions.weights)
        negated = np.array([index in opinions.negated for index in range(len(words))], dtype=bool)
        outside = (place < first) | (place >= end)
        aimed = opinions.target is not None
        before = aimed * (place < first) * np.exp((place - first + 1).clip(max=0) / NEAR)
        after = aimed * (place >= end) * np.exp((end - place).clip(max=0) / NEAR)
        scale = 2 / math.sqrt(len(words) + PADDING)
        zones = np.array(
            [
                scale * outside,
                scale * outside * weights * ~negated,
                scale * outside * weights * negated,
                before / 2,
                after / 2,
            ]
        )
        return (zones @ self.vectors[[self.rows.get(word, -1) for word in words]]).ravel()
