"""A page as the lines that a reader sees: the unit that is kept as body or left out."""

import re
from bisect import bisect_left
from dataclasses import dataclass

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
_NUMBER = re.compile(r"\d+")
_WORDING_LENGTH = 80  # tells lines apart, and keeps a model small


@dataclass(slots=True, eq=False)
class Line:
    index: int
    texts: list[Text]
    text: str
    size: int  # its length, comparable between scripts
    linked: float  # the share of it inside links

    @property
    def block(self) -> Element:
        return self.texts[0].block

    @property
    def is_heading(self) -> bool:
        return self.block.tag in HEADINGS

    @property
    def is_prose(self) -> bool:
        return self.size >= PROSE_SIZE and self.linked < MOSTLY and not self.is_heading

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-6:]) is not None

    @property
    def wording(self) -> str:
        """The same for a template's line on every page, whatever it counts."""
        return _NUMBER.sub("0", self.text[:_WORDING_LENGTH])


@per_document
def lines_of(document: Document) -> list[Line]:
    runs: list[list[Text]] = []
    for text in document.texts:
        if text.gap == "\n" or not runs:
            runs.append([])
        runs[-1].append(text)
    return [_line(index, run) for index, run in enumerate(runs)]


def line_span(document: Document, element: Element) -> tuple[int, int]:
    """The lines that start inside the element."""
    start, end = document.span(element)
    return bisect_left(_starts(document), start), bisect_left(_starts(document), end)


def lines_in(document: Document, element: Element) -> list[Line]:
    start, end = line_span(document, element)
    return lines_of(document)[start:end]


def line_at(document: Document, element: Element) -> int:
    """The line on which the element's text starts, or that follows an element without text."""
    return max(bisect_left(_starts(document), document.span(element)[0] + 1) - 1, 0)


def holds(document: Document, outer: Element, text: Text) -> bool:
    start, end = document.span(outer)
    return start <= text.index < end


@per_document
def _starts(document: Document) -> list[int]:
    return [line.texts[0].index for line in lines_of(document)]


def _line(index: int, texts: list[Text]) -> Line:
    if len(texts) == 1:  # as most are
        text, linked = texts[0].value, float(texts[0].link is not None)
    else:
        text = join(texts)
        in_links = sum([len(t.value) + len(t.gap) for t in texts if t.link is not None])
        linked = min(in_links / len(text), 1)
    dense = not text.isascii() and _DENSE_SCRIPT.search(text, 0, PROSE_SIZE)
    return Line(index, texts, text, len(text) * (_DENSE_WEIGHT if dense else 1), linked)
