"""The candidates for a product's name. By D5.4 it is a heading, no link, and like the title."""

import html
import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from leadscrawl import lexicons
from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element, Text, join, per_document
from leadscrawl.html.styles import elements_named, is_concealed, is_offscreen, leads_away, names_of
from leadscrawl.shops.buttons import buy_buttons
from leadscrawl.shops.money.amounts import amounts, amounts_in
from leadscrawl.shops.ranker import Choice, Features
from leadscrawl.text import squash, words
from leadscrawl.wrappers.model import Field

MAX_NAME_LENGTH = 300
MAX_NAME_TEXTS = 12
MAX_CANDIDATES = 400
MAX_LOGO_LINKS = 25  # a logo is among the first links of a page
MAX_STATED_NAMES = 3  # more than these are a carousel's

HEADINGS = ("h1", "h2", "h3", "h4")
OFFER_REACH = 40  # text nodes from a name to its price or buy button
MIN_LIKENESS = 0.2  # to a title, of a name that a wrapper finds outside the main heading

_titled_elements = elements_named("itle", "ame")
_NAME_CLASS = re.compile(r"\b(?:prod(?:uct)?s?|item|pdp|goods) ?(?:\w+ ){0,2}(?:name|title)\b")
_OUTSIDE_CLASS = re.compile(r"crumb|\blogo\b|\bsite (?:title|name)\b|\b(?:modal|popup|cookie)\b")
_HOME = re.compile(
    r"(?:(?:https?:)?//[^/]+)?[./]*(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/?)?(?:(?:index|home)\.\w+)?(?:\?route=common/home)?"
)
_ENTITY = re.compile(r"&(?:amp|quot|apos|#\d+);")  # escaped twice
TITLE_PARTS = re.compile(r"\s[-–—|:·•»/]+\s|[|｜]")


@dataclass(slots=True)
class ShownName:
    """The text of one element that may be the product's name."""

    value: str
    element: Element
    texts: list[Text]


def name_choices(document: Document) -> list[Choice[ShownName]]:
    """A choice for each element that may show the product's name."""
    names = [name for e in _candidates(document) if (name := name_in(document, e))]
    names.sort(key=lambda name: name.texts[0].index)
    values = [squash(name.value) for name in names]
    repeats = {value: {"repeats": math.log(count)} for value, count in Counter(values).items()}
    return [
        Choice(value, {**_features(document, name), **repeats[value]}, name)
        for value, name in zip(values, names, strict=True)
    ]


def name_in(
    document: Document, element: Element, texts: list[Text] | None = None
) -> ShownName | None:
    """What the element shows, without hidden words, badges, and a tail that the title lacks."""
    start, end = document.span(element)
    if texts is None and not 0 < end - start <= MAX_NAME_TEXTS:
        return None
    texts = texts or document.texts[start:end]
    if len(texts) > 1:
        texts = [t for t in texts if t.parent is element or not _is_aside(document, t)] or texts
        texts = [t for n, t in enumerate(texts) if n == 0 or t.value != texts[n - 1].value]
        texts = _titled_part(document, texts)
    value = " ".join(join(texts).split()).strip(" |")
    value = html.unescape(value) if _ENTITY.search(value) else value
    is_name = len(value) <= MAX_NAME_LENGTH and any(c.isalnum() for c in value)
    return ShownName(value, element, texts) if is_name else None


def name_in_fields(document: Document, fields: Sequence[Field]) -> ShownName | None:
    """The name in a template's name field. None if the field now holds something else."""
    first = fields[0].texts[0]
    if _is_anchor(document, first):
        return None
    if first.block.tag in HEADINGS:
        name = _name_in_heading(document, first.block, fields)
    else:
        name = name_in(document, first.parent, fields[0].texts)
    if name is None or first.block.tag == "h1":
        return name
    # After a redesign the field may hold something else, which no title would repeat.
    own = word_set(name.value)
    if likeness(own, word_set(document.title)) >= MIN_LIKENESS:
        return name
    return name if any(likeness(own, t) >= MIN_LIKENESS for t in _titles(document)) else None


def _name_in_heading(
    document: Document, heading: Element, fields: Sequence[Field]
) -> ShownName | None:
    """A wrapper may cut a heading into fields, or take words that all names share for its own."""
    start, end = document.span(heading)
    last = max(t.index for field in fields for t in field.texts if t.block is heading)
    whole = name_in(document, heading)
    if whole and (last == end - 1 or word_set(whole.value) in _titles(document)):
        return whole
    return name_in(document, heading, document.texts[start : last + 1][-MAX_NAME_TEXTS:])


def title_name(document: Document) -> str | None:
    """For a page that shows no name: the longest part of its title that is not the site's name."""
    shop_names = site_names(document)
    parts = TITLE_PARTS.split(document.meta.get("og:title") or document.title)
    own = [part.strip() for part in parts if squash(part) not in shop_names]
    return max(own, key=len, default="")[:MAX_NAME_LENGTH] or None


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of words that two names have in common, from 0 to 1."""
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0.0


def word_set(text: str) -> frozenset[str]:
    """A name's folded words, as `likeness` compares them."""
    return frozenset(words(text[:MAX_NAME_LENGTH]))


def _is_anchor(document: Document, text: Text) -> bool:
    """A main heading may link to its own product under another address; a logo links home."""
    if text.link is None or not leads_away(document, text.link):
        return False
    return text.block.tag != "h1" or _leads_home(text.link)


def _leads_home(link: Element) -> bool:
    return _HOME.fullmatch((link.get("href") or "#")[:MAX_NAME_LENGTH]) is not None


