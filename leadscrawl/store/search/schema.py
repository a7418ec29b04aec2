"""Index templates and the spelling of documents, from the records' one schema."""

import base64
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any, get_args, get_type_hints

from leadscrawl.clock import iso
from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money, per_table
from leadscrawl.store.defaults import defaults
from leadscrawl.store.interface import FORMAT_VERSION, R
from leadscrawl.store.terms import terms

TERMS_FIELD = "terms"

# Lucene refuses a term over 32,766 bytes, and a character takes up to four.
_KEYWORD = {"type": "keyword", "ignore_above": 8191}
MAPPINGS: dict[ColumnType, dict[str, Any]] = {
    "keyword": _KEYWORD,
    "keywords": _KEYWORD,
    "text": {"type": "text"},
    "integer": {"type": "long"},
    "float": {"type": "double"},
    "boolean": {"type": "boolean"},
    "money": {"type": "scaled_float", "scaling_factor": 10**MONEY_PLACES},
    "time": {"type": "date"},
    "bytes": {"type": "binary"},
    "json": {"type": "object", "enabled": False},
}
_WRITERS: dict[ColumnType, Callable[[Any], Any]] = {
    "money": lambda amount: str(money(Decimal(amount))),
    "time": iso,
    "bytes": lambda data: base64.b64encode(data).decode(),
}
_READERS: dict[ColumnType, Callable[[Any], Any]] = {
    "money": Decimal,
    "time": datetime.fromisoformat,
    "bytes": base64.b64decode,
    "float": float,
}


def alias(prefix: str, kind: type[Record]) -> str:
    """All reads and writes go through it, so that a migration can swap the index behind it."""
    return f"{prefix}-{kind.table}"


def mapping(kind: type[Record]) -> dict[str, Any]:
    properties = {name: MAPPINGS[type_] for name, type_ in columns(kind).items()}
    if kind.searchable:
        properties[TERMS_FIELD] = {"type": "text", "analyzer": "whitespace", "norms": False}
    return {"dynamic": "strict", "_meta": {"format": FORMAT_VERSION}, "properties": properties}


def spell(type_: ColumnType, value: Any) -> Any:
    return _WRITERS[type_](value) if value is not None and type_ in _WRITERS else value


def to_document(record: Record) -> dict[str, Any]:
    document = {
        name: spell(type_, value)
        for name, type_ in columns(type(record)).items()
        if (value := getattr(record, name)) is not None
    }
    if record.searchable:
        texts: list[str | None] = []
        for name in record.searchable:
            value = getattr(record, name)
            parts = [each.get("text") for each in value] if isinstance(value, list) else [value]
            texts += [part for part in parts if isinstance(part, str)]
        document[TERMS_FIELD] = terms(*texts)
    return document


def from_document(kind: type[R], document: dict[str, Any]) -> R:
    values: dict[str, Any] = {}
    defaulted = never_missing(kind)
    for name, type_ in columns(kind).items():
        if (value := document.get(name)) is not None:
            values[name] = _READERS[type_](value) if type_ in _READERS else value
        elif name not in defaulted:
            values[name] = None
    return kind(**values)


@per_table
def never_missing(kind: type[Record]) -> frozenset[str]:
    """The fields that have a default and cannot be None. Only an older document lacks one."""
    hints = get_type_hints(kind)
    return frozenset(name for name in defaults(kind) if type(None) not in get_args(hints[name]))
