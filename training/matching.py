"""Fit the matcher's model, and score each set by a model that was not fitted on it.

    python -m training.matching PAIRS SHOPS [--write]

PAIRS has a .jsonl.xz file for each set, with a line for each offer: its shop ("a" or "b"), product
(the same for the same product), name, brand, price and currency. SHOPS is the folder of
benchmarks/matching.py, whose near-identical siblings the real sets lack. Its shops are split in two
halves, each a set of its own. With --write, a model fitted on all sets replaces the shipped one.
"""

import argparse
import json
import lzma
import random
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.matching import catalogues, deal, in_words, matched_store, ours, tally
from leadscrawl.matching.features import pair_features
from leadscrawl.matching.index import Index
from leadscrawl.matching.matcher import in_context
from leadscrawl.matching.model import PATH, MatchModel, log_odds, probability
from leadscrawl.matching.rules import ruled_out
from leadscrawl.records.matches import MatchEntry
from leadscrawl.store.query import Is

AUTOMATIC = 0.7
SUGGESTED = 0.03
STRENGTH = 1.0  # scikit-learn's C
SEED = 100  # of the dealing; the benchmark uses others
BANDS = (0.05, 0.2, 0.5, 0.8, 0.95, 1.0)
SOURCES = (
    "Abt-Buy and Amazon-Google (Köpcke, Thor and Rahm 2010), WDC Products (Peeters, Der and Bizer "
    "2024), and pairs generated from the product names of nine shops"
)
NEVER = MatchModel(defaultdict(float, bias=-99), {}, 1, 1)  # matches by no name


class Examples:
    """Two shops' offers, with the shortlists that the index gives from either side."""

    def __init__(self, offers):
        self.offers = offers
        with matched_store(offers, NEVER) as store:
            shops = (list(store.scan(MatchEntry, [Is("site", site)])) for site in "ab")
            self.sides = [Index(store).shortlists(entries) for entries in shops]
        self.pairs = [
            (pair_features(shortlist.product, other), self.same(shortlist.product, other))
            for side in self.sides
            for shortlist in side
            for other in shortlist.candidates
            if not ruled_out(shortlist.product, other)
        ]

    def same(self, one, other):
        return self.offers[int(one.id)]["product"] == self.offers[int(other.id)]["product"]

    def in_context(self, model):
        found = (example for side in self.sides for example in in_context(side, model))
        return [(features, self.same(one, other)) for one, other, features in found]


def regression(sets):
    """A set weighs by the root of its size, so that a small one is heard and does not rule."""
    names = list(sets[0][0][0])
    rows = [[features[name] for name in names] for one in sets for features, _ in one]
    weights = np.array([len(one) ** -0.5 for one in sets for _ in one])
    fitted = LogisticRegression(C=STRENGTH, max_iter=2000).fit(
        rows, [same for one in sets for _, same in one], sample_weight=weights / weights.mean()
    )
    values = [*fitted.intercept_, *fitted.coef_[0]]
    return {name: round(float(v), 3) for name, v in zip(["bias", *names], values, strict=True)}


def fit(examples):
    first = MatchModel(regression([one.pairs for one in examples]), {}, AUTOMATIC, SUGGESTED)
    return replace(first, context=regression([one.in_context(first) for one in examples]))


def read_sets(pairs, shops):
    """By name, the real sets and the generated ones. Each is a list of `Examples`."""
    real = {}
    for path in sorted(pairs.glob("*.jsonl.xz")):
        offers = list(map(json.loads, lzma.decompress(path.read_bytes()).splitlines()))
        real[path.name.split(".")[0]] = [Examples(offers)]
    shops = sorted(catalogues(shops), key=lambda shop: len(shop[1]))
    generated = {
        f"siblings {half + 1}": [
            Examples(deal(shops[half::2], random.Random(SEED + branded), branded))
            for branded in (True, False)
        ]
        for half in (0, 1)
    }
    return real, generated


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("shops", type=Path)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    real, generated = read_sets(given.pairs, given.shops)
    sets, scores, judged = real | generated, {}, []
    for name, kept in sets.items():
        model = fit([one for other in sets if other != name for one in sets[other]])
        scores[name] = sum((tally(one.offers, *ours(one.offers, model)) for one in kept), Counter())
        print(f"{name}: {in_words(scores[name])}", flush=True)
        for features, same in kept[0].in_context(model) if name in real else ():
            judged.append((probability(log_odds(model.context, features)), same))
    shares = (("right", "made"), ("right", "true"), ("found", "true"))
    means = (mean(scores[name][a] / scores[name][b] for name in real) for a, b in shares)
    print(
        "mean of real sets: precision {:.3f}, recall {:.3f}, with suggestions {:.3f}".format(*means)
    )
    for low, high in pairwise(BANDS):
        said, true = zip(*(pair for pair in judged if low <= pair[0] < high), strict=True)
        print(f"said {low} to {high}: mean {mean(said):.2f}, true {mean(true):.2f} of {len(true)}")
    if given.write:
        model = fit([one for kept in sets.values() for one in kept])
        stored = {"fitted_on": SOURCES, **asdict(model)}
        PATH.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
