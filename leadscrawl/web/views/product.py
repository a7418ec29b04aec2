"""One product in one shop: its prices, fields and matches, and what was written about it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Offer, Page
from leadscrawl.reports.mentions import snippets
from leadscrawl.reports.options import Options, period_start
from leadscrawl.reports.prices import histories
from leadscrawl.reports.products import LINK_COLUMNS, inbound_links, mentions_about, observations
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import COUNT, Is, Period, Row, Where
from leadscrawl.web import plots, wording
from leadscrawl.web.panels import (
    Chart,
    EmptyState,
    KeyFigure,
    Table,
    Tiles,
    Tone,
    View,
    ViewLink,
    rows_source,
)
from leadscrawl.web.plots import MAX_PERIODS, Point, Series
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link
from leadscrawl.web.views.evidence import labelled_fields, read_values

MAX_RIVALS = 6  # drawn beside it; the table has them all


def product(ask: ViewRequest, name: str) -> View:
    """The listed product with the id `name`."""
    store = ask.store
    listed = store.get(ListedProduct, name)
    if listed is None:
        raise NotFoundError("The store has no such product. Search for it by its name.")
    own = ask.whole.changed(products=(name,))
    offers = list(
        store.scan(Offer, [Is("product", name)], order=["-fetched_at"], limit=MAX_PERIODS)
    )
    newest = offers[0] if offers else None
    page = store.get(Page, newest.page) if newest and newest.page else None
    compared = ask.report("compare", _without_catalogue(own), by="offer")
    matches = list(compared)
    links = inbound_links(ask.whole, listed)
    about = mentions_about(ask.whole, listed)
    priced = [_prices(ask, listed, offers), *_rivals(ask, listed, matches)]
    panels = [
        Tiles(id="figures", figures=list(_figures(listed, offers))),
        Chart(
            id="timeline",
            title="Price, stock, mentions and links",
            about="Click a price to see the page that showed it. Shaded days were out of stock.",
            plot=plots.timeline(
                [*priced, *_talk(ask, listed, about, links)], "day", "money", listed.currency
            ),
            empty=EmptyState("No price was found", "The stored page shows what the crawler saw."),
        ),
        Table(
            id="matches",
            title="Across shops",
            source=rows_source(compared.columns, matches),
            columns="site price over_lowest availability",
            headings={"site": "Shop"},
            row_link=lambda row: link("/products", row["product"]),
            width="half",
            size=8,
            more=ViewLink("Compare all", "/prices/compare"),
            empty=EmptyState("No match", "It was not found in another crawled shop."),
        ),
        Table(
            id="history",
            title="Observations",
            source=partial(observations, own),
            columns="fetched_at price availability snapshot",
            width="half",
            size=5,
        ),
        read_values(newest, "Values and their evidence", page),
        labelled_fields(page, newest.snapshot if newest else None),
        Table(
            id="mentions",
            title="Mentions",
            about="In reviews of it, and in articles that name it or link to it, in any shop.",
            source=lambda paging: snippets(ask.whole, paging, about),
            columns="",
            layout="snippets",
            width="half",
            size=5,
            empty=EmptyState("No mentions", "They are kept for the watched keywords in its name."),
        ),
        Table(
            id="links",
            title="Inbound links",
            about="From crawled pages of other sites.",
            source=rows_source(LINK_COLUMNS, links, "-time"),
            columns="title site time",
            width="half",
            size=8,
            more=ViewLink("Access paths", link("/paths", target=listed.url)),
            empty=EmptyState("No links", "Crawl sites that write about it to find some."),
        ),
    ]
    codes = (
        listed.brand,
        listed.sku and f"SKU {listed.sku}",
        listed.gtin and f"GTIN {listed.gtin}",
    )
    return View(
        title=listed.name or "A product without a name",
        about=" · ".join(filter(None, codes)),
        site=listed.site,
        url=listed.url,
        panels=panels,
    )


def _without_catalogue(scope: Scope) -> Scope:
    """With one, only the user's own products would be compared."""
    compare = scope.config.compare.model_copy(update={"catalogue": None})
    return replace(scope, config=scope.config.model_copy(update={"compare": compare}))


def _figures(listed: ListedProduct, offers: list[Offer]) -> Iterator[KeyFigure]:
    def shown(label: str, offer: Offer, note: str, icon: str) -> KeyFigure:
        price = wording.amount(offer.price, offer.currency) or None
        return KeyFigure(label, price, note, _evidence(offer, "price"), "accent", icon)

    if not offers:
        return
    newest = offers[0]
    regular = wording.amount(newest.regular_price, newest.currency)
    note = f"Regular price {regular}" if regular else wording.ago(newest.fetched_at)
    yield shown("Last price" if listed.gone else "Price", newest, note, "tag")
    if alike := [o for o in offers if o.price is not None and o.currency == newest.currency]:
        for label, pick, icon in (("Lowest", min, "down"), ("Highest", max, "up")):
            offer = pick(alike, key=lambda offer: offer.price or 0)
            yield shown(label, offer, f"Last on {wording.day(offer.fetched_at)}", icon)
    stock = "Delisted" if listed.gone else wording.term(newest.availability or "unknown")
    since = f"First seen on {wording.day(listed.first_seen)}"
    tone: Tone = "good" if newest.availability == "InStock" and not listed.gone else "warn"
    yield KeyFigure("Stock", stock, since, _evidence(newest, "availability"), tone, "box")


def _evidence(offer: Offer, field: str) -> str:
    return link("/evidence", offer.snapshot, field=field)


def _prices(ask: ViewRequest, listed: ListedProduct, offers: list[Offer]) -> Series:
    """Each day's last observation, so that a point has one piece of evidence."""
    series = Series(ask.label(listed.site), shape="step", site=ask.label(listed.site), bold=True)
    for offer in reversed(offers):
        price = offer.price if offer.currency == listed.currency else None
        flag = "Out of stock" if offer.availability == "OutOfStock" else None
        if price is not None or flag:
            point = Point(price, _evidence(offer, "availability" if flag else "price"), flag=flag)
            series.points[period_start(offer.fetched_at, "day")] = point
    return series


def _rivals(ask: ViewRequest, listed: ListedProduct, matches: list[Row]) -> list[Series]:
    alike = (r for r in matches if r["product"] != listed.id and r["currency"] == listed.currency)
    sites = dict([(row["product"], row["site"]) for row in alike][:MAX_RIVALS])
    return [
        Series(
            ask.label(sites[id]),
            {
                point["period"]: Point(point["lowest"], link("/products", id))
                for point in history
                if point["currency"] == listed.currency
            },
            "step",
            site=ask.label(sites[id]),
        )
        for id, history in histories(ask.whole, Options(period="day"), list(sites)).items()
    ]


def _talk(ask: ViewRequest, listed: ListedProduct, about: Where, links: list[Row]) -> list[Series]:
    """Only since it was first seen: a review from years ago would squeeze the prices aside."""
    first = period_start(listed.first_seen, "day")
    mentioned = ask.store.aggregate(Mention, about, [Period("time", "day")], COUNT)
    linked = Counter(period_start(row["time"], "day") for row in links if row["time"])

    def lane(name: str, tone: Tone, anchor: str, counts: dict[datetime, int]) -> Series:
        points = {day: Point(count, anchor) for day, count in counts.items() if day >= first}
        return Series(name, points, "bar", tone, below=True)

    series = [
        lane("Mentions", "warn", "#mentions", {row["period"]: row["count"] for row in mentioned}),
        lane("Inbound links", "plain", "#links", linked),
    ]
    return [one for one in series if one.points]
