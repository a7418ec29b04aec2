"""An article's title: the heading that the page's declared titles confirm."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from leadscrawl.articles.candidates import Candidate
from leadscrawl.articles.declared import meta_tag, own_items, source_of
from leadscrawl.articles.lines import HEADINGS, Line, lines_of
from leadscrawl.articles.outline import Outline
from leadscrawl.articles.roles import Roles, enclosing, is_named
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, join, per_document
from leadscrawl.text import squash, words
from leadscrawl.urls import absolute

MAX_TITLE_LENGTH = 300
MAX_HEADINGS = 60  # candidates that are weighed
_SEPARATOR = re.compile(
    r"\s+(?:[|\-–—·•»«›‹/~]|::?|--|>>)\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])(?:_|--)|: "
)
_MAX_PARTS = 8
_TAG_SCORES = {"h1": 0.3, "h2": 0.14, "h3": 0.1}
_META_TITLES = ("og:title", "twitter:title")
_CONFIRMED = 0.42  # what a heading gains when a declared title says the same
_NEAR_LINES = 30  # from the title down to the running text


def title_candidates(outline: Outline) -> list[Candidate]:
    document = outline.document
    declared = _declared(document)
    spellings = {squash(part) for c in declared for part in _parts(c.value)} - {""}
    vocabularies = [set(words(c.value)) for c in declared]
    start = outline.start
    shown = []
    for line, element in _headings(outline, spellings):
        if not (value := read_title(document, element, outline.roles)):
            continue
        own = set(words(value))
        overlap = max((len(own & v) / max(len(own | v), 1) for v in vocabularies), default=0)
        is_confirmed = not spellings.isdisjoint((squash(value), squash(line.text)))
        score = 0.15 + _CONFIRMED * (1 if is_confirmed else overlap)
        score += _TAG_SCORES.get(str(element.tag), 0) + 0.06 * is_named(element, "title")
        score += _place_score(outline, line, start)
        objection = _objection(outline, line, value)
        shown.append(Candidate(value, "page-rule", score, element, objection))
    return shown + declared


def read_title(document: Document, element: Element, roles: Roles) -> str | None:
    """Without what a heading holds besides: a comment count, a date, a hidden label."""
    texts = document.texts_in(element)
    outer = roles.of(element)
    own = [text for text in texts if roles.of(text.parent) <= outer]
    whole, bare = (join(part).replace("\n", " ") for part in (texts, own or texts))
    if whole != bare and any(squash(whole) == squash(c.value) for c in _declared(document)):
        bare = whole
    return bare.strip(" ¶#") if len(bare) <= MAX_TITLE_LENGTH else None


def _headings(outline: Outline, spellings: set[str]) -> list[tuple[Line, Element]]:
    found: dict[Element, Line] = {}
    lines, start = lines_of(outline.document), outline.start
    for line in lines:
        if len(line.text) > MAX_TITLE_LENGTH:
            continue
        around = enclosing(line.block, 2)
        heading = next((e for e in around if e.tag in HEADINGS), None)
        is_near = -_NEAR_LINES <= line.index - start <= 2
        if heading is not None and (
            is_near or heading.tag == "h1" or squash(line.text) in spellings
        ):
            found.setdefault(heading, line)
        elif is_near and (squash(line.text) in spellings or is_named(line.block, "title")):
            wrapping = enclosing(line.texts[0].parent, 3)
            whole = (e for e in wrapping if outline.document.texts_in(e) == line.texts)
            if (element := next(whole, None)) is not None:
                found.setdefault(element, line)
    nearest = sorted(found.items(), key=lambda pair: abs(pair[1].index - start))[:MAX_HEADINGS]
    return sorted(((line, e) for e, line in nearest), key=lambda pair: pair[0].index)


def _place_score(outline: Outline, line: Line, start: int) -> float:
    distance = start - line.index
    if distance < -2:
        score = -0.1
    else:
        score = 0.1 * max(1 - abs(distance) / _NEAR_LINES, 0) + 0.05 * (line.block.tag == "h1")
    return score - 0.15 * outline.is_foreign(line) - 0.05 * line.texts[0].hidden


def _objection(outline: Outline, line: Line, value: str) -> str | None:
    document = outline.document
    if line.wording in outline.repeated:
        return "the site's other pages have it too"
    link = line.texts[0].link
    target = None if link is None else absolute(document.base_url, link.get("href", ""))
    goes_home = target is not None and _is_home(target) and not _is_home(document.url)
    is_logo = any(
        is_named(e, "site") for e in enclosing(line.texts[0].parent, 2) if e.tag != "body"
    )
    if goes_home or is_logo or squash(value) in _site_names(document):
        return "it is the site's name"
    return None


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and parts.path in ("", "/", "/index.html", "/index.php")


@per_document
def _declared(document: Document) -> list[Candidate]:
    found = [
        (markup.text(item, "headline"), item[markup.SYNTAX], 0.58, source_of(item, "headline"))
        for item in own_items(document)[:2]
    ]
    for name in _META_TITLES:
        if name in document.meta:
            found.append(
                (markup.plain_text(document.meta[name]), "meta", 0.56, meta_tag(document, name))
            )
    found.append((document.title, "title-tag", 0.5, document.root.find(".//title")))
    return [
        Candidate(bare, method, score, element)
        for value, method, score, element in found
        if value and (bare := _without_site(document, value[: 2 * MAX_TITLE_LENGTH]))
    ]


def _parts(title: str) -> Iterator[str]:
    """Each run of the pieces between separators, since a title may have a dash of its own."""
    pieces = _SEPARATOR.split(title)[:_MAX_PARTS]
    longest = max(map(len, pieces))
    for start in range(len(pieces)):
        for end in range(start + 1, len(pieces) + 1):
            part = " ".join(pieces[start:end])
            if start == 0 or end == len(pieces) or len(part) >= longest:
                yield part


def _without_site(document: Document, title: str) -> str:
    names = _site_names(document)
    marks = list(_SEPARATOR.finditer(title))[:_MAX_PARTS]
    for mark in marks:
        if squash(title[mark.end() :]) in names:
            return title[: mark.start()]
    for mark in marks:
        if squash(title[: mark.start()]) in names:
            return title[mark.end() :]
    if marks and marks[-1][0].strip() in ("|", "｜") and 2 * marks[-1].start() > len(title):
        return title[: marks[-1].start()]
    return "" if squash(title) in names else title


@per_document
def _site_names(document: Document) -> set[str]:
    labels = document.site.partition(":")[0].split(".")
    names = [document.meta.get(key, "") for key in ("og:site_name", "application-name")]
    names += [document.site, *labels[:-1], "the" + labels[0]]
    names += [markup.text(i, "name") or "" for i in markup.items_of_type(document, "website")[:1]]
    stated = squash(document.meta.get("og:title", ""))
    # Some themes fill in the site's name with the page's title.
    return {name for name in map(squash, names) if name and (name != stated or name in labels)}
