"""Held values wait in the queue with their reason and evidence, to be believed or dismissed."""

import pytest
from playwright.sync_api import expect

from leadscrawl.config.project import Config
from leadscrawl.records.offers import Change
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace
from tests.offers.shops import Shop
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
