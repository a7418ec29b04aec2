"""Where the watched keywords stand in a text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from leadscrawl.config.analysis import Keyword
from leadscrawl.keywords.inflection import Inflection
from leadscrawl.keywords.phrases import PhraseFinder, PhraseTree
from leadscrawl.keywords.tokens import Span, Tokens

Role = Literal["name", "exclusion", "longer_name", "requirement"]

MIN_JOINED = 5  # letters from which "New Balance" is also sought as "NewBalance"
MIN_INNER_KATAKANA = 4  # a shorter name inside a run of katakana is part of another word
_JOINERS = " \t\u00a0\u2009\u202f\u3000-‐‑–'’`´・·®™"
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]+")


@dataclass(frozen=True, slots=True)
class Occurrence:
    span: Span
    word: int  # the number of its first word in the text


@dataclass(slots=True)
class Hits:
    """What one text holds of one keyword."""

    kept: list[Occurrence] = field(default_factory=list)
    excluded: int = 0  # occurrences in a paragraph with an exclusion
    has_requirement: bool = False


@dataclass(frozen=True, slots=True)
class _Phrase:
    keyword: Keyword
    role: Role
    words: tuple[str, ...]
    written: tuple[str, ...]
    joiners: str  # what may stand between its words


class Matcher:
    def __init__(self, keywords: Sequence[Keyword]) -> None:
        self._tree: PhraseTree[_Phrase] = PhraseTree()
        self._known: set[str] = set()
        self._common: dict[str, None] = {}
        self._finders: dict[str, PhraseFinder[_Phrase]] = {}
        self.keywords = {keyword.name: keyword for keyword in keywords}
        for keyword in self.keywords.values():
            names = [Tokens(name) for name in (keyword.name, *keyword.aliases)]
            for name in names:
                self._add(keyword, "name", name)
            for phrase in map(Tokens, keyword.exclude):
                longer = any(_contains(phrase.words, name.words) for name in names)
                self._add(keyword, "longer_name" if longer else "exclusion", phrase)
            for phrase in map(Tokens, keyword.require):
                self._add(keyword, "requirement", phrase)

    def search(self, tokens: Tokens, language: str | None) -> dict[str, Hits]:
        """By the keyword's name."""
        found: dict[str, dict[Role, list[tuple[int, int]]]] = {}
        for first, end, phrase in self._finder(language or "en").find(tokens.words):
            if _fits(phrase, tokens, first):
                roles = found.setdefault(phrase.keyword.name, {})
                roles.setdefault(phrase.role, []).append((first, end))
        breaks = [m.start() for m in re.finditer("\n", tokens.text)] if found else []
        return {name: _hits(tokens, roles, breaks) for name, roles in found.items()}

    def _add(self, keyword: Keyword, role: Role, phrase: Tokens) -> None:
        words = tuple(phrase.words)
        written = tuple(phrase.written(index, index + 1) for index in range(len(words)))
        joiners = _JOINERS + "".join(map(phrase.gap, range(len(words))))
        spellings = [(words, written)]
        if len(words) > 1 and len("".join(words)) >= MIN_JOINED:
            spellings.append((("".join(words),), ("".join(written),)))
        for words, written in spellings:
            self._tree.add(words, _Phrase(keyword, role, words, written, joiners))
            self._known.update(words)
        if phrase.text.islower():
            self._common.update(dict.fromkeys(phrase.words))

    def _finder(self, language: str) -> PhraseFinder[_Phrase]:
        if language not in self._finders:
            inflection = Inflection(language, self._known, self._common)
            self._finders[language] = PhraseFinder(self._tree, inflection.bases)
        return self._finders[language]


def _contains(words: list[str], inner: list[str]) -> bool:
    return f" {' '.join(inner)} " in f" {' '.join(words)} "


def _fits(phrase: _Phrase, tokens: Tokens, first: int) -> bool:
    end = first + len(phrase.words)
    if any(tokens.gap(index).strip(phrase.joiners) for index in range(first + 1, end)):
        return False
    if phrase.role != "name":
        return True
    if not phrase.keyword.inflect and tuple(tokens.words[first:end]) != phrase.words:
        return False
    if phrase.keyword.case_sensitive and not all(
        seen.isupper() == wanted.isupper()
        for index, word in enumerate(phrase.written, first)
        for seen, wanted in zip(tokens.written(index, index + 1), word, strict=False)
    ):
        return False
    start, stop = tokens.spans[first][0], tokens.spans[end - 1][1]
    is_short = start > 0 and stop - start < MIN_INNER_KATAKANA
    return not (is_short and _KATAKANA.fullmatch(tokens.text, start - 1, stop))


def _hits(tokens: Tokens, roles: dict[Role, list[tuple[int, int]]], breaks: list[int]) -> Hits:
    def paragraph(word: int) -> int:
        return bisect_right(breaks, tokens.spans[word][0])

    hits = Hits(has_requirement="requirement" in roles)
    spoilt = {paragraph(first) for first, _ in roles.get("exclusion", ())}
    taken = {word for first, end in roles.get("longer_name", ()) for word in range(first, end)}
    for first, end in roles.get("name", ()):
        if first in taken:
            continue
        taken.update(range(first, end))  # "adidas Originals" and "adidas" count once
        if paragraph(first) in spoilt:
            hits.excluded += 1
        else:
            hits.kept.append(Occurrence((tokens.spans[first][0], tokens.spans[end - 1][1]), first))
    return hits
