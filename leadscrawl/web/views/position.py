"""Where the user's own products stand: by product, by shop, and how much of them each shop has."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import has_catalogue, last_import
from leadscrawl.matching.catalogue_columns import PRICES
from leadscrawl.records.base import columns
from leadscrawl.records.catalogue import Position
from leadscrawl.reports.health import site_health
from leadscrawl.reports.result import Columns, Result
from leadscrawl.store.query import Row
from leadscrawl.web import wording
from leadscrawl.web.panels import (
    EmptyState,
    KeyFigure,
    Table,
    Tiles,
    Tone,
    View,
    ViewLink,
    result_source,
    rows_source,
    switch,
)
from leadscrawl.web.review import holds, matches
from leadscrawl.web.view_request import ViewRequest
from leadscrawl.web.views import brief_setup

PATH = "/position"
SET_UP = "/setup/catalogue"

# What the URL's `only` keeps. The report alone knows which prices are stale.
_ONLY: dict[str, Callable[[Row], object]] = {
    "all": lambda row: True,
    "below": lambda row: row["shops_below"],
    "in_stock": lambda row: row["shops_in_stock"],
    "unavailable": lambda row: row["shops_listing"] and not row["shops_in_stock"],
    "missing": lambda row: not row["shops_listing"],
    "listed": lambda row: row["shops_listing"],
    "stale": lambda row: True,
}
_TITLES = {
    "all": "Your products",
    "below": "Sold below your price",
    "in_stock": "In stock in a shop",
    "unavailable": "Listed, but in stock nowhere",
    "missing": "Found in no shop",
    "listed": "Listed in a shop",
    "stale": "With a stale or doubted price",
}
_NO_CATALOGUE = EmptyState(
    "Add your own products",
    "With a spreadsheet of them, you see here who undercuts you and who is out of stock.",
    "leadscrawl catalogue import FILE",
    set_up=ViewLink("Upload a catalogue", SET_UP),
    icon="target",
)
_COVERAGE: Columns = {
    "site": "keyword",
    "range": "json",
    **dict.fromkeys(("listed", "in_stock", "missing", "stale", "products"), "integer"),
    "listed_percent": "float",
    "last_seen": "time",
    "state": "keyword",
}


def by_product(ask: ViewRequest) -> View:
    """A row for each product of the catalogue, the deepest undercut first."""
    about = "Each of your products, with the shop that sells it cheapest."
    found = _report(ask)
    if isinstance(found, EmptyState):
        return View(title="Position", about=about, panels=[], empty=found)
    only = ask.chosen("only", _ONLY)
    rows = ask.report("position", only="stale", **_reference(ask)) if only == "stale" else found
    kept = replace(found, rows=list(filter(_ONLY[only], rows)))
    # A column of the user's own may have any name, such as one that a cell's macro looks for.
    ours = {n: t for n, t in found.columns.items() if n in columns(Position) or n == "match"}
    table = Table(
        id="position",
        title=_TITLES[only],
        about="A price counts if it is fresh, believed and not sold out.",
        source=result_source(replace(kept, columns=ours), "gap_percent", "name"),
        download=result_source(kept, "gap_percent", "name"),
        columns="name price gap_percent reference site shops_below shops_in_stock "
        "week_change_percent snapshot",
        headings={"site": "Cheapest at", "price": "Cheapest"},
        macros={"name": "own_product", "price": "cheapest", "site": "seller_at"},
        size=50,
        switches=_reference_switch(ask),
        more=_all_link(ask, only),
        empty=EmptyState("None of your products", icon="check", link=_all_link(ask, only)),
    )
    return View(
        title="Position",
        about=about,
        action=ViewLink("Download the brief", f"{brief_setup.DOWNLOAD}.xlsx"),
        panels=[Tiles(id="figures", figures=list(_figures(ask, list(found)))), table],
        warnings=[*holds.warnings(ask), *matches.warnings(ask), *_rate_warnings(ask, found)],
    )


def by_shop(ask: ViewRequest) -> View:
    """A row for each shop, the one with the most undercuts first."""
    about = "How each shop prices your range."
    found = _report(ask, by="site")
    if isinstance(found, EmptyState):
        return View(title="Position", about=about, panels=[], empty=found)
    table = Table(
        id="shops",
        title="Shops",
        about="An index of 100 is level with your prices, and 90 is a tenth below them.",
        source=result_source(found, "-below", "site"),
        columns="site below below_percent price_index listed in_stock last_seen",
        headings={"site": "Shop"},
        cell_links=lambda row: _behind(ask, row),
        size=50,
        switches=_reference_switch(ask),
        empty=_no_shop(),
    )
    warnings = [*holds.warnings(ask), *_rate_warnings(ask, found)]
    return View(title="Position", about=about, panels=[table], warnings=warnings)


def coverage(ask: ViewRequest) -> View:
    """How much of the catalogue each shop lists, and how fresh its prices are."""
    about = "How much of your range each shop has, and how fresh that knowledge is."
    found = _report(ask, by="site")
    if isinstance(found, EmptyState):
        return View(title="Position", about=about, panels=[], empty=found)
    is_today = not ask.scope.filters.until
    health = site_health(ask.store, config=ask.config) if is_today else []
    states = {one.site: one.state for one in health}
    rows = [
        row
        | {"missing": row["products"] - row["listed"], "state": states.get(row["site"])}
        | {"range": [row["in_stock"], row["listed"] - row["in_stock"], row["products"]]}
        for row in found
    ]
    table = Table(
        id="coverage",
        title="Coverage",
        about="Green is in stock, and amber is listed but sold out or stale. "
        "The rest was not found among the crawled pages.",
        source=rows_source(_COVERAGE, rows, "-listed", "site"),
        columns="site range listed in_stock missing stale last_seen state",
        headings={"site": "Shop"},
        cell_links=lambda row: _behind(ask, row),
        size=50,
        empty=_no_shop(),
    )
    return View(title="Position", about=about, panels=[table], warnings=matches.warnings(ask))


def _report(ask: ViewRequest, **options: Any) -> Result | EmptyState:
    """The report, or why there is none. A wrong filter is still the request's own mistake."""
    scope, reference = ask.scope.changed(since=None), _reference(ask)
    if not has_catalogue(ask.store, ask.config):
        return _NO_CATALOGUE
    try:
        return ask.report("position", scope, **options, **reference)
    except InputError as error:
        why, mend = wording.for_browser(str(error)), ViewLink("Open the catalogue", SET_UP)
        return EmptyState("Your catalogue cannot be used", why, set_up=mend, icon="warning")


