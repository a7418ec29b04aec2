"""The brief: the few tables that say who undercuts, who is out of stock and what is said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import BinaryIO
from urllib.parse import quote

from leadscrawl.matching.catalogue import Catalogue, open_catalogue
from leadscrawl.records.base import ColumnType
from leadscrawl.reports import mentions
from leadscrawl.reports.compare import compare
from leadscrawl.reports.listing import changes
from leadscrawl.reports.options import Options, sorted_rows
from leadscrawl.reports.position import position
from leadscrawl.reports.result import IDS, Result
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.unseen import NOT_SEEN, unseen_sites
from leadscrawl.store.query import Row

LOCAL_DASHBOARD = "http://127.0.0.1:8750"  # where `serve` listens by default
MAX_ROWS = 20_000  # of a table; a brief is mailed, and `export` has the rest

_HEADINGS = {
    "key": "My key",
    "name": "Product",
    "site": "Shop",
    "url": "Live page",
    "evidence": "Stored page",
}
_OF_POSITION = (
    "key name reference price currency gap gap_percent site seller price_seen_at shops_listing "
    "shops_in_stock shops_below below_since week_change_percent url evidence"
)
_OF_SHOPS = "site listed listed_percent in_stock_percent below_percent price_index stale last_seen"
_OF_OFFERS = "key name site country seller variant variants"
_OF_CHANGES = "time name site country seller variant offers"
_NO_CATALOGUE = (
    "There is no catalogue, so this covers all products and has no position. "
    "Give one with: leadscrawl catalogue import FILE"
)


@dataclass(frozen=True)
class BriefTable:
    """One sheet of the workbook, and one section of the page."""

    title: str
    about: str
    result: Result  # loaded
    on_page: Sequence[str]  # the columns that the page has room for
    empty: str  # what it means if there is no row


@dataclass(frozen=True)
class Brief:
    """All that the workbook, the page and the mail say."""

    since: datetime
    until: datetime
    headlines: dict[str, int]  # what is counted: how many
    tables: list[BriefTable]
    notes: list[str]

    @property
    def title(self) -> str:
        return f"Brief of {self.until.day} {self.until:%B %Y}"

    @property
    def file_name(self) -> str:
        """Without an ending."""
        return f"brief-{self.until:%Y-%m-%d}"


def compile_brief(scope: Scope, options: Options | None = None) -> Brief:
    """As things stood at the scope's end, with the events of its period.

    Without a start, the period is `brief.covers`. Of the options, it heeds the catalogue, the
    reference and the currency.
    """
    options = options or Options()
    since = scope.filters.since or scope.moment - scope.config.brief.covers
    state, period = scope.changed(since=None), scope.changed(since=since)
    catalogue = open_catalogue(scope.store, scope.config, options.catalogue)
    tables = [
        *(_of_catalogue(state, options) if catalogue else [_sold_out(period)]),
        *_of_events(period, catalogue),
        *_of_mentions(period),
        _table(
            "Not seen",
            "Sites whose figures are missing or old, and those with a failed crawl in the period.",
            replace(unseen_sites(period), headings={"site": "Site"}),
            "site state last_seen reason",
            "Every site was seen.",
        ),
    ]
    dashboard = (scope.config.brief.dashboard or LOCAL_DASHBOARD).rstrip("/")
    tables = [replace(table, result=_with_evidence(table.result, dashboard)) for table in tables]
    notes = [note for table in tables for note in table.result.notes]
    notes = list(dict.fromkeys(notes if catalogue else [_NO_CATALOGUE, *notes]))
    last = scope.moment - timedelta.resolution  # a day given as `until` ends at the next midnight
    return Brief(since, last, _headlines(tables), tables, notes)


def write_brief_workbook(brief: Brief, stream: BinaryIO) -> None:
    """A sheet for each table, and a last one with the period and the notes."""
    from leadscrawl.reports.workbook import write_workbook  # openpyxl is slow to import

    period = f"{brief.since:%Y-%m-%d %H:%M} to {brief.until:%Y-%m-%d %H:%M} UTC"
    about = [("Period", period), *((table.title, table.about) for table in brief.tables)]
    about += [("Note", note) for note in brief.notes]
    rows = [{"subject": subject, "remark": remark} for subject, remark in about]
    sheets = {table.title: table.result for table in brief.tables}
    write_workbook(
        sheets | {"About": Result({"subject": "keyword", "remark": "text"}, rows)}, stream
    )


def _of_catalogue(scope: Scope, options: Options) -> list[BriefTable]:
    mine = position(scope, replace(options, by="product"))
    below = compare(scope, replace(options, only="below"))
    steepest = replace(below, rows=sorted_rows(list(below), ["over_reference", "name", "site"]))
    return [
        _table(
            "Position",
            "The cheapest offer of each of your products that is in stock, the deepest cut first.",
            replace(mine, headings={**mine.headings, "site": "Cheapest shop"}),
            _OF_POSITION,
            "No product of the catalogue passes the filters.",
            keep_all=True,
        ),
        _table(
            "Shops",
            "How each shop treats your range. A price index of 100 is level with your reference.",
            position(scope, replace(options, by="site")),
            _OF_SHOPS,
            "No shop has been crawled.",
            keep_all=True,
        ),
        _table(
            "Undercuts",
            "Every offer below your reference price. Stale and doubted prices are left out.",
            steepest,
            f"{_OF_OFFERS} price reference currency gap over_reference price_seen_at url evidence",
            "Nobody is below your reference prices.",
        ),
        _table(
            "Stock-outs",
            "Your products that a shop lists and has sold out of.",
            compare(scope, replace(options, only="sold_out")),
            f"{_OF_OFFERS} price currency price_seen_at url evidence",
            "Nothing of yours is sold out.",
        ),
    ]


def _sold_out(period: Scope) -> BriefTable:
    found = _changes(period, None, "sold_out")
    about = "What sold out in the period."
    return _table("Stock-outs", about, found, f"{_OF_CHANGES} url evidence", "Nothing sold out.")


def _of_events(period: Scope, catalogue: Catalogue | None) -> list[BriefTable]:
    return [
        _table(
            "New and lost",
            "The listings, sizes and sellers that came or went in the period.",
            _changes(period, catalogue, "appeared", "reappeared", "disappeared"),
            f"time change {_OF_CHANGES} price currency url evidence",
            "No listing came or went.",
        ),
        _table(
            "Price changes",
            "Sizes that changed together are one row, which shows the steepest.",
            _changes(period, catalogue, "price_changed"),
            f"{_OF_CHANGES} old_price price currency percent url evidence",
            "No price changed.",
        ),
    ]


def _changes(period: Scope, catalogue: Catalogue | None, *kinds: str) -> Result:
    """Of the catalogue's listings, if there is one."""
    scope = period.changed(changes=kinds)
    if catalogue:
        wanted = scope.filters.products
        listings = [id for id in catalogue.listings if not wanted or id in wanted]
        scope = scope.changed(products=tuple(listings) or ("none",))
    return replace(changes(scope, Options(limit=MAX_ROWS)), notes=())


