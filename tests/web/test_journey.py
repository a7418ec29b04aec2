"""From an empty folder to the results, with one command and a browser."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from leadscrawl.records.facts import Run
from leadscrawl.reports.evidence import newest_snapshot
from leadscrawl.store import open_store
from leadscrawl.store.leases import held_leases
from tests.crawling.web import links, shop
from tests.crawling.web import page as html_page

CRAWL_MILLISECONDS = 300_000  # for a few pages, on a busy machine


@pytest.fixture
def address():
    """Each test starts its own servers."""


@contextmanager
def served(folder, *options):
    command = [sys.executable, "-m", "leadscrawl", "serve", "--port=0", *options]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        finally:
            server.terminate()
            server.communicate()
        assert server.returncode == 0


def item(name, price, more):
    return (
        f"<html lang=en><title>Acme {name}</title><a href=/cart>Basket</a><h1>Acme {name}</h1>"
        f"<p class=price>{price}</p>{more}<button>Add to basket</button><p>Brand: Acme</p>"
    )


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def test_from_an_empty_folder_through_review_to_the_position(page, web, tmp_path):
    club = "<p>Club: <b>£35.50</b></p>"
    items = ("Tarn Flask 750 ml", "Ridge Walking Boot Pro", "Moor Lantern")
    pages = {f"/p/{n}": item(name, f"£{40 + n}.50", club) for n, name in enumerate(items)}
    site = web.site("hill", {"/": html_page(links(*pages))} | pages)
    catalogue = (
        "SKU;Name;Brand;RRP (GBP)\n1;Tarn Flask 750 ml;Acme;60\n2;Ridge Walking Boot;Acme;50"
    )
    row = page.locator("#position tbody tr")
    with served(tmp_path, "--allow-private") as address:
        page.goto(address)
        page.get_by_label("Addresses").fill(site.url)
        click(page, "Add these sites")
        click(page, "3 Catalogue", "link")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": catalogue.encode()}
        page.locator("input[type=file]").first.set_input_files(file)
        click(page, "Upload")
        click(page, "Use this catalogue")
        click(page, "4 Crawl", "link")
        click(page, "Start crawling")
        expect(page.locator("h1")).to_have_text("Position", timeout=CRAWL_MILLISECONDS)
        expect(row.filter(has_text="Tarn Flask")).to_contain_text("40.50")
        expect(row.filter(has_text="Ridge")).not_to_contain_text("41.50")

        page.goto(f"{address}review")
        click(page, "Same product")
        with open_store(tmp_path / "leadscrawl.db") as store:
            snapshot = newest_snapshot(store, f"{site.url.rstrip('/')}/p/0")
        page.goto(f"{address}evidence/{snapshot.id}?correct=price")
        with page.expect_navigation():
            page.frame_locator("iframe").get_by_text("£35.50").click()
        click(page, "Apply to this product")

    with served(tmp_path) as address:
        page.goto(address)
        expect(row.filter(has_text="Tarn Flask")).to_contain_text("35.50")
        expect(row.filter(has_text="Ridge")).to_contain_text("41.50")
        page.goto(f"{address}review/decisions")
        expect(page.locator("#decisions tbody tr")).to_have_count(2)


def test_crawls_are_started_followed_and_stopped(page, web, tmp_path):
    site = web.site("tarn", shop(3))
    with served(tmp_path, "--allow-private") as address:
        page.goto(address)
        page.get_by_label("Addresses").fill(site.url)
        click(page, "Add these sites")
        click(page, "Next: keywords", "link")
        page.get_by_label("Keywords", exact=True).fill("Kettle")
        click(page, "Watch")
        click(page, "4 Crawl", "link")
        click(page, "Start crawling")
        expect(page.locator("#crawls .pill")).to_have_text("Crawling", timeout=CRAWL_MILLISECONDS)
        expect(page.locator("h1")).to_have_text("Overview", timeout=CRAWL_MILLISECONDS)
        expect(page.locator(".heading")).to_contain_text("1 site, 3 products and 1 keyword")

    site.pages["/"] = lambda _: site.wait_for(lambda _: "/" in released) or "Late"
    released = []
    with served(tmp_path) as address, open_store(tmp_path / "leadscrawl.db") as store:
        page.goto(f"{address}setup/crawl")  # it still knows the site, and that it is to crawl
        click(page, "Crawl now")
        site.wait_for(lambda _: site.paths.count("/") > 1)
        click(page, "Stop crawling")
        expect(page.locator("#crawls")).to_contain_text(re.compile("Stopping|Start crawling"))
        released.append("/")
        expect(page.locator("#crawls .pill")).to_have_text("Stopped", timeout=CRAWL_MILLISECONDS)
        expect(page.get_by_role("button", name="Start crawling")).to_be_visible()
        assert held_leases(store) == set()
        assert "running" not in [run.outcome for run in store.scan(Run)]
