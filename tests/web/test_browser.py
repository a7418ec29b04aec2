"""The dashboard as an analyst uses it, in a real browser."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.web import market

pytestmark = pytest.mark.usefixtures("today")

_CHART = "id => echarts.getInstanceByDom(document.querySelector(`#${id} .canvas`))"
PAGES = [
    *("/", "/prices", "/prices/shops", "/prices/compare", "/dissemination", "/reception"),
    *("/reception/words", "/reception/snippets", "/paths?target=Puma", "/paths/ranks", "/changes"),
    *("/alerts", "/sites", "/sites/b.example", "/products/suede", "/search?q=suede"),
    *("/review", "/review/decisions", "/setup/sites", "/setup/sites/a.example", "/setup/rules"),
    *("/setup/catalogue", "/setup/brief"),
]


@pytest.fixture(scope="module")
def address(serve):
    with serve(market.fill) as served:
        yield served


def drawn(page, id):
    """What the chart library was told to draw: each series' values, by its name."""
    series = page.evaluate(f"id => ({_CHART})(id).getOption().series", id)
    return {one["name"]: one["data"] for one in series if one["id"].endswith(".0")}


def click_point(page, id, index, value):
    canvas = page.locator(f"#{id} .canvas")
    locate = f"([id, at]) => ({_CHART})(id).convertToPixel({{seriesIndex: 0}}, at)"
    x, y = page.evaluate(locate, [id, [index, value]])
    with page.expect_navigation():
        canvas.click(position={"x": x, "y": y})


def press(page, name, role="button", within="body"):
    with page.expect_navigation():
        page.locator(within).get_by_role(role, name=name, exact=True).click()


def tick(page, field, name):
    page.locator(f".field:has(input[name={field}]) summary").click()
    page.get_by_label(name, exact=True).check()
    page.keyboard.press("Escape")


def column(page, id, number):
    return page.locator(f"#{id} tbody td:nth-child({number})").all_inner_texts()


def test_the_prices_form_chooses_what_is_drawn(page, address):
    page.goto("/prices")
    page.get_by_label("Keywords").fill("suede")
    tick(page, "site", "a.example")
    page.get_by_label("Period").select_option(label="Choose days…")
    page.get_by_label("From", exact=True).fill("2025-09-02")
    page.get_by_label("To", exact=True).fill("2025-09-07")
    press(page, "Apply")
    query = "keyword=suede&site=a.example&since=2025-09-02&until=2025-09-07"
    assert page.url == f"{address}/prices?{query}"
    assert drawn(page, "chart-EUR") == {"Puma Suede · a.example": [80, None, None, None, None, 60]}
    expect(page.get_by_label("To", exact=True)).to_have_value("2025-09-07")
    press(page, "Week", "link")
    bars = page.evaluate(f"id => ({_CHART})(id).getOption().series", "chart-EUR")
    assert [bar["data"] for bar in bars] == [[[60, 0]], [[80, 0]]]  # the lowest and the highest


def test_ticked_products_are_drawn_with_a_chart_for_each_currency(page):
    page.goto("/prices?product=samba")
    page.get_by_label("Draw Puma Suede at c.example").check()
    press(page, "Draw the ticked products")
    assert list(drawn(page, "chart-EUR")) == ["Adidas Samba · a.example"]
    assert drawn(page, "chart-GBP") == {"Puma Suede · c.example": [70, *[None] * 6, 70]}
    page.locator("#chart-GBP .legend button").click()
    assert drawn(page, "chart-GBP") == {}


def test_dissemination_counts_products_by_shop_and_country(page):
    page.goto("/dissemination")
    page.get_by_label("Keywords").fill("Puma, Adidas")
    tick(page, "country", "Germany")
    press(page, "Apply")
    listed = drawn(page, "listed")
    assert listed["a.example · Puma"] == [2, 1, None, None, None, None, 2, 2]
    assert set(listed) == {"a.example · Puma", "a.example · Adidas", "b.example · Puma"}
    assert drawn(page, "flows") == {
        "Appeared": [*[None] * 6, 1, None],
        "Disappeared": [None, -1, *[None] * 6],
    }
    press(page, "Country", "link", "#listed")
    assert drawn(page, "listed")["Germany · Puma"][-1] == 2  # two shops list the Suede


def test_a_bar_of_mentions_leads_to_its_snippets(page):
    page.goto("/reception")
    assert drawn(page, "counts") == {"Puma": [2, 1], "Adidas": [1, None]}
    assert drawn(page, "sentiment") == {"Puma": [0.6, -0.6], "Adidas": [0.5, None]}
    assert column(page, "voice", 2) == ["75.0%", "25.0%"]
    click_point(page, "counts", 0, 1)
    assert page.locator("blockquote").all_inner_texts() == [
        "Puma fits.",
        "The Puma Suede is light.",
    ]


