"""Classes and texts that point to one template, so that a page is laid over few of them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from leadscrawl.html.document import Document

MAX_LANDMARKS = 30
MAX_CHARACTERS = 40
MIN_LEAD = 0.7  # by so much, its share of a template's pages must exceed that of any other's

_NUMBER = re.compile(r"\d[\d.,]")


def signs_of(document: Document) -> set[str]:
    """The page's texts, and its classes with a "." before each."""
    distinct = {classes for _, classes in document.names.values() if classes}
    return {text.value for text in document.texts}.union(*map(_class_signs, distinct))


@lru_cache(maxsize=8192)
def _class_signs(classes: str) -> tuple[str, ...]:
    return tuple(f".{name}" for name in classes.split())


def choose_landmarks(groups: Sequence[Sequence[Document]]) -> list[tuple[str, ...]]:
    """For each group of pages, the signs that it has and the other groups lack."""
    if sum(len(group) > 1 for group in groups) < 2:
        return [() for _ in groups]
    shares = []
    best: dict[str, list[float]] = {}  # the two highest shares of each sign
    for group in groups:
        spread = Counter(chain.from_iterable(map(signs_of, group))) if len(group) > 1 else {}
        shares.append({s: n / len(group) for s, n in spread.items() if _may_last(s)})
        for sign, share in shares[-1].items():
            best[sign] = sorted([share, *best.get(sign, [0, 0])], reverse=True)[:2]
    chosen = []
    for own in shares:
        leads = sorted((best[sign][1] - share, sign) for sign, share in own.items())
        chosen.append(tuple(sign for lag, sign in leads[:MAX_LANDMARKS] if -lag >= MIN_LEAD))
    return chosen


def _may_last(sign: str) -> bool:
    """Prices, dates and serial numbers change."""
    return len(sign) <= MAX_CHARACTERS and not _NUMBER.search(sign)
