"""A small store with something for every view. Day 8 is today."""

from datetime import UTC, datetime
from decimal import Decimal as D

from leadscrawl.decisions.keywords import watch
from leadscrawl.ingest.snapshots import keep
from leadscrawl.records.alerts import Alert
from leadscrawl.records.base import columns
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.records.facts import Capture, Run
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.ranks import Rank
from leadscrawl.records.state import Site
from leadscrawl.store.query import Is
from tests.matching.listings import own
from tests.reports.records import change, day, link, mention, page, product

REVIEW, RANT = "https://news.example/review", "https://blog.example/rant"
SUEDE, PALERMO = "https://a.example/suede", "https://a.example/palermo"
CATALOGUE = f"""name,RRP EUR,part,url
Adidas Samba,100,Shoes,https://a.example/samba
Puma Suede,80,Shoes,{SUEDE} https://b.example/rival https://c.example/uk
Puma Mostro,120,Shoes,
"""


def seconds_to_today():
    return str((day(8, 12) - datetime.now(UTC)).total_seconds())


def fill(store):
    """Returns a value for each kind of name in a route."""
    watch(store, ["Puma", "Adidas"])
    store.put([*_sites(), *_products(), *_press()])
    store.put(map(_current, list(store.scan(ListedProduct))))
    capture = Capture(url=SUEDE, body=b"<html><body><h1>Puma Suede</h1>", fetched_at=day(8))
    snapshot, _ = keep(store, capture, "a.example", "run")
    return {"sites": "a.example", "products": "suede", "evidence": snapshot.id}


def add_catalogue(store):
    """Returns a value for the name in the route of a catalogue's product."""
    own(store, CATALOGUE)
    return {"catalogue": store.first(CatalogueProduct, [Is("name", "Puma Suede")]).id}


def _sites():
    known = {"a": ("shop", "DE"), "b": ("shop", "DE"), "c": ("shop", "GB")}
    known |= {"news": ("news", "GB"), "blog": ("blog", "DE")}
    for name, (category, country) in known.items():
        site = f"{name}.example"
        yield Site(id=site, start_url=f"https://{site}/", category=category, country=country)
        yield Rank(id=site, day=day(8), site=site, rank=0.2)
        for number in (1, 2, 7, 8):
            walled = (name, number) == ("b", 8)
            found = {"products" if category == "shop" else "articles": 5, "pages": 9}
            yield Run(
                id=f"{site}{number}",
                site=site,
                started_at=day(number, 8),
                outcome="finished",
                price_rate=1.0,
                **({"blocked": 9} if walled else found),
            )


def _products():
    suede = product("suede", "Puma Suede", {1: "80", 2: "80", 7: "60", 8: "60"})
    suede[2].availability = "OutOfStock"
    yield from suede
    yield from product(
        "rival", "Puma Suede Classic", {1: "75", 7: "90"}, "b.example", match="suede"
    )
    yield from product(
        "uk", "Puma Suede", {1: "70", 8: "70"}, "c.example", "GBP", "GB", match="suede"
    )
    yield from product("samba", "Adidas Samba", {1: "100", 2: "110", 8: "110"})
    yield from product("palermo", "Puma Palermo", {7: "95", 8: "95"})
    yield from product("old", "Puma Clyde", {1: "50"}, gone=True)
    yield _moved("suede", "Puma Suede", 7, "80", "60", -25.0)
    yield _moved("rival", "Puma Suede Classic", 7, "75", "90", 20.0, "b.example")
    yield _moved("samba", "Adidas Samba", 2, "100", "110", 10.0)
    yield change("palermo", "appeared", 7, name="Puma Palermo", country="DE")
    yield change("old", "disappeared", 2, name="Puma Clyde", country="DE")
    yield Alert(id="1", rule="cuts", time=day(7), title="Puma Suede was cut", product="suede")


def _current(listed):
    shared = columns(CurrentOffer).keys() & columns(ListedProduct).keys()
    return CurrentOffer(product=listed.id, **{name: getattr(listed, name) for name in shared})


def _moved(id, name, number, old, new, percent, site="a.example"):
    prices = {"old_price": D(old), "price": D(new), "currency": "EUR", "percent": percent}
    return change(id, "price_changed", number, site, name=name, country="DE", **prices)


def _press():
    yield page(REVIEW, "Tested", "The Puma Suede is light.", 7, kind="article", published=day(2))
    yield page(RANT, "Never again", "My Puma shoes leak.", 8, kind="article")
    yield mention(REVIEW, "Puma", 2, 0.8, snippet="The Puma Suede is light.", descriptors=["light"])
    yield mention(REVIEW, "Puma", 3, 0.4, "comment", snippet="Puma fits.", descriptors=["light"])
    yield mention(REVIEW, "Adidas", 2, 0.5, snippet="Adidas is as good.")
    yield mention(RANT, "Puma", 8, -0.6, snippet="My Puma shoes leak.", descriptors=["leaky"])
    yield mention(SUEDE, "Puma", 1, None, "product_name", snippet="Puma Suede")
    yield link(REVIEW, SUEDE, anchor="the Suede", category="news")
    yield link(RANT, REVIEW, anchor="they liked it", category="blog")
