"""The build of a page: its headline, its own text, and the cards that stand for other pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, islice

from leadscrawl.html.document import Document, Element, Text, per_document
from leadscrawl.text import UNSPACED, words

HEADINGS = ("h1", "h2", "h3", "h4")
PARAGRAPH_LENGTH = 80  # characters outside links; shorter blocks are labels and captions
HEADLINE_LENGTH = 250
HEADLINE_CANDIDATES = 150
# Added to a heading's agreement with the title, which is 1 at most: a lone <h1> wins unless it is
# the logo, or another heading repeats the title.
STANDING = {
    "h1": 0.6,
    "h1 among many": 0.2,
    "h2": 0.1,
    "link": -0.05,
    "hidden": -0.3,
    "in navigation": -0.3,
    "names the site": -0.7,
}
PER_CHARACTER = 0.0025  # settles ties for a name against a label
LEAST_HEADLINE_SCORE = 0.3
CARD_TEXTS = 45  # a product tile with sizes and badges stays below it
LONE_CARD_TEXTS = 10  # a larger box is a tile only beside others like it
CARD_DEPTH = 9
MANY_H1 = 8
MOST_OF_PAGE = 0.6  # an "aside" with more of the texts or prose is a wrapper: "has-sidebar"
SWALLOWED_PROSE = 4000  # characters; no menu has so many in paragraphs, unless it was not closed

_OVERLAY_NAME = re.compile(
    r"cookie|consent|onetrust|gdpr|modal|popup|drawer|mini-?cart|footer|newsletter|"
    r"(?:^| )comments?(?:$|[ _-]?(?:area|list))"
)
_MARGIN_NAME = re.compile(r"sidebar|menu|navbar|(?:^|[ _-])nav(?:igation)?(?:$|[ _-])")
_DENSE = re.compile(f"[{UNSPACED}\uac00-\ud7af]")
_TITLE_SEPARATOR = re.compile(r" [-–—·•»«:/]{1,2} |[|｜]")


@dataclass(slots=True)
class Block:
    """The page's own text inside one block-level element."""

    element: Element
    start: int  # of its first text
    length: int  # in characters, as `length_of` counts them
    linked: int  # the part of that inside links

    @property
    def is_paragraph(self) -> bool:
        own = self.length - self.linked
        return own >= PARAGRAPH_LENGTH and own > self.linked and self.element.tag not in HEADINGS


@dataclass(slots=True, frozen=True)
class Headline:
    element: Element | None
    start: int
    text: str
    agreement: float  # with the <title>, from 0 to 1


def length_of(text: str) -> int:
    """A Chinese, Japanese or Korean character says as much as two or three letters."""
    return len(text) if text.isascii() else len(text) + _DENSE.subn("", text)[1] * 3 // 2


def title_parts(document: Document) -> list[str]:
    """The page's <title>, cut at the marks that part a page's name from its site's."""
    parts = _TITLE_SEPARATOR.split(document.title[: 2 * HEADLINE_LENGTH])
    return [part.strip() for part in parts if part.strip()]


def leads_away(link: Element) -> bool:
    """Whether a link opens a page, and not a picture, a script or a place on this one."""
    target = link.get("href", "#")
    is_picture = target.partition("?")[0].lower().endswith((".jpg", ".jpeg", ".png", ".webp"))
    return not (is_picture or target.startswith(("#", "javascript", "mailto", "tel:")))


@per_document
def headline(document: Document) -> Headline:
    """The heading that names the page. On many blogs the <h1> names the site instead."""
    title = set(words(max(title_parts(document), key=len, default="")))
    whole = set(words(document.title[: 2 * HEADLINE_LENGTH]))
    best, best_score = Headline(None, 0, "", 0), LEAST_HEADLINE_SCORE
    has_h1_menu = len(document.root.findall(".//h1")) >= MANY_H1
    for element in _heading_candidates(document):
        texts = document.texts_in(element)
        text = document.text_of(element) if len(texts) < CARD_TEXTS else ""
        if not text or len(text) > HEADLINE_LENGTH:
            continue
        said = set(words(text))
        shared = len(said & whole)
        agreement = shared / max(len(said), 1) * min(shared / max(len(title), 1), 1) ** 0.5
        score = agreement + _standing(element, texts[0], has_h1_menu)
        score += min(len(text), PARAGRAPH_LENGTH / 2) * PER_CHARACTER
        if score > best_score:
            best, best_score = Headline(element, texts[0].index, text, agreement), score
    return best


