"""Lay the values that a user's selectors found over a product."""

import html
from decimal import Decimal

from leadscrawl.html.document import Document, join
from leadscrawl.html.evidence import Evidence
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.labelled import clean, without_label
from leadscrawl.shops.markup.schema import availability_of
from leadscrawl.shops.money.amounts import amounts
from leadscrawl.shops.money.marks import currency_code
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.shops.product import Product

MAX_AMOUNT_TEXT = 500


def apply_pins(product: Product, document: Document, pinned: dict[str, str]) -> None:
    """A pin wins even where its text holds no value: "Call us" as the price leaves none."""
    for name, text in pinned.items():
        found, value = getattr(product, name), _value(document, name, text)
        setattr(product, name, value)
        passed_over = (f"{found}: a pin overrides it",) if found not in (None, value) else ()
        product.evidence[name] = Evidence("pin", None, 1.0, passed_over)
    if "price" in pinned:
        product.conflicts = [c for c in product.conflicts if not c.startswith("price")]
        if "currency" not in pinned and (code := _currency(pinned["price"])):
            product.currency, product.evidence["currency"] = code, Evidence("pin")
        if "regular_price" not in pinned and (product.regular_price or 0) <= (product.price or 0):
            product.regular_price = None
            product.evidence.pop("regular_price", None)


def _value(document: Document, name: str, text: str) -> object:
    if name in ("price", "regular_price"):
        return _price(document, text[:MAX_AMOUNT_TEXT])
    if name == "currency":
        return currency_code(text) or _currency(text)
    if name == "availability":
        return said_in(text) or availability_of(text)
    if name in ("sku", "mpn", "gtin", "brand"):
        return clean(name, without_label(name, text))
    return " ".join(text.split()) if name == "name" else text


def _price(document: Document, text: str) -> Decimal | None:
    # As plain text, 74<sup>95</sup> € reads 7495 €: the page's own amount knows better.
    for amount in amounts(document):
        if len(amount.texts) > 1 and text.startswith(join(amount.texts)):
            return amount.value
    written = amounts(Document.from_html(html.escape(text)))
    if written:
        return written[0].value
    readings = stated_values(text)
    shown = {amount.value for amount in amounts(document)}
    return next((value for value in readings if value in shown), next(iter(readings), None))


def _currency(text: str) -> str | None:
    written = amounts(Document.from_html(html.escape(text[:MAX_AMOUNT_TEXT])))
    return currency_code(written[0].mark) if written else None
