from dataclasses import replace

import pytest

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.matching import grouping, matcher
from leadscrawl.matching.suggestions import suggestions
from leadscrawl.matching.update import update_matches
from leadscrawl.matching.verdicts import decide, undo, verdicts
from leadscrawl.records.matches import MatchEntry, MatchKey, Pair, ShopWords
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.query import Is
from tests.matching.listings import EAN, OTHER_EAN, THIRD_EAN, groups, item, stock


def waiting(store):
    return suggestions(store, Config())


def counted(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


def test_keys_that_a_crash_left_without_their_product_do_no_harm(store):
    stock(store, "a", item("Drill", gtin=EAN))
    store.delete(MatchEntry, [])
    stock(store, "b", item("Bohrer", gtin=EAN))
    update_matches(store, "a")
    assert groups(store) == [["a/p0", "b/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_shops_join_a_group_by_different_methods(either_store):
    store = either_store
    stock(store, "a", item("Drill", gtin=EAN, mpn="GSR-120"), "Lamp")
    first = store.get(ListedProduct, "a/p0").match
    stock(store, "b", item("Bohrer", None, gtin=EAN), "Sofa")
    stock(store, "c", item("Perceuse", mpn="GSR120"))
    assert groups(store) == [["a/p0", "b/p0", "c/p0"]]
    assert store.get(ListedProduct, "a/p0").match == first


def test_a_shops_country_sections_match_each_other_and_its_own_twins_do_not(store):
    german, french = (item(name, None, sku="A-1077") for name in ("Wanderstiefel", "Chaussure"))
    stock(store, "a", german | {"country": "DE"}, french | {"country": "FR"})
    stock(store, "b", item("Fell Boot", country="DE"), item("Fell Boot", country="DE"))
    assert groups(store) == [["a/p0", "a/p1"]]


def test_a_variants_gtin_joins_a_shop_that_lists_each_size_alone(store):
    sizes = {"S": {"gtin": EAN}, "M": {"gtin": OTHER_EAN}}
    stock(store, "a", item("Fell Boot", variants=sizes))
    stock(store, "b", *(item("Stiefel", gtin=gtin) for gtin in (EAN, OTHER_EAN, THIRD_EAN)))
    assert groups(store) == [["a/p0", "b/p0", "b/p1"]]


def test_a_vague_product_does_not_bridge_two_different_ones(store):
    stock(store, "a", item("Tarn Drill", gtin=EAN))
    stock(store, "b", item("Tarn Drill", gtin=OTHER_EAN))
    stock(store, "c", "Tarn Drill")
    assert [len(group) for group in groups(store)] == [2]
    (suggestion,) = waiting(store)
    assert "contradicts" in suggestion.reason


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.usefixtures("of_any_size")
def test_twins_in_one_shop_are_left_to_the_user(store, order):
    for site, count in [("a", 2), ("b", 1)][::order]:
        stock(store, site, *["Tarn Shirt"] * count)
    assert groups(store) == []
    first, _ = waiting(store)
    decide(store, first.id, same=True)
    assert waiting(store) == []


def test_a_product_takes_the_better_of_two_siblings(store):
    stock(store, "a", "Ridge Trail Walking Boot", "Ridge Trail Waterproof Winter Walking Boot")
    stock(store, "b", "Ridge Trail walking boot")
    assert (groups(store), waiting(store)) == ([["a/p0", "b/p0"]], [])


@pytest.mark.usefixtures("of_any_size")
def test_a_relisted_product_takes_the_place_of_the_one_that_went(store):
    stock(store, "a", "Tarn Drill")
    stock(store, "b", "Tarn Drill")
    stock(store, "a", "Tarn Drill", "Tarn Drill")
    stock(store, "a", item("Tarn Drill", gone=True), "Tarn Drill")
    assert groups(store) == [["a/p0", "a/p1", "b/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_an_altered_product_leaves_its_group(store):
    for site in "abc":
        stock(store, site, "Tarn Drill")
    stock(store, "a", "Tarn Drill 2-pack")
    assert groups(store) == [["b/p0", "c/p0"]]


def test_shops_that_an_earlier_method_indexed_keep_their_matches(store):
    for site in "ab":
        stock(store, site, "Tarn Drill")
    store.put([replace(entry, version=1) for entry in store.scan(MatchEntry)])
    for kind in (ShopWords, MatchKey):
        store.delete(kind, [])
    update_matches(store, "a")
    assert groups(store) == [["a/p0", "b/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_a_confirmation_outlasts_a_new_name(store):
    stock(store, "a", "Tarn Flask")
    stock(store, "b", "Tarn Flask with lid")
    (suggestion,) = waiting(store)
    assert decide(store, suggestion.id, same=True)
    stock(store, "b", "Flasche")
    assert (groups(store), waiting(store)) == ([["a/p0", "b/p0"]], [])


def test_a_verdict_outlasts_its_listings_removal_and_return_under_another_id(store):
    stock(store, "a", "Tarn Flask")
    stock(store, "b", "Flasche")
    decide(store, "https://a/p0", "https://b/p0", same=True)
    store.delete(ListedProduct, [Is("site", "b")])
    update_matches(store, "b")
    assert (store.count(MatchEntry), store.count(Pair), len(verdicts(store))) == (1, 0, 1)
    stock(store, "b", item("Flasche", url="https://b/p0"), start=7)
    assert groups(store) == [["a/p0", "b/p7"]]


def test_a_rejection_also_cuts_the_way_through_a_third_shop_until_it_is_undone(store):
    for site in "abc":
        stock(store, site, "Tarn Drill")
    assert not decide(store, "https://a/p0", "https://b/p0", same=False)
    stock(store, "a", "TARN DRILL")
    (group,) = groups(store)
    assert not {"a/p0", "b/p0"} <= set(group)
    ((verdict, _, _),) = verdicts(store)
    undo(store, verdict.id)
    assert (groups(store), verdicts(store)) == ([["a/p0", "b/p0", "c/p0"]], [])


@pytest.mark.parametrize(
    "given", [("nope",), ("https://a/p0", "https://x/"), ("https://a/p0",) * 2, ("X1", "a/p0")]
)
def test_a_decision_needs_two_known_products(store, given):
    stock(store, "a", "Drill")
    with pytest.raises(InputError):
        decide(store, *given, same=True)


def test_a_product_is_compared_with_few_others_and_only_once(store, monkeypatch):
    compared = counted(monkeypatch, matcher, "pair_features")
    names = [f"Cordless drill driver {number}" for number in range(100)]
    for site in "ab":
        stock(store, site, *names)
    assert len(groups(store)) == 100
    assert len(compared) < 1500
    compared.clear()
    stock(store, "b", *names)
    assert compared == []


def test_one_more_shop_costs_no_more_than_there_are_shops(store, monkeypatch):
    for number in range(40):
        stock(store, f"s{number}", item(f"Tarn Drill {'Cordless ' * (number % 2)}", gtin=EAN))
    checks = counted(monkeypatch, grouping, "contradicts")
    compared = counted(monkeypatch, matcher, "pair_features")
    stock(store, "last", item("Tarn Drill", gtin=EAN))
    assert [len(group) for group in groups(store)] == [41]
    assert len(checks) <= 41
    assert len(compared) <= 2
