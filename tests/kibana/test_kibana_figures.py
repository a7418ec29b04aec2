"""Each panel's aggregation, on the real search server, against the reports on SQLite."""

from collections import defaultdict
from decimal import Decimal
from statistics import fmean

import pytest

from leadscrawl import api
from leadscrawl.records.base import as_row
from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Visit
from leadscrawl.reports.health import site_health
from leadscrawl.reports.options import period_start
from tests.command_line import leadscrawl
from tests.kibana.lens import layer_of, panel_view, panels_of, table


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


def test_each_panel_shows_the_figures_of_the_demo(demo, search_url):
    assert leadscrawl("copy", demo.path, search_url).code == 0
    with api.connect(demo.path) as project:
        expected = from_reports(project) | from_exports(project) | from_runs(project.store)
    objects = leadscrawl("kibana", "export", "--store", search_url).lines
    for dashboard in (each for each in objects if each["type"] == "dashboard"):
        for panel in panels_of(dashboard):
            title, wanted = panel["title"], expected.pop(panel["title"])
            for column in layer_of(panel)[1]["columns"].values():
                if "size" in column["params"]:
                    column["params"]["size"] = 1000  # a panel shows the first few, a report all
            found = table(search_url, panel_view(dashboard, panel, objects)["title"], panel)
            assert wanted, title
            assert found.keys() == wanted.keys(), title
            for key, figures in wanted.items():
                numbers = [float(f) if isinstance(f, Decimal) else f for f in figures]
                rounding = 0.0051 if title == "Prices in the period" else 0.0001
                assert list(found[key]) == pytest.approx(numbers, abs=rounding), (title, key)
    assert expected == {}
