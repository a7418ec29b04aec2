"""Each language's words of opinion and of grammar. The files in words/ are model-written."""

import tomllib
from functools import cache
from pathlib import Path

from leadscrawl.keywords.phrases import WordLists
from leadscrawl.keywords.tokens import normal

FOLDER = Path(__file__).with_name("words")
_EMOJI = "emoji"


def has_word_lists(language: str | None) -> bool:
    """Whether the built-in model can judge the language."""
    return language in _languages()


@cache
def opinion_words(language: str) -> WordLists:
    """Finds praise, blame, adjectives, negation and contrast, each under its list's name."""
    return WordLists([_tables(name).get("opinion", {}) for name in (language, _EMOJI)])


@cache
def grammar_words(language: str, name: str) -> frozenset[str]:
    """Single words in their normal form; empty for a language without such lists.

    `linking` verbs tie an adjective to their subject, across the words of `between`. `owning`
    prepositions lead to a maker, `places` to a mere setting, and `reporting` words to a source.
    """
    return frozenset(map(normal, _tables(language).get("grammar", {}).get(name, ())))


@cache
def _languages() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.toml")) - {_EMOJI}


@cache
def _tables(name: str) -> dict[str, dict[str, list[str]]]:
    if name != _EMOJI and not has_word_lists(name):
        return {}
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
