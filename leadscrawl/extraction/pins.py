"""Users' one-line overrides: a CSS or XPath selector for a field."""

from collections.abc import Mapping

from cssselect import SelectorError
from lxml import etree
from parsel import css2xpath

from leadscrawl.errors import InputError
from leadscrawl.html.document import Document, join

PRODUCT_FIELDS = (
    *("name", "price", "regular_price", "currency", "availability"),
    *("sku", "mpn", "gtin", "brand", "description"),
)
ARTICLE_FIELDS = ("title", "date", "author", "body")


class Pins:
    def __init__(self, selectors: Mapping[str, str]) -> None:
        self.selectors = dict(sorted(selectors.items()))
        self._paths = {field: _compile(field, line) for field, line in self.selectors.items()}

    def __reduce__(self) -> tuple[type["Pins"], tuple[dict[str, str]]]:
        return Pins, (self.selectors,)  # a compiled XPath cannot be sent to another process

    def read(self, document: Document, fields: tuple[str, ...]) -> dict[str, str]:
        """The text of the first match for each of the fields whose selector finds any."""
        texts = {f: _first(document, path) for f, path in self._paths.items() if f in fields}
        return {field: text for field, text in texts.items() if text}


NO_PINS = Pins({})


def _compile(field: str, selector: str) -> etree.XPath:
    if field not in PRODUCT_FIELDS + ARTICLE_FIELDS:
        known = ", ".join(PRODUCT_FIELDS + ARTICLE_FIELDS)
        raise InputError(f"'{field}' cannot be pinned. Choose one of: {known}.")
    try:
        is_xpath = selector.startswith(("/", "./", "(", "string(", "normalize-space("))
        path = etree.XPath(selector if is_xpath else css2xpath(selector))
        path(etree.Element("html"))  # an unknown function shows only when it is run
    except (SelectorError, etree.XPathError, ValueError) as error:
        raise InputError(
            f"The pin for {field}, '{selector}', is neither CSS nor XPath ({error}). "
            "Write it like 'span.price' or '//span[@id=\"price\"]'."
        ) from error
    return path


def _first(document: Document, path: etree.XPath) -> str:
    found = path(document.root)
    for result in found if isinstance(found, list) else [found]:
        if isinstance(result, etree._Element):
            text = join(document.texts_in(result)) or result.get("content", "")
        else:
            text = " ".join(str(result).split())
        if text:
            return text
    return ""
