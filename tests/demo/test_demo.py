"""The demo's eight days, really crawled, yield exactly what its script says and nothing else."""

from collections import Counter

import pytest

from leadscrawl.config.project import load_config
from leadscrawl.decisions.keywords import watch
from leadscrawl.demo.history import PROJECT, clear, crawl_days, first_day
from leadscrawl.demo.server import DemoWeb
from leadscrawl.demo.shops import SHOPS
from leadscrawl.errors import InputError
from leadscrawl.ingest.replay import replay_all
from leadscrawl.records.alerts import Alert
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Offer
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from leadscrawl.store.query import Is
from tests.command_line import leadscrawl


@pytest.fixture(scope="module")
def demo(tmp_path_factory, chromium):
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    with open_store(path) as store, DemoWeb(first_day()) as web:
        days = list(crawl_days(web, store, str(path)))
        yield store, {run.id: day for day, runs in enumerate(days) for run in runs}


def short(site):
    return site.partition(".")[0]


def test_every_stored_price_is_the_true_one_and_no_day_is_missing(demo):
    store, day_of = demo
    stored = {
        (short(o.site), day_of[o.run], o.name): (str(o.price or o.doubted_price), o.currency)
        for o in store.scan(Offer, [Is("main", True)])
    }
    true = {
        (shop.name, day, item.name): (item.amount, shop.currency)
        for shop in SHOPS
        for day in range(8)
        for item in shop.items(day)
    }
    assert stored.items() <= true.items()
    assert len(stored) == store.count(Offer, [Is("main", True)])
    doubted = {(short(o.site), day_of[o.run]) for o in store.scan(Offer) if o.price is None}
    assert doubted == {("almfreund", 1)}
    unseen = {(shop, day) for shop, day, _ in true.keys() - stored.keys()}
    not_crawled = {("pasfleuri", day) for day in (1, 3, 5, 6)}
    assert unseen == {("gipfelkorb", 2), ("almfreund", 3), ("lauflager", 4), *not_crawled}
    assert store.count(Snapshot, [Is("status", 304)]) > store.count(Snapshot, [Is("status", 200)])


def test_exactly_the_true_changes(demo):
    store, day_of = demo
    lines = [change for change in store.scan(Change) if change.offers]
    assert sorted((day_of[c.run], short(c.site), c.change, c.name) for c in lines) == [
        (1, "gipfelkorb", "sold_out", "Velmora Squall Jacke"),
        (1, "tarnside", "price_changed", "Oskarn Drift Jacket"),
        (2, "lauflager", "appeared", "Velmora Squall Jacke"),
        (2, "pasfleuri", "price_changed", "Velmora Ridge 3 Chaussure de trail"),
        (3, "gipfelkorb", "restocked", "Velmora Squall Jacke"),
        (3, "tarnside", "appeared", "Velmora Ridge Winter Trail Shoe"),
        (3, "tarnside", "disappeared", "Brumby Peak Wick Jacket"),
        (4, "almfreund", "sold_out", "Velmora Ridge 3 Trailschuh"),
        (4, "tarnside", "price_changed", "Velmora Tern 18 Backpack"),
        (5, "lauflager", "price_changed", "Oskarn Haul 45 Rucksack"),
        (5, "lauflager", "price_changed", "Velmora Squall Jacke"),
        (6, "almfreund", "price_changed", "Velmora Ridge 2 Trailschuh"),
        (6, "gipfelkorb", "price_changed", "Velmora Ridge 2 Trailschuh"),
        (6, "lauflager", "price_changed", "Velmora Ridge 2 Trailschuh"),
        (7, "tarnside", "reappeared", "Brumby Peak Wick Jacket"),
    ]
    assert sorted(
        (day_of[c.run], c.seller or c.variant, c.offers) for c in lines if c.seller or c.variant
    ) == [(2, "Kraxelkiste", 1), (4, "44", 1), (5, "Kraxelkiste", 1), (6, "40", 6)]


def test_exactly_the_true_alerts(demo):
    store, _ = demo
    alerts = list(store.scan(Alert))
    assert Counter(alert.rule for alert in alerts) == {
        "price war": 1,
        "talk of the town": 1,
        "talk after a cut": 1,
        "price rise": 1,
        "back in stock": 1,
        "undercut": 4,
        "poor health": 3,
    }
    assert {short(a.site) for a in alerts if a.rule == "poor health"} == {"gipfelkorb", "almfreund"}


def test_each_site_is_known_for_what_it_is(demo):
    store, _ = demo
    assert {
        short(s.id): (s.category, s.country, bool(s.needs_browser)) for s in store.scan(Site)
    } == {
        "tarnside": ("shop", "GB", False),
        "gipfelkorb": ("shop", "DE", False),
        "almfreund": ("shop", "DE", False),
        "lauflager": ("shop", "DE", False),
        "pasfleuri": ("shop", "FR", True),
        "fellwire": ("news", "GB", False),
        "soggysocks": ("blog", "GB", False),
        "wegrand": ("blog", "DE", False),
    }


def test_the_reports_answer_from_it(demo):
    store, _ = demo

    def report(*arguments):
        return leadscrawl("report", *arguments, "--store", store.path, "--format", "jsonl").lines

    voice = {row["keyword"]: row for row in report("voice", "--part", "comment")}
    assert voice["Velmora"]["sentiment"] > 0 > voice["Oskarn"]["sentiment"]
    assert voice["Oskarn"]["mentions"] == 2  # in eight crawls
    mine = {row["key"]: row for row in report("position")}
    assert (mine["VM-RID2"]["price"], mine["VM-RID2"]["shops_below"]) == ("97.50", 3)
    assert (mine["VM-SQU"]["price"], mine["VM-SQU"]["seller"]) == ("169.00", "Kraxelkiste")
    assert mine["VM-TRN30"]["shops_listing"] == 0
    sources = {
        short(row["source"]) for row in report("paths", "Ridge 2", "--by", "site", "--depth", 1)
    }
    assert {"fellwire", "soggysocks", "wegrand"} <= sources


def test_replaying_it_gives_the_same_changes_and_announces_nothing(demo):
    store, _ = demo
    before = [list(store.scan(kind, order=["id"])) for kind in (Change, Alert)]
    watch(store, ["Brumby Peak"])
    assert replay_all(store, load_config(PROJECT)) == store.count(Snapshot)
    assert store.count(Mention, [Is("keyword", "Brumby Peak")]) > 0
    assert [list(store.scan(kind, order=["id"])) for kind in (Change, Alert)] == before


def test_the_demo_never_empties_a_real_store(store):
    store.put([Site(id="shop.example", start_url="https://shop.example/")])
    with pytest.raises(InputError, match=r"holds shop\.example"):
        clear(store)
    assert store.count(Site) == 1
