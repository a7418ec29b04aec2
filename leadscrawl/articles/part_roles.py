"""What the tags and class names around a text say that it is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from leadscrawl import lexicons
from leadscrawl.articles.lines import HEADINGS, MOSTLY, Line
from leadscrawl.html.document import Document, Element, Text, per_document

# "comments" and "related" hold other people's titles, dates and names.
FOREIGN = frozenset({"comments", "related"})
WRAPPER_SHARE = 0.5
UNMARKED_SHARE = 0.15
UNCLOSED_SHARE = 0.3  # of the article inside a prompt, whose tag must have been left open
_ROLE_OF_TAG = {
    **dict.fromkeys(("nav", "aside", "menu"), "related"),
    **dict.fromkeys(("form", "button", "select", "label", "dialog", "video", "audio"), "prompt"),
    "figcaption": "caption",
    "footer": "details",
    "rt": "hidden",
    "rp": "hidden",
}
# Class names that tell of a state, a taxonomy or a page builder's box, and not of the content.
_SILENT = re.compile(
    r"(?:tag|category|has|no|not|with|is|format|elementor|et_pb|hs_cos|siteorigin|so)[-_]|.*(?:[:\[]|layout)"
)
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HASH = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z]*\d+[A-Za-z]|[a-f]+\d{2})[A-Za-z\d]*"
)  # "3ad5" is no ad
_NAMING_ATTRIBUTES = frozenset({"class", "id", "itemprop", "data-testid"})
_MAX_NAMES = 600  # characters of class names worth reading
_TEMPLATE_IDS = ("comment", "respond", "author", "sidebar", "footer", "newsletter")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)

Mark = tuple[str, Element]  # a role, and the element that has it
Look = tuple[str, str]  # the tag and the names, which the boxes of one kind share


def names_of(element: Element) -> str:
    """The words of its class names, id and like attributes, with "/" between the names."""
    names = [value for name, value in element.items() if name in _NAMING_ATTRIBUTES]
    return _words(" ".join(names)[:_MAX_NAMES]) if names else ""


def is_named(element: Element, meaning: str) -> bool:
    """Whether its names have a word from one of the `article_classes` lists."""
    return bool(element.keys()) and _means(names_of(element), meaning)


def enclosing(element: Element, levels: int) -> list[Element]:
    """The element and its nearest ancestors."""
    found = [element]
    while len(found) <= levels and (parent := found[-1].getparent()) is not None:
        found.append(parent)
    return found


class Roles:
    """The roles of a page's parts, given some lines that are taken to be the article.

    Wrappers have names like "content-sidebar" or "share-enabled", so a name that covers most
    of the article marks nothing.
    """

    def __init__(self, document: Document, article: Iterable[Line]) -> None:
        self._marks = _marks_of(document)
        self._roles: dict[Element, frozenset[str]] = {}
        self._of_marks: dict[tuple[Mark, ...], frozenset[str]] = {}
        covered: dict[tuple[str, Look], list[int]] = defaultdict(list)
        total = 0
        for line in article:
            total += line.size
            marks = self.marks(line.texts[0].parent)
            for key in {(role, _look(element)) for role, element in marks}:
                covered[key].append(line.size)
        self._wrappers = {
            look
            for (role, look), sizes in covered.items()
            if sum(sizes) > WRAPPER_SHARE * total
            or (role == "prompt" and len(sizes) > 3 and sum(sizes) > UNCLOSED_SHARE * total)
        }

    def marks(self, element: Element) -> tuple[Mark, ...]:
        pending = []
        outer: Element | None = element
        while outer is not None and outer not in self._marks:
            pending.append(outer)
            outer = outer.getparent()
        marks = () if outer is None else self._marks[outer]
        for inner in reversed(pending):
            if role := _role(inner):
                marks = (*marks, (role, inner))
            self._marks[inner] = marks
        return marks

    def trust(self, element: Element) -> None:
        """Take the element to be part of the article, whatever is around it."""
        if looks := {_look(outer) for _, outer in self.marks(element)} - self._wrappers:
            self._wrappers |= looks
            self._roles.clear()
            self._of_marks.clear()

    def trust_if_all_marked(self, lines: list[Line]) -> None:
        """When hardly any of the article's lines is unmarked, it is the marks that are wrong."""
        unmarked = sum(line.size for line in lines if not self.of_line(line))
        if unmarked < UNMARKED_SHARE * sum(line.size for line in lines):
            for line in lines:
                self.trust(line.texts[0].parent)

    def of(self, element: Element) -> frozenset[str]:
        if (roles := self._roles.get(element)) is None:
            marks = self.marks(element)
            if (roles := self._of_marks.get(marks)) is None:
                roles = frozenset(role for role, e in marks if _look(e) not in self._wrappers)
            self._roles[element] = self._of_marks[marks] = roles
        return roles

    def of_line(self, line: Line) -> frozenset[str]:
        """A marked link inside a sentence leaves the sentence unmarked."""
        roles = self.of(line.block)
        # Highlighted code has "comment" and "meta" spans.
        if roles or line.is_bare or line.tag == "pre":
            return roles
        marked = [t for t in line.texts if t.parent is not t.block and self._is_marked(t)]
        if marked and sum(len(t.value) + 1 for t in marked) >= MOSTLY * len(line.text):
            return self.of(marked[0].parent)
        return roles

    def _is_marked(self, text: Text) -> bool:
        return bool(self.of(text.parent)) and not any(
            e.tag == "code" for e in enclosing(text.parent, 3)
        )


