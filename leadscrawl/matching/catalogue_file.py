"""Read a catalogue as its user keeps it, and say how it was read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from leadscrawl import lexicons
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue_columns import (
    NAMING,
    PRICES,
    Column,
    ColumnQuestion,
    choose_columns,
    count_known,
    is_net,
    shown,
)
from leadscrawl.matching.cells import Amounts, NoNumberError, currency_in, currency_of, is_blank
from leadscrawl.matching.shop_exports import one_line_a_product
from leadscrawl.matching.tables import Line, Table, read_tables
from leadscrawl.records.base import MAX_MONEY, money, record_id
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.sites.countries import country_named
from leadscrawl.text import squash, words

MAX_REMARKS = 20
MAX_CELL_LENGTH = 1000  # of a column that is only kept, such as a description in HTML

Reference = dict[str, str | None]  # kind, amount, currency and country


class NoProductsError(InputError):
    """The file has a header, and nothing below it."""


@dataclass
class CatalogueReading:
    """What a file holds, before any of it is stored."""

    file: str
    products: list[CatalogueProduct] = field(default_factory=list)
    columns: dict[str, str | None] = field(default_factory=dict)  # None where one is only kept
    remarks: list[str] = field(default_factory=list)


def read_catalogue(
    name: str, data: bytes, settings: CompareSettings, *, settle_currency: bool = True
) -> CatalogueReading:
    """From CSV, TSV, XLSX or a Google Merchant feed. `name` is what messages call the file.

    A cell that cannot be used is left out with a remark. Where a guess could give a wrong price,
    InputError is raised, or ColumnQuestion if naming a column mends it. A price that names no
    currency gets that of the settings or, without `settle_currency`, is left to follow them.
    """
    given = settings.columns
    tables, remarks = read_tables(
        name, data, lambda row: count_known(row, given), settings.encoding
    )
    reading = CatalogueReading(name, remarks=remarks)
    products: dict[str, CatalogueProduct] = {}
    for table in map(one_line_a_product, tables):
        if not table.lines and count_known(table.headings, given):
            continue
        columns = choose_columns(name, table, given)
        reading.columns |= shown(table, columns)
        reader = _LineReader(table, columns, settings.currency, settle_currency, reading.remarks)
        for line in _without_totals(table, columns):
            try:
                if product := reader.product(line):
                    _add(products, product)
            except InputError as error:
                raise InputError(f"{name}, {line.place}: {error}") from None
    if not products:
        raise NoProductsError(f"{name} lists no product. Give each a name, SKU or GTIN.")
    for heading in given:
        if squash(heading) not in map(squash, reading.columns):
            listed = ", ".join(map(repr, reading.columns))
            raise ColumnQuestion(
                f"{name} has no column '{heading}'. It has {listed}.", reading.columns
            )
    reading.products = list(products.values())
    keys = Counter(product.key for product in reading.products)
    for product in (product for product in reading.products if keys[product.key] > 1):
        product.key = (
            f"{product.key} {product.variant or product.gtin or product.brand or product.name}"
        )
    if (more := len(reading.remarks) - MAX_REMARKS) > 0:
        reading.remarks[MAX_REMARKS:] = [f"There are {more:,} more such remarks."]
    return reading


def columns_in_words(columns: dict[str, str | None]) -> str:
    """One sentence on which column was taken for what, and one on those that are only kept."""
    taken = ", ".join(f"'{heading}' as {role}" for heading, role in columns.items() if role)
    kept = [f"'{heading}'" for heading, role in columns.items() if not role]
    rest = ", ".join(kept[:8]) + (f" and {len(kept) - 8} more" if len(kept) > 8 else "")
    return f"Took {taken}." + (f" Only kept: {rest}." if kept else "")


def name_key(product: CatalogueProduct) -> str:
    """Words stay apart, so that 1.5 l is not 15 l; and a Model+ is not a Model."""
    parts = (product.brand, product.name, product.variant)
    return " ".join(words(" ".join(filter(None, parts)).replace("+", " plus ")))


class _LineReader:
    def __init__(
        self,
        table: Table,
        columns: dict[str, Column],
        currency: str | None,
        settle: bool,
        remarks: list[str],
    ) -> None:
        self._columns, self._currency, self._remarks = columns, currency, remarks
        self._unstated = currency if settle else None
        self._amounts = {
            heading: Amounts(line.cells[heading] for line in table.lines if heading in line.cells)
            for heading, column in columns.items()
            if column.role in PRICES
        }
        remarks += [
            f"'{heading}' seems to be without tax, and shops' prices are with it."
            for heading in self._amounts
            if is_net(heading)
        ]

    def product(self, line: Line) -> CatalogueProduct | None:
        name, sku, mpn, written = (self._text(line, role) for role in NAMING)
        if not (name or sku or mpn or written):
            return None
        gtin = _gtin(written)
        if written and not gtin:
            self._remark(
                line,
                f"'{written[:40]}' is no GTIN, and was left out. Give its 8 to 14 digits; in a "
                "spreadsheet, format the column as text so that none is lost.",
            )
        variant = " / ".join(self._texts(line, "variant")) or None
        name = name or sku or mpn or written or ""
        addresses = " ".join(self._texts(line, "url"))
        product = CatalogueProduct(
            id="",
            key=sku or gtin or mpn or f"{name} {variant or ''}".strip(),
            place=0,
            name=name,
            variant=variant,
            brand=self._text(line, "brand"),
            sku=sku,
            gtin=gtin,
            mpn=mpn,
            urls=[url for url in re.split(r"\s+|[,;|](?=\s|http)", addresses) if "." in url],
            references=list(self._references(line)),
            own={
                heading: cell.text[:MAX_CELL_LENGTH]
                for heading, cell in line.cells.items()
                if heading not in self._columns
            },
        )
        # Variants may share a SKU.
        known_as = (sku, variant) if sku else gtin.lstrip("0") if gtin else (mpn, name_key(product))
        product.id = record_id("catalogue", known_as)
        return product

    def _references(self, line: Line) -> Iterator[Reference]:
        for heading, amounts in self._amounts.items():
            try:
                amount, mark = (
                    amounts.read(line.cells[heading]) if heading in line.cells else (None, "")
                )
            except NoNumberError as error:
                self._remark(line, f"'{heading}' was left empty: {error}")
                continue
            if not amount:
                continue
            if amount >= MAX_MONEY:
                raise InputError(f"{amount} is no price. Check the order of the columns.")
            column = self._columns[heading]
            country = column.country or self._country(line)
            yield {
                "kind": column.role,
                "amount": str(money(amount)),
                "currency": self._currency_of(line, heading, mark, country),
                "country": country,
            }

    def _currency_of(self, line: Line, heading: str, mark: str, country: str | None) -> str | None:
        """A cell's format gives way to words, since Excel applies its own currency by default."""
        column = self._columns[heading]
        stated = column.currency or (None if column.country else self._text(line, "currency"))
        likely = self._text(line, "currency"), currency_in(country), self._currency
        if not stated:
            return currency_of(mark, *likely) if mark else likely[1] or self._unstated
        if not mark or line.cells[heading].typed:
            return currency_of(stated, *likely)
        currency = currency_of(stated, mark, *likely)
        if currency_of(mark, currency) != currency:
            raise InputError(f"the price is in {mark}, not in {currency}. Correct one.")
        return currency

    def _country(self, line: Line) -> str | None:
        written = self._text(line, "country")
        if written and not country_named(written):
            self._remark(line, f"'{written[:40]}' is no country, so the price holds for all.")
        return country_named(written) if written else None

    def _texts(self, line: Line, role: str) -> list[str]:
        texts = (line.text(heading) for heading, c in self._columns.items() if c.role == role)
        return [" ".join(text.split()).removeprefix("'") for text in texts if not is_blank(text)]

    def _text(self, line: Line, role: str) -> str | None:
        return next(iter(self._texts(line, role)), None)

    def _remark(self, line: Line, text: str) -> None:
        self._remarks.append(f"On {line.place}, {text}")


