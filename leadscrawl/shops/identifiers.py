"""What identifies a product: sku, mpn, GTIN, brand and condition."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from string import ascii_lowercase
from urllib.parse import urlsplit

from leadscrawl.html import markup
from leadscrawl.html.document import Document, Element
from leadscrawl.html.evidence import Evidence
from leadscrawl.html.markup import ELEMENT, SYNTAX, Item
from leadscrawl.html.styles import elements_named, names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.labelled import (
    LABELLED,
    REACH_AFTER,
    REACH_BEFORE,
    LabelledValue,
    clean,
    labelled_values,
    without_label,
)
from leadscrawl.shops.markup.offers import StatedOffers
from leadscrawl.shops.markup.schema import GTIN_KEYS, condition_of
from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.shops.model import Roles
from leadscrawl.shops.ranker import Choice, Features, choose
from leadscrawl.text import squash

MAX_ELEMENTS = 200
MAX_ADDRESS_PARTS = 40
MAX_CODE_LINE = 45  # characters of a code and its label

CONFIDENCE = 0.9  # in a code, a brand or a condition that the ranker does not judge

_KEYS = {"sku": ("sku",), "mpn": ("mpn",), "gtin": GTIN_KEYS, "brand": ("brand", "manufacturer")}
_PREFIX = re.compile(r"^(?:sku|mpn|isbn|ean|upc|gtin\d*|id) ?: ?", re.IGNORECASE)
_CODE_THEN_WORDS = re.compile(r"((?=\S*\d{4})\S{6,40}) [^\W\d][a-zà-ÿ]{3}")
_NUMBER_IN_URL = re.compile(r"(?<![\d%])\d{5,14}(?!\d)")
_ID_BEFORE = re.compile(
    r"(?:product|prod|item|article|model|sku|listing|offer|ad|p)s?[-_]?(?:id|code|number|no)\b"
    r"""["']?(?:[^<>]{0,40}value)?\s?[=:]\s?\[?["']?$|sku["']?\s?[=:]\s?["']?$""",
    re.IGNORECASE,
)
_SKU_CLASS = re.compile(r"\b(?:sku|(?:product|prod|article|item) (?:code|number|reference|ref))$")
_CODE = re.compile(r"(?=\D*\d)[\w./-]{3,40}")
_ADDRESS_PART = re.compile(r"[a-z]*\d[a-z\d]*|[a-z]+")
_LONG_CODE = re.compile(r"(?=(?:\D*\d){3})[a-z\d]{8,20}|[a-z]{0,2}\d{5,7}")
_LAST_WORD = re.compile(r"[\s:：#№]")
_sku_elements = elements_named("sku", "Sku", "SKU", "ode", "umber", "ref", "Ref")

Found = tuple[str, Evidence]


def read_identifiers(
    area: Area, everything: StatedOffers, price: Decimal | None, roles: Roles
) -> tuple[dict[str, Found], list[Choice[Found]]]:
    """The product's codes, brand and condition, and the choices for its sku.

    A variant's codes count if the URL selects it. Otherwise its group's come first.
    """
    document, products, chosen = area.document, everything.items, everything.chosen
    offers = [chosen] if chosen else [o for o in everything.new if price in o.prices][:4]
    shown = _shown(area, roles)
    stated = {
        name: list(_stated(document, name, products, offers or everything.new[:4], bool(chosen)))
        for name in LABELLED
    }
    found: dict[str, tuple[str, Evidence]] = {}
    for name in LABELLED:
        seen = [_as_found(document, *shown[name])] if name in shown else []
        agreed = [s for s in seen if any(squash(s[0]) == squash(v) for v, _ in stated[name][:1])]
        if values := agreed + stated[name] + seen:
            found[name] = values[0]
    choices = _sku_choices(area, everything, shown, stated["sku"], roles)
    if not (chosen and stated["sku"]):
        found.pop("sku", None)
        if best := choose("sku", choices):
            value, evidence = next(c.source for c in _shown_first(choices) if c.value == best.value)
            others = (
                f"{c.source[0]} by {c.source[1].method}" for c in choices if c.value != best.value
            )
            passed_over = tuple(dict.fromkeys(others))
            found["sku"] = (
                value,
                Evidence(evidence.method, evidence.path, best.confidence, passed_over),
            )
    return found, choices


