"""Where a site's server stands (GeoIP) and where its domain's holder is (RDAP). Off by default."""

import json
import logging
import socket
import time
import urllib.request
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from leadscrawl import __version__
from leadscrawl.config.metadata import MetadataSettings
from leadscrawl.errors import MissingExtraError
from leadscrawl.sites.countries import country, country_named

logger = logging.getLogger(__name__)

TIMEOUT = 10  # seconds for each answer
MAX_ANSWER_BYTES = 2**21  # IANA's whole list has about 70 KB


def site_lookups(site: str, settings: MetadataSettings) -> dict[str, str]:
    """Country codes under "geoip" and "rdap". A look-up that fails is logged and left out."""
    host = urlsplit(f"//{site}").hostname or ""
    asked: dict[str, Callable[[], str | None]] = {}
    if file := settings.geoip:
        asked["geoip"] = lambda: _server_country(host, file)
    if settings.rdap:
        asked["rdap"] = lambda: _holder_country(host, settings.rdap_bootstrap)
    found = {}
    for name, look_up in asked.items():
        try:
            if code := look_up():
                found[name] = code
        except Exception as error:  # other people's files and answers can be wrong in any way
            logger.warning("The look-up of %s by metadata.%s failed: %s", site, name, error)
    return found


def _server_country(host: str, file: str) -> str | None:
    try:
        import maxminddb
    except ImportError as error:
        raise MissingExtraError("GeoIP", "geoip") from error

    with maxminddb.open_database(file) as database:
        family = socket.AF_INET if database.metadata().ip_version == 4 else socket.AF_UNSPEC
        for *_, address in socket.getaddrinfo(host, None, family, socket.SOCK_STREAM):
            record: Any = database.get(str(address[0])) or {}
            place = record.get("country") or record.get("registered_country")
            # MaxMind and DB-IP nest the code; other makers of the format keep it flat.
            code = place.get("iso_code") if isinstance(place, dict) else None
            if found := country(code or record.get("country_code") or str(place)):
                return found
    return None


def _holder_country(host: str, bootstrap: str) -> str | None:
    domain = _registered_domain(host)
    server = domain and _server_for(domain, _get(bootstrap))
    if not server:
        return None
    answer = _get(f"{server.rstrip('/')}/domain/{domain}")  # RFC 9082
    if found := next(_registrant_countries(answer), None):
        return found
    # A thin registry, such as that of .com, refers to the registrar for the holder.
    for link in answer.get("links", ()):
        if link.get("rel") == "related" and link.get("type") == "application/rdap+json":
            return next(_registrant_countries(_get(link["href"])), None)
    return None


def _registered_domain(host: str) -> str | None:
    import tldextract

    parts = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)(host)
    if parts.ipv4 or parts.ipv6 or "." not in host:
        return None
    return f"{parts.domain}.{parts.suffix}" if parts.suffix else ".".join(host.split(".")[-2:])


def _server_for(domain: str, bootstrap: Any) -> str | None:
    """The server of the longest matching suffix, over https if it offers that (RFC 9224)."""
    offers: list[tuple[int, bool, str]] = [
        (len(suffix), url.startswith("https:"), url)
        for suffixes, urls in bootstrap["services"]
        for suffix in suffixes
        if domain.endswith(f".{suffix.lower()}")
        for url in urls
    ]
    return max(offers)[2] if offers else None


def _registrant_countries(holder: Any) -> Iterator[str]:
    """From the jCards (RFC 9083, 7095): an address's "cc" (RFC 8605), or its last component."""
    for entity in holder.get("entities", ()):
        card = entity.get("vcardArray", ("vcard", ()))[1]
        for name, parameters, _, value, *_ in (
            card if "registrant" in entity.get("roles", ()) else ()
        ):
            if name == "adr":
                written = value[-1] if isinstance(value, list) and value else ""
                if found := country(parameters.get("cc", "")) or country_named(str(written)):
                    yield found
        yield from _registrant_countries(entity)


def _get(url: str) -> Any:
    """Over http(s) alone, whatever a list or a redirect names."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPRedirectHandler,
        urllib.request.HTTPErrorProcessor,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.UnknownHandler,
    ):
        opener.add_handler(handler())
    opener.addheaders = [
        ("Accept", "application/rdap+json, application/json"),
        ("User-Agent", f"leadscrawl/{__version__}"),
    ]
    deadline, body = time.monotonic() + TIMEOUT, bytearray()
    with opener.open(url, timeout=TIMEOUT) as answer:
        while chunk := answer.read1(65536):
            body += chunk
            if len(body) > MAX_ANSWER_BYTES or time.monotonic() > deadline:
                raise ValueError(f"the answer from {url} is too long or too slow")
    return json.loads(body)
