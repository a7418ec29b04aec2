"""A stored page made harmless, with the element behind a figure marked.

The page is written anew from known tags and attributes, so it has no script and leads nowhere. Its
sandbox and content security policy are a second fence, and stop what a style might still ask for.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby

from lxml import etree

from leadscrawl.extraction.model import SiteModel
from leadscrawl.html.document import BLOCK_TAGS, UNSHOWN_TAGS, Document, Element, join
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Offer, Page, Visit
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.web.view_request import NotFoundError, ViewRequest
from leadscrawl.wrappers.matching import match_template

ANCHOR = "leadscrawl-evidence"

_EMPTY_TAGS = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_OTHER_TAGS = "a b code colgroup del em head i ins label optgroup s small strike strong sub sup u"
_KEPT_TAGS = BLOCK_TAGS | _EMPTY_TAGS | frozenset(_OTHER_TAGS.split())  # the rest become spans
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
#{ANCHOR} {{ scroll-margin-top: 220px }}
"""


@dataclass(frozen=True)
class StoredPage:
    """A snapshot, and what was read from it."""

    snapshot: Snapshot
    visit: Visit | None
    page: Page | None
    offer: Offer | None

    @property
    def evidence(self) -> dict[str, dict[str, str]]:
        read = self.offer or self.page
        return (read and read.evidence) or {}


def find_stored(store: Store, id: str) -> StoredPage:
    """The snapshot with this id. Raises NotFoundError if there is none."""
    snapshot = store.get(Snapshot, id)
    if snapshot is None:
        raise NotFoundError("The store has no such version of a page. Search for the page instead.")
    visit, offer = store.get(Visit, id), store.get(Offer, id)
    page = store.get(Page, visit.page) if visit and visit.page else None
    if page and not offer:  # an article's evidence points into the first snapshot that showed it
        snapshot = store.get(Snapshot, page.snapshot) or snapshot
    return StoredPage(snapshot, visit, page, offer)


def load_document(store: Store, stored: StoredPage) -> Document | None:
    """The parsed page. None if the body was pruned, or is no page."""
    capture = load_capture(store, stored.snapshot)
    return Document(capture) if capture and capture.body and capture.is_html else None


def find_element(ask: ViewRequest, stored: StoredPage, document: Document) -> Element | None:
    quoted = _quoted(document, ask.one("quote"))
    return _of_field(ask.store, stored, document, ask.one("field")) if quoted is None else quoted


def _of_field(store: Store, stored: StoredPage, document: Document, field: str) -> Element | None:
    """`field` is one of the product or article, or one of the wrapper's `field_keys`."""
    if field in stored.evidence:
        try:
            found = document.root.xpath(stored.evidence[field].get("path") or "/..")
        except etree.XPathError:  # a tag's name may hold a colon
            return None
        first = found[0] if isinstance(found, list) and found else None
        return first if isinstance(first, Element) else None
    visit = stored.visit
    version = store.get(ModelVersion, record_id(visit.site, visit.model)) if visit else None
    if not field.startswith("$") or version is None:
        return None
    match = match_template(document, SiteModel.from_json(version.model).templates)
    fields = match.fields if match else []
    found_field = dict(zip(field_keys(f.id for f in fields), fields, strict=True)).get(field)
    return found_field.texts[0].parent if found_field and found_field.texts else None


def field_keys(ids: Iterable[str]) -> Iterator[str]:
    """The members of a list share an id, so the later ones are "$id:2", "$id:3" and so on."""
    seen: Counter[str] = Counter()
    for id in ids:
        seen[id] += 1
        yield f"${id}:{seen[id]}" if seen[id] > 1 else f"${id}"


def _quoted(document: Document, quote: str) -> Element | None:
    """The block that holds a mention's snippet. The last, since teasers and titles come first."""
    if not (sought := " ".join(quote.strip("…").split())):
        return None
    blocks = groupby((text for text in document.texts if not text.navigation), lambda t: t.block)
    found = [block for block, texts in blocks if sought in " ".join(join(list(texts)).split())]
    return found[-1] if found else None


def harmless_copy(document: Document, marked: Element | None) -> str:
    """The page as HTML that runs nothing and loads nothing, with one element marked."""
    head = f'<!doctype html><meta charset="utf-8"><style>{_BASE_STYLE}{_MARK_STYLE}</style>'
    return head + "".join(_written(document.root, marked))


def _written(root: Element, marked: Element | None) -> Iterator[str]:
    around = set() if marked is None else {marked, *marked.iterancestors()}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag if element.tag in _KEPT_TAGS else "span"
        if event == "end":
            is_open = element.tag not in _DROPPED_TAGS and element.tag != "style"
            yield f"</{tag}>" if is_open and tag not in _EMPTY_TAGS else ""
            yield escape(element.tail or "")
        elif element.tag in _DROPPED_TAGS:
            walk.skip_subtree()
        elif element.tag == "style":
            yield f"<style>{_inert(element.text or '')}</style>"
        else:
            yield f'<span id="{ANCHOR}"></span>' if element is marked else ""
            mark = "marked" if element is marked else "around" if element in around else None
            yield f"<{tag}{_attributes(element, mark)}>{escape(element.text or '')}"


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
