"""A queue of URLs that prefers the patterns whose pages have brought something new."""

import heapq
import re
from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")

FIRST_HOPE = 0.5  # of an untried pattern: below a proven one, above one that disappointed
MEMORY = 10  # pages, so that a pattern that has run dry soon loses its lead
_SECTION = re.compile(r"[a-z_-]{1,12}")  # a step such as "products", rather than a slug
_DIGITS = re.compile(r"[\d-]+")
_MAX_STEPS, _MAX_PARAMETERS = 6, 3  # beyond these, patterns are all of one family


def url_pattern(url: str) -> str:
    """Such as `/collections/*/products/*` or `/*.html?color&sort`."""
    parts = urlsplit(url)
    *folders, last = parts.path.lower().strip("/").split("/")
    shapes = [
        step if place != 1 and _SECTION.fullmatch(step) else _shape(step)
        for place, step in enumerate(folders)
    ]
    stem, dot, ending = last.rpartition(".")
    shapes.append(f"{_shape(stem)}.{ending}" if dot and ending.isalpha() else _shape(last))
    names = sorted({pair.partition("=")[0] for pair in parts.query.split("&")})
    return f"/{'/'.join(shapes)}?{'&'.join(names)}".removesuffix("?")


def _shape(step: str) -> str:
    return "9" if _DIGITS.fullmatch(step) else "*" if step else ""


@dataclass(slots=True, eq=False)
class _Pattern(Generic[T]):
    family: "_Family[T]"
    waiting: deque[T] = field(default_factory=deque)
    score: float | None = None  # the recent mean reward; None until its first URL is taken
    pages: int = 0
    ticket: int = -1  # of its newest entry in the family's heap; older ones are void


@dataclass(slots=True, eq=False)
class _Family(Generic[T]):
    """Patterns with as many steps and parameters.

    Facets combine into ever new patterns. These inherit what their kin have earned, so that
    each is not tried with fresh hope.
    """

    untried: deque[_Pattern[T]] = field(default_factory=deque)
    tried: list[tuple[float, int, _Pattern[T]]] = field(default_factory=list)
    first_rewards: float = FIRST_HOPE
    first_tries: int = 1

    def best(self) -> tuple[float, _Pattern[T] | None]:
        while self.tried and self.tried[0][1] != self.tried[0][2].ticket:
            heapq.heappop(self.tried)
        hope = self.first_rewards / self.first_tries
        if self.tried and (not self.untried or -self.tried[0][0] > hope):
            return -self.tried[0][0], self.tried[0][2]
        return (hope, self.untried[0]) if self.untried else (-1.0, None)


class PatternQueue(Generic[T]):
    """Gives out first the members of the patterns that were rewarded most."""

    def __init__(self) -> None:
        self._patterns: dict[str, _Pattern[T]] = {}
        self._families: dict[tuple[int, int], _Family[T]] = {}
        self._tickets = count()

    def push(self, name: str, member: T) -> None:
        pattern = self._pattern(name)
        pattern.waiting.append(member)
        if len(pattern.waiting) > 1:
            return
        if pattern.score is None:
            pattern.family.untried.append(pattern)
        else:
            self._rank(pattern)

    def pop(self, at_least: float = 0) -> T | None:
        """A member of the best pattern, if that scores so much."""
        candidates = (family.best() for family in self._families.values())
        score, pattern = max(candidates, key=lambda best: best[0], default=(0.0, None))
        if pattern is None or score < at_least:
            return None
        if pattern.score is None:
            pattern.family.untried.popleft()
            pattern.family.first_tries += 1
            pattern.score = score
        member = pattern.waiting.popleft()
        self._rank(pattern)
        return member

    def reward(self, name: str, reward: float) -> None:
        """A page of the pattern was worth this much, from 0 to 1."""
        pattern = self._pattern(name)
        if pattern.score is None and pattern.waiting:
            return  # fetched out of turn; the pattern's own first try is still to come
        if not pattern.pages and pattern.score is not None:
            pattern.family.first_rewards += reward
        pattern.pages += 1
        score = FIRST_HOPE if pattern.score is None else pattern.score
        pattern.score = score + (reward - score) / min(pattern.pages + 1, MEMORY)
        self._rank(pattern)

    def lift(self, name: str, score: float) -> None:
        """Raise the pattern to at least this score."""
        pattern = self._pattern(name)
        if pattern.score is not None and pattern.score < score:
            pattern.score = score
            self._rank(pattern)

    def _pattern(self, name: str) -> _Pattern[T]:
        if name not in self._patterns:
            path, mark, names = name.partition("?")
            parameters = len(mark) + names.count("&")
            kin = (min(path.count("/"), _MAX_STEPS), min(parameters, _MAX_PARAMETERS))
            self._patterns[name] = _Pattern(self._families.setdefault(kin, _Family()))
        return self._patterns[name]

    def _rank(self, pattern: _Pattern[T]) -> None:
        pattern.ticket = next(self._tickets)
        if pattern.waiting:
            heapq.heappush(pattern.family.tried, (-(pattern.score or 0), pattern.ticket, pattern))
