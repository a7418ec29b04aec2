"""What tells a product from others, read from its name and identifiers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from leadscrawl import lexicons
from leadscrawl.matching.words import LETTER, label_list, tokens, word_list
from leadscrawl.shops.labelled import valid_gtin
from leadscrawl.text import fold, squash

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
_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_ALONE = rf"(?<![\d.,])(?<!{LETTER})"
_UNIT = rf"({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?!{LETTER}|\d)"
_AFTER_A_WORD = rf"(?<={LETTER}{{5}})(?=\d{{2,4}}(?:g|ml)\b)"  # "Rooibos75g", but no code's end
_MEASURE = re.compile(rf"(?:{_ALONE}|{_AFTER_A_WORD})({_NUMBER})[ -]?{_UNIT}")
_MULTIPACK = re.compile(
    rf"{_ALONE}(\d{{1,3}}) ?[x×] ?(?={_NUMBER} ?(?:[mc]?l|k?g)\b)|^(\d\d?) ?[x×] "
)
_CODE = re.compile(r"[a-z0-9]+(?:[-/.][a-z0-9]+)*")
_LETTER_SIZE = r"(?:x{0,3}[sl]|m|[2-6]xl)"
_SIZE_NAMES = {"small": "s", "medium": "m", "large": "l", "2xl": "xxl", "3xl": "xxxl"}
_CONDITIONS = ("refurbished", "damaged", "used")
_IN_STORE_PREFIXES = ("02", "04", "2")  # GS1 leaves these to each shop's own use


@dataclass(frozen=True, slots=True)
class Specifics:
    """What two listings of one product cannot state differently."""

    condition: str
    pack: int | None
    measures: frozenset[tuple[str, Decimal]]
    colours: frozenset[str]
    wearers: frozenset[str]
    sizes: frozenset[str]  # of clothes and shoes
    gtins: frozenset[str]  # the barcodes that can be trusted on their own


@dataclass(frozen=True, slots=True)
class Traits:
    """A product in the form in which it is compared. One with variants has all their codes."""

    specifics: Specifics
    barcodes: frozenset[str]  # padded to 14 digits
    brand: tuple[str, ...]
    mpns: frozenset[str]
    skus: frozenset[str]
    editions: frozenset[str]
    tokens: tuple[str, ...]  # the name without its specifics: "WH-1000XM5" is wh, 1000, xm, 5
    codes: frozenset[str]  # the name's words that could be part numbers, such as "wh1000xm5"
    letters: str  # the whole name, without spaces and marks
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
    variant: str | None = None,
    labels: Iterable[str] = (),
    variant_codes: Sequence[str] = (),
) -> Traits:
    """Read a product's name and codes into the form in which products are compared.

    `labels` are its page's fields, as "label=value". They speak only where the name is silent.
    `variant_codes` are those of its other variants, as "gtin=...", "mpn=..." and "sku=...".
    """
    whole = _folded(name)
    state = _condition(condition, whole)
    sizes, text = _sizes(whole.replace("+", " plus "), _folded(variant))
    if state != "new":
        text = lexicons.pattern(f"matching.{state}").sub(" ", text)
    pack, text = _pack(text)
    measures, text = _measures(text)
    codes = _part_numbers(_CODE.findall(text))
    colours, text = _take("matching_colours", text)
    wearers, text = _take("matching_wearers", text)
    words = _tokens(text)
    if fields := _folded(" , ".join(_labelled(labels, "traits"))):
        measures = measures or _measures(fields)[0]
        colours = colours or _take("matching_colours", fields)[0]
    stated: dict[str, list[str | None]] = {"gtin": [gtin], "mpn": [mpn], "sku": [sku]}
    for kind, _, code in (code.partition("=") for code in variant_codes):
        stated[kind].append(code)
    barcodes = frozenset(filter(None, map(_barcode, stated["gtin"])))
    gtins = frozenset(filter(_is_global, barcodes))
    return Traits(
        specifics=Specifics(state, pack, measures, colours, wearers, sizes, gtins),
        barcodes=barcodes,
        brand=_brand(brand),
        mpns=_part_numbers(stated["mpn"]),
        skus=_part_numbers(stated["sku"]),
        editions=frozenset(words).intersection(lexicons.phrases("matching.editions")),
        tokens=words,
        codes=codes | _part_numbers(_labelled(labels, "codes")),
        letters=squash(f"{whole} {variant or ''}"),
        accessory=bool(lexicons.pattern("matching.accessory").search(whole)),
        directed=bool(lexicons.pattern("matching.directed").search(whole)),
    )


def name_words(name: str | None) -> set[str]:
    """A quick, rough reading for indexes: the distinct tokens, each measure as a single one."""
    measures, rest = _measures(_folded(name))
    return {*tokens(rest), *(f"{size.normalize():f} {unit}" for unit, size in measures)}


def telling_labels(labels: Iterable[str]) -> list[str]:
    """Those of a page's "label=value" fields that `describe` has a use for."""
    wanted = label_list("codes") | label_list("traits")
    return [field for field in labels if squash(field.partition("=")[0]) in wanted]


