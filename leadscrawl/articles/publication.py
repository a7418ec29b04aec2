"""When an article was published, and when it was updated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from urllib.parse import urlsplit

from leadscrawl import lexicons
from leadscrawl.articles import dates
from leadscrawl.articles.candidates import ValueCandidate
from leadscrawl.articles.dates import Notation
from leadscrawl.articles.declared import meta_tag, own_items, source_of
from leadscrawl.articles.lines import DETAILS_SIZE, HEADINGS, Line, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.part_roles import FOREIGN, enclosing, is_named, names_of
from leadscrawl.articles.wording import opens_with, says
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text
from leadscrawl.html.language import language_of
from leadscrawl.text import fold

MARKUP_SCORE = 0.96
MARKED_SCORE = 0.9  # a <time>, or an element called a date, next to the title
UNMARKED_SCORE = 0.8
VAGUE_SCORE = 0.75  # markup that may mean the draft, or the last edit
URL_SCORE = 0.55
FAR_SCORE = 0.35  # too low for one page; a site can show that the place holds its dates
MAX_FAR_LINES = 200  # either side of the body
_MAX_DATE_TEXTS = 12  # a calendar leaf has a text each for weekday, day, month and year
_LABEL_WORDS = 3  # as in "last updated on"
_DATELINE_WORDS = 8
_LABEL_REACH = 40  # characters before a date in which "updated" refers to it

# fmt: off
_META_PUBLISHED = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "article.published", "parsely-pub-date", "sailthru.date", "pubdate", "publishdate",
    "publish-date", "publish_date", "published_time", "publication_date", "citation_date",
    "citation_publication_date", "dc.date.issued", "dcterms.issued", "dcterms.created",
    "dc.date.created", "cxenseparse:recs:publishtime", "originalpublicationdate",
)
_META_VAGUE = ("datepublished", "dc.date", "dcterms.date", "date")
_META_UPDATED = ("article:modified_time", "og:updated_time", "dcterms.modified", "datemodified")
# fmt: on
_DATE_ATTRIBUTES = ("datetime", "content", "title", "data-datetime", "data-date", "data-timestamp")
_LETTERS = re.compile(r"[^\W\d_]+")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:")  # no theme shows a reader that
_GENERIC_DOMAINS = ("us", "io", "co", "me", "tv", "ai", "fm")


@dataclass(slots=True)
class Dates:
    """The candidates for the day of publication, and for that of the last update."""

    published: list[ValueCandidate] = field(default_factory=list)
    updated: list[ValueCandidate] = field(default_factory=list)


def notation_of(document: Document, month_first: bool | None = None) -> Notation:
    """Unless the site has shown otherwise, only American English puts the month first."""
    language = language_of(document)
    if month_first is None:
        ending = document.site.partition(":")[0].rpartition(".")[2]
        is_abroad = len(ending) == 2 and ending.isalpha() and ending not in _GENERIC_DOMAINS
        is_american = (document.locale or "en") in ("en", "en-us") and not is_abroad
        month_first = language in ("en", None) and is_american
    return Notation(language, month_first)


def declared_dates(document: Document, notation: Notation) -> Dates:
    """The dates in the page's markup, <meta> tags and address."""
    found = Dates()

    def add(
        into: list[ValueCandidate], text: str | None, method: str, score: float, at: Element | None
    ) -> None:
        if text and (value := dates.parse_date(text, notation)):
            into.append(ValueCandidate(value, method, score, at))

    for item in own_items(document):
        for into, key, score in (
            (found.published, "datePublished", MARKUP_SCORE),
            (found.published, "dateCreated", VAGUE_SCORE),
            (found.updated, "dateModified", MARKUP_SCORE),
        ):
            add(into, markup.text(item, key), item[markup.SYNTAX], score, source_of(item, key))
    for into, names, score in (
        (found.published, _META_PUBLISHED, MARKUP_SCORE),
        (found.published, _META_VAGUE, VAGUE_SCORE),
        (found.updated, _META_UPDATED, MARKUP_SCORE),
    ):
        for name in filter(document.meta.__contains__, names):
            add(into, document.meta[name], "meta", score, meta_tag(document, name))
    if day := dates.date_in_url(urlsplit(document.url).path):
        found.published.append(ValueCandidate(day, "url", URL_SCORE))
    return found


def shown_dates(outline: Outline, notation: Notation) -> Dates:
    """Those beside the title or the body, and with a low score those further off."""
    found = Dates()
    body = set(outline.lines)
    seen: set[Element] = set()
    for line, nearness in [*outline.details, *_far_lines(outline)]:
        on_line = Dates()
        for element, is_marked in _holders(outline.document, line):
            if element in seen:
                continue
            seen.add(element)
            if not is_marked and not _is_dateline(line, line in body):
                continue
            if FOREIGN.isdisjoint(outline.roles.of(element)):
                is_sure = is_marked or opens_with(line.text, "published")
                weight = nearness * (MARKED_SCORE if is_sure else UNMARKED_SCORE)
                weight /= 1 + ("caption" in outline.roles.of(element))  # the day of the photo
                read = read_dates(outline.document, element, notation, "page-rule", weight)
                on_line.published += read.published
                on_line.updated += read.updated
        first = min((c.value[:10] for c in on_line.published), default="")
        edits = {c.value[:10] for c in on_line.updated} - {first}
        found.published += [c for c in on_line.published if c.value[:10] not in edits]
        found.updated += on_line.updated
    return found


def may_be_an_edit(document: Document, date: ValueCandidate) -> bool:
    """Whether a date is there for search engines, which ask for the last edit and not the first."""
    if not date.is_shown or date.element is None:
        return False
    names, texts = names_of(date.element), document.texts_in(date.element)
    is_hidden = "hidden" in names or any(t.hidden or _TIMESTAMP.match(t.value) for t in texts[:1])
    return "publish" not in names and (is_hidden or is_named(date.element, "updated"))


