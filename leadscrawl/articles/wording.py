"""What the words of a short line say that it is."""

import re
from functools import cache, lru_cache

from leadscrawl import lexicons
from leadscrawl.text import fold

_ORNAMENT = re.compile(r"^[\W\d_]+")
_LABEL_END = re.compile(r"\s*(?:[:：|/»›>–—-]|\W*$)")
_MAX_LENGTH = 300


def is_only(text: str, key: str) -> bool:
    """Whether the text is one of a list's phrases, with nothing but numbers and marks around."""
    rest = _after(text, key)
    return rest is not None and not any(character.isalpha() for character in rest)


def is_labelled(text: str, key: str) -> bool:
    """Whether it opens with one of them as a label, as in "Read more: ..."."""
    rest = _after(text, key)
    return rest is not None and _LABEL_END.match(rest) is not None


def opens_with(text: str, key: str) -> bool:
    """Whether the text starts with a phrase of the lexicons' list `article.<key>`."""
    return _after(text, key) is not None


def says(text: str, key: str) -> bool:
    """Whether the text has a phrase of the lexicons' list `article.<key>` anywhere."""
    return _pattern(key).search(_plain(text)[0]) is not None


def _after(text: str, key: str) -> str | None:
    bare = _plain(text)[1]
    match = _pattern(key).match(bare)
    return bare[match.end() :] if match else None


@lru_cache(maxsize=512)  # a line is asked about several lists, and labels recur
def _plain(text: str) -> tuple[str, str]:
    """Folded, with and without the marks and numbers that it opens with."""
    plain = fold(text[:_MAX_LENGTH]).replace("’", "'")
    return plain, plain if plain[:1].isalpha() else _ORNAMENT.sub("", plain)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return lexicons.pattern(f"article.{key}")
