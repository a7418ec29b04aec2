"""The children of an element, and the marks by which a template tells them apart.

A mark is a string: `.price` or `#sku` (a name), `=weight` (the label that the child starts with),
or a weaker hint: `>.price` and `>=weight` (something inside it), `~money` (what its text looks
like), `/genre` (where it links to) and `[width=50]`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from leadscrawl.html.document import Document, Element, Text
from leadscrawl.wrappers.phrases import (
    MAX_LABEL_CHARACTERS,
    could_be_label,
    is_plain_label,
    label_key,
    rough_shape_of,
    shape_of,
    split_label,
)

TEXT = "text()"
CELLS = ("td", "th")
USUAL = 0.9  # what is there in this share of the cases belongs to the template
LABEL_RANK = 1000  # names that identify a child rank before its label, all other marks after it
_UNRANKED = 10**9
CURRENCY_SIGNS = frozenset("$€£¥")  # alone in a text they are no value, but part of one
LOOKED_AT = 8  # texts at the start of a child in which hints are sought
MAX_COUNTER_CHARACTERS = 40  # of a text such as "12 reviews", whose words are a hint

# Classes that tell a state or a place in a row, not what the element is.
_STATE = re.compile(
    r"(?:^|[-_])(?:active|current|selected|open|first|last|alt|alternate|hidden|hide|show|disabled"
    r"|clearfix|clear)(?:$|[-_])|(?:^|[-_]|row)(?:odd|even)(?:$|[-_]|row)|^(?:is|has)-|^altrow",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d[\d.,]*")
_SERIAL = re.compile(r"\d{2,}")
_BUILD_HASH = re.compile(r"(?<=__)(?=[a-z_-]{0,7}[A-Z\d])[\w-]{5,8}$")  # of CSS modules
_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]*)?(/[A-Za-z_-]{1,30})[/?.]")
_FILLER = " .,;:：?†‡|/\\()[]<>«»‹›·•*-–—_\"'“”\u200b\u200e\u200f\ufeff" + "".join(
    sorted(CURRENCY_SIGNS)
)
_LOOKS = frozenset({"align", "bgcolor", "color", "colspan", "rel", "size", "style", "width"})

_Hinter = Callable[[Element | None, list[Text]], list[str]]


class Child(NamedTuple):
    """An element that holds text, or a text node. `start` and `end` index `Document.texts`."""

    tag: str
    element: Element | None
    start: int
    end: int


def children_of(document: Document, element: Element, start: int, end: int) -> list[Child]:
    """Those with more than punctuation in them, and all cells, since these keep their column."""
    texts, spans, children = document.texts, document.spans, []
    for inner in element[:]:
        first, last = spans.get(inner, (0, 0))
        if (first < last and (last > first + 1 or texts[first].value.strip(_FILLER))) or (
            inner.tag in CELLS
        ):
            if start < first:
                children += _text_children(texts, start, first)
            children.append(Child(str(inner.tag), inner, first, last))
            start = last
    if start < end:
        children += _text_children(texts, start, end)
    return children


def _text_children(texts: list[Text], start: int, end: int) -> list[Child]:
    return [Child(TEXT, None, i, i + 1) for i in range(start, end) if texts[i].value.strip(_FILLER)]


def names_of(element: Element | None) -> tuple[str, ...]:
    """The element's ".class" and "#id" names, without those of a passing state."""
    if element is None:
        return ()
    return parse_names(element.get("id"), element.get("class"))


@lru_cache(maxsize=8192)
def parse_names(identifier: str | None, classes: str | None) -> tuple[str, ...]:
    names = [f".{name}" for name in (classes or "").split() if not _STATE.search(name)]
    if identifier:
        names.insert(0, f"#{identifier}")
    return tuple(dict.fromkeys(_SERIAL.sub("*", _BUILD_HASH.sub("*", name)) for name in names))


def style_of(child: Child) -> str:
    """The child's first class or id, or ""."""
    return next(iter(names_of(child.element)), "")


def lead_of(text: Text) -> str:
    """The mark that a child has for starting with this text."""
    return _lead(text.value[: 2 * MAX_LABEL_CHARACTERS])


@lru_cache(maxsize=8192)
def _lead(value: str) -> str:
    key = label_key(split_label(value)[0] or value)
    return key and f"={key}"


