"""What the built-in model sees of a statement."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from leadscrawl.keywords.descriptors import Description
from leadscrawl.keywords.sentiment.arrays import Arrays, unpacked
from leadscrawl.keywords.sentiment.opinions import DESCRIBING, Opinions
from leadscrawl.keywords.sentiment.word_lists import grammar_words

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
    } | (_target_features(opinions, *opinions.target) if opinions.target else {})


def _target_features(opinions: Opinions, first: int, end: int) -> dict[str, float]:
    """The target's part in the sentence, and the opinions that are tied to it or stand close."""
    words, language = opinions.tokens.words, opinions.language
    around = words[max(0, first - NEAR) : first] + words[end : end + 2]
    is_place = not grammar_words(language, "places").isdisjoint(words[max(0, first - 1) : first])
    is_source = not grammar_words(language, "reporting").isdisjoint(around)
    described = sum(cue.valence for cue in Description(opinions).adjectives())
    strength = math.tanh(2 * abs(opinions.valence))
    features = {
        "place": float(is_place),
        "place strength": is_place * strength,
        "source": float(is_source),
        "source strength": is_source * strength,
        "subject": 1 / (1 + first / NEAR),
        "subject strength": strength / (1 + first / NEAR),
        "described": math.tanh(2 * described),
        "described strength": math.tanh(2 * abs(described)),
    }
    for cue in opinions.cues:
        if lean := cue.valence * opinions.weights[cue.first]:
            distance = first - cue.end if cue.first < first else cue.first - end
            kind = f"{'adjective' if cue.role in DESCRIBING else 'deed'} {'+' if lean > 0 else '-'}"
            for name, value in (("close", math.exp(-distance / NEAR)), ("some", abs(lean))):
                features[f"{name} {kind}"] = max(features.get(f"{name} {kind}", 0.0), value)
    return features


def topic_features(opinions: Opinions) -> set[str]:
    """What tells news about people from text about brands: the words, and the target's name."""
    words, written = opinions.tokens.words, opinions.tokens.written
    first, end = opinions.target or (0, 0)
    features = {word[:STEM_LENGTH] for word in words[:first] + words[end:]} | {"BIAS"}
    features.add(f"LENGTH {min(len(words) // PADDING, 5)}")
    if first < end:
        shapes = (written(index, index + 1) for index in range(max(0, first - 1), end))
        features.add("NAME " + "".join("Aa"[not word.istitle()] for word in shapes)[:4])
        features.add(f"BEFORE {words[first - 1] if first else ''}")
    return features


class WordPolarities:
    """The neural model's verdict on each word of a language, so that unseen words count too."""

    def __init__(self, arrays: Arrays, language: str) -> None:
        listed = unpacked(arrays[f"words {language}"])
        self.rows = dict(zip(listed, range(len(listed)), strict=True))
        polarity = np.append(arrays[f"polarities {language}"], 0).astype(
            np.float32
        )  # the last is for others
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
