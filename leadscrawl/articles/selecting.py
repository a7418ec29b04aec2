"""Find the elements of a CSS selector.

The plain selectors that are learned are matched here, which can stop at the first find. Any other
that a user writes into a model goes through XPath.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice

from lxml import etree

from leadscrawl.html.document import Element

_NAME = r"[A-Za-z][A-Za-z\d_-]*"
_STEP = re.compile(
    rf'(?P<tag>[a-z][a-z\d-]*|\*)(?:#(?P<id>{_NAME})|\[id\^="(?P<id_start>{_NAME})"\])?'
    rf'(?P<classes>(?:\.{_NAME})*)(?:\[rel~="(?P<rel>{_NAME})"\])?'
    r"(?:(?<!\*):nth-of-type\((?P<place>[1-9]\d{0,5})\))?",
    re.ASCII,
)

Finder = Callable[[Element], Iterable[Element]]


@dataclass(frozen=True, slots=True)
class _Step:
    tag: str
    id: str | None
    id_start: str | None
    classes: tuple[str, ...]
    rel: str | None
    place: int  # among the siblings of its tag, from 1; 0 for any

    def fits(self, element: Element) -> bool:
        if self.tag != "*" and element.tag != self.tag:
            return False
        if self.classes and not set(element.get("class", "").split()).issuperset(self.classes):
            return False
        if self.id and element.get("id") != self.id:
            return False
        if self.id_start and not element.get("id", "").startswith(self.id_start):
            return False
        if self.rel and self.rel not in element.get("rel", "").split():
            return False
        if not self.place:
            return True
        earlier = islice(element.itersiblings(self.tag, preceding=True), self.place)
        return len(list(earlier)) + 1 == self.place


def select(root: Element, selector: str, limit: int | None = None) -> list[Element]:
    """In page order. All of the selector must lie in `root`, which may itself be its first step."""
    return list(islice(finder(selector)(root), limit))


@lru_cache(maxsize=2048)
def finder(selector: str) -> Finder:
    """Raises ValueError for what is no selector."""
    parts = [_STEP.fullmatch(step) for step in reversed(selector.split(" > "))]
    steps = [_step(part) for part in parts if part]
    return partial(_matches, steps[0], steps[1:]) if all(parts) else _xpath(selector)


def _step(part: re.Match[str]) -> _Step:
    classes, place = tuple(part["classes"].split(".")[1:]), int(part["place"] or 0)
    return _Step(part["tag"], part["id"], part["id_start"], classes, part["rel"], place)


def _matches(last: _Step, outward: list[_Step], root: Element) -> Iterator[Element]:
    name = last.classes[-1] if last.classes else ""
    for element in root.iter(last.tag):
        if (name and name not in element.get("class", "")) or not last.fits(element):
            continue
        inner = element
        for step in outward:
            outer = None if inner is root else inner.getparent()
            if outer is None or not step.fits(outer):
                break
            inner = outer
        else:
            yield element


def _xpath(selector: str) -> Finder:
    from cssselect import HTMLTranslator, SelectorError

    try:
        path = etree.XPath(HTMLTranslator().css_to_xpath(selector))
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"'{selector}' is no CSS selector") from error
    return lambda root: found if isinstance(found := path(root), list) else []
