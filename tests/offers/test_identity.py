"""Which product and which offer an observation continues."""

from dataclasses import replace

import pytest

from leadscrawl.offers.moves import note_move
from leadscrawl.records.facts import Capture
from leadscrawl.records.offers import Change, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Observation, Offer
from leadscrawl.records.state import Site
from leadscrawl.reports.health import site_health
from leadscrawl.store.query import Is
from tests.offers.shops import DOWN, GONE, Shop


@pytest.fixture
def shop(store):
    made = Shop(store)
    for path, page in made.each().items():
        made.pages[path] = page | {"sku": f"S-{path}", "image": f"/img/{path}.jpg"}
    return made


def told(shop):
    changes = shop.store.scan(Change, order=["time", "change"])
    return [(c.change, c.variant or c.seller or c.url.rpartition("/")[2]) for c in changes]


def sizes(*prices, out=""):
    return [
        {
            "variant": size,
            "price": price,
            "availability": "OutOfStock" if size in out else "InStock",
        }
        for size, price in prices
    ]


@pytest.mark.usefixtures("of_any_size")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (None, {"name": "Another name"}),
        (None, {"sku": "renumbered"}),
        ("redirects", {"name": "Howe & Co Thing p0", "image": "new.jpg"}),
        ("redirects", {"name": "Howe & Co Thing p0", "sku": None}),
        (GONE, {"name": "Another name", "image": "new.jpg"}),
        (GONE, {"sku": None, "image": "new.jpg"}),
    ],
)
def test_history_survives_a_new_name_code_or_address(shop, old, new):
    shop.crawl(0)
    page = shop.pages["p0"] | new | {"price": "90"}
    moved = {"p0": page | {"to": "q0"}} if old == "redirects" else {"p0": old, "q0": page}
    for number in (1, 2):
        shop.crawl(number, moved if old else {"p0": page})
    assert told(shop) == [("price_changed", "q0" if old else "p0")]


@pytest.mark.parametrize(
    "new",
    [
        {"name": "Titanium Spork", "sku": "S-77", "image": "77.jpg"},
        {"name": "Thing p0 Pro", "sku": "S-77"},
        {"name": "Thing p0 Pro", "sku": "S-77", "to": "pro"},
    ],
)
def test_a_reused_address_or_a_redirect_to_a_sibling_is_another_product(shop, new):
    shop.crawl(0)
    for number in (1, 2):
        shop.crawl(number, {"p0": shop.pages["p0"] | new | {"price": "60"}})
    assert [kind for kind, _ in told(shop)] == ["appeared", "disappeared"]


def test_two_that_looked_alike_are_parted_and_no_observation_changes(shop):
    for colour in ("red", "green"):
        shop.add(colour, name="Mug", image="soon.jpg")
    shop.crawl(0)
    before = list(shop.store.scan(Observation, order=["id"]))
    assert (len(before), shop.store.count(Offer)) == (12, 11)
    shop.pages["green"]["price"] = "80"
    for number, today in enumerate(({}, {"red": DOWN}, {}), start=1):
        shop.crawl(number, today)
    assert (told(shop), shop.store.count(ListedProduct)) == ([], 12)
    assert all(shop.store.get(Observation, each.id) == each for each in before)


def test_each_size_has_its_own_events_whichever_is_selected(shop):
    shop.pages["p0"]["offers"] = sizes(("S", "40"), ("M", "50"), ("L", "60"))
    shop.crawl(0)
    shop.pages["p0"]["offers"] = sizes(("M", "50"), ("S", "40"), ("L", "45"), out="S")
    run = shop.crawl(1)
    assert told(shop) == [("price_changed", "L"), ("sold_out", "S")]
    listed = shop.store.get(ListedProduct, shop.product("p0"))
    assert (listed.price, listed.variants) == (50, 3)
    assert shop.store.count(Offer, [Is("run", run.id), Is("main", True)]) == 10


def test_sellers_come_and_go_without_a_price_change(shop):
    shop.crawl(0)
    shop.crawl(1, {"p0": shop.pages["p0"] | {"offers": [{"seller": "Kit", "price": "70"}, {}]}})
    for number in (2, 3):
        shop.crawl(number)
    assert told(shop) == [("appeared", "Kit"), ("disappeared", "Kit")]


@pytest.mark.parametrize("first", [0, 1])
def test_variants_that_become_readable_or_unreadable_are_no_event(shop, first):
    with_sizes = shop.pages["p0"] | {"offers": sizes(("M", "110"), ("S", "100"))}
    for number in range(4):
        shop.crawl(number, {"p0": with_sizes} if (number > 0) != first else {})
    assert told(shop) == []
    assert shop.store.count(CurrentOffer, [Is("product", shop.product("p0"))]) == 2


def test_the_pages_of_a_products_variants_are_one_product(shop):
    coded = [size | {"sku": size["variant"]} for size in sizes(("S", "40"), ("M", "50"))]
    shop.pages["p0"]["offers"] = coded
    shop.pages["p0?size=m"] = shop.pages["p0"] | {"offers": coded[::-1]}
    shop.crawl(0)
    coded[1]["price"] = "45"
    shop.crawl(1)
    assert (told(shop), shop.store.count(ListedProduct)) == ([("price_changed", "M")], 10)


@pytest.mark.parametrize(("host", "changes"), [("new.example", 1), ("shop.fr", 0)])
def test_a_move_to_another_host_keeps_the_history_but_another_country_does_not(shop, host, changes):
    shop.crawl(0)
    first = Site(id=shop.site, start_url="https://shop.example/", country="DE")
    shop.store.put([first, replace(first, id=host, country=None)])
    note_move(shop.store, Capture(url=f"https://{host}/", requested_url=first.start_url))
    shop.site, shop.pages["p0"]["price"] = host, "90"
    shop.crawl(1)
    assert (len(told(shop)), len(site_health(shop.store))) == (changes, 2 - changes)


def tiles(shop, **prices):
    """Tiles for all products. Only the first three have their page fetched too."""
    listed = {
        f"tile-{path}": {**page, "source": "list", "url": path, "sku": None}
        | ({"price": prices[path]} if path in prices else {})
        for path, page in shop.each().items()
    }
    return {"today": listed, "only": ["p0", "p1", "p2", *listed]}


def test_a_tile_refreshes_a_price_but_only_the_page_changes_it(shop):
    shop.crawl(0)
    shop.crawl(1, **tiles(shop, p5="80"))
    assert told(shop) == []
    assert shop.store.count(Offer, [Is("source", "list"), Is("doubt", None)]) == 6
    shop.pages["p5"]["price"] = "80"
    shop.crawl(2)
    assert shop.changes() == [(1, "price_changed", "p5")]


def test_tiles_that_contradict_the_sampled_pages_give_nothing(shop):
    shop.crawl(0, **tiles(shop, p0="83"))
    assert shop.store.count(ListedProduct) == 3
