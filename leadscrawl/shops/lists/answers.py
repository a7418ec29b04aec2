"""Reading the JSON of a platform's answer, in which any value may be of any type."""

from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import add_or_replace_parameter

from leadscrawl.html.evidence import Evidence
from leadscrawl.html.markup import plain_text
from leadscrawl.records.readings import Availability
from leadscrawl.shops.product import PageOffer, Product

CONFIDENCE = 0.95  # the shop's own figure, which may still be without tax
MAX_TEXT_LENGTH = 5000

Node = dict[str, Any]

_OFFER_FIELDS = ("price", "regular_price", "currency", "availability", "sku", "gtin")


def nodes(value: object) -> list[Node]:
    """The objects in a list; none if it is no list."""
    return [node for node in value if isinstance(node, dict)] if isinstance(value, list) else []


def text(node: Node, key: str) -> str | None:
    """A value as plain text, or None if it is empty or neither a string nor a whole number."""
    value = node.get(key)
    is_text = isinstance(value, str | int) and not isinstance(value, bool)
    plain = plain_text(str(value)[:MAX_TEXT_LENGTH]) if is_text else ""
    return plain.encode(errors="replace").decode() or None


def stock(is_available: object) -> Availability | None:
    """None unless the answer says true or false."""
    if not isinstance(is_available, bool):
        return None
    return "InStock" if is_available else "OutOfStock"


def higher(former: Decimal | None, price: Decimal | None) -> Decimal | None:
    """The former price, if it is one. Platforms fill it in with the price itself."""
    return former if former and price and former > price else None


def with_evidence(offer: PageOffer, method: str, pointer: str) -> PageOffer:
    """The offer, with a JSON pointer into the answer as the evidence of each value."""
    evidence = Evidence(method, pointer, CONFIDENCE)
    offer.evidence = {name: evidence for name in _OFFER_FIELDS if getattr(offer, name)}
    return offer


def product_of(name: str, main: PageOffer, evidence: Evidence) -> Product:
    """A product with the values of its main offer."""
    values = {field: getattr(main, field) for field in _OFFER_FIELDS}
    return Product(name=name, evidence={"name": evidence, **main.evidence}, **values)


def number_in(url: str, name: str, default: int) -> int:
    """A whole-numbered parameter of an address."""
    given = dict(parse_qsl(urlsplit(url).query)).get(name, "")
    return int(given) if given.isdecimal() and len(given) < 10 else default


def next_page(url: str) -> str:
    """The address with its `page` one higher."""
    return add_or_replace_parameter(url, "page", str(number_in(url, "page", 1) + 1))
