"""A stored page made harmless, with what stands behind a figure marked.

The page is written anew from known tags and attributes, so it has no script and leads nowhere. Its
sandbox and content security policy are a second fence, and stop what a style might still ask for.
"""

import re
from collections.abc import Iterator
from html import escape

from lxml import etree

from leadscrawl.html.document import BLOCK_TAGS, UNSHOWN_TAGS, Document, Element
from leadscrawl.web.marking import Marks, Slot, text_numbers

ANCHOR = "leadscrawl-evidence"

_ANCHOR_TAG = f'<span id="{ANCHOR}"></span>'
_EMPTY_TAGS = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_OTHER_TAGS = "a b code colgroup del em head i ins label optgroup s small strike strong sub sup u"
_KEPT_TAGS = BLOCK_TAGS | _EMPTY_TAGS | frozenset(_OTHER_TAGS.split())  # the rest become spans
_CLICK_TAKERS = frozenset({"a", "button", "label"})  # which would swallow a click on their text
_DROPPED_TAGS = (UNSHOWN_TAGS | {"base", "link", "meta", "noembed", "noframes"}) - {"head", "style"}
_KEPT_ATTRIBUTES = frozenset(
    {"alt", "class", "colspan", "dir", "hidden", "id", "lang", "open", "rowspan", "style", "value"}
)
# What makes a style sheet ask for another file. Misspelt, it is skipped with its rule.
_LOADING = re.compile(r"(?:url|image-set|src)\(|@import", re.IGNORECASE)
_BASE_STYLE = """
:where(html) { color-scheme: light; background: #fff }
:where(body) { font: 15px/1.5 Arial, sans-serif; color: #222; margin: 16px 24px }
:where(img:not([src])) { color: #888; font-size: 12px; max-height: 3em; overflow: hidden }
:where(a) { color: #35508c }
"""
_MARK_STYLE = f"""
[data-leadscrawl] {{ visibility: visible !important; opacity: 1 !important }}
[data-leadscrawl="marked"] {{
  outline: 3px solid #f59e0b !important; outline-offset: 3px; border-radius: 2px;
  background: #fef3c7 !important; color: #111 !important
}}
mark[data-leadscrawl] {{ outline-offset: 0; outline-width: 2px !important }}
[data-leadscrawl="markup"] {{
  display: block !important; position: relative !important; z-index: 2147483647; margin: 0 0 16px;
  padding: 12px 16px; border: 1px solid #cfd5e1; background: #f5f6fa; color: #222;
  font: 13px/1.7 monospace; white-space: normal; overflow-wrap: anywhere
}}
a[data-pick] {{
  all: unset !important; cursor: pointer !important; pointer-events: auto !important
}}
a[data-pick]:is(:hover, :focus-visible) {{
  outline: 2px solid #4a5be8 !important; background: #e4e7ff !important; color: #111 !important
}}
#{ANCHOR} {{ scroll-margin-top: 220px }}
"""


def harmless_copy(document: Document, marks: Marks, picking: str | None = None) -> str:
    """The page as HTML that runs nothing and loads nothing.

    With `picking`, each text is a link to that address followed by the text's number.
    """
    head = f'<!doctype html><meta charset="utf-8"><style>{_BASE_STYLE}{_MARK_STYLE}</style>'
    numbers = text_numbers(document) if picking else {}
    links = {slot: f"{picking}{number}" for slot, number in numbers.items()}
    if marks.markup:
        before, value, after = map(escape, marks.markup)
        head += (
            f'<div id="{ANCHOR}" data-leadscrawl="markup"><b>Read from the page\'s markup, which '
            f'a visitor does not see:</b><br>{before}<mark data-leadscrawl="marked">{value}</mark>'
            f"{after}</div>"
        )
        marks = Marks()
    return head + "".join(_written(document.root, marks, links))


def _written(root: Element, marks: Marks, links: dict[Slot, str]) -> Iterator[str]:
    place = marks.element
    marked = None if marks.passages else place
    around = set() if place is None else {place, *place.iterancestors()}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        is_kept = element.tag in _KEPT_TAGS and not (links and element.tag in _CLICK_TAKERS)
        tag = str(element.tag) if is_kept else "span"
        if event == "end":
            is_open = element.tag not in _DROPPED_TAGS and element.tag != "style"
            yield f"</{tag}>" if is_open and tag not in _EMPTY_TAGS else ""
            yield _linked((element, "tail"), marks, links)
        elif element.tag in _DROPPED_TAGS:
            walk.skip_subtree()
        elif element.tag == "style":
            yield f"<style>{_inert(element.text or '')}</style>"
        else:
            yield _ANCHOR_TAG if element is marked else ""
            mark = "marked" if element is marked else "around" if element in around else None
            yield f"<{tag}{_attributes(element, mark)}>{_linked((element, 'text'), marks, links)}"


def _linked(slot: Slot, marks: Marks, links: dict[Slot, str]) -> str:
    text = _text(slot, marks)
    return (
        f'<a data-pick target="_top" href="{escape(links[slot])}">{text}</a>'
        if slot in links
        else text
    )


def _text(slot: Slot, marks: Marks) -> str:
    text = getattr(*slot) or ""
    if slot not in marks.passages:
        return escape(text)
    start, end = marks.passages[slot]
    anchor = _ANCHOR_TAG if slot == next(iter(marks.passages)) else ""
    marked = f'<mark data-leadscrawl="marked">{escape(text[start:end])}</mark>'
    return f"{escape(text[:start])}{anchor}{marked}{escape(text[end:])}"


def _attributes(element: Element, mark: str | None) -> str:
    kept = {name: value for name, value in element.items() if name in _KEPT_ATTRIBUTES}
    if "style" in kept:
        kept["style"] = _inert(kept["style"])
    if element.tag == "input" and element.get("type", "").lower() == "hidden":
        kept["hidden"] = ""
    if mark:  # the page's scripts may have been meant to reveal it
        kept.pop("hidden", None)
        kept["style"] = f"{kept.get('style', '')};display:revert!important"
        kept["data-leadscrawl"] = mark
    return "".join(f' {name}="{escape(value)}"' for name, value in kept.items())


def _inert(css: str) -> str:
    return _LOADING.sub(lambda found: f"{found[0][0]}-{found[0][1:]}", css).replace("<", " ")
