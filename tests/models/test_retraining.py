"""Redesigns, old models, block pages, and what users do to models."""

from dataclasses import replace

import pytest

from leadscrawl.errors import InputError
from leadscrawl.extraction.model import SiteModel
from leadscrawl.ingest.retraining import retrain_due
from leadscrawl.models.versions import current_model
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Offer, Visit
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.query import Is
from tests.command_line import leadscrawl
from tests.demo_pages import CONFIG, on_day, shop_pages, take_in, true_prices

SITE = "tarnside.example"
BEFORE, AFTER = 3, 4  # the days around Tarnside's redesign


def prices(store, run):
    return {offer.url: str(offer.price) for offer in store.scan(Offer, [Is("run", run.id)])}


@pytest.fixture
def redesigned(store):
    return [take_in(store, shop_pages("tarnside", day), day) for day in (BEFORE, AFTER)]


def test_a_redesign_is_relearned_and_the_history_runs_on(store, redesigned):
    for day, run in zip((BEFORE, AFTER), redesigned, strict=True):
        assert prices(store, run) == true_prices("tarnside", day)
    assert [(c.change, str(c.price)) for c in store.scan(Change)] == [("price_changed", "57.50")]
    assert "fit fell" in store.first(ModelVersion, order=["-version"]).reason
    products = store.scan(Visit, [Is("kind", "product")])
    assert {(visit.run, visit.model, bool(visit.template)) for visit in products} == {
        (redesigned[0].id, 1, True),
        (redesigned[1].id, 2, True),
    }


def test_only_an_old_model_is_relearned(store):
    take_in(store, shop_pages("tarnside"))
    assert [result.outcome for result in retrain_due(store, CONFIG)] == ["up to date"]
    with on_day(31):
        (result,) = retrain_due(store, CONFIG)
        assert (result.model.version, result.model.status) == (2, "promoted")
        assert "held aside" in result.model.reason
        assert result.replayed == 0
        assert retrain_due(store, CONFIG)[0].model is None


@pytest.mark.parametrize(
    "wall",
    [
        "<title>Just a moment...</title><h1>Please verify you are a human</h1>",
        "<title>Tarnside</title><h1>Zzyzx</h1><p>Nothing that a lexicon knows, number {}.</p>",
    ],
    ids=["recognised", "unrecognised"],
)
def test_a_crawl_of_block_pages_cannot_replace_a_good_model(store, wall):
    pages = shop_pages("tarnside")
    take_in(store, pages)
    take_in(
        store, [replace(p, body=f"<html>{wall.format(n)}".encode()) for n, p in enumerate(pages)], 1
    )
    retrain_due(store, CONFIG, force=True)
    assert current_model(store, SITE).shop.roles
    assert prices(store, take_in(store, pages, 2)) == true_prices("tarnside")
    assert store.count(Change) == 0


def test_models_can_be_listed_compared_and_rolled_back(store, redesigned):
    def models(*options):
        return leadscrawl("models", SITE, *options, "--store", store.path)

    assert "in use" in models().out.splitlines()[-1]
    compared = models("--compare", 1, 2).out
    assert "- template" in compared
    assert "+ template" in compared
    assert "in use" in models("--rollback", 1).out.splitlines()[-2]
    with on_day(60):
        assert retrain_due(store, CONFIG)[0].model is None
        assert retrain_due(store, CONFIG, force=True)[0].model.status == "promoted"
    assert "has no model 9" in models("--show", 9).err


@pytest.mark.parametrize("selector", ["span.card-price", "(//span[@class='card-price'])[1]/text()"])
def test_a_pin_overrides_a_field_in_the_whole_history(store, selector):
    run = take_in(store, shop_pages("tarnside"))
    truth = true_prices("tarnside")
    assert leadscrawl("pin", SITE, "price", selector, "--store", store.path).code == 0
    amounts = list(truth.values())  # each page's first card is the next product
    assert prices(store, run) == dict(zip(truth, amounts[1:] + amounts[:1], strict=True))
    assert store.first(Offer).evidence["price"]["method"] == "pin"
    assert leadscrawl("pin", SITE, "price", "--remove", "--store", store.path).code == 0
    assert prices(store, run) == truth


@pytest.mark.parametrize(
    ("field", "selector", "message"),
    [
        ("cost", "b", "cannot be pinned"),
        ("price", "b[", "neither CSS nor XPath"),
        ("price", "b.absent", "finds no text"),
    ],
)
def test_a_wrong_pin_is_refused(store, field, selector, message):
    take_in(store, shop_pages("tarnside")[-2:])
    assert message in leadscrawl("pin", SITE, field, selector, "--store", store.path).err


def test_a_model_survives_json_and_a_newer_or_damaged_one_is_refused(store):
    take_in(store, shop_pages("tarnside"))
    stored = store.first(ModelVersion).model
    assert SiteModel.from_json(stored).as_json() == stored
    with pytest.raises(InputError, match="format 3"):
        SiteModel.from_json(stored | {"format": 3})
    with pytest.raises(InputError, match="damaged at templates"):
        SiteModel.from_json(stored | {"templates": [7]})
