"""The one trained decision: which of a page's candidates is a field's value, or none.

Rules find the candidates and describe each by features. Its score is their weighted sum, and
"none" scores zero. A softmax makes probabilities of the scores, and equal values add theirs up.
`training/products` fits the weights with scikit-learn and writes them to ranker.json.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

MODEL_PATH = Path(__file__).with_name("ranker.json")
MAX_CONFIDENCE = 0.99  # the labels themselves are no surer

T = TypeVar("T")
Features = Mapping[str, float]


@dataclass(slots=True, eq=False)
class Choice(Generic[T]):
    """One place that offers a value for a field."""

    value: Any
    features: Features
    source: T
    score: float = 0.0
    confidence: float = 0.0  # that its value is right


@cache
def shipped() -> dict[str, Any]:
    """By field: the `weights` of its features, and the `least` confidence at which it is stated."""
    fields: dict[str, Any] = json.loads(MODEL_PATH.read_bytes())["fields"]
    return fields


def choose(field: str, choices: list[Choice[T]]) -> Choice[T] | None:
    """Sort the choices, best first. Gives that one, unless "none" is likelier or it is in doubt."""
    weights = shipped()[field]["weights"]
    odds: dict[Any, float] = defaultdict(float)
    for choice in choices:
        choice.score = sum(weights.get(name, 0) * x for name, x in choice.features.items() if x)
        odds[choice.value] += math.exp(choice.score)
    total = 1 + sum(odds.values())
    for choice in choices:
        choice.confidence = min(round(odds[choice.value] / total, 2), MAX_CONFIDENCE)
    choices.sort(key=lambda choice: (-odds[choice.value], -choice.score))
    if (
        choices
        and odds[choices[0].value] > 1
        and choices[0].confidence >= shipped()[field]["least"]
    ):
        return choices[0]
    return None
