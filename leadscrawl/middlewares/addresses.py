"""A public site cannot lead the crawler to a private address."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, IgnoreRequest
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.error import DNSLookupError

from leadscrawl.crawling.resolver import is_localhost

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")  # its last 32 bits are an IPv4 address


class PrivateAddressError(IgnoreRequest):
    """The request would leave the network that the user pointed the crawler at."""


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def may_lead(start: Address | None, target: Address) -> bool:
    """Whether a crawl that started at one address may go on to another."""
    if start and start.is_loopback:
        return target.is_loopback
    return target == start or is_public(target)


class AddressMiddleware:
    """The crawl's first request is for the host that the user named, wherever that is
    unless `public_only` is set.

    Names are resolved by Scrapy's caching resolver, so the download gets the checked answer.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        settings = getattr(crawler.spider, "crawl_settings", None)
        self._public_only = bool(settings and settings.public_only)
        self._start_host: str | None = None
        self._start: Address | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        if self._start_host is None:
            start = await _resolve(host, request)
            if self._public_only and not (start and is_public(start)):
                raise self._refuse("it has no public address, and 'public_only' is set")
            self._start_host, self._start = host, start
        elif self._leaves_machine(host):
            raise self._refuse(f"a site on this machine may not lead to {host}")
        elif (address := await _resolve(host, request)) and not may_lead(self._start, address):
            raise self._refuse(f"it leads to the private address {address}")
        if self._start and self._start.is_loopback and _has_environments_proxy(request):
            # The environment's proxy would reach its own machine, not this one.
            request.meta["proxy"] = None
            request.headers.pop("Proxy-Authorization", None)

    def _leaves_machine(self, host: str) -> bool:
        """A local copy of a site names its original's hosts, which are not even looked up."""
        if not (self._start and self._start.is_loopback and self._start_host):
            return False
        if address := _literal(host):
            return not address.is_loopback
        same = host.removeprefix("www.") == self._start_host.removeprefix("www.")
        return not (same or is_localhost(host))

    def _refuse(self, reason: str) -> PrivateAddressError:
        self.crawler.stats.inc_value("addresses/refused")
        return PrivateAddressError(reason)


def _has_environments_proxy(request: Request) -> bool:
    """Scrapy has by now taken the credentials out of the proxy's URL."""
    proxy, own = request.meta.get("proxy"), getproxies().get(urlparse_cached(request).scheme)
    return bool(proxy and own) and urlsplit(proxy).netloc in re.split("[@/]", own or "")


def _literal(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


async def _resolve(host: str, request: Request) -> Address | None:
    """None if only the proxy can resolve the name."""
    from twisted.internet import reactor

    if address := _literal(host):
        return address
    try:
        lookup = reactor.resolver.getHostByName(host)
        return ip_address(await maybe_deferred_to_future(lookup))
    except (DNSLookupError, ValueError) as error:
        if request.meta.get("proxy"):
            return None
        raise CannotResolveHostError(host) from error
