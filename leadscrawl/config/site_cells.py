"""Find the addresses in a list or table that a person wrote, and take no other cell for one."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from leadscrawl.errors import InputError
from leadscrawl.files import HEADER_WITHIN, Sheet, read_bytes, read_sheets, read_text
from leadscrawl.text import squash, words

if TYPE_CHECKING:
    from tldextract import TLDExtract

_HOST = r"(?:[\w-]+\.)+[^\W\d][\w-]+\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost"
ADDRESS = re.compile(rf"https?://\S+|(?P<host>{_HOST})(?P<port>:\d+)?(?:[/?]\S*)?", re.IGNORECASE)
_PRIVATE_ENDINGS = ("example", "test", "invalid", "localhost", "local", "internal", "lan")
# A separator ends an address, but is part of its path or query unless another address follows.
_PIECE = re.compile(
    r"""(?:https?://)?[^\s,;|"'<>/?\u200b\ufeff]+
        (?:[/?](?:[^\s,;|"<>\u200b\ufeff]|(?<!/)[,;|](?![\s,;|"]|https?://|www\.|$))*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDRESS_WORDS = re.compile(
    r"urls?|domain[es]?|dominio|hosts?|hostname|websites?|webseite|web|homepage|links?|lien"
    r"|enlace|add?resse?s?|internet|www|(?:shop|site|start|store|base)url"
)
_SITE_WORDS = re.compile(r"sites?|shops?|stores?|retailers?")  # may hold only a name
_OTHER_WORDS = re.compile(r"e?mail|images?|logo|feed|sitemap|proxy|contact|owner|parent|old|notes?")

Row = tuple[int, list[str]]


class ListedAddress(NamedTuple):
    """What stands where a site should, which may be no address, and the settings beside it."""

    where: str  # for messages
    address: str
    cells: dict[str, str]


def listed_addresses(path: Path, settings: Mapping[str, str]) -> Iterator[ListedAddress]:
    """In the file's order, from every visible sheet. `settings` is by squashed heading."""
    data = read_bytes(path)
    sheets = read_sheets(str(path), data)
    if sheets and sheets[0].name is None:
        yield from _text(path, sheets, settings)
        return
    for sheet in (sheet for sheet in sheets if not sheet.hidden):
        where, rows = f"{path}, sheet {sheet.name},", _rows(sheet)
        yield from _headed(where, rows, settings) or _unheaded(where, rows)


def _text(path: Path, splits: list[Sheet], settings: Mapping[str, str]) -> list[ListedAddress]:
    where, tables, unclosed = f"{path},", [], None
    for split in splits:
        try:
            tables.append(_rows(split))
        except InputError as error:  # perhaps only under this separator
            unclosed = unclosed or error
    for rows in tables:
        if listed := _headed(where, rows, settings, is_text=True):
            return listed
    if unclosed and not tables:
        raise unclosed
    for rows in tables:
        filled = [cells for _, cells in rows if any(map(_is_address, cells))]
        # In a text file, one address with a comma in its path is likelier than two columns.
        is_table = path.suffix.lower() in (".csv", ".tsv") or not any("/" in c[0] for c in filled)
        if is_table and len({len(cells) for cells in filled}) == 1 and len(filled[0]) > 1:
            return _unheaded(where, rows)
    return list(_lines(where, read_text(path)))


def _rows(sheet: Sheet) -> list[Row]:
    rows = ((line, [normalize("NFC", cell.text) for cell in cells]) for line, cells in sheet.rows)
    return [(line, cells) for line, cells in rows if not _is_comment(next(filter(None, cells)))]


def _is_comment(text: str) -> bool:
    return text.startswith(("#", "//")) and text != "#"  # alone, it heads the rows' numbers


def _headed(
    where: str, rows: list[Row], settings: Mapping[str, str], *, is_text: bool = False
) -> list[ListedAddress]:
    """Nothing unless a row above the first address heads a column of addresses."""
    best: tuple[int, int, int] | None = None
    for place, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        if any(map(_is_address, cells)):
            break
        below = rows[place + 1 : place + HEADER_WITHIN]
        is_table = not is_text or (len(cells) > 1 and any(len(row) > 1 for _, row in below))
        if is_table and (column := _address_column(cells, below)) is not None:
            best = max(best or (0, 0, 0), (sum(map(bool, cells)), place, column))
    if best is None:
        return []
    _, place, column = best
    header, listed = rows[place][1], []
    names = [settings.get(squash(re.split(r"[(\[]", heading)[0])) for heading in header]
    for line, cells in (row for row in rows[place + 1 :] if row[1] != header):
        if is_text and any(cells[len(header) :]):
            raise InputError(
                f"{where} line {line}, has more cells than the header. "
                "Put quotes around a value that holds the separator."
            )
        given = {name: text for name, text in zip(names, cells, strict=False) if name and text}
        address = cells[column] if column < len(cells) else ""
        if (address or given.keys() - {"display_name", "country"}) and not _is_comment(address):
            listed.append(ListedAddress(f"{where} line {line}", address, given))
    return listed


def _address_column(header: Sequence[str], below: list[Row]) -> int | None:
    """Of the columns whose heading speaks of sites and that hold addresses, the plainest."""
    ranked = []
    for column, heading in enumerate(header):
        said = words(heading)
        is_plain = any(map(_ADDRESS_WORDS.fullmatch, said))
        if (is_plain or any(map(_SITE_WORDS.fullmatch, said))) and not (
            any(map(_OTHER_WORDS.fullmatch, said))
        ):
            cells = [row[column] for _, row in below if column < len(row) and row[column]]
            found = sum(bool(ADDRESS.fullmatch(c)) if is_plain else _is_address(c) for c in cells)
            if found and (is_plain or 2 * found >= len(cells)):
                ranked.append((not is_plain, 2 * found < len(cells), len(said), column))
    return min(ranked)[-1] if ranked else None


def _unheaded(where: str, rows: list[Row]) -> list[ListedAddress]:
    """The one column that holds addresses, or every cell if the table holds nothing else."""
    first = next((n for n, (_, cells) in enumerate(rows) if any(map(_is_address, cells))), None)
    if first is None:
        return []
    above, rows = rows[:first], rows[first:]
    counts = Counter(n for _, cells in rows for n, cell in enumerate(cells) if _is_address(cell))
    columns = [n for n, count in sorted(counts.items()) if 2 * count > len(rows)] or [*counts]
    has_header = any(sum(map(bool, cells)) > 1 for _, cells in above)
    if not has_header and all(_is_address(cell) for _, cells in rows for cell in cells if cell):
        columns = sorted(counts)
    elif len(columns) > 1:
        raise InputError(
            f"{where} line {rows[0][0]}: several columns hold addresses. "
            "Write 'url' above the one with the sites."
        )
    return [
        ListedAddress(f"{where} line {line}", cells[column], {})
        for line, cells in rows
        for column in columns
        if column < len(cells) and cells[column]
    ]


def _lines(where: str, text: str) -> Iterator[ListedAddress]:
    started = False
    for number, whole in enumerate(normalize("NFC", text).split("\n"), start=1):
        line = re.split(r"(?:^|\s)(?:#|//)", whole)[0].strip()
        pieces = [piece.rstrip("'") for piece in _PIECE.findall(line) if words(piece)]
        found = [piece for piece in pieces if _is_address(piece)]
        if len(found) < len(pieces):  # beside a name or a remark, which may be dotted too
            found = [piece for piece in found if "://" in piece] or found
            if len(found) > 1:
                raise InputError(
                    f"{where} line {number}: it is unclear whether {found[0]} or {found[1]} is the "
                    "site. Give each site a line, and put a # before any remark."
                )
        # Only above the first site is a line without one a title. The others are checked later.
        if not found and pieces and (started or (ADDRESS.fullmatch(line) and line.islower())):
            found = [line]
        started = started or bool(found)
        yield from (ListedAddress(f"{where} line {number}", address, {}) for address in found)


def _is_address(text: str) -> bool:
    """Beyond doubt: "j.smith" and "prices.xlsx" have the form of a host, but no host's ending."""
    if not (found := ADDRESS.fullmatch(text)):
        return False
    host = (found["host"] or "").lower().rstrip(".")
    ending = host.rpartition(".")[2]
    is_plain = not host or found["port"] or host.startswith("www.") or ending.isdecimal()
    return bool(is_plain or ending in _PRIVATE_ENDINGS or _suffixes()(host).suffix)


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)  # the list that it ships with
