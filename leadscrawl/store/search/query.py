"""Conditions and orders in the search servers' query language."""

from collections.abc import Sequence
from typing import Any

from leadscrawl.batches import batched
from leadscrawl.records.base import Record, columns
from leadscrawl.store.query import AnyOf, Between, Condition, In, Is, Not, Where, Words
from leadscrawl.store.search.schema import TERMS_FIELD, spell
from leadscrawl.store.terms import sought

Clause = dict[str, Any]

_MAX_TERMS = 65_536  # the servers' default limit for one terms query


def query(kind: type[Record], where: Where) -> Clause:
    return {"bool": {"filter": [_clause(kind, condition) for condition in where]}}


def sort(fields: Sequence[str]) -> list[Clause]:
    orders = {name.lstrip("-"): "desc" if name[0] == "-" else "asc" for name in fields}
    orders.setdefault("id", "asc")
    return [{name: {"order": order, "missing": "_last"}} for name, order in orders.items()]


def ids_in(where: Where) -> list[str] | None:
    """The ids, if that is all that is asked for: those need no search, and so no refresh."""
    match where:
        case [Is("id", str(id))]:
            return [id]
        case [In("id", ids)]:
            return [str(id) for id in dict.fromkeys(ids) if id]
    return None


def _clause(kind: type[Record], condition: Condition) -> Clause:
    types = columns(kind)
    match condition:
        case Is(field, None):
            return {"bool": {"must_not": {"exists": {"field": field}}}}
        case Is(field, value):
            return {"term": {field: spell(types[field], value)}}
        case In(field, values):
            spelt = (spell(types[field], value) for value in values if value is not None)
            return _any([{"terms": {field: batch}} for batch in batched(spelt, _MAX_TERMS)])
        case Between(field, start, end):
            given = {"gte": start, "lt": end}
            bounds = {sign: spell(types[field], v) for sign, v in given.items() if v is not None}
            return {"range": {field: bounds}} if bounds else {"exists": {"field": field}}
        case Words(text):
            phrases = [{"match_phrase": {TERMS_FIELD: phrase}} for phrase in sought(text)]
            return {"bool": {"filter": phrases}} if phrases else _any([])
        case Not(inner):
            return {"bool": {"must_not": _clause(kind, inner)}}
        case AnyOf(conditions):
            return _any([_clause(kind, each) for each in conditions])
    raise TypeError(f"{condition!r} is no condition")


def _any(clauses: list[Clause]) -> Clause:
    return (
        {"bool": {"should": clauses, "minimum_should_match": 1}} if clauses else {"match_none": {}}
    )
