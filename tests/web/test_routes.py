"""The JSON routes, the downloads, and what is said when there is nothing to show."""

import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watch
from leadscrawl.records import TABLES
from leadscrawl.reports.formats import FORMATS
from leadscrawl.web.app import create_app
from leadscrawl.web.routes import ROUTES as ALL_ROUTES
from tests.reports.records import mention, product
from tests.web import market

DOCS = Path(__file__).parents[2] / "docs" / "dashboard.md"
ROUTES = [route for route in ALL_ROUTES if not route.changes]
LISTS = [route.path for route in ROUTES if "<" not in route.path]


def rows(client, path, table, *names):
    found = client.get(f"/api{path}").json["panels"][table]["rows"]
    return [row[names[0]] if len(names) == 1 else tuple(row[n] for n in names) for row in found]


def addresses(names):
    for route in ROUTES:
        name = names.get(route.path.split("/")[1], "")
        yield route.path, route.path.replace("<name>", name) + "?q=suede&target=Puma"


def test_every_view_answers_and_writes_nothing(either_store, today):
    names = market.fill(either_store) | market.add_catalogue(either_store)
    client = create_app(either_store, Config()).test_client()
    counts = [either_store.count(kind) for kind in TABLES]
    for _, address in addresses(names):
        assert client.get(address).status_code == 200, address
        assert client.get(f"/api{address}").json["panels"], address
    assert [either_store.count(kind) for kind in TABLES] == counts


def test_both_stores_give_the_same_answers(either_store, today):
    market.fill(either_store)
    client = create_app(either_store, Config()).test_client()
    assert client.get("/api/overview").json["panels"]["figures"]["figures"] == {
        "Price cuts": 1,
        "Price rises": 1,
        "Appeared": 1,
        "Disappeared": 0,
        "Sold out": 0,
        "Mentions": 1,
    }
    assert rows(client, "/overview", "moves", "percent") == [-25, 20, 10]
    assert rows(client, "/overview", "attention", "site", "state") == [("b.example", "collapsed")]
    assert rows(client, "/prices?keyword=samba", "products", "lowest", "highest", "percent") == [
        ("100.00", "110.00", 10)
    ]
    shops = rows(client, "/prices/shops?period=month", "shops", "site", "lowest", "highest", "mean")
    assert shops == [
        ("a.example", "50.00", "110.00", "84.00"),
        ("b.example", "75.00", "90.00", "82.50"),
        ("c.example", "70.00", "70.00", "70.00"),
    ]
    assert rows(client, "/prices/compare", "comparison", "site", "over_lowest") == [
        ("a.example", 0),
        ("b.example", 50),
        ("c.example", None),
    ]
    assert rows(client, "/dissemination?site=a.example", "assortment", "products", "removed") == [
        (3, 1)
    ]
    assert rows(client, "/reception", "voice", "keyword", "share", "sentiment") == [
        ("Puma", 75, 0.2),
        ("Adidas", 25, 0.5),
    ]
    assert rows(client, "/reception/words", "words", "word", "mentions") == [
        ("light", 2),
        ("leaky", 1),
    ]
    assert rows(client, "/reception/snippets?word=leaky", "snippets", "url") == [market.RANT]
    assert rows(client, "/paths?target=Puma", "paths", "source") == ["news.example", "blog.example"]
    assert rows(client, "/products/suede", "links", "url", "anchor") == [
        (market.REVIEW, "the Suede")
    ]
    assert rows(client, "/products/suede", "mentions", "part") == ["comment", "body"]
    assert rows(client, "/search?q=suede&matches.sort=-price", "matches", "price") == [
        "90.00",
        "70.00",
        "60.00",
        None,
    ]
    assert rows(client, "/sites/b.example", "runs", "blocked") == [9, 0, 0, 0]


def test_each_route_is_documented_with_its_panels(store, today):
    names = market.fill(store) | market.add_catalogue(store)
    client = create_app(store, Config()).test_client()
    documented = dict(re.findall(r"^\| `/api(/\S+)` \|(.*)", DOCS.read_text(), re.MULTILINE))
    assert set(documented) == {route.path.replace("<name>", "ID") for route in ROUTES}
    for path, address in addresses(names):
        line = documented[path.replace("<name>", "ID")]
        for panel in client.get(f"/api{address}").json["panels"]:
            assert f"`{re.sub('-.*', '-…', panel)}`" in line, path


