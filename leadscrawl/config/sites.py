"""A site of the project, with whatever settings it has of its own."""

import re
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import StringConstraints, field_validator, model_validator

from leadscrawl.config.alerts import Variable
from leadscrawl.config.comparing import Currency
from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.schedule import Timing
from leadscrawl.errors import InputError
from leadscrawl.urls import site_name, site_of, start_url

Country = Annotated[str, StringConstraints(pattern="^[A-Za-z]{2}$", to_upper=True)]

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)  # RFC 9110 section 5.6.2
_OWN_HEADERS = ("user-agent", "host", "content-length", "if-none-match", "if-modified-since")
_SECRET_HEADER = re.compile(r"authorization|api-?key|token|secret|password", re.IGNORECASE)


class SiteSettings(CrawlSettings, Timing):
    """Only the keys that were given count; the others come from [crawl] and [schedule]."""

    url: str  # a host or a start URL
    pages: tuple[str, ...] = ()  # addresses to ask for first; by default, nothing else is
    feed: str | None = None  # its address, if the start page and robots.txt do not name it
    display_name: str | None = None
    country: Country | None = None
    currency: Currency | None = None
    paused: bool = False
    pins: dict[str, str] = {}  # field: a CSS or XPath selector
    headers: dict[str, str] = {}
    headers_env: dict[str, Variable] = {}
    cookies: dict[str, str] = {}
    cookies_env: dict[str, Variable] = {}
    proxy: str | None = None
    proxy_env: Variable | None = None

    @property
    def name(self) -> str:
        return site_name(self.url)

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("pages"):
            return {"goal": "pages"} | given
        return {"url": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _pages_are_its_own(self) -> Self:
        for page in self.pages:
            if "://" not in page or site_of(page) != self.name:
                raise ValueError(f"give each of 'pages' as a whole http(s) URL on {self.name}")
        return self

    @field_validator("url")
    @classmethod
    def _is_a_site(cls, url: str) -> str:
        try:
            start_url(url)
        except InputError:
            raise ValueError("give a host, such as shop.example, or an http(s) URL") from None
        return url.strip()

    @field_validator("headers", "headers_env", "cookies", "cookies_env")
    @classmethod
    def _fit_a_request(cls, given: dict[str, str]) -> dict[str, str]:
        for name, value in given.items():
            if not (_TOKEN.fullmatch(name) and value.isascii() and value.isprintable()):
                raise ValueError("give names without spaces, and values in ASCII on one line")
        return given

    @field_validator("headers", "headers_env")
    @classmethod
    def _leave_the_crawler_honest(cls, headers: dict[str, str]) -> dict[str, str]:
        if own := [name for name in headers if name.lower() in _OWN_HEADERS]:
            raise ValueError(f"the crawler sets {own[0]} itself; 'contact' adds to its user agent")
        return headers

    @field_validator("headers")
    @classmethod
    def _hold_no_secret(cls, headers: dict[str, str]) -> dict[str, str]:
        if secret := next(filter(_SECRET_HEADER.search, headers), None):
            raise ValueError(f"{secret} is a secret: name its variable in 'headers_env'")
        return headers

    @field_validator("proxy")
    @classmethod
    def _has_no_password(cls, proxy: str | None) -> str | None:
        if proxy and "@" in proxy:
            raise ValueError("put a URL with a password in a variable, and name it in 'proxy_env'")
        if proxy and not is_proxy(proxy):
            raise ValueError("give an http(s) URL, such as http://proxy.example:3128")
        return proxy


def is_proxy(url: str) -> bool:
    """Whether Scrapy can use it as a proxy's URL."""
    return bool(site_of(url)) and urlsplit(url).scheme in ("http", "https")
