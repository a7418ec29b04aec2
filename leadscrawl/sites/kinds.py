"""The kind of a page."""

from leadscrawl.html.document import Document
from leadscrawl.html.markup import items, types_of
from leadscrawl.records.readings import PageKind
from leadscrawl.sites.model import Profile
from leadscrawl.wrappers.model import Match


def obstacle(document: Document) -> PageKind | None:
    """ "blocked" or "gone" if the page is not the content that was asked for."""
    status = document.capture.status
    return "gone" if status in (404, 410) else "blocked" if status in (401, 403, 429) else None


def page_kind(
    document: Document, profile: Profile | None = None, match: Match | None = None
) -> PageKind:
    types = {name for item in items(document) for name in types_of(item)}
    if kind := obstacle(document):
        return kind
    if "product" in types:
        return "product"
    return "article" if types & {"article", "newsarticle", "blogposting"} else "other"
