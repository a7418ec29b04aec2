"""Stories and their copies, products' reception, and further sites to watch."""

import pytest

from leadscrawl.matching.mentioned_products import name_products
from leadscrawl.records.catalogue import CatalogueMatch, CatalogueProduct
from leadscrawl.records.mentions import Mention
from leadscrawl.reports.mentions import reception, voice
from leadscrawl.reports.stories import stories, suggestions
from tests.keywords.blog import COMPLAINT, PRAISE, ask, crawl, post
from tests.reports.records import mention, product


def test_copies_are_counted_beside_their_story(either_store):
    store = either_store
    crawl(store, -1, post(COMPLAINT, title="Velmora again"), post(PRAISE, slug="ride"))
    crawl(store, 0, post(COMPLAINT, site="copy.example", date="2026-03-10"))
    assert ask(store, voice, "mentions", "stories", "copies") == [(4, 2, 1)]
    assert sorted(ask(store, stories, "snippet", "copies", "sites")) == [
        (PRAISE, 0, ["blog.example"]),
        (COMPLAINT, 1, ["blog.example", "copy.example"]),
    ]


def test_sites_are_suggested_from_the_articles_with_a_keyword(store):
    share = "<a href='https://social.example/s?u=https%3A%2F%2Fblog.example%2F2026%2F03%2Fwalk'>"
    cited = "As <a href=https://gear.example/test>a test</a> found, Velmora is on the left."
    unrelated = post("See <a href=https://map.example/>the map</a> for the way.", slug="ride")
    crawl(store, 0, post(cited, f"{share}Share</a> <a href=/>Home</a>"), unrelated)
    assert ask(store, suggestions, "site", "articles", "keywords") == [
        ("gear.example", 1, ["Velmora"])
    ]


@pytest.fixture
def catalogue(store):
    names = ["Velmora Fell Boot", "Velmora Fell Boot GTX", "Moor Jacket Men", "Tarn", "Tarn"]
    store.put(
        CatalogueProduct(
            id=str(n), key=str(n), place=n, name=name, brand="Velmora", mpn=f"VM-10{n}"
        )
        for n, name in enumerate(names)
    )


@pytest.mark.parametrize(
    ("text", "title", "name"),
    [
        ("I wore Velmora's fell boots.", "", "Velmora Fell Boot"),
        ("The Fell Boot GTX by Velmora leaks.", "", "Velmora Fell Boot GTX"),
        ("Velmora's Moor Jacket is red.", "Fell Boot", "Moor Jacket Men"),
        ("The Velmora Tarn comes in two sizes.", "", "Tarn"),
        ("Velmora calls it VM 102.", "", "Moor Jacket Men"),
        ("Velmora did well.", "Review: Fell Boot", "Velmora Fell Boot"),
        ("We swam in a tarn on the moor with Velmora.", "", None),
        ("Velmora sells the Fell Boot and the Moor Jacket.", "", None),
    ],
)
def test_a_mention_names_its_product(store, catalogue, text, title, name):
    store.put([mention("https://n.example/1", "Velmora", 1, 0.5, snippet=text, title=title)])
    store.put([mention("https://n.example/1", "Puma", 1, 0.5, snippet=text, title=title)])
    name_products(store)
    assert ask(store, reception, "name", "mentions") == ([(name, 1)] if name else [])


def test_a_review_is_about_the_product_that_its_listing_is_matched_to(store, catalogue):
    store.put(product("p", "Stiefel", {1: "10"}))
    url = "https://a.example/p"
    match = CatalogueMatch(
        id="m", row="0", product="p", site="a.example", state="automatic", method="gtin"
    )
    store.put([match, mention(url, "Velmora", 1, -0.9, part="review", kind="product")])
    name_products(store, "a.example")
    assert ask(store, reception, "name", "negative") == [("Velmora Fell Boot", 1)]
    store.delete(CatalogueProduct, [])
    name_products(store)
    assert store.first(Mention).product is None
