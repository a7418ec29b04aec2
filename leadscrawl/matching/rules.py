"""What is settled without the model: contradictions, shared codes, and grounds for doubt."""

from collections.abc import Set
from dataclasses import dataclass
from decimal import Decimal

from rapidfuzz import fuzz

from leadscrawl.matching.features import (
    NEAR_CODE,
    Comparable,
    likeness,
    same_brand,
    same_name,
    shared_codes,
    sibling_codes,
    unmatched,
)
from leadscrawl.matching.traits import MIN_PART_LENGTH, Specifics
from leadscrawl.matching.words import word_list
from leadscrawl.records.matches import MatchMethod

ROUNDING = Decimal("0.02")  # 3.25" is also sold as 3.3", and 1 TB as 1024 GB is just beyond
MIN_SUPPORT = 0.4  # the likeness of names that bears out a code which may be a shop's own
MIN_DISTINCTIVE = 6  # characters of a part number that needs no brand beside it
SHORT_NAME = 2  # words; so few may be generic in a language whose words we do not list
LONG_NAME = 6
OTHER_PACK = "one is a pack of several"


@dataclass(frozen=True, slots=True)
class SharedCode:
    method: MatchMethod
    reason: str
    doubt: str | None = None  # why the pair is only suggested


def contradicts(a: Specifics, b: Specifics) -> bool:
    """Whether what both state rules out that they are the same."""
    if a.condition != b.condition or (a.pack and b.pack and a.pack != b.pack):
        return True
    if a.gtins and b.gtins:
        return a.gtins.isdisjoint(b.gtins)
    stated = (a.colours, b.colours), (a.wearers, b.wearers), (a.sizes, b.sizes)
    if any(not (one <= other or other <= one) for one, other in stated):
        return True
    return a.measures != b.measures and not _unlike(a, b).isdisjoint(_unlike(b, a))


def ruled_out(a: Comparable, b: Comparable) -> bool:
    """Whether they contradict each other, or have the part numbers of two siblings."""
    one, other = a.traits, b.traits
    if contradicts(one.specifics, other.specifics):
        return True
    if one.barcodes & other.barcodes or not _other_parts(a, b):
        return False
    return any(fuzz.ratio(x, y) >= NEAR_CODE for x in one.mpns for y in other.mpns)


def by_code(a: Comparable, b: Comparable) -> SharedCode | None:
    """What a shared GTIN, part number or SKU says. None if they share none that counts."""
    one, other = a.traits, b.traits
    brand = same_brand(one, other)
    if one.specifics.gtins & other.specifics.gtins:
        unrelated = brand is False and likeness(a, b) < MIN_SUPPORT
        doubt = "their brands and names differ" if unrelated else _other_pack(a, b)
        return SharedCode("gtin", "the same GTIN", doubt)
    if a.site == b.site and one.skus & other.skus:
        return SharedCode("part_number", "the same SKU in one shop")
    if brand is False:
        return None
    if one.barcodes & other.barcodes and likeness(a, b) >= (0.1 if brand else MIN_SUPPORT):
        return SharedCode("gtin", "the same barcode, and alike names", _other_kind(a, b))
    parts = one.mpns & (other.mpns | other.skus) | other.mpns & one.skus
    if not parts:
        return None
    part, alike = max(sorted(parts), key=len), likeness(a, b) >= MIN_SUPPORT
    distinctive = len(part) >= MIN_DISTINCTIVE and not part.isdigit()
    if not (brand or distinctive or alike):
        return None
    # Names in two languages share little, and their words then say nothing against a code.
    doubt = _other_kind(a, b) if alike else _other_pack(a, b)
    if not (brand or distinctive):
        doubt = "no brand confirms it"
    return SharedCode("part_number", f"the same part number {part.upper()}", doubt)


def doubt_of_names(a: Comparable, b: Comparable) -> str | None:
    """Why alike names are not enough, whatever the model says. None if they may be."""
    one, other = a.traits, b.traits
    brand = same_brand(one, other)
    coded = any(not code.isdigit() for code in shared_codes(a, b))
    if brand is False and not coded:
        return "their brands differ"
    if not brand and not coded and (_is_generic(a, b) or _is_generic(b, a)):
        return "the name is generic, and no brand confirms it"
    if not (a.words.keys() & b.words.keys() or same_name(a, b) or shared_codes(a, b)):
        return "no word is spelt alike in both"
    if _other_parts(a, b):
        return "their part numbers differ"
    for x, y in sibling_codes(a, b):
        if len(x) == len(y):
            return f"one has the code {x.upper()}, and the other {y.upper()}"
    left = [list(unmatched(a, b)), list(unmatched(b, a))]
    shared = len(a.words.keys() & b.words.keys())
    # Two shops word a name differently all over. Siblings differ in a word or two.
    replaced = all(0 < len(words) <= 2 for words in left) and (
        min(map(len, left)) == 1 or shared >= LONG_NAME
    )
    colours = [
        word_list("shades").intersection(words) | x.specifics.colours - y.specifics.colours
        for words, x, y in zip(left, (one, other), (other, one), strict=True)
    ]
    if all(colours):
        return f"one is {min(colours[0])}, and the other {min(colours[1])}"
    if replaced and not _share_a_long_code(a, b):
        return f"one says '{' '.join(left[0])}' where the other says '{' '.join(left[1])}'"
    if one.specifics.wearers != other.specifics.wearers and "children" in (
        one.specifics.wearers ^ other.specifics.wearers
    ):
        return "one is for children"
    if (one.directed or other.directed) and same_name(a, b) and _reversed(a, b):
        return "their words stand in another order"
    return _other_kind(a, b)


