import gzip
import socket
import ssl
import struct
import time
from types import SimpleNamespace

import pytest
import trustme

from leadscrawl.crawling.walk import MAX_REFUSALS_IN_A_ROW
from leadscrawl.html.document import MAX_BODY_BYTES
from leadscrawl.records.facts import Snapshot
from leadscrawl.store.query import Is
from tests.crawling.web import (
    Answer,
    FakeSite,
    Web,
    crawl,
    expected_prices,
    links,
    page,
    product,
    redirect,
    shop,
)

BUDGET = 80
BOMB = gzip.compress(b" " * (4 * MAX_BODY_BYTES), compresslevel=1)


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        request.wfile.write(b" ")
        time.sleep(0.1)


def flood(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        request.wfile.write(b" " * 2**20)


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def break_off(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + product(9).encode())


def endless(request):
    """A calendar, and facets that combine without end."""
    stem = request.path if "?" in request.path else f"{request.path}?view=1"
    facets = [f"{stem}&{name}{len(stem)}=1" for name in ("color", "size", "sort")]
    return page(links(f"/calendar/{time.monotonic_ns()}", *facets))


def catalogue():
    pages = {"/": page(links("/calendar/1", "/search?q=a", "/list?page=1")), "*": endless}
    for number in range(4):
        items = {f"/p/item-{n}": product(n) for n in range(number * 10, number * 10 + 10)}
        facets = [f"/list?page={number + 1}&{name}=1" for name in ("color", "size", "sort")]
        listed = links(*facets, *items, f"/list?page={min(number + 2, 4)}")
        pages |= items | {f"/list?page={number + 1}": page(listed)}
    return pages


FAULTS = {
    "/flood": (flood, "the answer is larger than the limit"),
    "/reset": (reset, "the connection broke before an answer"),
    "/half": (break_off, "the connection broke during the answer"),
    "/loop": (redirect("/loop"), "more than 10 redirects"),
    "/bomb": (
        Answer(BOMB, headers={"Content-Encoding": "gzip"}),
        "unpacked, the answer is larger than the limit",
    ),
}


@pytest.fixture(scope="module")
def sites(web):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # held, so that nothing else listens there
        odd = {
            "/deep": page("<div>" * 2000),
            "/gzip": Answer("not gzip", headers={"Content-Encoding": "gzip"}),
            "/nowhere": redirect("http://[broken"),
            "/file": redirect("file:///nonexistent"),
            "/spiral": redirect("/spiral/1"),
            "*": lambda request: redirect(f"{request.path}/1") if "spiral" in request.path else "",
        }
        down = [f"/down/{n}" for n in range(60)]
        yield SimpleNamespace(
            faulty=web.site("faulty", shop(3, *FAULTS) | {p: f[0] for p, f in FAULTS.items()}),
            dripping=web.site("dripping", shop(1, "/drip") | {"/drip": drip}),
            odd=web.site("odd", shop(2, *list(odd)[:-1]) | odd),
            bombed=web.site("bombed", shop(2) | {"/sitemap.xml": Answer(BOMB)}),
            endless=web.site("endless", catalogue()),
            dying=web.site("dying", shop(2, *down) | dict.fromkeys(down, reset)),
            blank=web.site("blank", {"/": page("<p>Coming soon.</p>")}),
            walled=web.site("walled", {"/": Answer(page("<h1>Access denied</h1>"), 403)}),
            absent=FakeSite(f"127.0.0.1:{unused.getsockname()[1]}", {}),
        )


@pytest.fixture(scope="module")
def crawled(sites, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (folder / "leadscrawl.toml").write_text(f'[[sites]]\nurl = "{sites.dripping.url}"\ntimeout = 6')
    return crawl(folder, vars(sites).values(), "--max-pages", BUDGET)


@pytest.mark.parametrize("path", FAULTS)
def test_a_faulty_answer_is_recorded_with_its_cause(crawled, sites, path):
    (snapshot,) = crawled.records(Snapshot, sites.faulty, Is("url", sites.faulty.url + path[1:]))
    assert (snapshot.status, snapshot.problem, snapshot.body) == (0, FAULTS[path][1], None)


def test_faults_cost_few_requests_and_no_product(crawled, sites):
    assert crawled.prices(sites.faulty) == expected_prices(range(3))
    assert crawled.run(sites.faulty).errors == len(FAULTS)
    tries = {path: sites.faulty.paths.count(path) for path in ("/bomb", "/flood", "/loop")}
    assert tries == {"/bomb": 1, "/flood": 1, "/loop": 11}


def test_a_dripping_answer_costs_two_timeouts(crawled, sites):
    (snapshot,) = crawled.records(Snapshot, sites.dripping, Is("status", 0))
    assert snapshot.problem == "no whole answer came in time"
    assert sites.dripping.paths.count("/drip") == 2
    assert crawled.prices(sites.dripping) == expected_prices([0])


def test_malformed_answers_do_not_end_the_crawl(crawled, sites):
    assert crawled.prices(sites.odd) == expected_prices(range(2))
    assert crawled.run(sites.odd).outcome == "finished"


def test_a_sitemap_bomb_is_cut_off_at_the_stated_limit(crawled, sites):
    assert crawled.prices(sites.bombed) == expected_prices(range(2))
    assert "50 MiB" in crawled.run(sites.bombed).reason


def test_endless_links_cannot_eat_the_budget(crawled, sites):
    assert crawled.prices(sites.endless) == expected_prices(range(40))
    assert len(sites.endless.log) == BUDGET + len(["/robots.txt", "/sitemap.xml"])
    run = crawled.run(sites.endless)
    assert (run.outcome, run.reason) == ("cut_short", f"the budget of {BUDGET} pages is spent")


def test_a_site_that_stops_answering_is_left(crawled, sites):
    assert f"{MAX_REFUSALS_IN_A_ROW} requests in a row failed" in crawled.run(sites.dying).reason
    assert len(set(sites.dying.paths)) < 45


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("absent", "is unreachable: the connection was refused"),
        ("blank", "yields nothing: its start page has no product"),
        ("walled", "yields nothing: it could not be read: a block or consent page (status 403)"),
    ],
)
def test_a_failed_site_names_the_cause(crawled, sites, label, cause):
    assert crawled.code == 1
    assert cause in crawled.error(getattr(sites, label))


