"""The variants that a page's selectors show: lists, radio buttons and rows of buttons."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element
from leadscrawl.html.styles import is_chosen, is_struck, leads_away, names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.buttons import caption, is_disabled
from leadscrawl.shops.money.amounts import amounts_in
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.text import fold

MAX_OPTIONS = 250
MAX_CONTROLS = 2000  # of one page
MAX_LABEL_LENGTH = 60
MAX_TITLE_LENGTH = 30  # of the words before a selector, such as "Size:"
REACH = 60  # text nodes before the name and after the buy button

_VARIES = re.compile(r"\b(?:sizes?|colou?rs?|varia(?:nt|tion)s?|attribute|swatch(?:es)?)\b")
_MAY_VARY = re.compile(r"\b(?:options?|id)\b")
_NO_VARIANT = re.compile(
    r"\b(?:qty|quantity|country|currency|language|locale|sort|filter|shipping|delivery|warranty"
    r"|gift|plan|subscription|review|rating|guide|chart|font|page|gallery|thumb\w*)\b"
)
_SIZE = re.compile(r"\bsizes?\b")
_SELECTED = re.compile(r"\b(?:selected|active|checked|current)\b")
_SOLD_OUT = re.compile(r"\b(?:sold ?out|out of stock|outofstock|unavailable|disabled|oos)\b")
_NOTE = re.compile(r"\s[-–—|]\s|[(\[（]|[,:]\s")
_EDGES = " -–—|:,/+()[]（）"


@dataclass(slots=True)
class Option:
    """One choice of a selector. Its label is without its price and its stock."""

    label: str
    element: Element
    is_selected: bool
    is_sold_out: bool
    price: Decimal | None = None
    surcharge: Decimal | None = None


@dataclass(slots=True)
class Selector:
    """The choices for one property, such as the size."""

    options: list[Option]
    is_size: bool
    selected: Option | None  # None while the shopper has yet to choose

    @property
    def is_priced(self) -> bool:
        return any(option.price or option.surcharge for option in self.options)


def read_selectors(area: Area) -> list[Selector]:
    """The product's own selectors of variants, in page order and without repeats."""
    found: dict[frozenset[str], Selector] = {}
    for holder, members, names in sorted(_groups(area), key=lambda g: area.document.span(g[0])):
        if selector := _selector(area, holder, members[:MAX_OPTIONS], names):
            found.setdefault(frozenset(option.label for option in selector.options), selector)
    return list(found.values())


def _groups(area: Area) -> Iterator[tuple[Element, list[Element], str]]:
    """Each group of controls near the product: what holds it, its members, and its own names."""
    document = area.document
    if area.anchor is None:
        return
    places = [area.anchor.index, *(document.span(button)[0] for button in area.buttons[:1])]
    radios: dict[str, list[Element]] = defaultdict(list)
    rows: dict[Element, list[Element]] = defaultdict(list)
    for control in islice(document.root.iter("select", "input", "button", "li"), MAX_CONTROLS):
        if not min(places) - REACH <= document.span(control)[0] <= max(places) + REACH:
            continue
        if control.tag == "select":
            yield control, list(control.iter("option")), control.get("name", "")
        elif control.tag == "input":
            if control.get("type") == "radio":
                radios[control.get("name", "")].append(control)
        elif control not in area.buttons and _is_plain_choice(document, control):
            rows[_holder([control])].append(control)
    yield from ((_holder(members), members, name) for name, members in radios.items())
    yield from ((holder, members, "") for holder, members in rows.items() if len(members) > 1)


def _is_plain_choice(document: Document, control: Element) -> bool:
    """A button, or a list's entry that is marked as a choice and holds no other control."""
    if control.tag == "button":
        return True
    if any(e.tag != "a" or leads_away(document, e) for e in control.iter("a", "input", "button")):
        return False
    return any(name.startswith(("data-", "role", "aria-", "class")) for name in control.attrib)


def _holder(members: list[Element]) -> Element:
    """The smallest element around all of them that has several children."""
    last = set(members[-1].iterancestors())
    return next((e for e in members[0].iterancestors() if e in last and len(e) > 1), members[0])


