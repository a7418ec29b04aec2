"""Compose labelled opinions on brands and products, which news sentences lack."""

import random
import tomllib
from pathlib import Path

from leadscrawl.keywords.sentiment.statements import POLARITIES, LabelledStatement, Statement

CLAUSES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
OPPOSITE = {"positive": "negative", "negative": "positive", "neutral": "neutral"}
OPENINGS = ["", "", "", "", "honestly, ", "to be fair, ", "so far ", "in my experience ", "well, "]
MARK = "\0"  # either side of the target, until its place is known


def opinions(count, seed=0):
    chance = random.Random(seed)
    forms = [_single, _single, _pair, _pair, _pair, _comparison, _concession, _remark]
    return [_example(*chance.choice(forms)(chance), chance) for _ in range(count)]


def _example(text, label, chance):
    text = chance.choice(OPENINGS) + text
    text = text[0].upper() + text[1:] + chance.choice([".", ".", ".", "!", ""])
    start, end = text.find(MARK), text.rfind(MARK) - 1
    target = (start, end) if start >= 0 else None
    return LabelledStatement(Statement(text.replace(MARK, ""), target, "en"), label)


def _clause(chance, label, kind=None, is_target=True):
    kind = kind or chance.choice(["one", "one", "many", "company"])
    names, mark = CLAUSES["names"], MARK * is_target
    subject = mark + chance.choice(names["brand"]) + mark
    if kind == "many":
        subject = f"{chance.choice(['the', 'my', 'my new', 'these'])} {subject} "
        subject += chance.choice(names["goods"])
    elif kind == "one" and chance.random() < 0.6:
        subject = f"the {mark}{chance.choice(names['thing'])}{mark}"
    return _fill(chance, kind, label).replace("X", subject)


def _fill(chance, kind, label):
    adjectives = CLAUSES["adjectives"]
    clause = chance.choice(CLAUSES[kind][label])
    clause = clause.replace("ADJ", chance.choice(adjectives[label]))
    return clause.replace("NOT", chance.choice(adjectives[OPPOSITE[label]]))


def _single(chance):
    label = chance.choice(POLARITIES)
    return _clause(chance, label), label


def _remark(chance):
    label = chance.choice(POLARITIES)
    kind = chance.choice(["remark", "remark", None])
    return _clause(chance, label, kind, is_target=False), label


def _pair(chance):
    """Two subjects, of which one is asked about."""
    label, other = chance.choice(POLARITIES), chance.choice(POLARITIES)
    clauses = [_clause(chance, label), _clause(chance, other, is_target=False)]
    chance.shuffle(clauses)
    differ = [" but ", ", but ", ", while ", ", although ", ", however "]
    opposed = label != "neutral" and other == OPPOSITE[label]
    return chance.choice(differ if opposed else [" and ", ", and ", ", ", "; "]).join(
        clauses
    ), label


def _comparison(chance):
    winner, loser = chance.sample(CLAUSES["names"]["brand"], 2)
    label = chance.choice(["positive", "negative"])
    if label == "positive":
        winner = MARK + winner + MARK
    else:
        loser = MARK + loser + MARK
    better = chance.choice(["better", "much better", "more reliable", "faster", "more comfortable"])
    worse = chance.choice(["worse", "far worse", "less reliable", "slower", "less comfortable"])
    forms = [
        f"{winner} is {better} than {loser}",
        f"{loser} is {worse} than {winner}",
        f"unlike {loser}, {_fill(chance, 'one', 'positive').replace('X', winner)}",
        f"I prefer {winner} to {loser}",
    ]
    return chance.choice(forms), label


def _concession(chance):
    """One subject, on which the second half has the last word."""
    label = chance.choice(["positive", "negative"])
    kind, pronoun = chance.choice([("one", "it"), ("many", "they")])
    first = _clause(chance, chance.choice([OPPOSITE[label], "neutral"]), kind)
    second = _fill(chance, kind, label)
    second = second.replace("X", pronoun if kind == "one" or second[0] == "X" else "them")
    return f"{first}{chance.choice([' but ', ', but '])}{second}", label
