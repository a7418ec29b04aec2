import json
import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from leadscrawl.errors import InputError
from leadscrawl.middlewares.rendering import NEEDLESS_RENDERINGS
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.readings import Observation
from leadscrawl.records.state import Site
from leadscrawl.rendering.browser import CHROMIUM_VARIABLE, find_chromium
from leadscrawl.rendering.chromium import MAX_SCROLLS
from leadscrawl.rendering.comparing import gains, page_content
from leadscrawl.store import open_store
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.query import Is, Not
from tests.crawling.web import (
    Answer,
    Crawled,
    Web,
    crawl,
    expected_prices,
    links,
    name_of,
    page,
    product,
    product_body,
    redirect,
    run,
    shop,
)
from tests.needs import require

SHELL = page("Loading", '<script defer src="/app.js"></script>')
APP = """fetch("/api" + location.pathname).then(r => r.json())
  .then(data => document.querySelector("main").innerHTML = data.html)"""
BOXED = Not(Is("layout", None))


def typed(body, content_type):
    return Answer(body, headers={"Content-Type": content_type})


def api(html):
    return typed(json.dumps({"html": html}), "application/json")


def script_shop(count, *more_links):
    paths = [f"/products/item-{n}" for n in range(count)]
    return (
        dict.fromkeys(["/", *paths], SHELL)
        | {f"/api{path}": api(product_body(n)) for n, path in enumerate(paths)}
        | {"/api/": api(links(*paths, *more_links)), "/app.js": typed(APP, "text/javascript")}
    )


def styled_shop():
    head = (
        '<link rel="stylesheet" href="/late.css" media="print" onload="this.media=\'all\'">'
        '<script src="/chat.js"></script>'
    )
    products = {
        f"/products/item-{n}": product(n, extra='<img src="/a.png">', head=head) for n in range(7)
    }
    return shop(7) | products | {"/late.css": typed("h1 {margin-left: 500px}", "text/css")}


def scripted(code):
    return page(f"<script>{code}</script>")


def site_record(crawled, site):
    with open_store(crawled.folder / "leadscrawl.db") as store:
        return store.get(Site, site.name)


@pytest.fixture(scope="module", params=["the usual", "chromium"])
def browser(request, chromium):
    """The headless shell is usual where it is installed, and the whole browser must do too."""
    if request.param == "the usual":
        return chromium
    return require(shutil.which(request.param), "The whole of Chromium")


@pytest.fixture(scope="module")
def sites(web, browser):
    with Web() as elsewhere:
        hidden = elsewhere.site("hidden", {"/robots.txt": "User-agent: *\nDisallow: /", "*": ""})
        # Each way in which a page might reach a server behind Scrapy's back.
        sneaky = f"""fetch("/secret"); fetch("/bounce"); fetch("/cart/add?id=1");
            new WebSocket("ws://{hidden.name}/socket"); new Image().src = "{hidden.url}image";
            new WebSocket("ws://127.0.0.1:{elsewhere.server_port}/socket");
            navigator.sendBeacon("{hidden.url}beacon"); fetch("{hidden.url}fetch")"""
        by_address = elsewhere.host(f"127.0.0.1:{elsewhere.server_port}", {"*": ""})
        app = script_shop(2, "/sneaky", "/moved") | {
            "/robots.txt": "User-agent: *\nDisallow: /secret",
            "/sneaky": scripted(sneaky),
            "/bounce": redirect("/secret"),
            "/moved": scripted("location.href = '/products/new'"),
            "/products/new": product(2),
        }
        yield SimpleNamespace(
            app=web.site("app", app),
            styled=web.site("styled", styled_shop()),
            hidden=hidden,
            by_address=by_address,
        )


