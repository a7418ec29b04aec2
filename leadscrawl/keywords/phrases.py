"""Find many phrases in one pass, at a cost that does not grow with their number."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Generic, TypeVar

from leadscrawl.keywords.inflection import SHARED_START, Inflection
from leadscrawl.keywords.tokens import words_of
from leadscrawl.memo import Memo

T = TypeVar("T")


@dataclass(slots=True)
class PhraseTree(Generic[T]):
    """A trie of words."""

    branches: dict[str, "PhraseTree[T]"] = field(default_factory=dict)
    values: list[T] = field(default_factory=list)

    def add(self, words: Sequence[str], value: T) -> None:
        node = self
        for word in words:
            if word not in node.branches:
                node.branches[word] = PhraseTree()
            node = node.branches[word]
        node.values.append(value)


class PhraseFinder(Generic[T]):
    def __init__(self, tree: PhraseTree[T], readings: Callable[[str], Sequence[str]]) -> None:
        """`readings` gives the tree's words for which a word of the text may stand."""
        self._readings = Memo(readings)
        self._starts = Memo(
            lambda word: _reached([tree], found) if (found := readings(word)) else ()
        )

    def find(self, words: Sequence[str]) -> list[tuple[int, int, T]]:
        """Each phrase's first word, end and value, in order, the longest of a start first."""
        starts = list(map(self._starts.__getitem__, words))
        found: list[tuple[int, int, T]] = []
        for first in compress(range(len(starts)), starts):
            nodes, end, place = starts[first], first + 1, len(found)
            while nodes:
                at, goes_on = place, False
                for node in nodes:
                    for value in node.values:
                        found.insert(at, (first, end, value))
                        at += 1
                    goes_on = goes_on or bool(node.branches)
                choices = goes_on and end < len(words) and self._readings[words[end]]
                nodes, end = _reached(nodes, choices) if choices else (), end + 1
        return found


def _reached(nodes: Sequence[PhraseTree[T]], words: Sequence[str]) -> Sequence[PhraseTree[T]]:
    return [node.branches[word] for node in nodes for word in words if word in node.branches]


class WordLists:
    """Named lists of phrases, in which a `*` after a word allows any ending."""

    def __init__(
        self, tables: Iterable[Mapping[str, Sequence[str]]], inflect_as: str | None = None
    ) -> None:
        self._tree: PhraseTree[str] = PhraseTree()
        self._keys: set[str] = set()
        for table in tables:
            for name, listed in table.items():
                for phrase in listed:
                    self._add(phrase, name)
        self._longest = max(map(len, self._keys), default=0)
        self._inflection = Inflection(inflect_as, self._keys, ()) if inflect_as else None
        # How a word must begin to be worth a closer look.
        self._openings = {key[:SHARED_START] for key in self._keys}
        self._openings |= self._inflection.openings if self._inflection else set()
        stems = (key[:-1] for key in self._keys if key.endswith("*"))
        self._short_stems = tuple(stem for stem in stems if len(stem) < SHARED_START)
        self.find = PhraseFinder(self._tree, self._readings).find  # the value is the list's name

    def _add(self, phrase: str, name: str) -> None:
        keys = []
        for piece in phrase.split():
            if words := words_of(piece):
                keys += [*words[:-1], words[-1] + "*" * piece.endswith("*")]
        self._tree.add(keys, name)
        self._keys.update(keys)

    def _readings(self, word: str) -> tuple[str, ...]:
        """The word itself, then the stems that it begins with, the longest first."""
        if word[:SHARED_START] not in self._openings and not word.startswith(self._short_stems):
            return ()
        stems = [f"{word[:cut]}*" for cut in range(min(len(word), self._longest), 0, -1)]
        forms = self._inflection.bases(word) if self._inflection else (word,)
        return tuple(filter(self._keys.__contains__, (*forms, *stems)))
