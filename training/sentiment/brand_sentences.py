"""The model-written, model-labelled sentences in sentences/, with brands' names put in."""

import random
import re
from pathlib import Path

from opinions import CLAUSES

from leadscrawl.keywords.sentiment.statements import LabelledStatement, Statement

FOLDER = Path(__file__).with_name("sentences")
LABELS = {"+": "positive", "0": "neutral", "-": "negative"}
_PLACE = re.compile(r"\b[XY]\b")


def languages():
    return sorted(path.stem for path in FOLDER.glob("*.txt"))


def brand_sentences(seed, joined=0.0):
    """Each sentence once for each of its targets. Another seed gives other names.

    The share `joined` is tied to a sentence about another brand, as real sentences run on.
    """
    chance, examples = random.Random(seed), []
    for language in languages():
        lines = (FOLDER / f"{language}.txt").read_text(encoding="utf-8").splitlines()
        rows = [line.split(" ", 1) for line in lines if not line.startswith("#")]
        single = [row for row in rows if len(row[0]) == 1]
        plain = [row for row in single if row[0] == "0"]
        for signs, text in rows:
            if len(signs) == 1 and chance.random() < joined:
                other = _PLACE.sub("Y", chance.choice(chance.choice([plain, plain, single]))[1])
                first, second = chance.sample([text, other], 2)
                text = first.rstrip(".") + chance.choice(["; ", " – ", ", "]) + second
            names = dict(zip("XY", chance.sample(CLAUSES["names"]["brand"], 2), strict=True))
            filled = _PLACE.sub(lambda place: names[place[0]], text)  # noqa: B023
            for sign, name in zip(signs, names.values(), strict=False):
                examples.append(
                    LabelledStatement(Statement.about(filled, name, language), LABELS[sign])
                )
    return examples


def renamed(examples, seed):
    """With other brands as their targets, so that no name is learned to be good or bad."""
    chance, changed = random.Random(seed), []
    for example in examples:
        text, span, language = example.statement
        name = chance.choice(CLAUSES["names"]["brand"])
        before, after = (
            part.replace(text[slice(*span)], name) for part in (text[: span[0]], text[span[1] :])
        )
        target = (len(before), len(before) + len(name))
        changed.append(
            LabelledStatement(Statement(before + name + after, target, language), example.label)
        )
    return changed
