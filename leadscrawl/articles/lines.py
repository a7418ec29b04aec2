"""A page as the lines that a reader sees: the unit that is kept as body or left out."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import overload

from leadscrawl.html.document import Document, Element, Text, join, per_document
from leadscrawl.text import UNSPACED

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PROSE_SIZE = 80  # about one full sentence
DETAILS_SIZE = 220  # a byline with its date, categories and comment count is shorter
HEADLINE_SIZE = 20  # a shorter link is a word in a list
MOSTLY = 0.7  # the share of a line that decides what the whole line is

_DENSE_SCRIPT = re.compile(f"[{UNSPACED}\uac00-\ud7af]{{2}}")
_DENSE_WEIGHT = 2  # a Han character or a syllable says as much as two letters or more
_SENTENCE_END = re.compile(r"[.!?…。！？।؟][\"'”’»«“)\]」]*$")
_NUMBER = re.compile(r"\d\d*")  # with "+", the engine would not skip ahead to a digit
_WORDING_LENGTH = 80  # tells lines apart, and keeps a model small


class Line:
    """The texts between two line breaks, measured for the rules."""

    # fmt: off
    __slots__ = (
        "block", "index", "is_bare", "is_heading", "is_prose", "linked", "size", "tag", "text",
        "texts",
    )
    # fmt: on

    def __init__(self, index: int, texts: list[Text]) -> None:
        first = texts[0]
        if len(texts) == 1:  # as most are
            text, linked = first.value, 0.0 if first.link is None else 1.0
        else:
            text = join(texts)
            in_links = sum([len(t.value) + len(t.gap) for t in texts if t.link is not None])
            linked = min(in_links / len(text), 1)
        dense = not text.isascii() and _DENSE_SCRIPT.search(text, 0, PROSE_SIZE)
        self.index, self.texts, self.text = index, texts, text
        self.size = len(text) * (_DENSE_WEIGHT if dense else 1)  # comparable between scripts
        self.linked = linked  # the share of it inside links
        self.block = first.block
        self.is_bare = len(texts) == 1 and first.parent is first.block  # no tags inside it
        self.tag = first.block.tag
        self.is_heading = self.tag in HEADINGS
        self.is_prose = self.size >= PROSE_SIZE and linked < MOSTLY and not self.is_heading

    @property
    def ends_sentence(self) -> bool:
        return self.text[-1] == "." or _SENTENCE_END.search(self.text[-6:]) is not None

    @property
    def wording(self) -> str:
        """The same for a template's line on every page, whatever it counts."""
        return _NUMBER.sub("0", self.text[:_WORDING_LENGTH])

    def is_among(self, wordings: frozenset[str]) -> bool:
        return bool(wordings) and self.wording in wordings


class Lines(Sequence[Line]):
    """A line is made when it is first asked for: a learned site needs few of a page's."""

    def __init__(self, texts: list[Text]) -> None:
        self._texts = texts
        self.starts = [text.index for text in texts if text.gap == "\n"]
        if texts and texts[0].gap != "\n":
            self.starts.insert(0, 0)
        self._ends = [*self.starts[1:], len(texts)]
        self._made: list[Line | None] = [None] * len(self.starts)

    def __len__(self) -> int:
        return len(self._made)

    def __iter__(self) -> Iterator[Line]:
        return iter(self[:])

    @overload
    def __getitem__(self, place: int) -> Line: ...
    @overload
    def __getitem__(self, place: slice) -> list[Line]: ...
    def __getitem__(self, place: int | slice) -> Line | list[Line]:
        made = self._made
        if isinstance(place, slice):
            return [made[index] or self._make(index) for index in range(len(made))[place]]
        return made[place] or self._make(place % len(made))

    def _make(self, index: int) -> Line:
        line = self._made[index] = Line(index, self._texts[self.starts[index] : self._ends[index]])
        return line


@per_document
def lines_of(document: Document) -> Lines:
    """All the page's lines, in reading order."""
    return Lines(document.texts)


def line_span(document: Document, element: Element) -> tuple[int, int]:
    """The lines that start inside the element."""
    start, end = document.span(element)
    starts = lines_of(document).starts
    return bisect_left(starts, start), bisect_left(starts, end)


def lines_in(document: Document, element: Element) -> list[Line]:
    """The lines that start inside the element."""
    start, end = line_span(document, element)
    return lines_of(document)[start:end]


def line_at(document: Document, element: Element) -> int:
    """The line on which the element's text starts, or that follows an element without text."""
    return max(bisect_left(lines_of(document).starts, document.span(element)[0] + 1) - 1, 0)


def holds(document: Document, outer: Element, text: Text) -> bool:
    """Whether the text lies inside the element."""
    start, end = document.span(outer)
    return start <= text.index < end
