"""Sites from a text, CSV or XLSX file."""

import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from pydantic import ValidationError

from leadscrawl.config.mistakes import explain
from leadscrawl.config.sites import SiteSettings
from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import NoHeaderError, TableRow, read_table, read_text

MAX_SITES = 100_000

_SETTINGS = (
    *("delay", "concurrency", "max_pages", "max_depth", "max_minutes"),
    *("include", "exclude", "render", "every", "hours", "timezone"),
)
# A column headed "site" or "shop" may hold only a name, so one with addresses goes first.
_COLUMNS = {
    "url": (
        *("urls", "domain", "domains", "host", "hosts", "website", "websites", "start url"),
        *("address", "web address", "link", "homepage"),
    ),
    "site": ("sites", "shop", "shops"),
    **dict.fromkeys(_SETTINGS, ()),
}
_HOST = r"(?:[\w-]+\.)+[^\W\d][\w-]+\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost"
_ADDRESS = re.compile(rf"https?://\S+|(?:{_HOST})(?::\d+)?(?:/\S*)?", re.IGNORECASE)


def read_site_list(path: Path) -> list[SiteSettings]:
    """One site a line, or a table with a column of sites and any columns of settings."""
    try:
        rows = read_table(path, _COLUMNS)
    except NoHeaderError:
        rows = []
    rows = [row for row in rows if not _address(row).startswith("#")]
    # Without the table, only its settings would be lost.
    if not any(_ADDRESS.fullmatch(_address(row)) or row.cells.keys() & _SETTINGS for row in rows):
        rows = list(_lines(path))
    if not rows:
        raise InputError(f"{path} names no site. Write one host or URL on each line.")
    if len(rows) > MAX_SITES:
        raise LimitError(f"{path} has more than {MAX_SITES:,} sites. Split it between projects.")
    return [_site(path, row) for row in rows]


def _address(row: TableRow) -> str:
    return normalize("NFC", row.cells.get("url") or row.cells.get("site", ""))


def _lines(path: Path) -> Iterator[TableRow]:
    started = False
    for number, line in enumerate(normalize("NFC", read_text(path)).split("\n"), start=1):
        text = re.split(r"(?:^|\s)(?:#|//)", line)[0]
        cells = re.findall(r"""[^\s,;|"'<>\u200b\ufeff]+""", text)
        found = [cell for cell in cells if _ADDRESS.fullmatch(cell)]
        if started and not found and any(map(str.isalnum, text)):
            found = [text.strip()]  # refused below; only above the first site is it a title
        started = started or bool(found)
        yield from (TableRow(number, {"url": address}) for address in found)


def _site(path: Path, row: TableRow) -> SiteSettings:
    where = f"{path}, line {row.line}"
    address = _address(row)
    if not _ADDRESS.fullmatch(address):
        raise InputError(f"{where}: '{address[:80]}' is no site. Give a host or an http(s) URL.")
    values = {name: text for name, text in row.cells.items() if name in _SETTINGS}
    for name in values.keys() & {"delay", "max_minutes"}:
        values[name] = re.sub(r",(?=\d\d?$)", ".", values[name])
    for name in values.keys() & {"max_pages"}:
        values[name] = re.sub(r"[,.'’\s](?=\d{3}\b)", "", values[name])
    for name in values.keys() & {"render"}:
        values[name] = values[name].lower()
    try:
        return SiteSettings.model_validate(values | {"url": address})
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error, SiteSettings)[0]}") from None
