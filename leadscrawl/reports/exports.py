"""Stored records with all their fields, streamed in an order that is the same on any store."""

from collections.abc import Iterable, Iterator
from typing import Any

from leadscrawl.batches import batched
from leadscrawl.records.base import Record, columns
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Link, Observation, Offer, Page
from leadscrawl.reports.filters import choice
from leadscrawl.reports.result import BATCH, Result, Streamed, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import as_they_stood, is_stale
from leadscrawl.store.interface import Store
from leadscrawl.store.query import In, Row

# Each order follows an index, so that the first row comes at once.
EXPORTS: dict[str, tuple[type[Record], tuple[str, ...]]] = {
    "pages": (Page, ("site", "fetched_at")),
    "offers": (Offer, ("fetched_at",)),
    "observations": (Observation, ("run",)),
    "current-offers": (CurrentOffer, ("product",)),
    "mentions": (Mention, ("keyword", "time")),
    "changes": (Change, ("time",)),
    "links": (Link, ("url", "target")),
    "products": (ListedProduct, ("url",)),
}
# What the derivation of changes notes for itself.
_WORKING = ("addresses", "misses", "missing_since", "held", "memory", "setup", "picture")
_STATES = (ListedProduct, CurrentOffer)


def export(scope: Scope, what: str, limit: int | None = None, offset: int = 0) -> Result:
    """The records of one of `EXPORTS`. Products and current offers are as of the scope's end."""
    kind, order = EXPORTS[choice(what, "export named", EXPORTS)]
    where = scope.where(kind, everything=True)
    shown = {
        name: type_
        for name, type_ in columns(kind).items()
        if name not in _WORKING and not name.startswith("known_")
    }

    def rows() -> Iterator[Row]:
        records: Any = scope.store.scan(kind, where, order=order, limit=limit, offset=offset)
        if kind in _STATES:
            stood: Iterator[Any] = as_they_stood(scope, records)
            return (picked(one, shown) | {"stale": is_stale(one, scope.moment)} for one in stood)
        found = (picked(record, shown) for record in records)
        return _with_fields(scope.store, found) if kind is Offer else found

    described = dict(shown)
    if kind is Offer:
        described["fields"] = "json"
    elif kind in _STATES:
        described["stale"] = "boolean"
    title = what.replace("-", " ").capitalize()
    return Result(described, Streamed(rows), unit=what, title=title, config=scope.config)


def _with_fields(store: Store, offers: Iterable[Row]) -> Iterator[Row]:
    """The wrapper's fields are kept once, with the page's version, and not with each offer."""
    for batch in batched(offers, BATCH):
        versions = {offer["page"] for offer in batch if offer["page"]}
        fields = {page.id: page.fields for page in store.scan(Page, [In("id", versions)])}
        for offer in batch:
            yield offer | {"fields": fields.get(offer["page"]) or []}
