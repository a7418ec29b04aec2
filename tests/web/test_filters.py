"""Filters, and links between views, never mislead."""

from dataclasses import replace

import lxml.html
import pytest

from leadscrawl.config.project import Config
from leadscrawl.records.facts import Run
from leadscrawl.web.app import create_app
from tests.reports.records import day, mention
from tests.web import market
from tests.web.test_routes import rows


@pytest.fixture
def client(either_store, today):
    market.fill(either_store)
    return create_app(either_store, Config()).test_client()


def href(client, path, text):
    found = lxml.html.fromstring(client.get(path).text).xpath("//main//a")
    return next(link.get("href") for link in found if link.text_content().strip() == text)


def test_values_may_be_parted_by_commas(client):
    path = "/changes?change=appeared,disappeared"
    assert "2 chosen" in client.get(path).text
    assert rows(client, path, "changes", "change") == ["appeared", "disappeared"]


def test_another_grouping_forgets_the_order(client):
    by_country = href(client, "/dissemination?assortment.sort=site", "Country")
    assert client.get(f"/api{by_country}").status_code == 200


def test_access_paths_keep_their_target_and_take_every_keyword(client):
    ranks = href(client, "/paths?target=Adidas&depth=1", "Most linked")
    assert href(client, ranks, "Flow") == "/paths?target=Adidas&depth=1"
    for query in ("keyword=Adidas,Puma", "target=Adidas, Puma", ""):
        assert "Ways to Adidas, Puma" in client.get(f"/paths?{query}").text
        assert rows(client, f"/paths?{query}", "paths", "source")[0] == "news.example"


def test_an_empty_view_blames_the_filter_that_emptied_it(client):
    for path, false_reason in {
        "/paths/ranks?country=FR": "No ranking yet",
        "/prices/compare?site=a.example": "No product was found in two shops",
        "/reception?site=a.example": "No crawled article",
        "/alerts?site=c.example": "No alerts",
    }.items():
        shown = client.get(path).text
        assert false_reason not in shown, path
        assert "filter" in lxml.html.fromstring(shown).find_class("empty")[0].text_content()


def test_trends_run_until_today_on_one_axis(client):
    panels = client.get("/api/reception?keyword=Adidas&period=day").json["panels"]
    (labels,) = {tuple(panels[id]["plot"]["labels"]) for id in ("counts", "sentiment", "sites")}
    assert (labels[0][:10], labels[-1][:10]) == ("2025-09-02", "2025-09-08")
    words = client.get("/api/reception/words").json["panels"]
    assert words["chart-1"]["plot"]["most"] == 2


def test_a_table_downloads_with_the_rows_that_it_shows(client):
    with client.get("/api/dissemination?table=assortment&format=json") as whole:
        assert [row["site"] for row in whole.json] == rows(
            client, "/dissemination", "assortment", "site"
        )


def test_a_healthy_site_tells_what_went_wrong_lately(client, either_store):
    run = either_store.get(Run, "a.example2")
    either_store.put([replace(run, blocked=9), replace(run, id="x", started_at=day(4), errors=9)])
    found = {
        site: rest for site, *rest in rows(client, "/sites", "sites", "site", "state", "remarks")
    }
    assert found["a.example"] == ["ok", ["blocked on 2 Sep", "did not answer on 4 Sep"]]
    assert found["c.example"] == ["ok", []]


def test_every_stored_language_can_be_chosen(client, either_store):
    either_store.put([replace(mention("https://news.example/pl", "Puma", 3), language="pl")])
    assert "Polish" in client.get("/reception?language=en").text
