"""Words and sentences with their places in the text, which `leadscrawl.text` does not keep."""

import re
from bisect import bisect_left, bisect_right
from functools import cache, cached_property, lru_cache
from operator import itemgetter

from leadscrawl import lexicons
from leadscrawl.memo import Memo
from leadscrawl.text import UNSPACED, fold, respelled, spaced_signs

Span = tuple[int, int]

_HANGUL = "\uac00-\ud7af"
_HALF_WIDTH = "\uff66-\uff9f"
# What Python's \w leaves out of words: accents, and the vowels of Hebrew, Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u00ad\u200c\u200d"
_SILENT = re.compile("[\u05b0-\u05bd\u0640\u064b-\u065f\u00ad\u200c\u200d]")
_TOKEN = re.compile(
    rf"(?:[^\W_ªº²³¹{UNSPACED}{_HANGUL}{_HALF_WIDTH}]+|[{_MARKS}]+)++"
    rf"|[{_HANGUL}]+"
    rf"|(?!・)[{UNSPACED}{_HALF_WIDTH}][\u3099\u309a\uff9e\uff9f]?"
    r"|[&+]|#(?<=\w#)"  # these belong to names: H&M, Disney+, C#
    "|[\u2600-\u27bf\U0001f300-\U0001faff]"  # emoji
)
_ASCII_TOKEN = re.compile(r"[a-zA-Z0-9]+|[&+]|#(?<=\w#)")  # finds the same there, and sooner
_SHARP = re.compile(r"#(?<=\w#)")
_IRREGULAR = "\0"  # stands for characters that only `_TOKEN` reads rightly
_PARTING = bytes(code for code in range(1, 128) if not chr(code).isalnum() and code not in b"&+")
_SPACED = bytes.maketrans(_PARTING, b" " * len(_PARTING)).lower()
# It opens with one set of characters, to which the engine can skip ahead.
_SENTENCE_END = re.compile(r"[.!?…。！？؟।\n](?:(?<![.!?…])|(?<![.!?…]{2})[.!?…]*+[\"'”’»)]*+\s)")
_LAST_WORD = re.compile(r"\w*\Z")
_LONGEST_ABBREVIATION = 6
_ROOMY_WORD = 7  # characters with its space; most languages average fewer
_START, _END = itemgetter(0), itemgetter(1)


@lru_cache(maxsize=65536)
def normal(word: str) -> str:
    return fold(_SILENT.sub("", word))


class Tokens:
    """In a script without spaces, each character is a word."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words_of(text)

    @cached_property
    def spans(self) -> list[Span]:
        token = _ASCII_TOKEN if self.text.isascii() else _TOKEN
        return list(map(re.Match.span, token.finditer(self.text)))

    def written(self, first: int, end: int) -> str:
        """The text from one word up to, but without, another."""
        return self.text[self.spans[first][0] : self.spans[end - 1][1]]

    def gap(self, index: int) -> str:
        """What stands between a word and the one before."""
        return self.text[self.spans[index - 1][1] if index else 0 : self.spans[index][0]]

    def within(self, span: Span) -> tuple[int, int]:
        """The first word that touches the span, and the one after the last."""
        first = bisect_right(self.spans, span[0], key=_END)
        return first, max(first, bisect_left(self.spans, span[1], key=_START))


def words_of(text: str) -> list[str]:
    """The normal form of each of `_TOKEN`'s finds, where possible without asking it."""
    plain = text if text.isascii() else respelled(text, _SPACED_RUNS)
    if _IRREGULAR in plain or ("#" in text and _SHARP.search(text)):
        return list(map(normal, _TOKEN.findall(text)))
    plain = plain.replace("&", " & ").replace("+", " + ")
    return plain.encode().translate(_SPACED).decode().split()


def first_words(text: str, count: int) -> list[str]:
    """Without reading the rest of a long text."""
    cut = text.find(" ", _ROOMY_WORD * count)
    found = words_of(text[:cut]) if cut > 0 else []
    return (found if len(found) >= count else words_of(text))[:count]


def _spaced_run(run: str) -> str:
    """The digit on either side shows whether a word goes on there."""
    if signs := spaced_signs(run):
        return signs
    found = list(map(normal, _TOKEN.findall(f"0{run}0")))
    spelled = " ".join(found)
    stays_whole = spelled.encode().translate(_SPACED).decode().split() == found
    keeps_edges = all(normal(edge) for edge in (run[0], run[-1]))  # a lone accent is a word too
    return spelled[1:-1] if stays_whole and keeps_edges and "+" not in spelled else _IRREGULAR


_SPACED_RUNS = Memo(_spaced_run)


def sentence_spans(text: str) -> list[Span]:
    """They cover the text without a gap."""
    ends = [
        found.end()
        for found in _SENTENCE_END.finditer(text)
        if not (found.group() == ". " and _is_abbreviated(text, found.start()))
    ]
    if not ends or ends[-1] < len(text):
        ends.append(len(text))
    return list(zip([0, *ends], ends, strict=False))


def enclosing(spans: list[Span], inner: Span) -> Span:
    """The run of adjoining spans that holds the inner one."""
    first = bisect_right(spans, inner[0], key=_START) - 1
    last = bisect_left(spans, inner[1], key=_START) - 1
    return spans[first][0], spans[max(first, last)][1]


def _is_abbreviated(text: str, stop: int) -> bool:
    ending = text[max(0, stop - _LONGEST_ABBREVIATION - 1) : stop]
    if (word := ending.rpartition(" ")[2]) and not word.isalpha():
        word = _LAST_WORD.findall(word)[0]
    is_initial = len(word) == 1 and word.isupper() and text[stop - 2 : stop - 1] != "&"
    return is_initial or word in _abbreviations()


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(lexicons.phrases("grammar.abbreviations"))
