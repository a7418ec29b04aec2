from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl.offers.holds import open_holds
from leadscrawl.offers.update import update_changes
from leadscrawl.records.alerts import PendingAlertCheck
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.offers import Change, CurrentOffer, Hold, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from tests.offers.shops import BLOCKED, DOWN, GONE, Shop, day

pytestmark = pytest.mark.usefixtures("of_any_size")


@pytest.fixture
def shop(store):
    made = Shop(store)
    made.crawl(0)
    return made


def derived(store):
    return [
        list(store.scan(kind, order=["id"]))
        for kind in (Change, ListedProduct, CurrentOffer, Offer, Hold)
    ]


def test_a_scripted_history_gives_exactly_the_true_changes(shop):
    shop.pages["p0"]["price"] = "75"
    shop.crawl(1)
    shop.crawl(2, shop.everywhere(BLOCKED))
    shop.pages["p1"] = GONE
    shop.pages["p2"]["availability"] = "OutOfStock"
    shop.crawl(3)
    shop.crawl(4, shop.everywhere(DOWN))
    shop.crawl(5, only=["", "p3"])
    shop.add("moved", product="p4", price="110")
    shop.pages["p4"] = GONE
    shop.add("new")
    shop.crawl(6)
    shop.crawl(7)
    shop.add("p1")
    shop.add("p2")
    shop.crawl(8)

    assert shop.changes() == [
        (1, "price_changed", "p0"),
        (3, "sold_out", "p2"),
        (6, "appeared", "new"),
        (6, "disappeared", "p1"),
        (6, "price_changed", "moved"),
        (8, "reappeared", "p1"),
        (8, "restocked", "p2"),
    ]
    cut = shop.store.first(Change, order=["time"])
    assert (cut.old_price, cut.price, cut.percent) == (Decimal(100), Decimal(75), -25)
    assert shop.store.get(ListedProduct, shop.product("p4")).first_seen == day(0)


@pytest.mark.parametrize(
    ("answer", "disappears"),
    [
        (GONE, True),
        ({"status": 410, "kind": None}, True),
        ({"kind": "gone"}, True),
        ({"kind": "category", "to": "all"}, True),
        ({"kind": "other", "to": ""}, True),
        ({"kind": "other", "to": "login"}, False),
        ({"kind": "blocked", "to": ""}, False),
        ({"status": 404, "kind": "blocked"}, False),
        ({"kind": "other"}, False),
        ({"status": 0, "kind": None}, False),
        (BLOCKED, False),
        (DOWN, False),
    ],
)
def test_only_proof_makes_a_product_disappear(shop, answer, disappears):
    for number in (1, 2, 3):
        shop.crawl(number, {"p0": answer})
    assert shop.changes() == ([(2, "disappeared", "p0")] if disappears else [])


def test_a_redirect_that_was_not_followed_is_judged_by_its_target(shop):
    for number in (1, 2):
        run = shop.crawl(number, {"p0": {"status": 301, "kind": None}}, digest=False)
        snapshot = Snapshot(
            id=record_id(run.id, "p0"),
            site=shop.site,
            url="https://shop.example/p0",
            run=run.id,
            fetched_at=day(number),
            status=301,
            headers={"location": "/all"},
        )
        shop.store.put([snapshot])
    update_changes(shop.store, shop.site)
    assert shop.changes() == [(2, "disappeared", "p0")]


def test_misses_with_a_sighting_between_do_not_add_up(shop):
    shop.crawl(1, {"p0": GONE})
    shop.crawl(2)
    shop.crawl(3, {"p0": GONE})
    assert shop.changes() == []


def test_a_product_may_live_on_at_an_address_that_failed(shop):
    shop.crawl(1, {"p0": {"kind": "other"}, "twin": shop.pages["p0"]})
    for number in (2, 3):
        shop.crawl(number, {"p0": DOWN, "twin": GONE})
    assert shop.changes() == []


@pytest.mark.parametrize("price", [None, "0"])
def test_a_missing_value_is_no_change_and_hides_none(shop, price):
    shop.crawl(1, shop.each(price=price, availability=None, currency=None))
    shop.pages["p0"]["price"] = "90"
    shop.crawl(2)
    assert shop.changes() == [(2, "price_changed", "p0")]


@pytest.mark.parametrize(
    "first",
    [
        {"only": ["", "p0", "p1"]},
        {"only": [""], "today": {"": BLOCKED}, "outcome": "finished"},
        {"only": ["", "all", "p0"], "today": {"all": DOWN}, "outcome": "finished"},
        {"only": ["", "p0", "p1"], "outcome": "finished", "source": "import"},
        {"today": {"p3": DOWN, "p4": BLOCKED}},
        {"today": {"p3": {"kind": "other"}}},
    ],
)
def test_what_an_earlier_crawl_could_not_see_did_not_appear(store, first):
    shop = Shop(store)
    shop.crawl(0, **first)
    shop.crawl(1)
    shop.add("new")
    shop.crawl(2)
    assert shop.changes() == [(2, "appeared", "new")]


def test_a_page_that_always_fails_hides_no_arrival(store):
    shop = Shop(store)
    shop.pages["broken"] = DOWN
    shop.crawl(0)
    shop.add("new")
    shop.crawl(1, {"new": DOWN})
    shop.crawl(2)
    assert shop.changes() == [(2, "appeared", "new")]


def vanish(shop, *days):
    for number in days:
        shop.crawl(number, {f"p{n}": GONE for n in range(6)})


