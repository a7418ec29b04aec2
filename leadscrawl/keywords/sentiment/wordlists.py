"""Judge by the word lists alone, for the languages that have no trained weights."""

import math

from leadscrawl.keywords.sentiment.opinions import Opinions, has_word_lists
from leadscrawl.keywords.sentiment.statements import Judgement, Statement

MIN_VALENCE = 0.2  # a lone word of opinion passes it from the next clause, but not past a "but"


def judge_by_word_lists(statement: Statement) -> Judgement | None:
    if statement.language is None or not has_word_lists(statement.language):
        return None
    valence = Opinions(statement, statement.language).valence
    score = round(math.tanh(valence), 3) + 0.0
    if abs(valence) < MIN_VALENCE:
        return Judgement("neutral", score)
    return Judgement("positive" if valence > 0 else "negative", score)
