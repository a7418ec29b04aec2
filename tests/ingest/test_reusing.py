"""A page is read again only if its reading could differ."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl import clock
from leadscrawl.decisions.keywords import watch
from leadscrawl.html.tokens import changed_tokens
from leadscrawl.ingest.intake import Intake
from tests.demo_pages import CONFIG, take_in
from tests.ingest.small_shop import SITE, pages

FORM = '<input type=hidden name="csrf_token" value="{}">'
SALE = (
    '<script type="application/ld+json">{{"@type": "Product", "offers": '
    '{{"price": "40.50", "priceValidUntil": "{}"}}}}</script>'
)


def fetch(store, extra, day=0, old=b"", new=b""):
    """Whether the last reading was reused, and the offer."""
    page = next(page for page in pages() if page.url.endswith("/p/0"))
    body = page.body.replace(b"</h1>", b"</h1>" + extra.encode()).replace(old, new)
    intake = Intake(store, CONFIG, f"https://{SITE}/")
    time = clock.now() + timedelta(days=day, minutes=intake.run.number)
    draft = intake.draft(*intake.keep(replace(page, body=body, fetched_at=time)))
    reused, offer = intake.reuse(draft), intake.index(draft).offer
    intake.finish("cut_short")
    return reused, offer


@pytest.fixture
def shop(store):
    take_in(store, pages())
    return store


def test_a_new_token_costs_no_reading_but_a_new_price_or_keyword_does(shop):
    assert fetch(shop, FORM.format("a81Kf0x7Qz"))[0] is False
    reused, offer = fetch(shop, FORM.format("Zp30dd91Lm"), 1)
    assert (reused, offer.price) == (True, Decimal("40.50"))
    reused, offer = fetch(shop, FORM.format("Zp30dd91Lm"), 2, b"40.50", b"41.50")
    assert (reused, offer.price) == (False, Decimal("41.50"))
    watch(shop, ["Fell"])
    assert fetch(shop, FORM.format("Zp30dd91Lm"), 3, b"40.50", b"41.50")[0] is False


def test_a_code_that_looks_like_a_token_is_read(shop):
    fetch(shop, "<p>MPN: a81Kf0x7Qz3</p>")
    reused, offer = fetch(shop, "<p>MPN: Zp30dd91Lm4</p>", 1)
    assert (reused, offer.mpn) == (False, "Zp30dd91Lm4")


def test_the_end_of_a_dated_price_is_read(shop):
    sale = SALE.format((clock.now() + timedelta(days=5)).date())
    assert [fetch(shop, sale, day)[0] for day in (0, 1, 7)] == [False, True, False]


@given(st.decimals(1, 10**6, places=2), st.decimals(1, 10**6, places=2), st.binary(max_size=30))
def test_an_amount_is_never_a_token(old, new, before):
    bodies = (before + f"<p class=price>{amount}</p>".encode() for amount in (old, new))
    assert changed_tokens(*bodies) == (set() if old == new else None)