def test_every_table_sorts_by_each_of_its_columns_and_downloads_whole(store, today):
    names = market.fill(store) | market.add_catalogue(store)
    client = create_app(store, Config()).test_client()
    for _, address in addresses(names):
        for id, table in client.get(f"/api{address}").json["panels"].items():
            for name in table.get("sortable", ()):
                sorting = client.get(f"/api{address}&{id}.sort=-{name}&{id}.size=1")
                assert sorting.json["panels"][id]["total"] == table["total"], (address, id, name)
            if table.get("rows"):
                with client.get(f"/api{address}&table={id}&format=json&{id}.size=1") as whole:
                    assert len(whole.json) >= table["total"], (address, id)


def test_products_sort_by_the_course_of_their_prices_while_they_are_few(client, monkeypatch):
    path = "/prices?products.sort=percent&products.size=2"
    assert rows(client, path, "products", "percent") == [-25, 0]
    assert rows(client, f"{path}&products.page=2", "products", "percent") == [0, 10]
    assert rows(client, "/prices?products.sort=-highest", "products", "highest")[0] == "110.00"

    monkeypatch.setattr("leadscrawl.reports.products.MAX_SORTED", 2)
    assert "percent" not in client.get("/api/prices").json["panels"]["products"]["sortable"]
    assert "Not sorted. Up to 2 products" in client.get(path).text
    refused = client.get(f"/api{path}")
    assert (refused.status_code, "Choose a keyword or a shop." in refused.text) == (400, True)
    assert rows(client, f"{path}&keyword=samba", "products", "percent") == [10]


@pytest.mark.parametrize("format", FORMATS)
def test_a_download_is_a_named_file(client, format):
    with client.get(f"/api/prices?format={format}") as answer:
        name = f"leadscrawl-products.{format}"
        assert answer.headers["Content-Disposition"] == f"attachment; filename={name}"
        assert answer.data


def test_the_comparison_downloads_with_a_column_for_each_shop(client):
    with client.get("/api/prices/compare?format=xlsx") as answer:
        sheet = load_workbook(io.BytesIO(answer.data)).active
    assert [row[2:6] for row in sheet.values] == [
        ("Currency", "a.example", "b.example", "c.example"),
        ("EUR", 60, 90, None),
        ("GBP", None, None, 70),
    ]


def test_shop_listings_count_as_mentions_only_when_asked_for(client):
    assert rows(client, "/reception?keyword=Puma", "voice", "mentions") == [3]
    assert rows(client, "/reception?keyword=Puma&listings=yes", "voice", "mentions") == [4]
    assert "Count the listings too" in client.get("/reception?site=a.example").text


def test_each_point_leads_to_as_many_snippets_as_it_shows(client):
    for query in ("", "period=day", "since=2025-09-03", "until=2025-09-03T06:00", "listings=yes"):
        plot = client.get(f"/api/reception?{query}").json["panels"]["counts"]["plot"]
        for point in filter(None, (p for series in plot["series"] for p in series["points"])):
            assert len(rows(client, point["link"], "snippets", "url")) == point["value"], query


def test_mentions_that_span_years_are_counted_by_month(client, store):
    assert client.get("/api/reception").json["panels"]["counts"]["plot"]["unit"] == "week"
    store.put([mention("https://n.example/old", "Puma", -3000)])
    assert client.get("/api/reception").json["panels"]["counts"]["plot"]["unit"] == "month"
    weeks = client.get("/api/reception?period=week").json["panels"]["counts"]["plot"]
    assert (len(weeks["labels"]), weeks["cut"]) == (400, True)


def test_the_overview_keeps_its_own_periods(client):
    assert (
        client.get("/api/overview?until=0001-01-01T00:00").json == client.get("/api/overview").json
    )


def test_many_keywords_are_stacked_without_losing_any(store):
    store.put(mention(f"https://n.example/{n}", f"brand {n}", 1) for n in range(14))
    plot = (
        create_app(store, Config())
        .test_client()
        .get("/api/reception")
        .json["panels"]["counts"]["plot"]
    )
    assert [series["points"][0]["value"] for series in plot["series"]] == [1] * 9 + [5]


def test_a_product_is_mentioned_by_the_words_that_its_shops_share(client):
    assert rows(client, "/products/rival", "mentions", "url") == [market.REVIEW] * 2
    assert rows(client, "/products/palermo", "mentions", "url") == []


