"""A page, parsed once: its tree, and its text nodes in reading order."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

from leadscrawl.html.parsing import MAX_BODY_BYTES, UNSHOWN_TAGS, Element, parse
from leadscrawl.html.texts import BLOCK_TAGS, Text, join, read_texts
from leadscrawl.records.facts import Capture
from leadscrawl.urls import absolute, site_of

__all__ = [
    "BLOCK_TAGS",
    "MAX_BODY_BYTES",
    "UNSHOWN_TAGS",
    "Document",
    "Element",
    "Text",
    "join",
    "per_document",
]

T = TypeVar("T")


class Document:
    """Read-only: algorithms share one tree, so whoever must change it works on a copy."""

    def __init__(self, capture: Capture) -> None:
        self.capture = capture
        self.url = capture.url
        self.site = site_of(capture.url)
        self.source, self.root = parse(capture)
        # `names` is in page order, and leaves out what is inside an unshown tag.
        self.texts, self.spans, self.names = read_texts(self.root)
        self._memo: dict[object, Any] = {}
        self._tree = self.root.getroottree()

    @classmethod
    def from_html(
        cls, html: str, url: str = "https://site.example/", status: int = 200
    ) -> "Document":
        headers = {"content-type": "text/html; charset=utf-8"}
        return cls(Capture(url=url, status=status, headers=headers, body=html.encode()))

    def span(self, element: Element) -> tuple[int, int]:
        """Where the element's texts start and end in `texts`. (0, 0) inside an unshown tag."""
        return self.spans.get(element, (0, 0))

    def texts_in(self, element: Element) -> list[Text]:
        start, end = self.span(element)
        return self.texts[start:end]

    def text_of(self, element: Element) -> str:
        """All its text, hidden or not, on one line."""
        return join(self.texts_in(element)).replace("\n", " ")

    def path(self, element: Element) -> str:
        """An XPath to the element, as evidence."""
        return self._tree.getpath(element)

    @cached_property
    def title(self) -> str:
        titles = (t for t in self.root.iter("title") if next(t.iterancestors("svg"), None) is None)
        return next((" ".join((title.text or "").split()) for title in titles), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta> name, property or itemprop, in lower case."""
        found: dict[str, str] = {}
        for tag in self.root.iter("meta"):
            attributes = dict(tag.items())
            if content := attributes.get("content", "").strip():
                for attribute in ("property", "name", "itemprop", "http-equiv"):
                    if name := attributes.get(attribute):
                        found.setdefault(name.strip().lower(), content)
        return found

    @cached_property
    def locale(self) -> str | None:
        """The declared one, such as "de-ch". Themes often declare the wrong one."""
        declared = (
            self.root.get("lang") or self.meta.get("og:locale") or self.meta.get("content-language")
        )
        return (declared or "").strip().lower().replace("_", "-") or None

    @cached_property
    def base_url(self) -> str:
        bases = (absolute(self.url, tag.get("href", "")) for tag in self.root.iter("base"))
        return next(filter(None, bases), self.url)

    @cached_property
    def canonical(self) -> str | None:
        """The declared canonical URL, if it is on this site."""
        for tag in self.root.iter("link"):
            if "canonical" in tag.get("rel", "").lower().split():
                url = absolute(self.base_url, tag.get("href", ""))
                return url if url and site_of(url) == self.site else None
        return None


def per_document(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Compute something once for each document, however many algorithms ask for it."""

    @wraps(compute)
    def cached(document: Document) -> T:
        if compute not in document._memo:
            document._memo[compute] = compute(document)
        result: T = document._memo[compute]
        return result

    return cached
