"""Odd days give no event, real changes are told, and nothing true is lost by being held."""

from datetime import timedelta
from decimal import Decimal

import pytest

from leadscrawl.offers.holds import open_holds
from leadscrawl.offers.update import decide_holds, update_changes
from leadscrawl.records.offers import Change, CurrentOffer, Hold, ListedProduct, PriceRange
from leadscrawl.records.readings import Observation, Offer
from leadscrawl.store.query import Is
from tests.offers.shops import GONE, Shop, day

SIZE = 10


@pytest.fixture
def shop(store):
    made = Shop(store, size=SIZE)
    for number in range(SIZE):
        made.pages[f"p{number}"] |= {"price": str(40.5 + 7 * number), "tax": "included"}
    made.crawl(0, number_of_crawl=1)
    return made


def times(shop, factor, **fields):
    return {
        path: page | {"price": f"{float(page['price']) * factor:.2f}", **fields}
        for path, page in shop.each().items()
    }


def abroad(shop, country):
    return {
        path: page | {"to": f"int/{path}", "country": country, "sku": path}
        for path, page in times(shop, 1.1).items()
    }


ODD_DAYS = {
    "currency": lambda shop: times(shop, 1.27, currency="USD"),
    "tax": lambda shop: times(shop, 1 / 1.25, tax="excluded"),
    "scale": lambda shop: times(shop, 1 / 1.19),
    "converted": lambda shop: times(shop, 1.372),
    "placeholder": lambda shop: shop.each(price="99"),
    "older_copy": lambda shop: times(shop, 1.1, age=4 * 86_400),
    "other_country": lambda shop: abroad(shop, "FR"),
    "redirect": lambda shop: abroad(shop, "DE"),
    "sold_out": lambda shop: shop.each(availability="OutOfStock"),
    "vanished": lambda shop: dict.fromkeys(shop.each(), GONE),
    "decimal": lambda shop: {"p3": shop.pages["p3"] | {"price": "6150"}},
}


@pytest.mark.parametrize("check", ODD_DAYS)
def test_two_odd_days_are_held_and_only_the_real_cut_is_told(shop, check):
    for number in (1, 2):
        shop.crawl(number, ODD_DAYS[check](shop))
    assert {hold.cause for hold in open_holds(shop.store)} == {check}
    shop.pages["p0"]["price"] = "30"
    shop.crawl(3)
    assert (shop.changes(), open_holds(shop.store)) == ([(3, "price_changed", "p0")], [])
    assert shop.store.count(ListedProduct, [Is("gone", False)]) == SIZE


def test_a_doubted_price_is_kept_and_marked_but_is_no_lowest(shop):
    run = shop.crawl(1, times(shop, 0.01))
    offers = list(shop.store.scan(Offer, [Is("run", run.id)]))
    assert {(offer.price, offer.doubt) for offer in offers} == {(None, "scale")}
    assert min(offer.doubted_price for offer in offers) == Decimal("0.41")
    assert shop.store.count(Observation, [Is("run", run.id), Is("price", None)]) == 0
    assert {each.lowest for each in shop.store.scan(PriceRange)} == {Decimal("40.5")}
    listed = shop.store.get(ListedProduct, shop.product("p0"))
    assert (listed.price, listed.price_seen_at, listed.doubt) == (Decimal("40.5"), day(0), "scale")


@pytest.mark.parametrize(
    "sale",
    [
        lambda price: {"price": f"{price * 0.8:.2f}"},
        lambda price: {"price": f"{price * 0.83:.2f}"},
        lambda price: {"price": f"{int(price * 0.75)}.99"},
        lambda price: {"price": f"{price - 2:.2f}"},
        lambda price: {"price": f"{price / 1.19:.2f}", "regular_price": str(price)},
        lambda price: {"price": f"{price * 0.1:.2f}", "regular_price": str(price)},
    ],
)
def test_a_real_sale_and_its_end_are_told_on_their_days(shop, sale):
    shop.crawl(1, {path: page | sale(float(page["price"])) for path, page in shop.each().items()})
    assert len(shop.changes()) == SIZE
    shop.crawl(2)
    assert (len(shop.changes()), shop.store.count(Hold)) == (2 * SIZE, 0)


@pytest.mark.parametrize(
    ("today", "events"),
    [
        (lambda shop: times(shop, 1.073), SIZE),
        (lambda shop: {"p1": shop.pages["p1"] | {"price": "5"}}, 1),
    ],
)
def test_the_next_crawl_confirms_a_held_change_with_its_own_time(shop, today, events):
    first = shop.crawl(1, today(shop))
    shop.crawl(1.001, today(shop))
    assert shop.changes() == []
    shop.crawl(2, today(shop))
    assert [(when, kind) for when, kind, _ in shop.changes()] == [(1, "price_changed")] * events
    assert shop.store.count(Offer, [Is("price", None)]) == 0
    assert shop.store.first(PriceRange, [Is("run", first.id)]).offers == SIZE
    assert [hold.state for hold in shop.store.scan(Hold)] == ["confirmed"]


