"""Who wrote an article."""

import re
from collections.abc import Iterator
from dataclasses import replace

from leadscrawl.articles.bylines import (
    MAX_NAMES,
    clean_name,
    name_beside_date,
    names_after_by,
    names_in,
)
from leadscrawl.articles.candidates import ValueCandidate
from leadscrawl.articles.declared import meta_tag, own_items, site_names, source_of
from leadscrawl.articles.lines import DETAILS_SIZE, PROSE_SIZE, Line, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.part_roles import FOREIGN, enclosing, is_named, names_of
from leadscrawl.articles.wording import is_labelled, opens_with
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text
from leadscrawl.html.markup import Item
from leadscrawl.text import squash
from leadscrawl.urls import absolute, site_of

PERSON_SCORE = 0.96
PUBLISHER_SCORE = 0.68  # markup names the publisher when it knows no better
META_SCORE = 0.66  # often the site's owner, whoever wrote the piece
# Of what the page shows, before its distance from the title counts.
LINK_SCORE = 0.92  # a link to an author's page
NAME_SCORE = 0.9  # an element called a name, in one called an author
BYLINE_SCORE = 0.88
BOX_SCORE = 0.84  # the first text of an element called an author
HINT_SCORE = 0.75  # after the icon of a person, or a link to a member's page; too low from afar
BARE_SCORE = 0.6
FAR_NEARNESS = 0.62  # an author's box below the article
MAX_FAR_LINES = 40
_MAX_AUTHOR_TEXTS = 12

