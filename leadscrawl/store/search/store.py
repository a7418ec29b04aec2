"""The store interface over a search server."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from elasticsearch import Elasticsearch

from leadscrawl.batches import batched
from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import StoreError
from leadscrawl.records import TABLES
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.facts import Body
from leadscrawl.records.readings import Page
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.interface import FORMAT_VERSION, Key, R, Store
from leadscrawl.store.query import Group, Is, Metric, Row, Where
from leadscrawl.store.search import aggregation, filling, indices, schema
from leadscrawl.store.search.connection import AwayError, Connection
from leadscrawl.store.search.delivery import Delivery
from leadscrawl.store.search.query import ids_in, query, sort
from leadscrawl.store.search.spool import Spool, default_folder
from leadscrawl.store.search.unseen import Unseen

T = TypeVar("T")

PAGE_HITS = 1000
_PAGE_HITS_OF_LARGE: dict[type[Record], int] = {Body: 20, ModelVersion: 20, Page: 200}
_RESULT_WINDOW = 10_000  # how far the servers let a request skip ahead


class SearchStore(Store):
    def __init__(self, settings: StoreSettings, *, create: bool = True) -> None:
        self._connection = Connection(settings)
        self.location, self.prefix = self._connection.location, self._connection.prefix
        self._format = indices.prepare(self._connection, settings, create=create)
        folder = Path(settings.spool).absolute() if settings.spool else default_folder()
        self._delivery = Delivery(
            self._connection, Spool(folder / record_id(self.location, self.prefix))
        )
        self._unseen = {kind.table: Unseen(kind) for kind in TABLES}

    def put(self, records: Iterable[Record], *, deleting: Iterable[Key] = ()) -> None:
        listed = list(records)
        doomed = set(deleting) - {(type(record), record.id) for record in listed}
        self._delivery.send(
            ((self._alias(type(record)), schema.to_document(record)) for record in listed),
            sorted((self._alias(kind), id) for kind, id in doomed),
        )
        for kind in {kind for kind, _ in doomed}:
            self._unseen[kind.table].add(None)
        for record in listed:
            self._unseen[record.table].add(record)

    def get(self, kind: type[R], id: str) -> R | None:
        return next(self.scan(kind, [Is("id", id)]), None)

    def without_waiting(self) -> AbstractContextManager[None]:
        return self._connection.without_waiting()

    def create(self, record: Record) -> bool:
        return self._write_if(record, op_type="create")

    def swap(self, old: R, new: R) -> bool:
        kind = type(old)
        expected = schema.from_document(kind, schema.to_document(old))
        for hit in self._by_ids(kind, [old.id]):
            if schema.from_document(kind, hit["_source"]) == expected:
                return self._write_if(
                    new, if_seq_no=hit["_seq_no"], if_primary_term=hit["_primary_term"]
                )
        return False

    def scan(
        self,
        kind: type[R],
        where: Where = (),
        *,
        order: Sequence[str] = (),
        limit: int | None = None,
        offset: int = 0,
    ) -> Iterator[R]:
        ids = None if order else ids_in(where)
        # The server skips what it may; the rest of the offset is paged through.
        skipped = 0 if ids is not None else min(offset, _RESULT_WINDOW - PAGE_HITS)
        end = None if limit is None else offset - skipped + limit
        hits = (
            self._hits(kind, where, order, skipped, end) if ids is None else self._by_ids(kind, ids)
        )
        return (
            schema.from_document(kind, h["_source"]) for h in islice(hits, offset - skipped, end)
        )

    def delete(self, kind: type[Record], where: Where) -> int:
        def request(client: Elasticsearch) -> int:
            answer = client.delete_by_query(
                index=self._alias(kind), query=query(kind, where), conflicts="proceed"
            )
            if answer["failures"] or answer["timed_out"]:
                raise AwayError(f"The store {self.location} could not delete all that it should.")
            return int(answer["deleted"])

        # A version that was replaced or deleted meanwhile is a conflict, and is left alone.
        if self._unseen[kind.table].may_match(where):
            self._refresh(kind)
        if deleted := self._call(request):
            self._unseen[kind.table].add(None)
        return deleted

    def aggregate(
        self, kind: type[Record], where: Where, by: Sequence[Group], metrics: Mapping[str, Metric]
    ) -> Iterator[Row]:
        def search(aggregations: dict[str, Any]) -> Any:
            return self._search(kind, where, size=0, aggs=aggregations)["aggregations"]

        self._refresh(kind)
        return aggregation.aggregate(search, kind, by, metrics)

    def release_space(self) -> None:
        self._refresh(Body)
        # A user who may not ask for it gets the room when the server next merges by itself.
        self._call(
            lambda client: client.options(ignore_status=(400, 403, 410)).indices.forcemerge(
                index=self._alias(Body), only_expunge_deletes=True, wait_for_completion=False
            )
        )

    def format(self) -> int:
        if self._format < FORMAT_VERSION:  # another process may have upgraded it since
            self._format = indices.stored_format(self._connection)
        return self._format

    def set_format(self, version: int) -> None:
        self._delivery.flush()
        self._delivery.raise_if_rejected()
        for kind in TABLES:
            self._refresh(kind)
        indices.stamp_format(self._connection, version)

    def fill_defaults(self) -> None:
        self._delivery.flush()
        for kind in TABLES:
            filling.fill_defaults(self._connection, kind)

    def close(self) -> None:
        try:
            self._delivery.close()
            # So that the next command, wherever it runs, sees these writes at once.
            unseen = {self._alias(kind): self._unseen[kind.table] for kind in TABLES}
            if aliases := [alias for alias, writes in unseen.items() if writes.own and writes.any]:
                with suppress(StoreError):
                    self._connection.call(lambda client: client.indices.refresh(index=aliases), 0)
        finally:
            self._connection.client.close()

    def _alias(self, kind: type[Record]) -> str:
        return schema.alias(self.prefix, kind)

    def _call(self, request: Callable[[Elasticsearch], T]) -> T:
        self._delivery.flush()
        return self._connection.call(request)

    def _refresh(self, kind: type[Record]) -> None:
        def request(client: Elasticsearch) -> None:
            # A user who may only read may not refresh, and has written nothing.
            refused = () if self._unseen[kind.table].own else (403,)
            client.options(ignore_status=refused).indices.refresh(index=self._alias(kind))

        self._unseen[kind.table].show(lambda: self._call(request))

    def _write_if(self, record: Record, **condition: Any) -> bool:
        answer = self._call(
            lambda client: client.options(ignore_status=409).index(
                index=self._alias(type(record)),
                id=record.id,
                document=schema.to_document(record),
                require_alias=True,
                **condition,
            )
        )
        self._unseen[record.table].add(record)
        return answer.meta.status != 409

    def _by_ids(self, kind: type[Record], ids: list[str]) -> Iterator[dict[str, Any]]:
        def request(batch: list[str], client: Elasticsearch) -> list[dict[str, Any]]:
            found: list[dict[str, Any]] = client.mget(
                index=self._alias(kind), ids=batch, source_excludes=[schema.TERMS_FIELD]
            )["docs"]
            if error := next((hit["error"] for hit in found if "error" in hit), None):
                raise AwayError(f"The store {self.location} cannot be read ({error['type']}).")
            return [hit for hit in found if hit["found"]]

        # The server takes an empty id for a fault of its own.
        for batch in batched(filter(None, ids), _PAGE_HITS_OF_LARGE.get(kind, PAGE_HITS)):
            yield from self._call(partial(request, batch))

    def _hits(
        self, kind: type[Record], where: Where, order: Sequence[str], skipped: int, end: int | None
    ) -> Iterator[dict[str, Any]]:
        """Paged by `search_after`, which needs no state on the server and so survives a restart."""
        self._refresh(kind)
        size = min(_PAGE_HITS_OF_LARGE.get(kind, PAGE_HITS), end or PAGE_HITS)
        position: dict[str, Any] = {"from_": skipped}
        while True:
            answer = self._search(
                kind,
                where,
                size=size,
                sort=sort(order),
                # Counting turns off a shortcut by which OpenSearch 3.5 misorders money.
                track_total_hits=bool(order),
                source_excludes=[schema.TERMS_FIELD],
                **position,
            )
            hits = answer["hits"]["hits"]
            yield from hits
            if len(hits) < size:
                return
            position = {"search_after": hits[-1]["sort"]}

    def _search(self, kind: type[Record], where: Where, **request: Any) -> Any:
        return self._call(
            lambda client: client.search(
                index=self._alias(kind),
                query=query(kind, where),
                allow_partial_search_results=False,
                **request,
            )
        )
