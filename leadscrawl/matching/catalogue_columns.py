"""What each column of a catalogue is, by its heading or by the user's word."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from leadscrawl import lexicons
from leadscrawl.errors import InputError
from leadscrawl.matching.cells import currency_in, meanings
from leadscrawl.matching.tables import Table
from leadscrawl.sites.countries import country_named
from leadscrawl.text import squash, words

ROLES = {
    "name": "the product's name",
    "brand": "its brand",
    "sku": "your own number for it",
    "gtin": "its EAN, UPC or other barcode",
    "mpn": "the maker's part number",
    "variant": "its size, colour or the like",
    "url": "addresses at which shops list it",
    "rrp": "the recommended retail price",
    "map": "the minimum advertised price",
    "price": "your own price",
    "currency": "the currency of the row's prices",
    "country": "the country that the row's prices are for",
    "keep": "only kept, and shown in reports",
}
PRICES = ("rrp", "map", "price")  # in the order in which they serve as the reference
NAMING = ("name", "sku", "mpn", "gtin")
_SEVERAL = ("variant", "url")
_ADDRESS = re.compile(r"https?://\S+$", re.IGNORECASE)
_PICTURE = re.compile(
    r"image|picture|photo|bild|img|thumb|video|download|pdf|manual", re.IGNORECASE
)
_WOO_ATTRIBUTE = re.compile(r"attribute\d+values")


@dataclass(frozen=True, slots=True)
class Column:
    role: str
    currency: str | None = None  # of a price: a code or a sign
    country: str | None = None
    rank: int = 0  # of several for one role, the lowest is taken

    def __str__(self) -> str:
        return " ".join(filter(None, (self.role, self.currency, self.country)))


class ColumnQuestion(InputError):
    """The user must say which column is which. `columns` has what was understood so far."""

    def __init__(self, message: str, columns: Mapping[str, str | None]) -> None:
        super().__init__(message)
        self.columns = dict(columns)


def count_known(row: Sequence[str], given: Mapping[str, str]) -> int:
    """How many of a row's cells are known headings. None is, unless one names the product."""
    chosen = {squash(heading): role for heading, role in given.items()}
    known = [_given(chosen[squash(t)]) if squash(t) in chosen else _by_heading(t) for t in row if t]
    roles = {column.role for column in known if column}
    return len(roles) if not roles.isdisjoint(NAMING) else 0


def choose_columns(name: str, table: Table, given: Mapping[str, str]) -> dict[str, Column]:
    """By heading, the columns that are read. Raises ColumnQuestion where that is not clear."""
    chosen = {squash(heading): _given(role) for heading, role in given.items()}
    named = {column.role for column in chosen.values()}.intersection(PRICES)
    rivals: dict[object, dict[str, Column]] = defaultdict(dict)
    for heading in table.headings:
        if column := chosen.get(squash(heading)):
            if column.role in PRICES and not (column.currency or column.country):
                column = replace(_market(heading), role=column.role, rank=column.rank)
        elif any(heading in line.cells for line in table.lines):
            column = _by_content(heading, table)
            if column and column.role in named and not (column.currency or column.country):
                continue
        if column and column.role != "keep":
            slot = heading if column.role in _SEVERAL else replace(column, rank=0)
            rivals[slot][heading] = column
    best = [
        [
            heading
            for heading, c in columns.items()
            if c.rank == min(x.rank for x in columns.values())
        ]
        for columns in rivals.values()
    ]
    found = {heading: column for columns in rivals.values() for heading, column in columns.items()}
    taken = {heading: found[heading] for heading in table.headings if [heading] in best}
    for tied in (headings for headings in best if len(headings) > 1):
        role = found[tied[0]].role
        raise ColumnQuestion(
            f"{name} has {len(tied)} columns that could be {ROLES[role]}: "
            f"{', '.join(map(repr, tied))}. Name one, {_how(tied[0], role)}",
            shown(table, taken),
        )
    if not any(column.role in NAMING for column in taken.values()):
        listed = ", ".join(map(repr, table.headings[:12]))
        raise ColumnQuestion(
            f"{name} lists no product: none of its headings ({listed}) is a name, SKU or GTIN. "
            f"Add a header row, or name the column, {_how(table.headings[0], 'name')}",
            shown(table, taken),
        )
    return taken


def shown(table: Table, taken: Mapping[str, Column]) -> dict[str, str | None]:
    """Each heading with what it was taken for, or None where it is only kept."""
    return {
        heading: str(taken[heading]) if heading in taken else None for heading in table.headings
    }


def is_net(heading: str) -> bool:
    """Whether a price's heading says that it is without tax."""
    return _says(heading, "net")


