"""Words after a number that change its size: "1.2 lakh", or the "/l" of a price in thousandths."""

import re
from functools import cache

from leadscrawl import lexicons
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.money.numbers import NUMBER, value_of

_FACTORS = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SOUTH_ASIAN_FACTORS = (_FACTORS["lakh"], _FACTORS["crore"])
_SOUTH_ASIAN = frozenset({"INR", "PKR", "BDT", "NPR", "LKR"})
_FUEL_CURRENCIES = frozenset({"EUR", "USD", "GBP", "CHF"})  # in which a litre costs under ten
_GAP = r"[ \x01\x02]{0,2}"
_RANGE = re.compile(rf"{_GAP}[-–]{_GAP}(?:(?:₹|Rs\.?){_GAP})?")


def scale_after(joined: str, number: re.Match[str]) -> tuple[int, int]:
    """The number's factor, and where its words end. In "5 - 8 lakh" both ends have the factor."""
    if word := _scale_word().match(joined, number.end()):
        return _FACTORS[str(word.lastgroup)], word.end()
    dash = _RANGE.match(joined, number.end())
    top = NUMBER.match(joined, dash.end()) if dash else None
    if top and (word := _scale_word().match(joined, top.end())):
        is_shared = value_of(number) < value_of(top)
        return _FACTORS[str(word.lastgroup)] if is_shared else 1, number.end()
    return 1, number.end()


def goes_with(factor: int, mark: str) -> bool:
    """After dollars, "CR" is a credit and no crore."""
    return factor not in _SOUTH_ASIAN_FACTORS or _may_mean(mark, _SOUTH_ASIAN)


def is_fuel_rate(joined: str, number: re.Match[str], mark: str, end: int) -> bool:
    """As "1,899 €/l" and "$3.459/gal" are, but not a perfume's "1.899 €/l" or "$3,459/l"."""
    if not number["group"] or len(number[0]) != len("1,899"):
        return False
    separator = "," if end > number.end() and mark == "€" else "."
    return (
        number["group"] == separator
        and _may_mean(mark, _FUEL_CURRENCIES)
        and _fuel_measure().match(joined, end) is not None
    )


def _may_mean(mark: str, currencies: frozenset[str]) -> bool:
    return not currencies.isdisjoint(marks().meanings.get(mark, ()))


def _either(key: str) -> str:
    return "|".join(map(re.escape, lexicons.phrases(f"price.{key}")))


@cache
def _scale_word() -> re.Pattern[str]:
    words = "|".join(rf"(?P<{key}>{_either(key)})" for key in _FACTORS)
    # In an element of its own, the word must not open a longer text such as a name.
    place = r"(?: ?|[\x01\x02](?=[^ \x01\x02\n]{1,12}(?: [^\w ])?(?:[\x01\x02\n]|$)))"
    return re.compile(rf"{place}(?:{words})(?!\w|-[^\W\d])\.?", re.IGNORECASE)


@cache
def _fuel_measure() -> re.Pattern[str]:
    per, measure = _either("per"), _either("fuel_measure")
    return re.compile(rf"{_GAP}(?:/|{per}){_GAP}(?:{measure})(?!\w)", re.IGNORECASE)
