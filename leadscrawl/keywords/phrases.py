"""Find many phrases in one pass, at a cost that does not grow with their number."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from leadscrawl.keywords.inflection import Inflection
from leadscrawl.keywords.tokens import words_of

T = TypeVar("T")

REMEMBERED_WORDS = 50_000  # of each language, whose readings are kept


@dataclass(slots=True)
class PhraseTree(Generic[T]):
    """A trie of words."""

    branches: dict[str, "PhraseTree[T]"] = field(default_factory=dict)
    values: list[T] = field(default_factory=list)

    def add(self, words: Sequence[str], value: T) -> None:
        node = self
        for word in words:
            node = node.branches.setdefault(word, PhraseTree())
        node.values.append(value)

    def find(
        self, words: Sequence[str], readings: Callable[[str], Sequence[str]]
    ) -> Iterator[tuple[int, int, T]]:
        """Each phrase's first word, end and value, in order, the longest of a start first.

        `readings` gives the tree's words for which a word of the text may stand.
        """
        read = list(map(readings, words))
        for first in [index for index, choices in enumerate(read) if choices]:
            found: list[tuple[int, int, T]] = []
            nodes, end = [self], first
            while nodes and end < len(read):
                nodes = [n.branches[r] for n in nodes for r in read[end] if r in n.branches]
                end += 1
                found[:0] = [(first, end, value) for node in nodes for value in node.values]
            yield from found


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
        self._remembered = lru_cache(REMEMBERED_WORDS)(self._readings)

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Each phrase's first word, end and list."""
        return self._tree.find(words, self._remembered)

    def _add(self, phrase: str, name: str) -> None:
        keys = []
        for piece in phrase.split():
            if words := words_of(piece):
                keys += [*words[:-1], words[-1] + "*" * piece.endswith("*")]
        self._tree.add(keys, name)
        self._keys.update(keys)

    def _readings(self, word: str) -> tuple[str, ...]:
        """The word itself, then the stems that it begins with, the longest first."""
        stems = (f"{word[:cut]}*" for cut in range(min(len(word), self._longest), 0, -1))
        forms = self._inflection.bases(word) if self._inflection else (word,)
        return tuple(key for key in (*forms, *stems) if key in self._keys)