def _how(heading: str, role: str) -> str:
    return f"""as with 'catalogue import --column "{heading}={role}"' or [compare] columns."""


def _given(text: str) -> Column:
    role, _, market = text.strip().partition(" ")
    if (role := role.lower()) not in ROLES:
        raise InputError(f"A column cannot be '{text}'. Choose from: {', '.join(ROLES)}.")
    return replace(_market(market.upper()), role=role, rank=-1)


def _by_content(heading: str, table: Table) -> Column | None:
    """The exports of shop systems, and columns of addresses, are told by more than a heading."""
    key, others = squash(heading), set(map(squash, table.headings))
    if {"id", "title", "link"} <= others and key in ("id", "link"):  # Google Merchant
        return Column("sku", rank=50) if key == "id" else Column("url")
    if _WOO_ATTRIBUTE.fullmatch(key):
        return Column("variant")
    texts = [line.text(heading) for line in table.lines if heading in line.cells]
    if all(_ADDRESS.match(text.split()[0]) for text in texts) and not _PICTURE.search(heading):
        return Column("url")
    column = _by_heading(heading)
    if (
        column
        and key == "reference"
        and not any(re.fullmatch(r".*\d[.,]\d\d?\D*|\d{1,4}", t) for t in texts)
    ):
        return Column("sku", rank=50)  # as in French, and in PrestaShop
    return column


def _by_heading(heading: str) -> Column | None:
    key = squash(heading.removeprefix("g:"))
    if len(heading) > 80 or not key:
        return None
    column = _headings().get(key) or _headings().get(squash(re.split(r"[(\[]", heading)[0]))
    if column and column.role not in PRICES:
        return column
    # "RRP incl. VAT (EUR)" is still the RRP, and "Cost price" is not the price.
    parts = words(heading)
    spans = sorted(
        ((a, b) for b in range(len(parts) + 1) for a in range(b)), key=lambda s: s[0] - s[1]
    )
    named = ((_headings().get("".join(parts[a:b])), parts[:a] + parts[b:]) for a, b in spans)
    prices = [(found, rest) for found, rest in named if found and found.role in PRICES]
    if not prices:
        return None
    found, rest = min(prices, key=lambda one: one[0].role == "price")
    if _says(" ".join(rest), "other") or "%" in heading:
        return None
    market = _market(heading, rest)
    unexplained = len(rest) > bool(market.currency) + bool(market.country)
    rank = 0 if _says(heading, "gross") else 3 if is_net(heading) else 1 + unexplained
    return replace(market, role=found.role, rank=rank)


def _market(heading: str, rest: Sequence[str] | None = None) -> Column:
    """The currency and the country that a heading names, as in "RRP UK (£)"."""
    pieces = re.findall(r"[A-Z]{0,2}\$|[^\W\d_]+|[^\w\s()\[\]/,.:;*-]", heading)
    pieces = [p for p in pieces if rest is None or not p.isalpha() or squash(p) in rest]
    currency = next((piece for piece in pieces if _is_currency(piece)), None)
    names = [piece for piece in pieces if piece != currency and (piece.isupper() or len(piece) > 3)]
    names += re.findall(r"/ ?([^/]+)$", heading)  # Shopify's "Price / United States"
    countries = (country_named(name.strip()) for name in names if name != "HT")
    country = next(filter(None, countries), None)
    possible = meanings(currency) if currency else ()
    code = currency_in(country) if currency_in(country) in possible else None
    return Column("price", code or (possible[0] if len(possible) == 1 else currency), country)


def _is_currency(piece: str) -> bool:
    common_words = ("all", "top", "try", "pen", "cup", "mad", "gel")
    is_word = piece.isalpha() and (
        len(piece) < 2 or (piece.lower() in common_words and not piece.isupper())
    )
    return bool(meanings(piece)) and not is_word


def _says(text: str, qualifier: str) -> bool:
    spaced = f" {' '.join(words(text))} "
    return any(f" {phrase} " in spaced for phrase in _data()["qualifiers"][qualifier])


@cache
def _headings() -> dict[str, Column]:
    found: dict[str, Column] = {}
    for role, listed in _data()["roles"].items():
        for place, heading in enumerate(listed):
            # A description names the product only where nothing else does.
            found[squash(heading)] = Column(role, rank=999 if "description" in heading else place)
    for key, translated in lexicons.table("table_headings").items():
        if (role := "rrp" if key == "reference" else key) in ROLES:
            for place, heading in enumerate(translated):
                found.setdefault(squash(heading), Column(role, rank=100 + place))
    return found


@cache
def _data() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
