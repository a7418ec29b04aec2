"""Alerts about products with sizes and sellers."""

from dataclasses import replace
from decimal import Decimal

from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.config.project import Config
from leadscrawl.records.alerts import PendingAlertCheck
from tests.command_line import leadscrawl
from tests.reports.records import change, day, with_offers

SIZES = [str(size) for size in range(20, 50)]


def cut(variant, price, seller=None, product="boot", site="a.example"):
    figures = {"old_price": Decimal(100), "price": Decimal(price), "percent": price - 100.0}
    offer = {"key": f"{product} {variant} {seller}", "variant": variant, "seller": seller}
    one = change(product, "price_changed", 2, site, name="Boot", currency="EUR", **figures, **offer)
    return replace(one, id=offer["key"])


def told(store, rule, changes=(), number=2, **settings):
    """The alerts after a.example's crawl of that day."""
    config = Config.model_validate({"alerts": {"rules": [{"name": "r", **rule}]}, **settings})
    span = {"start": day(number, 8), "end": day(number, 10), "run": f"a.example{number}"}
    ids = [one.id for one in changes]
    store.put([*changes, PendingAlertCheck(id="1", site="a.example", changes=ids, **span)])
    return check_rules(store, config)


def test_thirty_sizes_cut_together_are_one_alert_that_can_be_opened(store):
    (alert,) = told(store, {"type": "price_drop"}, [cut(size, 70) for size in SIZES])
    assert alert.title == "Boot went from 100.00 to 70.00 EUR (-30.0%) in 30 variants at a.example"
    assert "and 19 more" in alert.message
    listed = leadscrawl("alerts", "list", "--store", store.location).out
    shown = leadscrawl(
        "alerts", "show", listed.splitlines()[2].split()[0], "--store", store.location
    )
    assert [line.split()[1] for line in shown.out.splitlines()[-30:]] == SIZES


def test_only_the_sizes_that_meet_the_rule_are_told_and_each_seller_apart(store):
    changes = [cut("S", 95), cut("M", 70), cut("L", 60), cut("M", 50, "Kit Cellar")]
    alerts = told(store, {"type": "price_drop", "more_than": 20}, changes)
    assert sorted(alert.title for alert in alerts) == [
        "Boot (M) went from 100.00 to 50.00 EUR (-50.0%) at a.example, sold by Kit Cellar",
        "Boot was cut by up to 40.0% in 2 variants at a.example",
    ]


def test_a_wide_discount_counts_shops_and_follows_each_size(store):
    for id, site in (("boot", "a.example"), ("other", "b.example")):
        store.put(with_offers(id, "Boot", {(None, None): {1: "100"}}, site, match="m"))
    # Taken as one offer, the other shop's small cut would undo its steep one.
    store.put([cut("L", 60, None, "other", "b.example"), cut("S", 99, None, "other", "b.example")])
    changes = [cut(size, 70) for size in SIZES]
    assert told(store, {"type": "wide_discount", "shops": 3}, changes) == []
    (alert,) = told(store, {"type": "wide_discount", "shops": 2}, changes)
    assert alert.sites == ["a.example", "b.example"]
    assert "L from 100.00 to 60.00 EUR" in alert.message
