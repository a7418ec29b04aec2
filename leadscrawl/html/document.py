"""A page, parsed once: its tree, and its text nodes in reading order."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

from lxml import etree

from leadscrawl.errors import LimitError
from leadscrawl.html.encoding import decode
from leadscrawl.records.facts import Capture
from leadscrawl.urls import absolute, site_of

Element = etree._Element
T = TypeVar("T")

MAX_BODY_BYTES = 16 * 2**20
MAX_TAGS = 400_000  # opening and closing; the heaviest real shop pages have a tenth of it
MAX_ATTRIBUTES = 1000  # of one tag; libxml2 compares each with all before it
MAX_DEPTH = 500  # browsers flatten what is nested deeper than 512

UNSHOWN_TAGS = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "iframe", "textarea", "title"}
)
# fmt: off
BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "html", "legend", "li", "main", "nav",
    "ol", "option", "p", "pre", "section", "select", "summary", "table", "tbody", "td", "tfoot",
    "th", "thead", "tr", "ul",
})
# fmt: on
_NAVIGATION_ROLES = frozenset({"navigation", "banner", "contentinfo", "menu", "menubar"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# A browser reads on after these, whereas libxml2 may drop the rest of the page.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_LONG_TAG = re.compile(f"<[a-zA-Z][^>]{{{2 * MAX_ATTRIBUTES}}}")
_TAG = re.compile(
    r"""<(?:script|style)\b[^>]*+>.*?(?:</(?:script|style)|$)"""
    r"""|<[a-z]((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)""",
    re.IGNORECASE | re.DOTALL,
)
_VALUE = re.compile(r"""=\s*+(?:"[^"]*+"|'[^']*+'|\S*+)""")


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


