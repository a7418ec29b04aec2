"""Prices over time (D5.4 section 4.1.1), and the same product across shops."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from leadscrawl.matching.catalogue import has_catalogue
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.reports.products import products
from leadscrawl.store.query import Between, Row, Unit
from leadscrawl.web import plots
from leadscrawl.web.panels import Chart, EmptyState, Table, View, ViewLink, result_source, switch
from leadscrawl.web.plots import MAX_SERIES, Point, Series
from leadscrawl.web.view_request import PERIODS, ViewRequest
from leadscrawl.web.views import empty_states

DRAWN = 8  # products, unless the user has ticked some
MAX_CURRENCIES = 6  # each has a chart of its own

_LISTED = {"all": "All", "listed": "Still listed"}
_NO_PRICES = EmptyState("No prices to draw", "Tick other products, or widen the period.")


def by_product(ask: ViewRequest) -> View:
    """The price histories of the ticked products, above the table of all products."""
    unit = ask.unit()
    only = ask.chosen("only", _LISTED)
    picked, why = _picked(ask)
    chosen = ask.whole.changed(
        products=tuple(picked), since=ask.scope.filters.since, until=ask.scope.filters.until
    )
    rows = ask.report("prices", chosen, period=unit) if picked else ()
    series: dict[str | None, dict[str, Series]] = defaultdict(dict)
    for row in rows:
        if row["period"]:
            name = f"{row['name'] or row['url']} · {ask.label(row['site'])}"
            line = Series(name, shape="step", site=ask.label(row["site"]))
            one = series[row["currency"]].setdefault(row["product"], line)
            one.points[row["period"]] = _range(row, ask.product(row["product"]))
    table = Table(
        id="products",
        title="Products",
        about="Prices are those at the period's end. Lowest and highest are over all its variants.",
        source=lambda paging: products(
            ask.scope, replace(paging, only="listed" if only == "listed" else None)
        ),
        switches=[switch(ask, "only", _LISTED)],
        columns="name site price lowest highest percent course availability price_seen_at snapshot",
        headings={"site": "Shop"},
        picked=picked,
    )
    drawn = {currency: list(of_products.values()) for currency, of_products in series.items()}
    about = "The lowest and highest price over time, for each product and shop."
    panels = [*_charts(ask, drawn, unit, "Price history", why), table]
    return View(title="Prices", about=about, panels=panels, empty=empty_states.no_products(ask))


def by_shop(ask: ViewRequest) -> View:
    """Each shop's range of prices over time."""
    unit = ask.unit()
    result = ask.report("prices", by="site", period=unit)
    series: dict[str | None, dict[str, Series]] = defaultdict(dict)
    offers: Counter[str] = Counter()
    for row in result:
        name = " · ".join(filter(None, (ask.label(row["site"]), row["keyword"])))
        if row["partial"]:
            continue
        offers[name] += row["offers"]
        narrowed = {"site": row["site"], "keyword": row["keyword"]}
        behind = ask.to("/prices", **narrowed, **ask.during(row["period"], unit))
        one = series[row["currency"]].setdefault(name, Series(name, site=ask.label(row["site"])))
        one.points[row["period"]] = _range(row, behind)
    drawn = {
        currency: sorted(of_shops.values(), key=lambda one: -offers[one.name])[:MAX_SERIES]
        for currency, of_shops in series.items()
    }
    some = any(len(of_shops) > MAX_SERIES for of_shops in series.values())
    why = "From the lowest to the highest offer that was seen."
    why += " A crawl that was cut short is left out." * any(row["partial"] for row in result)
    why += f" Only the {MAX_SERIES} shops with the most." if some else ""
    table = Table(
        id="shops",
        title="Shops",
        source=result_source(result, "-period"),
        columns="period site keyword lowest mean highest offers",
        headings={"site": "Shop"},
    )
    about = "Each shop's range of prices. Give several keywords to set brands side by side."
    panels = [*_charts(ask, drawn, unit, "Price range", why), table]
    return View(title="Prices", about=about, panels=panels, empty=empty_states.no_products(ask))


def comparison(ask: ViewRequest) -> View:
    """A row for each product, and a column for each shop."""
    statuses = {"all": "All", "below": "Below reference", "missing": "Not stocked"}
    only = ask.chosen("only", statuses).replace("all", "") or None
    table = Table(
        id="comparison",
        title="Products by shops",
        about="The newest price in each shop, or that at the period's end. The lowest is marked.",
        source=ask.source("compare", by="offer", only=only),
        download=ask.source("compare", by="product", only=only),
        columns="",
        layout="matrix",
        switches=[switch(ask, "only", statuses)] if has_catalogue(ask.store, ask.config) else [],
        empty=EmptyState(f"No product is “{statuses[only].lower()}”", icon="check")
        if only
        else EmptyState(
            "No product was found in two shops",
            "Products are matched by GTIN, part number or name.",
            "leadscrawl crawl another-shop.example",
            set_up=empty_states.ADD_SITES,
        ),
    )
    about = "What the same product costs in each shop."
    return View(title="Prices", about=about, panels=[table], empty=empty_states.no_products(ask))


def _picked(ask: ViewRequest) -> tuple[list[str], str]:
    """The products to draw, and why those."""
    if ticked := list(dict.fromkeys(ask.all("product"))):
        some = f"first {MAX_SERIES} " if len(ticked) > MAX_SERIES else ""
        return ticked[:MAX_SERIES], f"The {some}ticked products."
    store, scope = ask.store, ask.scope
    listed = store.scan(
        ListedProduct, scope.where(ListedProduct), order=["name", "site"], limit=DRAWN + 1
    )
    first = [product.id for product in listed]
    if len(first) <= DRAWN:
        return first, "All that match."
    moves = store.scan(
        Change, [*scope.where(Change), Between("percent")], order=["-time"], limit=DRAWN
    )
    moved = [move.product for move in moves]
    which = "Those whose price moved last" if moved else f"The first {DRAWN}"
    return list(dict.fromkeys(moved or first))[:DRAWN], f"{which}. Tick others below."


def _range(row: Row, behind: str) -> Point:
    return Point(row["lowest"], behind, row["highest"] if row["highest"] > row["lowest"] else None)


def _charts(
    ask: ViewRequest, series: dict[str | None, list[Series]], unit: Unit, title: str, about: str
) -> list[Chart]:
    """One for each currency, since their prices share no axis."""
    switches: Sequence[Sequence[ViewLink]] = [switch(ask, "period", PERIODS)]
    currencies = sorted(series, key=lambda code: (-len(series[code]), code or ""))[:MAX_CURRENCIES]
    if not currencies:
        return [Chart(id="chart", title=title, plot=None, empty=_NO_PRICES)]
    periods = {at for code in currencies for one in series[code] for at in one.points}
    return [
        Chart(
            id=f"chart-{currency or 'unknown'}",
            title=f"{title} in {currency or 'an unknown currency'}",
            about=about,
            plot=plots.timeline(series[currency], unit, "money", currency, covering=periods),
            width="full" if place == 0 and len(currencies) % 2 else "half",
            switches=switches if place == 0 else (),
        )
        for place, currency in enumerate(currencies)
    ]
