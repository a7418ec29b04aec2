"""Whether this product, and not a teaser or one of its sizes, can be bought."""

import re
from dataclasses import dataclass
from functools import lru_cache

from leadscrawl import lexicons
from leadscrawl.html.document import Element, Text
from leadscrawl.html.evidence import Evidence
from leadscrawl.html.styles import names_of
from leadscrawl.records.readings import Availability
from leadscrawl.shops.area import Area
from leadscrawl.shops.buttons import caption, is_disabled
from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.text import fold

# How many text nodes around the name, the price and the button are searched.
REACH_BEFORE = 6
REACH_AFTER = 25
MAX_STATEMENT_LENGTH = 110
MAX_PLAIN_WORDS = 5  # a longer statement needs a label or a class to count as the stock status

AGREED, SHOWN, STATED, IMPLIED = 0.99, 0.9, 0.85, 0.7

_MEANINGS: dict[str, Availability] = {"out": "OutOfStock", "in": "InStock"}
_CLAUSE_END = re.compile(r"[.!,;|。]|\s[–—]\s")
_STATUS_CLASS = re.compile(r"\b(?:stock|avail\w*|unavailable|inventory|outofstock|instock)\b")
_CHOICE_CLASS = re.compile(
    r"\b(?:swatch\w*|sizes?|variant (?:option|picker|input)s?|pick ?up|stores?|tooltip)\b"
)
_BADGE_CLASS = re.compile(r"\b(?:badge|template|tooltip)\b")


@dataclass(slots=True)
class StockNotice:
    """Words on the page that say whether the product can be had."""

    availability: Availability
    element: Element
    is_status: bool  # labelled or styled as the stock status, or the caption of a button


def read_availability(
    area: Area, price_place: int | None, offer: StatedOffer | None, is_chosen: bool = False
) -> tuple[Availability | None, Evidence | None, str | None]:
    """The availability, its evidence, and a conflict if the page contradicts `offer`."""
    stated = offer.availability if offer else None
    buttons = [b for b in area.buttons[:3] if not area.is_hidden(b)]
    can_buy = any(
        not is_disabled(b) and said_in(caption(area.document, b)) != "OutOfStock"
        for b in buttons[:2]
    )
    if not can_buy and (notice := _regional_notice(area, price_place)):
        return None, Evidence("withheld", area.document.path(notice.parent), 0.0), None
    shown = (
        None if is_chosen and stated else _shown(_statements(area, price_place), stated, can_buy)
    )
    if shown:
        agrees = shown.availability == stated
        evidence = Evidence(
            "page-rule", area.document.path(shown.element), AGREED if agrees else SHOWN
        )
        conflict = None
        if offer and stated and not agrees:
            conflict = f"availability: {offer.method} says {stated}, the page {shown.availability}"
        return shown.availability, evidence, conflict
    if offer and stated:
        return stated, offer.evidence(area.document, STATED), None
    if can_buy:
        return "InStock", Evidence("buy-button", area.document.path(buttons[0]), IMPLIED), None
    return None, None, None


def said_in(text: str) -> Availability | None:
    """The availability that a text words, in any language, or None."""
    return _MEANINGS.get(_wording(text))


@lru_cache(maxsize=4096)
def _wording(text: str) -> str:
    """Both "not available" and "notify me when available" have the words for being in stock."""
    folded = fold(text)
    keys = ("region", "out", "notify", "in")
    return next((key for key in keys if lexicons.pattern(f"stock.{key}").search(folded)), "")


def _shown(
    statements: list[StockNotice], stated: Availability | None, can_buy: bool
) -> StockNotice | None:
    """Themes keep both messages in the page for a style sheet to choose, so the button counts."""
    out = [s for s in statements if s.availability == "OutOfStock"]
    in_stock = [s for s in statements if s.availability == "InStock"]
    if out and not in_stock:
        status = next((s for s in out if s.is_status), None)
        return out[0] if not can_buy or stated == "OutOfStock" else status
    if in_stock and not out:
        status = next((s for s in in_stock if s.is_status), None)
        return in_stock[0] if stated != "OutOfStock" else status if can_buy else None
    if not out or stated == "OutOfStock":
        return None
    if can_buy:
        return in_stock[0]
    return next((s for s in statements if s.is_status), None if stated else statements[0])