class Document:
    """Read-only: algorithms share one tree, so whoever must change it works on a copy."""

    def __init__(self, capture: Capture) -> None:
        self.capture = capture
        self.url = capture.url
        self.site = site_of(capture.url)
        _refuse_oversized(capture)
        self.source = decode(capture.body, capture.headers.get("content-type", ""))
        self.root = _parse(self.source)
        self.texts: list[Text] = []
        self._spans: dict[Element, tuple[int, int]] = {}
        self._memo: dict[object, Any] = {}
        self._read_texts()

    @classmethod
    def from_html(
        cls, html: str, url: str = "https://site.example/", status: int = 200
    ) -> "Document":
        headers = {"content-type": "text/html; charset=utf-8"}
        return cls(Capture(url=url, status=status, headers=headers, body=html.encode()))

    def span(self, element: Element) -> tuple[int, int]:
        """Where the element's texts start and end in `texts`. (0, 0) inside an unshown tag."""
        return self._spans.get(element, (0, 0))

    def texts_in(self, element: Element) -> list[Text]:
        start, end = self.span(element)
        return self.texts[start:end]

    def text_of(self, element: Element) -> str:
        """All its text, hidden or not, on one line."""
        return join(self.texts_in(element)).replace("\n", " ")

    def path(self, element: Element) -> str:
        """An XPath to the element, as evidence."""
        return self.root.getroottree().getpath(element)

    @cached_property
    def title(self) -> str:
        titles = (t for t in self.root.iter("title") if next(t.iterancestors("svg"), None) is None)
        return next((" ".join((title.text or "").split()) for title in titles), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta> name, property or itemprop, in lower case."""
        found: dict[str, str] = {}
        for tag in self.root.iter("meta"):
            if content := (tag.get("content") or "").strip():
                for attribute in ("property", "name", "itemprop", "http-equiv"):
                    if name := tag.get(attribute):
                        found.setdefault(name.strip().lower(), content)
        return found

    @cached_property
    def locale(self) -> str | None:
        """The declared one, such as "de-ch". Themes often declare the wrong one."""
        declared = (
            self.root.get("lang") or self.meta.get("og:locale") or self.meta.get("content-language")
        )
        return (declared or "").strip().lower().replace("_", "-") or None

    @cached_property
    def base_url(self) -> str:
        bases = (absolute(self.url, tag.get("href", "")) for tag in self.root.iter("base"))
        return next(filter(None, bases), self.url)

    @cached_property
    def canonical(self) -> str | None:
        """The declared canonical URL, if it is on this site."""
        for tag in self.root.iter("link"):
            if "canonical" in tag.get("rel", "").lower().split():
                url = absolute(self.base_url, tag.get("href", ""))
                return url if url and site_of(url) == self.site else None
        return None

    def _read_texts(self) -> None:
        texts, spans = self.texts, self._spans
        # Per open element: itself, block, link, hidden, navigation, in content, first text.
        stack: list[tuple[Element, Element, Element | None, bool, bool, bool, int]] = [
            (self.root, self.root, None, False, False, False, 0)
        ]
        gap = ""
        walk = etree.iterwalk(self.root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if event == "end":
                spans[element] = (stack.pop()[6], len(texts))
                raw = element.tail
            elif tag in UNSHOWN_TAGS:
                stack.append((*stack[-1][:6], len(texts)))
                walk.skip_subtree()
                continue
            else:
                stack.append((element, *_inherit(element, stack[-1]), len(texts)))
                if len(stack) > MAX_DEPTH:
                    raise LimitError(f"its elements nest more than {MAX_DEPTH} deep")
                raw = element.text
            if tag in BLOCK_TAGS or tag == "br":
                gap = "\n"
            if not raw:
                continue
            if value := " ".join(raw.split()):
                parent, block, link, hidden, navigation, _, _ = stack[-1]
                gap = gap or (" " if raw[0].isspace() else "")
                texts.append(Text(len(texts), value, parent, block, link, hidden, navigation, gap))
                gap = ""
            if raw[-1].isspace():
                gap = gap or " "


def join(texts: list[Text]) -> str:
    """The texts as a reader sees them, with a line for each block."""
    return "".join([text.gap + text.value for text in texts]).lstrip()


def per_document(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Compute something once for each document, however many algorithms ask for it."""

    @wraps(compute)
    def cached(document: Document) -> T:
        if compute not in document._memo:
            document._memo[compute] = compute(document)
        result: T = document._memo[compute]
        return result

    return cached


def _inherit(
    element: Element, outer: tuple[Element, Element, Element | None, bool, bool, bool, int]
) -> tuple[Element, Element | None, bool, bool, bool]:
    _, block, link, hidden, navigation, in_content, _ = outer
    tag = element.tag
    if tag in BLOCK_TAGS:
        block = element
        if tag in ("article", "main", "section"):
            in_content = True
        elif tag == "nav" or (tag in ("header", "footer") and not in_content):
            navigation = True
    for name, value in element.items():
        if name == "href" and tag == "a":
            link = element
        elif name == "hidden" or (name == "style" and _HIDING_STYLE.search(value)):
            # Pages hide their whole body until a script has run.
            hidden = hidden or tag not in ("html", "body")
        elif name == "role" and value in _NAVIGATION_ROLES:
            navigation = True
    if tag in ("main", "h1") and link is None:
        navigation = False  # an unclosed menu must not swallow the page
    return block, link, hidden, navigation, in_content


def _refuse_oversized(capture: Capture) -> None:
    if len(capture.body) > MAX_BODY_BYTES:
        raise LimitError(f"it is larger than {MAX_BODY_BYTES // 2**20} MiB")
    if capture.body.count(b"<") > MAX_TAGS:
        raise LimitError(f"it has more than {MAX_TAGS:,} tags")


def _refuse_crowded_tags(source: str) -> None:
    # Only a very long tag, or one with many ">" in its values, is worth the closer look.
    if not _LONG_TAG.search(source) and source.count(">") < source.count("<") + MAX_ATTRIBUTES:
        return
    for inside in _TAG.findall(source):
        if (
            len(inside) > 2 * MAX_ATTRIBUTES
            and len(_VALUE.sub(" ", inside).split()) > MAX_ATTRIBUTES
        ):
            raise LimitError(f"one of its tags has more than {MAX_ATTRIBUTES:,} attributes")


def _parse(source: str) -> Element:
    _refuse_crowded_tags(source)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    markup = _EARLY_END.sub("", source).replace("\0", "").encode(errors="replace")
    root: Element | None = etree.fromstring(markup, parser) if markup.strip() else None
    if root is None:
        return etree.Element("html")
    _open_body(root)
    return root


def _open_body(root: Element) -> None:
    """Move content out of <head>, where libxml2 leaves it after a tag that it does not know."""
    head = root.find("head")
    if head is None:
        return
    strays = [
        e for e in head if e.tag not in UNSHOWN_TAGS and e.tag not in ("meta", "link", "base")
    ]
    if strays:
        body = root.find("body")
        (etree.SubElement(root, "body") if body is None else body)[:0] = strays
