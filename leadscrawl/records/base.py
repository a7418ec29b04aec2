"""What all records share, and the one schema from which tables and mappings are made."""

import hashlib
import types
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from leadscrawl.clock import iso

T = TypeVar("T")
ColumnType = Literal[
    "keyword", "keywords", "text", "integer", "float", "boolean", "money", "time", "bytes", "json"
]
Text = Annotated[str, "text"]  # prose: kept and searched, never filtered or grouped by
Json = Annotated[Any, "json"]  # kept whole, never looked into by a store

MONEY_PLACES = 4  # more than any currency has, and enough for unit prices
MAX_MONEY = Decimal(10) ** 11  # with its places, still exact in a search server's doubles

_COLUMN_TYPES: dict[object, ColumnType] = {
    str: "keyword",
    list[str]: "keywords",
    int: "integer",
    float: "float",
    bool: "boolean",
    Decimal: "money",
    datetime: "time",
    bytes: "bytes",
}


@dataclass(slots=True, kw_only=True)
class Record:
    table: ClassVar[str]
    indexes: ClassVar[tuple[tuple[str, ...], ...]] = ()
    searchable: ClassVar[tuple[str, ...]] = ()  # the fields that a `Words` condition looks in

    id: str


def record_id(*parts: object) -> str:
    """The same parts always give the same id."""
    try:
        joined = "\x1f".join(parts)  # type: ignore[arg-type]  # most ids are made of strings alone
    except TypeError:
        joined = "\x1f".join([iso(p) if isinstance(p, datetime) else str(p) for p in parts])
    return hashlib.blake2b(joined.encode("utf-8", "replace"), digest_size=10).hexdigest()


def money(amount: Decimal) -> Decimal:
    """The one spelling of an amount: two places, or up to four where they are needed."""
    exact = round(amount, MONEY_PLACES)
    cents = round(exact, 2)
    return cents if cents == exact else exact.normalize()


def per_table(compute: Callable[[type[Record]], T]) -> Callable[[type[Record]], T]:
    """`functools.cache`, whose own type refuses the classes of unhashable records."""
    return cast(Callable[[type[Record]], T], cache(compute))


@per_table
def columns(kind: type[Record]) -> dict[str, ColumnType]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: _column_type(hints[field.name]) for field in fields(kind)}


def _column_type(hint: Any) -> ColumnType:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        return _column_type(arguments[0])
    if origin is Annotated:
        marker: ColumnType = arguments[1]
        return marker
    return "keyword" if origin is Literal else _COLUMN_TYPES[hint]


def plain(value: object) -> Any:
    """A value as JSON shows it: money as a decimal string, times in ISO 8601."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Decimal):
        return str(money(value))
    if isinstance(value, datetime):
        return iso(value)
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(member) for member in value]
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


def as_row(record: Record) -> dict[str, Any]:
    return {name: getattr(record, name) for name in columns(type(record))}
