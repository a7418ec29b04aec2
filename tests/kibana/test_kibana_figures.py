"""Each panel's aggregation, on the real search server, against the reports on SQLite."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import fmean

import pytest

from leadscrawl import api, clock
from leadscrawl.kibana.offer_dashboards import HOLDS, POSITION, VARIANTS_AND_SELLERS
from leadscrawl.records.base import as_row
from leadscrawl.records.catalogue import Position, ShopPosition
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import CurrentOffer, Hold
from leadscrawl.records.readings import Visit
from leadscrawl.reports.health import site_health
from leadscrawl.reports.options import period_start
from leadscrawl.store import open_store
from tests.command_line import leadscrawl
from tests.kibana.lens import layer_of, panel_view, panels_of, table
from tests.reports.records import change, day, with_offers


def keyed(rows, keys, figures):
    return {tuple(r[k] for k in keys.split()): tuple(r[f] for f in figures.split()) for r in rows}


def grouped(rows, keys, figures):
    groups = defaultdict(list)
    for row in rows:
        if None not in (key := tuple(row[name] for name in keys.split())):
            groups[key].append(row)
    return {key: figures(members) for key, members in groups.items()}


def counted(rows):
    return (len(rows),)


def daily(rows, field):
    return [row | {"period": period_start(row[field], "day")} for row in rows]


def sentiment(rows):
    scores = [row["sentiment"] for row in rows if row["sentiment"] is not None]
    return fmean(scores) if scores else None


def from_reports(project):
    def report(name, keys, figures, **asked):
        return keyed(project.report(name, **asked).rows, keys, figures)

    weekly, prices = {"by": "keyword", "period": "week"}, "lowest highest"
    listed = project.report("assortment", by="site", period="all").rows
    return {
        "Price of each product": report("prices", "currency name period site", prices),
        "Price range of each shop": report("prices", "currency period site", prices, by="site"),
        "Prices in the period": report(
            "prices", "currency site", f"{prices} mean offers", by="site", period="all"
        ),
        "Listed now, by country": keyed(listed, "country site", "products"),
        "Mentions each week": report("mentions", "keyword period", "mentions", **weekly),
        "Sentiment each week": report("mentions", "keyword period", "sentiment", **weekly),
        "Each site, week by week": report("mentions", "keyword period site", "mentions sentiment"),
        "Share of voice": report("voice", "keyword", "mentions"),
        "Describing words": report("words", "word keyword", "mentions sentiment"),
    }


def from_exports(project):
    changes = daily(project.export("changes").rows, "time")
    changes = [row for row in changes if row["offers"]]
    listed = [row for row in project.export("products").rows if not row["gone"]]
    links = [row for row in project.export("links").rows if not row["navigation"]]
    return {
        "Price changes": grouped(
            [row for row in changes if row["change"] == "price_changed"],
            "name site",
            lambda rows: (len(rows), min(row["percent"] for row in rows)),
        ),
        "Changes each day": grouped(changes, "change period", counted),
        "Listed now, by brand": grouped(listed, "brand site", counted),
        "From site to site": grouped(
            links,
            "site target_site",
            lambda rows: (len(rows), len({row["url"] for row in rows}), sentiment(rows)),
        ),
        "Where links come from": grouped(links, "category site", counted),
        "Most linked pages": grouped(links, "target", lambda rows: (len(rows), sentiment(rows))),
    }


def from_runs(store):
    runs = daily(map(as_row, store.scan(Run, order=["started_at"])), "started_at")
    newest = {health.site: health.last_run for health in site_health(store)}
    with_products = [run for run in runs if run["products"]]
    return {
        "Products seen each day": keyed(with_products, "period site", "products"),
        "Newest run of each site": keyed(
            [run for run in runs if run["started_at"] == newest[run["site"]]],
            "site",
            "outcome pages products articles blocked errors",
        ),
        "Products of each run": keyed(runs, "period site", "products"),
        "Products with a price": keyed(with_products, "period site", "price_rate"),
        "Blocks and errors": grouped(
            runs,
            "period",
            lambda rows: tuple(sum(r[n] for r in rows) for n in ("blocked", "errors")),
        ),
        "Kinds of page": grouped(
            daily(map(as_row, store.scan(Visit)), "fetched_at"), "kind period", counted
        ),
    }


def check(search_url, expected, is_wanted):
    """Each panel of the wanted dashboards gives the figures under its title."""
    objects = leadscrawl("kibana", "export", "--store", search_url).lines
    for dashboard in (each for each in objects if each["type"] == "dashboard"):
        for panel in panels_of(dashboard) if is_wanted(dashboard["id"].split("-")[-2]) else ():
            title, wanted = panel["title"], expected.pop(panel["title"])
            for column in layer_of(panel)[1]["columns"].values():
                if "size" in column["params"]:
                    column["params"]["size"] = 1000  # a panel shows the first few, a report all
            found = table(search_url, panel_view(dashboard, panel, objects)["title"], panel)
            assert wanted, title
            assert found.keys() == wanted.keys(), title
            for key, figures in wanted.items():
                rounding = 0.0051 if title == "Prices in the period" else 0.0001
                numbers = list(map(number, figures))
                assert list(found[key]) == pytest.approx(numbers, abs=rounding), (title, key)
    assert expected == {}


def number(figure):
    if isinstance(figure, datetime):
        return figure.timestamp() * 1000
    return float(figure) if isinstance(figure, Decimal) else figure


OF_OFFERS = {dashboard.name for dashboard in (VARIANTS_AND_SELLERS, POSITION, HOLDS)}


def test_each_panel_shows_the_figures_of_the_demo(demo, search_url):
    assert leadscrawl("copy", demo.path, search_url).code == 0
    with api.connect(demo.path) as project:
        expected = from_reports(project) | from_exports(project) | from_runs(project.store)
    check(search_url, expected, lambda name: name not in OF_OFFERS)


def test_the_panels_of_offers_leave_out_what_is_stale_or_doubted(search_url):
    prices = {
        ("S", None): {2: "80"},
        ("M", None): {2: "85-"},
        ("S", "Cellar"): {2: "70"},
        ("S", "Odd"): {1: "5", 2: "1?"},
        ("S", "Old"): {1: "9"},
    }
    tomorrow, seen, shop = clock.now() + timedelta(days=1), day(2, 9), "a.example"
    offers = [
        replace(one, stale_at=one.stale_at if one.seller == "Old" else tomorrow)
        for one in with_offers("boot", "Boot", prices)
        if isinstance(one, CurrentOffer)
    ]
    money = {"reference": Decimal(100), "price": Decimal(70), "gap": Decimal(-30)}
    counts = {"shops_listing": 3, "shops_in_stock": 2, "shops_below": 1}
    mine = {"key": "B-1", "name": "Boot", "site": shop, "currency": "EUR", "price_seen_at": seen}
    shares = {"listed_percent": 75.0, "in_stock_percent": 50.0, "below_percent": 25.0}
    with open_store(search_url) as store:
        store.put(
            [
                *offers,
                change("boot", "price_changed", 2, seller="Cellar", offers=2),
                replace(change("boot", "price_changed", 2, seller="Cellar", offers=0), id="other"),
                Hold(id="h", site=shop, cause="odd_factor", run="r", time=seen, products=7),
                Position(id="1", time=seen, gap_percent=-30.0, **money, **counts, **mine),
                ShopPosition(id=shop, time=seen, site=shop, price_index=70.0, **shares),
            ]
        )
    expected = {
        "Each seller's prices now": {("EUR", "Boot", "Cellar", shop): (70, seen)},
        "Each variant's prices now": {
            ("EUR", "Boot", shop, "S"): (70, seen),
            ("EUR", "Boot", shop, "M"): (85, seen),
        },
        "Products of each seller": {(name, shop): (1,) for name in ("Cellar", "Odd", "Old")},
        "Sold-out variants": {("Boot", shop): (1,)},
        "Sellers' changes each day": {(day(2), "Cellar"): (1,)},
        "The cheapest offer of each product": {
            ("EUR", "B-1", "Boot", shop): (100, 70, -30, -30, None, seen)
        },
        "Shops of each product": {("B-1", "Boot"): (3, 2, 1)},
        "My range in each shop": {(shop,): (75, 50, 25, 70)},
        "Held runs": {("odd_factor", shop, "open"): (1, 7)},
        "Holds each day": {("odd_factor", day(2)): (1,)},
        "In doubt now": {("odd_factor", shop): (1, 1)},
        "Stale prices": {(shop,): (1, day(1, 9))},
    }
    check(search_url, expected, OF_OFFERS.__contains__)
