"""The lowest and highest price over time (D5.4 section 4.1.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from leadscrawl.batches import batched
from leadscrawl.offers.price_ranges import PRICE_FIGURES
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import ListedProduct, PriceRange
from leadscrawl.records.readings import Offer
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.options import Options, paged, period_end, period_start, sorted_rows
from leadscrawl.reports.result import BATCH, Columns, Result, Streamed, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import COUNT, Between, In, Metric, Not, Row, Where

PARTIAL_SHARE = 0.8  # of a shop's most offers in a period; with fewer, its range may be off
_MOMENT = timedelta(microseconds=1)
_PRICED = Between("price")
_RANGE = {"lowest": Metric("min", "price"), "highest": Metric("max", "price")}
_RANGE_COLUMNS: Columns = {"lowest": "money", "highest": "money", "currency": "keyword"}
_PLACE = ("site", "country", "currency")
_SUMMED = {
    "lowest": Metric("min", "lowest"),
    "highest": Metric("max", "highest"),
    "total": Metric("sum", "total"),
    "offers": Metric("sum", "offers"),
}
_SORTABLE = ("site", "name", "price", "currency", "first_seen", "last_seen")


def prices(scope: Scope, options: Options) -> Result:
    """The lowest and highest price in each period."""
    return (_of_products if options.by in ("product", "offer") else _of_groups)(scope, options)


def _of_products(scope: Scope, options: Options) -> Result:
    """Paged by product, so that a page holds whole histories."""
    store, where = scope.store, scope.where(ListedProduct)
    order = options.order(_SORTABLE, "site", "name")
    columns = {
        **columns_of(ListedProduct, "site name"),
        **(columns_of(Offer, "seller variant") if options.by == "offer" else {}),
        **options.period_column(),
        **_RANGE_COLUMNS,
        **columns_of(Offer, "url product"),
    }

    def rows() -> Iterator[Row]:
        listed = store.scan(
            ListedProduct, where, order=order, limit=options.limit, offset=options.offset
        )
        for batch in batched(listed, BATCH):
            known_prices = histories(scope, options, [product.id for product in batch])
            for product in batch:
                known = dict.fromkeys(columns) | picked(product, ("site", "name", "url", "product"))
                # A product that never showed a price still has its row.
                unpriced: list[Row] = [] if scope.filters.picks_offers else [{}]
                yield from (known | point for point in known_prices[product.id] or unpriced)

    total = store.count(ListedProduct, where)
    return Result(columns, Streamed(rows), total, "products", sortable=_SORTABLE)


def histories(scope: Scope, options: Options, products: list[str]) -> dict[str, list[Row]]:
    """Each product's lowest and highest price in each period and currency, oldest first.

    By offer, each seller and variant has a history of its own.
    """
    where = [In("product", products), _PRICED, *scope.during("fetched_at"), *scope.offer_filters()]
    offer = ["seller", "variant"] if options.by == "offer" else []
    by = ["product", *offer, *options.periods("fetched_at"), "currency"]
    found = defaultdict(list)
    for point in scope.store.aggregate(Offer, where, by, _RANGE):
        found[point["product"]].append(point)
    return found


def _of_groups(scope: Scope, options: Options) -> Result:
    places = [] if options.by == "keyword" else [str(options.by)]
    key = [*places, *options.period_column(), "currency"]
    rows, cut_short = [], _cut_short(scope, options)
    for keyword, part in scope.each_keyword():
        groups = defaultdict(list)
        for share in _marked(list(_shares(part, options)), cut_short):
            groups[tuple(share[name] for name in key)].append(share)
        rows += sorted_rows([_joined(same) | {"keyword": keyword} for same in groups.values()], key)
    columns: Columns = {
        **dict.fromkeys(["keyword", *places], "keyword"),
        **options.period_column(),
        **_RANGE_COLUMNS,
        "mean": "money",
        "offers": "integer",
        "partial": "boolean",
    }
    return paged(columns, rows, options)


def _cut_short(scope: Scope, options: Options) -> set[tuple[str, object]]:
    """The sites and periods in which there were crawls, and none went to its end."""
    by = ["site", *options.periods("started_at"), "outcome"]
    rows = list(scope.store.aggregate(Run, scope.during("started_at"), by, COUNT))
    whole = {(row["site"], row.get("period")) for row in rows if row["outcome"] == "finished"}
    return {(row["site"], row.get("period")) for row in rows} - whole


def _marked(shares: list[Row], cut_short: set[tuple[str, object]]) -> Iterator[Row]:
    """A shop that is always too large for its budget has no partial periods."""
    offers: dict[str, Counter[object]] = defaultdict(Counter)
    for share in shares:
        offers[share["site"]][share.get("period")] += share["offers"]
    most = {site: max(counts.values()) for site, counts in offers.items()}
    for share in shares:
        site, period = share["site"], share.get("period")
        few = offers[site][period] < PARTIAL_SHARE * most[site]
        yield share | {"partial": few and (site, period) in cut_short}


def _shares(scope: Scope, options: Options) -> Iterable[Row]:
    """Figures for sets of offers that each lie in one site, country, period and currency."""
    filters = scope.filters
    if filters.keywords or filters.products or any(tag.url for tag in scope.tags):
        return _shares_of_products(scope, options)
    if filters.picks_offers:
        return _shares_of_offers(scope, options)
    # Only whole hours are summed up.
    start = filters.since and period_end(period_start(filters.since - _MOMENT, "hour"), "hour")
    end = filters.until and period_start(filters.until, "hour")
    summed = set(scope.values(PriceRange, "run", []))
    if not summed or (start and end and start >= end):
        return _shares_of_offers(scope, options)
    shares = list(_shares_of_hours(scope.changed(since=start, until=end), options, summed))
    if start != filters.since:
        shares += _shares_of_offers(scope.changed(until=start), options)
    if end != filters.until:
        shares += _shares_of_offers(scope.changed(since=end), options)
    return shares


def _shares_of_offers(scope: Scope, options: Options, also: Where = ()) -> Iterator[Row]:
    by = [*_PLACE, *options.periods("fetched_at")]
    return scope.store.aggregate(Offer, [*scope.where(Offer), _PRICED, *also], by, PRICE_FIGURES)


def _shares_of_hours(scope: Scope, options: Options, summed: set[str]) -> Iterator[Row]:
    by = [*_PLACE, *options.periods("time")]
    yield from scope.store.aggregate(PriceRange, scope.where(PriceRange), by, _SUMMED)
    # Said so that SQLite finds these offers by their run, and not by their site or time.
    narrowing = [Not(Not(condition)) for condition in scope.where(Offer)]
    others = In("run", set(scope.values(Run, "id", [])) - summed)
    yield from _shares_of_offers(replace(scope, filters=Filters()), options, [others, *narrowing])


def _shares_of_products(scope: Scope, options: Options) -> Iterator[Row]:
    shops = defaultdict(list)
    for row in scope.store.aggregate(
        ListedProduct, scope.where(ListedProduct), ["site", "country", "id"], COUNT
    ):
        shops[row["site"], row["country"]].append(row["id"])
    by = [*options.periods("fetched_at"), "currency"]
    narrowing = [_PRICED, *scope.during("fetched_at"), *scope.offer_filters()]
    for (site, country), products in shops.items():
        where = [In("product", products), *narrowing]
        for share in scope.store.aggregate(Offer, where, by, PRICE_FIGURES):
            yield share | {"site": site, "country": country}


def _joined(shares: list[Row]) -> Row:
    offers = sum(share["offers"] for share in shares)
    return shares[0] | {
        "lowest": min(share["lowest"] for share in shares),
        "highest": max(share["highest"] for share in shares),
        "mean": round(sum(share["total"] for share in shares) / offers, 2),
        "offers": offers,
        "partial": any(share["partial"] for share in shares),
    }
