"""Whether two products are the same: by GTIN, by brand and part number, or by name."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Literal
from zlib import crc32

from leadscrawl.matching.traits import Traits
from leadscrawl.records.base import record_id

Method = Literal["gtin", "part_number", "name"]

MIN_SUGGESTION = 0.6  # the share of words that two names have in common
MIN_PART_OVERLAP = 0.5  # a part number alone in a name, or in a SKU, needs the names' support
SAMPLED_WORDS = 4  # of a name, for its keys: alike names most likely share two of them


@dataclass(frozen=True, slots=True)
class Likeness:
    method: Method
    score: float  # how alike the names are, from 0 to 1
    certain: bool  # otherwise a suggestion


def keys(traits: Traits) -> set[str]:
    """Products that `compare` finds certain share one of these, and most that it suggests."""
    found = {f"gtin {traits.barcode}"} if traits.barcode else set()
    found |= {f"part {part}" for part in (traits.mpn, traits.sku, *traits.codes) if part}
    # With and without the brand, since another shop may give it only in the name.
    bare = _without(traits.tokens, traits.brand)
    sizes = sorted((dimension, size.normalize()) for dimension, size in traits.measures)
    stated = sizes, sorted(traits.colours | traits.wearers)
    for name in {traits.tokens, bare, traits.brand + bare} if bare else ():
        found |= {f"name {record_id(form, stated)}" for form in (sorted(name), "".join(name))}
    sample = sorted(set(traits.tokens), key=lambda token: crc32(token.encode()))[:SAMPLED_WORDS]
    return found | {f"words {one} {other}" for one, other in combinations(sample, 2)}


def conflict(a: Traits, b: Traits) -> bool:
    """Whether what both state rules out that they are the same."""
    if a.condition != b.condition or _differ(a.pack, b.pack):
        return True
    if a.gtin and b.gtin:
        return a.gtin != b.gtin
    dimensions = {d for d, _ in a.measures} & {d for d, _ in b.measures}
    sizes = (({m for m in t.measures if m[0] == d} for t in (a, b)) for d in dimensions)
    stated = [*map(tuple, sizes), (a.colours, b.colours), (a.wearers, b.wearers)]
    return any(not (one <= other or other <= one) for one, other in stated)


def compare(a: Traits, b: Traits) -> Likeness | None:
    """None if they are different, or if nothing says that they are the same."""
    if conflict(a, b):
        return None
    branded = _same_brand(a, b)
    one, other = (_without(_without(t.tokens, a.brand), b.brand) for t in (a, b))
    score = _overlap(one, other)
    same_pack = (a.pack or 1) == (b.pack or 1)
    if a.gtin and b.gtin:
        unrelated = branded is False and not score  # one of the shops has a wrong number
        return Likeness("gtin", score, same_pack and not unrelated)
    if (
        a.barcode
        and a.barcode == b.barcode
        and branded is not False
        and _supported(one, other, branded)
    ):
        return Likeness("gtin", score, same_pack and a.editions == b.editions)
    if branded is not False and (sure := _by_part_number(a, b, score)) is not None:
        return Likeness("part_number", score, sure and same_pack and bool(branded))
    if not same_pack or a.editions != b.editions or _differ(a.mpn, b.mpn):
        return None
    if _same_name(a, b, one, other):
        return Likeness("name", 1.0, branded or (branded is None and _names_a_model(a, b, one)))
    alike = score >= MIN_SUGGESTION or (branded and a.codes & b.codes)
    return (
        Likeness("name", score, False)
        if alike and _numbers_agree(one, other) and branded is not False
        else None
    )


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _same_brand(a: Traits, b: Traits) -> bool | None:
    """None if it is unknown. A name may give the brand, also where a shop calls itself that."""
    if a.brand and "".join(a.brand) == "".join(b.brand):
        return True
    if any(x.brand and _without(y.tokens, x.brand) != y.tokens for x, y in ((a, b), (b, a))):
        # "Battery for Canon" by Patona is not Canon's.
        return not (a.brand and b.brand and (a.accessory or b.accessory))
    return False if a.brand and b.brand else None


def _supported(one: tuple[str, ...], other: tuple[str, ...], branded: bool | None) -> bool:
    """Whether the names bear out a barcode that may be a shop's own, or mistyped."""
    score = _overlap(one, other)
    return _numbers_agree(one, other) and (score > 0 if branded else score >= MIN_PART_OVERLAP)


def _by_part_number(a: Traits, b: Traits, score: float) -> bool | None:
    """Whether a shared part number leaves no doubt. None if they share none."""
    alike = a.accessory == b.accessory and a.editions == b.editions
    if a.mpn and a.mpn == b.mpn:
        return alike or score < MIN_PART_OVERLAP  # names in two languages share little
    if _differ(a.mpn, b.mpn):
        return None
    if any(x.mpn and (x.mpn == y.sku or x.mpn in y.codes) for x, y in ((a, b), (b, a))):
        return alike and a.colours == b.colours and score >= MIN_PART_OVERLAP
    if a.sku and a.sku == b.sku and not a.sku.isdigit() and score >= MIN_PART_OVERLAP:
        return (alike and _numbers(a.tokens) == _numbers(b.tokens)) or None
    return None


def _same_name(a: Traits, b: Traits, one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    stated = (a.measures, a.colours, a.wearers) == (b.measures, b.colours, b.wearers)
    if not (stated and one) or _numbers(one) != _numbers(other):
        return False
    if "".join(one) == "".join(other):
        return True
    letters = [[token for token in name if len(token) == 1] for name in (one, other)]
    in_any_order = not (a.directed or b.directed) and letters[0] == letters[1]
    return in_any_order and sorted(one) == sorted(other)


def _names_a_model(a: Traits, b: Traits, name: tuple[str, ...]) -> bool:
    """Without a brand, "Riding pants" is two products, and "Lumix DMC-FX48" is one."""
    coded = any(not code.isdigit() for code in a.codes | b.codes)
    return coded and sum(len(token) > 2 and token.isalpha() for token in name) >= 2


def _without(tokens: tuple[str, ...], brand: tuple[str, ...]) -> tuple[str, ...]:
    for start in range(len(tokens) if brand else 0):
        if tokens[start : start + len(brand)] == brand:
            return tokens[:start] + tokens[start + len(brand) :]
    return tokens


def _numbers(tokens: tuple[str, ...]) -> list[str]:
    return [token for token in tokens if token[0].isdigit()]


def _numbers_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    fewer, more = sorted((set(_numbers(one)), set(_numbers(other))), key=len)
    return fewer <= more


def _overlap(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    shared = (Counter(one) & Counter(other)).total()
    return round(2 * shared / (len(one) + len(other)), 4) if shared else 0.0
