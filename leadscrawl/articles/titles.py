"""An article's title: the heading that the page's declared titles confirm."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import urlsplit

from leadscrawl.articles.candidates import MIN_SCORE, ValueCandidate
from leadscrawl.articles.declared import is_news, meta_tag, own_items, site_names, source_of
from leadscrawl.articles.lines import HEADINGS, Line, line_span, lines_of
from leadscrawl.articles.outline import LINES_ABOVE, Outline
from leadscrawl.articles.part_roles import Roles, enclosing, is_named, names_of
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text, join
from leadscrawl.text import squash, words
from leadscrawl.urls import absolute

HEADLINE_SCORE, META_SCORE = 0.58, 0.56  # declared titles are often written for search engines
UNCONFIRMED_SCORE = 0.3  # of a heading that only its place speaks for
MAX_TITLE_LENGTH = 300
MAX_HEADINGS = 60  # candidates that are weighed
_SEPARATOR = re.compile(
    r"\s+(?:[|\-–—·•»«›‹/~]|::?|--|>>)\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])(?:_|--)|: "
)
_MAX_PARTS = 8
_TAG_SCORES = {"h1": 0.3, "h2": 0.14, "h3": 0.1}
_META_TITLES = ("og:title", "twitter:title")
_KICKER_TEXTS = 3
# An <h1> alone passes `MIN_SCORE`; a lesser heading needs a declared title to confirm it.
_BASE = 0.12
_SIMILAR = 0.9  # sharing all its words in another order confirms it less
_NAMED = 0.05
_NEAR = 0.08
_FOREIGN = 0.15
_CONFIRMED = 0.42  # what a heading gains when a declared title says the same
_NEAR_LINES = 30  # from the title down to the running text


def title_candidates(outline: Outline, known_names: Iterable[str] = ()) -> list[ValueCandidate]:
    """`known_names` adds what the site's other pages have shown to be its name."""
    document = outline.document
    names = site_names(document).union(map(squash, known_names))
    declared = _declared(document, names)
    spellings = {squash(part) for c in declared for part in _parts(c.value)} - {""}
    vocabularies = [set(words(c.value)) for c in declared]
    has_headline = is_news(document) and any(c.method == "json-ld" for c in declared)
    shown = []
    for line, element in _headings(outline, spellings):
        if not (value := read_title(document, element, outline.roles)):
            continue
        own = set(words(value))
        overlap = max((len(own & v) / max(len(own | v), 1) for v in vocabularies), default=0)
        is_confirmed = not spellings.isdisjoint((squash(value), squash(line.text)))
        score = _BASE + _CONFIRMED * (1 if is_confirmed else overlap * _SIMILAR)
        score += _TAG_SCORES.get(str(element.tag), 0) + _NAMED * is_named(element, "title")
        score += _place_score(outline, line)
        if has_headline and not is_confirmed:  # newsrooms try out other wordings on the page
            score = min(score, MIN_SCORE)
        is_site = squash(value) in names or _is_logo(document, line, declared)
        objection = "it is the site's name" if is_site else None
        shown.append(ValueCandidate(value, "page-rule", score, element, objection))
    return shown + declared


def title_pieces(document: Document) -> set[str]:
    """The texts that may turn out to be the site's name, when its other pages have them too."""
    found = {line.text for line in lines_of(document) if line.tag == "h1"}
    for stated in (document.title, document.meta.get("og:title", "")):
        title = markup.plain_text(stated[: 2 * MAX_TITLE_LENGTH])
        marks = list(islice(_SEPARATOR.finditer(title), _MAX_PARTS))
        found |= {title, *(title[: m.start()] for m in marks), *(title[m.end() :] for m in marks)}
    return {text for text in found if 0 < len(text) <= MAX_TITLE_LENGTH}


def read_title(document: Document, element: Element, roles: Roles) -> str | None:
    """Without what a heading holds besides: a kicker, a comment count, a hidden label."""
    start, end = document.span(element)
    if not 0 < end - start <= MAX_HEADINGS:
        return None
    texts = own = document.texts[start:end]
    if len(texts) > 1:
        stated = {squash(c.value): c.value for c in _declared(document, site_names(document))}
        outer = roles.of(element)
        unmarked = [
            text
            for text in texts
            if roles.of(text.parent) <= outer
            or is_named(text.parent, "kicker")
            or text.value == ":"
        ]
        choices = (texts, unmarked, *(texts[count:] for count in range(1, _KICKER_TEXTS + 1)))
        own = next((c for c in choices if c and squash(join(c)) in stated), unmarked or texts)
        if any(map(_starts_anew, own, own[1:])) and squash(join(own)) in stated:
            return stated[squash(join(own))]  # it has the colon that the heading leaves to CSS
    title = join(own).replace("\n", " ").strip(" ¶").lstrip(": ")
    return title if len(title) <= MAX_TITLE_LENGTH else None


def _starts_anew(before: Text, text: Text) -> bool:
    """Whether a headline follows its kicker with no mark between them."""
    is_apart = text.parent is not before.parent and text.gap != " "
    return is_apart and text.value[0].isupper() and not before.value.endswith(":")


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


def _place_score(outline: Outline, line: Line) -> float:
    """A title stands just above the body. A heading inside it may be a chapter's."""
    distance = outline.start - line.index
    score = -_NEAR
    if distance >= -2:
        score = _NEAR * max(1 - abs(distance) / _NEAR_LINES, 0) + _NAMED * (line.tag == "h1")
        first = line_span(outline.document, outline.container)[0]
        score += _NEAR * (0 < first - line.index <= LINES_ABOVE)
    # Publishers end the breadcrumbs with an <h1> for search engines, and show readers an <h2>.
    marks = outline.roles.marks(line.block)[-2:]
    if outline.is_foreign(line) and any(e.tag == "nav" or "crumb" in names_of(e) for _, e in marks):
        score -= _TAG_SCORES["h1"]
    return score - _FOREIGN * outline.is_foreign(line) - _NAMED * line.texts[0].hidden


def _is_logo(document: Document, line: Line, declared: list[ValueCandidate]) -> bool:
    link = line.texts[0].link
    target = None if link is None else absolute(document.base_url, link.get("href", ""))
    if target is not None and _is_home(target) and not _is_home(document.url):
        return True
    # Themes call a post's heading "blog-title" too, and then the declared title opens with it.
    if any(c.value.startswith(line.text) and 2 * len(line.text) > len(c.value) for c in declared):
        return False
    if is_named(line.block, "post_title"):
        return False
    return any(is_named(e, "site") for e in enclosing(line.texts[0].parent, 2) if e.tag != "body")


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and parts.path in ("", "/", "/index.html", "/index.php")


def _declared(document: Document, names: set[str]) -> list[ValueCandidate]:
    found: list[tuple[str | None, str, float, Element | None]] = [
        (
            markup.text(item, "headline"),
            item[markup.SYNTAX],
            HEADLINE_SCORE,
            source_of(item, "headline"),
        )
        for item in own_items(document)[:2]
    ]
    for name in _META_TITLES:
        if name in document.meta:
            found.append(
                (
                    markup.plain_text(document.meta[name]),
                    "meta",
                    META_SCORE,
                    meta_tag(document, name),
                )
            )
    found.append((document.title, "title-tag", MIN_SCORE, document.root.find(".//title")))
    return [
        ValueCandidate(bare, method, score, element)
        for value, method, score, element in found
        if value and (bare := _without_site(value[: 2 * MAX_TITLE_LENGTH], names))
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


def _without_site(title: str, names: set[str]) -> str:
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
