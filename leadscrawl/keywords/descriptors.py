"""The describing words around a keyword (D5.4, table 3)."""

from collections import Counter
from collections.abc import Sequence

from leadscrawl.keywords.sentiment.opinions import DESCRIBING, Cue, Opinions, has_word_lists
from leadscrawl.keywords.sentiment.statements import Statement

MAX_DESCRIPTORS = 8
MAX_DISTANCE = 10  # words
MIN_WEIGHT = 0.3  # below it, a word is about something else in the sentence


def descriptors(statements: Sequence[Statement]) -> list[str]:
    """Adjectives that bear on the targets, with their negation, the weightiest first."""
    found: Counter[str] = Counter()
    for statement in statements:
        if statement.language is None or not has_word_lists(statement.language):
            continue
        opinions = Opinions(statement, statement.language)
        first, end = opinions.target or (0, 0)
        for cue in opinions.cues:
            weight = opinions.weights[cue.first]
            is_near = first - MAX_DISTANCE <= cue.first < end + MAX_DISTANCE
            if cue.role in DESCRIBING and is_near and weight >= MIN_WEIGHT:
                found[_spelling(opinions, cue)] += round(weight * 100)
    return [word for word, _ in found.most_common(MAX_DESCRIPTORS)]


def _spelling(opinions: Opinions, cue: Cue) -> str:
    written = opinions.tokens.written
    word = written(cue.first, cue.end)
    if (negator := cue.negator) and negator.first > cue.first:
        word = written(cue.first, negator.end)
    elif negator:
        space = " " if opinions.tokens.gap(cue.first) else ""
        negation = written(negator.first, negator.end)
        word = ("not" if negation.lower().endswith(("n't", "n’t")) else negation) + space + word
    return " ".join(word.lower().split())
