"""From snapshots to records, over several runs."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watch
from leadscrawl.errors import BusyError
from leadscrawl.extraction import reading
from leadscrawl.ingest.intake import Intake
from leadscrawl.ingest.replay import replay_all
from leadscrawl.records.facts import Body, Capture, Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, PriceRange
from leadscrawl.records.readings import Link, Offer, Page, Visit
from leadscrawl.records.state import ModelVersion
from leadscrawl.store import open_store
from leadscrawl.store.pruning import prune
from leadscrawl.store.query import Is, Not
from tests.demo_pages import CONFIG, edited, feed, on_day, shop_pages, take_in, true_prices


def prices(store, run):
    return {offer.url: str(offer.price) for offer in store.scan(Offer, [Is("run", run.id)])}


def from_pages(store, run):
    return store.count(Offer, [Is("run", run.id), Is("source", "page"), Is("main", True)])


def changes(store):
    return sorted((change.change, change.url.rpartition("/")[2]) for change in store.scan(Change))


def page_at(pages, ending):
    return next(page for page in pages if page.url.endswith(ending))


@pytest.mark.parametrize("shop", ["tarnside", "gipfelkorb", "almfreund", "lauflager"])
def test_the_first_run_gives_full_results(store, shop):
    run = take_in(store, shop_pages(shop))
    assert prices(store, run) == true_prices(shop)
    assert (run.model, run.price_rate, run.name_rate, run.fit) == (1, 1, 1, 1)
    assert {offer.category for offer in store.scan(Offer)} == {"shop"}
    assert changes(store) == []


def test_a_site_too_small_to_learn_is_still_read(store):
    run = take_in(store, shop_pages("tarnside")[-2:])
    assert (run.model, run.products, run.price_rate) == (None, 2, 1)


def test_a_large_site_is_learned_while_it_is_crawled(store):
    pages = shop_pages("tarnside")
    intake = Intake(store, Config(learning=LearningSettings(k=8)), pages[0].url)
    feed(intake, pages)
    assert store.count(ModelVersion) == 1
    assert prices(store, intake.finish("finished")) == true_prices("tarnside")


def test_an_unchanged_page_adds_an_observation_and_nothing_else(store):
    watch(store, ["Velmora"])
    pages = shop_pages("tarnside")
    take_in(store, pages)
    before = [list(store.scan(kind, order=["id"])) for kind in (Page, Mention, Link)]
    not_modified = [Capture(url=page.url, status=304) for page in pages]
    for day, again in enumerate([pages, not_modified], start=1):
        assert prices(store, take_in(store, again, day)) == true_prices("tarnside")
    assert all(before)
    assert [list(store.scan(kind, order=["id"])) for kind in (Page, Mention, Link)] == before
    assert store.count(Body) == len(pages)
    assert sum(each.offers for each in store.scan(PriceRange)) == store.count(Offer)


@pytest.mark.usefixtures("of_any_size")
def test_a_product_at_several_addresses_is_one_product_in_any_order(tmp_path):
    pages = shop_pages("gipfelkorb")
    pages += [replace(page, url=f"{page.url}&kategorie=7") for page in pages[-4:]]
    found = []
    for seed in (1, 2):
        with open_store(tmp_path / f"{seed}.db") as store:
            run = take_in(store, random.Random(seed).sample(pages, len(pages)))
            assert prices(store, run) == true_prices("gipfelkorb")
            found.append({offer.url: offer.product for offer in store.scan(Offer)})
    assert found[0] == found[1]


def test_a_canonical_that_unlike_pages_share_joins_nothing(store):
    pages = [
        edited(page, f'canonical" href="{page.url}"', 'canonical" href="/"')
        for page in shop_pages("tarnside")
    ]
    assert prices(store, take_in(store, pages)) == true_prices("tarnside")


@pytest.mark.parametrize("redirected", [True, False])
@pytest.mark.usefixtures("of_any_size")
def test_a_move_keeps_the_history_even_with_a_new_price(store, redirected):
    pages = shop_pages("gipfelkorb")
    take_in(store, pages)
    old = page_at(pages, "nr=1")
    moved = edited(old, "139,90", "129,90", url=old.url.replace("artikel.php?nr=1", "ridge"))
    moved = replace(moved, requested_url=old.url if redirected else None)
    take_in(store, [moved if page is old else page for page in pages], day=1)
    assert changes(store) == [("price_changed", "ridge")]


def test_a_redirect_to_the_successor_is_no_move(store):
    pages = shop_pages("gipfelkorb")
    old, successor = page_at(pages, "nr=1"), page_at(pages, "nr=2")
    others = [page for page in pages[5:] if page not in (old, successor)]  # no list shows it
    take_in(store, [*others, old])
    take_in(store, [*others, replace(successor, requested_url=old.url)], day=1)
    assert changes(store) == [("appeared", "artikel.php?nr=2")]


def test_a_page_that_cannot_be_read_costs_only_itself(store, monkeypatch):
    pages = shop_pages("tarnside")
    take_in(store, pages)
    read_product = reading.read_product
    monkeypatch.setattr(
        reading,
        "read_product",
        lambda document, *rest: (
            1 / 0 if document.url == pages[-1].url else read_product(document, *rest)
        ),
    )
    too_deep = replace(pages[0], url=f"{pages[0].url}deep", body=b"<html>" + b"<div>" * 600)
    run = take_in(store, [*pages, too_deep], day=1)
    problems = sorted(visit.problem for visit in store.scan(Visit, [Not(Is("problem", None))]))
    assert (run.errors, from_pages(store, run)) == (2, len(true_prices("tarnside")) - 1)
    assert "ZeroDivisionError" in problems[0]
    assert "nest more than" in problems[1]


def test_one_process_works_on_a_site_at_a_time(store):
    first = Intake(store, CONFIG, "https://a.example/")
    with pytest.raises(BusyError, match=r"a\.example is being worked on"):
        Intake(store, CONFIG, "https://www.a.example/x")
    first.close()
    second = Intake(store, CONFIG, "https://a.example/")
    assert (second.resumed, second.run.id) == (True, first.run.id)
    second.close()


def test_a_run_that_is_not_resumed_in_time_is_closed_and_read(store):
    pages = shop_pages("tarnside")
    stopped = Intake(store, CONFIG, pages[0].url)
    feed(stopped, pages[:8])
    stopped.close()
    take_in(store, pages, day=1)
    runs = store.scan(Run, order=["started_at"])
    assert [(run.outcome, from_pages(store, run)) for run in runs] == [
        ("cut_short", 3),
        ("finished", 14),
    ]
    assert changes(store) == []


def test_a_replay_lets_sqlite_empty_its_log(store, monkeypatch):
    def checkpoint(*_, **__):
        with closing(sqlite3.connect(store.path, timeout=0)) as database:
            assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)

    take_in(store, shop_pages("tarnside"))
    watch(store, ["Oskarn"])
    monkeypatch.setattr("leadscrawl.store.sqlite.store._FETCH_ROWS", 1)
    monkeypatch.setattr("leadscrawl.ingest.replay._BATCH", 2)
    monkeypatch.setattr("leadscrawl.ingest.replay.index", checkpoint)
    assert replay_all(store, CONFIG) == store.count(Visit)


def test_a_new_keyword_finds_past_mentions_and_changes_no_offer(store):
    for day in (0, 1):
        take_in(store, shop_pages("tarnside", day), day)
    before = list(store.scan(Offer, order=["id"])), list(store.scan(Change))
    watch(store, ["Oskarn"])
    assert replay_all(store, CONFIG) == store.count(Visit)
    assert store.count(Mention, [Is("part", "product_name")]) == 5
    assert (list(store.scan(Offer, order=["id"])), list(store.scan(Change))) == before
    assert replay_all(store, CONFIG) == 0


def test_retention_prunes_bodies_and_never_the_history(either_store):
    store = either_store
    for day in (0, 1):
        take_in(store, shop_pages("tarnside", day), day)
    offers, bodies = list(store.scan(Offer, order=["id"])), store.count(Body)
    with on_day(80):
        assert prune(store, CONFIG.store) == 0
    with on_day(100):
        assert prune(store, CONFIG.store) == bodies - len(shop_pages("tarnside")) > 0
    watch(store, ["Oskarn"])
    replay_all(store, CONFIG)
    assert list(store.scan(Offer, order=["id"])) == offers
    assert changes(store) == [("price_changed", "oskarn-drift")]
