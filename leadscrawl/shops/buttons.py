"""The controls that put a product into the cart."""

import re
from functools import lru_cache

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.text import fold

MAX_CAPTION_LENGTH = 60  # longer text is a sentence about buying, not a button
MAX_CAPTION_TEXTS = 8

_BUYING_NAME = re.compile(
    r"add[-_ ]?(?:to|2)[-_ ]?(?:shopping[-_ ]?)?(?:cart|bag|basket|trolley)|add[-_]?(?:cart|basket)"
    r"|(?:cart|basket)[-_/]add(?![a-z])|buy[-_]?(?:now|button|btn)|(?:btn|button)[-_](?:buy|cart)\b"
    r"|product-form__(?:submit|cart-submit)|in[-_]?(?:den[-_]?)?warenkorb|\batc[-_]?(?:button|btn)"
)
_BUTTON_CLASS = re.compile(r"btn|button", re.IGNORECASE)
_NAMING = ("id", "name", "class", "data-action", "data-button-action", "data-testid", "onclick")


@per_document
def buy_buttons(document: Document) -> list[Element]:
    """Add-to-cart controls, by their text or attributes, in page order. Disabled ones count."""
    return buy_buttons_in(document, document.root)


def buy_buttons_in(document: Document, scope: Element) -> list[Element]:
    """The `buy_buttons` inside one element."""
    found: dict[Element, None] = {}
    for element in scope.iter("button", "input", "a", "div", "span"):
        if _is_control(element) and _buys(document, element):
            # A wrapper that is styled as a button gives way to the control inside it.
            for outer in [a for a in element.iterancestors() if a in found]:
                if outer.tag in ("div", "span"):
                    del found[outer]
            if not any(outer in found for outer in element.iterancestors()):
                found[element] = None
    return list(found)


def caption(document: Document, control: Element) -> str:
    """What a control says to the shopper."""
    start, end = document.span(control)
    if start < end:
        texts = document.texts[start : min(end, start + MAX_CAPTION_TEXTS)]
        return " ".join(text.value for text in texts if not text.hidden or texts[0].hidden)
    stated = (control.get(name) for name in ("aria-label", "alt", "title", "value"))
    pictured = (image.get("alt") for image in control.iterchildren("img"))
    return next(filter(None, stated), None) or next(filter(None, pictured), "")


def is_disabled(control: Element) -> bool:
    """Whether its attributes say that a control cannot be pressed."""
    return (
        control.get("disabled") is not None
        or control.get("aria-disabled") == "true"
        or "disabled" in control.get("class", "").split()
    )


def _is_control(element: Element) -> bool:
    tag = element.tag
    if tag in ("div", "span"):
        for name, value in element.items():
            if name == "class" and _BUTTON_CLASS.search(value):
                return True
            if (name == "role" and value == "button") or (name == "onclick" and value):
                return True
        return False
    return tag != "input" or element.get("type", "").lower() in ("submit", "image", "button")


def _buys(document: Document, control: Element) -> bool:
    said = caption(document, control)
    if len(said) > MAX_CAPTION_LENGTH:
        return False
    tag = control.tag
    is_box = tag in ("div", "span") and len(control) > 1
    return _reads_as_buying(said, tag == "a", None if is_box else tuple(control.items()))


@lru_cache(maxsize=8192)  # most controls are a menu's, and the same on every page
def _reads_as_buying(
    said: str, is_link: bool, attributes: tuple[tuple[str, str], ...] | None
) -> bool:
    said = fold(said)
    if lexicons.pattern("shop.add_to_cart").search(said):
        return True
    if attributes is None:
        return False
    values = dict(attributes)
    names = " ".join([values.get(name, "") for name in _NAMING]).lower()
    is_plain_link = is_link and not _BUTTON_CLASS.search(names)
    if not is_plain_link and lexicons.pattern("shop.buy").fullmatch(said.strip(" !>»›+")):
        return True
    if not _BUYING_NAME.search(f"{names} {values.get('href') or values.get('src') or ''}".lower()):
        return False
    return not lexicons.pattern("shop.not_buying").search(f"{said} {names.replace('_', ' ')}")
