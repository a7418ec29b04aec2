import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.crawling.url_lists import MAX_ENTRIES, Entry, read_url_list

BASE = "https://shop.example/sitemap.xml"
TEA = "https://shop.example/tea"
MARCH = datetime(2025, 3, 1, tzinfo=UTC)
SITEMAP = f"""<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
<url><image:image><image:loc>{TEA}.jpg</image:loc></image:image>
<loc>
  {TEA}
</loc><lastmod>2025-03-01</lastmod></url></urlset>"""


def urls(body):
    return [entry.url for entry in read_url_list(body, BASE).pages]


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP.encode(),
        gzip.compress(SITEMAP.encode()),
        f"\ufeff\n\n{SITEMAP}".encode(),
        f"<b>Warning</b>: headers already sent<br>{SITEMAP}".encode(),
        SITEMAP.replace("UTF-8", "UTF-16").encode("utf-16"),
        SITEMAP.replace("</urlset>", "<url><loc>https://shop.exa").encode(),
    ],
    ids=["plain", "gzip", "byte order mark", "PHP warning", "UTF-16", "cut off"],
)
def test_a_sitemap_reads_the_same_as_servers_really_send_it(body):
    listed = read_url_list(body, BASE)
    assert listed.pages == [Entry(TEA, MARCH)]
    assert (listed.is_feed, listed.is_news, listed.truncated) == (False, False, False)


@pytest.mark.parametrize("written", ["a=1&b=2", "a=1&amp;b=2", "<![CDATA[a=1&b=2]]>"])
def test_an_ampersand_survives_escaped_or_not(written):
    body = f"<urlset><url><loc>{TEA}?{written}</loc></url></urlset>"
    assert urls(body.encode()) == [f"{TEA}?a=1&b=2"]


@pytest.mark.parametrize(
    "body",
    [
        f"<rss><channel><link>/</link><image><url>/logo</url></image><item><link>{TEA}</link>"
        "<pubDate>Sat, 01 Mar 2025 01:00:00 +0100</pubDate></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/edit"/>'
        '<link href="/tea"/><updated>2025-03-01T00:00:00Z</updated></entry></feed>',
        json.dumps({"items": [7, {"url": TEA, "date_published": "2025-03-01T00:00:00Z"}]}),
    ],
    ids=["RSS", "Atom", "JSON Feed"],
)
def test_feeds_give_their_entries_and_dates(body):
    listed = read_url_list(body.encode(), BASE)
    assert (listed.is_feed, listed.pages) == (True, [Entry(TEA, MARCH)])


@pytest.mark.parametrize(
    "body",
    [
        f"<rss><item><guid>{TEA}</guid></item></rss>",
        f'<rss><item><link> </link><guid isPermaLink="TRUE">{TEA}</guid></item></rss>',
        f"<rss><item><guid>{TEA}?p=7</guid><link>{TEA}</link></item><item><guid>7</guid></item>"
        f'<item><guid isPermaLink="false">{TEA}?p=8</guid></item></rss>',
        f'<urlset><url><xhtml:link rel="alternate" hreflang="de" href="{TEA}-de"/>'
        f"<loc>{TEA}</loc></url></urlset>",
        f'<feed><entry><link type="application/pdf" href="/a.pdf"/><link href="{TEA}"/></entry>',
    ],
    ids=["guid", "empty link", "no permalink", "translation", "other type"],
)
def test_an_entry_gives_its_own_address(body):
    assert urls(body.encode()) == [TEA]


def test_addresses_are_resolved_against_each_base_above_them():
    body = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://blog.example/en/">
    <entry xml:base="2025/"><link xml:base="03/" href="tea"/></entry>
    <entry><link href="coffee"/></entry></feed>"""
    assert urls(body) == ["https://blog.example/en/2025/03/tea", "https://blog.example/en/coffee"]


def test_a_news_sitemap_is_told_apart():
    news = "<news:news><news:publication_date>2025-03-01</news:publication_date></news:news>"
    listed = read_url_list(f"<urlset><url><loc>{TEA}</loc>{news}</url></urlset>".encode(), BASE)
    assert (listed.is_news, listed.pages) == (True, [Entry(TEA, MARCH)])


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    declared = f'<!DOCTYPE urlset [<!ENTITY s SYSTEM "{secret.as_uri()}">]>'
    listed = f"{declared}<urlset><url><loc>/tea&s;x</loc></url></urlset>"
    assert urls(listed.encode()) == [f"{TEA}&s;x"]


def test_entries_past_the_limit_are_left_out_and_owned_up_to():
    listed = read_url_list(f"{TEA}\n".encode() * (MAX_ENTRIES + 5), BASE)
    assert (len(listed.pages), listed.truncated) == (MAX_ENTRIES, True)


def test_a_flood_of_other_elements_is_not_kept_in_memory():
    listed = read_url_list(b"<urlset>" + b"<a/>" * 10**6 + b"<url><loc>/late</loc></url>", BASE)
    assert (listed.pages, listed.truncated) == ([], True)


PIECES = [b"<url>", b"</url>", b"<loc>", b"</loc>", b"<item>", b"<?xml", b"http://", b"{", b"&"]


@given(st.lists(st.sampled_from([*PIECES, b"\x1f\x8b", SITEMAP.encode()]) | st.binary(max_size=8)))
def test_any_bytes_give_only_http_urls(pieces):
    assert all(url.startswith("http") for url in urls(b"".join(pieces)))
