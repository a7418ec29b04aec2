"""Where each of the user's products stands in the shops, and how each shop treats the range."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import geometric_mean

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import has_catalogue
from leadscrawl.records.base import Record, columns
from leadscrawl.records.catalogue import Position, ShopPosition
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.judged_offers import (
    BELOW,
    UNSURE,
    ComparedProduct,
    Comparison,
    JudgedOffer,
    by_site,
    percent_over,
)
from leadscrawl.reports.options import Options, paged
from leadscrawl.reports.result import Columns, Result, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, In, Metric

logger = logging.getLogger(__name__)

WEEK = timedelta(days=7)

_Judged = Sequence[tuple[ComparedProduct, list[JudgedOffer]]]
_PRODUCT_COLUMNS = {n: t for n, t in columns(Position).items() if n not in ("id", "time", "own")}
_SHOP_COLUMNS = {n: t for n, t in columns(ShopPosition).items() if n not in ("id", "time")}


def position(scope: Scope, options: Options) -> Result:
    """A row for each product of the catalogue, the deepest undercut first, or for each shop."""
    comparison = Comparison(scope, options)
    judged = list(comparison.judged(comparison.of_catalogue()))
    if options.by in ("site", "shop"):
        rows = [picked(shop, _SHOP_COLUMNS) for shop in _shop_positions(comparison, judged)]
        notes = _notes(comparison, judged)
        return replace(
            paged(_SHOP_COLUMNS, rows, options, "-below", "site", notes=notes), unit="shops"
        )
    if only := options.only:
        judged = [one for one in judged if _has(one[1], only)]
    own = _own_columns(comparison)
    rows = [
        picked(found, _PRODUCT_COLUMNS)
        | {name: (product.row.own or {}).get(heading) for name, heading in own.items()}
        | {"match": product.id}
        for found, (product, _) in zip(_positions(comparison, judged), judged, strict=True)
        if product.row
    ]
    shown: Columns = {**_PRODUCT_COLUMNS, "match": "keyword", **dict.fromkeys(own, "keyword")}
    result = paged(shown, rows, options, "gap_percent", "name", notes=_notes(comparison, judged))
    return replace(result, unit="products", headings={name: name for name in own})


def store_positions(store: Store, config: Config) -> None:
    """Rewrite the tables that SQL and Kibana read. A catalogue that is unfit leaves them empty."""
    written: list[Record] = []
    try:
        if has_catalogue(store, config):
            comparison = Comparison(Scope(store, Filters(), config), Options())
            judged = list(comparison.judged(comparison.of_catalogue()))
            written = [*_positions(comparison, judged), *_shop_positions(comparison, judged)]
    except InputError as error:
        logger.warning("Your products' positions were not worked out. %s", error)
    old: list[Record] = [*store.scan(Position), *store.scan(ShopPosition)]
    store.put(written, deleting=[(type(record), record.id) for record in old])


def _has(offers: list[JudgedOffer], only: str) -> bool:
    return not offers if only == "missing" else any(one.has(only) for one in offers)


def _own_columns(comparison: Comparison) -> dict[str, str]:
    """The user's other headings, by their names in the report."""
    rows = comparison.catalogue.products if comparison.catalogue else []
    used = {heading for row in rows for heading in row.own or ()}
    kept = comparison.catalogue.reading.columns if comparison.catalogue else {}
    taken = {*_PRODUCT_COLUMNS, "match"}
    return {f"{h} (yours)" if h.lower() in taken else h: h for h in kept if h in used}


def _notes(comparison: Comparison, judged: _Judged) -> list[str]:
    statuses = Counter(one.status for _, offers in judged for one in offers)
    notes = comparison.notes()
    if uncounted := statuses["stale"] + statuses["doubted"]:
        notes.append(f"Stale or doubted prices are left out: {uncounted:,}.")
    if unsure := statuses[UNSURE]:
        notes.append(
            f"Listings that may be yours are left out: {unsure:,}. See 'leadscrawl matches list'."
        )
    return notes


def _positions(comparison: Comparison, judged: _Judged) -> list[Position]:
    scope = comparison.scope
    then = scope.changed(since=None, until=scope.moment - WEEK)
    earlier = {p.id: offers for p, offers in comparison.judged(comparison.of_catalogue(then), then)}
    since = _undercutting_since(scope, [one for _, offers in judged for one in offers])
    positions = []
    for product, offers in judged:
        found = _position(comparison, product, offers)
        found.below_since = min(
            (since[o.offer.id] for o in offers if o.status == BELOW), default=None
        )
        if old := _cheapest(comparison, earlier.get(product.id, ()), found.currency, then):
            found.last_week = old[0]
            if found.price:
                found.week_change = found.price - old[0]
                found.week_change_percent = percent_over(found.price, old[0])
        positions.append(found)
    return positions


