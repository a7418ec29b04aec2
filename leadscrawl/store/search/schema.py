"""Index templates and the spelling of documents, from the records' one schema."""

import base64
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from leadscrawl.clock import iso
from leadscrawl.records.base import MONEY_PLACES, ColumnType, Record, columns, money
from leadscrawl.store.interface import R
from leadscrawl.store.terms import terms

FORMAT_VERSION = 1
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
        document[TERMS_FIELD] = terms(*(getattr(record, name) for name in record.searchable))
    return document


def from_document(kind: type[R], document: dict[str, Any]) -> R:
    values: dict[str, Any] = {}
    for name, type_ in columns(kind).items():
        value = document.get(name)
        values[name] = _READERS[type_](value) if value is not None and type_ in _READERS else value
    return kind(**values)
