"""The part of a page that is about its own product, as against teasers, menus and the cart."""

import re
from functools import cached_property
from itertools import islice, takewhile

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, Text
from leadscrawl.html.style_sheets import is_hidden_by_sheet
from leadscrawl.html.styles import is_hiding, leads_away, names_of
from leadscrawl.shops.buttons import buy_buttons, buy_buttons_in

MAX_CARD_TEXTS = 40  # a teaser for another product is no longer
MAX_CARD_LINKS = 12
MAX_BADGES = 4  # texts before a teaser's link: "New", "-20%", or its price
MAX_BOX_TEXTS = 150  # the part of a known template in which its buy button is looked for
MAX_HEADING_LENGTH = 70
MAX_BUTTONS = 100

# Distances in text nodes at which nearness has fallen to a half.
NAME_REACH = 20
BUTTON_REACH = 12
BOX_REACH = 60  # the farthest that a buy box begins, after ratings, pictures and a data sheet
WRONG_SIDE = 2.5  # prices follow the name and precede the button; the other way counts as farther

IN_SELLERS = "in the list of sellers"

_OTHERS = re.compile(
    r"\b(?:related|up ?sells?|cross ?sell\w*|xsell|recomm\w+|recos?|similar|also|recently"
    r"|accessor(?:y|ies)|bought together|complementary|suggest\w*|best ?sellers?|sponsored"
    r"|(?:prev|next) product|products? nav\w*)\b"
)
_TILE = re.compile(r"\bproduct (?:card|tile|miniature|teaser)\b")
_CART = re.compile(r"\b(?:mini ?(?:cart|basket|bag)|(?:cart|basket) (?:drawer|dropdown|preview))\b")
_REVIEW = re.compile(r"\b(?:reviews?|comments?|testimonials?)\b")
_SLIDE = re.compile(r"\b(?:slide|carousel (?:item|cell|card)|owl item)\b")
_DIALOG = re.compile(
    r"\b(?:modal|popup|popover|tooltip|lightbox)\b(?! (?:open|link|trigger|toggle))"
)
_NO_TEASER = re.compile(r"cart|wish|compare|login|\.(?:jpe?g|png|webp|gif|pdf)\b", re.IGNORECASE)
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")