@pytest.fixture(scope="module")
def crawls(sites, browser, tmp_path_factory):
    folder, both = tmp_path_factory.mktemp("rendering"), [sites.app, sites.styled]
    crawled = crawl(folder, both, "--render", "auto", **{CHROMIUM_VARIABLE: browser})
    first = SimpleNamespace(
        prices=crawled.prices(sites.app),
        app_paths=sites.app.paths,
        styled_paths=sites.styled.paths,
        boxed=crawled.records(Snapshot, sites.styled, BOXED),
    )
    sites.app.pages["/api/products/item-1"] = api(product_body(1, "5.00"))
    sites.styled.log.clear()
    return first, crawl(folder, both, "--render", "auto", **{CHROMIUM_VARIABLE: browser})


def test_a_shop_made_by_scripts_is_found_out_and_read(crawls, sites):
    first, crawled = crawls
    assert first.prices == expected_prices(range(3))
    assert site_record(crawled, sites.app).needs_browser is True
    assert first.app_paths.count("/app.js") == 1


def test_a_price_that_changes_behind_an_unchanged_shell_is_seen(crawls, sites):
    assert crawls[1].prices(sites.app)[name_of(1)] == "5.00"


def test_the_browser_keeps_to_robots_txt_and_says_who_it_is(crawls, sites):
    assert "/bounce" in sites.app.paths
    assert not any(path.startswith(("/secret", "/cart")) for path in sites.app.paths)
    assert all(hit.headers["User-Agent"].startswith("leadscrawl/") for hit in sites.app.log)
    assert set(sites.hidden.paths) == {"/robots.txt"}
    assert sites.by_address.log == []


def test_a_plain_shop_is_measured_with_its_styles_and_not_rendered(crawls, sites):
    first, crawled = crawls
    assert site_record(crawled, sites.styled).needs_browser is False
    assert len(first.boxed) == 3
    assert first.styled_paths.count("/late.css") == 1
    assert not {"/chat.js", "/a.png"} & set(first.styled_paths)
    with open_store(crawled.folder / "leadscrawl.db") as store:
        texts = json.loads(load_capture(store, first.boxed[0]).layout)["texts"]
    assert next(left for text, left, *_ in texts if "No." in text) >= 500


def test_a_measured_template_is_not_measured_again(crawls, sites):
    assert "/products/item-0" in sites.styled.paths
    assert "/late.css" not in sites.styled.paths


def test_no_page_passes_unrendered_while_the_browser_is_being_tried(web, chromium, tmp_path):
    site = web.site("hasty", script_shop(8) | {"/": shop(8)["/"]})
    assert crawl(tmp_path, [site], "--render", "auto").prices(site) == expected_prices(range(8))


