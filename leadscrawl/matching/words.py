"""The words of a name, and how much each tells about which product it is."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from leadscrawl.text import UNSPACED, fold, squash

LETTER = rf"[^\W\d_{UNSPACED}]"
RARE = 500  # a word in fewer than one in so many of a shop's names has the full weight
PRIOR_NAMES = 100  # added to a shop's own, since a few names say little about what is common
GENERIC_WEIGHT = 0.6  # the most for a word such as "bottle", however rare it is in one shop
LEAST_WEIGHT = 0.1

_TOKEN = re.compile(rf"\d+(?:[.,]\d+)?|[{UNSPACED}]|{LETTER}+")
_ENDINGS = ("", "s", "es", "e", "n", "en")


def tokens(folded: str) -> list[str]:
    """Runs of letters and numbers: "wh-1000xm5" is wh, 1000, xm, 5."""
    return [token.replace(",", ".") for token in _TOKEN.findall(folded)]


@cache
def word_list(name: str) -> frozenset[str]:
    """One list of words.toml, folded. All but "size" come with their plurals."""
    endings = ("",) if name == "size" else _ENDINGS
    listed = fold(_data()["words"][name]).split()
    return frozenset(word + end for word in listed for end in endings if len(word) > 2 or not end)


@cache
def label_list(name: str) -> frozenset[str]:
    """One list of labels, squashed."""
    return frozenset(map(squash, _data()["labels"][name]))


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@dataclass(slots=True)
class Rarity:
    """How rare each word is in one shop, so that its house words and stock phrases weigh little."""

    names: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, words: Iterable[str]) -> None:
        """Count one name, given as its distinct tokens."""
        self.names += 1
        self.counts.update(words)

    def weight(self, word: str) -> float:
        """From `LEAST_WEIGHT` for a word in every name, to 1 for a rare one."""
        most = GENERIC_WEIGHT if word in word_list("generic") else 1.0
        if (others := self.counts.get(word, 0) - 1) < 1:
            return most
        weight = math.log((self.names + PRIOR_NAMES) / others) / math.log(RARE)
        return max(LEAST_WEIGHT, min(most, weight))

    def common(self) -> Mapping[str, int]:
        """The counts that bear on a weight, which are all that need be kept."""
        least = 1 + (self.names + PRIOR_NAMES) / RARE
        return {word: count for word, count in sorted(self.counts.items()) if count > least}
