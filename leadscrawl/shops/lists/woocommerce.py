"""WooCommerce's Store API. Variations are listed apart from their products."""

import re
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from w3lib.url import add_or_replace_parameters, url_query_cleaner, url_query_parameter

from leadscrawl.html.document import Document
from leadscrawl.html.evidence import Evidence
from leadscrawl.records.facts import Capture
from leadscrawl.shops.labelled import clean
from leadscrawl.shops.lists import answers
from leadscrawl.shops.lists.answers import Node, nodes, text
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.money.numbers import as_price
from leadscrawl.shops.product import PageOffer, Product
from leadscrawl.urls import absolute, site_of

PAGE_SIZE, DEFAULT_PAGE_SIZE = 100, 10  # the most that it gives, and what it gives unasked
MAX_DECIMALS = 6

_ROUTE = "wc/store/v1/products"
_LIST = re.compile(r"/wc/store(?:/v\d)?/products/?(?:$|[?&])")
_CURRENCY = re.compile(
    r"""["']currency(?:_code)?["']\s*:\s*(?:\{["']code["']:)?["']([A-Z]{3})["']"""
)
_OPTION = re.compile(r"(?:^|, )[^:,]+: ")  # in "Colour: Red, Size: M"
_ATTRIBUTE = re.compile(r"[?&](attribute_[^=&]+)=")


def first_urls(document: Document) -> tuple[str, ...]:
    """Under the root of WordPress's API, which a page names in a <link>."""
    body = document.root.find("body")
    is_named = body is not None and "woocommerce" in body.get("class", "")
    if not is_named and "/plugins/woocommerce/" not in document.source:
        return ()
    links = (e for e in document.root.iter("link") if e.get("rel") == "https://api.w.org/")
    roots = (absolute(document.base_url, link.get("href", "")) for link in links)
    own = (root for root in roots if root and site_of(root) == document.site)
    root = next(own, None) or absolute(document.url, "/wp-json/")
    if root is None:
        return ()
    return (f"{root.rstrip('/')}/{_ROUTE}{'&' if '?' in root else '?'}per_page={PAGE_SIZE}",)


def brand_url(first_url: str) -> str:
    """The list takes a word to search for."""
    return f"{first_url}&search="


def currency(document: Document) -> str | None:
    """The one that the page's scripts name, if they name one alone. The answers name it too."""
    named = set(_CURRENCY.findall(document.source))
    return named.pop() if len(named) == 1 else None


def is_list_address(url: str) -> bool:
    """Whether the address is that of the list, as a path or as a `rest_route`."""
    return _LIST.search(unquote(url)) is not None


def entries(url: str, data: Any, currency: str | None) -> list[ListEntry] | None:
    """An entry for each product. Variations give a partial entry for their product."""
    if not isinstance(data, list):
        return None
    found: dict[str, ListEntry] = {}
    for place, node in enumerate(data):
        prices = node.get("prices") if isinstance(node, dict) else None
        if not isinstance(prices, dict) or not isinstance(link := node.get("permalink"), str):
            continue
        page, name = absolute(url, link), text(node, "name")
        if not (link and page and name) or site_of(page) != site_of(url):
            continue
        offer = answers.with_evidence(_offer(node, prices, currency), "woocommerce", f"/{place}")
        evidence = Evidence("woocommerce", f"/{place}", answers.CONFIDENCE)
        if node.get("type") != "variation":
            found[page] = ListEntry(page, _product(name, node, offer, evidence), page)
        elif offer.variant:
            page = url_query_cleaner(page, _ATTRIBUTE.findall(page), remove=True)
            parent = Product(name=name, evidence={"name": evidence})
            known = found.setdefault(page, ListEntry(page, parent, page, is_partial=True))
            if known.is_partial and all(o.variant != offer.variant for o in known.product.offers):
                known.product.offers.append(offer)
    return list(found.values())


def next_urls(capture: Capture, data: Any) -> tuple[str, ...]:
    """The next page and, once a product has variations, the first page of those."""
    url, total = capture.url, capture.headers.get("x-wp-totalpages", "")
    if total.isdecimal() and len(total) < 10:
        has_more = bool(data) and answers.number_in(url, "page", 1) < int(total)
    else:
        has_more = 0 < answers.number_in(url, "per_page", DEFAULT_PAGE_SIZE) <= len(data)
    found = [answers.next_page(url)] * has_more
    if not url_query_parameter(url, "type") and any(n.get("variations") for n in nodes(data)):
        found.append(add_or_replace_parameters(url, {"type": "variation", "page": "1"}))
    return tuple(found)


def _offer(node: Node, prices: Node, currency: str | None) -> PageOffer:
    price, code = _amount(prices, "price", prices), text(prices, "currency_code") or ""
    options = _OPTION.split(text(node, "variation") or "")
    return PageOffer(
        variant=" / ".join(filter(None, options)) or None,
        sku=clean("sku", text(node, "sku")),
        price=price,
        regular_price=answers.higher(_amount(prices, "regular_price", prices), price),
        currency=(code if re.fullmatch("[A-Z]{3}", code) else currency) if price else None,
        availability=answers.stock(node.get("is_in_stock")),
    )


def _product(name: str, node: Node, offer: PageOffer, evidence: Evidence) -> Product:
    """A product with variations has the lowest of their prices, as its page does."""
    product = answers.product_of(name, offer, evidence)
    product.brand = next((text(brand, "name") for brand in nodes(node.get("brands"))), None)
    product.description = text(node, "description") or text(node, "short_description")
    pictures = (absolute("", text(image, "src") or "") for image in nodes(node.get("images")))
    product.image = next(pictures, None)
    if isinstance(span := node["prices"].get("price_range"), dict):
        product.price_min = _amount(span, "min_amount", node["prices"])
        product.price_max = _amount(span, "max_amount", node["prices"])
    return product


def _amount(node: Node, key: str, prices: Node) -> Decimal | None:
    """Amounts are whole numbers of the currency's minor unit. Without that unit there is none."""
    digits, decimals = text(node, key) or "", prices.get("currency_minor_unit")
    if not digits.isdecimal() or type(decimals) is not int or not 0 <= decimals <= MAX_DECIMALS:
        return None
    return as_price(Decimal(digits).scaleb(-decimals))
