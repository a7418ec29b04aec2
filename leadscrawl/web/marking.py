"""Find what to mark on a stored page: an element, a sentence, or a value in its markup."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain

from lxml import etree

from leadscrawl.html.document import UNSHOWN_TAGS, Document, Element

# Where a piece of text lies: at the start of an element, or after its end ("tail").
Slot = tuple[Element, str]

CONTEXT_CHARACTERS = 160  # of markup, on either side of a value
OPENING_CHARACTERS = 40  # of a sentence that is not found whole: enough to tell it from others

_MARKUP_TAGS = frozenset({"script", "meta", "link", "title"})
_STOCK = r"In_? ?Stock|Out_? ?Of_? ?Stock|Sold_?Out|(?:Pre|Back)Order|Discontinued|available"


@dataclass(frozen=True)
class Marks:
    """What a stored page shows marked. At most one of `passages` and `markup` is set."""

    element: Element | None = None  # marked whole, unless one of the others is set
    passages: dict[Slot, tuple[int, int]] = field(default_factory=dict)  # in page order
    markup: tuple[str, str, str] | None = None  # a value in unseen markup, with what is around it


def element_at(document: Document, path: str | None) -> Element | None:
    """The first element that an XPath finds."""
    try:
        found = document.root.xpath(path or "/..")
    except etree.XPathError:  # a tag's name may hold a colon
        return None
    first = found[0] if isinstance(found, list) and found else None
    return first if isinstance(first, Element) else None


def mark_value(document: Document, name: str, value: object, evidence: dict[str, str]) -> Marks:
    """The element that gave a field's value, or the value within the markup that states it."""
    element = element_at(document, evidence.get("path"))
    if evidence["method"] in ("microdata", "rdfa") and element is not None:
        element = _property_near(element, name)
    if element is not None and element.tag not in _MARKUP_TAGS and _shows(document, element, value):
        return Marks(element)
    pattern = _spellings(name, value)
    sources = [element] if element is not None else document.root.iter(*_MARKUP_TAGS)
    for source in sources if pattern else ():
        text = etree.tostring(source, encoding="unicode", method="html", with_tail=False)
        if found := _first_under_its_name(pattern, name, text):
            start, end = found.span()
            before = text[max(0, start - CONTEXT_CHARACTERS) : start]
            return Marks(source, markup=(before, found[0], text[end : end + CONTEXT_CHARACTERS]))
    if element is not None and not document.texts_in(element):
        text = etree.tostring(element, encoding="unicode", method="html", with_tail=False)
        return Marks(element, markup=("", text[: 2 * CONTEXT_CHARACTERS], ""))
    return Marks(element)


def mark_line(document: Document, name: str, value: object) -> Marks:
    """The line that has a field's value, in JSON that is laid out with an element for each."""
    pattern = _spellings(name, value) if name != "availability" else "available|in_stock"
    lines = [text for text in document.texts if pattern and re.search(pattern, text.value)]
    named = (text for text in lines if text.value.startswith(f'"{name}"'))
    return Marks(next(chain(named, lines)).parent if lines else None)


def mark_quote(document: Document, quote: str, within: Element | None = None) -> Marks | None:
    """The very characters of a quotation: inside `within` if they are there.

    Elsewhere it is their last occurrence outside the menus, since teasers come first.
    """
    sought = _squeezed(quote.strip("…"))
    menus = {text.parent for text in document.texts if text.navigation}
    roots = [root for root in (within, document.root) if root is not None]
    for wanted in filter(None, (sought, sought[:OPENING_CHARACTERS])):
        for root in roots:
            slots = [slot for slot in _slots(root) if _parent(slot) not in menus]
            if passages := _passages(slots, wanted):
                return Marks(_parent(next(iter(passages))), passages)
    return None


def text_numbers(document: Document) -> dict[Slot, int]:
    """For each piece of text that is not blank, its place in `Document.texts`, from 1."""
    filled = (slot for slot in _slots(document.root) if getattr(*slot).split())
    return {slot: number for number, slot in enumerate(filled, 1)}


def _property_near(element: Element, name: str) -> Element:
    """Markup's evidence names an offer's price. Its other properties stand beside it."""
    wanted = {"currency": "pricecurrency"}.get(name, name)
    for around in (element, *element.iterancestors()):
        for other in around.iter(etree.Element):
            stated = (other.get("itemprop") or other.get("property") or "").lower()
            if wanted in re.split(r"[\s:/]", stated):
                return other
    return element


def _shows(document: Document, element: Element, value: object) -> bool:
    """False where the value lies in one of the element's attributes as data for a script."""
    in_data = any(given.startswith(("{", "[")) for given in element.values())
    return bool(document.texts_in(element)) and not (in_data and value is not None)


def _spellings(name: str, value: object) -> str:
    if name == "availability":
        return _STOCK
    if isinstance(value, Decimal):  # also with a comma, in cents, or without its zeros
        whole, _, cents = f"{value:.2f}".partition(".")
        rest = rf"[.,]?{cents.rstrip('0')}0*" if int(cents) else r"(?:[.,]?0+)?"
        return rf"(?<![\d.]){whole}{rest}(?!\d|\.\d)"
    return re.escape(value[:CONTEXT_CHARACTERS]) if isinstance(value, str) else ""


def _first_under_its_name(pattern: str, name: str, text: str) -> re.Match[str] | None:
    found = list(re.finditer(pattern, text, re.IGNORECASE))
    key = name.rpartition("_")[2][:7]  # "availab" is in each of its spellings
    named = (one for one in found if key in text[max(0, one.start() - 50) : one.start()].lower())
    return next(named, found[0] if found else None)


def _slots(root: Element) -> Iterator[Slot]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            yield from [(element, "tail")] if element.tail and element is not root else ()
        elif element.tag in UNSHOWN_TAGS:
            walk.skip_subtree()
        elif element.text:
            yield element, "text"


def _parent(slot: Slot) -> Element | None:
    element, where = slot
    return element if where == "text" else element.getparent()


def _squeezed(text: str) -> str:
    """Without spaces and invisible characters, which a reading may have tidied."""
    joined = "".join(text.split())
    if joined.isascii():
        return joined
    return "".join(letter for letter in joined if unicodedata.category(letter) != "Cf")


def _passages(slots: list[Slot], sought: str) -> dict[Slot, tuple[int, int]]:
    texts = [_squeezed(getattr(*slot)) for slot in slots]
    start = "".join(texts).rfind(sought)
    passages = {}
    for slot, text in zip(slots, texts, strict=True) if start >= 0 else ():
        first, last = max(start, 0), min(start + len(sought), len(text))
        if first < last:
            places = [place for place, letter in enumerate(getattr(*slot)) if _squeezed(letter)]
            passages[slot] = places[first], places[last - 1] + 1
        start -= len(text)
    return passages