def condition_of(name: str | None, stated: str | None) -> str:
    """One of "new", "refurbished", "damaged" and "used"."""
    return _condition(stated, _folded(name))


def _folded(text: str | None) -> str:
    return fold((text or "")[:MAX_NAME_LENGTH].replace("™", " ")).replace("’", "'")


def _labelled(labels: Iterable[str], kind: str) -> list[str]:
    fields = (field.partition("=") for field in labels)
    return [value for label, _, value in fields if squash(label) in label_list(kind)]


@cache
def _size_pattern() -> re.Pattern[str]:
    """A size that is called one, or a letter that stands alone at the end, as in "Shirt, XL"."""
    called = "|".join(sorted(word_list("size")))
    size = rf"{_LETTER_SIZE}|small|medium|large|\d\d?(?:[.,]5)?"
    return re.compile(
        rf"\b(?:(?:{called})\b[.:]? ?)+({size})(?![.,]?\w| ?{_UNIT})"
        rf"|(?<=[^\d\s] )\(?({_LETTER_SIZE})\)?$"
    )


def _sizes(name: str, variant: str) -> tuple[frozenset[str], str]:
    """The sizes in a name and a variant's label, and both without them."""
    bare = re.compile(rf"{_LETTER_SIZE}|small|medium|large|\d\d?(?:[.,]5)?")
    parts = (part.strip() for part in re.split(r"[/|;]|, | - ", variant))
    text = " , ".join([name, *(f"size {p}" if bare.fullmatch(p) else p for p in parts if p)])
    found = (one[1] or one[3] for one in _size_pattern().finditer(text))
    sizes = frozenset(_SIZE_NAMES.get(size, size).replace(",", ".") for size in found)
    return sizes, _size_pattern().sub(" ", text) if sizes else text


def _measures(text: str) -> tuple[frozenset[tuple[str, Decimal]], str]:
    measures = frozenset(_measure(*found) for found in _MEASURE.findall(text))
    return measures, _MEASURE.sub(" ", text) if measures else text


def _tokens(text: str) -> tuple[str, ...]:
    # A filler that touches a digit is part of a code, as in "LE-32" or "DE2".
    return tuple(tokens(_filler().sub(" ", text)))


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


@lru_cache(maxsize=4096)
def _brand(brand: str | None) -> tuple[str, ...]:
    if not brand or fold(brand).strip() in lexicons.phrases("matching.no_brand"):
        return ()
    words = _tokens(_folded(brand).replace("+", " plus "))
    while len(words) > 1 and words[-1] in lexicons.phrases("matching.company"):
        words = words[:-1]
    return words


def _part_numbers(texts: Iterable[str | None]) -> frozenset[str]:
    parts = (squash(text) for text in texts if text and not text.isalpha())
    return frozenset(
        part
        for part in parts
        if len(part) >= MIN_PART_LENGTH and len(set(part)) > 1 and not part.isalpha()
    )


def _barcode(gtin: str | None) -> str | None:
    digits = squash(gtin or "")
    plausible = re.fullmatch(r"[0-9]{8}|[0-9]{11,14}", digits) and len(set(digits)) > 1
    return digits.zfill(14) if plausible else None


def _is_global(barcode: str) -> bool:
    """Whether it is a valid GTIN that means the same in every shop."""
    local = barcode[1:].startswith(_IN_STORE_PREFIXES) or "123456789" in barcode
    return valid_gtin(barcode) is not None and not local
