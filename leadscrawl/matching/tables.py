"""The tables in a user's file, with all their columns. A file may hold one on each sheet."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import HEADER_WITHIN, MAX_ROWS, Cell, Sheet, decode, read_sheets
from leadscrawl.text import squash

_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_GOOGLE = "{http://base.google.com/ns/1.0}"


@dataclass(frozen=True, slots=True)
class Line:
    """One row below a header."""

    place: str  # for messages: "line 7", or "sheet Boots, line 7"
    cells: dict[str, Cell]  # by heading; empty ones are left out

    def text(self, heading: str | None) -> str:
        return self.cells[heading].text if heading in self.cells else ""


@dataclass(frozen=True, slots=True)
class Table:
    sheet: str | None
    headings: list[str]  # each different from the others
    lines: list[Line]


def read_tables(
    name: str,
    data: bytes,
    recognised: Callable[[Sequence[str]], int],
    encoding: str | None = None,
) -> tuple[list[Table], list[str]]:
    """The tables of CSV, TSV, XLSX or a product feed in XML, and remarks on what was left out.

    The header is the row in which `recognised` counts the most headings. Where it counts none
    in the whole file, the one table that is returned starts at the widest of the first rows.
    """
    if is_xml(data):
        return [_feed(name, data)], []
    sheets, remarks = read_sheets(name, data, encoding), []
    tops = [(sheet, _top(sheet)) for sheet in sheets if not sheet.hidden]
    found = [(sheet, top, _header(top, recognised)) for sheet, top in tops if top]
    if not found:
        raise InputError(f"{name} is empty, or starts with a quote that is not closed.")
    known = [one for one in found if one[2][0]] or [max(found, key=lambda one: one[2])]
    if sheets[0].name is None:  # the same text under each separator
        known = [max(known, key=lambda one: one[2][:2])]
        if guess := decode(name, data, encoding)[1]:
            remarks.append(
                f"It was read in the encoding {guess}, which is a guess. If letters look wrong, "
                "save it as UTF-8, or name its encoding, such as windows-1250 or macintosh."
            )
    else:
        read = [sheet.name for sheet, _, _ in known]
        for sheet in (sheet for sheet in sheets if sheet.name not in read):
            cause = "it is hidden" if sheet.hidden else "it has no headings that we know"
            remarks.append(f"The sheet '{sheet.name}' was left out: {cause}.")
    return [
        _table(name, sheet, top, -rank[2], len(known) > 1) for sheet, top, rank in known
    ], remarks


def is_xml(data: bytes) -> bool:
    """Whether a file starts as XML does."""
    return _XML.match(data) is not None


def parse_xml(name: str, data: bytes) -> etree._Element:
    """The root of a user's XML file. Entities are not resolved."""
    try:
        return etree.fromstring(data.strip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{name} is no well-formed XML ({error.msg}). Download it again."
        ) from None


_Row = tuple[int, list[Cell]]


def _top(sheet: Sheet) -> list[_Row | InputError]:
    """An error is kept for later: it may be one only under this separator."""
    top: list[_Row | InputError] = []
    try:
        top.extend(islice(sheet.rows, HEADER_WITHIN))
    except InputError as error:
        top += [error] if top else []
    return top


def _header(
    top: list[_Row | InputError], recognised: Callable[[Sequence[str]], int]
) -> tuple[int, int, int]:
    """The best row's count of known headings, its width, and its place, negated."""
    texts = ([cell.text for cell in row[1]] for row in top if isinstance(row, tuple))
    ranks = [(recognised(row), sum(map(bool, row)), -place) for place, row in enumerate(texts)]
    return max(ranks, key=lambda rank: (rank[0], min(rank[1], 2), rank[2]))


def _table(name: str, sheet: Sheet, top: list[_Row | InputError], start: int, named: bool) -> Table:
    def rows() -> Iterator[_Row]:
        for row in top[start:]:
            if isinstance(row, InputError):
                raise row
            yield row
        yield from sheet.rows

    (_, header), *body = rows()
    headings: list[str] = []
    for number, cell in enumerate(header, 1):
        heading = " ".join(cell.text.split()) or f"column {number}"
        headings.append(f"{heading} (column {number})" if heading in headings else heading)
    lines, repeated = [], [cell.text for cell in header if cell.text]
    for number, cells in body:
        place = f"sheet {sheet.name}, line {number}" if named else f"line {number}"
        if sheet.name is None and any(cell.text for cell in cells[len(header) :]):
            raise InputError(
                f"{name}, {place}, has more cells than the header. "
                "Put quotes around a value that holds the separator."
            )
        filled = {h: cell for h, cell in zip(headings, cells, strict=False) if cell.text}
        texts = [cell.text for cell in filled.values()]
        if squash("".join(texts)) and texts != repeated:  # not a rule, a fence or the header again
            lines.append(Line(place, filled))
    used = {heading for line in lines for heading in line.cells}
    kept = [h for h, cell in zip(headings, header, strict=True) if cell.text or h in used]
    return Table(sheet.name, kept, lines)


def _feed(name: str, data: bytes) -> Table:
    """Google Merchant's RSS or Atom: an attribute is a column."""
    lines = []
    for item in parse_xml(name, data).iter("{*}item", "{*}entry"):
        cells = {}
        # Google's own element goes before that of RSS with the same name.
        for child in sorted(item.iterchildren("{*}*"), key=lambda c: _GOOGLE in str(c.tag)):
            if text := (child.text or child.get("href") or "").strip():
                cells[etree.QName(child).localname] = Cell(text)
        lines.append(Line(f"line {item.sourceline}", cells))
        if len(lines) > MAX_ROWS:
            raise LimitError(f"{name} has more than {MAX_ROWS:,} products. Split it.")
    if not lines:
        raise InputError(f"{name} is XML, but no product feed. Save the table as CSV or XLSX.")
    return Table(None, list(dict.fromkeys(h for line in lines for h in line.cells)), lines)