def test_a_new_currency_becomes_the_basis_and_loses_no_cut(shop):
    shop.pages |= times(shop, 1.27, currency="USD")
    for number in range(1, 9):
        shop.pages["p2"]["price"] = "50" if number >= 3 else shop.pages["p2"]["price"]
        shop.crawl(number)
    assert (shop.changes(), open_holds(shop.store)) == ([(3, "price_changed", "p2")], [])


def test_a_dismissed_claim_is_never_confirmed_until_that_is_undone(shop):
    shop.pages |= times(shop, 1.073)
    shop.crawl(1)
    shop.release("dismissed")
    shop.crawl(2)
    assert (shop.changes(), open_holds(shop.store)) == ([], [])
    assert decide_holds(shop.store, list(shop.store.scan(Hold)), "open") == SIZE


@pytest.mark.parametrize("loss", [{"availability": "OutOfStock"}, None])
def test_a_shop_that_empties_by_degrees_is_held(shop, loss):
    for number in range(1, 5):
        paths = [f"p{n}" for n in range(2 * number)]
        shop.crawl(number, {path: shop.pages[path] | loss if loss else GONE for path in paths})
    assert len(shop.changes()) <= 4
    assert {hold.cause for hold in open_holds(shop.store)} == {"sold_out" if loss else "vanished"}


def test_a_real_mass_delisting_is_told_after_a_week(shop):
    for number in range(1, 9):
        shop.crawl(number, {f"p{n}": GONE for n in range(6)})
    assert shop.changes() == [(8, "disappeared", f"p{n}") for n in range(6)]


def test_two_looks_a_minute_apart_are_one(shop):
    shop.crawl(1, {"p0": GONE})
    shop.crawl(1.001, {"p0": GONE})
    assert shop.changes() == []


def test_markup_that_contradicts_the_pages_is_no_fallback(shop):
    net = {p: page | {"stated_price": "1"} for p, page in shop.each().items()}
    shop.crawl(1, net)
    for number in (2, 3):
        shop.crawl(number, net | {"p0": net["p0"] | {"price": "33.75", "only_stated": True}})
    assert (shop.changes(), [hold.cause for hold in open_holds(shop.store)]) == ([], ["markup"])


@pytest.mark.parametrize("odd", [lambda s: times(s, 1.27, currency="USD"), lambda s: times(s, 100)])
def test_a_product_that_is_new_on_an_odd_day_appears_and_does_not_change(shop, odd):
    shop.add("new", price="77")
    shop.crawl(1, odd(shop))
    shop.crawl(2)
    assert [kind for _, kind, _ in shop.changes()] == ["appeared"]


@pytest.mark.parametrize("wrong_day", [400, -400])
def test_a_jump_of_our_clock_reorders_nothing(shop, wrong_day):
    shop.crawl(1, number_of_crawl=2)
    shop.pages["p0"]["price"] = "35"
    shop.crawl(wrong_day, number_of_crawl=3)
    shop.pages["p0"]["price"] = "30"
    shop.crawl(3, number_of_crawl=4)
    changes = list(shop.store.scan(Change, order=["time"]))
    assert [(c.old_price, c.price) for c in changes] == [(40.5, 35), (35, 30)]
    assert all(day(0) <= offer.fetched_at <= day(3) for offer in shop.store.scan(Offer))
    assert [hold.cause for hold in shop.store.scan(Hold)] == ["clock"]
    assert update_changes(shop.store, shop.site, rebuild=True) == 0


def test_a_price_is_stale_after_three_of_its_sites_intervals(shop):
    assert shop.store.get(CurrentOffer, shop.product("p0")).stale_at == day(3)
    shop.crawl(7)
    assert shop.store.get(CurrentOffer, shop.product("p0")).stale_at == day(7) + timedelta(weeks=3)


def test_net_prices_are_held_though_a_sale_begins_with_them(shop):
    sale = {
        p: page | {"price": f"{int(float(page['price']) * 0.85)}.99"}
        for p, page in shop.each().items()
    }
    net = {p: page | {"price": f"{float(page['price']) / 1.2:.2f}"} for p, page in sale.items()}
    for number, today in enumerate((net, net, sale), 1):
        shop.crawl(number, today)
    told = {(c.time, str(c.price)) for c in shop.store.scan(Change)}
    assert told == {(day(3), page["price"]) for page in sale.values()}


def test_a_notice_in_each_products_place_is_no_product(shop):
    shop.crawl(1, shop.each(name="Back soon", price=None, availability=None))
    shop.crawl(2)
    shop.crawl(3)
    assert (shop.changes(), shop.store.count(ListedProduct)) == ([], SIZE)
