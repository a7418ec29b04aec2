"""Find a list page's tiles: the repeated boxes that each stand for one product.

A box is a tile if it has a name and a price, and stands beside a box that is built alike and has
another name. Lists nest, as rows in a grid do, and the innermost repeated box is the tile.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, Text, join, per_document
from leadscrawl.html.styles import is_this_page, names_of
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.money.amounts import Amount, amounts
from leadscrawl.text import fold
from leadscrawl.urls import absolute, site_of

MAX_TILE_TEXTS = 90  # with sizes, badges, a data sheet and a hidden quick view
MAX_LONE_TEXTS = 20  # of a tile that has no neighbour to show where it ends
MAX_NAME_LENGTH = 250
MAX_PRICE_TEXT = 60  # characters; a longer text that has an amount is a name or a sentence
MAX_LABEL_LENGTH = 30  # of a text that only says "Sale price" or "Sold out"

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TITLE_CLASS = re.compile(r"\b(?:title|name|heading|titel|titre|titulo|nombre|nome|nom|nazwa)\b")
_OTHER_TITLE = re.compile(r"\b(?:brand|vendor|manufacturer|cat|category|categories|seller|badge)\b")
_CART = re.compile(
    r"\b(?:mini ?(?:cart|basket|bag)"
    r"|(?:cart|basket) (?:drawer|dropdown|preview|items?|list|form))\b"
)
_NO_PRODUCT = re.compile(
    r"(?:add[-_]?to[-_]?|[/=?&])(?:cart|basket|wish[-_]?list|(?:product_)?compare|login)(?![\w-])"
    r"|\.(?:jpe?g|png|webp|gif|pdf)(?:$|\?)",
    re.IGNORECASE,
)
_NAME_LIKE = re.compile(r"[^\W\d_].*\w|\w.*[^\W\d_]|[\u3040-\ud7af]")
_LABEL_LISTS = ("price.word", "price.current", "price.regular", "price.former", "shop.buy")


@dataclass(slots=True)
class Tile:
    """One product's box in a list."""

    element: Element
    name: list[Text]  # empty if only a picture names it
    url: str | None
    amounts: list[Amount]
    is_titled: bool  # its name is marked as one, by its tag or its class


@dataclass(slots=True, frozen=True)
class _Subject:
    """What a box is about."""

    url: str | None
    name: tuple[Text, ...]
    is_titled: bool
    is_pictured: bool
    lead: Element  # the name's block, or else the link

    @property
    def key(self) -> str:
        return self.url or join(list(self.name))


@per_document
def find_tiles(document: Document) -> list[Tile]:
    """In page order. A tile without a price is found only in a list where others have one."""
    return _Finder(document).tiles() if amounts(document) else []


def find_sole_tile(document: Document) -> Tile | None:
    """The one box with a name and a price on a list of one product that has no page."""
    return _Finder(document).sole_tile() if amounts(document) else None


