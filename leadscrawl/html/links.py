"""The links of a page."""

from dataclasses import dataclass

from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.urls import absolute

MAX_LINKS = 5000  # of one page; the rest is left to sitemaps
MAX_ANCHOR_LENGTH = 200


@dataclass(slots=True)
class Anchor:
    url: str
    text: str
    element: Element
    nofollow: bool
    navigation: bool


@per_document
def anchors(document: Document) -> list[Anchor]:
    """One for each http(s) target, in page order; a link with text in the content is preferred."""
    found: dict[str, Anchor] = {}
    base = document.base_url
    for element in document.root.iter("a", "area"):
        reference = element.get("href")
        if not reference or reference[0] == "#" or (url := absolute(base, reference)) is None:
            continue
        if (known := found.get(url)) is None:
            if len(found) >= MAX_LINKS:
                break
            found[url] = _anchor(document, element, url)
        elif known.navigation or not known.text:
            anchor = _anchor(document, element, url)
            if anchor.text and not (known.text and anchor.navigation):
                found[url] = anchor
    return list(found.values())


def _anchor(document: Document, element: Element, url: str) -> Anchor:
    start, end = document.span(element)
    if end == start + 1:
        text = document.texts[start].value
    else:
        text = document.text_of(element) or _description(element)
    relation = element.get("rel")
    nofollow = relation is not None and "nofollow" in relation.lower()
    navigation = start < end and document.texts[start].navigation
    return Anchor(url, text[:MAX_ANCHOR_LENGTH], element, nofollow, navigation)


def _description(link: Element) -> str:
    pictured = (image.get("alt") for image in link.iter("img"))
    text = link.get("aria-label") or link.get("title") or next(pictured, None)
    return " ".join((text or "").split())
