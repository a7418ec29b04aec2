"""From a body's bytes to its tree, within limits."""

import re

from lxml import etree

from leadscrawl.errors import LimitError
from leadscrawl.html.encoding import decode
from leadscrawl.html.shadow_roots import flatten_shadow_roots
from leadscrawl.records.facts import Capture

Element = etree._Element

MAX_BODY_BYTES = 16 * 2**20
MAX_TAGS = 400_000  # opening and closing; the heaviest real shop pages have a tenth of it
MAX_ATTRIBUTES = 1000  # of one tag; libxml2 compares each with all before it
LONG_TAG = 2 * MAX_ATTRIBUTES  # bytes; a shorter tag has no room for too many

UNSHOWN_TAGS = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "iframe", "textarea", "title"}
)
# A browser reads on after these, whereas libxml2 may drop the rest of the page.
_EARLY_END = re.compile(rb"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])\s*>")
_OPENING = re.compile(rb"<[a-zA-Z]")
_TAG = re.compile(
    rb"""<(?:script|style)\b[^>]*+>.*?(?:</(?:script|style)|$)"""
    rb"""|<[a-z]((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)""",
    re.IGNORECASE | re.DOTALL,
)
_VALUE = re.compile(rb"""=\s*+(?:"[^"]*+"|'[^']*+'|\S*+)""")


def parse(capture: Capture) -> tuple[str, Element]:
    """The page's source as text, and its root."""
    if len(capture.body) > MAX_BODY_BYTES:
        raise LimitError(f"it is larger than {MAX_BODY_BYTES // 2**20} MiB")
    source = decode(capture.body, capture.headers.get("content-type", ""))
    markup = source.encode(errors="replace").replace(b"\0", b"")
    _refuse_crowded(markup)
    markup = _EARLY_END.sub(b"", markup)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    is_blank = not markup or markup.isspace()
    root: Element | None = None if is_blank else etree.fromstring(markup, parser)
    if root is None:
        return source, etree.Element("html")
    _open_body(root)
    flatten_shadow_roots(root)
    return source, root


def _refuse_crowded(markup: bytes) -> None:
    tags = markup.count(b"<")
    if tags > MAX_TAGS:
        raise LimitError(f"it has more than {MAX_TAGS:,} tags")
    # Only a very long tag, or one with many ">" in its values, is worth the closer look.
    if markup.count(b">") < tags + MAX_ATTRIBUTES and not _has_long_tag(markup):
        return
    for inside in _TAG.findall(markup):
        if len(inside) > LONG_TAG and len(_VALUE.sub(b" ", inside).split()) > MAX_ATTRIBUTES:
            raise LimitError(f"one of its tags has more than {MAX_ATTRIBUTES:,} attributes")


def _has_long_tag(markup: bytes) -> bool:
    """One with enough gaps for too many attributes. It leaps from ">" to the farthest near one."""
    start = 0
    while start < len(markup):
        end = markup.rfind(b">", start, start + LONG_TAG)
        if end < 0:
            end = markup.find(b">", start) % (len(markup) + 1)
            if opening := _OPENING.search(markup, start, end):
                tag = markup[opening.start() : end]
                if len(tag) - len(tag.translate(None, b" \t\n\r\f/\"'")) >= MAX_ATTRIBUTES:
                    return True
        start = end + 1
    return False


def _open_body(root: Element) -> None:
    """Move content out of <head>, where libxml2 leaves it after a tag that it does not know."""
    head = next(root.iterchildren("head"), None)
    if head is None:
        return
    strays = [
        e for e in head if e.tag not in UNSHOWN_TAGS and e.tag not in ("meta", "link", "base")
    ]
    if strays:
        body = root.find("body")
        (etree.SubElement(root, "body") if body is None else body)[:0] = strays
