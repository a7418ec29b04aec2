"""Values that a page shows after a label: "SKU: A-17", or a row of its data sheet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from leadscrawl import lexicons
from leadscrawl.html.document import Text
from leadscrawl.shops.area import Area
from leadscrawl.text import fold

LABELLED = ("sku", "mpn", "gtin", "brand", "condition")
MAX_LINE_LENGTH = 80
MAX_CODE_LENGTH = 40
GTIN_LENGTHS = (8, 12, 13, 14)
# Text nodes around the name or the price, in which a product's codes usually stand.
REACH_BEFORE = 10
REACH_AFTER = 40

_SEPARATORS = " :：#№.-–\u200e\u200f"
_CODE = re.compile(r"[^\W_][\w./+#-]*(?: [A-Z\d][A-Z\d./-]*(?!\w)){0,3}")
_CODES = ("sku", "mpn", "gtin")
_CODE_IN_LINE = re.compile(
    r"(?<=[\s:：#№])(?=[\w./-]*\d)[A-Za-z\d][A-Za-z\d./-]{2,38}[A-Za-z\d](?![\w%]|,\d)"
)
_BEFORE_LABEL = re.compile(r"(?:^|[|,;/(·•–—-]|\d)\s?$")
_LONG_NUMBER = re.compile(r"\d{6}")
_COUPON = re.compile(r"[A-Z]{4,}\d\d")
_HEADINGS = ("h1", "h2", "h3")
_NO_CODE = frozenset({"n/a", "na", "n/d", "none", "null", "undefined", "0", "brak", "k.a", "k.a."})


@dataclass(slots=True)
class LabelledValue:
    """A value that follows a known label, and the text that holds it."""

    value: str
    text: Text
    is_sure: bool = True  # False if its label only ends in a known word, as "Seller ID" does


def labelled_values(area: Area, texts: Iterable[Text]) -> dict[str, LabelledValue]:
    """For each of `LABELLED`, the value nearest to the product's name."""
    found: dict[str, list[LabelledValue]] = {}
    for text in texts:
        if len(text.value) > MAX_LINE_LENGTH or not (label := _opening_label(text.value)):
            continue
        name = label.lastgroup or ""
        raw, holder = _value_after(area, text, label.end())
        if (value := clean(name, raw)) and area.foreign(holder.parent) is None:
            is_explicit = holder is not text or re.search("[:：]", text.value)
            if (is_explicit or name in _CODES) and _is_apart(name, value, text):
                found.setdefault(name, []).append(LabelledValue(value, holder))
    for name, within in _within_lines(area):
        found.setdefault(name, [within])
    return {
        name: max(
            values, key=lambda v: (not area.is_hidden(v.text.parent), area.near_name(v.text.index))
        )
        for name, values in found.items()
    }


def _texts_near_name(area: Area) -> list[Text]:
    place = area.anchor.index if area.anchor else 0
    return area.document.texts[max(place - REACH_BEFORE, 0) : place + REACH_AFTER]


def _within_lines(area: Area) -> Iterator[tuple[str, LabelledValue]]:
    """Codes that share their line with other things: "Model: W9 | SKU: 6418599"."""
    for text in _texts_near_name(area):
        if len(text.value) > MAX_LINE_LENGTH or " " not in text.value or text is area.anchor:
            continue
        for code in _CODE_IN_LINE.finditer(text.value):
            lead = fold(text.value[: code.start()])
            label = next((m for m in _labels().finditer(lead) if _ends_label(lead, m)), None)
            name = label and label.lastgroup
            if not (label and name in _CODES and (value := clean(name, code[0]))):
                continue
            # In "Colour code: 120" and "Use code SAVE100", the label is the end of another.
            opens = _BEFORE_LABEL.search(lead[: label.start(name)])
            is_plain = opens or _LONG_NUMBER.search(value)
            if is_plain and not _COUPON.fullmatch(value) and area.is_own(text):
                yield name, LabelledValue(value, text, is_sure=bool(opens))


def _ends_label(lead: str, label: re.Match[str]) -> bool:
    return not lead[label.end() :].strip(_SEPARATORS)


def clean(name: str, raw: str | None) -> str | None:
    """The value as it is kept, or None if it cannot be one."""
    value = (raw or "").strip(_SEPARATORS if name != "brand" else " :：\u200e\u200f")
    if name == "gtin":
        return valid_gtin(value)
    if name == "condition":
        keys = {"refurbished": "offer.refurbished", "used": "price.used", "new": "offer.new"}
        return next((c for c, key in keys.items() if lexicons.mentions(key, value)), None)
    is_value = value and value.lower() not in _NO_CODE and len(value) <= MAX_LINE_LENGTH
    return value if is_value and not value.startswith(("http", "{{")) else None


def without_label(name: str, text: str) -> str:
    """The value alone, of a text such as "SKU: A-17"."""
    label, _, rest = text.replace("：", ":").partition(":")
    return rest if rest and lexicons.mentions(f"offer.{name}", label) else text


def valid_gtin(text: str) -> str | None:
    """Its digits, if their number and the check digit are right."""
    digits = re.sub(r"[ -]", "", text)
    if not (
        digits.isascii() and digits.isdecimal() and len(digits) in GTIN_LENGTHS and int(digits)
    ):
        return None
    total = sum(
        int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits))
    )
    return digits if total % 10 == 0 else None


@cache
def _labels() -> re.Pattern[str]:
    """One pattern for all labels; "code" must not cut "code ean" short, so sku comes last."""
    order = sorted(LABELLED, key=lambda name: name == "sku")
    choices = (f"(?P<{name}>{lexicons.pattern(f'offer.{name}').pattern})" for name in order)
    return re.compile(rf"[(\[〈【<*•]? ?(?:{'|'.join(choices)})")


@lru_cache(maxsize=8192)
def _opening_label(text: str) -> re.Match[str] | None:
    return _labels().match(fold(text))


def _value_after(area: Area, text: Text, label_end: int) -> tuple[str | None, Text]:
    label, colon, rest = text.value.replace("：", ":").partition(":")
    if not colon:
        # Folding may change a text's length, so the label is cut off by its count of characters.
        cut = next((n for n in range(len(label)) if len(fold(label[:n])) >= label_end), len(label))
        rest = label[cut:]
    elif len(fold(label)[label_end:].strip(_SEPARATORS).split()) > (" " in label[:label_end]):
        return None, text  # "Item number eBay:" is a label of ours, but "Item weight:" is not
    if rest.strip(_SEPARATORS):
        return rest.strip(" )]〉】>"), text
    for following in area.document.texts[text.index + 1 : text.index + 3]:
        if following.value.strip(_SEPARATORS):
            return (None if following.value.endswith(":") else following.value), following
    return None, text


def _is_apart(name: str, value: str, label: Text) -> bool:
    """Words such as "Item", "Code" and "Brands" also open sentences and menus."""
    if name in ("sku", "mpn"):
        is_code = len(value) <= MAX_CODE_LENGTH and _CODE.fullmatch(value) is not None
        if _COUPON.fullmatch(value) and label.value[:4].lower() == "code":
            return False
        is_sku = label.value[:3].lower() == "sku"
        return is_code and (is_sku or (len(value) > 2 and any(c.isdigit() for c in value)))
    return name == "gtin" or (
        label.link is None and not label.navigation and label.block.tag not in _HEADINGS
    )
