"""Variants and sellers stay readable, and an old or doubted price never passes for today's."""

from dataclasses import replace
from decimal import Decimal

import lxml.html
import pytest

from leadscrawl.config.project import Config
from leadscrawl.offers.change_lines import mark_lines
from leadscrawl.records.offers import Hold
from leadscrawl.web.app import create_app
from tests.reports.records import change, day, with_offers
from tests.web import market
from tests.web.test_filters import href
from tests.web.test_routes import rows
from tests.web.using import shown

SIZES = [str(size) for size in range(20, 50)]


@pytest.fixture
def client(either_store, today):
    market.fill(either_store)
    boot = {(size, None): {1: "100", 8: "80"} for size in SIZES}
    boot |= {("42", "Bob"): {1: "95", 8: "95-"}, ("42", "Eve"): {1: "97", 8: "9?"}}
    moved = {"old_price": Decimal(100), "price": Decimal(80), "currency": "EUR", "percent": -20}
    cuts = [
        change("boot", "price_changed", 8, name="Fell Boot", variant=size, key=size, **moved)
        for size in SIZES
    ]
    cuts = [replace(cut, id=cut.key) for cut in cuts]
    gone = change("boot", "disappeared", 8, name="Fell Boot", variant="19", key="19")
    either_store.put(
        [
            *with_offers("boot", "Fell Boot", boot, variants=30, sellers=2),
            *with_offers("cap", "Fell Cap", {(None, None): {1: "20", 2: "15"}}),
            *mark_lines([*cuts, gone]),
        ]
    )
    return create_app(either_store, Config()).test_client()


def text(client, path, id):
    return shown(client.get(path), id)


def test_sizes_that_were_cut_together_are_one_line_that_opens(client):
    path = "/changes?keyword=fell&direction=cut"
    assert rows(client, path, "changes", "offers") == [30]
    opened = href(client, path, "30 variants")
    assert rows(client, f"{opened}&changes.size=50", "changes", "variant") == SIZES


def test_each_figure_opens_exactly_what_it_counts(client):
    tiles = lxml.html.fromstring(client.get("/overview").text).xpath("//strong/a")
    assert [tile.text for tile in tiles] == ["2", "1", "1", "1", "0", "1"]
    for tile in tiles:
        (table,) = client.get(f"/api{tile.get('href')}").json["panels"].values()
        assert table["total"] == int(tile.text), tile.get("href")


def test_a_size_that_goes_is_no_product_that_goes(client):
    flows = client.get("/api/dissemination").json["panels"]["flows"]["plot"]["series"]
    points = [point for series in flows for point in series["points"] if point]
    assert [point["value"] for point in points] == [1, -1]
    assert [len(rows(client, point["link"], "changes", "name")) for point in points] == [1, 1]


def test_a_product_shows_its_sizes_and_sellers_and_why_one_is_held(client, either_store):
    why = {"products": 1, "reason": "1 price fell to a tenth", "widespread": False}
    hold = Hold(id="h", site="a.example", cause="odd_factor", run="r", time=day(8), **why)
    either_store.put([replace(hold, state="cleared")])
    assert "fell to a tenth 1 Cleared" in text(client, "/sites/a.example", "holds")
    either_store.put([hold])
    assert "30 variants · 2 sellers" in text(client, "/prices?keyword=boot", "products")
    last = text(client, "/products/boot?offers.page=4", "offers")
    assert "42 Bob €95.00 Out of stock Today, 09:00" in last
    assert "42 Eve €97.00 In doubt: 9.00 In stock 1 Sep 2025" in last
    assert "Held at a.example: 1 price fell to a tenth." in client.get("/products/boot").text
    series = client.get("/api/products/boot").json["panels"]["timeline"]["plot"]["series"]
    assert [one["points"][-1]["value"] for one in series] == ["80.00", "95.00"]


def test_a_stale_price_says_so_but_not_on_a_day_when_it_was_fresh(client):
    assert "€15.00 Stale" in text(client, "/prices?keyword=cap", "products")
    assert "Last price €15.00 Stale. Seen 2 Sep 2025" in text(client, "/products/cap", "figures")
    past = "/prices?keyword=cap&until=2025-09-01"
    assert rows(client, past, "products", "price", "stale") == [("20.00", False)]
    assert text(client, href(client, past, "Fell Cap"), "figures").startswith("Price €20.00 Seen 1")
    assert "Not listed yet" in client.get("/products/cap?until=2025-08-01").text


def test_a_bar_of_listed_products_opens_those_of_its_day(client):
    for series in client.get("/api/dissemination").json["panels"]["listed"]["plot"]["series"]:
        for point in filter(None, series["points"]):
            assert len(rows(client, point["link"], "products", "name")) == point["value"], point