def test_a_catalogue_narrows_the_comparison_but_not_a_products_matches(client, store, tmp_path):
    (tmp_path / "mine.csv").write_text("name,reference price\nAdidas Samba,120.00\n")
    config = Config(compare={"catalogue": str(tmp_path / "mine.csv"), "currency": "EUR"})
    client = create_app(store, config).test_client()
    assert rows(client, "/prices/compare?only=below", "comparison", "product") == ["samba"]
    shown = client.get("/prices/compare").text
    assert "−8.3% against your €120.00" in shown
    assert shown.count("Not stocked") == 3  # the switch, and two shops
    assert rows(client, "/products/suede", "matches", "product") == ["suede", "rival", "uk"]


def test_a_watched_keyword_may_hold_a_comma(client, store):
    watch(store, ["Shoes, Inc"])
    store.put([mention(market.RANT, "Shoes, Inc", 1)])
    assert rows(client, "/reception?keyword=Shoes, Inc", "voice", "keyword") == ["Shoes, Inc"]


def test_a_product_with_little_known_is_shown(client, store):
    store.put(product("bare", None, {1: None}, "z.example", None, None))
    store.put(product("odd", "No currency", {1: "0", 2: "5"}, "z.example", None, None))
    for path in (*LISTS, "/products/bare", "/products/odd"):
        assert client.get(f"{path}?site=z.example").status_code == 200, path


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/", "leadscrawl crawl shop.example"),
        ("/prices", "leadscrawl crawl shop.example"),
        ("/reception", "leadscrawl keywords add"),
        ("/reception/snippets?keyword=Nike", "“Nike” is not watched"),
        ("/paths", "Type a keyword"),
        ("/paths/ranks", "leadscrawl rank"),
    ],
)
def test_an_empty_store_says_what_to_do(store, path, advice):
    assert advice in create_app(store, Config()).test_client().get(path).text


def test_every_view_stands_an_empty_store(store):
    client = create_app(store, Config()).test_client()
    for path in LISTS:
        assert 'class="empty' in client.get(path).text, path
        assert client.get(f"/api{path}").status_code == 200, path


@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("/prices?since=soon", 400, "Give a day"),
        ("/prices?since=2025-09-05&until=2025-09-01", 400, "Swap the two"),
        ("/changes?change=foo", 400, "Choose from: appeared"),
        ("/reception/snippets?polarity=foo", 400, "Choose from: positive"),
        ("/prices?products.page=0", 400, "whole number"),
        ("/reception?min_relevance=nan", 400, "such as 0.5"),
        ("/paths?target=Puma&depth=9", 400, "from 1 to 6"),
        ("/products/none", 404, "Search for it"),
        ("/sites/none.example", 404, "Choose one under Sites"),
        ("/evidence/none", 404, "Search for the page"),
        ("/nowhere", 404, "from the menu"),
    ],
)
def test_a_mistake_names_its_mend(client, path, status, advice):
    page, data = client.get(path), client.get(f"/api{path}")
    assert (page.status_code, data.status_code) == (status, status)
    assert advice in page.text
    assert advice in data.json["error"]
    assert ('aria-label="Filters"' in page.text) == (status == 400)


def test_a_page_past_the_last_leads_back(client):
    assert 'href="/prices?products.page=1"' in client.get("/prices?products.page=7").text


def test_a_store_that_fails_is_reported_and_a_fault_is_not_shown(client, store, monkeypatch):
    monkeypatch.setattr(store, "aggregate", lambda *_: 1 / 0)
    answer = client.get("/alerts")
    assert answer.status_code == 500
    assert "has the details" in answer.text
    assert "ZeroDivision" not in answer.text
    monkeypatch.undo()
    store.close()
    store.path.write_bytes(b"no database" * 1000)
    answer = client.get("/prices")
    assert answer.status_code == 503
    assert "cannot be read" in answer.text


_PARAMETERS = "keyword change polarity part site country language tag since until product word"
_PARAMETERS += " target q by period depth"
_ODD = ["0001-01-01", "9999-12-30", "99999w", "\0", "http://[", "²", ",", "%", '"', "a.example:x"]


@given(
    st.sampled_from(LISTS),
    st.dictionaries(
        st.sampled_from([*_PARAMETERS.split(), "min_relevance", "changes.size", "path", "self"]),
        st.sampled_from(_ODD) | st.text(max_size=8),
        max_size=2,
    ),
)
def test_no_query_is_a_fault(client, path, query):
    assert client.get(path, query_string=query).status_code in (200, 400)