def counted(chromium, folder):
    """A browser that lists its processes in a file, and that file."""
    wrapper, pids = folder / "browser", folder / "pids"
    wrapper.write_text(f'#!/bin/sh\necho $$ >> {pids}\nexec {chromium} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper, pids


def test_the_browser_is_replaced_after_its_share_of_pages(web, chromium, tmp_path):
    wrapper, pids = counted(chromium, tmp_path)
    site = web.site("long", script_shop(2))
    code = (
        "from leadscrawl.rendering import chromium; chromium.PAGES_PER_BROWSER = 2;"
        "from leadscrawl.cli.main import main; main()"
    )
    command = [sys.executable, "-c", code, "crawl", site.url, "--delay=0", "--render=always"]
    assert run(command, tmp_path, **{CHROMIUM_VARIABLE: str(wrapper)}).returncode == 0
    assert Crawled(tmp_path, 0, "").prices(site) == expected_prices(range(2))
    assert len(pids.read_text().split()) == 2


def test_a_killed_browser_or_a_hung_script_costs_a_retry(web, chromium, tmp_path):
    wrapper, pids = counted(chromium, tmp_path)
    victims = ["/api/products/item-0"]

    def kill_once(_):
        if victims and victims.pop():
            os.kill(int(pids.read_text().split()[-1]), signal.SIGKILL)
        return api(product_body(0))

    faults = {"/api/products/item-0": kill_once, "/hang": scripted("for (;;) {}")}
    site = web.site("fragile", script_shop(2, "/hang") | faults)
    (tmp_path / "leadscrawl.toml").write_text("[crawl]\ntimeout = 10\n")
    crawled = crawl(tmp_path, [site], "--render", "always", **{CHROMIUM_VARIABLE: str(wrapper)})
    assert (crawled.code, victims) == (0, [])
    assert crawled.prices(site) == expected_prices(range(2))
    (hung,) = crawled.records(Snapshot, site, Is("url", f"{site.url}hang"))
    assert (hung.status, hung.problem) == (0, "the browser failed: the page hung for 10 seconds")
    for pid in pids.read_text().split():
        with suppress(FileNotFoundError):  # no browser is left running
            assert Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"


def test_a_site_that_no_longer_needs_the_browser_is_freed_of_it(web, chromium, tmp_path):
    site = web.site("reformed", shop(NEEDLESS_RENDERINGS))
    with open_store(tmp_path / "leadscrawl.db") as store:
        store.put([Site(id=site.name, start_url=site.url, needs_browser=True)])
    crawled = crawl(tmp_path, [site], "--render", "auto")
    assert all(snapshot.rendered for snapshot in crawled.records(Snapshot, site))
    assert site_record(crawled, site).needs_browser is False


def test_without_chromium_the_crawl_says_how_to_get_it_and_goes_on(web, tmp_path):
    site = web.site("browserless", shop(6))
    crawled = crawl(tmp_path, [site], "--render", "always", PATH=str(tmp_path))
    assert crawled.stderr.count("apt install chromium") == 1
    assert crawled.prices(site) == expected_prices(range(6))
    assert crawled.run(site).outcome == "cut_short"


def test_a_wrong_path_to_the_browser_is_an_error():
    with pytest.raises(InputError, match="There is no program /no/browser"):
        find_chromium("/no/browser")


def test_the_headless_shell_is_preferred_to_the_whole_browser(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("chromium", "chromium-headless-shell"):
        (tmp_path / name).touch(0o755)
        assert find_chromium() == str(tmp_path / name)


def sample(html):
    return page_content(Capture(url="https://shop.example/tea", body=html.encode()))


def test_a_price_that_a_script_fills_in_is_a_gain():
    story = "<p>It is made by hand in a small workshop, and it lasts for years.</p>" * 40
    whole = page(product_body(1) + story, "<script>fill()</script>")
    plain = sample(whole.replace("£11.50", ""))
    assert plain.hollow
    assert gains(plain, sample(whole))


def test_a_consent_banner_is_no_gain():
    about = "<h1>About us</h1><p>We have sold kettles since 1970.</p>" + links("/a", "/b")
    banner = "<div><p>We use cookies to make this site work.</p>" + links("/privacy") + "</div>"
    assert not gains(sample(page(about, "<script>x()</script>")), sample(page(about + banner)))


def test_a_bot_wall_is_never_handed_to_the_browser():
    wall = page(
        "<h1>Checking your browser before accessing the site</h1>"
        "<p>Enable JavaScript and cookies to continue</p>",
        '<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>',
        "Just a moment...",
    )
    assert (sample(wall).hollow, sample(wall).thin) == (False, False)


def test_an_endless_list_is_scrolled_within_a_limit(web, tmp_path, chromium):
    endless = """let n = 0; const main = document.querySelector("main");
      const more = () => main.insertAdjacentHTML("beforeend", [1, 2, 3, 4].map(() =>
        `<div class=tile style="height: 600px"><a href=/products/${++n}><img src=${n}.jpg>
        <h3>Kettle ${n}</h3></a><span class=price>£${20 + n}.00</span></div>`).join(""));
      more(); addEventListener("scroll", () => scrollY && more())"""
    site = web.site("endless", {"/collections/all": scripted(endless)})
    start = SimpleNamespace(url=f"{site.url}collections/all")
    crawled = crawl(tmp_path, [start], "--render", "always", "--max-pages", 1)
    assert len(crawled.records(Observation, site)) == 4 * (1 + MAX_SCROLLS)