def hints_of(texts: list[Text], child: Child) -> list[str]:
    """The more telling ones first."""
    return list(dict.fromkeys(_hints(texts, child, _HINTERS.values())))


def _hints(texts: list[Text], child: Child, hinters: Iterable[_Hinter]) -> list[str]:
    inside = texts[child.start : min(child.end, child.start + LOOKED_AT)]
    return [hint for hinter in hinters for hint in hinter(child.element, inside)] if inside else []


def _inner_leads(_: Element | None, inside: list[Text]) -> list[str]:
    return [f">{lead}" for text in inside if (lead := lead_of(text))]


def _inner_names(element: Element | None, inside: list[Text]) -> list[str]:
    if element is None:
        return []
    inner = dict.fromkeys([*element[:2], *[text.parent for text in inside]])
    return [f">{name!s}" for e in inner if e is not element for name in (*names_of(e), e.tag)]


def _looks(element: Element | None, _: list[Text]) -> list[str]:
    if element is None:
        return []
    hints = [f"[{name}={value[:40]}]" for name, value in element.items() if name in _LOOKS]
    return [*hints, f"[itemprop={itemprop}]"] if (itemprop := element.get("itemprop")) else hints


def _link_folder(_: Element | None, inside: list[Text]) -> list[str]:
    link = inside[0].link
    folder = None if link is None else _FOLDER.match(link.get("href", ""))
    return [folder[1]] if folder else []


def _shapes(_: Element | None, inside: list[Text]) -> list[str]:
    value = inside[0].value
    shape = (rough_shape_of if len(inside) == 1 else shape_of)(value)
    hints = [f"~{shape}"] if shape else []
    if shape in (None, "figure") and len(inside) == 1 and len(value) <= MAX_COUNTER_CHARACTERS:
        wording, figures = _FIGURE.subn("0", value)  # "0 stars from 0 reviews"
        hints += [f"~{wording}"] * (figures > 0)
    return hints


# By how their hints start, so that a page is searched only for those that its template uses.
_HINTERS: dict[str, _Hinter] = {
    ">=": _inner_leads,
    ">": _inner_names,
    "[": _looks,
    "/": _link_folder,
    "~": _shapes,
}


@dataclass(slots=True)
class Rules:
    """How the children of one node that have the same tag are told apart."""

    ranks: dict[str, int] = field(default_factory=dict)  # by mark
    spares: dict[str, str] = field(default_factory=dict)  # the mark that each stands in for
    label_styles: set[str] = field(default_factory=set)
    reads_leads: bool = False
    hinters: list[_Hinter] = field(default_factory=list)

    def add(self, mark: str, rank: int, spares: Sequence[str] = ()) -> None:
        self.ranks[mark] = rank
        for spare in spares:
            self.ranks[spare], self.spares[spare] = rank, mark
        self.reads_leads |= mark[0] == "="
        if self.hinters or mark[0] not in "=.#":
            starts = {">=" if known.startswith(">=") else known[0] for known in self.ranks}
            self.hinters = [hinter for start, hinter in _HINTERS.items() if start in starts]

    def mark_of(self, texts: list[Text], child: Child) -> str:
        marks = names_of(child.element)
        if self.reads_leads and child.start < child.end:
            marks += (lead_of(texts[child.start]),)
        best, best_rank = "", _UNRANKED
        for mark in marks:
            if (rank := self.ranks.get(mark, _UNRANKED)) < best_rank:
                best, best_rank = mark, rank
        if self.hinters and best_rank > LABEL_RANK:
            for mark in _hints(texts, child, self.hinters):
                if (rank := self.ranks.get(mark, _UNRANKED)) < best_rank:
                    best, best_rank = mark, rank
        if self.label_styles and best_rank > LABEL_RANK and self._has_new_label(texts, child):
            return lead_of(texts[child.start])
        return self.spares.get(best, best)

    def _has_new_label(self, texts: list[Text], child: Child) -> bool:
        return style_of(child) in self.label_styles and could_lead(texts, child)


def could_lead(texts: list[Text], child: Child) -> bool:
    """Whether the child's first text could be a label, in a list of labelled values."""
    if child.start == child.end:
        return False
    first = texts[child.start]
    if is_plain_label(texts, child.start):
        return True
    # In a table, a label may link to a glossary.
    is_inert = first.link is None or (child.tag == "tr" and child.end == child.start + 2)
    return child.element is not None and is_inert and could_be_label(first.value)