def _shown_first(choices: list[Choice[Found]]) -> list[Choice[Found]]:
    return sorted(choices, key=lambda choice: "label" not in choice.features)


def _as_found(document: Document, labelled: LabelledValue, method: str) -> Found:
    return labelled.value, Evidence(method, document.path(labelled.text.parent), CONFIDENCE)


def _sku_choices(
    area: Area,
    offers: StatedOffers,
    shown: dict[str, tuple[LabelledValue, str]],
    stated: list[Found],
    roles: Roles,
) -> list[Choice[Found]]:
    document = area.document
    own = next(filter(None, (_tidy("sku", _property(p, "sku")) for p in offers.items[:1])), None)
    found: list[tuple[Found | None, Features]] = [
        (one, {"markup": 1, "markup_shown": _is_shown(document, one[0])}) for one in stated[:1]
    ]
    if "sku" in shown:
        label = shown["sku"][0]
        features = {
            "label": 1,
            "unsure": not label.is_sure,
            "hidden": area.is_hidden(label.text.parent),
        }
        features["only_code_shown"] = label.is_sure and not any(f["markup_shown"] for _, f in found)
        found.append((_as_found(document, *shown["sku"]), features))
    if not roles:  # what a template shows on every page, it has a field for
        found += [(_styled_sku(area), {"styled": 1}), (_addressed_code(area), {"addressed": 1})]
        found += [(_sku_attribute(area), {"attribute": 1})]
    if not (roles and found):
        found += [(_own_number(document, offers.items), {"own_number": 1})]
    members = (v for p in offers.items[:1] for v in markup.children(document, p, "hasVariant"))
    of_variants = {*(v.sku for v in offers.variants), *(markup.text(v, "sku") for v in members)} - {
        own
    }
    return [
        Choice(
            squash(one[0]),
            {
                **features,
                "in_address": squash(one[0]) in squash(document.url),
                "of_a_variant": own is not None and one[0] in of_variants,
            },
            one,
        )
        for one, features in found
        if one
    ]


def _shown(area: Area, roles: Roles) -> dict[str, tuple[LabelledValue, str]]:
    texts = area.document.texts
    if area.known and area.anchor:
        places = (area.anchor.index, area.known.index)
        near = {i for place in places for i in range(place - REACH_BEFORE, place + REACH_AFTER)}
        texts = [texts[index] for index in sorted(near) if 0 <= index < len(texts)]
    shown = {name: (value, "label") for name, value in labelled_values(area, texts).items()}
    for name in LABELLED:
        for field in roles.get(name, [])[:1]:
            inline = labelled_values(area, field.texts[:1]).get(name)
            if value := inline.value if inline else clean(name, field.value):
                shown[name] = LabelledValue(value, field.texts[0]), "wrapper"
    return shown


def _stated(
    document: Document, name: str, products: list[Item], offers: list[StatedOffer], is_chosen: bool
) -> Iterator[Found]:
    of_products = [(_property(p, name), p[SYNTAX], p[ELEMENT]) for p in products]
    of_offers = [(getattr(o, name, None), o.method, o.element) for o in offers]
    sources: list[tuple[str | None, str, Element | None]] = (
        of_offers + of_products if is_chosen or name == "condition" else of_products + of_offers
    )
    if name == "brand":
        sources.append(
            (document.meta.get("product:brand") or document.meta.get("og:brand"), "opengraph", None)
        )
    for raw, method, element in sources:
        if value := _tidy(name, raw):
            yield (
                value,
                Evidence(method, None if element is None else document.path(element), CONFIDENCE),
            )


