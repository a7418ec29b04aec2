"""Give old documents the defaults of new fields: a condition finds only those that have them."""

from elasticsearch import Elasticsearch

from leadscrawl.errors import StoreError
from leadscrawl.records.base import Record, columns
from leadscrawl.store.defaults import defaults
from leadscrawl.store.query import AnyOf, Is
from leadscrawl.store.search import schema
from leadscrawl.store.search.connection import Connection
from leadscrawl.store.search.query import query

_AT_ONCE = 20_000  # documents, so that a request ends well within its time
_NEVER_SOUGHT = ("json", "text", "bytes", "keywords")  # and an empty list is a missing one
_SCRIPT = """
    boolean filled = false;
    for (entry in params.values.entrySet()) {
        filled |= ctx._source.putIfAbsent(entry.getKey(), entry.getValue()) == null;
    }
    if (!filled) { ctx.op = 'noop'; }"""


def fill_defaults(connection: Connection, kind: type[Record]) -> None:
    """Does what is left to do, so it can be run again after a kill."""
    alias = schema.alias(connection.prefix, kind)
    values = {
        name: schema.spell(columns(kind)[name], value)
        for name, value in defaults(kind).items()
        if name in schema.never_missing(kind) and columns(kind)[name] not in _NEVER_SOUGHT
    }

    def fill_some(client: Elasticsearch) -> int:
        client.indices.refresh(index=alias)
        answer = client.update_by_query(
            index=alias,
            query=query(kind, [AnyOf([Is(name, None) for name in values])]),
            script={"source": _SCRIPT, "params": {"values": values}},
            max_docs=_AT_ONCE,
            conflicts="proceed",
        )
        if answer["failures"] or answer["timed_out"]:
            raise StoreError(f"{connection.location} could not upgrade {alias}. See its log.")
        return int(answer["updated"] + answer["version_conflicts"])

    while values and connection.call(fill_some) > 0:
        pass