class _Finder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.priced: dict[Element, list[Amount]] = defaultdict(list)
        self.price_texts: set[Text] = set()
        for amount in amounts(document):
            first = amount.texts[0]
            if len(first.value) <= MAX_PRICE_TEXT and not _is_in_a_name(amount):
                self.price_texts.update(amount.texts)
                for box in (amount.element, *amount.element.iterancestors()):
                    self.priced[box].append(amount)
        self.counts = Counter(text.value for text in document.texts)
        self.content = [0, *accumulate(not text.navigation for text in document.texts)]
        self._subjects: dict[Element, _Subject | None] = {}

    def tiles(self) -> list[Tile]:
        found = self._within(self.document.root)
        taken = {outer for box in found for outer in (box, *box.iterancestors())}
        found += self._lone(self.document.root, taken, set(found))
        tiles = []
        for box in sorted(found, key=self.document.span):
            if about := self._subject(box):
                prices = self.priced.get(box, [])
                tiles.append(Tile(box, list(about.name), about.url, prices, about.is_titled))
        return tiles

    def sole_tile(self) -> Tile | None:
        boxes = self._innermost_named(self.document.root)
        about = self._subject(boxes[0]) if len(boxes) == 1 else None
        if about is None or about.url:
            return None
        return Tile(boxes[0], list(about.name), None, self.priced[boxes[0]], about.is_titled)

    def _innermost_named(self, box: Element) -> list[Element]:
        inner = [b for child in self._priced_children(box) for b in self._innermost_named(child)]
        start, end = self.document.span(box)
        if inner or end - start > MAX_LONE_TEXTS or next(box.iter("h1"), None) is not None:
            return inner
        about = self._subject(box)
        return [box] if about and about.name and (about.is_titled or box.tag == "tr") else []

    def _within(self, box: Element) -> list[Element]:
        """The tiles of the innermost lists in a box."""
        inner = {child: self._within(child) for child in self._priced_children(box)}
        if not inner:
            return []
        members = self._members(box, inner)
        found = []
        for child in box:
            nested = inner.get(child, [])
            # The rows of a tile's sizes repeat too, but lead to no pages of their own.
            is_tile = child in members and (not nested or self._are_options(child, nested))
            found += [child] if is_tile else nested
        return found

    def _priced_children(self, box: Element) -> Iterator[Element]:
        for child in box:
            if child in self.priced and not _CART.search(names_of(child) * (child.tag != "body")):
                start, end = self.document.span(child)
                if self.content[end] > self.content[start]:
                    yield child

    def _members(self, box: Element, priced: dict[Element, list[Element]]) -> set[Element]:
        """The children that are built like a priced one, and are not all about one thing."""
        tags = Counter(child.tag for child in box)
        wanted = {child.tag for child in priced if tags[child.tag] > 1 and self._subject(child)}
        builds: dict[object, dict[Element, str]] = defaultdict(dict)
        for child in box:
            if child.tag in wanted and (about := self._subject(child)):
                builds[_build(child, about)][child] = about.key
        return {
            child
            for group in builds.values()
            if len(set(group.values())) > 1 and self._is_list(list(group), priced)
            for child in group
        }

    def _is_list(self, group: list[Element], priced: dict[Element, list[Element]]) -> bool:
        """One priced box among others is a list only of pictures: a tile's own lines are not."""
        count = sum(child in priced for child in group)
        subjects = filter(None, map(self._subject, group))
        return count > 1 or (count == 1 and all(about.is_pictured for about in subjects))

    def _are_options(self, box: Element, nested: list[Element]) -> bool:
        own, others = self._subject(box), list(filter(None, map(self._subject, nested)))
        if own is None or any(about.is_pictured or about.lead is own.lead for about in others):
            return False
        if own.url:
            return all(about.url in (None, own.url) for about in others)
        return own.is_titled and not any(about.url or about.is_titled for about in others)

    def _lone(self, box: Element, taken: set[Element], tiles: set[Element]) -> list[Element]:
        """Boxes with a linked picture, a name and a price, as in a category of one product."""
        if box in tiles:
            return []
        found = [
            tile for child in self._priced_children(box) for tile in self._lone(child, taken, tiles)
        ]
        start, end = self.document.span(box)
        is_page = end - start > MAX_LONE_TEXTS or next(box.iter("h1"), None) is not None
        if found or box in taken or is_page:
            return found
        about = self._subject(box)
        is_alone = len({self._target(a) for a in box.iter("a") if _has_picture(a)} - {None}) <= 1
        return (
            [box] if about and about.url and about.name and about.is_pictured and is_alone else []
        )

    def _subject(self, box: Element) -> _Subject | None:
        if box not in self._subjects:
            start, end = self.document.span(box)
            self._subjects[box] = self._read(box) if 0 < end - start <= MAX_TILE_TEXTS else None
        return self._subjects[box]

    def _read(self, box: Element) -> _Subject | None:
        """The page that most of the box's links lead to, and the likeliest name."""
        texts = [text for text in self.document.texts_in(box) if self._may_be_name(text)]
        links: dict[str, list[Element]] = defaultdict(list)
        for link in box.iter("a"):
            if url := self._target(link):
                links[url].append(link)

        def name_merit(text: Text, own: list[Element]) -> tuple[object, ...]:
            is_rare = self.counts[text.value] <= 2  # a picture's caption may repeat it
            titled = _is_titled(text, box)
            return titled + (text.link in own) + is_rare, not text.hidden, titled, text.link in own

        def link_merit(url: str) -> tuple[int, int, int]:
            named = [text for text in texts if text.link in links[url]]
            signs = (any(map(_has_picture, links[url])), any(_is_titled(t, box) for t in named))
            is_rare = any(self.counts[text.value] <= 2 for text in named)
            return 2 * sum(signs) + is_rare, len(links[url]), sum(len(t.value) for t in named)

        url = max(links, key=link_merit, default=None)
        if url and not link_merit(url)[0] and not self._is_own_link(links[url]):
            url = None
        own = links[url] if url else []
        texts = [text for text in texts if text.link in own or not self._leads_off(text)]
        first = max(texts, key=lambda text: name_merit(text, own), default=None)
        is_pictured = _has_picture(box)
        if first is None:
            return _Subject(url, (), False, True, own[0]) if own and is_pictured else None
        return _Subject(url, self._whole(first), _is_titled(first, box), is_pictured, first.block)

    def _is_own_link(self, links: list[Element]) -> bool:
        """A "Details" link has the same words in each tile, but only a footnote has one target."""
        return _link_counts(self.document)[links[0].get("href")] == len(links)

    def _leads_off(self, text: Text) -> bool:
        link = text.link
        return link is not None and (self._target(link) is not None or _is_to_a_group(link))

    def _whole(self, first: Text) -> tuple[Text, ...]:
        """A name may be cut into several texts, as by a search's highlighting."""
        holder = first.block if first.block.tag in _HEADINGS and first.link is None else first.link
        if holder is None:
            return (first,)
        line = [t for t in self.document.texts_in(holder) if t.block is first.block]
        if any(text in self.price_texts for text in line) or len(line) > 8:
            return (first,)
        return tuple(t for t in line if t.hidden == first.hidden)

    def _may_be_name(self, text: Text) -> bool:
        if text in self.price_texts or text.block.tag in ("button", "option"):
            return False
        is_page_title = text.block.tag == "h1" and text.value in self.document.title
        return not is_page_title and _reads_as_name(text.value)

    def _target(self, link: Element) -> str | None:
        reference = link.get("href", "").strip()
        if not reference or reference[0] == "#" or _NO_PRODUCT.search(reference):
            return None
        url = absolute(self.document.base_url, reference)
        if url is None or site_of(url) != self.document.site or _is_to_a_group(link):
            return None
        # On a front page or under one script, a further parameter does name another page.
        is_here = is_this_page(self.document, url) and not re.search(r"[?&]\w*(?:id|p)=", url)
        return None if is_here and "product" not in url.partition("?")[2] else url


