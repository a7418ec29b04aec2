"""Who wrote an article."""

import re
from collections.abc import Iterator

from leadscrawl.articles.bylines import MAX_NAMES, clean_name, names_after_by, names_in
from leadscrawl.articles.candidates import Candidate
from leadscrawl.articles.declared import meta_tag, own_items, site_names, source_of
from leadscrawl.articles.lines import DETAILS_SIZE, PROSE_SIZE, Line, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.roles import FOREIGN, enclosing, is_named
from leadscrawl.articles.wording import is_labelled, opens_with
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text
from leadscrawl.html.markup import Item
from leadscrawl.text import squash

PERSON_SCORE = 0.96
PUBLISHER_SCORE = 0.68  # markup names the publisher when it knows no better
META_SCORE = 0.66  # often the site's owner, whoever wrote the piece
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


def declared_authors(document: Document) -> list[Candidate]:
    found = [
        candidate
        for item in own_items(document)
        for key in ("author", "creator")
        if (candidate := _stated(document, item, key))
    ]
    for name in filter(document.meta.__contains__, _META_AUTHORS):
        if stated := clean_name(markup.plain_text(document.meta[name])):
            found.append(Candidate(stated, "meta", META_SCORE, meta_tag(document, name)))
    return found


def _stated(document: Document, item: Item, key: str) -> Candidate | None:
    people = [markup.resolve(document, value) for value in markup.values(item, key)[:MAX_NAMES]]
    names = [clean_name(markup.text({"name": person}, "name") or "") for person in people]
    if not (value := ", ".join(dict.fromkeys(filter(None, names)))):
        return None
    kinds = [" ".join(markup.types_of(p)) if isinstance(p, dict) else "" for p in people]
    is_publisher = squash(value) in site_names(document) or all("organization" in k for k in kinds)
    score = PUBLISHER_SCORE if is_publisher else PERSON_SCORE
    if item[markup.SYNTAX] != "json-ld":  # its value is an element's whole text, with any label
        score = META_SCORE
    return Candidate(value, item[markup.SYNTAX], score, source_of(item, key))


def shown_authors(outline: Outline) -> list[Candidate]:
    document, found = outline.document, []
    body = set(outline.lines)
    for line, nearness in [*outline.details, *_far_lines(outline)]:
        if "caption" in outline.roles.of_line(line) or is_labelled(line.text, "credit"):
            continue
        in_prose = line in body and (line.ends_sentence or line.size > PROSE_SIZE)
        marked = [] if in_prose else _marked(outline, line)
        if marked:
            names = [read_author(document, element) for element, _ in marked]
            if value := ", ".join(dict.fromkeys(filter(None, names))):
                element = marked[0][0] if len(marked) == 1 else line.block
                found.append(Candidate(value, "page-rule", nearness * marked[0][1], element))
        if not in_prose and nearness != FAR_NEARNESS and (names_after := _byline(document, line)):
            is_whole = document.texts_in(line.block)[0] is line.texts[0]
            holder = line.block if is_whole else line.texts[0].parent
            found.append(Candidate(names_after, "page-rule", nearness * 0.88, holder))
    return found


def read_author(document: Document, element: Element) -> str | None:
    start, end = document.span(element)
    texts = document.texts[start : min(end, start + 4 * _MAX_AUTHOR_TEXTS)]
    linked = [t for t in texts if t.link is not None and _is_author_link(t.link)]
    if 0 < len(linked) < len(texts):
        names = filter(None, (names_in([text]) for text in linked[:MAX_NAMES]))
        return ", ".join(dict.fromkeys(names)) or names_in(texts)
    return names_in(texts)


def _byline(document: Document, line: Line) -> str | None:
    """ "By" may have a line to itself, with the name on the next."""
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
        return text.link, 0.92
    named = None
    for element in enclosing(text.parent, 3):
        start, end = outline.document.span(element)
        if end - start > _MAX_AUTHOR_TEXTS or is_named(element, "not_name"):
            break
        if named is None and is_named(element, "name"):
            named = element
        if is_named(element, "author"):
            return (element, 0.84) if named is None else (named, 0.9)
    return None


def _is_author_link(link: Element) -> bool:
    return "author" in link.get("rel", "") or _AUTHOR_PAGE.search(link.get("href", "")) is not None


def _far_lines(outline: Outline) -> Iterator[tuple[Line, float]]:
    end = outline.lines[-1].index + 1 if outline.lines else outline.start
    for line in lines_of(outline.document)[end : end + MAX_FAR_LINES]:
        if (
            line.size <= DETAILS_SIZE
            and not line.texts[0].navigation
            and not outline.is_foreign(line)
        ):
            yield line, FAR_NEARNESS
