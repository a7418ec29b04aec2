"""The addresses that a page names outside its links, and what it says beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document, Element
from leadscrawl.html.forms import Choice, SearchForm, brand_choices, search_form
from leadscrawl.html.links import anchors
from leadscrawl.html.paging import next_pages
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.platforms import Answer, find_platform
from leadscrawl.urls import absolute

MAX_CAPTION_TEXTS = 12  # of the box around a link; a larger one is no tile

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_FEED_URL = re.compile(r"(?:/(?:feed|rss)/?|/(?:feed|rss|atom|index)\.xml|\.rss|\.atom)$")
_REFRESH_URL = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


@dataclass(slots=True)
class Leads:
    """What a page offers a crawl besides its links."""

    pages: list[str] = field(default_factory=list)  # that continue this one
    feeds: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # a platform's lists of products
    entries: list[ListEntry] = field(default_factory=list)
    search: SearchForm | None = None
    brand_filter: SearchForm | None = None  # the platform's way to list one brand's products
    choices: list[Choice] = field(default_factory=list)  # of brands, in menus and filters
    captions: dict[str, str] = field(default_factory=dict)  # the text of each link's tile, by URL
    heading: str = ""  # the page's first, or else its title


def find_leads(reading: Reading | None, answer: Answer | None) -> Leads:
    """Of a page that has been read, or of a platform's answer."""
    if answer:
        return Leads(answers=list(answer.next_urls), entries=answer.entries)
    if reading is None or reading.kind in ("blocked", "gone"):
        return Leads()
    document = reading.document
    pages = [frame.get("src", "") for frame in document.root.iter("frame")]
    pages += _REFRESH_URL.findall(document.meta.get("refresh", ""))
    pages += [tag.get("href", "") for tag in _related(document, "next")]
    leads = Leads(
        pages=_resolved(document, pages),
        feeds=declared_feeds(document, reading.kind),
        entries=reading.entries,
        search=search_form(document),
    )
    if storefront := find_platform(document):
        leads.answers = list(storefront.urls)
        leads.brand_filter = SearchForm(storefront.brand_url)
    if reading.kind not in ("product", "article"):
        leads.pages = list(dict.fromkeys([*leads.pages, *next_pages(document)]))
        leads.choices, leads.captions = brand_choices(document), dict(_captions(document))
        heading = next(document.root.iter("h1"), None)
        leads.heading = document.title if heading is None else document.text_of(heading)
    return leads


def declared_feeds(document: Document, kind: PageKind) -> list[str]:
    """The feeds that the page names or links to, without that of its own comments."""
    alternates = _related(document, "alternate")
    feeds = [
        tag.get("href", "") for tag in alternates if tag.get("type", "").lower() in _FEED_TYPES
    ]
    feeds += [anchor.url for anchor in anchors(document) if _FEED_URL.search(anchor.url)]
    is_commented = kind in ("product", "article")  # whose own feed holds its comments
    return [
        f for f in _resolved(document, feeds) if not (is_commented and f.startswith(document.url))
    ]


def _related(document: Document, relation: str) -> Iterator[Element]:
    return (e for e in document.root.iter("link") if relation in e.get("rel", "").lower().split())


def _captions(document: Document) -> Iterator[tuple[str, str]]:
    """The text of the smallest box that holds a link and a picture, as a product's tile does."""
    for anchor in (anchor for anchor in anchors(document) if not anchor.navigation):
        for box in anchor.element.iterancestors():
            start, end = document.span(box)
            if end - start > MAX_CAPTION_TEXTS:
                break
            if pictures := box.xpath("descendant::img[position() < 4]"):
                targets = {link.get("href") for link in box.iter("a")}
                if len(pictures) == 1 or len(targets) == 1:
                    yield anchor.url, document.text_of(box)
                break


def _resolved(document: Document, references: list[str]) -> list[str]:
    return [url for given in references if given and (url := absolute(document.base_url, given))]
