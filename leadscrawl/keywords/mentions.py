"""The watched keywords in the parts of one page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from leadscrawl.keywords.languages import guess_language
from leadscrawl.keywords.matching import Matcher, Occurrence
from leadscrawl.keywords.sentiment.statements import REACH, Statement
from leadscrawl.keywords.tokens import Span, Tokens, enclosing, sentence_spans
from leadscrawl.records.mentions import REMARKS, PartName

T = TypeVar("T")

HEADINGS: tuple[PartName, ...] = ("title", "product_name")
MAX_STATEMENTS = 100  # of one mention that are kept; only a book names a brand more often


@dataclass(frozen=True)
class Part:
    name: PartName
    text: str
    key: str = ""  # tells one comment or review from another, the same on every crawl
    date: str | None = None

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.text)

    @cached_property
    def sentences(self) -> list[Span]:
        return sentence_spans(self.text)

    def statement(self, target: Span, language: str | None) -> Statement:
        """The sentence around the target."""
        start, end = enclosing(self.sentences, target)
        start, end = max(start, target[0] - REACH), min(end, target[1] + REACH)
        start = target[0] - len(self.text[start : target[0]].lstrip())
        inner = (target[0] - start, target[1] - start)
        return Statement(self.text[start:end].rstrip(), inner, language)


@dataclass(frozen=True)
class Place:
    """One keyword in one part."""

    keyword: str
    part: Part
    occurrences: list[Occurrence]
    in_heading: bool  # the page's title or product name has the keyword
    all_words: list[int]  # where any watched keyword stands in the part, in order

    def statements(self, language: str | None) -> list[Statement]:
        """Each sentence with the keyword, once. Readers may write in another language."""
        if self.part.name in REMARKS:
            language = guess_language(self.part.text, language)
        found: dict[str, Statement] = {}
        for occurrence in spread(self.occurrences, MAX_STATEMENTS):
            statement = self.part.statement(occurrence.span, language)
            found.setdefault(statement.text, statement)
        return list(found.values())


def spread(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` of the items, evenly spaced, from the first on."""
    count = min(limit, len(items))
    return [items[place * len(items) // count] for place in range(count)]


def find_places(parts: Sequence[Part], matcher: Matcher, language: str | None) -> list[Place]:
    searched = [(part, matcher.search(part.tokens, language)) for part in parts]
    balance: Counter[str] = Counter()  # in the page's own text: occurrences kept, less excluded
    required, headed = set(), set()
    for part, found in searched:
        for name, hits in found.items():
            if part.name not in REMARKS:
                balance[name] += len(hits.kept) - hits.excluded
            if hits.has_requirement or not matcher.keywords[name].require:
                required.add(name)
            if hits.kept and part.name in HEADINGS:
                headed.add(name)
    places = []
    for part, found in searched:
        # A page that mostly means the animal means it in its other paragraphs too.
        meant = {
            n: h.kept for n, h in found.items() if h.kept and n in required and balance[n] >= 0
        }
        all_words = sorted({occurrence.word for kept in meant.values() for occurrence in kept})
        places += [Place(n, part, kept, n in headed, all_words) for n, kept in meant.items()]
    return places
