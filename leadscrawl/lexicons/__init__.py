"""Word lists, one data file a language.

Pages mix languages (an English theme around Polish products), so a list is by default the union
over all of them. Phrases match without case and accents; a last `*` allows any ending.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from leadscrawl.text import fold

# Folded letters of the scripts that part their words: Latin, Greek, Cyrillic, Hebrew and Arabic.
_LETTER = "[a-z\u00df-\u00f6\u00f8-\u02af\u0370-\u052f\u05d0-\u05ea\u0620-\u064a]"
_HEADER = re.compile(r"\n\[(\w+)\]")
_Trie = dict[str, "_Trie"]  # "" marks the end of a phrase


@cache
def _sources() -> dict[str, dict[str, str]]:
    """Each language's tables, unparsed: a run needs few of them, and TOML is slow to read."""
    sources = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        _, *pieces = _HEADER.split("\n" + path.read_text(encoding="utf-8"))
        sources[path.stem] = dict(zip(pieces[::2], pieces[1::2], strict=True))
    return sources


@cache
def table(name: str, language: str | None = None) -> dict[str, tuple[str, ...]]:
    """All lists of one table, such as "labels", as they are written."""
    if language is not None:
        lists = tomllib.loads(_sources().get(language, {}).get(name, ""))
        return {key: tuple(dict.fromkeys(listed)) for key, listed in lists.items()}
    merged: dict[str, dict[str, None]] = {}
    for code in _sources():
        for key, listed in table(name, code).items():
            merged.setdefault(key, {}).update(dict.fromkeys(listed))
    return {key: tuple(listed) for key, listed in merged.items()}


def phrases(key: str, language: str | None = None) -> tuple[str, ...]:
    """One list, such as "shop.add_to_cart"."""
    name, _, entry = key.partition(".")
    if entry not in table(name):
        raise KeyError(f"no lexicon has the list {key}")
    return table(name, language).get(entry, ())


@cache
def pattern(key: str, language: str | None = None) -> re.Pattern[str]:
    """Finds the list's phrases as whole words in text that went through `fold`."""
    tries: dict[tuple[bool, bool], _Trie] = {}  # by whether a word must start and end there
    for phrase in phrases(key, language):
        folded = fold(phrase.rstrip("*"))
        ends = _is_letter(folded[-1]) and not phrase.endswith("*")
        node = tries.setdefault((_is_letter(folded[0]), ends), {})
        for character in folded:
            node = node.setdefault(character, {})
        node[""] = {}
    choices = [
        f"{f'(?<!{_LETTER})' * starts}{_expression(trie)}{f'(?!{_LETTER})' * ends}"
        for (starts, ends), trie in sorted(tries.items(), reverse=True)
    ]
    return re.compile("|".join(choices) or "(?!)")


def mentions(key: str, text: str, language: str | None = None) -> bool:
    """Whether the text has a phrase of the list, whatever its case and accents."""
    return pattern(key, language).search(fold(text)) is not None


@cache
def _is_letter(character: str) -> bool:
    return re.match(_LETTER, character) is not None


def _expression(node: _Trie) -> str:
    """Sharing prefixes makes a list of hundreds of phrases about as quick as one of ten."""
    choices = [re.escape(c) + _expression(rest) for c, rest in node.items() if c]
    choices += [""] * ("" in node)
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"
