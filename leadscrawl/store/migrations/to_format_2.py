"""From format 1, of leadscrawl 0.1, to format 2."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

from leadscrawl.batches import batched
from leadscrawl.records.base import Record, columns
from leadscrawl.records.matches import MatchVerdict, Pair
from leadscrawl.records.offers import CurrentOffer, Hold, ListedProduct
from leadscrawl.records.readings import Availability, Observation, Offer, Page
from leadscrawl.store.interface import R, Store
from leadscrawl.store.query import In, Is, Where

_BATCH = 500
_FRESH_FOR = timedelta(days=3)  # format 1 does not say how often a site was crawled
_HOLD_REASONS = {
    "vanished": "vanished at once",
    "currency": "changed currency",
    "flood": "are new at once",
}


@dataclass(slots=True, kw_only=True)
class _OldProduct(ListedProduct):
    """With the fields that only format 1 has, so that writing it back keeps them."""

    known_price: Decimal | None = None
    known_currency: str | None = None
    known_availability: Availability | None = None


def migrate(store: Store) -> None:
    _rewrite(store, Offer, [Is("key", "")], _offer)
    _rewrite(store, _OldProduct, [], _product)
    _rewrite(store, Hold, [], _hold)
    _rewrite(store, Pair, [In("state", ["confirmed", "rejected"])], _verdict)
    # Written again, a page is also found by the words of its comments.
    _rewrite(store, Page, [], lambda page: [page] if page.comments else [])


def _rewrite(
    store: Store, kind: type[R], where: Where, upgraded: Callable[[R], Iterable[Record]]
) -> None:
    for batch in batched(store.scan(kind, where), _BATCH):
        records = [record for old in batch for record in upgraded(old)]
        store.put(sorted(records, key=lambda record: record.table))


def _offer(old: Offer) -> Iterator[Record]:
    """What was read and what is believed were one record, and a product had one offer."""
    yield _copy(old, Observation)
    yield replace(old, key=old.product, stale_at=old.fetched_at + _FRESH_FOR)


def _product(old: _OldProduct) -> Iterator[Record]:
    product = replace(old, snapshot=old.offer)
    if old.price is not None:
        product.price_seen_at, product.stale_at = old.last_seen, old.last_seen + _FRESH_FOR
    yield product
    yield _copy(product, CurrentOffer, product=old.id)


def _hold(old: Hold) -> Iterator[Record]:
    reason = f"{old.products} products {_HOLD_REASONS[old.cause]}"
    yield replace(old, reason=reason, widespread=old.cause != "flood")


def _verdict(pair: Pair) -> Iterator[Record]:
    """The user's word on a match was kept in the pair, which is derived."""
    yield MatchVerdict(id=pair.id, one=pair.one, other=pair.other, same=pair.state == "confirmed")


def _copy(source: Record, kind: type[R], **values: Any) -> R:
    shared = columns(kind).keys() & columns(type(source)).keys()
    return kind(**{name: getattr(source, name) for name in shared} | values)