def _regional_notice(area: Area, price_place: int | None) -> Text | None:
    """ "Not available in your country" says nothing of the stock."""
    notices = (t for t in _texts_near(area, price_place) if _wording(t.value) == "region")
    return next(filter(area.is_own, notices), None)


def _texts_near(area: Area, price_place: int | None) -> list[Text]:
    document = area.document
    places = [area.anchor.index] if area.anchor else []
    places += [] if price_place is None else [price_place]
    places += [document.span(button)[0] for button in area.buttons[:1]]
    near = {i for p in places for i in range(max(p - REACH_BEFORE, 0), p + REACH_AFTER)}
    texts = [document.texts[index] for index in sorted(near) if index < len(document.texts)]
    return [text for text in texts if len(text.value) <= MAX_STATEMENT_LENGTH]


def _statements(area: Area, price_place: int | None) -> list[StockNotice]:
    document = area.document
    found = [_statement(area, text) for text in _texts_near(area, price_place)]
    for button in area.buttons[:1]:
        if button.tag == "input" and said_in(caption(document, button)) == "OutOfStock":
            found.append(StockNotice("OutOfStock", button, True))
    return [statement for statement in found if statement]


def _is_one_of_badges(element: Element) -> bool:
    """Both "Sale" and "Sold out" are always there, and a style sheet shows the one that applies."""
    twins = (e for e in (element.getprevious(), element.getnext()) if e is not None)
    return "badge" in names_of(element) and any("badge" in names_of(twin) for twin in twins)


def _is_one_of_offers(element: Element) -> bool:
    """A row of a table of sellers or sizes has more cells than a label and its value."""
    return element.tag == "tr" and len(element) > 3


def _is_one_of_buttons(area: Area, outer: list[Element]) -> bool:
    """A row of buttons beside a working buy button picks a size or a colour."""
    if not area.buttons or is_disabled(area.buttons[0]) or any(e in area.buttons for e in outer):
        return False
    return any(
        twin is not None and twin.tag == member.tag and twin not in area.buttons
        for member in outer
        if member.tag in ("button", "li")
        for twin in (member.getprevious(), member.getnext())
    )


def _statement(area: Area, text: Text) -> StockNotice | None:
    wording = _wording(text.value)
    if wording in ("", "region") or not area.is_own(text):
        return None
    availability = _MEANINGS.get(wording)
    outer = [text.parent, *text.parent.iterancestors()][:4]
    names = " ".join(names_of(e) for e in outer[:3] if area.size(e) <= REACH_BEFORE)
    if (
        text.block.tag == "h1"
        or any(e.tag in ("option", "label") for e in outer)
        or _CHOICE_CLASS.search(names)
    ):
        return None
    if _is_one_of_badges(text.parent) or any(map(_is_one_of_offers, outer)):
        return None
    is_button = any(e.tag == "button" for e in outer)
    if is_button and _is_one_of_buttons(area, outer):
        return None
    if availability is None:
        return StockNotice("OutOfStock", text.parent, False) if is_button else None
    previous = area.document.texts[max(text.index - 1, 0)]
    on_line = f"{previous.value[-40:]} {text.value}" if text.gap != "\n" else text.value
    clause = next(
        (c for c in _CLAUSE_END.split(text.value) if said_in(c) == availability), text.value
    )
    if lexicons.mentions("stock.elsewhere", clause) or (
        previous.value.endswith(":") and lexicons.mentions("stock.elsewhere", on_line)
    ):
        return None
    label = text.value.partition(":")[0] if ":" in text.value else previous.value[:30]
    is_labelled = lexicons.pattern("stock.label").fullmatch(fold(label).strip(": ")) is not None
    is_styled = _STATUS_CLASS.search(names) is not None and not _BADGE_CLASS.search(names)
    is_plain = lexicons.pattern("stock.in").fullmatch(fold(text.value).strip(" .!✓✔")) is not None
    is_status = is_labelled or is_styled or is_plain or (is_button and len(text.value.split()) <= 3)
    if not is_status and availability == "InStock" and len(text.value.split()) > MAX_PLAIN_WORDS:
        return None
    return StockNotice(availability, text.parent, is_status)
