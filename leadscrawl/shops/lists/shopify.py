"""Shopify's `/products.json`. Its answers name no currency."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from leadscrawl.html.document import Document
from leadscrawl.html.evidence import Evidence
from leadscrawl.records.facts import Capture
from leadscrawl.shops.labelled import clean
from leadscrawl.shops.lists import answers
from leadscrawl.shops.lists.answers import Node, nodes, text
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.shops.product import PageOffer
from leadscrawl.urls import absolute

PAGE_SIZE, DEFAULT_PAGE_SIZE = 250, 30  # the most that it gives, and what it gives unasked
MAX_PRODUCTS = 25_000  # past it, Shopify answers 400

# Other shops embed its pictures and buy buttons, but only its own themes set these.
_SIGN = re.compile(r"""Shopify\.(?:shop\s*=\s*["']|theme\s*=\s*\{|currency\s*=\s*\{)""")
_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{[^}]{0,80}?active["']?\s*:\s*["']([A-Z]{3})""")
_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*["']\\?(/(?:[\w-]{2,12}\\?/)?)["']""")
_LIST = re.compile(r"(.*?)(?:/collections/[^/]+)?/products\.json")


def first_urls(document: Document) -> tuple[str, ...]:
    """The list of the page's own market, which may lie in a folder such as /en-ca/."""
    if "Shopify." not in document.source or not _SIGN.search(document.source):
        return ()
    root = found[1].replace("\\", "") if (found := _ROOT.search(document.source)) else "/"
    url = absolute(document.url, f"{root}products.json?limit={PAGE_SIZE}")
    return (url,) if url else ()


def brand_url(first_url: str) -> str:
    """Every theme has this page of a vendor's products."""
    return f"{first_url.partition('products.json')[0]}collections/vendors?q="


def currency(document: Document) -> str | None:
    """The one that Shopify Markets chose for this visitor."""
    return found[1] if (found := _CURRENCY.search(document.source)) else None


def is_list_address(url: str) -> bool:
    """Whether the address is that of the shop's list, or of a collection's."""
    return urlsplit(url).path.endswith("/products.json")


def entries(url: str, data: Any, currency: str | None) -> list[ListEntry] | None:
    """The answer's products, each with all its variants."""
    listed = data.get("products") if isinstance(data, dict) else None
    if not isinstance(listed, list):
        return None
    root = _LIST.sub(r"\1", urlsplit(url).path)
    found = []
    for place, node in enumerate(listed):
        handle = isinstance(node, dict) and text(node, "handle")
        page = handle and absolute(url, f"{root}/products/{quote(handle, safe='%')}")
        if page and (entry := _entry(page, node, f"/products/{place}", currency)):
            found.append(entry)
    return found


def next_urls(capture: Capture, data: Any) -> tuple[str, ...]:
    """A full page may have a next one."""
    size = min(answers.number_in(capture.url, "limit", DEFAULT_PAGE_SIZE), PAGE_SIZE)
    is_within = (answers.number_in(capture.url, "page", 1) + 1) * size <= MAX_PRODUCTS
    return (answers.next_page(capture.url),) * (0 < size <= len(data["products"]) and is_within)


def _entry(page: str, node: Node, pointer: str, currency: str | None) -> ListEntry | None:
    variants = enumerate(nodes(node.get("variants")))
    offers = [_offer(v, f"{pointer}/variants/{place}", currency) for place, v in variants]
    if not (offers and (name := text(node, "title"))):
        return None
    # A product's page opens with the first variant that can be bought.
    main = next((offer for offer in offers if offer.availability == "InStock"), offers[0])
    main.main = True
    product = answers.product_of(name, main, Evidence("shopify", pointer, answers.CONFIDENCE))
    product.brand, product.description = text(node, "vendor"), text(node, "body_html")
    pictures = (
        absolute(page, text(image, "src") or "#") for image in nodes(node.get("images"))[:1]
    )
    product.image = next((url for url in pictures if url != page), None)
    if len(offers) > 1:
        named = {offer.variant: offer for offer in (*reversed(offers), main)}
        product.offers = [offer for offer in offers if named[offer.variant] is offer]
        prices = [offer.price for offer in offers if offer.price]
        product.price_min, product.price_max = min(prices, default=None), max(prices, default=None)
    return ListEntry(page, product, page)


def _offer(variant: Node, pointer: str, currency: str | None) -> PageOffer:
    price, former = (
        next(iter(stated_values(variant.get(key))), None) for key in ("price", "compare_at_price")
    )
    title = text(variant, "title")
    offer = PageOffer(
        variant=None if title == "Default Title" else title,
        sku=clean("sku", text(variant, "sku")),
        gtin=clean("gtin", text(variant, "barcode")),
        price=price,
        regular_price=answers.higher(former, price),
        currency=currency if price else None,
        availability=answers.stock(variant.get("available")),
    )
    return answers.with_evidence(offer, "shopify", pointer)
