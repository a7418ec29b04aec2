"""What a page is about: TF-IDF of its words against each topic's word list (D5.4, table 1)."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

from leadscrawl import lexicons
from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import read_table, read_text
from leadscrawl.keywords.phrases import WordLists
from leadscrawl.keywords.tokens import first_words
from leadscrawl.records.base import record_id

MAX_WORDS = 600  # of a text; its subject shows long before that
HEADING_COUNT = 3  # a word of the title or the breadcrumbs counts as this many
MIN_SCORE = 2.0  # one telling word in the title, or two in the text
MIN_DENSITY = 0.006  # score per word, as any long text strays into some topic
MAX_TERMS = 100_000  # in a user's file
MAX_TERM_LENGTH = 100

_Table = Mapping[str, Sequence[str]]


class Topics:
    """A set of topics with their word lists, which can classify a page's text."""

    def __init__(self, table: _Table | None = None) -> None:
        """Without a table, the default topics in the page's language and in English."""
        self._table = table
        self.version = record_id(table) if table else "1"
        self._lists: dict[str, WordLists] = {}

    def classify(self, heading: str, texts: Sequence[str], language: str | None) -> str | None:
        lists = self._word_lists(language or "en")
        counts: Counter[tuple[str, ...]] = Counter()
        owners: dict[tuple[str, ...], dict[str, None]] = {}
        length = 0
        for text, count in [(heading, HEADING_COUNT), *((text, 1) for text in texts)]:
            words = first_words(text, MAX_WORDS)
            length += len(words)
            last = (-1, 0)
            for first, end, topic in lists.find(words):
                term = tuple(words[first:end])
                if first >= last[1]:  # the longest phrase takes its words
                    counts[term] += count
                    last = (first, end)
                if (first, end) == last:
                    owners.setdefault(term, {})[topic] = None
        scores: dict[str, float] = {}
        for term, count in counts.items():
            for topic in owners[term]:
                weight = (1 + math.log(count)) * self._rarity(len(owners[term]))
                scores[topic] = scores.get(topic, 0) + weight
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= max(MIN_SCORE, MIN_DENSITY * length) else None

    def _rarity(self, topics_with_term: int) -> float:
        """The inverse document frequency over the topics, scaled to 1 for a term of one topic."""
        total = len(self._table or lexicons.table("topics", "en"))
        return math.log((total + 1) / topics_with_term) / math.log(total + 1)

    def _word_lists(self, language: str) -> WordLists:
        if language not in self._lists:
            default = (lexicons.table("topics", code) for code in (language, "en"))
            self._lists[language] = WordLists([self._table] if self._table else default, language)
        return self._lists[language]


def load_topics(file: str | None) -> Topics:
    """The topics of a user's file, or the default ones. A changed file is read again."""
    if file is None:
        return _default_topics()
    path = Path(file)
    return _read_topics(path.absolute(), path.stat().st_mtime_ns if path.exists() else 0)


@cache
def _default_topics() -> Topics:
    return Topics()


@lru_cache(maxsize=4)
def _read_topics(path: Path, _changed: int) -> Topics:
    table = _from_toml(path) if path.suffix.lower() == ".toml" else _from_rows(path)
    terms = [term for listed in table.values() for term in listed]
    if not terms:
        raise InputError(f"{path} has no topics. Give each topic a list of words.")
    if len(terms) > MAX_TERMS or max(map(len, terms)) > MAX_TERM_LENGTH:
        raise LimitError(
            f"{path} may have {MAX_TERMS:,} words or phrases, each of {MAX_TERM_LENGTH} characters "
            "at most. Shorten it, and part the words with commas."
        )
    return Topics(table)


def _from_toml(path: Path) -> dict[str, list[str]]:
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    for topic, listed in table.items():
        if not (isinstance(listed, list) and all(isinstance(term, str) for term in listed)):
            raise InputError(f'{path}: write the topic as a list, {topic} = ["word", "a phrase"].')
    return table


def _from_rows(path: Path) -> dict[str, list[str]]:
    columns = {"topic": ["category", "name"], "words": ["word", "keywords", "keyword", "terms"]}
    table: dict[str, list[str]] = {}
    for row in read_table(path, columns, required=list(columns)):
        if len(row.cells) < len(columns):
            raise InputError(f"{path}, line {row.line}, needs both a topic and its words.")
        terms = (" ".join(term.split()) for term in re.split(r"[,;|\n]", row.cells["words"]))
        table.setdefault(row.cells["topic"], []).extend(filter(None, terms))
    return table
