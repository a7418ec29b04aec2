"""The same product in several shops, and against the user's reference price."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from types import SimpleNamespace

from leadscrawl.batches import batched
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import Catalogue, CatalogueRow, is_new, load_catalogue
from leadscrawl.matching.rates import Rates, load_rates
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.reports.options import Options, sorted_rows
from leadscrawl.reports.result import BATCH, Columns, Result, columns_of, picked
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import COUNT, AnyOf, Between, Condition, In, Is, Row, Words

STATUSES = {"below": "below reference", "missing": "not stocked"}  # by the value of `only`
SIMILAR = "similar name"
MAX_SIMILAR = 500  # listings looked at for one entry; a name that more have says nothing

_SORTABLE = ("name", "shops")
_IDENTIFYING = ("id", "match", "site", "name", "brand", "gtin", "mpn", "sku")
_SHOWN = ("site", "price", "currency", "availability", "url", "product")
_COLUMNS: Columns = {
    **columns_of(ListedProduct, "name site price currency"),
    "converted": "money",
    "converted_to": "keyword",
    "over_lowest": "float",
    "reference": "money",
    "over_reference": "float",
    "status": "keyword",
    **columns_of(ListedProduct, "availability url product match"),
}


@dataclass(slots=True)
class _Same:
    """One product, and its listings in the shops."""

    id: str
    name: str | None
    entry: CatalogueRow | None = None
    listings: dict[str, str] = field(default_factory=dict)  # id: site


def compare(scope: Scope, options: Options) -> Result:
    """Paged by product. Percentages compare only prices that are, or convert to, one currency."""
    catalogue = load_catalogue(scope.config.compare)
    if options.only and not catalogue:
        raise InputError("That needs your own products. Name their file with --catalogue.")
    currency = options.currency or scope.config.compare.currency
    found = _in_catalogue(scope, catalogue) if catalogue else _in_several_shops(scope)
    known = {id for same in found for id in same.listings} if catalogue else set()
    comparer = _Comparer(scope, catalogue, currency and currency.upper(), known)
    found = _asked_for(scope, found) if catalogue else found
    keyed = [{"name": s.name, "shops": len({*s.listings.values()}), "same": s} for s in found]
    products = [row["same"] for row in sorted_rows(keyed, options.order(_SORTABLE, "name"))]
    if options.only:
        status = STATUSES[options.only]
        kept = ([r for r in rows if r["status"] == status] for rows in comparer.rows(products))
        flagged = [rows for rows in kept if rows]
        total, shown = len(flagged), options.page(flagged)
    else:
        total, shown = len(products), list(comparer.rows(options.page(products)))
    rows = [row for of_product in shown for row in of_product]
    result = Result(_COLUMNS, rows, total, "products", comparer.notes(rows), _SORTABLE)
    return _as_matrix(result, shown) if options.by == "product" else result


def _current(scope: Scope) -> list[Condition]:
    """Products that the shops listed at the period's end."""
    until = scope.filters.until
    return [
        *scope.where(ListedProduct),
        AnyOf([Is("gone", False), *([Between("last_seen", until)] if until else [])]),
    ]


def _anywhere(scope: Scope) -> list[Condition]:
    """A keyword need name the product in only one of its shops."""
    return _current(scope.changed(keywords=(), products=()))


def _in_several_shops(scope: Scope) -> list[_Same]:
    where = [*_anywhere(scope), Between("match")]
    if scope.filters.keywords or scope.filters.products:
        where.append(In("match", scope.values(ListedProduct, "match", _current(scope))))
    rows = scope.store.aggregate(ListedProduct, where, ["match", "site", "name", "id"], COUNT)
    groups = (list(listings) for _, listings in groupby(rows, itemgetter("match")))
    return [
        _Same(same[0]["match"], same[0]["name"], None, {row["id"]: row["site"] for row in same})
        for same in groups
        if same[0]["site"] != same[-1]["site"]
    ]


def _in_catalogue(scope: Scope, catalogue: Catalogue) -> list[_Same]:
    products = {e: _Same(f"entry-{n}", e.name, e) for n, e in enumerate(catalogue.entries, 1)}
    by_match: dict[str, set[CatalogueRow]] = defaultdict(set)
    unknown = []
    for row in scope.store.aggregate(ListedProduct, _anywhere(scope), _IDENTIFYING, COUNT):
        if entry := catalogue.find(SimpleNamespace(**row)):
            products[entry].listings[row["id"]] = row["site"]
            by_match[row["match"]].add(entry)
        elif row["match"]:
            unknown.append((row["match"], row["id"], row["site"]))
    for match, id, site in unknown:  # a shop without codes is reached through another's match
        if len(entries := by_match.get(match, set())) == 1:
            products[next(iter(entries))].listings[id] = site
    return list(products.values())


def _asked_for(scope: Scope, products: list[_Same]) -> list[_Same]:
    """The catalogue's products that a keyword names, there or in a shop."""
    if not scope.filters.keywords and not scope.filters.products:
        return products
    asked = set(scope.values(ListedProduct, "id", _current(scope)))
    return [
        same
        for same in products
        if not asked.isdisjoint(same.listings)
        or (same.entry and scope.names(f"{same.entry.brand or ''} {same.entry.name}"))
    ]