@per_document
def _link_counts(document: Document) -> Counter[str | None]:
    return Counter(link.get("href") for link in document.root.iter("a"))


def _build(box: Element, about: _Subject) -> tuple[object, ...]:
    """The tags from a box down to its name. Classes differ with a tile's place and state."""
    path = []
    for outer in (about.lead, *about.lead.iterancestors()):
        if outer is box or outer is box.getparent():
            break
        path.append(outer.tag)
    return box.tag, about.url is None, *(tag for tag in path if tag != "div")


def _is_in_a_name(amount: Amount) -> bool:
    """As in "Gift card £25"."""
    first = amount.texts[0]
    has_words = len(f"{amount.before} {amount.after}".split()) > 1
    return has_words and _is_titled(first, first.block) and "price" not in names_of(first.parent)


def _is_titled(text: Text, box: Element) -> bool:
    around = [text.parent, *text.parent.iterancestors()][:3]
    around = around[: around.index(box) + 1] if box in around else around
    names = " ".join(f"{names_of(e)} {e.get('itemprop', '')}" for e in around if e is not box)
    if _OTHER_TITLE.search(names):
        return False
    return text.block.tag in _HEADINGS or _TITLE_CLASS.search(names) is not None


def _is_to_a_group(link: Element) -> bool:
    """To the product's brand or category, by the link's own class."""
    names = names_of(link)
    return _OTHER_TITLE.search(names) is not None and not (_has_picture(link) or "product" in names)


def _has_picture(element: Element) -> bool:
    return next(element.iter("img", "picture"), None) is not None


@lru_cache(maxsize=8192)
def _reads_as_name(value: str) -> bool:
    if len(value) > MAX_NAME_LENGTH or not _NAME_LIKE.search(value):
        return False
    if len(value) > MAX_LABEL_LENGTH:
        return True
    said = fold(value).strip(" :!")
    is_label = any(lexicons.pattern(key).fullmatch(said) for key in _LABEL_LISTS)
    is_stock = said_in(value) and any(
        lexicons.pattern(f"stock.{key}").fullmatch(said) for key in ("in", "out")
    )
    return not (is_label or is_stock or lexicons.pattern("shop.add_to_cart").search(said))
