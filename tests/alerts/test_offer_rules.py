"""Alerts about products with sizes and sellers."""

from dataclasses import replace
from decimal import Decimal

import pytest

from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.matching.catalogue import import_catalogue
from leadscrawl.matching.catalogue_file import read_catalogue
from leadscrawl.matching.update import update_matches
from leadscrawl.records.alerts import PendingAlertCheck
from leadscrawl.records.catalogue import Position
from leadscrawl.records.facts import Run
from tests.command_line import leadscrawl
from tests.reports.records import change, day, with_offers

GTIN = "2000473000012"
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


def with_catalogue(store, prices):
    """My Boot is theirs by its GTIN. Their Cap is not mine."""
    records = with_offers("boot", "Boot", prices, gtin=GTIN)
    store.put([*records, *with_offers("cap", "Cap", {(None, None): {2: "5"}})])
    update_matches(store, "a.example")
    text = f"name,gtin,RRP,currency\nBoot,{GTIN},100,EUR\n"
    import_catalogue(store, read_catalogue("mine.csv", text.encode(), CompareSettings()))


@pytest.mark.parametrize("type_", ["price_drop", "change"])
def test_a_rule_can_be_limited_to_the_catalogue(store, type_):
    with_catalogue(store, {("S", None): {2: "70"}})
    changes = [cut("S", 70), cut(None, 5, product="cap")]
    alerts = told(store, {"type": type_, "catalogue": True}, changes)
    assert [alert.product for alert in alerts] == ["boot"]
    assert [alert.product for alert in told(store, {"type": type_}, changes)] == ["cap"]


def test_each_seller_undercuts_once_and_never_with_a_doubted_or_sold_out_size(store):
    prices = {(size, None): {2: "80", 3: "80"} for size in SIZES}
    prices |= {("50", None): {2: "1?"}, ("51", None): {2: "10-"}, ("20", "Cellar"): {2: "75"}}
    with_catalogue(store, prices)
    assert sorted(alert.title for alert in told(store, {"type": "below_reference"})) == [
        "Boot (20) is 25.0% below reference at a.example, sold by Cellar",
        "Boot is 20.0% below reference in 30 variants at a.example",
    ]
    assert told(store, {"type": "below_reference"}, number=3) == []
    (stored,) = store.scan(Position)
    assert (stored.key, stored.shops_listing) == (GTIN, 1)


def test_a_price_that_went_stale_before_it_was_checked_is_no_undercut(store):
    with_catalogue(store, {(None, None): {2: "80"}})
    store.put([Run(id="later", site="b.example", started_at=day(9), finished_at=day(9, 1))])
    assert told(store, {"type": "below_reference"}) == []
