"""Mangled pages and models are read or refused, and never crash."""

import copy
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl.config.analysis import Keyword
from leadscrawl.demo.press import PAPERS
from leadscrawl.errors import InputError
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reader import Reader
from leadscrawl.html.document import Document
from leadscrawl.models.learning import learn_site
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.store.sqlite.store import _values
from tests.demo_pages import CONFIG, shop_pages

NOW = datetime(2026, 3, 1, tzinfo=UTC)
ANALYSER = Analyser(CONFIG, [Keyword(name="Velmora")])
SPLINTERS = [
    *(b"<", b">", b'"', b"</div>", b"<table>", b"<del>", b"<sup>9</sup>", b"<h1>", b"\0", b"\xff"),
    *(
        b"9" * 40,
        b"-",
        b"1e999",
        b"NaN",
        b"null",
        b"[]",
        b"{}",
        b"\\ud800",
        b"&#xd800;",
        b"0000-00-00",
    ),
]
ODD_VALUES = [None, -7, 10**6, "", "(", [], {}, 1e308]


def blog_pages():
    paper, origin = PAPERS[1], "https://soggysocks.example"
    sitemap = paper.answer(origin, "/sitemap.xml", 7, NOW).body
    urls = [part.partition("<")[0] for part in sitemap.split("<loc>")[1:]]
    bodies = {url: paper.answer(origin, url.removeprefix(origin), 7, NOW).body for url in urls}
    return [Capture(url=url, body=body.encode()) for url, body in bodies.items()]


@pytest.fixture(scope="module", params=["tarnside", "almfreund", "blog"])
def site(request):
    pages = blog_pages() if request.param == "blog" else shop_pages(request.param)
    return pages, learn_site("site.example", [Document(page) for page in pages], CONFIG.learning)


def assert_read(reader, page):
    snapshot = Snapshot(
        id="s", site="site.example", url=page.url, run="r", fetched_at=NOW, status=200
    )
    derivation = reader.derive(snapshot, page)
    assert derivation.visit.problem is None
    for record in filter(None, [derivation.page, derivation.offer, *derivation.mentions]):
        for value in _values(record):  # SQLite takes neither lone surrogates nor huge integers
            assert not isinstance(value, str) or not re.search("[\ud800-\udfff]", value)
            assert not isinstance(value, int) or abs(value) < 2**63


@settings(max_examples=120)
@given(st.data())
def test_a_mangled_page_is_read_with_and_without_a_model(site, data):
    pages, model = site
    page = data.draw(st.sampled_from(pages[-4:]))
    body = page.body
    for _ in range(data.draw(st.integers(1, 6))):
        start, cut = (
            data.draw(st.integers(20, len(body))),
            data.draw(st.sampled_from([0, 1, 8, 90])),
        )
        body = body[:start] + data.draw(st.sampled_from(SPLINTERS)) + body[start + cut :]
    for models in ([model], []):
        assert_read(Reader(models, ANALYSER), replace(page, body=body))


def places(value):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield value, key
        if isinstance(member, dict | list):
            yield from places(member)


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_model_is_refused_or_still_reads(site, data):
    pages, model = site
    stored = copy.deepcopy(model.as_json())
    all_places = list(places(stored))
    holder, key = all_places[data.draw(st.integers(0, len(all_places) - 1))]
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    with suppress(InputError):
        damaged = SiteModel.from_json(stored)
        for page in (pages[0], pages[-1]):
            assert_read(Reader([damaged], ANALYSER), page)


@pytest.mark.parametrize(
    "stated",
    [
        '"name": "Boot \\ud83d", "description": "Velmora \\ud800 boots for wet days"',
        '"name": "Boot", "aggregateRating": {"ratingValue": NaN, "reviewCount": 1e30}',
        '"name": "Boot", "aggregateRating": {"ratingValue": "1e999", "reviewCount": "'
        + "9" * 30
        + '"}',
    ],
)
def test_what_markup_states_can_always_be_stored(stated):
    offer = '"offers": {"@type": "Offer", "price": "20.00", "priceCurrency": "EUR"}'
    html = (
        f'<html><script type="application/ld+json">{{"@type": "Product", {stated}, {offer}}}'
        "</script><p>20,00 €</p><button>Add to cart</button>"
    )
    assert_read(Reader([], ANALYSER), Capture(url="https://site.example/p/1", body=html.encode()))
