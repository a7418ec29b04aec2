"""The languages that a text's script and trigrams speak for, in one pass over its words.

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
DOUBTFUL_LEAD = 6  # a name or a loan word gives as much, so the expected language stands
KANA_SHARE = 0.15  # of Japanese text at least; Chinese quotes a few at most
UNSEEN_SHARE = 5e-5  # what langdetect grants an n-gram that a table lacks
_STEPS = 4  # whole numbers to one unit of log-likelihood
_BITS = 16

# fmt: off
_LATIN: tuple[str, ...] = (
    "af", "ca", "cs", "cy", "da", "de", "en", "es", "et", "fi", "fr", "hr", "hu", "id", "it", "lt",
    "lv", "nl", "no", "pl", "pt", "ro", "sk", "sl", "so", "sq", "sv", "sw", "tl", "tr", "vi",
)
# fmt: on
_CHINESE = ("zh-cn", "zh-tw")
_KANA, _HAN = "\u3040-\u30ff", "\u4e00-\u9fff"
_SCRIPTS = {
    "a-zA-Z\u00c0-\u024f\u1e00-\u1eff": _LATIN,
    "\u0370-\u03ff": ("el",),
    "\u0400-\u04ff": ("bg", "mk", "ru", "uk"),
    "\u0590-\u05ff": ("he",),
    "\u0600-\u06ff": ("ar", "fa", "ur"),
    "\u0900-\u097f": ("hi", "mr", "ne"),
    "\u0980-\u0d7f": ("bn", "gu", "kn", "ml", "pa", "ta", "te"),
    "\u0e00-\u0e7f": ("th",),
    "\uac00-\ud7af": ("ko",),
    _KANA + _HAN: ("ja", *_CHINESE),
}
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")


def contenders(text: str, expected: str | None = None) -> tuple[str, ...]:
    """The names of the tables that the text may fit. Mostly there is one."""
    text = text[:MAX_LENGTH]
    languages = _LATIN
    if _BEYOND_LATIN.search(text):
        sizes = {script: _size(script, text) for script in _SCRIPTS}
        script = max(sizes, key=sizes.__getitem__)
        if sizes[script] <= SCRIPT_SHARE * sum(sizes.values()):
            return tuple(name for s, size in sizes.items() if size for name in _SCRIPTS[s])
        languages = _SCRIPTS[script]
        if "ja" in languages:  # too many characters for their trigrams to be known
            kana = _size(_KANA, text)
            if kana >= KANA_SHARE * sizes[script]:
                return ("ja",)
            return languages if kana or expected == "ja" else _CHINESE
    return languages if len(languages) == 1 else _leaders(languages, text.split(), expected)


def _size(script: str, text: str) -> int:
    """In bytes, since a Han character says more than a letter."""
    return len("".join(re.findall(f"[{script}]+", text)).encode())


def _leaders(languages: tuple[str, ...], words: list[str], expected: str | None) -> tuple[str, ...]:
    for read in (words[::2], words):  # half of them mostly leave no doubt
        scores = _tables(languages).scores(read)
        second, first = sorted(scores)[-2:]
        if first - second >= CLEAR_LEAD * _STEPS:
            return (languages[scores.index(first)],)
    behind = {name: (first - s) / _STEPS for name, s in zip(languages, scores, strict=True)}
    if first and expected and behind.get(expected, math.inf) <= DOUBTFUL_LEAD:
        return (expected,)
    return tuple(name for name in languages if behind[name] < CLEAR_LEAD)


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
