"""Word lists, one data file a language.

Pages mix languages (an English theme around Polish products), so a list is by default the union
over all of them. Phrases match without case and accents; a last `*` allows any ending.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from leadscrawl.text import UNSPACED, fold

_UNSPACED = re.compile(f"[{UNSPACED}\uac00-\ud7af]")  # Korean glues particles to its words
_LETTER = rf"[^\W\d_{UNSPACED}]"
_Trie = dict[str, "_Trie"]
_END, _OPEN_END = "\0", "\1"


@cache
def _lexicons() -> dict[str, dict[str, dict[str, list[str]]]]:
    loaded: dict[str, dict[str, dict[str, list[str]]]] = {}
    for path in sorted(Path(__file__).parent.rglob("*.toml")):
        loaded.setdefault(path.stem, {}).update(tomllib.loads(path.read_text(encoding="utf-8")))
    return loaded


def languages() -> list[str]:
    return sorted(_lexicons())


@cache
def table(name: str, language: str | None = None) -> dict[str, tuple[str, ...]]:
    """All lists of one table, such as "labels", as they are written."""
    merged: dict[str, dict[str, None]] = {}
    for code, lexicon in _lexicons().items():
        if language in (None, code):
            for key, listed in lexicon.get(name, {}).items():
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
    spaced: _Trie = {}
    unspaced: _Trie = {}
    for phrase in phrases(key, language):
        folded = fold(phrase.rstrip("*"))
        node = spaced if _is_letter(folded[0]) else unspaced
        for character in folded:
            node = node.setdefault(character, {})
        node[_END if _is_letter(phrase[-1]) else _OPEN_END] = {}
    choices = [f"(?<!{_LETTER}){_expression(spaced)}"] if spaced else []
    choices += [_expression(unspaced)] if unspaced else []
    return re.compile("|".join(choices) or "(?!)")


def mentions(key: str, text: str, language: str | None = None) -> bool:
    return pattern(key, language).search(fold(text)) is not None


def _is_letter(character: str) -> bool:
    return character.isalpha() and not _UNSPACED.match(character)


def _expression(node: _Trie) -> str:
    """Sharing prefixes makes a list of hundreds of phrases about as quick as one of ten."""
    choices = [re.escape(c) + _expression(rest) for c, rest in node.items() if rest]
    if _OPEN_END in node:
        choices.append("")
    elif _END in node:
        choices.append(f"(?!{_LETTER})")
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"
