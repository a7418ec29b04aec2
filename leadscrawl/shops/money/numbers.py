"""Numbers in every style of grouping, as people and as programs write them."""

import re
import unicodedata
from decimal import Decimal

from leadscrawl.records.base import MAX_MONEY, money

RAISED = "\x03"  # stands before cents that only their typography sets apart

# Groups of three, or India's groups of two before a last three; then decimals or a dash for none.
NUMBER = re.compile(
    r"(?=[\d.,])(?<!\d)(?:"
    r"(?P<myriads>\d{1,4}(?:\.\d{1,2})?)[万萬만](?P<rest>\d,?\d{3}|\d{1,3})?"
    r"|(?P<whole>[1-9]\d{0,2}(?P<group>[., '])(?:\d\d(?P=group)){0,3}\d{3}(?:(?P=group)\d{3}){0,2}"
    r"(?!\d)|\d{1,12}|(?<![\w.,])(?=[.,]\d\d(?!\d)))"
    rf"(?:(?:[.,{RAISED}]|:(?=\d\d ?kr))(?P<fraction>\d{{1,6}})|(?P<dash>[.,] ?[-–—=]{{1,2}}))?"
    r")(?![.,]?\d)",
    re.ASCII,
)
_PLAIN = re.compile(r"\d{1,12}(?:\.\d{1,20})?", re.ASCII)
# The zeros of Arabic, Persian, the scripts of India, Thai, Lao, Myanmar, Khmer and full width.
_ZEROS = (0x660, 0x6F0, *range(0x966, 0xDE7, 0x80), 0xE50, 0xED0, 0x1040, 0x17E0, 0xFF10)
_VARIANTS = {
    **{chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)},
    **{wide: unicodedata.normalize("NFKC", wide) for wide in "，．＄￥￡￦"},
    **dict.fromkeys("’‘ʼ´`′", "'"),
    **dict.fromkeys("\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2069\u061c\ufeff", " "),
    "٫": ".",
    "٬": ",",
    "،": ",",
    "\x80": "€",  # Windows-1252 that was read as Latin-1
}
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SUPERSCRIPT_CENTS = re.compile(r"(?<=\d)[.,]?([⁰¹²³⁴-⁹]{2})")


def normal(text: str) -> str:
    """With ASCII digits and separators."""
    if text.isascii():
        return text
    text = _SUPERSCRIPT_CENTS.sub(lambda cents: "." + cents[1].translate(_SUPERSCRIPTS), text)
    return _VARIANT.sub(lambda found: _VARIANTS[found[0]], text)


def value_of(number: re.Match[str], thousandths: bool = False) -> Decimal:
    """The value of a match of `NUMBER`. With `thousandths`, 1.250 is one and a quarter."""
    if number["myriads"]:
        return Decimal(number["myriads"]) * 10_000 + int((number["rest"] or "0").replace(",", ""))
    whole, group, fraction = number["whole"], number["group"], number["fraction"]
    if thousandths and not fraction and group in (".", ",") and whole.count(group) == 1:
        whole, fraction = whole.split(group)
    return Decimal(f"{whole.replace(group or ' ', '') or 0}.{fraction or 0}")


def as_price(value: Decimal) -> Decimal | None:
    """None for zero, which shops write for "no price", and for what no store could hold."""
    return (money(value) or None) if 0 < value < MAX_MONEY - 1 else None


def stated_values(stated: object) -> list[Decimal]:
    """What a price in markup may mean, the standard's reading first: "1.299" has two."""
    if isinstance(stated, bool) or not isinstance(stated, str | int | float):
        return []
    text = f"{stated:f}" if isinstance(stated, float) else normal(" ".join(str(stated).split()))
    readings = [Decimal(text)] if _PLAIN.fullmatch(text) else []
    if not text.startswith("-") and (number := NUMBER.search(text)):
        readings += [value_of(number), value_of(number, thousandths=True)]
    return list(dict.fromkeys(filter(None, map(as_price, readings))))
