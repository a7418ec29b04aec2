"""A site of the project, with whatever settings it has of its own."""

from typing import Any

from pydantic import field_validator, model_validator

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.schedule import Timing
from leadscrawl.errors import InputError
from leadscrawl.urls import site_name


class SiteSettings(CrawlSettings, Timing):
    """Only the keys that were given count; the others come from [crawl] and [schedule]."""

    url: str  # a host or a start URL
    pins: dict[str, str] = {}  # field: a CSS or XPath selector

    @property
    def name(self) -> str:
        return site_name(self.url)

    @model_validator(mode="before")
    @classmethod
    def _from_url(cls, given: Any) -> Any:
        return {"url": given} if isinstance(given, str) else given

    @field_validator("url")
    @classmethod
    def _is_a_site(cls, url: str) -> str:
        try:
            site_name(url)
        except InputError:
            raise ValueError("give a host, such as shop.example, or an http(s) URL") from None
        return url.strip()
