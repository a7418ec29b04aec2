"""The same product in several shops, and against the user's reference price."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

from leadscrawl.matching.variants import variant_classes
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.reports.judged_offers import (
    MISSING,
    SOLD_OUT,
    UNSURE,
    ComparedProduct,
    Comparison,
    JudgedOffer,
    percent_over,
)
from leadscrawl.reports.options import Options, sorted_rows
from leadscrawl.reports.result import Columns, Result, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import is_stale
from leadscrawl.store.query import COUNT, Between, In, Row

MAX_LABELS = 4  # of the variants on one line; more are only counted

_SORTABLE = ("name", "shops")
_OF_OFFER = (
    *("site", "country", "seller", "variant", "price", "currency", "availability"),
    *("price_seen_at", "doubt", "url", "product", "snapshot"),
)
_COLUMNS: Columns = {
    "key": "keyword",
    **columns_of(CurrentOffer, "name site country seller variant"),
    "variants": "integer",
    **columns_of(CurrentOffer, "price currency"),
    "converted": "money",
    "converted_to": "keyword",
    "over_lowest": "float",
    "reference": "money",
    "gap": "money",
    "over_reference": "float",
    "status": "keyword",
    **columns_of(CurrentOffer, "availability price_seen_at"),
    "stale": "boolean",
    **columns_of(CurrentOffer, "doubt sku gtin url product"),
    "match": "keyword",
    "snapshot": "keyword",
}
_MATRIX: Columns = {
    **{name: _COLUMNS[name] for name in ("key", "name", "currency")},
    **{name: _COLUMNS[name] for name in ("reference", "gap", "over_reference", "status")},
    "not_stocked_at": "keyword",
    "match": "keyword",
}


def compare(scope: Scope, options: Options) -> Result:
    """Paged by product. Percentages compare only prices that are, or convert to, one currency."""
    comparison = Comparison(scope, options)
    if options.only in ("below", "missing", "unsure") and not comparison.catalogue:
        raise comparison.no_catalogue()
    found = comparison.of_catalogue() if comparison.catalogue else _in_several_markets(comparison)
    keyed = [{"name": p.name, "shops": len({*p.listings.values()}), "product": p} for p in found]
    products = [row["product"] for row in sorted_rows(keyed, options.order(_SORTABLE, "name"))]
    if options.only:
        flagged = [rows for rows in _rows(comparison, products, options) if rows]
        total, shown = len(flagged), options.page(flagged)
    else:
        total, shown = len(products), list(_rows(comparison, options.page(products), options))
    rows = [row for of_product in shown for row in of_product]
    result = Result(_COLUMNS, rows, total, "products", _notes(comparison, rows), _SORTABLE)
    return _as_matrix(result, shown, comparison) if options.by == "product" else result


def _in_several_markets(comparison: Comparison) -> list[ComparedProduct]:
    scope, where = comparison.scope, [*comparison.anywhere.listed(), Between("match")]
    if scope.filters.products:  # also one that its own shop no longer lists
        where.append(In("match", scope.values(ListedProduct, "match", scope.where(ListedProduct))))
    elif scope.filters.keywords:
        where.append(In("match", scope.values(ListedProduct, "match", scope.listed())))
    rows = scope.store.aggregate(ListedProduct, where, ["match", "site", "name", "id"], COUNT)
    groups = (list(listings) for _, listings in groupby(rows, itemgetter("match")))
    return [
        ComparedProduct(same[0]["match"], same[0]["name"], None, {r["id"]: r["site"] for r in same})
        for same in groups
        if len(same) > 1 or (scope.filters.products and same[0]["id"] not in scope.filters.products)
    ]


def _rows(
    comparison: Comparison, products: list[ComparedProduct], options: Options
) -> Iterator[list[Row]]:
    for product, offers in comparison.judged(products):
        blank = dict.fromkeys(_COLUMNS) | {"name": product.name, "match": product.id}
        if product.row:
            blank |= picked(product.row, ("key", "sku", "gtin"))
        rows = [blank | _of_offer(comparison, one, bool(product.row)) for one in offers]
        _set_over_lowest(rows, offers, one_variant=bool(product.row and product.row.gtin))
        rows = [
            r
            for r, one in zip(rows, offers, strict=True)
            if not options.only or one.has(options.only)
        ]
        rows = rows if options.variants else _collapsed(rows)
        rows = sorted_rows(rows, ["over_lowest", "site", "country", "price", "seller", "url"])
        if product.row and comparison.catalogue and options.only in (None, "missing"):
            lacking = sorted({*comparison.shops} - {one.offer.site for one in offers})
            amount, unit, _ = next(iter(comparison.catalogue.prices(product.row)), (None,) * 3)
            blank |= {"status": MISSING, "reference": amount, "currency": unit}
            rows += [blank | {"site": site} for site in lacking]
        yield rows


def _of_offer(comparison: Comparison, one: JudgedOffer, has_own_codes: bool) -> Row:
    offer = one.offer
    row = picked(offer, _OF_OFFER if has_own_codes else (*_OF_OFFER, "sku", "gtin"))
    row |= {
        "status": one.status,
        "reference": one.reference,
        "variants": 1 if offer.variant else None,
    }
    row["stale"] = is_stale(offer, comparison.scope.moment)
    if converted := comparison.convert(offer.price, offer.currency, comparison.currency):
        row |= {"converted": converted, "converted_to": comparison.currency}
    if one.price and one.reference:
        row["gap"] = one.price - one.reference
        row["over_reference"] = percent_over(one.price, one.reference)
    return row


def _set_over_lowest(rows: list[Row], offers: list[JudgedOffer], *, one_variant: bool) -> None:
    """Each variant is compared with the same variant, and only where another offer has it."""
    classes = [None] * len(offers) if one_variant else variant_classes([o.offer for o in offers])
    alike = defaultdict(list)
    for row, one, variant in zip(rows, offers, classes, strict=True):
        if one.price and row["currency"]:
            alike[row["converted_to"] or row["currency"], variant].append(row)
    for comparable in alike.values():
        lowest = min(map(_amount, comparable))
        for row in comparable if len(comparable) > 1 else ():
            row["over_lowest"] = percent_over(_amount(row), lowest)


def _collapsed(rows: list[Row]) -> list[Row]:
    """One line for a seller's variants that are alike in price and status."""
    alike = defaultdict(list)
    for row in rows:
        alike[itemgetter("product", "seller", "price", "currency", "status")(row)].append(row)
    lines = []
    for same in alike.values():
        line = sorted_rows(same, ["-over_lowest"])[0]
        if len(same) > 1:
            labels = [row["variant"] for row in same if row["variant"]]
            named = ", ".join(labels) if len(labels) <= MAX_LABELS else None
            codes = {name: None for name in ("sku", "gtin") if len({r[name] for r in same}) > 1}
            line = line | codes | {"variant": named or None, "variants": len(same)}
        lines.append(line)
    return lines