def read_dates(
    document: Document, element: Element, notation: Notation, method: str, score: float
) -> Dates:
    """The dates in an element, parted by the labels and class names around them."""
    start, end = document.span(element)
    texts = document.texts[start : min(end, start + 4 * _MAX_DATE_TEXTS)]
    written = _written(document, element, texts, notation)
    owner = element  # whose class names speak of the date
    if len(written) == 1 and len(texts) > 1:
        owner = next((t.parent for t in texts if dates.find_dates(t.value, notation)), element)
    found = Dates()
    for place, one in enumerate(written):
        label = f"{_lead_in(document, start)} {one.before}" if place == 0 else one.before
        into = found.updated if _is_update(label[-_LABEL_REACH:], owner) else found.published
        into.append(ValueCandidate(one.value, method, score, element))
    # Of two dates without labels, the publication is the earlier.
    first = min((c.value for c in found.published), default="")
    later = [c for c in found.published if dates.days_apart(c.value, first) > 1]
    return Dates([c for c in found.published if c not in later], found.updated + later)


def _written(
    document: Document, element: Element, texts: list[Text], notation: Notation
) -> Sequence[dates.Written]:
    """An attribute is more exact than the text. An address may supply the year."""
    shown = " ".join(text.value for text in texts if not _is_category(text))
    written = dates.find_dates(shown, notation)
    stated = filter(None, map(element.get, _DATE_ATTRIBUTES))
    exact = next(filter(None, (dates.parse_date(value, notation) for value in stated)), None)
    if exact and len(written) <= 1:
        return [dates.Written(exact, written[0].before if written else fold(shown))]
    if written:
        return written
    day = dates.completed_by_url(shown, urlsplit(document.url).path, notation)
    return [dates.Written(day, "")] if day else []


def _is_category(text: Text) -> bool:
    """A link to "Product updates" is no label of the date beside it."""
    is_link = text.link is not None and not any(map(str.isdigit, text.value))
    return is_link and says(text.value, "updated")


def _is_update(label: str, element: Element) -> bool:
    if (is_said := _says_update(label)) is not None:
        return is_said
    for outer in enclosing(element, 1):
        names = names_of(outer)
        if "publish" in names or ("entry date" in names and not _has_twin(outer)):
            return False
        # hAtom demands the class "updated", so themes put it on the only date that they show.
        if is_named(outer, "updated") and ("updated" not in names.split("/") or _has_twin(outer)):
            return True
    return False


@lru_cache(maxsize=256)  # a site has the same label before each date
def _says_update(label: str) -> bool | None:
    published, updated = (
        max((m.end() for m in lexicons.pattern(f"article.{key}").finditer(label)), default=0)
        for key in ("published", "updated")
    )
    if not (published or updated):
        return None
    # "Updated date" and "date modified" both mean an update.
    return bool(updated) and published <= updated + len(" date")


def _has_twin(element: Element) -> bool:
    siblings = (
        *islice(element.itersiblings(), 3),
        *islice(element.itersiblings(preceding=True), 3),
    )
    return any("publish" in names_of(e) or "entry date" in names_of(e) for e in siblings)


def _lead_in(document: Document, start: int) -> str:
    """The label that stands before the element, if it has no date of its own."""
    if not 0 < start < len(document.texts):
        return ""
    before = document.texts[start - 1]
    label = before.value
    if len(label) > _LABEL_REACH or any(map(str.isdigit, label)) or _is_category(before):
        return ""
    # A line of its own may as well be the title "A quick update".
    is_apart = document.texts[start].gap == "\n"
    is_heading = before.block.tag in HEADINGS and not label.endswith(":")
    return "" if is_apart and (is_heading or len(label.split()) > _LABEL_WORDS) else fold(label)


def _holders(document: Document, line: Line) -> Iterator[tuple[Element, bool]]:
    """The elements of a line that may hold a date, and whether each is marked as one."""
    for text in line.texts[: _MAX_DATE_TEXTS * 2]:
        for element in enclosing(text.parent, 2):
            start, end = document.span(element)
            if end - start > _MAX_DATE_TEXTS:
                break
            if element.tag in ("time", "relative-time") or is_named(element, "date"):
                yield element, True
    start, end = document.span(line.block)
    if (
        end - start <= len(line.texts) + _MAX_DATE_TEXTS
        and sum(len(t.value) for t in document.texts[start:end]) <= 2 * DETAILS_SIZE
    ):
        yield line.block, False
    else:
        yield from ((t.parent, False) for t in line.texts if t.parent is not line.block)


def _is_dateline(line: Line, in_body: bool) -> bool:
    """A sentence or a headline that mentions a day does not date the article."""
    count, opening = len(_LETTERS.findall(line.text)), line.text[:_LABEL_REACH]
    if count <= _LABEL_WORDS or says(opening, "published") or says(opening, "updated"):
        return not in_body or count <= _DATELINE_WORDS
    return not in_body and (not line.ends_sentence or says(line.text, "by"))


def _far_lines(outline: Outline) -> Iterator[tuple[Line, float]]:
    own = {*outline.lines, outline.title}
    first, last = outline.start - MAX_FAR_LINES, outline.start + len(own) + MAX_FAR_LINES
    for line in lines_of(outline.document)[max(first, 0) : last]:
        is_dated = line.size <= DETAILS_SIZE and any(map(str.isdigit, line.text))
        if (
            is_dated
            and line not in own
            and not outline.is_foreign(line)
            and not outline.is_teaser(line)
        ):
            yield line, FAR_SCORE
