"""Fit one field's weights, and find the confidence from which its values are stated."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
from examples import Example
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

ROUNDS = 8
REGULARISATION = 6.0  # scikit-learn's C
FORM_WEIGHTS = {"whole": 1.0, "masked": 0.6, "varied": 0.4, "written": 0.25, "ambiguous": 0.25}
FULL_WEIGHT_PAGES = 3  # a site with more pages counts for little more
PRECISION = 0.99
# How a template's price field fares on a new page, in the examples that are given one.
FIELD_IS_RIGHT, FIELD_IS_WRONG = 0.88, 0.02


def with_site_votes(examples: list[Example]) -> list[Example]:
    """Copies of the price examples as a learned shop would see them."""
    pick, copies = random.Random(0), []
    for example in examples:
        right = [n for n, value in enumerate(example.values) if value in example.right]
        wrong = [n for n in range(len(example.rows)) if n not in right]
        right = [n for n in right if "shown" in example.rows[n]][:1]
        # A field that loses its price holds a former or a monthly one, which its role shows.
        stale = [
            n for n in wrong if "firm_role" in example.rows[n] or "beside_lower" in example.rows[n]
        ]
        luck = pick.random()
        field = right if luck < FIELD_IS_RIGHT else stale[:1] if luck > 0.94 else []
        field = wrong[:1] if luck > 1 - FIELD_IS_WRONG / 4 else field
        field = stale[:1] if not right and luck < 0.3 else field
        rows = [dict(row) for row in example.rows]
        for n, row in enumerate(rows):
            if "shown" in row:
                row["field" if n in field else "outside_field"] = 1.0
                is_loser = pick.random() < (0.5 if n in wrong else FIELD_IS_WRONG)
                row["losing_field"] = float(is_loser and n not in field)
        copies.append(replace(example, rows=rows))
    return copies


def fit(examples: list[Example]) -> dict[str, float]:
    """The weights under which the right values are likeliest.

    That is a logistic regression on the differences between the right choice and each other one,
    in which a pair counts by its present probability. A few rounds settle those.
    """
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(
        [row for e in examples for row in (*e.rows, {})]
    )  # {} is "none"
    owner = np.repeat(np.arange(len(examples)), [len(e.rows) + 1 for e in examples])
    is_right = np.array(
        [x for e in examples for x in (*map(e.right.__contains__, e.values), not e.right)]
    )
    sizes = Counter(e.site for e in examples if e.form == "masked")
    weight = np.array(
        [
            FORM_WEIGHTS[e.form] * min(1, (FULL_WEIGHT_PAGES / (sizes[e.site] or 1)) ** 0.5)
            for e in examples
        ]
    )
    model = LogisticRegression(
        C=REGULARISATION / 2, fit_intercept=False, max_iter=300, warm_start=True
    )
    weights = np.zeros(rows.shape[1])
    for _ in range(ROUNDS):
        odds = np.exp(rows @ weights)
        share = odds / np.bincount(owner, odds)[owner]
        right_share = np.bincount(owner, share * is_right)[owner]
        blend = sparse.csr_matrix((share * is_right / right_share, (owner, np.arange(len(owner)))))
        differences = ((blend @ rows)[owner] - rows)[~is_right]
        margins = differences @ weights
        pairs = weight[owner][~is_right] * share[~is_right] * (1 + np.exp(margins))
        model.fit(
            sparse.vstack([differences, -differences]),
            np.repeat([1, 0], len(pairs)),
            sample_weight=np.tile(pairs, 2),
        )
        weights = model.coef_[0].copy()
    return {n: round(float(w), 2) for n, w in zip(vectoriser.feature_names_, weights, strict=True)}


def judge(weights: dict[str, float], example: Example) -> tuple[str | None, float]:
    """The likeliest value, and its probability."""
    odds = Counter({None: 1.0})
    for row, value in zip(example.rows, example.values, strict=True):
        odds[value] += np.exp(sum(weights.get(name, 0) * x for name, x in row.items()))
    value, most = odds.most_common(1)[0]
    return value, most / odds.total()


def least_confidence(judged: list[tuple[float, bool]]) -> float:
    """The lowest from which stated values reach the wanted precision."""
    for least in np.arange(0.5, 0.99, 0.01):
        stated = [is_right for confidence, is_right in judged if confidence >= least]
        if np.mean(stated) >= PRECISION:
            break
    return round(float(least), 2)
