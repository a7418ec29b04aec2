"""The classes that a page's own <style> elements hide or strike through."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from leadscrawl.html.document import Document, Element, per_document

MAX_SELECTOR_LENGTH = 300
MAX_RULES = 300

_HIDING = re.compile(r"display\s?:\s?none")
_STRIKING = re.compile(r"line-through")
_ONE_CLASS = re.compile(r"[a-z]*\.([\w-]+)")


@dataclass(frozen=True, slots=True)
class _Sheets:
    text: str
    hiding: frozenset[str]
    striking: frozenset[str]
    rules: dict[str, int] = field(default_factory=dict)  # how many name a class

    def always_hides(self, name: str) -> bool:
        """Another rule that names the class may show it again."""
        if name not in self.rules:
            self.rules[name] = self.text.count(f".{name}")
        return self.rules[name] == 1


def is_hidden_by_sheet(document: Document, element: Element) -> bool:
    """Whether the page's own <style> hides one of the element's classes at every width."""
    sheets = _sheets(document)
    return any(
        map(sheets.always_hides, sheets.hiding.intersection(element.get("class", "").split()))
    )


def is_struck_by_sheet(document: Document, element: Element) -> bool:
    """Whether the page's own <style> strikes one of the element's classes through."""
    return not _sheets(document).striking.isdisjoint(element.get("class", "").split())


@per_document
def _sheets(document: Document) -> _Sheets:
    styles = (s for s in document.root.iter("style") if s.get("media") in (None, "all", "screen"))
    text = "\n".join(
        s.text or "" for s in styles if next(s.iterancestors("noscript"), None) is None
    )
    return _read(text)


@lru_cache(maxsize=4)  # a template's pages mostly share their style sheets
def _read(text: str) -> _Sheets:
    return _Sheets(text, _classes_with(_HIDING, text), _classes_with(_STRIKING, text))


def _classes_with(declaration: re.Pattern[str], sheet: str) -> frozenset[str]:
    """Rules inside @media, and selectors of more than one class, apply only sometimes."""
    names: set[str] = set()
    depth = position = 0
    for found in islice(declaration.finditer(sheet), MAX_RULES):
        start = found.start()
        depth += sheet.count("{", position, start) - sheet.count("}", position, start)
        opening, position = sheet.rfind("{", position, start), start
        if depth == 1 and opening >= 0:
            selectors = re.split(
                r"\}|\*/|;", sheet[max(opening - MAX_SELECTOR_LENGTH, 0) : opening]
            )[-1]
            plain = (_ONE_CLASS.fullmatch(selector.strip()) for selector in selectors.split(","))
            names.update(selector[1] for selector in plain if selector)
    return frozenset(names)
