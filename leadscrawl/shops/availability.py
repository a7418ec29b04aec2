"""Whether this product, and not a teaser or one of its sizes, can be bought."""

import re
from functools import lru_cache

from leadscrawl import lexicons
from leadscrawl.html.document import Element, Text
from leadscrawl.html.styles import names_of
from leadscrawl.records.readings import Availability
from leadscrawl.shops.area import Area
from leadscrawl.shops.buttons import caption, is_disabled
from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.shops.ranker import Choice
from leadscrawl.text import fold

# How many text nodes around the name, the price and the button are searched.
REACH_BEFORE = 6
REACH_AFTER = 25
MAX_STATEMENT_LENGTH = 110
MAX_PLAIN_WORDS = 5

Notice = tuple[Availability, Element, str]  # and whether it is a "status", "brief" or "long"

_MEANINGS: dict[str, Availability] = {"out": "OutOfStock", "in": "InStock"}
_CLAUSE_END = re.compile(r"[.!,;|。]|\s[–—]\s")
_STATUS_CLASS = re.compile(r"\b(?:stock|avail\w*|unavailable|inventory|outofstock|instock)\b")
_CHOICE_CLASS = re.compile(
    r"\b(?:swatch\w*|(?<!a )(?<!font )(?<!text )sizes?"
    r"|variant (?:option|picker|input)s?|pick ?up|stores?|tooltip)\b"
)
_BADGE_CLASS = re.compile(r"\b(?:badge|template|tooltip)\b")


def stock_choices(
    area: Area, price_place: int | None, offer: StatedOffer | None
) -> list[Choice[Element | StatedOffer]]:
    """A choice for each notice of stock, for the markup's `offer`, and for a working buy button."""
    stated = offer.availability if offer else None
    buttons = [b for b in area.buttons[:3] if not area.is_hidden(b)][:2]
    working = [b for b in buttons if not is_disabled(b)]
    working = [b for b in working if said_in(caption(area.document, b)) != "OutOfStock"]
    button = "working" if working else "disabled" if buttons else "no"
    notices = _notices(area, price_place)
    said = {value for value, _, _ in notices}
    choices: list[Choice[Element | StatedOffer]] = []
    for value, element, kind in notices:
        markup = "silent" if stated is None else "agrees" if stated == value else "differs"
        place = area.document.span(element)[0]
        features = {
            f"{value}:{kind}": 1,
            f"{value}:{kind}:{button}_button": 1,
            f"{value}:markup_{markup}": 1,
            f"{value}:opposed:{button}_button": len(said) > 1,
            "near": max(area.near_name(place), area.near_button(place)),
        }
        choices.append(Choice(value, features, element))
    if offer and stated:
        features = {f"{stated}:markup": 1, f"{stated}:markup:{button}_button": 1}
        choices.append(Choice(stated, features | {"markup:opposed": len(said) > 1}, offer))
    if working:
        choices.append(Choice("InStock", {"button": 1}, working[0]))
    return choices


def regional_notice(area: Area, price_place: int | None) -> Text | None:
    """Words such as "not available in your country", which say nothing of the stock."""
    notices = (t for t in _texts_near(area, price_place) if _wording(t.value) == "region")
    return next(filter(area.is_own, notices), None)


def said_in(text: str) -> Availability | None:
    """The availability that a text words, in any language, or None."""
    return _MEANINGS.get(_wording(text))


@lru_cache(maxsize=4096)
def _wording(text: str) -> str:
    """Both "not available" and "notify me when available" have the words for being in stock."""
    folded = fold(text)
    keys = ("region", "out", "notify", "in")
    return next((key for key in keys if lexicons.pattern(f"stock.{key}").search(folded)), "")


def _texts_near(area: Area, price_place: int | None) -> list[Text]:
    document = area.document
    places = [area.anchor.index] if area.anchor else []
    places += [] if price_place is None else [price_place]
    places += [document.span(button)[0] for button in area.buttons[:1]]
    near = {i for p in places for i in range(max(p - REACH_BEFORE, 0), p + REACH_AFTER)}
    texts = [document.texts[index] for index in sorted(near) if index < len(document.texts)]
    return [text for text in texts if len(text.value) <= MAX_STATEMENT_LENGTH]


def _notices(area: Area, price_place: int | None) -> list[Notice]:
    found = [_notice(area, text) for text in _texts_near(area, price_place)]
    for button in area.buttons[:1]:
        if button.tag == "input" and said_in(caption(area.document, button)) == "OutOfStock":
            found.append(("OutOfStock", button, "status"))
    return [notice for notice in found if notice]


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


def _notice(area: Area, text: Text) -> Notice | None:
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
        return ("OutOfStock", text.parent, "brief") if is_button else None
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
    if len(clause.split()) > MAX_PLAIN_WORDS and not (is_labelled or availability == "InStock"):
        return availability, text.parent, "long"
    is_brief = len(text.value.split()) <= MAX_PLAIN_WORDS
    return availability, text.parent, "status" if is_status else "brief" if is_brief else "long"