def _notes(comparison: Comparison, rows: list[Row]) -> list[str]:
    notes, statuses = comparison.notes(), {row["status"] for row in rows}
    if not comparison.currency and len({row["currency"] for row in rows if row["price"]}) > 1:
        notes.append("Prices in unlike currencies are not compared: give a currency and rates.")
    if UNSURE in statuses:
        notes.append(
            f"A '{UNSURE}' is not counted until you confirm it: 'leadscrawl matches list'."
        )
    if MISSING in statuses:
        notes.append(f"'{MISSING}' means that it was not found among the crawled products.")
    return notes


def _amount(row: Row) -> Decimal:
    amount: Decimal = row["converted"] or row["price"]
    return amount


def _as_matrix(result: Result, products: list[list[Row]], comparison: Comparison) -> Result:
    """A column for each shop, with its lowest price; a row for each product and currency.

    The reference, gap and status are those of the offer that is lowest against its reference.
    """
    # A site such as "name" has no dot, and must not take another column's place.
    shops = {row["site"]: row["site"] + "." * (row["site"] in _MATRIX) for row in result}
    own, last = list(_MATRIX.items())[:3], list(_MATRIX.items())[3:]
    columns: Columns = dict([*own, *((shop, "money") for shop in sorted(shops.values())), *last])
    lines = []
    for rows in filter(None, products):
        lacking = ", ".join(row["site"] for row in rows if row["status"] == MISSING) or None
        counted = [
            r
            for r in rows
            if r["price"] and r["status"] not in (UNSURE, SOLD_OUT, "stale", "doubted")
        ]
        by_currency = defaultdict(list)
        for row in sorted_rows(counted, ["over_reference"]):
            by_currency[row["converted_to"] or row["currency"]].append(row)
        for currency, alike in (by_currency or {rows[0]["currency"]: rows[:1]}).items():
            first = alike[0]
            line = dict.fromkeys(columns) | {name: first.get(name) for name in _MATRIX}
            for name in ("reference", "gap"):
                line[name] = comparison.convert(first[name], first["currency"], currency)
            for row in sorted(alike, key=_amount, reverse=True) if counted else ():
                line[shops[row["site"]]] = _amount(row)
            lines.append(line | {"currency": currency, "not_stocked_at": lacking})
    return replace(result, columns=columns, rows=lines)
