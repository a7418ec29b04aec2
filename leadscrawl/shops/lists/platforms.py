"""The lists of products that shop platforms publish as JSON, behind one interface."""

import json
from dataclasses import dataclass
from typing import Any, Protocol

from leadscrawl.html.document import Document
from leadscrawl.html.parsing import MAX_BODY_BYTES
from leadscrawl.records.facts import Capture
from leadscrawl.shops.lists import shopify, woocommerce
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.model import PlatformName


class Platform(Protocol):
    """What a platform's module provides."""

    def first_urls(self, document: Document) -> tuple[str, ...]:
        """Where its list starts. Empty if the page is not of this platform."""

    def brand_url(self, first_url: str) -> str:
        """The start of the address of one brand's products, which ends with the brand's name."""

    def currency(self, document: Document) -> str | None:
        """The currency in which the shop answers this visitor, if the page names it."""

    def is_list_address(self, url: str) -> bool: ...

    def entries(self, url: str, data: Any, currency: str | None) -> list[ListEntry] | None:
        """None if the JSON is no list of products. Products that cannot be read are left out."""

    def next_urls(self, capture: Capture, data: Any) -> tuple[str, ...]:
        """What to ask for after this answer."""


PLATFORMS: dict[PlatformName, Platform] = {"shopify": shopify, "woocommerce": woocommerce}


@dataclass(frozen=True, slots=True)
class Storefront:
    """A shop's platform, as one of its pages shows it."""

    platform: PlatformName
    currency: str | None
    urls: tuple[str, ...]  # the first to ask for; the shop may have turned them off
    brand_url: str  # a brand's name is to be appended


@dataclass(frozen=True, slots=True)
class Answer:
    """One page of a platform's list."""

    platform: PlatformName
    entries: list[ListEntry]
    next_urls: tuple[str, ...]  # empty at the end


def find_platform(document: Document) -> Storefront | None:
    """The platform that made the page, if it is one that publishes its products."""
    for name, platform in PLATFORMS.items():
        if urls := platform.first_urls(document):
            return Storefront(name, platform.currency(document), urls, platform.brand_url(urls[0]))
    return None


def is_list_address(url: str) -> bool:
    """Whether the address is that of some platform's list of products."""
    return any(platform.is_list_address(url) for platform in PLATFORMS.values())


def read_answer(capture: Capture, currency: str | None = None) -> Answer | None:
    """None unless the address and the body are those of a platform's list of products.

    `currency` is the shop's, for a platform whose answers name none.
    """
    name = next((n for n, p in PLATFORMS.items() if p.is_list_address(capture.url)), None)
    if name is None or capture.status != 200 or len(capture.body) > MAX_BODY_BYTES:
        return None
    try:
        data = json.loads(capture.body)
    except (ValueError, RecursionError):
        return None
    entries = PLATFORMS[name].entries(capture.url, data, currency)
    if entries is None:
        return None
    return Answer(name, entries, PLATFORMS[name].next_urls(capture, data))
