"""A site's own headers, cookies and proxy, which go to that site and to no other."""

import os
from collections.abc import Mapping
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from leadscrawl.config.sites import SiteSettings, is_proxy
from leadscrawl.errors import InputError
from leadscrawl.urls import site_of


class SiteAccessMiddleware:
    """Raises `InputError` when it is made, if the environment lacks one of the site's secrets."""

    def __init__(self, site: SiteSettings) -> None:
        self._site = site.name
        self._headers = site.headers | _secrets(site, site.headers_env)
        self._cookies = site.cookies | _secrets(site, site.cookies_env)
        self._proxy = _secret(site, site.proxy_env) if site.proxy_env else site.proxy
        if self._proxy and not is_proxy(self._proxy):
            raise InputError(f"${site.proxy_env} is no proxy. Set it to an http(s) URL.")
        self._encrypted = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (site := getattr(crawler.spider, "site_settings", None)) is None:
            raise NotConfigured
        return cls(site)

    def process_request(self, request: Request) -> None:
        if self._proxy:  # also for the hosts of the site's scripts, which may price by country
            request.meta["proxy"] = self._proxy
        is_site, is_https = site_of(request.url) == self._site, request.url.startswith("https:")
        if is_site and (is_https or not self._encrypted):
            request.meta["has_site_access"] = True
            request.headers.update(self._headers)
            if self._cookies:
                request.headers["Cookie"] = self._with_cookies(request.headers.get("Cookie") or b"")
        elif request.meta.pop("has_site_access", False):  # a redirect keeps most headers
            for name in (*self._headers, "Cookie"):
                request.headers.pop(name, None)

    def process_response(self, request: Request, response: Response) -> Response:
        """Once the site has answered over https, nothing of this is sent in the clear."""
        if site_of(request.url) == self._site and request.url.startswith("https:"):
            self._encrypted = True
        return response

    def _with_cookies(self, sent: bytes) -> str:
        """The user's choice wins over what the site has set on the way."""
        pairs = (pair.partition("=") for pair in sent.decode("latin-1").split("; ") if pair)
        cookies = {name: value for name, _, value in pairs} | self._cookies
        return "; ".join(f"{name}={value}" for name, value in cookies.items())


def _secrets(site: SiteSettings, variables: Mapping[str, str]) -> dict[str, str]:
    return {name: _secret(site, variable) for name, variable in variables.items()}


def _secret(site: SiteSettings, variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not (value and value.isascii() and value.isprintable()):
        raise InputError(f"{site.name} needs ${variable}. Set it to one line of ASCII text.")
    return value
