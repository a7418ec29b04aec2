"""Headlines of other articles inside a body. They would be false mentions of what they name."""

from collections.abc import Iterator
from itertools import groupby

from leadscrawl.articles.lines import DETAILS_SIZE, HEADLINE_SIZE, MOSTLY, Line, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.wording import is_labelled, is_only, opens_with
from leadscrawl.html.document import Document, Element
from leadscrawl.urls import absolute, site_of

LABEL_SIZE = 30  # of a "Read on:" before a headline, in whatever language
_LABEL_ENDS = tuple(":：|»>→►▶–—-")
_FILES = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".zip", ".mp3", ".doc", ".docx")


def related_lines(outline: Outline, lines: list[Line]) -> list[Line]:
    """Headlines alone, after a label, under a heading or in a closing list, in page order."""
    document = outline.document
    found = set(_lists(document, lines))
    before = None  # the line before, while a list of headlines runs
    for line in lines:
        if line.size > 2 * DETAILS_SIZE or line.tag in ("pre", "td"):
            before = None
        elif _announces(outline, line) or (before and _is_teaser(document, line, before)):
            found.add(before := line)
        else:
            before = None
            if _is_headline(document, line):
                found.add(line)
    return [line for line in lines if line in found]


def _announces(outline: Outline, line: Line) -> bool:
    if line.is_prose or line.linked > 0 or not opens_with(line.text, "related"):
        return False
    following = lines_of(outline.document)[line.index + 1 : line.index + 2]
    leads_on = any(n.texts[0].link is not None or outline.is_foreign(n) for n in following)
    return is_only(line.text, "related") or (leads_on and not line.ends_sentence)


def _is_teaser(document: Document, line: Line, before: Line) -> bool:
    if line.tag == "li":
        return line.linked > 0 or not line.ends_sentence
    if line.linked > MOSTLY or (line.block is before.block and not line.is_prose):
        return True
    return _opens_with_headline(document, line) and (line.tag != "p" or not line.ends_sentence)


def _is_headline(document: Document, line: Line) -> bool:
    if not line.linked:
        is_label = line.text.partition(":")[0].isupper() and is_labelled(line.text, "related")
        return is_label and not line.ends_sentence
    if is_labelled(line.text, "related") or (
        line.linked > 0.5 and opens_with(line.text, "related")
    ):
        return True
    first = next(place for place, text in enumerate(line.texts) if text.link is not None)
    label = " ".join(text.value for text in line.texts[:first])
    is_label = len(label) <= LABEL_SIZE and (label.endswith(_LABEL_ENDS) or not _has_letters(label))
    rest = [text for text in line.texts[first:] if text.link is None and _has_letters(text.value)]
    if not is_label or rest or (line.text.endswith(".") and not label):
        return False
    return _leads_to_article(document, line, line.texts[first].link)


def _lists(document: Document, lines: list[Line]) -> Iterator[Line]:
    """Lines that each open with a link to another article, under any heading or at the end."""

    def is_item(line: Line) -> bool:
        if not line.linked:
            return False
        is_sentence = line.tag == "p" and line.ends_sentence and line.linked < MOSTLY
        return not is_sentence and _opens_with_headline(document, line)

    before = None
    for are_items, group in groupby(lines, is_item):
        run = list(group)
        if are_items and before:
            signs = (len(run) > 1) + before.is_heading + (run[-1] is lines[-1])
            if signs > 1:
                yield from run if before.is_prose or before.ends_sentence else [before, *run]
        before = run[-1]


def _opens_with_headline(document: Document, line: Line) -> bool:
    link = next((text.link for text in line.texts if _has_letters(text.value)), None)
    return _leads_to_article(document, line, link)


def _leads_to_article(document: Document, line: Line, link: Element | None) -> bool:
    if link is None:
        return False
    anchor = "".join(text.gap + text.value for text in line.texts if text.link is link).strip()
    if len(anchor) * line.size < HEADLINE_SIZE * len(line.text) or anchor.startswith("http"):
        return False
    target = (absolute(document.base_url, link.get("href", "")) or "").partition("#")[0]
    is_page = target != document.url and not target.lower().endswith(_FILES)
    return is_page and site_of(target) == document.site


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