def _selector(area: Area, holder: Element, members: list[Element], name: str) -> Selector | None:
    document = area.document
    if not members or area.foreign(holder):
        return None
    outer = [e for e in (holder, *islice(holder.iterancestors(), 1)) if e.tag != "form"]
    outer = [e for e in outer if area.size(e) <= area.size(holder) + 3]
    names = " ".join([re.sub(r"[\W_\d]+", " ", name.lower()), *map(names_of, [*outer, members[0]])])
    start = document.span(members[0])[0]
    before = [text.value for text in document.texts[max(start - 2, 0) : start] if text.link is None]
    titles = [*before[-1:], holder.get("aria-label", ""), re.sub(r"[\W_]+", " ", name)]
    titles += [text for text in before[:-1] if text.endswith(":")]  # "Size:", "M"
    title = " | ".join(text for text in titles if len(text) <= MAX_TITLE_LENGTH)
    is_named = _VARIES.search(names) or lexicons.mentions("offer.variant", title)
    if _NO_VARIANT.search(names) or not (is_named or _MAY_VARY.search(names)):
        return None
    read = [_option(document, member) for member in members]
    options = list({option.label: option for option in read if option}.values())
    selected = next((option for option in options if option.is_selected), None)
    if holder.tag == "select" and read[0] and not selected:  # as a browser does
        selected = next((o for o in options if not is_disabled(o.element)), None)
    selector = Selector(options, _SIZE.search(f"{names} {title.lower()}") is not None, selected)
    fewest = 1 if is_named and holder.tag == "select" else 2
    if len(options) < fewest or not (is_named or selector.is_priced):
        return None
    # Rows of buttons also share a page or open a guide, and lists also describe.
    is_row = members[0].tag in ("button", "li")
    has_state = selected or any(option.is_sold_out or option.price for option in options)
    is_marked = _VARIES.search(names) and (members[0].tag == "button" or _has_value(members[0]))
    if is_row and (len(options) < len(members) - 1 or not (has_state or is_marked)):
        return None
    return None if any(map(_is_no_variant, options)) else selector


def _has_value(entry: Element) -> bool:
    return any(name.startswith(("data-", "role")) for e in entry.iter("*") for name in e.attrib)


def _is_no_variant(option: Option) -> bool:
    """Ways to pay and extras are chosen like variants."""
    keys = ["public", "shipping"]
    keys += ["instalment", "add_on", "coupon"] if option.price or option.surcharge else []
    return any(lexicons.mentions(f"price.{key}", option.label) for key in keys)


def _option(document: Document, control: Element) -> Option | None:
    """None for a prompt such as "Choose a size"."""
    shown = _label_of(control) if control.tag == "input" else control
    texts = document.texts_in(shown)[:8]
    found = amounts_in(document, texts)
    said = " ".join(text.value for text in texts) or caption(document, shown)
    said = said or control.get("data-value") or caption(document, control)
    if said.startswith("Default Title") or (not texts and said.isdigit() and len(said) > 3):
        return None  # a platform's stand-in, or its number for a swatch
    parts = [text.value for text in texts] or [said]
    if found:  # the label ends where the first amount begins
        parts = [*parts[: texts.index(found[0].texts[0])], found[0].before]
    label = " ".join(filter(None, map(_without_stock, parts))).strip(" -–—|:,/+([（")
    if not label or len(label) > MAX_LABEL_LENGTH or not any(map(str.isalnum, label)):
        return None
    if control.get("value") == "" or lexicons.pattern("offer.choose").search(fold(label)):
        return None
    marked = [control, shown, *(e for e in islice(control.iterancestors(), 1) if e.tag == "li")]
    names = " ".join(map(names_of, marked))
    option = Option(
        label,
        shown,
        is_selected=any(map(is_chosen, marked))
        or control.get("checked") is not None
        or control.get("aria-pressed") == "true"
        or _SELECTED.search(names) is not None,
        is_sold_out=is_disabled(control)
        or _SOLD_OUT.search(names) is not None
        or said_in(said) == "OutOfStock",
    )
    payable = [amount for amount in found if not is_struck(amount.element)]
    if payable and payable[0].before.endswith(("+", "(-")):
        option.surcharge = payable[0].value * (1 if payable[0].before.endswith("+") else -1)
    elif payable:
        option.price = payable[0].value
    elif not (stated := control.get("data-price", "")).isdigit():  # a whole number may count cents
        option.price = next(iter(stated_values(stated)), None)
    return option


def _label_of(radio: Element) -> Element:
    near = [*islice(radio.iterancestors("label"), 1)]
    for outer in islice(radio.iterancestors(), 2) if radio.get("id") else ():
        near += [label for label in outer.iter("label") if label.get("for") == radio.get("id")]
    return near[0] if near else radio


def _without_stock(text: str) -> str:
    """ "M" of "M – sold out" and of "M (only 2 left)"."""
    if said_in(text) is None and not lexicons.mentions("stock.notify", text):
        return text
    for note in reversed(list(_NOTE.finditer(text))):
        if said_in(text[: note.start()]) is None:
            return text[: note.start()].strip(_EDGES)
    word, _, rest = text.partition(" ")
    return word if rest and lexicons.pattern("stock.out").fullmatch(fold(rest)) else ""
