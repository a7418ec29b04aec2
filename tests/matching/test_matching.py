import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl.errors import InputError
from leadscrawl.matching import update as matching
from leadscrawl.matching.likeness import compare, keys
from leadscrawl.matching.traits import describe
from leadscrawl.matching.update import decide, suggestions, update_matches
from leadscrawl.records.matches import MatchEntry
from leadscrawl.records.offers import ListedProduct
from tests.offers.shops import GONE, Shop

EAN, OTHER_EAN = "4006381333931", "5901234123457"


def item(name, brand="Acme", **fields):
    return {"name": name, "brand": brand, **fields}


def verdict(one, other):
    a, b = (describe(**(item(x) if isinstance(x, str) else x)) for x in (one, other))
    found = compare(a, b)
    assert found == compare(b, a)
    if found and found.certain:
        assert any(not key.startswith("words") for key in keys(a) & keys(b))
    return found and (found.method if found.certain else "suggested")


@pytest.mark.parametrize(
    ("one", "other", "method"),
    [
        (item("Kettle", gtin=EAN), item("Wasserkocher", None, gtin=f"0{EAN}"), "gtin"),
        (
            item("Squall Jacke", gtin="2001234567893"),
            item("Squall coat", gtin="2001234567893"),
            "gtin",
        ),
        (item("Tissues", gtin="036000291452"), item("Box", gtin="0036000291452"), "gtin"),
        (item("Drill", mpn="GSR-120"), item("Bohrer", "ACME GmbH", mpn="gsr 120"), "part_number"),
        (
            item("Cordless drill", mpn="GSR-120"),
            item("Acme cordless drill GSR120", None),
            "part_number",
        ),
        ("WH-1000XM5 Black", item("ACME™ WH1000XM5, schwarz", None), "name"),
        ("Olive oil 0,5 l", "Olive Oil (500ml)", "name"),
        ("Cola 6 x 330 ml", "Cola 0.33l, pack of 6", "name"),
        ("Socks 3-pack", "3er Pack Socks", "name"),
        ("Men's Trail Runner", "Trail Runner Herren", "name"),
        ("Galaxy S21+ 1TB", "Galaxy S21 Plus 1000 GB", "name"),
        ("緑茶 500ml 24本入り", "【送料無料】緑茶 0.5L 24本セット", "name"),
        (item("Lumix DMC-FX48", None), item("LUMIX dmc fx48", None), "name"),
    ],
)
def test_the_same_product_is_matched(one, other, method):
    assert verdict(one, other) == method


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (item("Kettle", gtin=EAN), item("Kettle", gtin=OTHER_EAN)),
        (item("Kettle", gtin=EAN), item("Kettle", gtin=EAN, condition="UsedCondition")),
        (item("Cola 6 pack", gtin=EAN), item("Cola 12 pack", gtin=EAN)),
        (item("Kettle", gtin="2001234567893"), item("Sofa", gtin="2001234567893")),
        (item("Kettle", gtin="4006381333930"), item("Sofa", gtin="4006381333930")),
        (item("Drill", mpn="1200"), item("Lamp", "Zenith", mpn="1200")),
        (item("Drill", mpn="GSR-120"), item("Drill", mpn="GSR-180")),
        (item("Shirt red", mpn="SH-100"), item("Shirt blau", mpn="SH-100")),
        (item("Drill", sku="10001"), item("Lamp", sku="10001")),
        ("Phone 15", "Phone 15 (generalüberholt)"),
        ("Phone 15", "Phone 15 Pro"),
        ("Phone 15", "Phone 14"),
        ("Galaxy S21", "Galaxy S21+"),
        ("Phone 15 128 GB", "Phone 15 256GB"),
        ("Olive oil 1.5 l", "Olive oil 15 l"),
        ("Socks", "Socks 3-pack"),
        ("Runner men", "Runner women"),
    ],
)
def test_different_products_are_not_even_suggested(one, other):
    assert verdict(one, other) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (item("Riding pants", None), item("Riding Pants", None)),
        (item("Riding pants"), item("Riding Pants", "Zenith")),
        ("HDMI to VGA adapter", "VGA to HDMI adapter"),
        ("Phone 15 black", "Phone 15"),
        ("Cotton shirt size M", "Cotton shirt size L"),
        (item("Cola", gtin=EAN), item("Cola 6 pack", gtin=EAN)),
        (item("Kettle", gtin=EAN), item("Sofa", "Zenith", gtin=EAN)),
        (item("Camera R500", mpn="R500"), "Strap for camera R500"),
    ],
)
def test_doubtful_pairs_are_only_suggested(one, other):
    assert verdict(one, other) == "suggested"


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(*[st.text('01٣²½,.x+- gl"pack黑', max_size=20) | st.text(max_size=20)] * 2)
def test_any_text_can_be_compared(one, other):
    found = verdict(item(one, other, gtin=one, mpn=other), item(other, one))
    assert found in (None, "suggested", "name", "part_number")


