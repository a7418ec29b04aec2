"""The user's own products with their reference prices, and finding them in shops."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Protocol

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.files import TableRow, read_table
from leadscrawl.matching.cells import Amounts, currency_of, data_rows, headings, is_blank, mistake
from leadscrawl.matching.likeness import conflict
from leadscrawl.matching.rates import Rates, load_rates
from leadscrawl.matching.traits import describe
from leadscrawl.records.base import MAX_MONEY, money
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.interface import Store
from leadscrawl.text import squash, words

MIN_DISTINCTIVE = 6  # characters of a part number that needs no brand beside it
_GTIN_DIGITS = 14
_COLUMNS = ("name", "brand", "gtin", "mpn", "sku", "reference", "price", "currency")


@dataclass(frozen=True, slots=True, kw_only=True)
class CatalogueRow:
    name: str  # a code, where the file gives no name
    brand: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    price: Decimal | None = None
    currency: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class SoughtProduct:
    """What a crawl can know a product of the catalogue by."""

    name: str
    brand: str | None = None
    codes: tuple[str, ...] = ()  # its GTIN without leading zeros, its part number and its SKU
    urls: tuple[str, ...] = ()  # of its known listings, in all shops


def sought_products(store: Store, config: Config) -> list[SoughtProduct]:
    """One for each product of the catalogue. Empty without a catalogue."""
    catalogue = load_catalogue(config.compare)
    return [
        SoughtProduct(
            name=row.name,
            brand=row.brand,
            codes=tuple(filter(None, ((row.gtin or "").lstrip("0"), row.mpn))),
        )
        for row in (catalogue.entries if catalogue else ())
    ]


class Described(Protocol):
    """What tells one product from another."""

    name: str | None
    brand: str | None
    gtin: str | None
    mpn: str | None
    sku: str | None


class Catalogue:
    def __init__(self, entries: Iterable[CatalogueRow], rates: Rates) -> None:
        """A product may have an entry for each currency. The first one stands for them all."""
        self.rates = rates
        self._versions: dict[CatalogueRow, list[CatalogueRow]] = {}
        self._by_gtin: dict[str, CatalogueRow] = {}
        self._by_part: dict[str, list[CatalogueRow]] = defaultdict(list)
        self._by_name: dict[str, list[CatalogueRow]] = defaultdict(list)
        firsts: dict[object, CatalogueRow] = {}
        for entry in entries:
            first = firsts.setdefault(_identity(entry), entry)
            if first not in self._versions:
                self._index(first)
            self._versions.setdefault(first, []).append(entry)

    @property
    def entries(self) -> list[CatalogueRow]:
        return list(self._versions)

    def find(self, product: Described) -> CatalogueRow | None:
        """By GTIN, then brand and part number, then the very same name. Never by likeness."""
        gtin = _gtin(product.gtin)
        if gtin in self._by_gtin:
            return self._by_gtin[gtin]
        parts = [squash(code) for code in (product.mpn, product.sku) if code]
        candidates = [
            [e for part in parts for e in self._by_part.get(part, ()) if _vouches(e, product)],
            [e for e in self._by_name.get(_name(product), ()) if not _other_brand(e, product)],
        ]
        for entries in candidates:
            fitting = {entry for entry in entries if not (gtin and entry.gtin)}
            fitting = {entry for entry in fitting if not _other_variant(entry, product)}
            if len(fitting) == 1:
                return fitting.pop()
        return None

    def price_in(self, entry: CatalogueRow, currency: str | None) -> Decimal | None:
        """The entry's own price for that currency, or else a converted one."""
        versions = sorted(self._versions[entry], key=lambda e: e.currency != currency)
        prices = (self.rates.convert(e.price, e.currency, currency) for e in versions)
        return next(filter(None, prices), None)

    def reference_price(self, listed: ListedProduct) -> Decimal | None:
        """In the listing's currency."""
        entry = self.find(listed)
        return self.price_in(entry, listed.currency) if entry and is_new(listed) else None

    def _index(self, entry: CatalogueRow) -> None:
        if entry.gtin:
            self._by_gtin[entry.gtin] = entry
        if part := squash(entry.mpn or ""):
            self._by_part[part].append(entry)
        for name in {_name_key(entry.name), _name_key(f"{entry.brand or ''} {entry.name}")} - {""}:
            self._by_name[name].append(entry)


def is_new(listed: ListedProduct) -> bool:
    """A reference price is not meant for used or refurbished goods."""
    return describe(name=listed.name, condition=listed.condition).condition == "new"


