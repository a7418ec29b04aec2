"""The addresses that a page names outside its links."""

import re
from dataclasses import dataclass, field

from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.crawling.sources import Sources
from leadscrawl.html.document import Document
from leadscrawl.html.links import anchors
from leadscrawl.records.readings import PageKind
from leadscrawl.urls import absolute

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_FEED_URL = re.compile(r"(?:/(?:feed|rss)/?|/(?:feed|rss|atom|index)\.xml|\.rss|\.atom)$")
_REFRESH_URL = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


@dataclass(slots=True)
class Leads:
    pages: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)

    def hand_to(self, frontier: Frontier, sources: Sources, page: Target) -> None:
        for feed in self.feeds:
            sources.add_feed(feed)
        for url in self.pages:  # they continue the page, so they are no deeper
            frontier.add(url, max(page.depth, 1), hub=page.pattern)


def head_leads(document: Document, kind: PageKind | None) -> Leads:
    """Feeds, the next page of a list that scrolls without end, frames and a refresh's target."""
    pages = [frame.get("src", "") for frame in document.root.iter("frame")]
    pages += _REFRESH_URL.findall(document.meta.get("refresh", ""))
    feeds = []
    for tag in document.root.iter("link"):
        relations = tag.get("rel", "").lower().split()
        if "next" in relations:
            pages.append(tag.get("href", ""))
        elif "alternate" in relations and tag.get("type", "").lower() in _FEED_TYPES:
            feeds.append(tag.get("href", ""))
    feeds += [anchor.url for anchor in anchors(document) if _FEED_URL.search(anchor.url)]
    feeds = _resolved(document, feeds)
    if kind in ("product", "article"):  # whose own feed holds its comments
        feeds = [feed for feed in feeds if not feed.startswith(document.url)]
    return Leads(_resolved(document, pages), feeds)


def _resolved(document: Document, references: list[str]) -> list[str]:
    return [url for given in references if given and (url := absolute(document.base_url, given))]