@per_document
def _marks_of(_: Document) -> dict[Element, tuple[Mark, ...]]:
    return {}


def _look(element: Element) -> Look:
    return str(element.tag), element.get("class") or element.get("id") or element.get("style", "")


def _role(element: Element) -> str | None:
    tag = element.tag
    attributes = element.items()
    if not attributes and tag != "figure":
        return _ROLE_OF_TAG.get(str(tag))
    if tag in ("html", "body", "main"):
        return None
    if tag == "figure" and element.find(".//img") is not None and element.find(".//table") is None:
        return "caption"
    names = []
    for name, value in attributes:
        if name in _NAMING_ATTRIBUTES:
            names.append(value)
        elif name == "hidden" or (name == "style" and _HIDDEN.search(value)):
            return "hidden"
    role = _role_of_names(_words(" ".join(names)[:_MAX_NAMES])) if names else None
    if role and _is_chapter(element):
        role = _role_of_names(_words(element.get("class", "")[:_MAX_NAMES]))
    return role or _ROLE_OF_TAG.get(str(tag))


def _is_chapter(element: Element) -> bool:
    """The id of a heading, or of a chapter under one, is the author's word: "related-work"."""
    if element.tag in HEADINGS:
        return True
    if "id" not in element.attrib or element.get("class", "").split()[:1] not in ([], ["section"]):
        return False
    opening = [child.tag for child in islice(element, 2)]
    is_text = len(opening) == 2 and opening[0] in HEADINGS and opening[1] in ("p", "blockquote")
    return is_text and not any(word in element.get("id", "") for word in _TEMPLATE_IDS)


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> str | None:
    roles = (r for r in lexicons.table("article_roles") if _finds(f"article_roles.{r}", names))
    role = next(roles, None)
    # An embedded post is quoted by the article, though its box is called "social".
    return None if role == "prompt" and "embed" in names and "social" in names else role


@lru_cache(maxsize=16384)
def _means(names: str, meaning: str) -> bool:
    return _finds(f"article_classes.{meaning}", names)


def _finds(key: str, names: str) -> bool:
    return lexicons.pattern(key).search(names) is not None


@lru_cache(maxsize=8192)
def _words(names: str) -> str:
    return "/".join([found for found in map(_name_words, names.split()) if found is not None])


@lru_cache(maxsize=8192)
def _name_words(name: str) -> str | None:
    if _SILENT.match(name):
        return None
    return " ".join(_CLASS_WORD.findall(_HASH.sub(" ", name))).lower()
