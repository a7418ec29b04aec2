"""Boxes and pull quotes inside a body that no class name gives away."""

from collections.abc import Iterator
from itertools import islice

from leadscrawl.articles.lines import PROSE_SIZE, Line, lines_in
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.wording import is_only, opens_with
from leadscrawl.html.document import Element
from leadscrawl.text import squash

MAX_BOX_TEXTS = 16
MAX_BOX_SHARE = 0.5  # of the body's size; a larger box may hold the text itself
MAX_QUOTES = 20  # each is looked for in the whole body
_QUOTE_TAGS = ("blockquote", "aside")


def boxed_lines(outline: Outline) -> Iterator[Line]:
    """Those of a small box that asks for an address or a subscription, or presents the author."""
    document, own = outline.document, set(outline.lines)
    most = MAX_BOX_SHARE * sum(line.size for line in own)
    for line in outline.lines:
        box = line.block.getparent()
        if box is None or box is outline.container:
            continue
        start, end = document.span(box)
        if start != line.texts[0].index or end - start > MAX_BOX_TEXTS:
            continue
        if _heads_a_box(line) or _asks_for_an_address(box):
            inside = [found for found in lines_in(document, box) if found in own]
            if sum(found.size for found in inside) <= most:
                yield from inside


def _heads_a_box(line: Line) -> bool:
    is_a_prompt = line.is_heading and opens_with(line.text, "prompt")
    return is_a_prompt or is_only(line.text, "about_author")


def _asks_for_an_address(box: Element) -> bool:
    return any(field.get("type") == "email" for field in box.iter("input"))


def pull_quotes(lines: list[Line]) -> list[Line]:
    """Words of the text, shown once more in large type. They would be mentioned twice."""
    quotes = {line: None for line in lines if 2 * line.size >= PROSE_SIZE and _is_quoted(line)}
    if not quotes:
        return []
    text = squash(" ".join([line.text for line in lines if line not in quotes]))
    return [line for line in islice(quotes, MAX_QUOTES) if squash(line.text) in text]


def _is_quoted(line: Line) -> bool:
    if line.tag in _QUOTE_TAGS:
        return True
    parent = line.block.getparent()
    return line.tag != "pre" and parent is not None and parent.tag in _QUOTE_TAGS