def test_access_paths_are_a_flow_by_the_chosen_dimension(page):
    page.goto("/paths")
    page.get_by_label("Leading to").fill(market.SUEDE)
    press(page, "Apply")
    press(page, "Kind of site", "link")
    texts = "id => (%s)(id).getZr().storage.getDisplayList(true).map(part => part.style.text)"
    assert {*page.evaluate(texts % _CHART, "flow")} - {None} == {"Blog", "News", "a.example"}
    (flow,) = page.evaluate(f"id => ({_CHART})(id).getOption().series", "flow")
    depths = {node["name"]: node["depth"] for node in flow["data"]}
    edges = [(depths[e["source"]], depths[e["target"]], e["value"]) for e in flow["links"]]
    assert sorted(edges) == [(0, 1, 1), (1, 2, 1)]


def test_a_product_has_prices_mentions_and_links_on_one_timeline(page):
    page.goto("/")
    press(page, "Puma Suede", "link", "#moves")
    rest = [None] * 4
    assert drawn(page, "timeline") == {
        "a.example": [80, 80, *rest, 60, 60],
        "b.example": [75, None, *rest, 90, None],
        "Mentions": [None, 1, 1, *rest, None],
        "Inbound links": [None, 1, None, *rest, None],
    }
    shading = page.evaluate(f"id => ({_CHART})(id).getOption().series[1].data", "timeline")
    assert shading == [None, 1, None, *rest, None]  # it was out of stock on the second day


def test_a_table_sorts_pages_and_downloads(page):
    page.goto("/prices?country=DE&products.size=2")
    press(page, "Price", "link", "#products")
    assert column(page, "products", 4) == ["€50.00", "€60.00"]
    press(page, "Next page", "link")
    assert column(page, "products", 4) == ["€90.00", "€95.00"]
    expect(page.get_by_role("link", name="Next page")).to_be_focused()
    page.locator("#products .downloads summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert [row["price"] for row in rows] == ["50.00", "60.00", "90.00", "95.00", "110.00"]


def test_the_keyboard_is_enough(page):
    page.goto("/reception")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_focused()
    page.locator("#counts .canvas").focus()
    for key in ("ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#counts [aria-live]")).to_have_text(
        re.compile(r"Puma, Week of 8 Sept? 2025: 1")
    )
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("blockquote").all_inner_texts() == ["My Puma shoes leak."]
    page.keyboard.press("/")
    page.keyboard.type("samba")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert column(page, "matches", 1) == ["Adidas Samba"]


def test_the_theme_follows_the_system_until_it_is_switched(page):
    def shades():
        card = page.evaluate("getComputedStyle(document.querySelector('.card')).backgroundColor")
        return card, page.evaluate(f"id => ({_CHART})(id).getOption().series[0].color", "trend")

    page.goto("/overview")
    light = shades()
    page.emulate_media(color_scheme="dark")
    page.reload()
    assert all(now != before for now, before in zip(shades(), light, strict=True))
    page.get_by_role("button", name="Light or dark").click()
    assert shades() == light
    page.reload()
    assert shades() == light


def test_every_view_fits_a_phone_and_asks_no_other_server(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    for path in PAGES:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert page.locator(".chart").count() == page.locator(".chart canvas").count(), path
    assert [url for url in asked if not url.startswith(address)] == []


def test_a_slow_answer_shows_that_it_is_loading(page):
    page.goto("/changes")
    expect(page.locator(".loading")).to_be_hidden()
    page.route("**/changes?*", lambda route: route.fulfill(status=204))  # the page stays as it is
    page.get_by_label("Keywords").fill("puma")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".loading")).to_be_visible()


def test_after_back_the_controls_show_the_filter_of_the_rows(page):
    page.goto("/prices?keyword=puma")
    page.get_by_label("Keywords").fill("samba")
    tick(page, "site", "a.example")
    page.get_by_label("Period").select_option("7d")
    press(page, "Apply")
    page.go_back()
    expect(page.get_by_label("Keywords")).to_have_value("puma")
    expect(page.get_by_label("Period")).to_have_value("")
    expect(page.locator(".field:has(input[name=site]) summary")).to_have_text("All")
    expect(page.locator("input[name=site]:checked")).to_have_count(0)


def test_apply_keeps_the_order_and_the_ticks(page):
    page.goto("/prices?products.sort=-price&product=samba")
    tick(page, "site", "a.example")
    press(page, "Apply")
    assert column(page, "products", 2)[0] == "Adidas Samba"
    expect(page.locator("th[aria-sort=descending]")).to_have_text("Price")
    assert list(drawn(page, "chart-EUR")) == ["Adidas Samba · a.example"]


def test_no_line_has_the_colour_of_another_shop(page):
    page.goto("/prices?product=rival&product=samba&product=suede")
    badge = "name => getComputedStyle(document.querySelector(`[title='${name}'] .initial`)).color"
    badges = {page.evaluate(badge, f"{name}.example"): name for name in "abc"}
    lines = page.evaluate(f"id => ({_CHART})(id).getOption().series", "chart-EUR")
    assert [badges.get(line["color"]) for line in lines] == ["a", None, "b"]


def test_a_phone_shows_the_names_of_shops(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/changes")
    assert page.locator("#changes .site").first.bounding_box()["width"] > 45
