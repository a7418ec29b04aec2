"""Fit a model to a user's labelled sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from leadscrawl.config.analysis import AnalysisSettings
from leadscrawl.errors import InputError
from leadscrawl.keywords.sentiment.arrays import Arrays, packed, read_arrays
from leadscrawl.keywords.sentiment.builtin import BuiltinJudge
from leadscrawl.keywords.sentiment.loading import LazyJudge
from leadscrawl.keywords.sentiment.statements import POLARITIES, LabelledStatement

MIN_EXAMPLES = 20
MIN_OCCURRENCES = 2  # of a feature; one that occurs once only learns its sentence by heart
WORD_LOOSENESS, VECTOR_LOOSENESS = 2.0, 0.05  # logistic regression's C
NEVER = -30.0  # the bias of a label that no example has


def base_of(model: str) -> str:
    """Training a trained model again starts from what that one started from."""
    is_trained = model not in ("builtin", "neural") and Path(model).is_file()
    return str(read_arrays(Path(model)).get("base")) if is_trained else model


def train(examples: Sequence[LabelledStatement], base: str) -> Arrays:
    """The arrays of a model file, on top of the built-in model or an encoder."""
    if len(examples) < MIN_EXAMPLES or len({example.label for example in examples}) < 2:
        raise InputError(
            f"Training needs at least {MIN_EXAMPLES} sentences and two kinds of label. Add some."
        )
    refusal = InputError(
        f"{base} cannot be trained. Give builtin, neural or an encoder as --model."
    )
    if base == "off":
        raise refusal
    judge = LazyJudge(AnalysisSettings(sentiment=base)).load()
    statements = [example.statement for example in examples]
    languages = sorted({statement.language for statement in statements if statement.language})
    is_folder = base not in ("builtin", "neural") and Path(base).is_dir()
    arrays: dict[str, Any] = {"base": str(Path(base).resolve()) if is_folder else base}
    arrays["languages"] = packed(languages)
    if isinstance(judge, BuiltinJudge):
        names, matrix = sparse_matrix([judge.features(statement) for statement in statements])
        weights, bias = fit(matrix, examples, WORD_LOOSENESS)
        weights[names.index("bias")] += bias
        return {**arrays, "features": packed(names), "weights": weights}
    if not hasattr(judge, "vectors"):
        raise refusal
    weights, bias = fit(judge.vectors(statements), examples, VECTOR_LOOSENESS)
    return {**arrays, "head": weights, "head_bias": bias}


def sparse_matrix(rows: Sequence[Mapping[str, float]]) -> tuple[list[str], Any]:
    """The names of the features that recur, and their values."""
    from sklearn.feature_extraction import DictVectorizer

    counts = Counter(name for row in rows for name in row)
    recurring = {name: 1 for name, count in counts.items() if count >= MIN_OCCURRENCES}
    vectoriser = DictVectorizer().fit([recurring])
    return vectoriser.feature_names_, vectoriser.transform(rows)


def fit(matrix: Any, examples: Sequence[LabelledStatement], looseness: float) -> tuple[Any, Any]:
    """Weights and biases for all three polarities. Rare labels count as much as common ones."""
    from sklearn.linear_model import LogisticRegression

    labels = [POLARITIES.index(example.label) for example in examples]
    model = LogisticRegression(C=looseness, class_weight="balanced", max_iter=1000)
    model.fit(matrix, labels)
    weights = np.zeros((matrix.shape[1], len(POLARITIES)), dtype=np.float32)
    bias = np.full(len(POLARITIES), NEVER, dtype=np.float32)
    bias[model.classes_] = 0
    fitted = model.classes_[-len(model.coef_) :]  # of two labels, only the second has weights
    weights[:, fitted], bias[fitted] = model.coef_.T, model.intercept_
    return weights, bias
