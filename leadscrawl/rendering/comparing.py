"""Does a page need the browser? Its plain and rendered forms tell."""

import re
from dataclasses import dataclass

from leadscrawl.errors import LimitError
from leadscrawl.html.document import Document
from leadscrawl.html.links import anchors
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.facts import Capture
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.reading import read_product
from leadscrawl.urls import site_of

SHELL_CHARACTERS = 200  # of content: room for "Loading" and a request to turn scripts on
THIN_CHARACTERS = 1500  # room for a footer and a consent notice that are not marked as such
MIN_NEW_LINKS = 4  # fewer are a widget's, not a list's
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class PageContent:
    """How much a page shows, with or without its scripts."""

    kind: PageKind
    priced: bool
    characters: int  # outside menus, header and footer
    links: frozenset[str]  # to the same site
    content_links: int
    scripted: bool
    empty_price: bool  # it has places for a price, and no digit in any

    @property
    def complete(self) -> bool:
        return self.priced or (self.kind == "article" and self.characters > SHELL_CHARACTERS)

    @property
    def hollow(self) -> bool:
        """It plainly lacks something."""
        lacks = self.kind == "product" or self.empty_price or self.characters < SHELL_CHARACTERS
        return lacks and self._may_gain

    @property
    def thin(self) -> bool:
        return self.characters < THIN_CHARACTERS and self.kind != "category" and self._may_gain

    @property
    def _may_gain(self) -> bool:
        # A browser might pass a bot wall, and that is not tried.
        return self.scripted and not self.complete and self.kind not in ("blocked", "gone")


def page_content(capture: Capture) -> PageContent | None:
    """None for a page that is too large to read."""
    try:
        document = Document(capture)
    except LimitError:
        return None
    kind = page_kind(document)
    product = read_product(document) if kind == "product" else None
    links = [anchor for anchor in anchors(document) if site_of(anchor.url) == document.site]
    prices = [
        element
        for element in document.root.iter("span", "div", "p", "strong", "b", "td")
        if "price" in f"{element.get('class')} {element.get('id')}".lower()
    ]
    return PageContent(
        kind=kind,
        priced=bool(product and product.price),
        characters=sum(len(t.value) for t in document.texts if not (t.navigation or t.hidden)),
        links=frozenset(anchor.url for anchor in links),
        content_links=sum(not anchor.navigation for anchor in links),
        scripted=any(
            script.get("type", "").lower() in _SCRIPT_TYPES
            for script in document.root.iter("script")
        ),
        empty_price=bool(prices) and not any(_DIGIT.search(document.text_of(e)) for e in prices),
    )


def gains(plain: PageContent, rendered: PageContent) -> bool:
    """Banners and chat widgets add text to any page, so text alone is no gain."""
    if plain.complete or rendered.kind == "blocked":
        return False
    if rendered.complete or (rendered.kind == "category" and plain.kind != "category"):
        return True
    new_links = len(rendered.links - plain.links)
    if plain.characters < SHELL_CHARACTERS and new_links > len(plain.links):
        return True
    return new_links >= max(MIN_NEW_LINKS, plain.content_links)
