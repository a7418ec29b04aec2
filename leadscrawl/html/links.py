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
    resolved: dict[str, str | None] = {}
    for element in document.root.iter("a", "area"):
        reference = element.get("href")
        if not reference or reference.startswith("#"):
            continue
        if reference not in resolved:
            resolved[reference] = absolute(document.base_url, reference)
        url = resolved[reference]
        known = found.get(url or "")
        if url is None or (known and known.text and not known.navigation):
            continue
        if known is None and len(found) >= MAX_LINKS:
            break
        anchor = _anchor(document, element, url)
        if known is None or (anchor.text and not (known.text and anchor.navigation)):
            found[url] = anchor
    return list(found.values())


def _anchor(document: Document, element: Element, url: str) -> Anchor:
    texts = document.texts_in(element)
    text = document.text_of(element) or element.get("aria-label") or element.get("title")
    if not text:
        text = next((image.get("alt") for image in element.iter("img")), None)
    return Anchor(
        url=url,
        text=" ".join((text or "").split())[:MAX_ANCHOR_LENGTH],
        element=element,
        nofollow="nofollow" in element.get("rel", "").lower(),
        navigation=bool(texts) and texts[0].navigation,
    )
