"""The language that a text's script and trigrams speak for, in one pass over its words.

It adds up the same tables through which langdetect takes random walks.
"""

import math
import re
import struct
from functools import cache
from itertools import repeat

from langdetect.utils.ngram import NGram

from leadscrawl.html.ngrams import ngrams
from leadscrawl.memo import Memo

MAX_LENGTH = 1000  # characters that are read; their scores fit in `_BITS`
SCRIPT_SHARE = 0.75  # of the letters' bytes, for a text to be in one script and not a mixture
CLEAR_LEAD = 35  # in log-likelihood; with less, a text that mixes two languages may go either way
UNSEEN_SHARE = 5e-5  # what langdetect grants an n-gram that a table lacks
_STEPS = 4  # whole numbers to one unit of log-likelihood
_BITS = 16

# fmt: off
_LATIN = (
    "af", "ca", "cs", "cy", "da", "de", "en", "es", "et", "fi", "fr", "hr", "hu", "id", "it", "lt",
    "lv", "nl", "no", "pl", "pt", "ro", "sk", "sl", "so", "sq", "sv", "sw", "tl", "tr", "vi",
)
# fmt: on
# Other scripts, and Han without kana, are left to langdetect.
_SCRIPTS = {
    "a-zA-Z\u00c0-\u024f\u1e00-\u1eff": _LATIN,
    "\u0400-\u04ff": ("bg", "mk", "ru", "uk"),
    "\u0370-\u03ff": ("el",),
    "\u0590-\u05ff": ("he",),
    "\u0600-\u06ff": ("ar", "fa", "ur"),
    "\u0900-\u097f": ("hi", "mr", "ne"),
    "\u0e00-\u0e7f": ("th",),
    "\uac00-\ud7af": ("ko",),
    "\u3040-\u30ff\u4e00-\u9fff": ("ja",),
}
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_KANA = re.compile("[\u3040-\u30ff]")
KANA_SHARE = 0.15  # of Japanese characters; Chinese quotes a few at most


def leading_language(text: str) -> tuple[str | None, float]:
    """With its lead over the next in log-likelihood. None for a mixture of scripts."""
    text = text[:MAX_LENGTH]
    languages = _candidates(text) if _BEYOND_LATIN.search(text) else _LATIN
    if len(languages) < 2:
        return (languages[0], math.inf) if languages else (None, 0)
    tables, words = _tables(languages), text.split()
    for read in (words[::2], words):  # half of them mostly leave no doubt
        scores = tables.scores(read)
        second, first = sorted(scores)[-2:]
        if first - second >= CLEAR_LEAD * _STEPS:
            break
    return languages[scores.index(first)], (first - second) / _STEPS


def _candidates(text: str) -> tuple[str, ...]:
    letters = _NOT_LETTERS.sub("", text)
    for script, languages in _SCRIPTS.items():
        others = re.sub(f"[{script}]+", "", letters)
        if len(others.encode()) < (1 - SCRIPT_SHARE) * len(letters.encode()):
            is_han = languages == ("ja",) and len(_KANA.findall(text)) < KANA_SHARE * len(letters)
            return () if is_han else languages
    return ()


class _Tables:
    """A trigram's scores in all the languages are packed into one number, so one sum adds all."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self._layout = struct.Struct(f"<{len(languages)}H")
        self._packed: dict[str, int] = {}
        for place, table in enumerate(map(ngrams, languages)):
            unseen, shift = UNSEEN_SHARE * table.totals[2], _BITS * place
            for gram, count in table.counts.items():
                if len(gram) == 3:
                    score = int(_STEPS * math.log1p(count / unseen)) << shift
                    self._packed[gram] = self._packed.get(gram, 0) + score
        self._of_word = Memo(self._score).__getitem__

    def scores(self, words: list[str]) -> tuple[int, ...]:
        total = sum(map(self._of_word, words))
        return self._layout.unpack(total.to_bytes(self._layout.size, "little"))

    def _score(self, word: str) -> int:
        if not (word.isascii() and word.isalpha()):
            word = "".join(map(_normal, word))
        padded = f" {word} "
        grams = [padded[start : start + 3] for start in range(len(word))]
        return sum(map(self._packed.get, grams, repeat(0)))


_tables = cache(_Tables)
_normal = Memo(NGram.normalize).__getitem__
