"""The addresses that a page's forms lead to. Only GET forms, which change nothing, are used."""

import re
from typing import NamedTuple
from urllib.parse import quote_plus, urlencode

from leadscrawl.html.document import Document, Element
from leadscrawl.urls import absolute, site_of

_QUERY_NAMES = re.compile(r"[qs]|query|keywords?|text|terms?|.*search.*|ntt", re.IGNORECASE)
_SEARCH = re.compile("search", re.IGNORECASE)
_PLACE = "LEADSCRAWLQUERY"  # stands for the query while the address is put together
_SEARCH_ACTION = re.compile(r'"([^"\s{}]{1,300})\{search_term(?:_string)?\}([^"\s{}]{0,300})"')
_ONCE_ONLY = re.compile(r"token|nonce|csrf|form_key", re.IGNORECASE)


class SearchForm(NamedTuple):
    """A site's own search, as the two halves of its address."""

    before: str
    after: str

    def address(self, query: str) -> str:
        words = quote_plus(query)
        return (
            self.before + (words if "?" in self.before else words.replace("+", "%20")) + self.after
        )


def search_form(document: Document) -> SearchForm | None:
    """From the page's first search form, or else from its schema.org SearchAction."""
    for form in document.root.iter("form"):
        name = _query_field(form)
        if name and (found := _halves(document, form_address(document, form, {name: _PLACE}))):
            return found
    if "{search_term" in document.source and (stated := _SEARCH_ACTION.search(document.source)):
        template = f"{stated[1]}{_PLACE}{stated[2]}".replace("\\/", "/").replace("\\u0026", "&")
        return _halves(document, absolute(document.base_url, template))
    return None


def form_address(
    document: Document, form: Element, typed: dict[str, str] | None = None
) -> str | None:
    """Where the form leads with its hidden fields and those typed in. None unless it is a GET."""
    if form.get("method", "get").strip().lower() != "get":
        return None
    fields = [
        (name, field.get("value", ""))
        for field in form.iter("input", "button")
        if (name := field.get("name")) and not _ONCE_ONLY.search(name)
        if field.get("type", "").lower() == "hidden" or (field.tag == "button" and not typed)
    ]
    action = (form.get("action") or document.url).partition("#")[0].partition("?")[0]
    return absolute(document.base_url, f"{action}?{urlencode([*fields, *(typed or {}).items()])}")


def _query_field(form: Element) -> str | None:
    inputs = [
        (field.get("type", "text").lower(), field.get("name")) for field in form.iter("input")
    ]
    typed = [(kind, name) for kind, name in inputs if kind in ("text", "search") and name]
    if len(typed) != 1 or any(kind in ("password", "email") for kind, _ in inputs):
        return None
    ((kind, name),) = typed
    says_so = _SEARCH.search(" ".join([kind, *form.values()]))
    return name if says_so or _QUERY_NAMES.fullmatch(name) else None


def _halves(document: Document, address: str | None) -> SearchForm | None:
    before, place, after = (address or "").partition(_PLACE)
    return SearchForm(before, after) if place and site_of(before) == document.site else None
