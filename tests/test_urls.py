import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl import urls
from leadscrawl.errors import InputError
from leadscrawl.urls import absolute, clean_url, destination, site_name, site_of, url_key


@pytest.mark.parametrize(
    ("given_as", "site"),
    [
        ("WWW.Shop.Example", "shop.example"),
        ("https://shop.example:443/a", "shop.example"),
        ("http://shop.example:8080", "shop.example:8080"),
        ("bücher.example", "xn--bcher-kva.example"),
        ("http://[::1]:81/", "[::1]:81"),
    ],
)
def test_a_site_is_its_host_and_any_unusual_port(given_as, site):
    assert site_name(given_as) == site


@pytest.mark.parametrize(
    "given_as", ["", "two words", "ftp://shop.example", "https://", "a.example:x"]
)
def test_what_is_no_site_is_refused(given_as):
    with pytest.raises(InputError):
        site_name(given_as)


def test_tracking_sessions_and_credentials_are_no_part_of_an_address():
    url = (
        "https://me:secret@Shop.example:443/a;jsessionid=1?id=2&utm_source=x&PHPSESSID=3&size=4#top"
    )
    assert clean_url(url) == "https://shop.example/a?id=2&size=4"


def test_a_parameter_that_names_the_product_is_kept():
    assert clean_url("https://a.example/p.php?ref=4711") != clean_url(
        "https://a.example/p.php?ref=4712"
    )
    assert clean_url("https://a.example/p?ref=newsletter") == "https://a.example/p"


def test_spellings_of_one_address_share_a_key():
    assert url_key("http://www.a.example/p/index.html?b=1&a=2") == url_key(
        "https://a.example/p?a=2&b=1"
    )
    assert url_key("https://a.example/p?a=1") != url_key("https://a.example/p?a=2")


def test_an_address_is_escaped_or_else_dropped():
    assert (
        absolute("https://bücher.example/", "/größe")
        == "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe"
    )
    assert absolute("https://a.example/", "/\ud800") is None
    assert absolute("https://a.example/", "//%/page") is None


def test_a_wrapped_link_leads_to_what_it_wraps():
    assert (
        destination("https://go.example/?u=https%3A%2F%2Fa.example%2Fp%3Fgclid%3D1")
        == "a.example/p"
    )
    assert destination("https://go.example/?u=https%253A%252F%252Fa.example%252Fp") == "a.example/p"


@given(
    st.lists(
        st.sampled_from([*"/?#&=:@[]%. \\é", "http://", "a.example", "..", "gclid=1"]), max_size=12
    )
)
def test_any_reference_gives_a_clean_http_url_or_nothing(pieces):
    if url := absolute("https://base.example/a/", "".join(pieces)):
        assert url.startswith(("http://", "https://"))
        assert site_of(url)
        assert clean_url(url) == url
        assert destination(url)


@settings(max_examples=1000)
@given(
    st.sampled_from(["https://a.example", "http://www.a.example:80", "http://0x7f.1", "http://:"]),
    st.lists(
        st.sampled_from([*"///aZ.~%+,=@-_?&:", "%2e", "..", "index.html", "gclid=1"]), max_size=8
    ),
)
def test_a_plain_address_reads_like_any_other(origin, pieces):
    def readings():
        for cached in (urls.site_of, urls._cleaned, urls._resolve, urls.url_key):
            cached.cache_clear()
        url = absolute(f"{origin}/b", path)
        return url, site_of(origin + path), clean_url(origin + path), url and url_key(url)

    path = "/" + "".join(pieces)
    with patch.object(urls, "_PLAIN", re.compile("(?!)")):
        expected = readings()
    assert readings() == expected


def test_a_fragment_is_no_part_of_where_a_link_leads():
    assert absolute("https://a.example/b/", "c#d") == "https://a.example/b/c"
    assert absolute("https://a.example/b/", "c #d") == "https://a.example/b/c%20"
    assert absolute("https://a.example/b/", "#d") == "https://a.example/b/"
