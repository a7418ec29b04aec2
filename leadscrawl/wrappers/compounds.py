"""Values that do not coincide with a text node: several in one text, or one over several."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from leadscrawl.html.document import Text, join
from leadscrawl.text import common_start
from leadscrawl.wrappers.field_ids import label_id
from leadscrawl.wrappers.model import Field
from leadscrawl.wrappers.phrases import (
    MAX_SHARED_WORDS,
    common_name,
    could_be_label,
    is_wordy,
    shape_of,
    split_label,
)

MAX_LINE_CHARACTERS = 300  # colons in a longer text are those of prose
MIN_COMPOUND_SHARE = 0.5  # of a variant's values, so many must have a label past their start
MAX_PIECES = 6  # a line of more texts is a list or a sentence, not one value

_COLON = re.compile(r": |：")
_SEPARATOR = re.compile(r"[|;,·•、，；]| [-–—/] ")
_BETWEEN = " |;,·•、，；-–—/"


def inner_labels(values: Sequence[str]) -> tuple[str, ...]:
    """The labels of a variant whose values read like "Height: 2 m | Weight: 90 kg"."""
    lines = [_before_each_colon(value) for value in values if ":" in value or "：" in value]
    by_last_word: dict[str, list[list[str]]] = defaultdict(list)
    for line in lines:
        for wording, _ in line:
            by_last_word[wording[-1]].append(wording)
    ends = {word: _shared_end(wordings) for word, wordings in by_last_word.items()}
    found: Counter[str] = Counter()
    compound = 0
    for line in lines:
        labels = [" ".join(w) if clear else ends[w[-1]] for w, clear in line]
        found.update(set(labels))
        compound += len(labels) > 1 and all(labels)
    recurring = [text for text, count in found.items() if count > 1 and could_be_label(text)]
    is_usual = compound >= MIN_COMPOUND_SHARE * len(values) and len(recurring) > 1
    return tuple(sorted(recurring)) if is_usual else ()


def _before_each_colon(value: str) -> list[tuple[list[str], bool]]:
    """The words that may be its label, and whether a separator shows where the label starts."""
    if len(value) > MAX_LINE_CHARACTERS or "\n" in value:
        return []
    found = []
    for place, stretch in enumerate(_COLON.split(value)[:-1]):
        *earlier, last = _SEPARATOR.split(stretch)
        wording = last.split()
        is_clear = (place == 0 or bool(earlier)) and len(wording) <= MAX_SHARED_WORDS
        is_clear &= not last.lstrip()[:1].isdigit()  # the comma of "May 5, 2001" parts nothing
        if wording := wording if is_clear else wording[1:][-MAX_SHARED_WORDS:]:
            found.append((wording, is_clear))
    return found


def _shared_end(wordings: list[list[str]]) -> str:
    """Where only a space parts a value from the next label, the label is what never changes."""
    shared = common_start([wording[::-1] for wording in wordings])[::-1]
    capital = next((place for place, word in enumerate(shared) if word[0].isupper()), 0)
    return " ".join(shared[capital:])  # "kg Colour" starts with the unit of the value before


@lru_cache(maxsize=256)
def _label_pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, labels))}) ?[:：]")


def parts_of(line: Field, labels: tuple[str, ...]) -> Iterator[Field]:
    """A field for each labelled value in the line, also under a label that is new."""
    pattern = _label_pattern(labels)
    marks = list(pattern.finditer(line.value))
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        first, *others = line.value[mark.end() : following and following.start()].split("|")
        for label, value in [(mark[1], first), *(split_label(text.strip()) for text in others)]:
            if label and is_wordy(value):
                name, bare = common_name(label), value.strip().rstrip(_BETWEEN)
                yield Field(label_id(label), label, name, bare, line.texts, line.in_list)


def wholes_of(texts: list[Text], fields: list[Field]) -> Iterator[Field]:
    """One field for a labelled line in pieces, such as "<b>27</b> city / <b>36</b> highway"."""
    for label_text, run in groupby(fields, lambda field: field.label_text):
        first, *others = pieces = list(run)
        if label_text is None or not others or any(map(_stands_alone, pieces)):
            continue
        start, end = first.texts[0].index, others[-1].texts[-1].index + 1
        if end < len(texts) and texts[end].gap != "\n" and texts[end].value[0].islower():
            end += 1  # the last figure's unit
        line = texts[start:end]
        if len(line) <= MAX_PIECES and all(text.gap != "\n" for text in line[1:]):
            yield Field(f"{first.id}-whole", first.label, None, join(line), line, False, label_text)


def _stands_alone(field: Field) -> bool:
    """Members of a list do, and so do a price and the one that it replaces."""
    return field.in_list or shape_of(field.value) == "money"
