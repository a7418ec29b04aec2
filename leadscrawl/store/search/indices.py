"""Make a store's templates, indices and aliases, and check those that are there."""

import re
from functools import partial
from typing import Any

from elasticsearch import BadRequestError, Elasticsearch

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.records import TABLES
from leadscrawl.records.base import Record
from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Link, Observation, Offer, Page, Visit
from leadscrawl.store.interface import FORMAT_VERSION, missing_store, newer_format
from leadscrawl.store.search import schema
from leadscrawl.store.search.connection import Connection
from leadscrawl.store.search.delivery import BRIEF_PATIENCE

# With the pages fetched.
_GROWING = (Body, Snapshot, Visit, Page, Observation, Offer, Link, Rank)
_COMPRESSION = {"codec": "best_compression"}


def prepare(connection: Connection, settings: StoreSettings, *, create: bool) -> int:
    """Add the indices and fields that are missing. Returns the store's format."""
    present = _mappings(connection)
    if not present and not create:
        raise missing_store(f"{connection.location} with the prefix {connection.prefix}")
    version = _format(connection, present)
    for kind in TABLES:
        alias, fields = schema.alias(connection.prefix, kind), schema.mapping(kind)["properties"]
        if alias not in present:
            connection.call(partial(_create_index, connection, kind, settings))
        elif new := {n: f for n, f in fields.items() if n not in present[alias]["properties"]}:
            connection.call(partial(_add_fields, alias, new))
    return version


def stored_format(connection: Connection) -> int:
    return _format(connection, _mappings(connection))


def stamp_format(connection: Connection, version: int) -> None:
    connection.call(
        lambda client: client.indices.put_mapping(
            index=_aliases(connection), meta={"format": version}
        )
    )


def _aliases(connection: Connection) -> list[str]:
    return [schema.alias(connection.prefix, kind) for kind in TABLES]


def _mappings(connection: Connection) -> dict[str, dict[str, Any]]:
    """By alias."""
    found = connection.call(
        lambda client: client.indices.get_mapping(
            index=_aliases(connection), ignore_unavailable=True
        ),
        BRIEF_PATIENCE,
    )
    return {re.sub(r"-v\d+$", "", index): entry["mappings"] for index, entry in found.items()}


def _format(connection: Connection, mappings: dict[str, dict[str, Any]]) -> int:
    formats = {mapping.get("_meta", {}).get("format") for mapping in mappings.values()}
    if None in formats:
        raise StoreError(
            f"{connection.location} has another program's indices under the prefix "
            f"{connection.prefix}. Choose another in store.prefix, or add ?prefix=NAME to the URL."
        )
    if max(formats, default=0) > FORMAT_VERSION:
        raise newer_format(connection.location, max(formats))
    return int(min(formats, default=FORMAT_VERSION))


def _add_fields(alias: str, properties: dict[str, Any], client: Elasticsearch) -> None:
    """Those of a newer leadscrawl, which the strict mapping would reject. A reader needs none."""
    client.options(ignore_status=403).indices.put_mapping(index=alias, properties=properties)


def _create_index(
    connection: Connection, kind: type[Record], settings: StoreSettings, client: Elasticsearch
) -> None:
    alias = schema.alias(connection.prefix, kind)
    index = f"{alias}-v{FORMAT_VERSION}"
    layout = {
        "number_of_shards": settings.shards if kind in _GROWING else 1,
        "auto_expand_replicas": f"0-{settings.replicas}",
    }

    def put_template(tuning: dict[str, Any]) -> None:
        template = {"settings": tuning, "mappings": schema.mapping(kind), "aliases": {alias: {}}}
        # The priority is above that of the servers' own templates.
        client.indices.put_index_template(
            name=alias, index_patterns=[index], template=template, priority=501
        )

    try:
        put_template(layout | _COMPRESSION)
    except BadRequestError as refusal:
        if "serverless" not in str(refusal.body):
            raise
        put_template(_COMPRESSION)  # Elastic Serverless lays out its shards itself
    answer = client.options(ignore_status=400).indices.create(index=index)
    error = answer.body.get("error", {})
    if error and error["type"] != "resource_already_exists_exception":  # another process won
        raise StoreError(f"{connection.location} refused the index {index}: {error['reason']}")
