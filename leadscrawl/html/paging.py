"""Where a list goes on: its next link, its "load more" button, or the address in its scripts."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element
from leadscrawl.html.forms import form_address
from leadscrawl.html.links import Anchor, anchors
from leadscrawl.html.styles import names_of
from leadscrawl.text import fold
from leadscrawl.urls import absolute, site_of, url_key

MAX_NEXT_PAGES = 3  # of one page, which may hold several lists
MAX_CAPTION_LENGTH = 40

_PAGE_WORDS = "page|pagina|seite|strona|strana|stranka|sida|side|sivu|oldal|sayfa"
_PAGE_NUMBER = re.compile(
    rf"(?<=[?&])(?:p|pg|paged|(?:cur\w*)?(?:{_PAGE_WORDS})(?:_?(?:n|ind|idx)\w*)?|start|offset|skip)"
    rf"=\d+&?|[/-](?:{_PAGE_WORDS})[/-]?\d+(?=/?(?:\.html?)?(?:$|\?))",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,9}")
_ARROWS = ("›", "»", ">", ">>", "→", "❯", "▶", "►")
# What scripts and style sheets call the control, or the attribute, that continues a list.
_CONTINUES = re.compile(r"(?:load|show|view)[ _-]?more|next|infinite|endless", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|[/?]|[\w.-]+[/?])[^\s'\"<>{}]+")
_QUOTED_ADDRESS = re.compile(rf"['\"]({_ADDRESS.pattern})['\"]")
_NEXT_IN_SCRIPT = re.compile(
    rf"(?:next|more)_?(?:page)?_?(?:url|link|href)?['\"]?\s*[:=]\s*{_QUOTED_ADDRESS.pattern}",
    re.IGNORECASE,
)
_PAGED_IN_SCRIPT = re.compile(r"""['"]([/?][^\s'"<>{}]{0,300}?\b(?:page|offset)=\d+[^\s'"<>{}]*)""")
_HOLDING = ("href", "hx-get", "formaction", "value", "src")
_CONTROLS = (
    "//body//*[@*[starts-with(name(), 'data-') or name() = 'hx-get' or name() = 'onclick']]"
    " | //button[@href or @formaction or @value] | //input[@value] | //turbo-frame[@src]"
)


def has_page_number(url: str) -> bool:
    """Whether the address is that of one of a list's pages."""
    return _PAGE_NUMBER.search(url) is not None


def list_key(url: str) -> str:
    """Equal for the numbered pages of one list, in one order and with the same filters."""
    return url_key(_PAGE_NUMBER.sub("", url))


def next_pages(document: Document) -> list[str]:
    """The addresses on its own site at which a list page goes on, the surest first."""
    found: dict[str, None] = {}
    for finder in (_related, _linked, _behind_controls, _in_scripts):
        for given in finder(document):
            url = absolute(document.base_url, given)
            if url and site_of(url) == document.site and url_key(url) != url_key(document.url):
                found[url] = None
    return list(found)[:MAX_NEXT_PAGES]


def says_next(text: str) -> bool:
    """Whether the text of a link or a button is one such as "Next" or "Load more"."""
    if len(text) > MAX_CAPTION_LENGTH:
        return False
    said = fold(text)
    return text in _ARROWS or any(
        lexicons.pattern(key).search(said) for key in ("browsing.next", "cue.paging")
    )


def _related(document: Document) -> Iterator[str]:
    for element in document.root.iter("link", "a"):
        if "next" in element.get("rel", "").lower().split():
            yield element.get("href", "")


def _linked(document: Document) -> Iterator[str]:
    """Links to an address like the page's own that say "next", or the next page's number."""
    for anchor in anchors(document):
        if (number := _step(document.url, anchor.url)) is not None and (
            anchor.text == str(number) or _is_next(anchor)
        ):
            yield anchor.url


def _step(page: str, link: str) -> int | None:
    """The number by which alone the link goes past the page. 0 for a cursor in its query."""
    own, other = urlsplit(page), urlsplit(link)
    stem = re.sub(r"(?:\.\w{3,4}|/)$", "", own.path)
    if _NUMBER.sub("", page) == _NUMBER.sub("", link):
        pairs = zip(*(map(int, _NUMBER.findall(url)) for url in (page, link)), strict=False)
        steps = [(old, new) for old, new in pairs if old != new]
        if len(steps) != 1 or steps[0][1] < steps[0][0]:
            return None
        return steps[0][1] if steps[0][1] == steps[0][0] + 1 else 0
    if other.path == own.path and other.query:
        return 2 if re.search(r"=2(?:&|$)", other.query) else 0
    is_second = other.path.startswith(stem) and _NUMBER.findall(other.path[len(stem) :]) == ["2"]
    return 2 if is_second and other.query == own.query else None


def _is_next(anchor: Anchor) -> bool:
    element, parent = anchor.element, anchor.element.getparent()
    labels = (element.get(name, "") for name in ("aria-label", "title"))
    names = f"{names_of(element)} {'' if parent is None else names_of(parent)}"
    return any(map(says_next, filter(None, (anchor.text, *labels)))) or "next" in names.split()


def _behind_controls(document: Document) -> Iterator[str]:
    for element in document.root.xpath(_CONTROLS):
        for name, value in element.items():
            if name == "onclick":
                value = next(iter(_QUOTED_ADDRESS.findall(value)), "")
            elif not (name.startswith("data-") or (name in _HOLDING and element.tag != "a")):
                continue
            if not _ADDRESS.fullmatch(value) or element.tag in ("img", "source"):
                continue
            if _is_later(document, value) or _continues(document, element, name):
                yield value
    for form in document.root.iter("form"):
        if _continues(document, form, "") and (address := form_address(document, form)):
            yield address


def _in_scripts(document: Document) -> Iterator[str]:
    for script in document.root.iter("script"):
        source = (script.text or "").replace("\\/", "/").replace("\\u0026", "&")
        yield from _NEXT_IN_SCRIPT.findall(source)
        if "page=" in source or "offset=" in source:
            yield from (a for a in _PAGED_IN_SCRIPT.findall(source) if _is_later(document, a))


def _is_later(document: Document, address: str) -> bool:
    return _page_number(address) > max(_page_number(document.url), 1)


def _page_number(url: str) -> int:
    found = _PAGE_NUMBER.search(url)
    return int(_NUMBER.findall(found[0])[-1]) if found else 0


def _continues(document: Document, element: Element, attribute: str) -> bool:
    if _CONTINUES.search(f"{attribute} {names_of(element)} {element.get('name', '')}"):
        return True
    texts = document.texts_in(element)
    return len(texts) == 1 and lexicons.mentions("cue.paging", texts[0].value)
