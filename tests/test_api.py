"""Crawling and reading from Python, as in a notebook."""

import asyncio

import pytest

from leadscrawl import api
from tests.crawling.web import expected_prices, shop
from tests.demo_pages import shop_pages, take_in, true_prices
from tests.reports.records import day, product


def test_a_crawl_runs_inside_an_event_loop_and_can_be_followed_by_another(web, tmp_path):
    site, store = web.site("good", shop(3)), tmp_path / "watch.db"

    async def cell():
        return api.crawl(site.url, store=store, delay=0, render="never", keyword=["a b", "c"])

    (run,) = asyncio.run(cell())
    assert (run["outcome"], run["products"]) == ("finished", 3)
    with api.connect(store) as project:
        prices = sorted(str(offer["price"]) for offer in project.export("offers"))
    assert prices == sorted(map(str, expected_prices(range(3)).values()))
    with pytest.raises(api.LeadscrawlError, match="max-page"):
        api.crawl(site.url, store=store, max_page=1)


@pytest.mark.parametrize("encode", [str, lambda text: text.encode("cp1252")])
def test_html_in_hand_is_read_as_text_or_bytes(encode):
    html = (
        "<html lang=de><meta charset=windows-1252><title>Größe</title><h1>Bergschuh Größe</h1>"
        "<p class=price>129,90 €</p><button>In den Warenkorb</button>"
    )
    found = api.extract(encode(html))["product"]
    assert (found["name"], found["price"], found["currency"]) == (
        "Bergschuh Größe",
        "129.90",
        "EUR",
    )


def test_a_project_reads_with_what_it_has_learned(store):
    *_, page = pages = shop_pages("gipfelkorb")
    take_in(store, pages)
    with api.connect(store.location) as project:
        line = project.extract(page.body, page.url)
        assert project.extract(page.body, "https://unknown.example/")["fields"] == []
    assert line["product"]["price"] == true_prices("gipfelkorb")[page.url]
    assert "Gewicht" in {field["label"] for field in line["fields"]}


def test_a_data_frame_has_typed_columns_even_without_rows(store):
    store.put([*product("a", "A", {1: "10.50", 2: "9"}), *product("b", "B", {1: None})])
    with api.connect(store.location) as project:
        frame = project.report("prices").to_pandas()
        empty = project.report("prices", keyword="nothing").to_pandas()
        assert len(project.export("offers").to_pandas()) == 3
    assert (frame["lowest"].mean(), frame["period"].max()) == (9.75, day(2))
    assert list(empty.dtypes) == list(frame.dtypes)
