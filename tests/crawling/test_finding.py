"""One process crawls all of these sites at once; each test then looks at one of them."""

import gzip
from types import SimpleNamespace

import pytest

from leadscrawl.records.facts import Snapshot
from leadscrawl.records.mentions import Mention
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from tests.crawling.web import (
    Answer,
    article,
    crawl,
    expected_prices,
    links,
    page,
    product,
    redirect,
    shop,
)

ACTIONS = ["/cart", "/?add-to-cart=7", "/account/login", "/logout.php", "/?currency=USD"]


def urlset(site, *paths):
    entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def mapped(web):
    site = web.site("mapped", shop(1) | {f"/hidden-{n}": product(n) for n in (1, 2)})
    maps = "".join(f"<sitemap><loc>{site.url}{m}</loc></sitemap>" for m in ("a.gz", "b", "map?i=1"))
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}map?i=1",
        "/map?i=1": f"<sitemapindex>{maps}</sitemapindex>",  # served as text/html
        "/a.gz": Answer(gzip.compress(urlset(site, "hidden-1").encode())),
        "/b": f"{site.url}hidden-2\n",
    }
    return site


def cookie_gate(request):
    if request.headers["Cookie"] == "seen=1":
        return product(5)
    return redirect("/gate", 302, **{"Set-Cookie": "seen=1; Path=/"})


@pytest.fixture(scope="module")
def sites(web):
    other = web.site("other", shop(1))
    real = web.site("real", shop(2))
    plain = shop(8, *ACTIONS, "/photo.jpg", "/download", other.url, "/products/item-1?PHPSESSID=9")
    plain["/products/item-0"] = product(0, extra='<a href="/x/17">Add to basket</a>')
    plain["/download"] = Answer(b"%PDF" * 50_000, headers={"Content-Type": "application/pdf"})
    feed = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    return SimpleNamespace(
        other=other,
        real=real,
        plain=web.site("plain", plain),
        moved=web.site("moved", {"/": redirect(real.url)}),
        mapped=mapped(web),
        bare=web.site("bare", shop(2)),
        fed=web.site(
            "fed",
            {
                "/": page("<h1>News</h1>", feed),
                "/rss": "<rss><channel><item><link>/story</link></item></channel></rss>",
                "/story": article(1),
            },
        ),
        endless_scroll=web.site(
            "scroll",
            {"/": page("", '<link rel="next" href="/?page=2">'), "/?page=2": product(1)},
        ),
        redirects=web.site(
            "redirects",
            shop(1, "/old", "/slash", "/out", "/members", "/gate", "/refresh")
            | {
                "/old": redirect("/products/item-0"),
                "/slash": redirect("/slash/"),
                "/slash/": product(3),
                "/out": redirect(other.url),
                "/members": redirect("/login?next=members", 302),
                "/gate": cookie_gate,
                "/refresh": '<html><meta http-equiv="refresh" content="0; url=/new"></html>',
                "/new": product(4),
            },
        ),
        filtered=web.site(
            "filtered", {"/": page(links("/keep", "/skip-me")), "/keep": product(1), "*": page("")}
        ),
    )


@pytest.fixture(scope="module")
def crawled(sites, tmp_path_factory):
    given = [s for s in vars(sites).values() if s not in (sites.other, sites.real, sites.bare)]
    options = ["--keyword", "teapot", "--exclude", "skip-", "--contact", "ops@tarn.example"]
    return crawl(tmp_path_factory.mktemp("finding"), [*given, sites.bare.name], *options)


def test_a_first_crawl_stores_every_product_with_its_price(crawled, sites):
    assert crawled.code == 0, crawled.stderr
    assert crawled.prices(sites.plain) == expected_prices(range(8))
    assert crawled.run(sites.plain).outcome == "finished"
    assert crawled.run(sites.plain).model == 1


def test_the_summary_gives_pages_products_fill_rates_and_errors(crawled, sites):
    summary = f"{sites.plain.name}: 9 pages, 8 products, 0 errors\n  filled: name 100%, price 100%"
    assert summary in crawled.stderr


def test_a_keyword_is_watched(crawled, sites):
    assert {m.url for m in crawled.records(Mention, sites.plain)} == {
        f"{sites.plain.url}products/item-1"
    }


def test_no_action_file_or_session_link_is_followed_and_no_page_twice(crawled, sites):
    pages = [f"/products/item-{n}" for n in range(8)]
    assert sorted(sites.plain.paths) == sorted(
        ["/robots.txt", "/sitemap.xml", "/", "/download", *pages]
    )
    assert not any("download" in s.url for s in crawled.records(Snapshot, sites.plain))


def test_the_crawler_says_who_it_is(crawled, sites):
    (agent,) = {hit.headers["User-Agent"] for hit in sites.plain.log}
    assert agent.startswith("leadscrawl/")
    assert agent.endswith("(+ops@tarn.example)")
    assert not any(hit.headers["Accept-Language"] for hit in sites.plain.log)


def test_neither_a_link_nor_a_redirect_leaves_the_site(crawled, sites):
    assert sites.other.log == []


def test_a_start_url_is_followed_to_the_real_host(crawled, sites):
    assert crawled.prices(sites.real) == expected_prices(range(2))
    assert sites.real.paths[:2] == ["/robots.txt", "/"]


def test_a_bare_host_is_crawled_over_http_if_it_has_no_https(crawled, sites):
    assert crawled.prices(sites.bare) == expected_prices(range(2))


def test_sitemaps_are_read_whatever_their_form(crawled, sites):
    assert crawled.prices(sites.mapped) == expected_prices(range(3))
    assert sites.mapped.paths.count("/map?i=1") == 1


def test_a_feed_leads_to_articles(crawled, sites):
    assert crawled.run(sites.fed).articles == 1
    with open_store(crawled.folder / "leadscrawl.db") as store:
        assert store.get(Site, sites.fed.name).signals == ["feed"]


def test_the_next_page_is_found_in_the_head(crawled, sites):
    assert crawled.prices(sites.endless_scroll) == expected_prices([1])


def test_redirects_are_followed_but_not_to_a_login_or_a_fetched_page(crawled, sites):
    assert crawled.prices(sites.redirects) == expected_prices([0, 3, 4, 5])
    assert sites.redirects.paths.count("/products/item-0") == 1
    assert not any("login" in path for path in sites.redirects.paths)
    origins = {s.url: s.requested_url for s in crawled.records(Snapshot, sites.redirects)}
    assert origins[f"{sites.redirects.url}new"] == f"{sites.redirects.url}refresh"


def test_a_cookie_goes_no_further_than_its_redirect(crawled, sites):
    assert [hit.path for hit in sites.redirects.log if hit.headers["Cookie"]] == ["/gate"]


def test_an_excluded_url_is_not_asked_for(crawled, sites):
    assert "/keep" in sites.filtered.paths
    assert "/skip-me" not in sites.filtered.paths


def test_without_a_site_the_project_file_names_them_each_with_its_own_settings(web, tmp_path):
    small, whole = web.site("small", shop(4)), web.site("whole", shop(4))
    entries = f'[[sites]]\nurl = "{small.url}"\nmax_pages = 3\n[[sites]]\nurl = "{whole.url}"\n'
    (tmp_path / "leadscrawl.toml").write_text(entries)
    crawled = crawl(tmp_path, [])
    assert (crawled.run(small).products, crawled.run(whole).products) == (2, 4)
