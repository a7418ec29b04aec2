"""Stored records with all their fields, streamed in an order that is the same on any store."""

from collections.abc import Iterable, Iterator

from leadscrawl.batches import batched
from leadscrawl.records.base import Record, columns
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Link, Offer, Page
from leadscrawl.reports.filters import choice
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Row

# Each order follows an index, so that the first row comes at once.
EXPORTS: dict[str, tuple[type[Record], tuple[str, ...]]] = {
    "pages": (Page, ("site", "fetched_at")),
    "offers": (Offer, ("fetched_at",)),
    "mentions": (Mention, ("keyword", "time")),
    "changes": (Change, ("time",)),
    "links": (Link, ("url", "target")),
    "products": (ListedProduct, ("url",)),
}
# What the derivation of changes notes for itself on a product.
_WORKING = ("addresses", "misses", "known_price", "known_currency", "known_availability")


def export(scope: Scope, what: str, limit: int | None = None, offset: int = 0) -> Result:
    kind, order = EXPORTS[choice(what, "export named", EXPORTS)]
    where = scope.where(kind, everything=True)
    shown = {name: type_ for name, type_ in columns(kind).items() if name not in _WORKING}

    def rows() -> Iterator[Row]:
        records = scope.store.scan(kind, where, order=order, limit=limit, offset=offset)
        found = (picked(record, shown) for record in records)
        return _with_fields(scope.store, found) if kind is Offer else found

    described: Columns = {**shown, "fields": "json"} if kind is Offer else shown
    return Result(
        described, Streamed(rows), unit=what, title=what.capitalize(), config=scope.config
    )


def _with_fields(store: Store, offers: Iterable[Row]) -> Iterator[Row]:
    """The wrapper's fields are kept once, with the page's version, and not with each offer."""
    for batch in batched(offers, BATCH):
        versions = {offer["page"] for offer in batch if offer["page"]}
        fields = {page.id: page.fields for page in store.scan(Page, [In("id", versions)])}
        for offer in batch:
            yield offer | {"fields": fields.get(offer["page"]) or []}