def _tidy(name: str, stated: str | None) -> str | None:
    """Microdata takes in all the text of its element, such as a label or a category."""
    value = _PREFIX.sub("", without_label(name, stated or ""))
    code = _CODE_THEN_WORDS.match(value) if name == "sku" else None
    return clean(name, code[1] if code else value)


def _property(product: Item, name: str) -> str | None:
    if name == "condition":
        return condition_of(markup.text(product, "itemCondition"))
    is_group = name == "sku" and len(markup.values(product, "hasVariant")) > 1
    values = (markup.text(product, key) for key in (*_KEYS[name], *["productGroupID"] * is_group))
    return next((value for value in values if _tidy(name, value)), None)


def _is_shown(document: Document, code: str) -> bool:
    return " " not in code and any(
        text.value.endswith(code) and len(text.value) < len(code) + 30 and not text.hidden
        for text in document.texts
    )


def _styled_sku(area: Area) -> Found | None:
    """An element that its class calls the stock code, though no known label does."""
    for element in _sku_elements(area.document)[:MAX_ELEMENTS]:
        texts = area.document.texts_in(element)
        if _SKU_CLASS.search(names_of(element)) and 0 < len(texts) <= 3 and area.is_own(texts[-1]):
            value = clean("sku", texts[-1].value.rpartition(":")[2])
            if value and _CODE.fullmatch(value):
                return value, Evidence("page-rule", area.document.path(element))
    return None


def _addressed_code(area: Area) -> Found | None:
    """A shown code that is in the address, but not in the name, needs no known label."""
    document = area.document
    parts = urlsplit(document.url)
    address = _ADDRESS_PART.findall(f"{parts.path}?{parts.query}".lower())[-MAX_ADDRESS_PARTS:]
    runs = {"".join(address[i : i + n]) for i in range(len(address)) for n in (1, 2, 3)}
    runs |= {part.lstrip(ascii_lowercase) for part in address}  # "p4781720"
    name = squash(document.text_of(area.anchor.block)) if area.anchor else ""
    codes = {run for run in runs if _LONG_CODE.fullmatch(run) and run not in name}
    for text in document.texts if codes else []:
        if len(text.value) <= MAX_CODE_LINE and text.value[-1:].isalnum() and text.link is None:
            value = _LAST_WORD.split(text.value)[-1]
            if squash(value) in codes and area.is_own(text):
                return value, Evidence("url", document.path(text.parent))
    return None


def _sku_attribute(area: Area) -> Found | None:
    """What the page hands to its cart, if all its own parts agree."""
    document = area.document
    elements = islice(document.root.iterfind(".//*[@data-sku]"), MAX_ELEMENTS)
    stated = [(e.get("data-sku"), e) for e in elements] if "data-sku" in document.source else []
    stated += [(e.get("value"), e) for e in document.root.iter("input") if e.get("name") == "sku"]
    own = {clean("sku", raw): e for raw, e in stated if raw and area.foreign(e) is None}
    value = next(iter(own)) if len(own) == 1 else None
    return (value, Evidence("page-rule", document.path(own[value]))) if value else None


def _own_number(document: Document, products: list[Item]) -> Found | None:
    """A shop without stock codes still numbers its products."""
    for product in products:
        if value := _tidy("sku", markup.text(product, "productID")):
            return value, Evidence(product[SYNTAX], document.path(product[ELEMENT]))
    parts, source = urlsplit(document.url), document.source
    for number in _NUMBER_IN_URL.findall(f"{parts.path}?{parts.query}")[:4]:
        for found in islice(re.finditer(rf"{number}(?!\d)", source), MAX_ELEMENTS):
            if _ID_BEFORE.search(source[max(found.start() - 80, 0) : found.start()]):
                return number, Evidence("url")
    # Earlier parts of a path may number the category, which many products share.
    last = _NUMBER_IN_URL.findall(parts.path.rstrip("/").rpartition("/")[2])[-1:]
    for number in last if not parts.query else []:
        if f'="{number}"' in source and number not in document.title:
            return number, Evidence("url")
    return None