def stock(store, site, *items, number=0):
    shop = Shop(store, site, size=0)
    for place, fields in enumerate(items):
        shop.add(f"p{place}", **fields)
    shop.crawl(number)
    update_matches(store, site)
    return shop


def groups(store):
    members = {}
    for listed in store.scan(ListedProduct, order=["url"]):
        members.setdefault(listed.match, []).append(listed.url.removeprefix("https://"))
    return sorted(group for group in members.values() if len(group) > 1)


def test_keys_that_a_crash_left_without_their_product_do_no_harm(store):
    stock(store, "a", item("Drill", gtin=EAN))
    store.delete(MatchEntry, [])
    stock(store, "b", item("Bohrer", gtin=EAN))
    update_matches(store, "a")
    assert groups(store) == [["a/p0", "b/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_shops_join_a_group_by_different_methods(store):
    stock(store, "a", item("Drill", gtin=EAN, mpn="GSR-120"), item("Lamp"))
    first = store.first(ListedProduct, order=["url"]).match
    stock(store, "b", item("Bohrer", None, gtin=EAN), item("Sofa"))
    stock(store, "c", item("Perceuse", mpn="GSR120"))
    assert groups(store) == [["a/p0", "b/p0", "c/p0"]]
    assert store.first(ListedProduct, order=["url"]).match == first


def test_a_vague_product_does_not_bridge_two_different_ones(store):
    stock(store, "a", item("Drill", gtin=EAN))
    stock(store, "b", item("Drill", gtin=OTHER_EAN))
    stock(store, "c", item("Drill"))
    assert [len(group) for group in groups(store)] == [2]
    assert len(list(suggestions(store))) == 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.usefixtures("of_any_size")
def test_twins_in_one_shop_are_left_to_the_user(store, order):
    for site, count in [("a", 2), ("b", 1)][::order]:
        stock(store, site, *[item("Shirt")] * count)
    assert groups(store) == []
    (pair, _, _), _ = suggestions(store)
    decide(store, pair.id, same=True)
    assert list(suggestions(store)) == []


@pytest.mark.usefixtures("of_any_size")
def test_a_relisted_product_takes_the_place_of_the_one_that_went(store):
    shop = stock(store, "a", item("Drill"))
    stock(store, "b", item("Drill"))
    shop.pages["p0"] = GONE
    shop.add("p1", **item("Drill"))
    for number in (1, 2):
        shop.crawl(number)
        update_matches(store, "a")
    assert groups(store) == [["a/p0", "a/p1", "b/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_an_altered_product_leaves_its_group(store):
    for site in "abc":
        stock(store, site, item("Drill"))
    stock(store, "a", item("Drill 2-pack"), number=1)
    assert groups(store) == [["b/p0", "c/p0"]]


@pytest.mark.usefixtures("of_any_size")
def test_a_confirmation_outlasts_a_new_name(store):
    stock(store, "a", item("Phone 15 black"))
    stock(store, "b", item("Phone 15"))
    ((pair, _, _),) = suggestions(store)
    assert decide(store, pair.id, same=True)
    stock(store, "b", item("Telefon"), number=1)
    assert (groups(store), list(suggestions(store))) == ([["a/p0", "b/p0"]], [])


def test_a_rejection_also_cuts_the_way_through_a_third_shop(store):
    for site in "abc":
        stock(store, site, item("Drill"))
    assert not decide(store, "https://a/p0", "https://b/p0", same=False)
    stock(store, "a", item("DRILL"), number=1)
    (group,) = groups(store)
    assert not {"a/p0", "b/p0"} <= set(group)


@pytest.mark.parametrize(
    "given", [("nope",), ("https://a/p0", "https://x/"), ("https://a/p0",) * 2]
)
def test_a_decision_needs_two_known_products(store, given):
    stock(store, "a", item("Drill"))
    with pytest.raises(InputError):
        decide(store, *given, same=True)


def test_only_likely_pairs_are_compared_and_only_once(store, monkeypatch):
    compared = []
    monkeypatch.setattr(matching, "compare", lambda *two: compared.append(two) or compare(*two))
    items = [item(f"Cordless drill driver {number}") for number in range(100)]
    for site in "ab":
        stock(store, site, *items)
    assert len(groups(store)) == 100
    assert len(compared) < 300
    compared.clear()
    stock(store, "b", *items, number=1)
    assert compared == []
