"""A change in how pages are read is never a change in the shop."""

from dataclasses import replace

import pytest

from leadscrawl.errors import InputError
from leadscrawl.extraction import reading
from leadscrawl.ingest.model_changes import set_pin
from leadscrawl.ingest.retention import prune_bodies
from leadscrawl.ingest.retraining import retrain_due
from leadscrawl.models.versions import current_model
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Visit
from leadscrawl.shops.model import ShopModel
from leadscrawl.store.query import Is
from tests.demo_pages import CONFIG, on_day, take_in
from tests.ingest.small_shop import SITE, pages, prices


def told(store):
    return [(str(c.old_price), str(c.price)) for c in store.scan(Change, order=["time"])]


def test_a_pin_after_a_prune_invents_no_change_and_loses_none(either_store):
    store = either_store
    take_in(store, pages(), -120)
    take_in(store, pages(first=35), 0)
    with on_day(0):
        assert prune_bodies(store, CONFIG)
        set_pin(store, CONFIG, SITE, "price", "span.club")
    assert told(store) == [("40.50", "35.00")]
    take_in(store, pages(first=32), 1)
    assert told(store) == [("40.50", "35.00"), ("25.00", "22.00")]


def test_a_pin_is_refused_for_one_page(store):
    take_in(store, pages()[:3])
    with pytest.raises(InputError, match="every page"):
        set_pin(store, CONFIG, f"https://{SITE}/p/1", "price", "span.club")


def test_a_new_model_and_a_later_replay_leave_the_past_to_its_own_model(store):
    def before(price):
        return f"<p class=price>£{price:.2f}</p><p>Club: <b>£{price * 0.9:.2f}</b></p>"

    def after(price):
        return f"<p class=price><s>£{price + 20:.2f}</s></p><p><b>£{price:.2f}</b></p>"

    first = take_in(store, pages(box=before))
    said = prices(store, first)
    take_in(store, pages(first=30, box=after), 1)
    with on_day(1):
        retrain_due(store, CONFIG, force=True)
        set_pin(store, CONFIG, SITE, "sku", "dd")
    assert current_model(store, SITE).version > 1
    assert {visit.model for visit in store.scan(Visit, [Is("run", first.id)])} == {1}
    assert (prices(store, first), told(store)) == (said, [("40.50", "30.00")])


def test_a_model_that_the_markup_bears_out_mends_its_templates_past(store, monkeypatch):
    bent, read_product = ShopModel(currency="XXX"), reading.read_product

    def misreading(document, shop, *rest):
        product = read_product(document, shop, *rest)
        return replace(product, price=product.price - 10) if shop == bent else product

    monkeypatch.setattr(reading, "read_product", misreading)
    with monkeypatch.context() as patch:
        patch.setattr("leadscrawl.models.learning.learn_shop", lambda _: bent)
        runs = [take_in(store, pages(markup=True), day) for day in (0, 1)]
    assert prices(store, runs[0])[0] == "30.50"
    retrain_due(store, CONFIG, force=True)
    assert (prices(store, runs[0])[0], told(store)) == ("40.50", [])