def test_the_time_budget_ends_a_crawl(web, tmp_path):
    site = web.site("patient", shop(2) | {"/robots.txt": "User-agent: *\nCrawl-delay: 200"})
    crawled = crawl(tmp_path, [site], "--max-minutes", "0.03")
    assert "the time budget of 0.03 minutes is spent" in crawled.error(site)


def test_a_store_that_cannot_be_written_fails_before_any_request(web, tmp_path):
    site = web.site("unstored", shop(2))
    (tmp_path / "file").touch()
    crawled = crawl(tmp_path, [site], "--store", "file/store.db")
    assert crawled.code == 1
    assert "file/store.db" in crawled.stderr
    assert site.log == []


def test_certificates_are_checked_and_never_lead_back_to_http(tmp_path):
    trusted, unknown = trustme.CA(), trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "ca.pem")
    contexts = [ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) for _ in range(2)]
    trusted.issue_cert("good.localhost").configure_cert(contexts[0])
    unknown.issue_cert("forged.localhost").configure_cert(contexts[1])
    with Web(contexts[0]) as honest, Web(contexts[1]) as forger:
        good, misnamed = honest.site("good", shop(2)), honest.site("misnamed", shop(2))
        forged = forger.site("forged", shop(2))
        given = [site.name for site in (good, misnamed, forged)]
        crawled = crawl(tmp_path, given, SSL_CERT_FILE=str(tmp_path / "ca.pem"))
    assert crawled.prices(good) == expected_prices(range(2))
    for site in (misnamed, forged):
        assert "its certificate is not valid" in crawled.error(site)
        assert site.log == []
