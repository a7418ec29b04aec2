"""Find the elements that each hold one reader's comment."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from leadscrawl import lexicons
from leadscrawl.articles.dates import Notation, find_dates
from leadscrawl.articles.lines import (
    HEADINGS,
    PROSE_SIZE,
    Line,
    line_at,
    line_span,
    lines_in,
    lines_of,
)
from leadscrawl.articles.part_roles import enclosing, is_named, names_of
from leadscrawl.articles.wording import opens_with
from leadscrawl.html.document import Document, Element

_TAGS = ("li", "div", "article", "section", "dt", "dl", "blockquote", "table", "tr")
_NUMBERED = re.compile(
    r"(?:(?:li|div)[-_])?(?:comment|kommentar|commentaire)[-_]?(\d+)|c(\d+)", re.I
)
_LISTS = frozenset({"commentlist", "comment list", "comments list", "commentslist"})
_AREAS = _LISTS | {"comments", "comments area", "commentaires", "kommentare", "comentarios"}
_HOLDERS = (*_TAGS, "ol", "ul", "aside", "main", "footer", "tbody", "td", "dd")
_STEMS = ("omment", "omentar", "OMMENT")  # of every name that marks a comment
_STEM = re.compile("|".join(_STEMS))
_MAX_LEVELS = 12  # between a comment and the one that it answers


def comment_elements(document: Document, notation: Notation) -> list[Element]:
    """By the names that blog software gives them, or else as dated records below "Comments"."""
    marked, areas = [], []
    for element in _near_comment_names(document):
        names = set(names_of(element).split("/")) if element.attrib else set()
        if not _AREAS.isdisjoint(names):
            areas.append(element)
        elif element.tag in _TAGS and _is_comment(element, names):
            marked.append(element)
    found = _outermost([e for e in marked if _may_be_comment(document, e)])
    return found or _dated_records(document, areas, notation)


def own_lines(document: Document, elements: list[Element]) -> dict[Element, list[Line]]:
    """Each comment's lines, without those of the answers inside it."""
    lines = lines_of(document)
    owned: dict[Element, list[Line]] = {element: [] for element in elements}
    spans = sorted(((*_span(document, e), e) for e in elements), key=lambda s: (s[0], -s[1]))
    open_spans: list[tuple[int, Element]] = []
    given = 0  # the lines before this one have their owner
    for start, end, element in [*spans, (len(lines), len(lines), document.root)]:
        while open_spans and given < start:
            until, owner = open_spans[-1]
            owned[owner] += lines[given : min(until, start)]
            given = max(given, min(until, start))
            if until <= start:
                open_spans.pop()
        open_spans.append((end, element))
        given = start
    return owned


def number_of(element: Element) -> str | None:
    """The comment's number in the element's id, if it has one."""
    match = _NUMBERED.fullmatch(element.get("id", ""))
    return match[1] or match[2] if match else None


def _near_comment_names(document: Document) -> Iterable[Element]:
    """The boxes in and below any element that has such a word in an attribute, in page order."""
    found: dict[Element, None] = {}
    is_named_anywhere = any(stem in document.source for stem in _STEMS)
    for element in document.root.iter(*_HOLDERS) if is_named_anywhere else ():
        values = element.values()
        if values and _STEM.search(" ".join(values)) and element not in found:
            found[element] = None
            found.update(dict.fromkeys(element.iter(*_HOLDERS)))
    return (element for element in found if element.tag in _TAGS or element.tag in ("ol", "ul"))


def _span(document: Document, element: Element) -> tuple[int, int]:
    """Blogger and Dotclear put the author in a <dt>, and the text in the <dd> after it."""
    start, end = line_span(document, element)
    for sibling in element.itersiblings() if element.tag == "dt" else ():
        if sibling.tag != "dd":
            break
        end = line_span(document, sibling)[1]
    return start, end


def _is_comment(element: Element, names: set[str]) -> bool:
    parent = element.getparent()
    outer_names = "" if parent is None else names_of(parent)
    if element.tag in ("li", "dt") and not _LISTS.isdisjoint(outer_names.split("/")):
        return True
    if element.get("itemtype", "").endswith(("/Comment", "/UserComments")):
        return True
    if not _comment_names().isdisjoint(names):
        return True
    # TYPO3 numbers every box of a page "c123".
    return number_of(element) is not None and (
        "comment" in element.get("id", "")
        or any("comment" in names_of(e) for e in enclosing(element, 3) if e.tag != "body")
    )


def _may_be_comment(document: Document, element: Element) -> bool:
    """An opinion piece is called "comment" too, and so is a remark in highlighted code."""
    start, end = _span(document, element)
    is_code = any(e.tag in ("pre", "code") for e in enclosing(element, 3))
    return start < end and not is_code and next(element.iter("h1"), None) is None


def _outermost(elements: list[Element]) -> list[Element]:
    """Themes nest several elements for one comment: keep the one around them."""
    known = set(elements)
    wrappers: dict[Element, Element] = {}
    for element in elements:
        for outer in enclosing(element, _MAX_LEVELS)[1:]:
            if outer in known:
                if _is_part(element, outer):
                    wrappers[element] = outer
                break
            if (
                outer.tag in ("ul", "ol")
                or "children" in names_of(outer)
                or "repl" in names_of(outer)
            ):
                break
    parts = Counter(wrappers.values())
    return [e for e in elements if e not in wrappers or parts[wrappers[e]] > 1]


def _is_part(inner: Element, outer: Element) -> bool:
    if number_of(inner) and number_of(outer):
        return number_of(inner) == number_of(outer)
    return (inner.tag, names_of(inner)) != (outer.tag, names_of(outer))


def _dated_records(document: Document, areas: list[Element], notation: Notation) -> list[Element]:
    for start, end in _area_spans(document, areas):
        lines = lines_of(document)[start:end]
        dated = [n for n in lines if n.size <= PROSE_SIZE and find_dates(n.text, notation)]
        holding = Counter(e for line in dated for e in enclosing(line.block, _MAX_LEVELS))
        records = []
        for line in dated:
            alone = [
                e
                for e in enclosing(line.block, _MAX_LEVELS)
                if holding[e] == 1
                and start <= line_span(document, e)[0]
                and line_span(document, e)[1] <= end
            ]
            records += [e for e in alone[-1:] if len(lines_in(document, e)) > 1]
        if records:
            return records
    return []


def _area_spans(document: Document, areas: list[Element]) -> Iterable[tuple[int, int]]:
    lines = lines_of(document)
    for area in areas[:3]:
        start, end = line_span(document, area)
        if (
            start < end
            and not is_named(area, "not_comment")
            and next(area.iter("h1"), None) is None
        ):
            yield start + lines[start].is_heading, end
    counts = [t for t in document.texts if t.value[0].isdigit() and t.block.tag in HEADINGS]
    numbered = (lines[line_at(document, text.block)] for text in counts)
    headings = (n for n in numbered if n.size < PROSE_SIZE // 2 and n.text[0].isdigit())
    heading = next((n for n in headings if n.is_heading and opens_with(n.text, "comments")), None)
    if heading and (parent := heading.block.getparent()) is not None:
        yield heading.index + 1, line_span(document, parent)[1]


@cache
def _comment_names() -> frozenset[str]:
    return frozenset(lexicons.phrases("article_classes.comment"))
