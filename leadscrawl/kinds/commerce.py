"""The nine features of an e-commerce page (D5.4 section 3.3.1)."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.shops.buttons import buy_buttons
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.text import fold

BAG_CAPTION_LENGTH = 30
BAG_CAPTION_TEXTS = 5
BAG_LABEL_WORDS = 2
# The paper asks for little more where a bag is found, and for most keyword features elsewhere.
CONFIRMING_FEATURES = 1
KEYWORD_FEATURES_ALONE = 5

_WORD = re.compile(r"[^\W\d_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Commerce(NamedTuple):
    add_to_bag: int
    bag: int
    price_words: int
    price_attributes: int
    wishlist_anchors: int
    warranty_anchors: int
    shipping_words: int
    tax_words: int
    price_values: int

    @property
    def is_e_commerce(self) -> bool:
        keyword_features = sum(count > 0 for count in self[2:])
        if self.add_to_bag or self.bag:
            return keyword_features + bool(self.add_to_bag and self.bag) >= CONFIRMING_FEATURES
        return keyword_features >= KEYWORD_FEATURES_ALONE


@per_document
def commerce(document: Document) -> Commerce:
    """The page's count of each of the nine features."""
    text = fold("\n".join(text.value for text in document.texts))
    linked = fold("\n".join(text.value for text in document.texts if text.link is not None))
    return Commerce(
        add_to_bag=len(buy_buttons(document)),
        bag=_bags(document),
        price_words=_count("price", text),
        price_attributes=_price_attributes(document),
        wishlist_anchors=_count("wishlist", linked),
        warranty_anchors=_count("warranty", linked),
        shipping_words=_count("shipping", text),
        tax_words=_count("tax", text),
        price_values=len(amounts(document)),
    )


def _count(name: str, folded: str) -> int:
    return len(lexicons.pattern(f"commerce.{name}").findall(folded))


def _bags(document: Document) -> int:
    """Controls that open the cart."""
    return sum(_opens_bag(document, control) for control in document.root.iter("a", "button"))


def _opens_bag(document: Document, control: Element) -> bool:
    start, end = document.span(control)
    said = [text.value for text in document.texts[start : min(end, start + BAG_CAPTION_TEXTS)]]
    if sum(map(len, said)) > BAG_CAPTION_LENGTH:  # a headline about a bag
        return False
    page = control.get("href", "").partition("?")[0].rstrip("/").rpartition("/")[2]
    labels = (page, control.get("aria-label"), control.get("title"), *said)
    return any(_is_bag_label(s) for s in labels if s and len(s) <= BAG_CAPTION_LENGTH) or any(
        _mentions("bag", name) for name in (control.get("class"), control.get("id")) if name
    )


@lru_cache(maxsize=8192)
def _is_bag_label(label: str) -> bool:
    """ "My bag (0)" and "cart.php" are; "Cairn Dry Bag" is not."""
    said = fold(label)
    return _mentions("bag", said) and len(_WORD.findall(said)) <= BAG_LABEL_WORDS


@lru_cache(maxsize=16384)
def _mentions(name: str, value: str) -> bool:
    return lexicons.mentions(f"commerce.{name}", _CAMEL.sub(" ", value))


def _price_attributes(document: Document) -> int:
    return sum(count for name, count in class_names(document).items() if _mentions("price", name))


@per_document
def class_names(document: Document) -> Counter[str]:
    """How many elements have each `class` attribute, taken whole."""
    return Counter(document.root.xpath("//@class", smart_strings=False))