# fmt: off
_META_AUTHORS = (
    "author", "article:author", "parsely-author", "sailthru.author", "dc.creator",
    "dcterms.creator", "citation_author", "byl", "og:article:author", "cxenseparse:author",
)
# fmt: on
_AUTHOR_PAGE = re.compile(
    r"/(?:authors?|autor(?:en|es|e|i)?|auteurs?|journalists?|writers?|yazarlar|by)/[^/?#]|[?&]author="
)
_MEMBER_PAGE = re.compile(r"/(?:profiles?|members?|users?|contributors?|staff)/[^/?#]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PERSON_ICON = re.compile(r"\b(?:fa|icon|glyphicon|dashicons admin|bi) (?:users?|person)\b")


def declared_authors(document: Document) -> list[ValueCandidate]:
    """The authors that the page's markup and <meta> tags name."""
    found = [
        candidate
        for item in own_items(document)
        for key in ("author", "creator")
        if (candidate := _stated(document, item, key))
    ]
    for name in filter(document.meta.__contains__, _META_AUTHORS):
        if stated := clean_name(markup.plain_text(document.meta[name])):
            found.append(ValueCandidate(stated, "meta", META_SCORE, meta_tag(document, name)))
    return found


def _stated(document: Document, item: Item, key: str) -> ValueCandidate | None:
    people = [markup.resolve(document, value) for value in markup.values(item, key)[:MAX_NAMES]]
    names = [clean_name(markup.text({"name": person}, "name") or "") for person in people]
    if not (value := ", ".join(dict.fromkeys(filter(None, names)))):
        return None
    kinds = [" ".join(markup.types_of(p)) if isinstance(p, dict) else "" for p in people]
    is_publisher = squash(value) in site_names(document) or all("organization" in k for k in kinds)
    score = PUBLISHER_SCORE if is_publisher else PERSON_SCORE
    if item[markup.SYNTAX] != "json-ld":  # its value is an element's whole text, with any label
        score = META_SCORE
    return ValueCandidate(value, item[markup.SYNTAX], score, source_of(item, key))


def shown_authors(outline: Outline) -> list[ValueCandidate]:
    """The names in bylines and author boxes around the body, the nearer the likelier."""
    body, found = set(outline.lines), []
    for line, nearness in [*outline.details, *_far_lines(outline)]:
        in_prose = line in body and (line.ends_sentence or line.size > PROSE_SIZE)
        if in_prose or "caption" in outline.roles.of_line(line) or is_labelled(line.text, "credit"):
            continue
        readings = [_marked_names(outline, line)]
        if nearness != FAR_NEARNESS and not (line in body and line.is_heading):
            readings.append(_written_names(outline, line))
        found += [replace(c, score=nearness * c.score) for c in readings if c]
    return found


def lone_author(outline: Outline) -> ValueCandidate | None:
    """The one name that the page marks as an author's, wherever it stands.

    One page cannot tell that it is this article's, so its score is 0. A site's pages together can.
    """
    document = outline.document
    found: dict[str, Element] = {}
    for line in lines_of(document):
        if line.size > DETAILS_SIZE or line in outline.remarks or outline.is_teaser(line):
            continue
        for text in line.texts[:_MAX_AUTHOR_TEXTS]:
            # Footers credit the theme's author.
            if text.navigation or (text.link is not None and _leaves_site(document, text.link)):
                continue
            element, score = _mark(outline, text) or (text.parent, 0)
            is_marked = score > HINT_SCORE and "comment" not in names_of(element)
            if is_marked and (name := read_author(document, element)):
                found.setdefault(name, element)
    if len(found) != 1:
        return None
    [(name, element)] = found.items()
    return ValueCandidate(name, "page-rule", 0, element)


def _marked_names(outline: Outline, line: Line) -> ValueCandidate | None:
    marked = _marked(outline, line)
    names = [read_author(outline.document, element) for element, _ in marked]
    if not (value := ", ".join(dict.fromkeys(filter(None, names)))):
        return None
    element, score = marked[0]
    return ValueCandidate(value, "page-rule", score, element if len(marked) == 1 else line.block)


def _written_names(outline: Outline, line: Line) -> ValueCandidate | None:
    parent = line.texts[0].parent
    opens_block = outline.document.span(line.block)[0] == line.texts[0].index
    holder = line.block if opens_block else parent
    if names := _byline(outline.document, line):
        return ValueCandidate(names, "page-rule", BYLINE_SCORE, holder)
    if "details" in outline.roles.of_line(line) and (name := name_beside_date(line.texts)):
        return ValueCandidate(name, "page-rule", BARE_SCORE, holder)
    return None


def read_author(document: Document, element: Element) -> str | None:
    """The names in an element that is known to hold the author, joined by commas."""
    start, end = document.span(element)
    texts = document.texts[start : min(end, start + 4 * _MAX_AUTHOR_TEXTS)]
    linked = [t for t in texts if t.link is not None and _is_author_link(t.link)]
    if 0 < len(linked) < len(texts):
        names = filter(None, (names_in([text]) for text in linked[:MAX_NAMES]))
        return ", ".join(dict.fromkeys(names)) or names_in(texts)
    if texts and opens_with(texts[0].value, "filed"):
        return names_after_by(texts) or name_beside_date(texts)
    return names_in(texts)


def _byline(document: Document, line: Line) -> str | None:
    """A "by" may have a line to itself, with the name on the next."""
    following = lines_of(document)[line.index + 1 : line.index + 2]
    is_open = len(line.text.split()) <= 2 and opens_with(line.text, "by") and following
    return names_after_by(line.texts) or (
        names_after_by(line.texts + following[0].texts) if is_open else None
    )


def _marked(outline: Outline, line: Line) -> list[tuple[Element, float]]:
    """The line's elements that are marked as an author's name, with how surely."""
    found: dict[Element, float] = {}
    for text in line.texts[: 2 * _MAX_AUTHOR_TEXTS]:
        if FOREIGN.isdisjoint(outline.roles.of(text.parent)) and (mark := _mark(outline, text)):
            found.setdefault(*mark)
    surest = max(found.values(), default=0)
    return [(element, score) for element, score in found.items() if score == surest]


def _mark(outline: Outline, text: Text) -> tuple[Element, float] | None:
    if text.link is not None and _is_author_link(text.link):
        return text.link, LINK_SCORE
    named = None
    for element in enclosing(text.parent, 3):
        start, end = outline.document.span(element)
        if end - start > _MAX_AUTHOR_TEXTS or is_named(element, "not_name"):
            break
        if named is None and is_named(element, "name"):
            named = element
        if is_named(element, "author"):
            return (element, BOX_SCORE) if named is None else (named, NAME_SCORE)
    return (text.parent, HINT_SCORE) if _is_hinted(outline.document, text) else None


def _is_hinted(document: Document, text: Text) -> bool:
    """Beside a date, since "Sign in" has such an icon and such a link too."""
    near = document.texts[max(text.index - 2, 0) : text.index + 3]
    is_dated = any(_YEAR.search(other.value) for other in near)
    if text.navigation or not is_dated or len(document.texts_in(text.parent)) > 1:
        return False
    if text.link is not None and _MEMBER_PAGE.search(text.link.get("href", "")):
        return not _leaves_site(document, text.link)
    icons = (*text.parent[:1], text.parent.getprevious())
    return any(e is not None and _PERSON_ICON.search(names_of(e)) for e in icons)


def _leaves_site(document: Document, link: Element) -> bool:
    return site_of(absolute(document.base_url, link.get("href", "")) or "") != document.site


def _is_author_link(link: Element) -> bool:
    return "author" in link.get("rel", "") or _AUTHOR_PAGE.search(link.get("href", "")) is not None


def _far_lines(outline: Outline) -> Iterator[tuple[Line, float]]:
    end = outline.lines[-1].index + 1 if outline.lines else outline.start
    for line in lines_of(outline.document)[end : end + MAX_FAR_LINES]:
        if (
            line.size <= DETAILS_SIZE
            and not line.texts[0].navigation
            and not outline.is_foreign(line)
            and not outline.is_teaser(line)
        ):
            yield line, FAR_NEARNESS
