"""Tell the links to a shop's index of brands by their text or their address."""

import re
from urllib.parse import unquote, urlsplit

from leadscrawl import lexicons
from leadscrawl.text import fold, squash

MAX_LENGTH, MAX_WORDS = 30, 4  # "Shop by brand", "Alle Marken von A-Z"
_LETTERS = re.compile(r"(\w)(?: ?[-–] ?(\w))?")


def last_step(url: str) -> str:
    """The last part of the address's path, without an ending or a leading number."""
    step = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]).partition(".")[0]
    return re.sub(r"^\d+[_-]", "", step)


def says_brands(text: str) -> bool:
    """Whether it reads like "Brands", "Alle Marken" or "Shop by brand"."""
    if not text or len(text) > MAX_LENGTH or len(text.split()) > MAX_WORDS:
        return False
    said = fold(text)
    if lexicons.pattern("browsing.brands").search(said):
        return True
    # In the singular, only at the end: "By brand" is an index, and "Brand new" is none.
    found = lexicons.pattern("offer.brand").finditer(said)
    return any(word.end() == len(said) and word[0] != "make" for word in found)


def is_initial_of(text: str, names: list[str]) -> bool:
    """Whether it is the first letter of one of the names, or a span such as "U-Z" that has it."""
    letters = _LETTERS.fullmatch(fold(text))
    return letters is not None and any(
        letters[1] <= squash(name)[:1] <= (letters[2] or letters[1]) for name in names
    )