def _standing(element: Element, first: Text, has_h1_menu: bool) -> float:
    facts = {
        "h1": element.tag == "h1" and not has_h1_menu,
        "h1 among many": element.tag == "h1" and has_h1_menu,
        "h2": element.tag == "h2",
        "link": first.link is not None,
        "hidden": first.hidden,
        "in navigation": first.navigation,
        "names the site": _names_site(first),
    }
    return sum(STANDING[fact] for fact, holds in facts.items() if holds)


def _heading_candidates(document: Document) -> list[Element]:
    """Headings, and for old pages that have none, the texts that the <title> repeats."""
    title = document.title.lower()
    least = max(len(title) // 3, 8)
    repeated = (
        text.parent
        for text in document.texts
        if least <= len(text.value) <= len(title) and text.value.lower() in title
    )
    groups = (document.root.iter("h1"), document.root.iter("h2", "h3"), repeated)
    return [element for group in groups for element in islice(group, HEADLINE_CANDIDATES // 3)]


def _names_site(text: Text) -> bool:
    if text.link is not None:
        target = text.link.get("href", "")
        path = target.split("//")[-1].partition("/")[2] if "//" in target else target
        if path.strip("./") in ("", "index.html"):
            return True
    names = f"{text.block.get('class')} {text.block.get('id')}".lower()
    return any(name in names for name in ("logo", "site-title", "site-name", "blog-title"))


@per_document
def own_texts(document: Document) -> list[Text]:
    """What is left without menus, footers, sidebars, overlays and comments."""
    kept = _outside_asides(document)
    texts = [t for t in document.texts if kept[t.index] and not t.navigation]
    swallowed = sum(_prose(t) for t in document.texts if t.navigation and kept[t.index])
    if swallowed > max(SWALLOWED_PROSE, 2 * sum(map(_prose, texts))):
        texts = [
            t for t in document.texts if kept[t.index] and (t.link is None or not t.navigation)
        ]
    shown = [text for text in texts if not text.hidden]
    # A page that streams in, or waits for a script, hides nearly everything.
    return shown if len(shown) * 10 > len(texts) else texts or document.texts


def _prose(text: Text) -> int:
    return len(text.value) if len(text.value) >= PARAGRAPH_LENGTH and text.link is None else 0


def _outside_asides(document: Document) -> bytearray:
    """A flag for each text."""
    count, head = len(document.texts), headline(document)
    prose = [0, *accumulate(map(_prose, document.texts))]
    kept = bytearray(b"\1" * count)
    covered = 0
    for element in document.root.iter("div", "aside", "section", "ul", "ol", "dialog", "select"):
        start, end = document.span(element)
        if end <= covered or start == end:
            continue
        role = _aside_role(str(element.tag), element.get("class"), element.get("id"))
        if role is None or (head.element is not None and start <= head.start < end):
            continue
        holds_prose = prose[end] - prose[start] > max(MOST_OF_PAGE * prose[-1], HEADLINE_LENGTH * 2)
        if end - start <= MOST_OF_PAGE * count and not (role == "margin" and holds_prose):
            kept[start:end] = bytes(end - start)
            covered = end
    return kept


@lru_cache(maxsize=8192)
def _aside_role(tag: str, classes: str | None, identifier: str | None) -> str | None:
    names = [name.lower() for name in (classes, identifier) if name]
    if tag in ("dialog", "select") or any(map(_OVERLAY_NAME.search, names)):
        return "overlay"
    return "margin" if tag == "aside" or any(map(_MARGIN_NAME.search, names)) else None


@per_document
def blocks(document: Document) -> list[Block]:
    """The blocks of the page's own text, in reading order."""
    found = []
    for element, run in groupby(own_texts(document), key=lambda text: text.block):
        texts = list(run)
        lengths = [length_of(text.value) for text in texts]
        linked = sum(n for n, text in zip(lengths, texts, strict=True) if text.link is not None)
        found.append(Block(element, texts[0].index, sum(lengths), linked))
    return found


@per_document
def story(document: Document) -> list[Block]:
    """The longest body of paragraphs: those of one parent, or of wrappers in one parent."""
    bodies: dict[Element, list[Block]] = defaultdict(list)
    for block in blocks(document):
        if block.is_paragraph:
            bodies[_body_of(document, block.element)].append(block)
    return max(bodies.values(), key=lambda body: sum(b.length for b in body), default=[])


def _body_of(document: Document, paragraph: Element) -> Element:
    span = document.span(paragraph)
    if paragraph.tag != "p" and len(paragraph) > 2 and paragraph.find("br") is not None:
        return paragraph
    return next((a for a in paragraph.iterancestors() if document.span(a) != span), paragraph)


def card_of(document: Document, element: Element) -> Element | None:
    """The small box around an element that links to another page and looks like a tile."""
    head = headline(document)
    boxes = []
    for box in islice(element.iterancestors(), CARD_DEPTH):
        start, end = document.span(box)
        if end - start > CARD_TEXTS or (head.element is not None and start <= head.start < end):
            break
        if box in _link_holders(document):
            boxes.append(box)
    twinned = next((box for box in boxes if _has_twin(document, box)), None)
    pictured = next((box for box in boxes if box in _picture_links(document)), None)
    if pictured is None:
        return twinned
    is_small = len(document.texts_in(pictured)) <= LONE_CARD_TEXTS
    return pictured if is_small or twinned is not None else None


def _has_twin(document: Document, box: Element) -> bool:
    """Whether a neighbour is built alike, and links too."""
    return any(
        other is not None and other in _link_holders(document) and shape(other) == shape(box)
        for other in (box.getprevious(), box.getnext())
    ) and (box.tag != "div" or bool(box.get("class")))


def shape(element: Element) -> tuple[object, str]:
    return element.tag, element.get("class", "").strip().partition(" ")[0].rstrip("0123456789")


@per_document
def _link_holders(document: Document) -> set[Element]:
    return _with_ancestors([link for link in document.root.iter("a") if leads_away(link)])


@per_document
def _picture_links(document: Document) -> set[Element]:
    """What holds a picture that is a link, or a picture beside a heading that is one."""
    pictured = _with_ancestors(list(document.root.iter("img", "picture")))
    links = [link for link in document.root.iter("a") if link in pictured and leads_away(link)]
    titled = [t.link for t in document.texts if t.link is not None and t.block.tag in HEADINGS]
    return _with_ancestors(links) | (_with_ancestors(titled) & pictured)


def _with_ancestors(elements: list[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        holder: Element | None = element
        while holder is not None and holder not in found:
            found.add(holder)
            holder = holder.getparent()
    return found


@per_document
def records(document: Document) -> list[Element]:
    """The like siblings that hold most of the page's own text: teasers, tiles or forum posts."""
    before = [0] * (len(document.texts) + 1)
    for text in own_texts(document):
        before[text.index + 1] = min(len(text.value), PARAGRAPH_LENGTH * 3)
    for place in range(len(document.texts)):
        before[place + 1] += before[place]
    groups: dict[object, list[Element]] = defaultdict(list)
    sizes: Counter[object] = Counter()
    largest: Counter[object] = Counter()
    for element in document.root.iter("article", "li", "div", "tr", "a", "section"):
        start, end = document.span(element)
        if end - start > 1 and (size := before[end] - before[start]):
            key = (element.getparent(), shape(element))
            groups[key].append(element)
            sizes[key] += size
            largest[key] = max(largest[key], size)
    # Leaving out the largest keeps a page's few layout rows from passing for a list.
    repeated = [key for key, members in groups.items() if len(members) > 2]
    return groups[max(repeated, key=lambda k: sizes[k] - 1.5 * largest[k])] if repeated else []
