"""Figures lead to their evidence, and a hostile shop does no harm on the way."""

import threading
from dataclasses import replace
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from leadscrawl.decisions.keywords import watch
from leadscrawl.html.document import Document
from leadscrawl.ingest.snapshots import keep
from leadscrawl.records.alerts import Alert
from leadscrawl.records.facts import Body, Capture, Snapshot
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.query import Words
from leadscrawl.web.harmless_copy import harmless_copy
from leadscrawl.web.marking import Marks
from tests.demo_pages import edited, shop_pages, take_in
from tests.reports.records import day, link, mention, product

NAME = """Velmora <img src=x onerror=alert(1)>'"</script><script>alert(2)</script>{a|b}"""
SCRIPTED = "javascript:alert(3)"
TRAPS = """<script>alert(4); fetch("{0}/script")</script><script src="{0}/file"></script>
<meta http-equiv="refresh" content="0; url={0}/refresh"><base href="{0}/">
<link rel="stylesheet" href="{0}/sheet"><link rel="preconnect" href="{0}">
<style>@import "{0}/import"; body {{ background: url({0}/background) }} h2 {{ color: red }}</style>
<img src="{0}/picture" onerror="alert(5)"><iframe src="{0}/frame"></iframe>
<video poster="{0}/poster"></video><object data="{0}/object"></object>
<svg><style><p><link rel="preconnect" href="{0}"></style></svg>
<a href="{0}/link" ping="{0}/ping">Follow me</a>"""


@pytest.fixture(scope="module")
def outside():
    """A server that notes each connection, even one that asks for nothing."""

    class Noting(BaseHTTPRequestHandler):
        def handle(self):
            self.server.visits += 1

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        server.visits = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def hostile_pages(number, traps):
    for page in shop_pages("tarnside", number):
        if b'"product-title">Oskarn Drift' in page.body:
            page = edited(page, "application/ld+json", "text/plain")
            page = edited(page, "Oskarn Drift Jacket", escape(NAME))
            page = edited(page, "<footer>", f"<footer>{traps}")
        yield page


@pytest.fixture(scope="module")
def address(serve, outside):
    def fill(store):
        watch(store, ["Velmora"])
        for number in (0, 1):  # its price falls on the second day
            traps = TRAPS.format(f"http://127.0.0.1:{outside.server_port}")
            take_in(store, list(hostile_pages(number, traps)), number - 1)
        listed = store.first(ListedProduct, [Words("onerror")])
        rival, *offers = product("rival", NAME, {1: "5"}, match=listed.match)
        said = mention("https://a.example/", "Velmora", 1, 0.5, snippet=NAME, descriptors=[NAME])
        alert = Alert(id="1", rule=NAME, time=day(1), title=NAME, message=NAME, url=SCRIPTED)
        scripted = [replace(rival, url=SCRIPTED), replace(said, url=SCRIPTED, title=NAME)]
        store.put([*scripted, *offers, alert, link(f"{SCRIPTED};", listed.url, anchor=NAME)])

    with serve(fill) as served:
        yield served


def open_product(page):
    page.goto("/changes?change=price_changed")
    page.get_by_role("link", name=NAME).click()
    expect(page.locator("h1")).to_have_text(NAME)


def fact(page, label):
    return page.locator(f"#evidence dt:text-is('{label}') + dd")


def test_a_price_leads_to_the_element_that_showed_it(page):
    open_product(page)
    page.get_by_role("link", name="Highest: £149.95").click()
    marked = page.frame_locator("iframe").locator("[data-leadscrawl=marked]")
    expect(marked).to_have_text("£149.95")
    expect(marked).to_be_in_viewport()
    expect(marked).to_have_css("outline-style", "solid")
    expect(fact(page, "Value")).to_have_text("149.95")
    expect(fact(page, "Method")).to_contain_text("confident")
    expect(fact(page, "Element")).to_contain_text("/html/body/main/div/p[1]")


