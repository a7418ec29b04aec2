"""The user's own products: kept in the store, with their listings and reference prices."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from leadscrawl.clock import now
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.files import read_bytes
from leadscrawl.matching.catalogue_columns import PRICES
from leadscrawl.matching.catalogue_file import (
    CatalogueReading,
    NoProductsError,
    name_key,
    read_catalogue,
)
from leadscrawl.matching.catalogue_matches import find_matches
from leadscrawl.matching.grouping import pair_id
from leadscrawl.matching.mentioned_products import name_products
from leadscrawl.matching.model import shipped_model
from leadscrawl.matching.rates import Rates, load_rates
from leadscrawl.matching.traits import condition_of
from leadscrawl.matching.update import JOB
from leadscrawl.records.base import Record, record_id
from leadscrawl.records.catalogue import (
    CatalogueImport,
    CatalogueMatch,
    CatalogueProduct,
    Position,
    ShopPosition,
)
from leadscrawl.records.matches import MatchVerdict
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import Is

logger = logging.getLogger(__name__)

_IMPORT = "catalogue"  # the id of the one `CatalogueImport`


class Catalogue:
    """The user's products, the shops' listings of them, and the prices that those are judged by."""

    def __init__(
        self,
        reading: CatalogueReading,
        matches: Iterable[CatalogueMatch],
        rates: Rates,
        settings: CompareSettings,
    ) -> None:
        self.reading, self.products, self.rates = reading, reading.products, rates
        self.listings: dict[str, list[CatalogueMatch]] = {}  # by listed product; the sure ones
        self.suggested: list[CatalogueMatch] = []
        self._by_id = {row.id: row for row in self.products}
        self._settings = settings
        for match in (match for match in matches if match.row in self._by_id):
            if match.state == "suggested":
                self.suggested.append(match)
            else:
                self.listings.setdefault(match.product, []).append(match)

    @cached_property
    def kind(self) -> str | None:
        """Which of the user's prices is the reference. None if the catalogue has none."""
        given = {price["kind"] for row in self.products for price in row.references or ()}
        wanted = self._settings.reference
        if wanted and wanted not in given:
            raise InputError(
                f"The catalogue has no '{wanted}' prices. "
                f"It has: {', '.join(sorted(given)) or 'none'}. Choose one, or name their column."
            )
        return wanted or next((kind for kind in PRICES if kind in given), None)

    def rows_of(self, product: str, variant: str | None) -> list[CatalogueProduct]:
        """The products that a listing's variant is: one, unless the user has said otherwise."""
        matches = self.listings.get(product, ())
        own = [m for m in matches if variant in m.variants] or [
            m for m in matches if not m.variants
        ]
        return [self._by_id[match.row] for match in own]

    def row_of(self, product: str, variant: str | None) -> CatalogueProduct | None:
        """The first of `rows_of`."""
        return next(iter(self.rows_of(product, variant)), None)

    def prices(self, row: CatalogueProduct) -> list[tuple[Decimal, str | None, str | None]]:
        """The amount, currency and country of each of its reference prices."""
        return [
            (Decimal(one["amount"]), one["currency"] or self._settings.currency, one["country"])
            for one in row.references or ()
            if one["kind"] == self.kind
        ]

    def reference(
        self,
        row: CatalogueProduct,
        currency: str | None,
        country: str | None = None,
        at: datetime | None = None,
    ) -> Decimal | None:
        """In that currency, at that day's rate.

        The country's own price goes first, then one in that currency, then one for all countries.
        Of equally fitting ones the lowest is taken, so that none gives a false undercut.
        """
        ranked = [
            (not country or theirs != country, unit != currency, theirs is not None, converted)
            for amount, unit, theirs in self.prices(row)
            if (converted := self.rates.convert(amount, unit, currency, at))
        ]
        return min(ranked)[-1] if ranked else None

    def reference_for(
        self, offer: Offer | CurrentOffer, at: datetime | None = None
    ) -> Decimal | None:
        """In the offer's currency. None for used goods, and for what is not in the catalogue."""
        row = self.row_of(offer.product, offer.variant)
        return (
            self.reference(row, offer.currency, offer.country, at)
            if row and is_new(offer)
            else None
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class SoughtProduct:
    """What a crawl can know a product of the catalogue by."""

    id: str = ""  # the `CatalogueProduct`'s
    name: str
    brand: str | None = None
    codes: tuple[str, ...] = ()  # its GTIN without leading zeros, its part number and its SKU
    urls: tuple[str, ...] = ()  # of its known listings, in all shops


def is_new(offer: Offer | CurrentOffer) -> bool:
    """A reference price is not meant for used or refurbished goods."""
    return condition_of(f"{offer.name or ''} {offer.variant or ''}", offer.condition) == "new"


def has_catalogue(store: Store, config: Config) -> bool:
    """Whether one is stored, or the project names a file that is more than a header."""
    try:
        return last_import(store) is not None or _new_reading(store, config.compare) is not None
    except InputError:
        return True  # so that whoever opens it is told what is wrong


def last_import(store: Store) -> CatalogueImport | None:
    """When and how the stored catalogue was read."""
    return store.get(CatalogueImport, _IMPORT)


def open_catalogue(store: Store, config: Config, file: str | None = None) -> Catalogue | None:
    """The stored catalogue, after importing the project's file if that has changed.

    A `file` is matched in its place, and nothing is stored. None if there is no catalogue.
    """
    settings = config.compare
    reading = None
    if file:
        if not (settings.catalogue and _path(file) == _path(settings.catalogue)):
            settings = settings.model_copy(update={"columns": {}, "encoding": None})
        reading = read_catalogue(file, read_bytes(Path(file).expanduser()), settings)
    elif not store.read_only:
        refresh_catalogue(store, config)
    elif new := _new_reading(store, settings):
        reading = new[0]
    rows = list(store.scan(CatalogueProduct, order=["place"]))
    if reading:
        verdicts = _carried_over(_verdicts(store), rows, reading.products)
        matches = find_matches(store, reading.products, verdicts, shipped_model())
    elif stored := last_import(store):
        reading = CatalogueReading(stored.file, rows, stored.columns, stored.remarks)
        matches = list(store.scan(CatalogueMatch))
    else:
        return None
    return Catalogue(reading, matches, load_rates(store, settings), settings)


def refresh_catalogue(store: Store, config: Config) -> None:
    """Import the file that the project names, if it has changed since it was last imported."""
    if not store.read_only and (new := _new_reading(store, config.compare)):
        _import(store, *new)


def import_catalogue(store: Store, reading: CatalogueReading, config: Config | None = None) -> None:
    """Replace the stored catalogue, in one step with its matches. Verdicts stay with their rows.

    If the project names a file, this import holds until that file changes.
    """
    digest = None
    if config and config.compare.catalogue:
        with suppress(InputError):
            digest = _digest(read_bytes(_path(config.compare.catalogue)), config.compare)
    _import(store, reading, digest)


def _import(store: Store, reading: CatalogueReading, digest: str | None) -> None:
    with wait_for_turn(store, JOB):
        old, earlier = list(store.scan(CatalogueProduct, order=["place"])), last_import(store)
        record = CatalogueImport(
            id=_IMPORT,
            file=reading.file,
            time=now(),
            columns=reading.columns,
            remarks=reading.remarks,
            project_digest=digest or (earlier.project_digest if earlier else None),
        )
        written: list[Record] = [record, *reading.products]
        replaced: list[Record] = [*old]
        if _without_prices(old) != _without_prices(reading.products):
            verdicts = _carried_over(given := _verdicts(store), old, reading.products)
            written += [
                *verdicts,
                *find_matches(store, reading.products, verdicts, shipped_model()),
            ]
            replaced += [*given, *store.scan(CatalogueMatch)]
        store.put(written, deleting=[(type(one), one.id) for one in replaced])
        name_products(store)


def remove_catalogue(store: Store) -> None:
    """Verdicts stay, and hold again for rows that are imported with the same codes or names."""
    with wait_for_turn(store, JOB):
        for kind in (CatalogueImport, CatalogueMatch, CatalogueProduct, Position, ShopPosition):
            store.delete(kind, [])
        name_products(store)


def sought_products(store: Store, config: Config) -> list[SoughtProduct]:
    """One for each product of the catalogue. A file that cannot be read does not stop a crawl."""
    try:
        refresh_catalogue(store, config)
    except InputError as error:
        logger.warning("The catalogue stays as it was last imported. %s", error)
    sure = [match for match in store.scan(CatalogueMatch) if match.state != "suggested"]
    listed = scan_among(store, ListedProduct, "id", (match.product for match in sure))
    url_of, urls = {p.id: p.url for p in listed if not p.gone}, defaultdict(list)
    for match in (match for match in sure if match.product in url_of):
        urls[match.row].append(url_of[match.product])
    return [
        SoughtProduct(
            id=row.id,
            name=row.name,
            brand=row.brand,
            codes=tuple(filter(None, ((row.gtin or "").lstrip("0"), row.mpn, row.sku))),
            urls=tuple(dict.fromkeys([*row.urls, *sorted(urls[row.id])])),
        )
        for row in store.scan(CatalogueProduct, order=["place"])
    ]


def _path(name: str) -> Path:
    return Path(name).expanduser().resolve()


def _new_reading(store: Store, settings: CompareSettings) -> tuple[CatalogueReading, str] | None:
    """The project's file and its digest, unless it was imported as it is, or is not filled in."""
    if not settings.catalogue:
        return None
    path = _path(settings.catalogue)
    data, stored = read_bytes(path), last_import(store)
    if stored and stored.project_digest == _digest(data, settings):
        return None
    with suppress(NoProductsError):
        reading = read_catalogue(path.name, data, settings, settle_currency=False)
        return reading, _digest(data, settings)
    return None


def _digest(data: bytes, settings: CompareSettings) -> str:
    choices = sorted(settings.columns.items()), settings.encoding
    return record_id(hashlib.sha256(data).hexdigest(), choices)


def _without_prices(rows: Sequence[CatalogueProduct]) -> list[CatalogueProduct]:
    return [replace(row, references=None) for row in rows]


def _verdicts(store: Store) -> list[MatchVerdict]:
    return list(store.scan(MatchVerdict, [Is("catalogue", True)]))


def _carried_over(
    verdicts: list[MatchVerdict], old: list[CatalogueProduct], new: list[CatalogueProduct]
) -> list[MatchVerdict]:
    """A row that gains or changes its SKU has another id, and takes its verdicts along."""
    gone, come = {row.id for row in old}, {row.id for row in new}
    gone, come = gone - come, come - gone
    heirs: dict[str, str] = {}
    for mark in (name_key, lambda row: (row.gtin or "").lstrip("0")):  # the last decides
        bearers = defaultdict(list)
        for row in (row for row in new if row.id in come and mark(row)):
            bearers[mark(row)].append(row.id)
        heirs |= {
            r.id: bearers[mark(r)][0] for r in old if r.id in gone and len(bearers[mark(r)]) == 1
        }
    moved = (replace(verdict, one=heirs.get(verdict.one, verdict.one)) for verdict in verdicts)
    return [replace(verdict, id=pair_id(verdict.one, verdict.other)) for verdict in moved]
