"""From an empty folder to the results, with one command and a browser."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from leadscrawl.records.facts import Run
from leadscrawl.store import open_store
from leadscrawl.store.leases import held_leases
from tests.crawling.web import shop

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


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def test_from_an_empty_folder_to_the_results(page, web, tmp_path):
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
