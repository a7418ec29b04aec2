"""One product in one shop: its prices, fields and matches, and what was written about it."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.readings import Offer, Page
from leadscrawl.reports.mentions import snippets
from leadscrawl.reports.offers import offers_of
from leadscrawl.reports.options import Options, period_start
from leadscrawl.reports.prices import histories
from leadscrawl.reports.products import LINK_COLUMNS, inbound_links, mentions_about, observations
from leadscrawl.reports.scope import Scope
from leadscrawl.reports.standing import as_they_stood, price_status
from leadscrawl.store.query import COUNT, Between, Is, Metric, Period, Row, Where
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
    result_source,
    rows_source,
)
from leadscrawl.web.plots import MAX_PERIODS, Point, Series
from leadscrawl.web.review import holds
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link
from leadscrawl.web.views.evidence import labelled_fields, read_values

MAX_RIVALS = 6  # drawn beside it; the table has them all

_NAMELESS = "A product without a name"


def product(ask: ViewRequest, name: str) -> View:
    """The listed product with the id `name`."""
    store = ask.store
    now = store.get(ListedProduct, name)
    if now is None:
        raise NotFoundError("The store has no such product. Search for it by its name.")
    then = ask.whole.changed(until=ask.scope.filters.until)
    own = then.changed(products=(name,))
    listed = next(as_they_stood(then, [now]), None)
    if listed is None:
        early = EmptyState("Not listed yet", f"It was first seen on {wording.day(now.first_seen)}.")
        return View(title=now.name or _NAMELESS, site=now.site, panels=[], empty=early)
    main = [Is("product", name), Is("main", True), *then.during("fetched_at")]
    offers = list(store.scan(Offer, main, order=["-fetched_at"], limit=MAX_PERIODS))
    newest = offers[0] if offers else None
    page = store.get(Page, newest.page) if newest and newest.page else None
    compared = ask.report("compare", own, by="offer", catalogue="")
    matches = list(compared)
    links = [
        r for r in inbound_links(ask.whole, listed) if (r["time"] or now.first_seen) <= then.moment
    ]
    about = [*mentions_about(ask.whole, listed), *then.where(Mention)]
    priced = [
        _prices(ask, listed, offers),
        *_sellers(ask, own, listed),
        *_rivals(ask, then, listed, matches),
    ]
    panels = [
        Tiles(id="figures", figures=list(_figures(listed, offers, then.moment))),
        Chart(
            id="timeline",
            title="Price, stock, mentions and links",
            about="Click a price to see the page that showed it. Shaded days were out of stock.",
            plot=plots.timeline(
                [*priced, *_talk(ask, listed, about, links)], "day", "money", listed.currency
            ),
            empty=EmptyState("No price was found", "The stored page shows what the crawler saw."),
        ),
        *_offers(then, listed),
        Table(
            id="matches",
            title="Across shops",
            source=rows_source(compared.columns, matches),
            columns="site price over_lowest availability",
            headings={"site": "Shop"},
            row_link=lambda row: ask.product(row["product"]),
            width="half",
            size=8,
            more=ViewLink("Compare all", "/prices/compare"),
            empty=EmptyState("No match", "It was not found in another crawled shop."),
        ),
        Table(
            id="history",
            title="Observations",
            source=partial(observations, own),
            columns="fetched_at seller variant price availability snapshot",
            width="half",
            size=5,
        ),
        read_values(newest, "Values and their evidence", page, name),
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
        title=listed.name or _NAMELESS,
        about=" · ".join(filter(None, codes)),
        site=listed.site,
        url=listed.url,
        panels=panels,
        warnings=holds.warnings(ask, listed.site, _doubts(then, name)),
    )


def _offers(then: Scope, listed: ListedProduct) -> Iterator[Table]:
    """Nothing for a product that comes in one form from the shop alone."""
    offers = offers_of(then, listed.id)
    if any(row["variant"] or row["seller"] for row in offers):
        yield Table(
            id="offers",
            title="Sizes and sellers",
            about="Its page shows the first one first. Without a seller, the shop sells it.",
            source=result_source(offers),
            columns="variant seller price availability price_seen_at snapshot",
            size=10,
        )


def _doubts(then: Scope, product: str) -> list[str]:
    """The checks that hold one of its offers now."""
    return (
        [] if then.filters.until else then.values(CurrentOffer, "doubt", [Is("product", product)])
    )


def _figures(listed: ListedProduct, offers: list[Offer], moment: datetime) -> Iterator[KeyFigure]:
    if not offers:
        return
    newest, status = offers[0], price_status(listed, moment)
    priced = next((offer for offer in offers if offer.price is not None), newest)
    seen = f"Seen {wording.moment(listed.price_seen_at or priced.fetched_at)}"
    regular = wording.amount(listed.regular_price, listed.currency)
    why = {"stale": "Stale. ", "doubted": "A newer reading is in doubt. ", None: ""}[status]
    yield KeyFigure(
        "Last price" if listed.gone or status else "Price",
        wording.amount(listed.price, listed.currency) or None,
        f"{why}{seen}{f'. Regular price {regular}' if regular else ''}",
        _evidence(priced, "price"),
        "warn" if status else "accent",
        "warning" if status else "tag",
    )
    if alike := [o for o in offers if o.price is not None and o.currency == listed.currency]:
        for label, pick, icon in (("Lowest", min, "down"), ("Highest", max, "up")):
            offer = pick(alike, key=lambda offer: offer.price or 0)
            price, when = wording.amount(offer.price, offer.currency), wording.day(offer.fetched_at)
            yield KeyFigure(
                label, price, f"Last on {when}", _evidence(offer, "price"), "accent", icon
            )
    stock = "Delisted" if listed.gone else wording.term(listed.availability or "unknown")
    since = f"First seen on {wording.day(listed.first_seen)}"
    tone: Tone = "good" if listed.availability == "InStock" and not listed.gone else "warn"
    stocked = next((offer for offer in offers if offer.availability), newest)
    yield KeyFigure("Stock", stock, since, _evidence(stocked, "availability"), tone, "box")


def _evidence(offer: Offer, field: str) -> str:
    return link("/evidence", offer.snapshot, field=field, product=offer.product)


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


def _sellers(ask: ViewRequest, own: Scope, listed: ListedProduct) -> list[Series]:
    """The lowest price of the marketplace's other sellers, if it has any."""
    where = [Is("product", listed.id), *own.during("fetched_at"), Is("currency", listed.currency)]
    where += [Between("seller"), Between("price"), Is("main", False)]
    lowest = {"lowest": Metric("min", "price")}
    days = ask.store.aggregate(Offer, where, [Period("fetched_at", "day")], lowest)
    points = {row["period"]: Point(row["lowest"], "#offers") for row in days}
    return [Series("Cheapest other seller", points, "step", site=ask.label(listed.site))] * bool(
        points
    )


def _rivals(
    ask: ViewRequest, then: Scope, listed: ListedProduct, matches: list[Row]
) -> list[Series]:
    alike = (r for r in matches if r["product"] != listed.id and r["currency"] == listed.currency)
    sites = dict([(row["product"], row["site"]) for row in alike][:MAX_RIVALS])
    return [
        Series(
            ask.label(sites[id]),
            {
                point["period"]: Point(point["lowest"], ask.product(id))
                for point in history
                if point["currency"] == listed.currency
            },
            "step",
            site=ask.label(sites[id]),
        )
        for id, history in histories(
            then.changed(main=True), Options(period="day"), list(sites)
        ).items()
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
