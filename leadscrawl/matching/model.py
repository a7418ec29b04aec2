"""The trained scorer: two logistic regressions, fitted by training/matching.py."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_name("model.json")


@dataclass(frozen=True)
class MatchModel:
    """Each regression is a weight for each feature, and one named "bias"."""

    pair: Mapping[str, float]  # judges two products on their own
    context: Mapping[str, float]  # judges them again, beside their rivals and siblings
    automatic: float  # the probability from which a pair is matched
    suggested: float  # the probability from which it is shown to the user


@cache
def shipped_model() -> MatchModel:
    """The model that comes with the package."""
    stored = json.loads(PATH.read_text(encoding="utf-8"))
    return MatchModel(stored["pair"], stored["context"], stored["automatic"], stored["suggested"])


def log_odds(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    """What one regression says of a pair."""
    return weights["bias"] + sum(weights[name] * value for name, value in features.items() if value)


def probability(odds: float) -> float:
    """From log odds."""
    return 1 / (1 + math.exp(-odds))
