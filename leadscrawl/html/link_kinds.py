"""Links that lead to no page: files, and actions such as filling a cart."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from leadscrawl import lexicons
from leadscrawl.text import squash

_FILE = re.compile(
    r"\.(?:jpe?g|jfif|png|gif|webp|avif|heic|svg|ico|bmp|tiff?|psd|eps|css|m?js|json|xml|txt|csv"
    r"|woff2?|ttf|otf|eot|mp[34g]|m4[av]|mov|avi|wmv|webm|mkv|flv|og[gv]|wav|flac|swf|ics|vcf"
    r"|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|zip|rar|7z|gz|tgz|bz2|xz|tar|exe|msi|dmg|apk|iso"
    r"|bin|deb|rpm|stl|ste?p|dwg|dxf|rss|atom|oembed)$"
)
_SCRIPT_ENDING = re.compile(r"\.(?:php|html?|aspx?|jsp|cgi|do|action)$")
# Conventions of shop and blog software, the same in every language.
_ACTION_PATH = re.compile(
    r"/(?:wp-admin|wp-json|cdn-cgi|sendfriend|product_compare|customer_authentication)(?:/|$)"
    r"|/(?:xmlrpc|wp-login)\.php|/(?:currency|stores?/store)/(?:switch|redirect)|/uenc/"
    r"|/(?:basket|bag|compare)/(?:add|remove|update)|[/_-]add[_-]?to[_-]?(?:cart|basket|bag)"
    r"|/add[_-]?to[_-]?(?:wishlist|compare)|/(?:log|sign)[_-]?(?:out|off)(?:[/.]|$)"
)
_ACTION_PARAMETER = re.compile(
    r"(?:^|&)(?:add|(?:add|remove)[_-]?(?:to|from)?[_-]?(?:cart|basket|bag|wishlist|compare|item)\w*"
    r"|buy[_-]?now|log[_-]?(?:in|out|off)|mylogout|_wpnonce|wc-ajax|share)(?:=|&|$)"
)
_CURRENCY = re.compile(r"[?&][\w-]*currency\w*=[^&]*", re.IGNORECASE)
_PREFIX = re.compile(r"(?:/(?:[a-z]{2}(?:[_-][a-z]{2})?|shop|store|index\.php)(?=/))*")
# Parameters that stand for the path, in software that has one script for all pages.
_ROUTE = re.compile(r"(?:^|&)(?:route|controller|main_page|dispatch|action|act|do|fnc|cl)=([^&]*)")
_ROUTE_ACTION = re.compile(r"add|buy|remove|delete|tobasket|yith-woocompare")


def is_file(url: str) -> bool:
    """Whether its ending is that of a picture, a document or another file that is no page."""
    return _FILE.search(urlsplit(url).path.lower()) is not None


def is_action(url: str) -> bool:
    """Whether asking for it would log in or out, or fill a cart."""
    parts = urlsplit(url.lower())
    path, query = unquote(parts.path), unquote(parts.query)
    if _ACTION_PATH.search(path) or _ACTION_PARAMETER.search(query):
        return True
    routes = _ROUTE.findall(query)
    if any(_ROUTE_ACTION.match(route) and not route.startswith("address") for route in routes):
        return True
    steps = _SCRIPT_ENDING.sub("", _PREFIX.sub("", path, count=1)).removeprefix("/").split("/")
    if squash(steps[0]) in _squashed("actions.baskets"):
        return True
    steps += [step for route in routes for step in re.split("[/.]", route)]
    # Whole steps only, for a shop may sell a golf cart; so may it a /product/cart.
    return any(
        squash(step) in _squashed("actions.paths") and before not in _squashed("actions.shelves")
        for before, step in zip(["", *steps], steps, strict=False)
    )


def switches_currency(page: str, link: str) -> bool:
    """Whether the link shows the same page in another currency, which would double its offer."""
    chosen = _CURRENCY.search(link)
    if chosen is None or chosen[0][1:] in page:
        return False
    return urlsplit(link).path == urlsplit(page).path


@lru_cache(maxsize=4096)
def is_action_text(anchor: str) -> bool:
    """Whether a link says that it does so, whatever its URL."""
    return squash(anchor) in _squashed("actions.anchors")


@cache
def _squashed(key: str) -> frozenset[str]:
    return frozenset(map(squash, lexicons.phrases(key)))
