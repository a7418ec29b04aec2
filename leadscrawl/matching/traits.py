"""What tells a product from others, read from its name and identifiers."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from leadscrawl import lexicons
from leadscrawl.shops.labelled import valid_gtin
from leadscrawl.text import UNSPACED, fold, squash

MAX_NAME_LENGTH = 300
MIN_PART_LENGTH = 4  # shorter part numbers recur within one brand

# Each unit's dimension, and its size in that dimension's smallest unit.
_UNITS = {
    **dict.fromkeys(["g", "gr", "gram", "grams", "gramm", "г", "克"], ("mg", 1000)),
    **dict.fromkeys(["kg", "кг"], ("mg", 1000_000)),
    **dict.fromkeys(["ml", "мл", "毫升"], ("ml", 1)),
    **dict.fromkeys(["l", "liter", "liters", "litre", "litres", "л"], ("ml", 1000)),
    **dict.fromkeys(["gb", "go", "гб"], ("gb", 1)),
    **dict.fromkeys(['"', "''", "”", "inch", "inches", "zoll", "pouces"], ("inch", 1)),
    **dict.fromkeys(["w", "watt", "вт"], ("w", 1)),
    **dict.fromkeys(["oz", "ounce", "ounces"], ("oz", 1)),
    **dict.fromkeys(["lb", "lbs"], ("oz", 16)),
    "mg": ("mg", 1),
    "cl": ("ml", 10),
    "tb": ("gb", 1000),
    "mm": ("mm", 1),
    "cm": ("mm", 10),
    "m": ("mm", 1000),
    "mah": ("mah", 1),
}
_LETTER = rf"[^\W\d_{UNSPACED}]"
_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_ALONE = rf"(?<![\d.,])(?<!{_LETTER})"
_UNIT = rf"({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?!{_LETTER}|\d)"
_MEASURE = re.compile(rf"{_ALONE}({_NUMBER})[ -]?{_UNIT}")
_MULTIPACK = re.compile(
    rf"{_ALONE}(\d{{1,3}}) ?[x×] ?(?={_NUMBER} ?(?:[mc]?l|k?g)\b)|^(\d\d?) ?[x×] "
)
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)?|[{UNSPACED}]|{_LETTER}+")
_CODE = re.compile(r"[a-z0-9]+(?:[-/.][a-z0-9]+)*")
_CONDITIONS = ("refurbished", "damaged", "used")
_IN_STORE_PREFIXES = ("02", "04", "2")  # GS1 leaves these to each shop's own use


@dataclass(frozen=True, slots=True)
class Traits:
    barcode: str | None  # padded to 14 digits
    gtin: str | None  # the barcode, if it can be trusted on its own
    brand: tuple[str, ...]
    mpn: str | None
    sku: str | None
    condition: str
    pack: int | None
    measures: frozenset[tuple[str, Decimal]]
    colours: frozenset[str]
    wearers: frozenset[str]
    editions: frozenset[str]
    tokens: tuple[str, ...]  # the name without the above: "WH-1000XM5" is wh, 1000, xm, 5
    codes: frozenset[str]  # the name's words that could be part numbers, such as "wh1000xm5"
    accessory: bool  # the name may speak of another product: "battery for ..."
    directed: bool  # the order of its words counts: "HDMI to VGA"


def describe(
    *,
    name: str | None = None,
    brand: str | None = None,
    mpn: str | None = None,
    gtin: str | None = None,
    sku: str | None = None,
    condition: str | None = None,
) -> Traits:
    """Read a product's name and codes into the form in which products are compared."""
    whole = fold((name or "")[:MAX_NAME_LENGTH].replace("™", " ")).replace("’", "'")
    state = _condition(condition, whole)
    text = whole.replace("+", " plus ")
    for key in _CONDITIONS:
        text = lexicons.pattern(f"matching.{key}").sub(" ", text)
    pack, text = _pack(text)
    measures = frozenset(_measure(*found) for found in _MEASURE.findall(text))
    text = _MEASURE.sub(" ", text)
    codes = frozenset(filter(None, map(_part_number, _CODE.findall(text))))
    colours, text = _take("matching_colours", text)
    wearers, text = _take("matching_wearers", text)
    tokens = _tokens(text)
    barcode = _barcode(gtin)
    return Traits(
        barcode=barcode,
        gtin=barcode if barcode and _is_global(barcode) else None,
        brand=_brand(brand),
        mpn=_part_number(mpn),
        sku=_part_number(sku),
        condition=state,
        pack=pack,
        measures=measures,
        colours=colours,
        wearers=wearers,
        editions=frozenset(tokens) & frozenset(lexicons.phrases("matching.editions")),
        tokens=tokens,
        codes=codes,
        accessory=bool(lexicons.pattern("matching.accessory").search(whole)),
        directed=bool(lexicons.pattern("matching.directed").search(whole)),
    )


