"""The nine features of an e-commerce page (D5.4 section 3.3.1)."""

import re
from collections import Counter
from typing import NamedTuple

from leadscrawl import lexicons
from leadscrawl.html.document import Document, per_document
from leadscrawl.shops.amounts import amounts
from leadscrawl.shops.buttons import buy_buttons
from leadscrawl.text import fold

BAG_CAPTION_LENGTH = 30
# The paper asks for little more where a bag is found, and for most keyword features elsewhere.
CONFIRMING_FEATURES = 1
KEYWORD_FEATURES_ALONE = 5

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
    """Controls that open the cart. A headline about a bag is too long to be one."""
    bag = lexicons.pattern("commerce.bag")
    count = 0
    for control in document.root.iter("a", "button"):
        page = control.get("href", "").partition("?")[0].rstrip("/").rpartition("/")[2]
        labels = (page, control.get("aria-label"), control.get("title"))
        names = [control.get("class"), control.get("id")]
        names += [label for label in labels if label and len(label) <= BAG_CAPTION_LENGTH // 2]
        said = document.text_of(control) if len(document.texts_in(control)) < 5 else ""
        count += len(said) <= BAG_CAPTION_LENGTH and bool(
            bag.search(fold(" ".join(filter(None, names))))
            or bag.fullmatch(fold(said).strip(" ()0123456789"))
        )
    return count


def _price_attributes(document: Document) -> int:
    price = lexicons.pattern("commerce.price")
    names = Counter(document.root.xpath("//@class | //@id", smart_strings=False))
    return sum(n for name, n in names.items() if price.search(fold(_CAMEL.sub(" ", name))))