def _position(
    comparison: Comparison, product: ComparedProduct, offers: list[JudgedOffer]
) -> Position:
    assert product.row
    assert comparison.catalogue
    row, shops = product.row, by_site(offers).values()
    found = Position(
        id=row.id,
        time=comparison.scope.moment,
        name=product.name or row.key,
        own=[f"{heading}={text}" for heading, text in (row.own or {}).items()],
        shops_listing=len(shops),
        shops_in_stock=sum(_has(own, "in_stock") for own in shops),
        shops_below=sum(_has(own, "below") for own in shops),
        **picked(row, ("key", "brand", "sku", "gtin")),
    )
    # Without rates, prices are given in the currency in which the most of them can be.
    stated = Counter(one.offer.currency for one in offers if one.price).most_common()
    own_units = [unit for _, unit, _ in comparison.catalogue.prices(row)]
    units = list(filter(None, (comparison.currency, *own_units, *(unit for unit, _ in stated))))
    for unit in units:
        if cheapest := _cheapest(comparison, offers, unit, comparison.scope):
            price, one = cheapest
            shown = (
                "site",
                "country",
                "seller",
                "variant",
                "price_seen_at",
                "url",
                "product",
                "snapshot",
            )
            found = replace(found, price=price, currency=unit, **picked(one.offer, shown))
            found.shop_price, found.shop_currency = one.price, one.offer.currency
            if one.price and one.reference:
                found.reference = comparison.convert(one.reference, one.offer.currency, unit)
                found.gap = price - (found.reference or 0)
                found.gap_percent = percent_over(one.price, one.reference)
            return found
    for unit in units:
        if reference := comparison.catalogue.reference(row, unit, None, found.time):
            return replace(found, reference=reference, currency=unit)
    return found


def _cheapest(
    comparison: Comparison, offers: Iterable[JudgedOffer], currency: str | None, scope: Scope
) -> tuple[Decimal, JudgedOffer] | None:
    """Among those whose price counts and can be given in the currency."""
    priced = ((comparison.convert(o.price, o.offer.currency, currency, scope), o) for o in offers)
    known = [(price, one) for price, one in priced if price]
    return min(known, key=lambda pair: (pair[0], pair[1].offer.site), default=None)


def _undercutting_since(scope: Scope, offers: list[JudgedOffer]) -> dict[str, datetime]:
    """By offer: since when it has been on sale below today's reference without a break."""
    below = [one for one in offers if one.status == BELOW]
    kinds = In("change", ("price_changed", "restocked", "reappeared"))
    before = [kinds, Between("time", None, scope.filters.until)]
    changes: dict[str, list[Change]] = defaultdict(list)
    for change in scan_among(
        scope.store, Change, "product", (o.offer.product for o in below), before
    ):
        changes[change.product].append(change)
    since = {}
    for one in below:
        offer = one.offer
        starts = (
            change.time
            for change in changes[offer.product]
            if change.key == offer.id
            or (change.key is None and (offer.main or change.change == "reappeared"))
            if change.change != "price_changed" or (change.old_price or 0) >= (one.reference or 0)
        )
        since[offer.id] = max([offer.first_seen, *starts])
    return since


def _shop_positions(comparison: Comparison, judged: _Judged) -> list[ShopPosition]:
    scope = comparison.scope
    ranges: dict[str, list[list[JudgedOffer]]] = {site: [] for site in comparison.shops}
    for _, offers in judged:
        for site, own in by_site(offers).items():
            ranges.setdefault(site, []).append(own)
    seen = {"last_seen": Metric("max", "last_seen")}
    rows = scope.store.aggregate(ListedProduct, comparison.anywhere.listed(), ["site"], seen)
    last_seen = {row["site"]: row["last_seen"] for row in rows if row["last_seen"] <= scope.moment}
    shops = []
    for site, listed in ranges.items():
        shop = ShopPosition(id=site, time=scope.moment, site=site, products=len(judged))
        for name in ("listed", "in_stock", "below"):
            setattr(shop, name, count := sum(_has(own, name) for own in listed))
            setattr(shop, f"{name}_percent", round(100 * count / max(len(judged), 1), 2))
        ratios = [[o.price / o.reference for o in own if o.price and o.reference] for own in listed]
        if lowest := [float(min(own)) for own in ratios if own]:
            shop.price_index = round(100 * geometric_mean(lowest), 1)
        shop.stale = sum(_has(own, "stale") for own in listed)
        newest = max((one.offer.last_seen for own in listed for one in own), default=None)
        shop.last_seen = last_seen.get(site, newest)
        shops.append(shop)
    return shops