class Area:
    """`anchor` is where the product's name stands. `known` is where its template puts the price."""

    def __init__(self, document: Document, anchor: Text | None, known: Text | None = None) -> None:
        self.document, self.anchor, self.known = document, anchor, known
        self._around = _enclosing(anchor)
        self._around_known = _enclosing(known)
        self._foreign: dict[Element, str | None] = {}
        self._concealed: dict[Element, bool] = {}

    def foreign(self, element: Element) -> str | None:
        """Why the element is not about this product, if it is not."""
        pending, reason = [], None
        for outer in (element, *element.iterancestors()):
            if outer in self._foreign or outer in self._around:
                reason = self._foreign.get(outer)
                break
            pending.append(outer)
        for outer in reversed(pending):
            reason = self._foreign[outer] = reason or self._why_foreign(outer)
        return reason

    def set_apart(self, element: Element, reason: str) -> None:
        """Let the element and all in it count as not about this product."""
        if element not in self._around and element not in self._around_known:
            self._foreign |= dict.fromkeys(element.iter(), reason)

    def is_hidden(self, element: Element) -> bool:
        """Hidden while the name is shown: some pages hide everything until a script has run."""
        for outer in (element, *element.iterancestors()):
            if outer in self._around:
                break
            if outer not in self._concealed:
                self._concealed[outer] = (
                    is_hiding(outer)
                    or _is_dialog(outer)
                    or is_hidden_by_sheet(self.document, outer)
                )
            if self._concealed[outer]:
                return True
        return False

    def is_lone_tile(self, box: Element) -> bool:
        """A link and a price may also be a brand and this product's price, if it can be bought."""
        first = self.document.texts[self.document.span(box)[0]]
        if first.link is None or box in self._around or box in self._around_known:
            return False
        return leads_away(self.document, first.link) and not self.buttons

    def follows_link(self, text: Text) -> bool:
        """Whether the line goes on from a link to another page, while nothing can be bought."""
        link = self.document.texts[text.index - 1].link if text.index and text.gap != "\n" else None
        if link is None or text is self.known or text.block in self._around:
            return False
        return leads_away(self.document, link) and not self.buttons

    def leads_away(self, link: Element) -> bool:
        """Whether a link opens a page other than this product's."""
        return leads_away(self.document, link)

    def is_in_review(self, element: Element) -> bool:
        outer = takewhile(lambda e: e not in self._around, (element, *element.iterancestors()))
        return any(_REVIEW.search(names_of(e)) for e in outer)

    def is_own(self, text: Text) -> bool:
        """Shown, and about this product."""
        return not self.is_hidden(text.parent) and self.foreign(text.parent) is None

    @cached_property
    def buttons(self) -> list[Element]:
        """This product's buy buttons, the nearest shown one first."""
        document = self.document
        own = self._buttons_around(self.known) if self.known else self._own(buy_buttons(document))
        return sorted(own, key=lambda b: (self.is_hidden(b), -self.near_name(document.span(b)[0])))

    def _own(self, buttons: list[Element]) -> list[Element]:
        return [button for button in buttons[:MAX_BUTTONS] if self.foreign(button) is None]

    def _buttons_around(self, text: Text) -> list[Element]:
        searched = 0
        boxes = [e for e in text.parent.iterancestors() if self.size(e) <= MAX_BOX_TEXTS]
        for box in boxes:
            # Searching a box only when it has doubled keeps the whole search linear.
            if self.size(box) > 2 * searched or box is boxes[-1]:
                searched = self.size(box)
                if own := self._own(buy_buttons_in(self.document, box)):
                    return own
        return []

    @cached_property
    def box(self) -> tuple[int, int]:
        """The texts of the smallest element that holds both the name and the buy button."""
        outer = self.buttons[0].iterancestors() if self.buttons else ()
        return next((self.document.span(e) for e in outer if e in self._around), (0, 0))

    def near_name(self, place: int) -> float:
        """From 1 beside the name toward 0 far from it."""
        return _nearness(place - self.anchor.index, NAME_REACH) if self.anchor else 0.0

    def near_button(self, place: int) -> float:
        starts = [self.document.span(button)[0] for button in self.buttons[:2]]
        return max((_nearness(start - place, BUTTON_REACH) for start in starts), default=0.0)

    def size(self, element: Element) -> int:
        start, end = self.document.span(element)
        return end - start

    def _why_foreign(self, element: Element) -> str | None:
        start, end = self.document.span(element)
        if element.tag in ("html", "body", "main") or start == end:
            return None
        names = names_of(element)
        is_frame = (
            element.tag in ("header", "footer", "nav") and self.document.texts[start].navigation
        )
        if is_frame or _CART.search(names):
            return "in the site's menu, header, footer or cart"
        if self.anchor is None and end - start > MAX_CARD_TEXTS:
            return None
        if _OTHERS.search(names) and not self._is_buy_box(element):
            return "among other products"
        if _TILE.search(names) and not self._is_own_tile(element):
            return "among other products"
        if self._is_headed_as_others(element, self.document.texts[start]):
            return "under a heading for other products"
        # Its looks alone do not make a teaser of the box where the template has its price.
        if (
            end - start <= MAX_CARD_TEXTS
            and element not in self._around_known
            and (self._is_card(element) or self._is_substitute(element, self.document.texts[start]))
        ):
            return "in a teaser for another page"
        return None

    def _is_buy_box(self, element: Element) -> bool:
        """Classes such as `recommended-price` or `has-related` are no sign without any link."""
        if self.size(element) > MAX_CARD_TEXTS:
            return False
        return next(element.iter("a", "img", "label", *_HEADINGS), None) is None

    def _is_own_tile(self, element: Element) -> bool:
        """Shops build their buy box of a tile's parts. But no link opens it, and it has no twin."""
        is_tile = (
            _TILE.search(names_of(outer)) if (outer := element.getparent()) is not None else None
        )
        if is_tile or element in self._around_known or self._is_buy_box(element):
            return True  # a part of a tile is as foreign as the tile
        start = self.document.span(element)[0]
        follows_name = self.anchor is not None and 0 < start - self.anchor.index <= BOX_REACH
        texts = self.document.texts_in(element)[:MAX_BADGES]
        is_named = self.anchor is not None and any(self.anchor.value in t.value for t in texts)
        has_twin = any(
            self._is_twin(e, element) for e in (element.getprevious(), element.getnext())
        )
        return follows_name and not has_twin and (is_named or self._opening_link(element) is None)

    def _is_substitute(self, element: Element, first: Text) -> bool:
        """A box with a link and no name of its own, right after words that the product is out."""
        if self.anchor is None or not 0 < first.index - self.anchor.index <= NAME_REACH:
            return False
        said = self.document.texts[self.anchor.index + 1 : first.index]
        is_out = any(not t.hidden and lexicons.mentions("stock.out", t.value[:80]) for t in said)
        link = self._opening_link(element) if is_out else None
        return link is not None and element.find(".//img") is not None and self.size(link) > 0

    def _is_headed_as_others(self, element: Element, first: Text) -> bool:
        previous = element.getprevious()
        if previous is not None and previous.tag in _HEADINGS and previous not in self._around:
            return self._announces_others(self.document.text_of(previous))
        heading = first.block
        if heading.tag == "p" and heading is not element and self.size(element) <= MAX_CARD_TEXTS:
            return self._announces_others(first.value) and self._opening_link(element) is not None
        if heading.tag not in _HEADINGS or heading is element or first.link is not None:
            return False
        # A column may open with teasers, and go on to the description under its next heading.
        later = (
            self.document.texts_in(h)[:1] for h in element.iter(heading.tag) if h is not heading
        )
        return self._announces_others(first.value) and not any(
            text.link is None and not self._announces_others(text.value)
            for texts in islice(later, MAX_CARD_LINKS)
            for text in texts
        )

    @staticmethod
    def _announces_others(heading: str) -> bool:
        return len(heading) <= MAX_HEADING_LENGTH and lexicons.mentions(
            "shop.other_products", heading
        )

    def _is_card(self, element: Element) -> bool:
        """It opens with a link to another page, and has a picture or stands among its like."""
        link = self._opening_link(element)
        texts = self.document.texts_in(element)
        if link is None or any(self._is_name(text) for text in texts):
            return False
        target = link.get("href")
        same = [a for a in islice(element.iter("a"), MAX_CARD_LINKS) if a.get("href") == target]
        is_pictured = any(next(a.iter("img", "picture"), None) is not None for a in same)
        is_named = any(self.size(a) for a in same)
        if (is_pictured and is_named and len(same) > 1) or (
            link is element and self.size(link) > 1
        ):
            return True
        if _SLIDE.search(names_of(element)):
            return True
        is_headed = any(t.link in same and t.block.tag in _HEADINGS for t in texts)
        if is_headed and next(element.iter("img"), None) is not None:
            return True
        twins = [e for e in (element.getprevious(), element.getnext()) if self._is_twin(e, element)]
        links = (self._opening_link(twin) for twin in twins if twin is not None)
        return self.size(element) > 1 and any(
            a is not None and a.get("href") != target for a in links
        )

    def _is_name(self, text: Text) -> bool:
        return self.anchor is not None and text.link is None and text.value == self.anchor.value

    def _is_twin(self, neighbour: Element | None, element: Element) -> bool:
        if neighbour is None or neighbour in self._around or self.size(neighbour) > MAX_CARD_TEXTS:
            return False
        return _shape(neighbour) == _shape(element)

    def _opening_link(self, element: Element) -> Element | None:
        start = self.document.span(element)[0]
        for link in islice(element.iter("a"), MAX_CARD_LINKS):
            if self.document.span(link)[0] > start + MAX_BADGES:
                break
            if not _NO_TEASER.search(link.get("href", "")) and leads_away(self.document, link):
                return link
        return None


def _enclosing(text: Text | None) -> set[Element]:
    return {text.parent, *text.parent.iterancestors()} if text else set()


def _is_dialog(element: Element) -> bool:
    is_block = element.tag in ("div", "section", "aside")
    return element.tag == "dialog" or (is_block and _DIALOG.search(names_of(element)) is not None)


def _shape(element: Element) -> list[object]:
    """Rows of a layout share a class too, but only teasers open with the same tags."""
    opening = [inner.tag for inner in islice(element.iter("a", "img", *_HEADINGS), 2)]
    return [element.tag, element.get("class", "").split()[:1], *opening]


def _nearness(distance: int, reach: int) -> float:
    return reach / (reach + (distance if distance >= 0 else -distance * WRONG_SIDE))