def _of_mentions(period: Scope) -> list[BriefTable]:
    if not period.watched:
        return []
    said = mentions.snippets(period, Options(limit=MAX_ROWS))
    ranked = sorted(said, key=lambda row: (row["polarity"] != "negative", -row["relevance"]))
    return [
        _table(
            "Share of voice",
            "How often and how kindly each keyword was mentioned in the period.",
            mentions.voice(period, Options()),
            "keyword mentions share positive neutral negative words",
            "No keyword was mentioned.",
        ),
        _table(
            "Mentions",
            "What was said: the complaints first, then the most relevant.",
            replace(said, rows=ranked, headings={"site": "Site", "snippet": "Text"}),
            "time site keyword polarity snippet url evidence",
            "No keyword was mentioned.",
        ),
    ]


def _table(
    title: str, about: str, result: Result, names: str, empty: str, *, keep_all: bool = False
) -> BriefTable:
    on_page = list(dict.fromkeys(names.split()))
    kept = [name for name in result.columns if name not in IDS] if keep_all else on_page
    columns = {n: result.columns[n] for n in (*kept, "snapshot") if n in result.columns}
    rows = [{name: row[name] for name in columns} for row in result]
    notes = list(result.notes)
    if len(rows) == MAX_ROWS < (result.total or 0):
        notes.append(f"{title}: these are the newest {MAX_ROWS:,} of {result.total:,}.")
    shown = Result(columns, rows, len(rows), notes=notes, headings={**_HEADINGS, **result.headings})
    return BriefTable(title, about, shown, on_page, empty)


def _with_evidence(result: Result, dashboard: str) -> Result:
    """With a link to each row's stored page in place of that page's id."""
    if "snapshot" not in result.columns:
        return result
    columns: dict[str, ColumnType] = {n: t for n, t in result.columns.items() if n != "snapshot"}
    rows = [
        {name: row[name] for name in columns}
        | {"evidence": row["snapshot"] and f"{dashboard}/evidence/{quote(row['snapshot'])}"}
        for row in result
    ]
    return replace(result, columns=columns | {"evidence": "keyword"}, rows=rows)


def _headlines(tables: Iterable[BriefTable]) -> dict[str, int]:
    rows: dict[str, list[Row]] = {table.title: list(table.result) for table in tables}
    counts = {}
    if "Position" in rows:
        counts["Products undercut"] = sum(row["shops_below"] > 0 for row in rows["Position"])
        counts["Products found nowhere"] = sum(not row["shops_listing"] for row in rows["Position"])
    counts["Stock-outs"] = len(rows["Stock-outs"])
    counts["Lost listings"] = sum(row["change"] == "disappeared" for row in rows["New and lost"])
    counts["New listings"] = len(rows["New and lost"]) - counts["Lost listings"]
    if "Mentions" in rows:
        counts["Negative mentions"] = sum(row["negative"] for row in rows["Share of voice"])
    counts["Sites not seen"] = sum(row["state"] == NOT_SEEN for row in rows["Not seen"])
    return counts
