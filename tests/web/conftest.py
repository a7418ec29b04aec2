import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.project import Config
from leadscrawl.rendering.browser import LAUNCH_FLAGS, find_chromium
from leadscrawl.store import open_store
from leadscrawl.web.app import create_app
from leadscrawl.web.server import listening
from leadscrawl.web.workspace import Workspace
from tests.needs import require
from tests.web import market

ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

# As long as Playwright waits for anything else: a sandboxed frame starts a process of its own.
expect.set_options(timeout=30_000)


@pytest.fixture
def today(monkeypatch):
    monkeypatch.setenv(SHIFT_VARIABLE, market.seconds_to_today())


@pytest.fixture
def client(store, today):
    market.fill(store)
    return create_app(store, Config()).test_client()


@pytest.fixture
def analyst(either_store, today):
    """A client of a dashboard that may make changes."""
    market.fill(either_store)
    return create_app(
        either_store, Config(), workspace=Workspace(either_store.location, print)
    ).test_client()


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Fills a new store and serves it as `leadscrawl serve` does. Gives its address."""

    @contextmanager
    def serving(fill, token=None):
        with open_store(tmp_path_factory.mktemp("web") / "store.db") as store:
            fill(store)
            with listening(
                store, Config(), "127.0.0.1", 0, token, Workspace(store.location, print)
            ) as (
                server,
                address,
            ):
                thread = threading.Thread(target=server.run, daemon=True)
                thread.start()
                yield address.removesuffix("/")
                server.trigger.pull_trigger(lambda: [c.close() for c in list(server._map.values())])
                thread.join()
                server.task_dispatcher.shutdown()

    return serving


@pytest.fixture(scope="module")
def browser():
    path = require(find_chromium(), "Chromium")
    flags = [flag for flag in LAUNCH_FLAGS if not flag.startswith("--host-resolver-rules")]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[ONLY_LOOPBACK, *flags])


@pytest.fixture
def page(browser, address):
    """Any error in its console, which has each breach of the security policy, fails the test."""
    context = browser.new_context(base_url=address, viewport={"width": 1400, "height": 900})
    opened, problems = context.new_page(), []
    opened.on("console", lambda said: said.type != "log" and problems.append(said.text))
    opened.on("pageerror", lambda error: problems.append(str(error)))
    opened.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    opened.problems = problems
    yield opened
    context.close()
    assert problems == []
