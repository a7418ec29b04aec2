"""Which watched words a word of the text is a form of.

A stemmer cuts names too short (Nike and Nikon), so names only take their language's endings.
"""

from collections.abc import Collection
from functools import lru_cache

from leadscrawl import lexicons
from leadscrawl.keywords.tokens import normal

MIN_INFLECTED = 3  # letters: "LG" and "On" with an ending are other words
MIN_CHANGED = 4  # letters of a word whose own ending may be replaced, as in Puma and Pumy
MIN_STEMMED = 5  # letters; shorter words share their stem with too many others
SHARED_START = 4  # letters that two forms must share before the slow stemmer is asked
_VOWELS = frozenset("aeiouyаеиоуыэюяіє")


class Inflection:
    def __init__(self, language: str, known: Collection[str], common: Collection[str]) -> None:
        """`known` are all the watched words, and `common` those of them that are no names."""
        lists = lexicons.table("inflection", language) or lexicons.table("inflection", "en")
        self._known = known
        self._by_start: dict[str, list[str]] = {}
        for word in common:
            if len(word) >= MIN_STEMMED:
                self._by_start.setdefault(word[:SHARED_START], []).append(word)
        self._algorithm = next(iter(lists.get("stemmer", ())), None)
        self._prefixes = ("", *map(normal, lists.get("prefixes", ())))
        # By the ending in the text: what it replaced, and whether it needs a consonant before it.
        self._endings: dict[str, list[tuple[str, bool]]] = {"": [("", False)]}
        for name in ("endings", "after_consonant"):
            for rule in lists.get(name, ()):
                replaced, _, ending = normal(rule).rpartition(">")
                self._endings.setdefault(ending, []).append((replaced, name != "endings"))
        self._longest = max(map(len, self._endings))
        self.openings = self._openings()

    def bases(self, word: str) -> tuple[str, ...]:
        if word[:SHARED_START] not in self.openings:
            return ()
        found = [word] if word in self._known else []
        for prefix in self._prefixes:
            if word.startswith(prefix):
                found += self._without_ending(word[len(prefix) :])
        for other in self._by_start.get(word[:SHARED_START], ()):
            if self._algorithm and _stem(self._algorithm, other) == _stem(self._algorithm, word):
                found.append(other)
        return tuple(dict.fromkeys(found))

    def _openings(self) -> set[str]:
        """The first letters of every form, by which most of a text's words are ruled out."""
        found = {word[:SHARED_START] for word in self._known}
        by_replaced: dict[str, list[str]] = {}
        for ending, rules in self._endings.items():
            for replaced, _ in rules:
                by_replaced.setdefault(replaced, []).append(ending)
        for replaced, endings in by_replaced.items():
            roots = (w.removesuffix(replaced) for w in self._known if w.endswith(replaced))
            short = {root for root in roots if len(root) < SHARED_START}
            found.update((root + ending)[:SHARED_START] for root in short for ending in endings)
        return {(prefix + start)[:SHARED_START] for prefix in self._prefixes for start in found}

    def _without_ending(self, word: str) -> list[str]:
        found = []
        for cut in range(max(1, len(word) - self._longest), len(word) + 1):
            for replaced, after_consonant in self._endings.get(word[cut:], ()):
                base = word[:cut] + replaced
                if base in self._known and _takes_ending(base, replaced, after_consonant):
                    found.append(base)
        return found


@lru_cache(maxsize=65536)
def _stem(algorithm: str, word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer(algorithm).stemWord(word))  # a stemmer is not thread-safe


def _takes_ending(base: str, replaced: str, after_consonant: bool) -> bool:
    if "\uac00" <= base[-1] <= "\ud7af":  # each Korean character is a whole syllable
        return len(base) > 1
    if after_consonant and base[-1] in _VOWELS:
        return False
    shortest = MIN_CHANGED if replaced or after_consonant else MIN_INFLECTED
    return len(base) >= shortest and base[-1].isalpha()
