"""What an element's tag and attributes tell of how it looks, without the style sheets."""

import re
from collections.abc import Callable
from functools import lru_cache

from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.urls import absolute, url_key

_NAMING = ("class", "id", "data-testid", "data-test", "data-hook", "data-price-type")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONCEALING = frozenset(
    {"hide", "hidden", "d-none", "is-hidden", "u-hidden", "ng-hide", "invisible", "aok-hidden"}
    | {"display-none", "uk-hidden", "js-hidden", "tw-hidden", "w-condition-invisible"}
)
# Shown again from some screen width on.
_REVEALING = re.compile(
    r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:\w+-)?(?:block|flex|inline|grid)"
)
_OFFSCREEN = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|offscreen|\bhdn\b|-hdn\b", re.IGNORECASE
)
_FAR_AWAY = re.compile(r"(left|right|top|text-indent):-(?:999|\d{4,9})(?:px|r?em)")
_UNANCHORED = re.compile(r"position:(?:absolute|fixed)")
_STRIKING = re.compile(r"\b(?:strike\w*|struck|stroke price|line ?through|crossed|barre|tachado)\b")


def names_of(element: Element) -> str:
    """The words of its class and id, in lower case: "old price" for `oldPrice`."""
    return _words(" ".join([value for name, value in element.items() if name in _NAMING]))


def elements_named(*parts: str) -> Callable[[Document], list[Element]]:
    """A quick finder of the elements whose class or id has any of the parts, in page order."""
    pattern = re.compile("|".join(parts))

    @lru_cache(maxsize=8192)
    def is_named(names: tuple[str | None, str | None]) -> bool:
        return pattern.search(" ".join(filter(None, names))) is not None

    return lambda document: [e for e, names in document.names.items() if is_named(names)]


def is_hiding(element: Element) -> bool:
    """Whether the element itself keeps its content from view."""
    if element.get("hidden") is not None:
        # React streams parts of a page in hidden elements, and moves them into place at once.
        return not element.get("id", "").startswith("S:")
    style = element.get("style", "").replace(" ", "").lower()
    if "display:none" in style or "visibility:hidden" in style:
        return True
    return is_concealed(element) or _is_moved_away(style)


def _is_moved_away(style: str) -> bool:
    """Transparency alone says nothing: animations start from it."""
    moved = _FAR_AWAY.search(style) if style else None
    return moved is not None and (moved[1] == "text-indent" or bool(_UNANCHORED.search(style)))


def is_concealed(element: Element) -> bool:
    """By a class that CSS frameworks hide."""
    classes = element.get("class")
    return (
        classes is not None
        and not _CONCEALING.isdisjoint(classes.split())
        and not _REVEALING.search(classes)
    )


def is_offscreen(element: Element) -> bool:
    """Meant for screen readers alone."""
    return _OFFSCREEN.search(element.get("class", "")) is not None


def is_chosen(element: Element) -> bool:
    """An option, a tab or the label of a radio button that is selected."""
    if element.tag == "label":
        return element.find(".//input[@type='radio'][@checked]") is not None
    states = (element.get("aria-selected"), element.get("aria-checked"))
    return element.get("selected") is not None or "true" in states


def is_struck(element: Element) -> bool:
    """Whether the element's tag or inline style strikes it through."""
    return element.tag in ("del", "s", "strike") or "line-through" in element.get("style", "")


def looks_struck(element: Element) -> bool:
    """Whether its class or id suggests that a style sheet strikes it through."""
    return _STRIKING.search(names_of(element)) is not None


def leads_away(document: Document, link: Element) -> bool:
    """Whether a link opens another page."""
    reference = link.get("href", "").strip()
    url = reference and reference[0] not in "#?" and absolute(document.base_url, reference)
    return bool(url) and not is_this_page(document, str(url))


def is_this_page(document: Document, url: str) -> bool:
    """Further parameters, such as a variant's, make no other page of it."""
    key = url_key(url)
    return any(key == own or key.startswith((f"{own}?", f"{own}&")) for own in _own_keys(document))


@per_document
def _own_keys(document: Document) -> list[str]:
    return [url_key(url) for url in (document.url, document.canonical) if url]


@lru_cache(maxsize=8192)
def _words(names: str) -> str:
    # A class with a colon applies only in some state, such as `hover:line-through`.
    plain = " ".join(name for name in names[:400].split() if ":" not in name)
    return " ".join(_WORD.findall(plain)).lower()