@pytest.mark.parametrize("value", ["310 g", "£923.00"])  # the second is a later member of a list
def test_a_labelled_field_leads_to_its_element(page, value):
    open_product(page)
    page.locator("#fields tr", has_text=value).get_by_role("link").click()
    expect(page.frame_locator("iframe").locator("[data-leadscrawl=marked]")).to_have_text(value)
    expect(fact(page, "Method")).to_have_text("Wrapper")


def test_a_site_shows_its_wrapper_and_models(page):
    page.goto("/sites/tarnside.example")
    expect(page.locator("#wrapper tr", has_text="Weight")).to_contain_text(" g")
    expect(page.locator("#grammar pre")).to_contain_text('"Weight"')
    expect(page.locator("#models")).to_contain_text("In use")
    expect(page.locator("#profile")).to_contain_text("United Kingdom")


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/prices?keyword=onerror", "/prices/compare", "/reception/words", "/alerts"),
        *("/reception/snippets", "/search?q=onerror", "/products/rival", "/paths?target=onerror"),
    ],
)
def test_markup_in_names_stays_text(page, path):
    page.goto(path)
    for canvas in page.locator(".canvas[tabindex]").all():
        canvas.press("ArrowRight")
        expect(canvas.locator(".tip")).to_be_visible()
    assert NAME in page.locator("main").inner_text()
    assert page.locator("main img, main script, [href^=javascript], [onerror]").count() == 0


def test_a_stored_page_runs_nothing_and_asks_for_nothing(page, outside):
    open_product(page)
    page.get_by_role("link", name="Price: £124.00").click()
    frame = page.frame_locator("iframe")
    frame.get_by_text("Follow me").click()
    expect(frame.locator("h2")).to_have_css("color", "rgb(255, 0, 0)")  # its own styles hold
    answer = page.goto(page.locator("iframe").get_attribute("src"), wait_until="networkidle")
    assert answer.headers["content-security-policy"].startswith("sandbox; default-src 'none';")
    assert page.evaluate("window.origin") == "null"
    assert outside.visits == 0


def test_a_snippet_leads_to_its_own_sentence(client, store):
    body = b"<html><h1>Puma</h1><p>Puma leaks.</p><p>Odd. But this <b>Puma</b>\n fits. Yes.</p>"
    snapshot, _ = keep(store, Capture(url="https://n.example/", body=body), "n.example", "run")
    said = mention(snapshot.url, "Puma", 9, snippet="But this Puma fits.")
    store.put([replace(said, snapshot=snapshot.id)])
    address = "/reception/snippets"
    for leading_on in ("//a[@title='Show the evidence']/@href", "//iframe/@src"):
        address = lxml.html.fromstring(client.get(address).text).xpath(leading_on)[0]
    marked = lxml.html.fromstring(client.get(address).text).xpath("//*[@data-leadscrawl='marked']")
    assert [piece.text for piece in marked] == ["But this", "Puma", "fits."]


def test_a_pruned_page_says_so(client, store):
    snapshot = store.first(Snapshot)
    store.delete(Body, [])
    assert "No page is stored" in client.get(f"/evidence/{snapshot.id}").text
    assert client.get(f"/stored/{snapshot.id}").status_code == 404


_PIECES = [
    *("<svg>", "<math>", "<style>", "</style>", "<noscript>", "</noscript>", "<xmp>", "<table>"),
    *("<textarea>", "<!--", "-->", "<p title='", "'>", '"', "<", "&lt;script&gt;", "<plaintext>"),
    *("<script>x</script>", "<a href=x>", "<img src=x onerror=x>", "<link href=x>", '<b style="'),
]


@given(st.lists(st.sampled_from(_PIECES), max_size=12))
def test_no_markup_leaves_anything_active_in_the_copy(pieces):
    copy = harmless_copy(Document.from_html("<body>" + "".join(pieces)), Marks())
    active = "//script | //link | //svg | //math | //@src | //@href | //@onerror"
    assert lxml.html.document_fromstring(copy).xpath(active) == []
    assert all("<" not in part.partition("</style>")[0] for part in copy.split("<style>")[1:])
