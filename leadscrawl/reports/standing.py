"""Products and offers as they stood at a moment, and whether their prices could be believed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, TypeVar

from leadscrawl.batches import batched
from leadscrawl.records.offers import Change, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.reports.result import BATCH
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Condition, In, Is

S = TypeVar("S", ListedProduct, CurrentOffer)

# History is read backwards in growing steps, so that a past day costs the same in any month.
_LOOKING_BACK = (*(timedelta(days=days) for days in (1, 3, 8, 32)), None)


def price_status(
    one: ListedProduct | CurrentOffer, moment: datetime
) -> Literal["doubted", "stale"] | None:
    """Why its price may not count as that moment's, or None."""
    return "doubted" if one.doubt else "stale" if is_stale(one, moment) else None


def is_stale(one: ListedProduct | CurrentOffer | Offer, moment: datetime) -> bool:
    """Whether its shop had by then failed for too long to confirm its price."""
    return one.stale_at is not None and one.stale_at <= moment


def believed_price(one: ListedProduct | CurrentOffer, moment: datetime) -> Decimal | None:
    """The only price that may be a lowest one or an undercut."""
    return None if price_status(one, moment) else one.price


def offers_at(scope: Scope, products: Iterable[str]) -> dict[str, list[CurrentOffer]]:
    """The offers that were listed at the scope's end, by product, each main one first."""
    found: dict[str, list[CurrentOffer]] = defaultdict(list)
    for offer in as_they_stood(scope, scan_among(scope.store, CurrentOffer, "product", products)):
        if not offer.gone:
            found[offer.product].append(offer)
    return {product: sorted(offers, key=offer_order) for product, offers in found.items()}


def offer_order(offer: CurrentOffer) -> tuple[object, ...]:
    """Sorts a product's offers: the main one, the shop's own, then each seller's, by price."""
    return not offer.main, offer.seller or "", offer.price or 0, offer.variant or "", offer.id


def as_they_stood(scope: Scope, records: Iterable[S]) -> Iterator[S]:
    """Each with its price, stock, doubt and `gone` as of the scope's end, in the order given.

    Those that were first seen later are left out.
    """
    until = scope.filters.until
    if until is None:
        yield from records
        return
    for batch in batched((one for one in records if one.first_seen < until), BATCH):
        moved_on = [one for one in batch if one.last_seen >= until or one.doubt]
        sightings = _sightings(scope.store, moved_on, until)
        losses = _losses(scope.store, batch)
        for one in batch:
            then = _rewound(one, sightings[one.id]) if sightings[one.id] else one
            if then.last_seen < until:
                later = [time for time in losses[one.id] if time >= then.last_seen]
                # Without an event, it has been gone since it was last seen.
                silently = one.gone and one.last_seen < until
                yield replace(then, gone=min(later) < until if later else silently)


def _product(one: ListedProduct | CurrentOffer) -> str:
    return one.product if isinstance(one, CurrentOffer) else one.id


def _sightings(store: Store, records: Sequence[S], until: datetime) -> dict[str, list[Offer]]:
    """The offers of each before that moment, newest first, back to one that is not doubted."""
    found: dict[str, list[Offer]] = defaultdict(list)
    wanted = {one.id: _product(one) for one in records}
    end = until
    of_products = bool(records) and isinstance(records[0], ListedProduct)
    for span in _LOOKING_BACK:
        if not wanted:
            break
        start: datetime | None = until - span if span else None
        where: list[Condition] = [
            In("product", set(wanted.values())),
            Between("fetched_at", start, end),
        ]
        offers = store.scan(Offer, [*where, Is("main", True)] if of_products else where)
        for offer in sorted(offers, key=lambda one: (one.fetched_at, one.id), reverse=True):
            if (id := offer.product if of_products else offer.key) in wanted:
                found[id].append(offer)
                if not offer.doubt:
                    del wanted[id]
        end = start or end
    return found


def _rewound(one: S, sightings: list[Offer]) -> S:
    newest = sightings[0]
    priced = next((offer for offer in sightings if offer.price is not None), newest)
    stock = next((offer.availability for offer in sightings if offer.availability), None)
    then = replace(
        one,
        url=newest.url,
        last_seen=newest.fetched_at,
        offer=newest.id,
        doubt=newest.doubt,
        availability=stock,
        price=priced.price,
        regular_price=priced.regular_price,
        currency=priced.currency,
        snapshot=priced.snapshot,
        price_seen_at=priced.fetched_at if priced.price is not None else None,
        stale_at=priced.stale_at if priced.price is not None else None,
    )
    if isinstance(then, CurrentOffer):
        return replace(then, main=newest.main, doubted_price=newest.doubted_price)
    return then


def _losses(store: Store, records: Sequence[S]) -> dict[str, list[datetime]]:
    """When each disappeared, alone or with its whole product."""
    times: dict[tuple[str, str | None], list[datetime]] = defaultdict(list)
    products = In("product", {_product(one) for one in records})
    for change in store.scan(Change, [products, Is("change", "disappeared")]):
        times[change.product, change.key].append(change.time)
    return {
        one.id: times[_product(one), None]
        + (times[one.product, one.id] if isinstance(one, CurrentOffer) else [])
        for one in records
    }
