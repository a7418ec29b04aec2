"""Fit the built-in model: whether a sentence takes a side, then which, and what it is about."""

import numpy as np
import scipy.sparse
from sklearn.linear_model import LogisticRegression

from leadscrawl.keywords.sentiment.arrays import packed
from leadscrawl.keywords.sentiment.features import WordPolarities, topic_features, word_features
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.training import sparse_matrix

LOOSENESS, TOPIC_LOOSENESS = 0.3, 0.5  # logistic regression's C
SOURCE_SCALE = 3.0  # of the columns that name a sentence's source, so that they are hardly shrunk
BRAND_PRIOR = 6  # when in doubt, a sentence is about a brand
# Added to the log-odds of taking a side. The labelled web pages are manuals and shops more than
# news and blogs, and take sides less often.
SIDES_SHIFT = 1.1
MIN_WEIGHT = 0.02  # dropping smaller ones changes hardly any answer, and shrinks the file


def train_linear(news, web, written, words):
    """`news` is about people, `web` and `written` about brands; each holds (example, weight).

    How often a source takes sides is fitted apart from the words, and only `web`'s share is kept.
    """
    examples, importance = zip(*news, *web, *written, strict=True)
    importance = np.array(importance)
    source = np.repeat([0, 1, 2], [len(news), len(web), len(written)])
    read = [Opinions(example.statement, example.statement.language) for example in examples]
    polarities = {name: WordPolarities(words, name) for name in {each.language for each in read}}
    names, sparse = sparse_matrix([word_features(each) for each in read])
    dense = np.array([polarities[each.language].features(each) for each in read])
    sources = SOURCE_SCALE * np.column_stack([source == 0, source == 2])
    matrix = scipy.sparse.hstack([sparse, dense, sources]).tocsr()
    labels = np.array([example.label for example in examples])
    sided = labels != "neutral"
    weights = np.column_stack(
        [
            _fit(matrix, sided, importance, LOOSENESS, names.index("bias")),
            _fit(
                matrix[sided],
                labels[sided] == "positive",
                importance[sided],
                LOOSENESS,
                names.index("bias"),
            ),
        ]
    )
    of_news, of_written = SOURCE_SCALE * weights[-2:]
    # The web's pages advertise; the written sentences have the mix of good and bad that news has.
    shift = np.array([SIDES_SHIFT, of_written[1]])
    weights[names.index("bias")] += shift
    kept = np.flatnonzero(np.abs(weights[: len(names)]).max(axis=1) >= MIN_WEIGHT)
    return (
        words
        | _topic(read, source == 0)
        | {
            "features": packed([names[row] for row in kept]),
            "weights": weights[kept].astype(np.float16),
            "polarity_weights": weights[len(names) : -2].astype(np.float32),
            "people_shift": of_news - shift,
        }
    )


def _topic(read, is_news):
    english = np.array([each.language == "en" for each in read])
    rows = [dict.fromkeys(topic_features(each), 1) for each in read if each.language == "en"]
    names, matrix = sparse_matrix(rows)
    importance = np.where(is_news[english], 1, BRAND_PRIOR)
    weights = _fit(matrix, is_news[english], importance, TOPIC_LOOSENESS, names.index("BIAS"))
    kept = np.flatnonzero(np.abs(weights) >= MIN_WEIGHT)
    return {
        "people_features": packed([names[row] for row in kept]),
        "people_weights": weights[kept].astype(np.float16),
    }


def _fit(matrix, answers, importance, looseness, bias_column):
    model = LogisticRegression(C=looseness, max_iter=1000).fit(matrix, answers, importance)
    weights = model.coef_[0]
    weights[bias_column] += model.intercept_[0]
    return weights