def _tokens(text: str) -> tuple[str, ...]:
    # A filler that touches a digit is part of a code, as in "LE-32" or "DE2".
    text = _filler().sub(" ", text)
    return tuple(token.replace(",", ".") for token in _TOKEN.findall(text))


@cache
def _filler() -> re.Pattern[str]:
    return re.compile(rf"(?<![\d-])(?:{lexicons.pattern('matching.filler').pattern})(?!-?\d)")


def _take(table: str, text: str) -> tuple[frozenset[str], str]:
    """The table's entries that the text names in any language, and the text without them."""
    found = set()
    for key in lexicons.table(table):
        text, count = lexicons.pattern(f"{table}.{key}").subn(" ", text)
        if count:
            found.add(key)
    return frozenset(found), text


@cache
def _pack_patterns() -> tuple[re.Pattern[str], ...]:
    after, before = (lexicons.pattern(f"matching.{key}").pattern for key in ("pieces", "pack_of"))
    count = r"(\d{1,4})"
    return (
        re.compile(rf"(?:{before}) ?{count}(?![.,]?\d)(?: ?(?:{after}))?"),
        re.compile(rf"{_ALONE}{count}[ -]?(?:{after})"),
        _MULTIPACK,
    )


def _pack(text: str) -> tuple[int | None, str]:
    for pattern in _pack_patterns():
        if found := pattern.search(text):
            count = int(next(filter(None, found.groups())))
            return count, f"{text[: found.start()]} {text[found.end() :]}"
    return None, text


def _measure(number: str, unit: str) -> tuple[str, Decimal]:
    dimension, size = _UNITS[unit]
    if size == 1 or unit in ("g", "gr"):  # "1.000 ml" is a thousand, and "1.000 l" is one
        number = re.sub(r"(?<=[1-9])[.,](?=\d00$)", "", number)
    return dimension, Decimal(number.replace(",", ".")) * size


def _condition(stated: str | None, name: str) -> str:
    """The name goes first, because shops' markup says "new" by default."""
    named = (key for key in _CONDITIONS if lexicons.pattern(f"matching.{key}").search(name))
    marked = (key for key in _CONDITIONS if key in (stated or "").lower())
    return next(named, None) or next(marked, "new")


def _brand(brand: str | None) -> tuple[str, ...]:
    if not brand or fold(brand).strip() in lexicons.phrases("matching.no_brand"):
        return ()
    tokens = _tokens(fold(brand[:MAX_NAME_LENGTH].replace("™", " ")).replace("+", " plus "))
    while len(tokens) > 1 and tokens[-1] in lexicons.phrases("matching.company"):
        tokens = tokens[:-1]
    return tokens


def _part_number(text: str | None) -> str | None:
    part = squash(text or "")
    plausible = len(part) >= MIN_PART_LENGTH and len(set(part)) > 1
    return part if plausible and any(map(str.isdigit, part)) else None


def _barcode(gtin: str | None) -> str | None:
    digits = squash(gtin or "")
    plausible = re.fullmatch(r"[0-9]{8}|[0-9]{11,14}", digits) and len(set(digits)) > 1
    return digits.zfill(14) if plausible else None


def _is_global(barcode: str) -> bool:
    """Whether it is a valid GTIN that means the same in every shop."""
    local = barcode[1:].startswith(_IN_STORE_PREFIXES) or "123456789" in barcode
    return valid_gtin(barcode) is not None and not local