def _titled_part(document: Document, texts: list[Text]) -> list[Text]:
    """The longest start of a heading that is one of the page's titles, or else all of it."""
    titles = _titles(document)
    ends = {word_set(join(texts[:end])): end for end in range(len(texts), 0, -1)}
    for said, end in ends.items():
        if said in titles:
            return texts[:end]
    stated = {squash(name) for name in _stated_names(document)}
    length = sum(len(text.value) for text in texts)
    # A brand before the name stays, unless the markup's name is most of the heading without it.
    return next(
        ([t] for t in texts if squash(t.value) in stated and 2 * len(t.value) > length), texts
    )


def _is_aside(document: Document, text: Text) -> bool:
    if text.hidden or is_offscreen(text.parent) or is_concealed(text.parent):
        return True
    if text.parent.tag == "sup" and text.value.strip("*)").isdigit():  # a footnote, not m²
        return not document.texts[text.index - 1].value.endswith((" m", " cm"))
    if re.search(r"\b(?:badge|label|price|sku|rating)\b", names_of(text.parent)):
        return True
    return any(not a.before and not a.after for a in amounts_in(document, [text]))


@per_document
def _stated_names(document: Document) -> list[str]:
    products = markup.items_of_type(document, "product", "productgroup")
    own = [p for p in products if p[markup.HELD_BY] in ("", "mainEntity")]
    names = list(dict.fromkeys(filter(None, (markup.text(p, "name") for p in own))))
    return names if len(names) <= MAX_STATED_NAMES else []


@per_document
def _titles(document: Document) -> list[frozenset[str]]:
    """The page's titles, and their leading and trailing runs of parts, as sets of words."""
    shop_names = site_names(document)
    titles = _stated_names(document)
    for title in (document.title, document.meta.get("og:title", "")):
        parts = [p for p in TITLE_PARTS.split(title)[:8] if squash(p) not in shop_names]
        titles += [" ".join(parts[: end + 1]) for end in range(len(parts))]
        titles += [max(parts, key=len)] if parts else []
    return [title for title in dict.fromkeys(map(word_set, titles)) if title]


@per_document
def site_names(document: Document) -> set[str]:
    """What the shop calls itself in its domain, its logo and its tags, squashed."""
    labels = document.site.partition(":")[0].split(".")
    names = [document.meta.get("og:site_name", ""), "".join(labels), *labels[:-1]]
    for link in islice(document.root.iter("a"), MAX_LOGO_LINKS):
        if _leads_home(link):
            names += [document.text_of(link), *(image.get("alt", "") for image in link.iter("img"))]
    return set(map(squash, names))


def _candidates(document: Document) -> list[Element]:
    found = [*document.root.iter("h1"), *document.root.iter("h2", "h3", "h4")][:MAX_CANDIDATES]
    products = markup.items_of_type(document, "product")
    named = [p[markup.SOURCES]["name"] for p in products if "name" in p.get(markup.SOURCES, ())]
    named += _titled_elements(document)
    found += [e for e in named if _is_named(e)][:MAX_CANDIDATES]
    # Table layouts set the name in <b> or <font>: only the title tells it from other text.
    title = document.title.casefold()
    found += [
        text.parent
        for text in document.texts
        if text.link is None and len(text.value) > 3 and text.value.casefold() in title
    ][:MAX_CANDIDATES]
    return list(dict.fromkeys(found))


def _is_named(element: Element) -> bool:
    return element.get("itemprop") == "name" or bool(_NAME_CLASS.search(names_of(element)))


def _features(document: Document, name: ShownName) -> Features:
    own, first, plain = word_set(name.value), name.texts[0], squash(name.value)
    outer = [e for e in (name.element, *name.element.iterancestors()) if e.tag != "body"][:4]
    titles, places = _titles(document), _offer_places(document)
    following = places[bisect_right(places, name.texts[-1].index) :][:1]
    tag = min((str(e.tag) for e in (name.element, first.block) if e.tag in HEADINGS), default="")
    start, end = document.span(first.block)
    return {
        "shown": 1,
        f"tag:{tag}": 1,
        "like_title": max((likeness(own, title) for title in titles), default=0),
        "like_whole_title": likeness(own, word_set(document.title)),
        "is_title": own in titles,
        "stated": plain in map(squash, _stated_names(document)),
        "opens_title": _opens_title(document, first.value),
        "styled": any(map(_is_named, outer[:2])),
        "part_of_heading": tag == "h1"
        and name.element.tag != "h1"
        and end - start > len(name.texts),
        "one_word": len(own) == 1,
        "brand": plain in _brands(document),
        "shop_name": plain in site_names(document),
        "link": _is_anchor(document, first),
        "outside": first.navigation or any(_OUTSIDE_CLASS.search(names_of(e)) for e in outer),
        "hidden": first.hidden or any(map(is_concealed, outer)),
        "heads_others": tag != "h1" and lexicons.mentions("shop.other_products", name.value),
        "near_offer": max([1 - (p - name.texts[-1].index) / OFFER_REACH for p in following] + [0]),
    }


@per_document
def _brands(document: Document) -> set[str]:
    products = markup.items_of_type(document, "product", "productgroup")[:MAX_STATED_NAMES]
    stated = [document.meta.get("product:brand"), *(markup.text(p, "brand") for p in products)]
    return {squash(brand) for brand in stated if brand}


def _opens_title(document: Document, text: str) -> bool:
    parts = TITLE_PARTS.split(document.title[: 2 * MAX_NAME_LENGTH].casefold())
    return " " in text and any(part.strip().startswith(text.casefold()) for part in parts)


@per_document
def _offer_places(document: Document) -> list[int]:
    buttons = [document.span(button)[0] for button in buy_buttons(document)]
    return sorted(buttons + [amount.texts[0].index for amount in amounts(document)])
