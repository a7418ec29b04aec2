"""Products with the shops' offers of them, each judged against its reference price.

`compare` and `position` both stand on this, so that they agree on what an undercut is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from leadscrawl.batches import batched
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import Catalogue, is_new, open_catalogue
from leadscrawl.matching.catalogue_file import columns_in_words
from leadscrawl.matching.rates import Rates, load_rates
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.reports.options import Options
from leadscrawl.reports.result import BATCH
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import believed_price, offers_at, price_status
from leadscrawl.store.batches import among
from leadscrawl.store.query import COUNT

BELOW = "below reference"
MISSING = "not stocked"
UNSURE = "similar name"
SOLD_OUT = "sold out"
NO_RATE = "no rate"


@dataclass(slots=True)
class ComparedProduct:
    """One product, and its listings in the shops."""

    id: str
    name: str | None
    row: CatalogueProduct | None = None
    listings: dict[str, str] = field(default_factory=dict)  # id: site
    suggested: dict[str, list[str]] = field(default_factory=dict)  # id: variants, likeliest first


@dataclass(frozen=True, slots=True)
class JudgedOffer:
    offer: CurrentOffer
    price: Decimal | None  # None if it is stale, doubted, sold out or not surely the product's
    reference: Decimal | None  # in the offer's currency
    status: str | None

    def has(self, only: str) -> bool:
        """Whether it is one of those that `Options.only` asks for."""
        fresh = self.status not in ("stale", "doubted")
        return {
            "below": self.status == BELOW,
            "unsure": self.status == UNSURE,
            "listed": self.status != UNSURE,
            "in_stock": fresh and self.status not in (UNSURE, SOLD_OUT),
            "sold_out": self.status == SOLD_OUT,
            "stale": not fresh,
        }.get(only, False)


class Comparison:
    """The catalogue, the rates and the shops of one report."""

    def __init__(self, scope: Scope, options: Options) -> None:
        settings = scope.config.compare
        if options.reference:
            settings = settings.model_copy(update={"reference": options.reference})
        config = scope.config.model_copy(update={"compare": settings})
        self.scope, self.catalogue = scope, None
        if options.catalogue != "":
            self.catalogue = open_catalogue(scope.store, config, options.catalogue)
        self.rates: Rates = (
            self.catalogue.rates if self.catalogue else load_rates(scope.store, settings)
        )
        self.currency = (options.currency or settings.currency or "").upper() or None
        # A keyword need name the product in only one of its shops.
        self.anywhere = scope.changed(keywords=(), products=())
        self._unconverted: set[tuple[str, str]] = set()
        self._converted: set[tuple[str, str]] = set()

    @cached_property
    def shops(self) -> list[str]:
        """Those that listed any product at the scope's end."""
        return self.scope.values(ListedProduct, "site", self.anywhere.listed())

    def of_catalogue(self, scope: Scope | None = None) -> list[ComparedProduct]:
        """The catalogue's products that a keyword names, there or in a shop; without one, all."""
        scope, catalogue = scope or self.scope, self._priced_catalogue()
        products = {
            row.id: ComparedProduct(row.id, " ".join(filter(None, (row.name, row.variant))), row)
            for row in catalogue.products
        }
        sites = _sites(scope, [*catalogue.listings, *(m.product for m in catalogue.suggested)])
        for id in sorted(sites.keys() & catalogue.listings.keys()):
            for match in catalogue.listings[id]:
                products[match.row].listings[id] = sites[id]
        for match in sorted(catalogue.suggested, key=lambda match: (-match.score, match.id)):
            if match.product in sites:
                products[match.row].suggested[match.product] = match.variants
        if not scope.filters.keywords and not scope.filters.products:
            return list(products.values())
        asked = set(scope.values(ListedProduct, "id", scope.listed()))
        return [
            product
            for product in products.values()
            if not asked.isdisjoint(product.listings)
            or product.id in scope.filters.products
            or (
                product.row
                and scope.names(f"{product.row.brand or ''} {product.name} {product.row.key}")
            )
        ]

    def judged(
        self, products: Sequence[ComparedProduct], scope: Scope | None = None
    ) -> Iterator[tuple[ComparedProduct, list[JudgedOffer]]]:
        """Each with its offers as they stood at the end of the scope, by default the report's.

        A shop that is not known to list the product has its likeliest suggestion instead.
        """
        scope = scope or self.scope
        for batch in batched(products, BATCH // 10):
            offers = offers_at(scope, (id for p in batch for id in (*p.listings, *p.suggested)))
            offers = {id: [o for o in own if scope.admits(o)] for id, own in offers.items()}
            for product in batch:
                own = (offer for id in product.listings for offer in offers.get(id, ()))
                found = [self._judge(product.row, o, scope) for o in own if self._is(product, o)]
                served = {one.offer.site for one in found}
                for id, variants in product.suggested.items():
                    own = (o for o in offers.get(id, ()) if not variants or o.variant in variants)
                    if (offer := next(own, None)) and offer.site not in served:
                        served.add(offer.site)
                        reference = self._reference(product.row, offer, scope)
                        found.append(JudgedOffer(offer, None, reference, UNSURE))
                yield product, found

    def convert(
        self,
        amount: Decimal | None,
        source: str | None,
        target: str | None,
        scope: Scope | None = None,
    ) -> Decimal | None:
        """At the rate of the scope's day. The rates used and missed are told by `notes`."""
        converted = self.rates.convert(amount, source, target, (scope or self.scope).moment)
        if amount is not None and source and target and source != target:
            (self._converted if converted is not None else self._unconverted).add((source, target))
        return converted

    def notes(self) -> list[str]:
        """How the catalogue was read, and which rates were used or missed so far."""
        notes = []
        if catalogue := self.catalogue:
            reading = catalogue.reading
            notes += [f"{reading.file}: {columns_in_words(reading.columns)}", *reading.remarks]
            kinds = {role.split()[0] for role in reading.columns.values() if role}
            if not catalogue.kind:
                notes.append("The catalogue has no prices. Head their column 'reference price'.")
            elif len(kinds & {"rrp", "map", "price"}) > 1:
                notes.append(f"The reference is the {catalogue.kind}. --reference takes another.")
        for source, target in sorted(self._converted):
            rate = self.rates.rate(target, source, self.scope.moment)
            if rate:
                day = f", the rate of {rate.day}" if rate.day else ""
                notes.append(f"Converted at 1 {target} = {float(rate.value):.6g} {source}{day}.")
        return notes + [
            f"You gave no rate from {source} to {target}, so it is not converted. "
            "'leadscrawl rates fetch' gets the ECB's."
            for source, target in sorted(self._unconverted)
        ]

    def no_catalogue(self) -> InputError:
        """The error for a question that needs one."""
        named = self.scope.config.compare.catalogue
        mend = f"Fill them in in {named}" if named else "Run 'leadscrawl catalogue import FILE'"
        return InputError(f"That needs your own products. {mend}, or name a file with --catalogue.")

    def _priced_catalogue(self) -> Catalogue:
        if not (catalogue := self.catalogue):
            raise self.no_catalogue()
        currencies = {unit for row in catalogue.products for _, unit, _ in catalogue.prices(row)}
        if None in currencies:
            raise InputError(
                f"{catalogue.reading.file} has a price with no currency. Put it in the heading, "
                "as in 'RRP (EUR)', add a column 'currency', or give --currency."
            )
        return catalogue

    def _is(self, product: ComparedProduct, offer: CurrentOffer) -> bool:
        """A listing may hold other sizes, and a marketplace's used goods."""
        if not (product.row and self.catalogue):
            return True
        rows = self.catalogue.rows_of(offer.product, offer.variant)
        return any(row is product.row for row in rows) and (offer.main or is_new(offer))

    def _judge(
        self, row: CatalogueProduct | None, offer: CurrentOffer, scope: Scope
    ) -> JudgedOffer:
        reference, price = self._reference(row, offer, scope), believed_price(offer, scope.moment)
        status: str | None = price_status(offer, scope.moment)
        if not status and offer.availability == "OutOfStock":
            status, price = SOLD_OUT, None
        if row and not is_new(offer):
            price = None
        elif price and reference and price < reference:
            status = BELOW
        elif price and not reference and row and self.catalogue and self.catalogue.prices(row):
            status = NO_RATE
        return JudgedOffer(offer, price, reference, status)

    def _reference(
        self, row: CatalogueProduct | None, offer: CurrentOffer, scope: Scope
    ) -> Decimal | None:
        if not (row and self.catalogue and is_new(offer)):
            return None
        units = {unit for _, unit, _ in self.catalogue.prices(row)}
        for unit in () if offer.currency in units else units:
            self.convert(Decimal(1), offer.currency, unit, scope)  # only to note the rate
        return self.catalogue.reference(row, offer.currency, offer.country, scope.moment)


def _sites(scope: Scope, ids: Iterable[str]) -> dict[str, str]:
    where = scope.changed(keywords=(), products=()).listed()
    return {
        row["id"]: row["site"]
        for some in among("id", ids)
        for row in scope.store.aggregate(ListedProduct, [some, *where], ["id", "site"], COUNT)
    }


def percent_over(price: Decimal, base: Decimal) -> float:
    """Negative if the price is lower."""
    return float(round(100 * (price / base - 1), 2))


def by_site(offers: Iterable[JudgedOffer]) -> dict[str, list[JudgedOffer]]:
    """Without suggestions."""
    found = defaultdict(list)
    for one in (one for one in offers if one.status != UNSURE):
        found[one.offer.site].append(one)
    return dict(found)
