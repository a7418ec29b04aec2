"""The addresses that a page's forms lead to. Only GET forms, which change nothing, are used."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote_plus, urlencode

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element
from leadscrawl.html.styles import names_of
from leadscrawl.urls import absolute, site_of

MAX_CHOICES = 3000  # of one page; a large shop has so many brands

_QUERY_NAMES = re.compile(r"[qs]|query|keywords?|terms?|ntt", re.IGNORECASE)
_OTHER_SEARCH = re.compile(r"post ?code|postal|zip|plz|locat|finder|news|blog|help|faq|track")
_DESCRIBING = ("name", "type", "role", "action", "placeholder", "aria-label", "title", "value")
_PLACE = "LEADSCRAWLQUERY"  # stands for the query while the address is put together
_SEARCH_ACTION = re.compile(r'"([^"\s{}]{1,300})\{search_term(?:_string)?\}([^"\s{}]{0,300})"')
_ONCE_ONLY = re.compile(r"token|nonce|csrf|form_key", re.IGNORECASE)


class SearchForm(NamedTuple):
    """A site's own search, as the two halves of its address."""

    before: str
    after: str = ""

    def address(self, query: str) -> str:
        words = quote_plus(query)
        return (
            self.before + (words if "?" in self.before else words.replace("+", "%20")) + self.after
        )


class Choice(NamedTuple):
    """An option of a menu or a filter, with the address that choosing it leads to."""

    label: str
    url: str


def search_form(document: Document) -> SearchForm | None:
    """From the page's likeliest search form, or else from its schema.org SearchAction."""
    fields = [
        (merit, form, field.get("name", ""))
        for form in document.root.iter("form")
        for field in _text_fields(form)
        if (merit := _search_merit(document, form, field)) > 0
    ]
    for _, form, name in sorted(fields, key=lambda each: -each[0]):
        if found := _halves(document, form_address(document, form, {name: _PLACE})):
            return found
    if "{search_term" in document.source and (stated := _SEARCH_ACTION.search(document.source)):
        template = f"{stated[1]}{_PLACE}{stated[2]}".replace("\\/", "/").replace("\\u0026", "&")
        return _halves(document, absolute(document.base_url, template))
    return None


def brand_choices(document: Document) -> list[Choice]:
    """The options of the page's menus and tick boxes that choose a brand."""
    found: list[Choice] = []
    for field in document.root.iter("select", "input"):
        is_box = field.get("type", "").lower() in ("checkbox", "radio")
        if (field.tag == "select" or is_box) and _chooses_brand(field):
            found += _choices(document, field)
        if len(found) >= MAX_CHOICES:
            break
    return found[:MAX_CHOICES]


def form_address(
    document: Document, form: Element, typed: dict[str, str] | None = None
) -> str | None:
    """Where the form leads as it is filled in, plus what is typed. None unless it is a GET."""
    if form.get("method", "get").strip().lower() != "get":
        return None
    given = [
        (name, value)
        for field in form.iter("input", "select", "button")
        if (name := field.get("name")) and not (_ONCE_ONLY.search(name) or name in (typed or ()))
        if (value := _preset(field)) and not (typed and field.tag == "button")
    ]
    action = (form.get("action") or document.url).partition("#")[0].partition("?")[0]
    return absolute(document.base_url, f"{action}?{urlencode([*given, *(typed or {}).items()])}")


def _preset(field: Element) -> str | None:
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None] or options
        return chosen[0].get("value") if chosen else None
    kind = field.get("type", "").lower()
    is_set = kind == "hidden" or (kind == "radio" and field.get("checked") is not None)
    return field.get("value") if is_set or field.tag == "button" else None


def _text_fields(form: Element) -> list[Element]:
    """None of a form that logs in or subscribes."""
    kinds = {field: field.get("type", "text").lower() for field in form.iter("input")}
    if {"password", "email"} & set(kinds.values()):
        return []
    return [f for f, kind in kinds.items() if kind in ("text", "search") and f.get("name")]


def _search_merit(document: Document, form: Element, field: Element) -> int:
    """Above 0 for a search box. That of a shop finder or a help desk is not wanted."""
    own, around = _description(field), _description(form)
    buttons = (b for b in form.iter("button", "input") if b.get("type", "submit") == "submit")
    captions = " ".join(b.get("value") or document.text_of(b) for b in buttons if b is not field)
    is_named = bool(_QUERY_NAMES.fullmatch(field.get("name", "")))
    merit = 2 * is_named + 2 * _says_search(own) + _says_search(f"{around} {captions}")
    is_other = _OTHER_SEARCH.search(f"{field.get('name')} {around}".lower()) or "mail" in own
    return min(merit - 2, 1) if is_other else merit


def _description(element: Element) -> str:
    described = (element.get(name, "").rpartition("//")[2] for name in _DESCRIBING)
    return " ".join([names_of(element), *described])


def _says_search(text: str) -> bool:
    return "search" in text.lower() or lexicons.mentions("browsing.search", text)


def _chooses_brand(field: Element) -> bool:
    first = next(field.iter("option"), None)
    said = f"{field.get('name', '')} {names_of(field)} {'' if first is None else first.text}"
    return any(lexicons.mentions(key, said) for key in ("offer.brand", "browsing.brands"))


def _choices(document: Document, field: Element) -> Iterator[Choice]:
    form, name = next(field.iterancestors("form"), None), field.get("name")
    sent = form_address(document, form, {name: _PLACE}) if form is not None and name else None
    for option in field.iter("option") if field.tag == "select" else [field]:
        label = (option.text or "").strip() if field is not option else _label(document, field)
        value = option.get("value", label)
        if value.startswith(("/", "?", "http://", "https://")):
            url = absolute(document.base_url, value)
        else:
            url = sent and sent.replace(_PLACE, quote_plus(value))
        if url and value and label:
            yield Choice(label, url)


def _label(document: Document, box: Element) -> str:
    """The text in the label around the box or after it, or else its value."""
    labels = (*box.iterancestors("label"), *box.itersiblings("label"))
    return (labels and document.text_of(labels[0])) or box.get("value", "")


def _halves(document: Document, address: str | None) -> SearchForm | None:
    before, place, after = (address or "").partition(_PLACE)
    return SearchForm(before, after) if place and site_of(before) == document.site else None
