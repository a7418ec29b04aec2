"""The text nodes of a tree, in reading order."""

import re
from dataclasses import dataclass

from leadscrawl.errors import LimitError
from leadscrawl.html.parsing import UNSHOWN_TAGS, Element

MAX_DEPTH = 500  # browsers flatten what is nested deeper than 512

# fmt: off
BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "html", "legend", "li", "main", "nav",
    "ol", "option", "p", "pre", "section", "select", "summary", "table", "tbody", "td", "tfoot",
    "th", "thead", "tr", "ul",
})
# fmt: on
_LANDMARK_TAGS = frozenset({"article", "main", "section", "nav", "header", "footer", "h1"})
_TELLING_ATTRIBUTES = frozenset({"hidden", "style", "role"})
_NAVIGATION_ROLES = frozenset({"navigation", "banner", "contentinfo", "menu", "menubar"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)

Spans = dict[Element, tuple[int, int]]
Names = dict[Element, tuple[str | None, str | None]]  # id and class
_Setting = tuple[bool, bool, bool]  # hidden, in navigation, in content


@dataclass(slots=True, eq=False)
class Text:
    """A text node that is not blank, with its white space collapsed."""

    index: int  # in `Document.texts`
    value: str
    parent: Element
    block: Element  # the nearest block-level ancestor
    link: Element | None  # the <a href> around it
    hidden: bool  # by a `hidden` attribute or an inline style; style sheets are not read
    navigation: bool  # inside a menu, or the page's own header or footer
    gap: str  # what parts it from the text before: "", " " or a line break


def join(texts: list[Text]) -> str:
    """The texts as a reader sees them, with a line for each block."""
    if len(texts) == 1:
        return texts[0].value
    return "".join([text.gap + text.value for text in texts]).lstrip()


def read_texts(root: Element) -> tuple[list[Text], Spans, Names]:
    """Also where each element's texts start and end, and the names of those that have any."""
    walk = _Walk()
    walk.visit(root, str(root.tag), root, None, (False, False, False), 1)
    return walk.texts, walk.spans, walk.names


class _Walk:
    __slots__ = ("gap", "names", "spans", "texts")

    def __init__(self) -> None:
        self.texts: list[Text] = []
        self.spans: Spans = {}
        self.names: Names = {}
        self.gap = ""

    def visit(  # noqa: C901 - every element passes here, so the common cases make no call
        self,
        element: Element,
        tag: object,
        block: Element,
        link: Element | None,
        setting: _Setting,
        depth: int,
    ) -> None:
        if depth >= MAX_DEPTH:
            raise LimitError(f"its elements nest more than {MAX_DEPTH} deep")
        start, attributes = len(self.texts), element.keys()
        if "id" in attributes:
            self.names[element] = (element.get("id"), element.get("class"))
        elif "class" in attributes:
            self.names[element] = (None, element.get("class"))
        if is_block := tag in BLOCK_TAGS:
            block, self.gap = element, "\n"
        elif tag == "a" and "href" in attributes:
            link = element
        elif tag == "br":
            self.gap = "\n"
        if tag in _LANDMARK_TAGS or not _TELLING_ATTRIBUTES.isdisjoint(attributes):
            setting = _setting_in(element, link, setting)
        if (raw := element.text) and not (self.gap and raw.isspace()):
            self._add(raw, element, block, link, setting)
        for child in element[:]:
            if (inner := child.tag) in UNSHOWN_TAGS:
                self.spans[child] = (len(self.texts),) * 2
            else:
                self.visit(child, inner, block, link, setting, depth + 1)
            if (raw := child.tail) and not (self.gap and raw.isspace()):
                self._add(raw, element, block, link, setting)
        self.spans[element] = (start, len(self.texts))
        if is_block:
            self.gap = "\n"

    def _add(
        self, raw: str, parent: Element, block: Element, link: Element | None, setting: _Setting
    ) -> None:
        if value := " ".join(raw.split()):
            gap = self.gap or (" " if raw[0].isspace() else "")
            self.texts.append(
                Text(len(self.texts), value, parent, block, link, setting[0], setting[1], gap)
            )
        self.gap = " " if raw[-1].isspace() else ""


def _setting_in(element: Element, link: Element | None, outer: _Setting) -> _Setting:
    hidden, navigation, in_content = outer
    tag = element.tag
    if tag in ("article", "main", "section"):
        in_content = True
    elif tag == "nav" or (tag in ("header", "footer") and not in_content):
        navigation = True
    for name, value in element.items():
        if name == "hidden" or (name == "style" and _HIDING_STYLE.search(value)):
            # Pages hide their whole body until a script has run.
            hidden = hidden or tag not in ("html", "body")
        elif name == "role" and value in _NAVIGATION_ROLES:
            navigation = True
    if tag in ("main", "h1") and link is None:
        navigation = False  # an unclosed menu must not swallow the page
    return hidden, navigation, in_content
