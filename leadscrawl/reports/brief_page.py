"""The brief as one HTML page that needs no other file, and runs no script."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from leadscrawl.records.base import ColumnType, money
from leadscrawl.reports.brief import Brief, BriefTable
from leadscrawl.reports.headings import headings
from leadscrawl.store.query import Row
from leadscrawl.text import printable

PAGE_ROWS = 50  # of a table; the workbook has them all
POSITION_ROWS = 500  # the one table that is read to its end
MENTION_ROWS = 12

_LINKS = {"url": "live", "evidence": "stored"}
_SIGNED = ("gap", "gap_percent", "over_reference", "percent", "week_change_percent")
_NUMERIC: tuple[ColumnType, ...] = ("money", "float", "integer")


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str = ""
    style: str = ""
    links: tuple[tuple[str, str], ...] = ()  # text and address


def brief_page(brief: Brief) -> str:
    """Crawled text stays text in it, and only web addresses become links."""
    source = files("leadscrawl.reports").joinpath("brief.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return printable(template.render(brief=brief, sections=list(map(_section, brief.tables))))


def _section(table: BriefTable) -> dict[str, Any]:
    rows, types = list(table.result), table.result.columns
    limit = {"Position": POSITION_ROWS, "Mentions": MENTION_ROWS}.get(table.title, PAGE_ROWS)
    shown = rows[:limit]
    # A column is left out if it is empty, or counts one offer in every row.
    names = [
        name
        for name in table.on_page
        if any(
            row[name] not in (None, 1 if name in ("offers", "variants") else None) for row in shown
        )
    ]
    linked = [name for name in names if name in _LINKS]
    names = [name for name in names if name not in (*_LINKS, "currency")]
    worded = headings(table.result)
    heads = [
        _Cell(worded[name].removesuffix(" (UTC)").removesuffix(" (%)"), _style(types[name]))
        for name in names
    ]
    return {
        "table": table,
        "heads": heads + [_Cell("Page")] * bool(linked),
        "rows": [
            [_cell(row, name, types[name]) for name in names] + [_links(row, linked)] * bool(linked)
            for row in shown
        ],
        "more": len(rows) - len(shown),
    }


def _style(type_: ColumnType) -> str:
    return "number" if type_ in _NUMERIC else "time" if type_ == "time" else ""


def _cell(row: Row, name: str, type_: ColumnType) -> _Cell:
    value, style = row[name], _style(type_)
    if value is None:
        return _Cell()
    sign = "+" if name in _SIGNED and value else ""
    if isinstance(value, datetime):
        text = f"{value.day} {value:%b}" + (f", {value:%H:%M}" if name.endswith("_at") else "")
    elif isinstance(value, Decimal):
        text = f"{money(value):{sign},} {row.get('currency') or ''}"
    elif isinstance(value, float):
        text = f"{value:{sign}.1f}" + "%" * (name != "price_index")
    else:
        text = ", ".join(value) if isinstance(value, list) else str(value)
    is_bad = (name in _SIGNED and value < 0) or value in ("negative", "disappeared", "not seen")
    return _Cell(text.replace("-", "−", bool(sign)).strip(), f"{style} {'bad' * is_bad}".strip())


def _links(row: Row, names: list[str]) -> _Cell:
    addresses = ((_LINKS[name], row[name] or "") for name in names)
    safe = (link for link in addresses if link[1].lower().startswith(("http://", "https://")))
    return _Cell(style="links", links=tuple(safe))
