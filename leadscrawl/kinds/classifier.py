"""The shipped page-kind model: a linear model and boosted trees, whose log-odds are added.

`training/page_kinds.py` fits them with scikit-learn. Applying them takes only arithmetic.
"""

import json
import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from operator import mul
from pathlib import Path
from typing import Any

from leadscrawl.kinds.features import Features
from leadscrawl.records.readings import PageKind

FORMAT_VERSION = 1
MODEL_PATH = Path(__file__).with_name("page_kinds.json")
KINDS: tuple[PageKind, ...] = ("article", "category", "listing", "other", "product")
TOKEN_DAMPING = 10  # keeps a source with one or two known tokens from outvoting the rest

Scores = dict[PageKind, float]  # log-odds; only their differences matter
Tree = Any  # a leaf's value, or [measure, threshold, tree if not above, tree if above]


@dataclass(frozen=True, slots=True)
class Classifier:
    """Each list has an entry for each of `KINDS`."""

    bias: list[float]
    measures: dict[str, list[float]]  # weights of log(1 + measure)
    tokens: dict[str, list[float]]
    trees: list[list[Tree]]

    def scores(self, page: Features) -> Scores:
        known = sorted(token for token in page.tokens if token in self.tokens)
        values = token_values(known)
        inputs = [*values.values(), *(math.log1p(page.measures.get(m, 0)) for m in self.measures)]
        weights = zip(*(self.tokens[t] for t in values), *self.measures.values(), strict=True)
        return {
            kind: bias + sum(map(mul, own, inputs)) + sum(_leaf(t, page.measures) for t in trees)
            for kind, bias, own, trees in zip(KINDS, self.bias, weights, self.trees, strict=True)
        }

    def familiarity(self, page: Features) -> float:
        """The share of the page's words that the model knows. It is low outside English."""
        found = [token in self.tokens for token in page.tokens if token.startswith("word:")]
        return sum(found) / len(found) if found else 1.0


def token_values(tokens: list[str]) -> dict[str, float]:
    """Each source's tokens make a vector of about unit length, however large the page."""
    sources = [token.partition(":")[0] for token in tokens]
    sizes = Counter(sources)
    return {t: (sizes[s] + TOKEN_DAMPING) ** -0.5 for t, s in zip(tokens, sources, strict=True)}


def _leaf(tree: Tree, measures: dict[str, float]) -> float:
    while isinstance(tree, list):
        tree = tree[3] if measures.get(tree[0], 0) > tree[1] else tree[2]
    return float(tree)


@cache
def shipped_classifier() -> Classifier:
    """The model that comes with the package, read once."""
    stored = json.loads(MODEL_PATH.read_bytes())
    if stored["format"] != FORMAT_VERSION:
        raise RuntimeError(f"{MODEL_PATH} has another format. Run training/page_kinds.py again.")
    return Classifier(**stored["model"])
