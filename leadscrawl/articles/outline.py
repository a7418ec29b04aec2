"""Where the article sits on its page, for the rules that look around it."""

from dataclasses import dataclass, field
from functools import cached_property

from leadscrawl.articles.lines import DETAILS_SIZE, HEADLINE_SIZE, Line, holds, line_span, lines_of
from leadscrawl.articles.part_roles import FOREIGN, Roles, enclosing
from leadscrawl.articles.wording import opens_with
from leadscrawl.html.document import Document, Element

# How many lines from the title or the body a byline or a date may stand.
LINES_ABOVE = 6
LINES_BELOW_TITLE = 40  # share bars and galleries come between
LINES_AFTER = 8
_TEASER_LEVELS, _TEASER_TEXTS = 2, 10
OPENING_LINES = 3  # of the body, where authors type their own byline


@dataclass
class Outline:
    """A page's body, with its element, its title and the roles of the parts around it."""

    document: Document
    container: Element  # holds the body
    roles: Roles
    lines: list[Line]  # of the body, or likely to be
    method: str  # that found them
    confidence: float
    repeated: frozenset[str] = frozenset()  # wordings that the site's other bodies have too
    remarks: set[Line] = field(default_factory=set)  # the lines of comments and further stories
    title: Line | None = None

    @property
    def start(self) -> int:
        """The line on which the running text starts."""
        opening = next((line for line in self.lines if line.is_prose), None)
        if opening := opening or next(iter(self.lines), None):
            return opening.index
        return line_span(self.document, self.container)[0]

    def is_foreign(self, line: Line) -> bool:
        return line in self.remarks or not FOREIGN.isdisjoint(self.roles.of_line(line))

    def is_teaser(self, line: Line) -> bool:
        """Whether the line is in a small box that opens with a link to another article."""
        for box in enclosing(line.block, _TEASER_LEVELS):
            start, end = self.document.span(box)
            if end - start > _TEASER_TEXTS or box in (self.container, self.frame):
                break
            opening = self.document.texts[start]
            if self.title and holds(self.document, box, self.title.texts[0]):
                break
            if opening.link is not None and "rel" not in opening.link.attrib:
                is_headline = len(opening.value) >= HEADLINE_SIZE and len(opening.value.split()) > 3
                if is_headline and not any(map(str.isdigit, opening.value)):
                    return True
        return False

    @cached_property
    def details(self) -> list[tuple[Line, float]]:
        """The short lines that may hold a byline or a date, each with its nearness, up to 1."""
        lines, top, start = lines_of(self.document), self._top(), self.start
        end = self.lines[-1].index + 1 if self.lines else start
        nearness = {index: 0.8 - 0.02 * (index - end) for index in range(end, end + LINES_AFTER)}
        nearness |= dict.fromkeys(range(max(start - 2 * LINES_ABOVE, top), start), 0.75)
        nearness |= self._below(top) | self._above(top)
        near = ((lines[index], n) for index, n in sorted(nearness.items()) if index < len(lines))
        return [
            (line, n * (0.5 if line.index >= end and self._is_page_footer(line) else 1))
            for line, n in near
            if line is not self.title
            and self._is_short(line)
            and not self.is_foreign(line)
            and not (line.index >= end and self.is_teaser(line))
        ]

    def _is_short(self, line: Line) -> bool:
        """Old WordPress themes put the date and the author in a paragraph of small print."""
        if line.size <= DETAILS_SIZE:
            return True
        return line.size <= 2 * DETAILS_SIZE and opens_with(line.text, "filed")

    def _top(self) -> int:
        """Pages repeat the title for small screens, and the byline goes with the first."""
        if self.title is None:
            return self.start
        earlier = lines_of(self.document)[
            max(self.title.index - 2 * LINES_ABOVE, 0) : self.title.index
        ]
        twins = (line for line in earlier if line.is_heading and line.text == self.title.text)
        return next(twins, self.title).index

    def _below(self, top: int) -> dict[int, float]:
        """Down to the body's second paragraph, since its first may be a standfirst."""
        prose = [line.index for line in self.lines if line.is_prose and line.index > top][:2]
        last = max([top + OPENING_LINES, self.start + OPENING_LINES, *prose])
        indexes = range(top, min(last, top + LINES_BELOW_TITLE))
        return {index: 1 - 0.005 * (index - top) for index in indexes}

    def _above(self, top: int) -> dict[int, float]:
        """Up to the site's own header, which may show today's date."""
        lines = lines_of(self.document)
        found: dict[int, float] = {}
        for index in range(min(top, len(lines)) - 1, max(top - 1 - LINES_ABOVE, -1), -1):
            line = lines[index]
            if holds(self.document, self.frame, line.texts[0]) and self.frame.tag != "body":
                found[index] = 0.95 - 0.01 * (top - index)
            elif line.texts[0].navigation and not self._shares_header(line):
                break
            else:
                found[index] = 0.95 - 0.12 * (top - index)
        return found

    @cached_property
    def frame(self) -> Element:
        """The smallest element around both the title and the body."""
        around = (self.container, *self.container.iterancestors())
        if self.title is None:
            return self.container
        return next((e for e in around if holds(self.document, e, self.title.texts[0])), around[-1])

    def _shares_header(self, line: Line) -> bool:
        header = next(line.block.iterancestors("header"), None)
        if self.title is None or header is None:
            return False
        return holds(self.document, header, self.title.texts[0])

    def _is_page_footer(self, line: Line) -> bool:
        is_outside = self.frame.tag == "body" or not holds(self.document, self.frame, line.texts[0])
        return "©" in line.text or (is_outside and line.texts[0].navigation)
