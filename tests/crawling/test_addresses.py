"""Nothing here connects to anything but this file's own loopback servers."""

from ipaddress import ip_address

import pytest

from leadscrawl.middlewares.addresses import is_public, may_lead
from tests.crawling.web import ROOT, SCRAPY, redirect, run, shop

RESOLVER = """
from twisted.internet.defer import fail, succeed
from twisted.internet.error import DNSLookupError
from scrapy.resolver import CachingThreadedResolver

class Resolver(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):
        known = name in ("inside.example", "127.0.0.1")
        return succeed("127.0.0.1") if known else fail(DNSLookupError(name))
"""


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "fd00::1", "fe80::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_an_address_is_private_in_any_spelling(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    ("start", "target", "allowed"),
    [
        ("93.184.216.34", "93.184.216.35", True),
        ("93.184.216.34", "64:ff9b::5db8:d822", True),
        ("93.184.216.34", "127.0.0.1", False),
        ("10.0.0.5", "10.0.0.5", True),
        ("10.0.0.5", "10.0.0.6", False),
        ("10.0.0.5", "93.184.216.34", True),
        ("127.0.0.1", "127.0.0.2", True),
        ("127.0.0.1", "10.0.0.5", False),
    ],
)
def test_where_a_site_may_lead(start, target, allowed):
    assert may_lead(ip_address(start), ip_address(target)) is allowed


def crawl_through_proxy(web, folder, domain):
    """The server is also the proxy, so that a name which only it knows counts as public."""
    (folder / "fake_dns.py").write_text(RESOLVER)
    arguments = [f"domain=http://{domain}/", "delay=0", "render=never", f"store={folder}/s.db"]
    resolver = "-sTWISTED_DNS_RESOLVER=fake_dns.Resolver"
    return run(
        [*SCRAPY, "crawl", "site", resolver, *(f"-a{argument}" for argument in arguments)],
        ROOT,
        PYTHONPATH=f"{ROOT}:{folder}",
        http_proxy=f"http://127.0.0.1:{web.server_port}",
    )


def test_a_public_site_cannot_redirect_its_start_to_a_private_address(web, tmp_path):
    private = web.host(f"127.0.0.1:{web.server_port}", shop(1))
    web.host("moving.example", {"/": redirect(private.url)})
    done = crawl_through_proxy(web, tmp_path, "moving.example")
    assert done.returncode == 1
    assert "it leads to the private address 127.0.0.1" in done.stderr
    assert private.log == []


def test_nor_name_a_sitemap_on_a_host_that_resolves_to_one(web, tmp_path):
    private = web.host(f"inside.example:{web.server_port}", shop(1))
    cdn = web.host("cdn.example", {})
    named = f"Sitemap: {private.url}map.xml\nSitemap: {cdn.url}map.xml"
    web.host("naming.example", shop(2) | {"/robots.txt": named})
    done = crawl_through_proxy(web, tmp_path, "naming.example")
    assert done.returncode == 0, done.stderr
    assert cdn.paths == ["/robots.txt", "/map.xml"]
    assert private.log == []
