"""Read a user's sentences, with or without labels: JSON lines, CSV or XLSX."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import MAX_ROWS, read_table, read_text
from leadscrawl.keywords.languages import guess_language
from leadscrawl.keywords.sentiment.statements import POLARITIES, LabelledStatement, Statement
from leadscrawl.records.mentions import Polarity

MAX_TEXT_LENGTH = 100_000

_COLUMNS = {
    "text": ["sentence", "review", "comment"],
    "target": ["keyword", "aspect", "brand"],
    "language": ["lang"],
    "label": ["sentiment", "polarity"],
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_LABELS: dict[str, Polarity] = {name: p for p in POLARITIES for name in (p, p[:3])}
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")


def read_statements(path: Path, language: str | None = None) -> list[Statement]:
    """`language` is for the sentences that name none; without it, theirs is detected."""
    return [_statement(where, row, language) for where, row in _rows(path)]


def read_examples(path: Path, language: str | None = None) -> list[LabelledStatement]:
    examples = []
    for where, row in _rows(path):
        given = row.get("label")
        if (label := _LABELS.get(str(given).strip().lower())) is None:
            found = "has no label" if given is None else f"has the label '{str(given)[:40]}'"
            raise InputError(f"{where} {found}. Give positive, neutral or negative.")
        examples.append(LabelledStatement(_statement(where, row, language), label))
    if not examples:
        raise InputError(f"{path} has no sentences. Add some, each with its label.")
    return examples


def _rows(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if path.suffix.lower() in _TABLE_SUFFIXES:
        for row in read_table(path, _COLUMNS, required=["text"]):
            yield f"{path}, line {row.line},", row.cells
        return
    lines = read_text(path).split("\n")  # not splitlines: JSON strings may hold U+2028
    if len(lines) > MAX_ROWS:
        raise LimitError(f"{path} has more than {MAX_ROWS:,} lines. Split it.")
    for number, line in enumerate(lines, 1):
        if line.strip():
            where = f"{path}, line {number},"
            yield where, _parsed(where, line)


def _parsed(where: str, line: str) -> dict[str, Any]:
    try:
        return {key.strip().lower(): value for key, value in json.loads(line.strip()).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(
            f'{where} is no JSON object. Write one a line, such as {{"text": "I love it"}}, '
            "or give a .csv or .xlsx file."
        ) from error


def _statement(where: str, row: Mapping[str, Any], default: str | None) -> Statement:
    text, target, tag = row.get("text"), row.get("target"), row.get("language") or default
    if not isinstance(text, str):
        raise InputError(f"{where} has no text. Give the sentence as a string under 'text'.")
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"{where} has more than {MAX_TEXT_LENGTH:,} characters. Split the text.")
    if isinstance(target, list | dict):
        raise InputError(f"{where} has several targets. Give each a line of its own.")
    found = _LANGUAGE_TAG.fullmatch(str(tag).strip().lower())
    if tag and not found:
        raise InputError(f"{where} has the language '{str(tag)[:40]}'. Give a code, such as en.")
    language = found[1] if found else guess_language(text)
    return Statement.about(text, None if target is None else str(target), language)
