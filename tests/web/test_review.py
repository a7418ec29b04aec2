"""Held values and suggested matches wait in the queue, with their reason and evidence."""

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from leadscrawl.config.project import Config
from leadscrawl.matching.verdicts import verdicts
from leadscrawl.records.offers import Change, Hold
from leadscrawl.store.leases import SiteLease
from leadscrawl.web.app import create_app
from leadscrawl.web.review.matches import differences
from leadscrawl.web.workspace import Workspace
from tests.matching.listings import item, own, stock
from tests.offers.shops import Shop
from tests.reports.records import day
from tests.web import market
from tests.web.test_routes import rows
from tests.web.using import press, shown


def hold_prices(store):
    shop = Shop(store)
    shop.crawl(0)
    shop.crawl(1, {"p1": shop.pages["p1"] | {"price": "1000"}})


def fill(store):
    market.fill(store)
    hold_prices(store)


@pytest.fixture(scope="module")
def address(serve):
    with serve(fill) as served:
        yield served


def test_a_held_price_is_dismissed_believed_and_held_again(either_store):
    hold_prices(either_store)
    client = create_app(either_store, Config(), workspace=Workspace("", print)).test_client()
    queue = shown(client.get("/review"))
    assert "1 product moved more than fivefold." in queue
    assert "Thing p1 reads €1,000.00, and was €100.00" in queue

    assert "Nothing waits for you" in shown(press(client, "/review", "Dismiss"))
    assert either_store.count(Change) == 0
    press(client, "/review/decisions", "Undo", near="Dismissed")
    assert "Believed. 1 change came of it." in shown(press(client, "/review", "Believe"))
    assert rows(client, "/prices?keyword=p1", "products", "price", "doubt") == [("1000.00", None)]
    press(client, "/review/decisions", "Undo", near="Believed")
    assert rows(client, "/prices?keyword=p1", "products", "price", "doubt") == [("100.00", "jump")]


def test_the_queue_is_worked_through_by_keyboard(page, today):
    def key(name):
        with page.expect_navigation():
            page.keyboard.press(name)

    page.goto("/review")
    current = page.locator(".case[aria-current] h3")
    expect(current).to_have_text("1 product moved more than fivefold.")
    page.keyboard.press("j")
    expect(current).to_have_text("What does this say of Puma?")
    key("x")
    expect(page.locator(".notice")).to_contain_text("Not about Puma.")
    expect(page.locator(".case")).to_have_count(1)
    key("u")
    expect(page.locator(".case")).to_have_count(2)
    expect(current).to_have_text("1 product moved more than fivefold.")
    key("y")
    expect(current).to_have_text("What does this say of Puma?")
    page.goto("/review/decisions")
    expect(page.locator("#decisions tbody tr")).to_contain_text(["Today, 12:0"])


def suggest(store):
    own(store, "sku,name,brand,rrp\n1,Tarn Flask 750 ml,Acme,60\n2,Ridge Walking Boot,Acme,40\n")
    today = {"first_seen": day(8), "last_seen": day(8)}
    names = ("Ridge Walking Boot Pro", "Tarn Flask Steel 750ml")
    stock(store, "d.example", *(item(name, None, **today) for name in names))


def test_suggested_matches_come_by_their_stake_with_the_differences_marked(either_store, today):
    suggest(either_store)
    client = create_app(either_store, Config(), workspace=Workspace("", print)).test_client()
    assert "2 listings may be yours" in shown(client.get("/position"))
    first, second = lxml.html.fromstring(client.get("/review").text).find_class("case")
    assert "May undercut you" in first.text_content()
    assert [mark.text for mark in first.iter("mark")] == ["Steel"]
    assert [mark.text for mark in second.iter("mark")] == ["Pro"]

    press(client, "/review", "Same product", near="Tarn")
    assert "Nothing waits for you" in shown(press(client, "/review", "Different", near="Ridge"))
    assert rows(client, "/position", "position", "shops_below") == [1, 0]
    assert sorted(verdict.same for verdict, *_ in verdicts(either_store)) == [False, True]
    press(client, "/review/decisions", "Undo", near="Your Tarn Flask 750 ml and Tarn Flask Steel")
    assert rows(client, "/position", "position", "shops_below") == [0, 0]
    assert "Is this your Tarn Flask 750 ml?" in shown(client.get("/review"))


def test_a_decision_on_a_site_that_is_being_crawled_changes_nothing(store):
    hold_prices(store)
    client = create_app(store, Config(), workspace=Workspace("", print)).test_client()
    with SiteLease(store, store.first(Hold).site):
        assert "being crawled" in shown(press(client, "/review", "Believe"))
    assert store.first(Hold).state == "open"


@given(st.text(max_size=40), st.text(max_size=40))
def test_marking_differences_loses_no_letter(text, other):
    assert "".join(differences(text, other)) == text
    assert differences(text, text) == [text]