def _without_totals(table: Table, columns: dict[str, Column]) -> Sequence[Line]:
    """A row of totals has no text but its label, whereas Total may be a brand."""
    totals = {squash(word) for word in lexicons.phrases("table_rows.total")}
    telling = [h for h, column in columns.items() if column.role in (*NAMING, "brand")]

    def is_total(line: Line) -> bool:
        texts = {squash(line.text(heading)) for heading in telling} - {""}
        words = {text for text in texts if not text.isdecimal()}  # barcodes get summed too
        return texts <= totals or bool(words and words <= totals and line is table.lines[-1])

    return [line for line in table.lines if not is_total(line)]


def _add(products: dict[str, CatalogueProduct], new: CatalogueProduct) -> None:
    """A product may have a row for each currency or country. Another GTIN is another product."""
    old = products.get(new.id)
    if old and new.gtin and old.gtin and new.gtin.lstrip("0") != old.gtin.lstrip("0"):
        new.id = record_id(new.id, new.gtin)
        old = products.get(new.id)
    if not old:
        new.place = len(products)
        products[new.id] = new
        return
    for reference in new.references:
        if reference not in old.references:
            if any(
                known | {"amount": reference["amount"]} == reference for known in old.references
            ):
                raise InputError(f"a second price for '{new.key}'. Keep only one.")
            old.references.append(reference)
    old.urls = list(dict.fromkeys([*old.urls, *new.urls]))
    old.own = new.own | old.own
    old.gtin, old.mpn, old.brand = old.gtin or new.gtin, old.mpn or new.mpn, old.brand or new.brand


def _gtin(written: str | None) -> str | None:
    """With the leading zeros that spreadsheets drop. None if it is none."""
    is_grouped = re.fullmatch(r"\d{1,3}([.,]\d{3}){2,}", written or "")  # as a number would be
    digits = re.sub(r"[.,]" if is_grouped else r"[\s'-]|[.,]0+$", "", written or "")
    if not re.fullmatch("[0-9]{7,14}", digits):
        return None
    return digits.zfill(8 if len(digits) <= 8 else 12)