def load_catalogue(settings: CompareSettings) -> Catalogue | None:
    """The catalogue in the file that the settings name, or None if they name none."""
    if not settings.catalogue:
        return None
    path = Path(settings.catalogue).expanduser()
    table = read_table(path, {column: headings(column) for column in _COLUMNS})
    rows = [row for row in data_rows(table) if _names(row)]
    if not rows:
        raise InputError(f"{path} lists no product. Give each a name, gtin or mpn, under a header.")
    # Beside a recommended price, "price" is what the user charges or pays.
    column = "reference" if any("reference" in row.cells for row in rows) else "price"
    amounts = Amounts(path, rows, column)
    entries: dict[object, CatalogueRow] = {}
    for row in rows:
        entry = _entry(path, row, amounts, settings.currency)
        if entries.setdefault((_identity(entry), entry.currency), entry).price != entry.price:
            raise mistake(path, row, f"a second price for '{entry.name}'. Keep only one.")
    return Catalogue(entries.values(), load_rates(settings))


def _names(row: TableRow) -> dict[str, str]:
    naming = (name for name in ("name", "mpn", "sku", "gtin") if name in row.cells)
    return {name: row.cells[name] for name in naming if not is_blank(row.cells[name])}


def _entry(path: Path, row: TableRow, amounts: Amounts, usual: str | None) -> CatalogueRow:
    names, price, currency = _names(row), amounts.value(row) or None, None
    if price:
        if not (written := row.cells.get("currency") or amounts.mark(row) or usual):
            problem = "the price has no currency. Add a column 'currency', or give --currency."
            raise mistake(path, row, problem)
        if price >= MAX_MONEY:
            raise mistake(path, row, f"{price} is no price. Check the order of the columns.")
        currency = currency_of(path, row, written, usual)
        if (mark := amounts.mark(row)) and currency_of(path, row, mark, currency) != currency:
            raise mistake(path, row, f"the price is in {mark}, not in {currency}. Correct one.")
    gtin = _gtin(names.get("gtin"))
    if "gtin" in names and not gtin:
        raise mistake(
            path,
            row,
            f"'{names['gtin'][:40]}' is no GTIN. Give its 8 to 14 digits; in a spreadsheet, "
            "format the column as text so that none is lost.",
        )
    return CatalogueRow(
        name=" ".join(next(iter(names.values())).split()),
        brand=row.cells.get("brand"),
        gtin=gtin or None,
        mpn=names.get("mpn") or names.get("sku"),
        price=price and money(price),
        currency=currency,
    )


def _gtin(written: str | None) -> str:
    """Of one length, since spreadsheets drop leading zeros. Empty if it is none."""
    digits = re.sub(r"[\s'-]|[.,]0+$", "", written or "")
    return digits.zfill(_GTIN_DIGITS) if re.fullmatch("[0-9]{7,14}", digits) else ""


def _identity(entry: CatalogueRow) -> object:
    return entry.gtin or (squash(entry.brand or ""), squash(entry.mpn or ""), _name_key(entry.name))


def _name(product: Described) -> str:
    return _name_key(product.name or "")


def _name_key(name: str) -> str:
    """Words stay apart, so that 1.5 l is not 15 l; and a Model+ is not a Model."""
    return " ".join(words(name.replace("+", " plus ")))


def _other_variant(entry: CatalogueRow, product: Described) -> bool:
    """Sizes, colours and packs often share a part number, and not a price."""
    ours, theirs = describe(name=entry.name), describe(name=product.name)
    theirs = replace(theirs, condition=ours.condition)  # used goods are stocked all the same
    return conflict(ours, theirs) or (ours.pack or 1) != (theirs.pack or 1)


def _other_brand(entry: CatalogueRow, product: Described) -> bool:
    if not entry.brand or not product.brand:
        return False
    return not _has_brand(entry.brand, product)


def _has_brand(brand: str, product: Described) -> bool:
    shown = f" {_name_key(product.brand or '')} {_name(product)} "
    return f" {_name_key(brand)} " in shown or squash(brand) == squash(product.brand or "")


def _vouches(entry: CatalogueRow, product: Described) -> bool:
    """A shop's own number may equal a part number by chance, unless that is distinctive."""
    if entry.brand:
        return _has_brand(entry.brand, product)
    part = squash(entry.mpn or "")
    return len(part) >= MIN_DISTINCTIVE and not part.isdigit() and not part.isalpha()
