import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from leadscrawl.matching.features import Comparable
from leadscrawl.matching.index import filed_keys
from leadscrawl.matching.matcher import Shortlist, judge
from leadscrawl.matching.model import shipped_model
from leadscrawl.matching.traits import describe
from leadscrawl.matching.words import Rarity
from tests.matching.listings import EAN, OTHER_EAN, item


def comparable(site, given):
    traits = describe(**(item(given) if isinstance(given, str) else given))
    return Comparable(site, site, site, site, traits, Rarity())


def judged(one, other):
    return next(iter(judge([Shortlist(one, [other], [])], shipped_model())), None)


def verdict(one, other):
    a, b = comparable("a", one), comparable("b", other)
    found, back = (
        x and (x.method if x.certain else "suggested") for x in (judged(a, b), judged(b, a))
    )
    assert found == back
    if found not in (None, "suggested") and a.words and b.words:
        assert {key.key for key in filed_keys(a)} & {key.key for key in filed_keys(b)}
    return found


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
            "name",
        ),
        ("WH-1000XM5 Black", item("ACME™ WH1000XM5, schwarz", None), "name"),
        ("Olive oil 0,5 l", "Olive Oil (500ml)", "name"),
        ("Cola 6 x 330 ml", "Cola 0.33l, pack of 6", "name"),
        ("Socks 3-pack", "3er Pack Socks", "name"),
        ("Men's Trail Runner", "Trail Runner Herren", "name"),
        ("Galaxy S21+ 1TB", "Galaxy S21 Plus 1000 GB", "name"),
        ("緑茶 500ml 24本入り", "【送料無料】緑茶 0.5L 24本セット", "name"),
        (item("Lumix DMC-FX48", None), item("LUMIX dmc fx48", None), "name"),
        ("Ridge GTX Walking Boot", "Acme Ridge, GTX Lining, Walking Boot", "name"),
        ("Tarn Flask 0.75 l", "(750 ml) Acme Tarn Flask", "name"),
        ("Tarn Flask", "Acme Tarn Insulated Flask", "name"),
        ("Replacement Laces", "Acme replacement laces", "name"),
        ("Arizona", "Acme Arizona", "name"),
        (item("Fell Boot", None), item("Fell Boot", None), "name"),
        (
            item("Samsung LN40A650 40in LCD TV", None),
            item("Samsung Series 6 HDTV ln40a650", None),
            "name",
        ),
        ('Suction base 3.25"', "Suction Base 3.3 inch", "name"),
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
        ("Phone 15 128 GB", "Phone 15 256GB"),
        ("Olive oil 1.5 l", "Olive oil 15 l"),
        ("Chocolate Rooibos75G", "Chocolate Rooibos 60 g"),
        ("Runner men", "Runner women"),
        ("Cotton shirt size M", "Cotton shirt size L"),
        ("Fell Boot EU 42", "Fell Boot, size 43"),
        ("Fell Jacket S", "Fell Jacket (XL)"),
        (item("Tarn Flask", labels=["Colour=Red"]), "Tarn Flask blue"),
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
        ("Chilly Mint Herbal Leaf, 25 Pyramids", "Chilly Mint Herbal Leaf 40g"),
        (item("Stainless Steel Water Bottle 750 ml", None), "Stainless steel water bottle 750ml"),
        (item("Ersatz Schnürsenkel", None), item("Ersatz-Schnürsenkel", None)),
        (item("Cola", gtin=EAN), item("Cola 6 pack", gtin=EAN)),
        (item("Kettle", gtin=EAN), item("Sofa", "Zenith", gtin=EAN)),
        (item("Camera R500", mpn="R500"), "Strap for camera R500"),
    ],
)
def test_doubtful_pairs_are_only_suggested(one, other):
    assert verdict(one, other) == "suggested"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Phone 15", "Phone 15 Pro"),
        ("Phone 15", "Phone 14"),
        ("Galaxy S21", "Galaxy S21+"),
        ("Socks", "Socks 3-pack"),
        ("Tarn Flask", "Tarn Flask Lid"),
        ("Tarn Flask", "Spare lid for the Tarn Flask"),
        ("Ridge Walking Boot", "Ridge Walking Boot Kids"),
        ("Ridge Walking Boot", "Ridge 2 Walking Boot"),
        ("Ridge Walking Boot", "Ridge GTX Walking Boot"),
        ("Ridge Walking Boot", "Summit Walking Boot"),
        ("Ridge Trail Walking Boot, Navy", "Ridge Trail Walking Boot, Olive"),
        ("Bravia LCD television KDL40V5100", "Bravia LCD television KDL46V5100"),
    ],
)
def test_siblings_and_accessories_are_never_matched_automatically(one, other):
    assert verdict(one, other) in (None, "suggested")


def test_a_suggestion_gives_its_reason_in_words():
    found = judged(comparable("a", "Tarn Flask"), comparable("b", "Tarn Flask Lid"))
    assert found.reason.startswith("the same brand, names ")
    assert found.reason.endswith("(only one has: lid), but one may be an accessory for the other")


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@example("0", '00-0"')
@example("", "000.1黑")
@given(*[st.text('01٣²½,.x+- gl"pack黑', max_size=20) | st.text(max_size=20)] * 2)
def test_any_text_can_be_compared(one, other):
    found = verdict(item(one, other, gtin=one, mpn=other), item(other, one))
    assert found in (None, "suggested", "name", "part_number")