def _reference(ask: ViewRequest) -> dict[str, Any]:
    return {"reference": ask.chosen("reference", PRICES) if ask.one("reference") else None}


def _reference_switch(ask: ViewRequest) -> list[list[ViewLink]]:
    """Only for a catalogue with several kinds of price."""
    stored = last_import(ask.store)
    roles = {role.split()[0] for role in stored.columns.values() if role} if stored else set()
    kinds = {kind: wording.term(f"{kind} price") for kind in PRICES if kind in roles}
    chosen = ask.one("reference") or ask.config.compare.reference or next(iter(kinds), "")
    return [switch(ask, "reference", kinds, chosen)] if len(kinds) > 1 else []


def _figures(ask: ViewRequest, rows: list[Row]) -> Iterator[KeyFigure]:
    deepest = min((row["gap_percent"] for row in rows if row["shops_below"]), default=None)
    notes = {"below": f"By up to {-deepest:.1f}%" if deepest else "", "all": "In your catalogue"}
    shown: dict[str, tuple[str, Tone, str]] = {
        "all": ("Products", "accent", "target"),
        "below": ("Undercut", "bad", "down"),
        "in_stock": ("In stock", "good", "check"),
        "unavailable": ("In stock nowhere", "warn", "box"),
        "missing": ("Not found", "plain", "search"),
    }
    notes |= {"in_stock": "In at least one shop", "unavailable": "Sold out, or stale"}
    for only, (label, tone, icon) in shown.items():
        count = sum(bool(_ONLY[only](row)) for row in rows)
        behind = ask.here(only=None if only == "all" else only)
        yield KeyFigure(label, count, notes.get(only, "In any crawled shop"), behind, tone, icon)


def _behind(ask: ViewRequest, shop: Row) -> dict[str, str]:
    """For each of a shop's counts, the products that it counts."""
    narrowed = {"site": shop["site"], "reference": ask.one("reference")}
    names = ("below", "listed", "in_stock", "missing", "stale")
    return {name: ask.to(PATH, **narrowed, only=name) for name in names}


def _all_link(ask: ViewRequest, only: str) -> ViewLink | None:
    return ViewLink("Show all", ask.here(only=None)) if only != "all" else None


def _no_shop() -> EmptyState:
    advice = "Shops appear here after their first crawl."
    return EmptyState("No shop yet", advice, set_up=ViewLink("Crawl", "/setup/crawl"))


def _rate_warnings(ask: ViewRequest, found: Result) -> list[ViewLink]:
    """Prices that cannot be converted are in no figure, which a footnote would tell too quietly."""
    if not any("no rate from" in note for note in found.notes):
        return []
    text = "Some prices are in a currency without an exchange rate, and are not compared."
    return [ViewLink(text, f"{SET_UP}#rates" if ask.workspace else "")]