class _Comparer:
    def __init__(
        self, scope: Scope, catalogue: Catalogue | None, currency: str | None, known: set[str]
    ) -> None:
        """`known` has the listings that belong to a product."""
        self._scope, self._catalogue, self._currency = scope, catalogue, currency
        self._known, self._where = known, _anywhere(scope)
        self._rates: Rates = catalogue.rates if catalogue else load_rates(scope.config.compare)
        self._shops = scope.values(ListedProduct, "site", self._where) if catalogue else []

    def rows(self, products: list[_Same]) -> Iterator[list[Row]]:
        for batch in batched(products, BATCH):
            listed = self._listings([id for same in batch for id in same.listings])
            for same in batch:
                yield self._compared(same, [listed[id] for id in same.listings if id in listed])

    def notes(self, rows: list[Row]) -> list[str]:
        notes = []
        if self._catalogue and not any(entry.price for entry in self._catalogue.entries):
            notes.append("The catalogue has no prices. Head their column 'reference price'.")
        currencies = sorted({row["currency"] for row in rows if row["currency"]})
        if not (target := self._currency) and len(currencies) > 1:
            notes.append("Prices in unlike currencies are not compared: give a currency and rates.")
        for currency in currencies:
            if target and currency != target:
                rate = self._rates.rate(target, currency)
                notes.append(
                    f"Converted at 1 {target} = {float(rate):.6g} {currency}."
                    if rate
                    else f"You gave no rate from {currency} to {target}, so it is not converted."
                )
        if any(row["status"] == SIMILAR for row in rows):
            notes.append(f"To settle a '{SIMILAR}', put its GTIN or part number in the catalogue.")
        if any(row["status"] == STATUSES["missing"] for row in rows):
            notes.append("'not stocked' means that it was not found among the crawled products.")
        return notes

    def _listings(self, ids: list[str]) -> dict[str, ListedProduct]:
        """With the prices that they had at the period's end."""
        store, until = self._scope.store, self._scope.filters.until
        listed = {product.id: product for product in scan_among(store, ListedProduct, "id", ids)}
        for product in listed.values():
            if until and product.last_seen >= until:
                before = [Is("product", product.id), Between("fetched_at", None, until)]
                if offer := store.first(Offer, before, order=["-fetched_at"]):
                    product.price, product.currency = offer.price, offer.currency
                    product.availability = offer.availability
        return listed

    def _compared(self, same: _Same, listings: list[ListedProduct]) -> list[Row]:
        blank = dict.fromkeys(_COLUMNS) | {"name": same.name, "match": same.id}
        rows = [blank | self._priced(listed, same.entry) for listed in listings]
        alike = defaultdict(list)
        for row in rows:
            if row["price"] and row["currency"]:
                alike[row["converted_to"] or row["currency"]].append(row)
        for comparable in alike.values():
            lowest = min(map(_amount, comparable))
            for row in comparable if len(comparable) > 1 else ():
                row["over_lowest"] = _percent_over(_amount(row), lowest)
        lacking = sorted({*self._shops} - {listed.site for listed in listings})
        others = [blank | row for row in self._lacking(same.entry, lacking)] if same.entry else []
        return sorted_rows(rows, ["over_lowest", "site", "url"]) + others

    def _lacking(self, entry: CatalogueRow, sites: list[str]) -> list[Row]:
        """A shop that has all the entry's words in a longer name may well stock it."""
        similar: dict[str, Row] = {}
        where = [*self._where, In("site", sites), Words(f"{entry.brand or ''} {entry.name}")]
        candidates = self._scope.store.scan(ListedProduct, where, order=["name"], limit=MAX_SIMILAR)
        for listed in candidates:
            if listed.id not in self._known and not (entry.gtin and listed.gtin):
                row = picked(listed, ("site", "url", "product")) | {"status": SIMILAR}
                similar.setdefault(listed.site, row)
        return [similar.get(site, {"site": site, "status": STATUSES["missing"]}) for site in sites]

    def _priced(self, listed: ListedProduct, entry: CatalogueRow | None) -> Row:
        row = picked(listed, _SHOWN)
        if converted := self._rates.convert(listed.price, listed.currency, self._currency):
            row |= {"converted": converted, "converted_to": self._currency}
        if self._catalogue and entry and is_new(listed):
            row["reference"] = reference = self._catalogue.price_in(entry, listed.currency)
            if reference and listed.price:
                row["over_reference"] = _percent_over(listed.price, reference)
                row["status"] = STATUSES["below"] if listed.price < reference else None
        return row


def _amount(row: Row) -> Decimal:
    amount: Decimal = row["converted"] or row["price"]
    return amount


def _percent_over(price: Decimal, base: Decimal) -> float:
    return float(round(100 * (price / base - 1), 2))


def _as_matrix(result: Result, products: list[list[Row]]) -> Result:
    """A column for each shop, with its lowest price; a row for each product and currency."""
    # A site such as "name" has no dot, and must not take another column's place.
    shops = {row["site"]: row["site"] + "." * (row["site"] in _COLUMNS) for row in result}
    columns: Columns = {
        **columns_of(ListedProduct, "name currency"),
        **dict.fromkeys(sorted(shops.values()), "money"),
        "match": "keyword",
    }
    matrix: dict[tuple[str, str | None], Row] = {}
    for rows in products:
        for row in [row for row in rows if row["price"]] or rows[:1]:
            currency = row["converted_to"] or row["currency"]
            own = {"name": row["name"], "currency": currency, "match": row["match"]}
            line = matrix.setdefault((row["match"], currency), dict.fromkeys(columns) | own)
            shop = shops[row["site"]]
            line[shop] = min(filter(None, (line[shop], _amount(row))), default=None)
    return replace(result, columns=columns, rows=list(matrix.values()))
