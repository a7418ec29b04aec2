"""Make a store's templates, indices and aliases, and check those that are there."""

import re
from functools import partial

from elasticsearch import Elasticsearch

from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.records import TABLES
from leadscrawl.records.base import Record
from leadscrawl.records.facts import Body, Snapshot
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Link, Offer, Page, Visit
from leadscrawl.store.interface import missing_store, newer_format
from leadscrawl.store.search import schema
from leadscrawl.store.search.connection import Connection
from leadscrawl.store.search.delivery import BRIEF_PATIENCE

_GROWING = (Body, Snapshot, Visit, Page, Offer, Link, Rank)  # with the pages fetched


def prepare(connection: Connection, settings: StoreSettings, *, create: bool) -> None:
    aliases = [schema.alias(connection.prefix, kind) for kind in TABLES]
    mappings = connection.call(
        lambda client: client.indices.get_mapping(index=aliases, ignore_unavailable=True),
        BRIEF_PATIENCE,
    )
    formats = {entry["mappings"].get("_meta", {}).get("format") for entry in mappings.values()}
    if None in formats:
        raise StoreError(
            f"{connection.location} has another program's indices under the prefix "
            f"{connection.prefix}. Choose another in store.prefix, or add ?prefix=NAME to the URL."
        )
    if formats and max(formats) > schema.FORMAT_VERSION:
        raise newer_format(connection.location, max(formats), schema.FORMAT_VERSION)
    if not formats and not create:
        raise missing_store(f"{connection.location} with the prefix {connection.prefix}")
    present = {re.sub(r"-v\d+$", "", index): found["mappings"] for index, found in mappings.items()}
    for kind, alias in zip(TABLES, aliases, strict=True):
        if alias not in present:
            connection.call(partial(_create_index, connection, kind, settings))
        elif schema.mapping(kind)["properties"].keys() - present[alias]["properties"].keys():
            connection.call(partial(_add_fields, alias, kind))


def _add_fields(alias: str, kind: type[Record], client: Elasticsearch) -> None:
    """Those of a newer leadscrawl, which the strict mapping would reject. A reader needs none."""
    properties = schema.mapping(kind)["properties"]
    client.options(ignore_status=403).indices.put_mapping(index=alias, properties=properties)


def _create_index(
    connection: Connection, kind: type[Record], settings: StoreSettings, client: Elasticsearch
) -> None:
    alias = schema.alias(connection.prefix, kind)
    index = f"{alias}-v{schema.FORMAT_VERSION}"
    tuning = {
        "number_of_shards": settings.shards if kind in _GROWING else 1,
        "auto_expand_replicas": f"0-{settings.replicas}",
        "codec": "best_compression",
    }
    template = {"settings": tuning, "mappings": schema.mapping(kind), "aliases": {alias: {}}}
    # The priority is above that of the servers' own templates.
    client.indices.put_index_template(
        name=alias, index_patterns=[index], template=template, priority=501
    )
    answer = client.options(ignore_status=400).indices.create(index=index)
    error = answer.body.get("error", {})
    if error and error["type"] != "resource_already_exists_exception":  # another process won
        raise StoreError(f"{connection.location} refused the index {index}: {error['reason']}")
