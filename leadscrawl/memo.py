"""A cache for work that is done for each word."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

MAX_ENTRIES = 50_000  # about the vocabulary of a large site
MAX_KEY_LENGTH = 100  # longer texts don't recur


class Memo(dict[str, T]):
    """`map(memo.__getitem__, words)` stays in C, and takes half the time of an `lru_cache`."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> T:
        value = self._compute(key)
        if len(key) <= MAX_KEY_LENGTH:
            if len(self) >= MAX_ENTRIES:
                self.clear()
            self[key] = value
        return value