def reason_of_names(a: Comparable, b: Comparable) -> str:
    """What two names have in common and what they have not, in words."""
    said = ["the same brand"] if same_brand(a.traits, b.traits) else []
    if codes := shared_codes(a, b):
        said.append(f"the code {max(sorted(codes), key=len).upper()} in both")
    odd = unmatched(a, b) | unmatched(b, a)
    rarest = sorted(odd, key=lambda word: (-odd[word], -len(word), word))[:3]
    if rarest:
        said.append(f"names {likeness(a, b):.0%} alike (only one has: {', '.join(rarest)})")
    else:
        said.append("the same words")
    return ", ".join(said)


def _unlike(a: Specifics, b: Specifics) -> Set[str]:
    """The dimensions in which `a` states a measure that `b` does not."""
    return {
        dimension
        for dimension, size in a.measures
        if not any(d == dimension and abs(s - size) <= ROUNDING * s for d, s in b.measures)
    }


def _other_parts(a: Comparable, b: Comparable) -> bool:
    """A "part number" that is the shop's own SKU again says nothing of the maker's."""
    one, other = (x.traits.mpns - x.traits.skus for x in (a, b))
    shared = any(x in b.text for x in one) or any(y in a.text for y in other)
    return bool(one and other) and not shared


def _other_pack(a: Comparable, b: Comparable) -> str | None:
    return OTHER_PACK if (a.traits.specifics.pack or 1) != (b.traits.specifics.pack or 1) else None


def _other_kind(a: Comparable, b: Comparable) -> str | None:
    """Whether one name is the other's with a word that makes another product of it."""
    left = unmatched(a, b), unmatched(b, a)
    coded = any(len(code) >= MIN_DISTINCTIVE for code in a.codes & b.codes)
    for longer, added, lacking in ((a, left[0], left[1]), (b, left[1], left[0])):
        if not coded and (editions := sorted(longer.traits.editions.intersection(added))):
            return f"only one is the '{editions[0]}'"
        if not lacking and len(added) <= 5 and not word_list("attachments").isdisjoint(added):
            return "one may be an accessory for the other"
        # As the "2" or the "GTX" that is all that sets a model apart.
        marks = [word for word in added if len(word) <= 3 and word not in word_list("generic")]
        if (
            not lacking
            and not coded
            and marks
            and len(added) == 1
            and len(longer.words) < LONG_NAME
        ):
            return f"only one is the '{marks[0]}'"
    numbers = [[word for word in words if word[0].isdigit()] for words in left]
    if all(numbers) and not _share_a_long_code(a, b):
        return f"one has the number {numbers[0][0]}, and the other {numbers[1][0]}"
    for counts, counted, weighed in ((numbers[0], a, b), (numbers[1], b, a)):
        if counts and not coded and _is_weighed(weighed) and not _is_weighed(counted):
            return f"one has the number {counts[0]}, where the other states a weight"
    return _other_pack(a, b)


def _is_weighed(product: Comparable) -> bool:
    return any(dimension == "mg" for dimension, _ in product.traits.specifics.measures)


def _share_a_long_code(a: Comparable, b: Comparable) -> bool:
    return any(len(code) > MIN_PART_LENGTH for code in shared_codes(a, b))


def _is_generic(a: Comparable, b: Comparable) -> bool:
    """Whether what the names share could be said of anybody's product."""
    lacking = unmatched(a, b)
    shared = [
        w for w in a.words if w not in lacking and w.isalpha() and not (len(w) < 2 and w.isascii())
    ]
    if word_list("generic").issuperset(shared):
        return True
    return len(shared) <= SHORT_NAME and any(x.traits.brand and not x.site for x in (a, b))


def _reversed(a: Comparable, b: Comparable) -> bool:
    """Whether the words on the two sides of a "to" or "for" have changed places."""
    one, other = list(a.words), list(b.words)
    return any(
        one[n + 1] in ("to", "for", "auf", "zu") and one[n : n + 3] == other[m : m + 3][::-1]
        for n in range(len(one) - 2)
        for m in range(len(other) - 2)
    )