def test_a_mass_disappearance_is_held_until_the_site_recovers(shop):
    vanish(shop, 1, 2, 3)
    shop.crawl(4, shop.everywhere(BLOCKED))
    shop.crawl(5, only=["p8", "p9"])
    assert [(hold.cause, hold.products) for hold in open_holds(shop.store)] == [("vanished", 6)]
    assert shop.changes() == []

    shop.crawl(6, {"p0": GONE})
    assert open_holds(shop.store) == []
    assert shop.changes() == []  # the looks of the odd days prove nothing
    shop.crawl(7, {"p0": GONE})
    assert shop.changes() == [(7, "disappeared", "p0")]


@pytest.mark.parametrize("held_days", [(1,), (1, 2)])
def test_released_events_stay_released(shop, held_days):
    vanish(shop, *held_days)
    shop.release()
    vanish(shop, *range(len(held_days) + 1, 4))
    update_changes(shop.store, shop.site, rebuild=True)
    assert shop.changes() == [(2, "disappeared", f"p{n}") for n in range(6)]
    assert open_holds(shop.store) == []


def test_a_currency_flip_is_held_and_the_old_prices_are_kept(shop):
    shop.crawl(1, shop.each(currency="USD", price="120", availability="OutOfStock"))
    shop.crawl(2, shop.each(currency="USD", price="121"))
    assert [hold.cause for hold in open_holds(shop.store)] == ["currency"]
    shop.pages["p0"]["price"] = "80"
    shop.crawl(3)
    assert open_holds(shop.store) == []
    assert shop.changes() == [(3, "price_changed", "p0")]


def test_a_released_currency_is_the_new_base(shop):
    shop.pages |= shop.each(currency="USD", price="120")
    shop.crawl(1)
    shop.pages["p0"]["price"] = "60"
    shop.crawl(2)
    assert shop.release() == 1
    assert shop.store.first(Change).percent == -50


def test_one_product_in_another_currency_is_no_price_change(shop):
    shop.crawl(1, {"p0": shop.pages["p0"] | {"currency": "CZK", "price": "2500"}})
    shop.crawl(2)
    assert (shop.changes(), open_holds(shop.store)) == ([], [])


@pytest.mark.parametrize("released", [True, False])
def test_a_flood_of_new_products_is_held_for_a_week(shop, released):
    for number in range(25):
        shop.add(f"new{number}")
    shop.crawl(1)
    assert [hold.cause for hold in open_holds(shop.store)] == ["flood"]
    if released:
        shop.release()
    shop.crawl(8)
    assert (len(shop.changes()), open_holds(shop.store)) == (25 if released else 0, [])


def test_older_history_is_woven_in_and_is_no_news(shop):
    shop.store.delete(PendingAlertCheck, [])
    shop.crawl(-5, {"p0": shop.pages["p0"] | {"price": "120"}}, source="import")
    assert shop.changes() == [(0, "price_changed", "p0")]
    assert shop.store.count(PendingAlertCheck) == 0


def test_a_running_crawl_waits_and_a_resumed_one_is_read_again(shop):
    shop.pages["p5"]["price"] = "50"
    shop.crawl(1, outcome="running")
    shop.crawl(1, only=["p0"], outcome="interrupted")
    shop.crawl(1)
    assert shop.changes() == [(1, "price_changed", "p5")]


def test_a_run_that_a_replay_reads_differently_is_no_news(shop):
    shop.crawl(1)
    shop.store.delete(PendingAlertCheck, [])
    shop.crawl(1, shop.each(price="50") | {"all": BLOCKED}, digest=False)
    assert update_changes(shop.store, shop.site, rebuild=True) == 10
    assert shop.store.count(PendingAlertCheck) == 0


def test_a_rebuild_keeps_matches(shop):
    listed = replace(shop.store.get(ListedProduct, shop.product("p0")), match="group")
    shop.store.put([listed])
    update_changes(shop.store, shop.site, rebuild=True)
    assert shop.store.get(ListedProduct, listed.id) == listed


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("writes", range(0, 13, 3))
def test_a_crash_at_any_write_loses_nothing(shop, monkeypatch, writes, rebuild):
    shop.pages["p0"]["price"] = "50"
    for number in (1, 2, 3):
        shop.crawl(number, {"p1": GONE}, digest=False)
    allowed, put = iter(range(writes)), shop.store.put

    def dying(records, **more):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        put(records, **more)

    with monkeypatch.context() as patch:
        patch.setattr(shop.store, "put", dying)
        with pytest.raises(KeyboardInterrupt):
            update_changes(shop.store, shop.site, rebuild=rebuild)
    update_changes(shop.store, shop.site)
    assert shop.changes() == [(1, "price_changed", "p0"), (2, "disappeared", "p1")]
    assert sum(len(news.changes) for news in shop.store.scan(PendingAlertCheck)) == 2


ANSWERS = [GONE, BLOCKED, DOWN, {}, {"price": "80"}, {"price": None}, {"currency": "USD"}]


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from(ANSWERS), st.sets(st.integers(0, 7))), max_size=7))
def test_replaying_any_history_gives_the_same(tmp_path_factory, days):
    with open_store(tmp_path_factory.mktemp("replay") / "store.db") as store:
        shop = Shop(store, size=8)
        for number, (answer, affected) in enumerate(days):
            pages = {f"p{n}": answer for n in affected}
            shop.crawl(
                number, pages if "status" in answer else {p: shop.pages[p] | answer for p in pages}
            )
        live = derived(store)
        assert update_changes(store, shop.site, rebuild=True) == 0
        assert derived(store) == live
