"""Train the shipped sentiment models: python training/sentiment/train.py newsmtsc.jsonl

The file is the training part of NewsMTSC (Hamborg and Donnay 2021, MIT licence), as JSON lines of
text, target and label. One text in eight is held aside, and neither model sees it.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import scipy.sparse
from opinions import opinions

from leadscrawl.keywords.sentiment.arrays import packed, read_arrays, write_arrays
from leadscrawl.keywords.sentiment.builtin import BuiltinJudge
from leadscrawl.keywords.sentiment.features import WordPolarities, list_features, word_features
from leadscrawl.keywords.sentiment.loading import BUILTIN_FILE, NEURAL_FILE
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.sentences import read_examples
from leadscrawl.keywords.sentiment.statements import macro_f1
from leadscrawl.keywords.sentiment.training import fit, sparse_matrix

OPINIONS = 2500
OPINION_IMPORTANCE = 0.5  # composed sentences repeat themselves
REHEARSED = 3500  # news sentences in the last pass, among the opinions
LOOSENESS = 0.3
MIN_WEIGHT = 0.02  # dropping smaller ones changes hardly any answer, and shrinks the file


def train_neural(news):
    from adapter import Adapted

    from leadscrawl.keywords.sentiment.neural import DEFAULT_ENCODER

    adapted = Adapted(DEFAULT_ENCODER)
    adapted.fit(news, 2e-3, 1.4e-3, seed=0)
    adapted.fit(news, 1.4e-3, 7e-4, seed=1)
    adapted.fit(random.Random(0).sample(news, REHEARSED) + opinions(OPINIONS), 7e-4, 0, seed=2)
    return adapted


def judged_words(adapted, news):
    from words import polarities, vocabulary

    words = vocabulary(news)
    return {"words": packed(words), "polarities": polarities(adapted, words)}


def train_builtin(news, words):
    examples = news + opinions(OPINIONS)
    read = [Opinions(example.statement, "en") for example in examples]
    # Half of the opinions hide their words, or their few phrases would be learned by heart.
    worded = len(news) + OPINIONS // 2
    rows = [*map(word_features, read[:worded]), *map(list_features, read[worded:])]
    names, sparse = sparse_matrix(rows)
    dense = np.array(list(map(WordPolarities(words).features, read)))
    importance = [1] * len(news) + [OPINION_IMPORTANCE] * OPINIONS
    weights, bias = fit(scipy.sparse.hstack([sparse, dense]), examples, LOOSENESS, importance)
    weights[names.index("bias")] += bias
    kept = np.flatnonzero(np.abs(weights[: len(names)]).max(axis=1) >= MIN_WEIGHT)
    return words | {
        "features": packed([names[row] for row in kept]),
        "weights": weights[kept].astype(np.float16),
        "polarity_weights": weights[len(names) :],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("newsmtsc", type=Path)
    parser.add_argument(
        "--builtin-only",
        action="store_true",
        help="keep the neural model and its word polarities, as after a change of the word lists",
    )
    arguments = parser.parse_args()
    examples = read_examples(arguments.newsmtsc, "en")
    news = [example for example in examples if not example.held_out]
    held = [example for example in examples if example.held_out]
    statements = [example.statement for example in held]
    if arguments.builtin_only:
        shipped = read_arrays(BUILTIN_FILE)
        words = {name: shipped[name] for name in ("words", "polarities")}
    else:
        adapted = train_neural(news)
        write_arrays(NEURAL_FILE, adapted.arrays())
        print(
            f"neural, without the built-in model: {macro_f1(held, adapted.judge(statements)):.3f}"
        )
        words = judged_words(adapted, news)
    arrays = train_builtin(news, words)
    write_arrays(BUILTIN_FILE, arrays)
    print(f"builtin: {macro_f1(held, BuiltinJudge(arrays).judge(statements)):.3f}")


if __name__ == "__main__":
    main()
