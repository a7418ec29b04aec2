"""The addresses that a page names outside its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from leadscrawl import lexicons
from leadscrawl.crawling.forms import SearchForm, form_address, search_form
from leadscrawl.crawling.patterns import has_page_number
from leadscrawl.extraction.reader import Draft
from leadscrawl.html.document import Document, Element
from leadscrawl.html.links import anchors
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.platforms import find_platform
from leadscrawl.urls import absolute

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_FEED_URL = re.compile(r"(?:/(?:feed|rss)/?|/(?:feed|rss|atom|index)\.xml|\.rss|\.atom)$")
_REFRESH_URL = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
# What scripts call the control, or the attribute, that continues a list.
_CONTINUES = re.compile(r"(?:load|show|view)[_-]?more|next|infinite|paginat", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|[/?])[^\s'\"<>{}]+")
_QUOTED_ADDRESS = re.compile(rf"['\"]({_ADDRESS.pattern})['\"]")
_NEXT_IN_SCRIPT = re.compile(
    rf"next_?(?:page)?_?(?:url|link|href)?['\"]?\s*[:=]\s*{_QUOTED_ADDRESS.pattern}", re.IGNORECASE
)
_WITH_ADDRESS = "//*[@*[starts-with(name(), 'data-') or name() = 'hx-get' or name() = 'onclick']]"
MAX_CONTINUATIONS = 3  # of one page, besides its links


@dataclass(slots=True)
class Leads:
    """What a page offers a crawl besides its links."""

    pages: list[str] = field(default_factory=list)  # that continue this one
    feeds: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # a platform's lists of products
    entries: list[ListEntry] = field(default_factory=list)
    search: SearchForm | None = None


def find_leads(draft: Draft) -> Leads:
    """Of a draft that has been read."""
    if draft.answer:
        return Leads(answers=list(draft.answer.next_urls), entries=draft.answer.entries)
    reading = draft.reading
    if reading is None or reading.kind in ("blocked", "gone"):
        return Leads()
    document = reading.document
    pages = [frame.get("src", "") for frame in document.root.iter("frame")]
    pages += _REFRESH_URL.findall(document.meta.get("refresh", ""))
    pages += [tag.get("href", "") for tag in _related(document, "next", "link")]
    if reading.kind not in ("product", "article"):
        pages += [tag.get("href", "") for tag in _related(document, "next", "a")]
        pages += list(dict.fromkeys(_continuations(document)))[:MAX_CONTINUATIONS]
    storefront = find_platform(document)
    return Leads(
        _resolved(document, pages),
        _feeds(document, reading.kind),
        list(storefront.urls) if storefront else [],
        reading.entries,
        search_form(document),
    )


def _feeds(document: Document, kind: PageKind) -> list[str]:
    alternates = _related(document, "alternate", "link")
    feeds = [
        tag.get("href", "") for tag in alternates if tag.get("type", "").lower() in _FEED_TYPES
    ]
    feeds += [anchor.url for anchor in anchors(document) if _FEED_URL.search(anchor.url)]
    is_commented = kind in ("product", "article")  # whose own feed holds its comments
    return [
        f for f in _resolved(document, feeds) if not (is_commented and f.startswith(document.url))
    ]


def _related(document: Document, relation: str, tag: str) -> Iterator[Element]:
    return (e for e in document.root.iter(tag) if relation in e.get("rel", "").lower().split())


def _continuations(document: Document) -> Iterator[str]:
    """The addresses behind "load more" buttons and endless lists."""
    for element in document.root.xpath(_WITH_ADDRESS):
        for name, value in element.items():
            if name == "onclick":
                value = next(iter(_QUOTED_ADDRESS.findall(value)), "")
            elif not name.startswith(("data-", "hx-get")):
                continue
            is_address = _ADDRESS.fullmatch(value)
            if is_address and (has_page_number(value) or _continues(document, element, name)):
                yield value
    for form in document.root.iter("form"):
        if _continues(document, form, "") and (address := form_address(document, form)):
            yield address
    for script in document.root.iter("script"):
        source = (script.text or "").replace("\\/", "/").replace("\\u0026", "&")
        yield from _NEXT_IN_SCRIPT.findall(source)


def _continues(document: Document, element: Element, attribute: str) -> bool:
    if _CONTINUES.search(f"{attribute} {element.get('class', '')} {element.get('id', '')}"):
        return True
    texts = document.texts_in(element)
    return len(texts) == 1 and lexicons.mentions("cue.paging", texts[0].value)


def _resolved(document: Document, references: list[str]) -> list[str]:
    return [url for given in references if given and (url := absolute(document.base_url, given))]
