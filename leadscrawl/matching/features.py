"""What the matcher's model sees of two products. Every feature is the same either way round."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from rapidfuzz import fuzz, process

from leadscrawl.matching.traits import Traits
from leadscrawl.matching.words import Rarity, word_list

MISSPELT = 80  # RapidFuzz's ratio from which two words are taken for one
NEAR_CODE = 70  # the ratio from which two codes are those of siblings, or spellings of one
MAX_PRICE_GAP = math.log(4)  # prices farther apart than this say nothing more


@dataclass(eq=False)
class Comparable:
    """A listing, one variant of it, or a product of the catalogue, ready to be compared."""

    id: str
    product: str  # shared by a listing's variants, which are no rivals of each other
    site: str  # empty for the catalogue
    market: str  # a shop in one country, within which a product is listed once
    traits: Traits
    rarity: Rarity  # of its shop's words
    price: Decimal | None = None
    currency: str | None = None

    @cached_property
    def words(self) -> dict[str, float]:
        """The name's words without the brand, each with its weight."""
        traits = self.traits
        return {w: self.rarity.weight(w) for w in without(traits.tokens, traits.brand)}

    @cached_property
    def grams(self) -> dict[str, float]:
        """Character trigrams, each with the weight of its word."""
        spaced = ((f" {word} ", weight) for word, weight in self.words.items())
        return {word[n : n + 3]: weight for word, weight in spaced for n in range(len(word) - 2)}

    @property
    def codes(self) -> frozenset[str]:
        return self.traits.codes

    @cached_property
    def text(self) -> str:
        """Where another product's words and codes are looked for."""
        traits = self.traits
        return " ".join(["".join(traits.brand), traits.letters, *traits.mpns, *traits.skus])


def without(tokens: tuple[str, ...], brand: tuple[str, ...]) -> tuple[str, ...]:
    """A name without the brand, unless that is all of it."""
    for start in range(len(tokens) if brand and brand != tokens else 0):
        if tokens[start : start + len(brand)] == brand:
            return tokens[:start] + tokens[start + len(brand) :]
    return tokens


def same_brand(a: Traits, b: Traits) -> bool | None:
    """None if it is unknown. A name may give the brand, also where a shop calls itself that."""
    one, other = "".join(a.brand), "".join(b.brand)
    if one and other and (one == other or _extends(a.brand, b.brand)):
        return True
    if _names_brand(b, a.brand) or _names_brand(a, b.brand):
        # "Battery for Canon" by Patona is not Canon's.
        return not (one and other and (a.accessory or b.accessory))
    return False if one and other else None


def same_name(a: Comparable, b: Comparable) -> bool:
    """Whether the names are equal but for the brand, the spacing and the order of their parts."""
    one, other = (without(without(x.traits.tokens, a.traits.brand), b.traits.brand) for x in (a, b))
    if "".join(one) == "".join(other):
        return bool(one) and _numbers(one) == _numbers(other)
    return sorted(one) == sorted(other)


def unmatched(a: Comparable, b: Comparable) -> dict[str, float]:
    """The words of `a` that `b` lacks in any spelling, with their weights."""
    return {
        word: weight
        for word, weight in a.words.items()
        if word not in b.words and not _spelt_otherwise(word, a, b)
    }


def shared_codes(a: Comparable, b: Comparable) -> set[str]:
    """The codes of either that the other has too, however it parts them."""
    named = {code for x, y in ((a, b), (b, a)) for code in x.codes if code in y.text}
    return named | (a.traits.mpns & b.traits.mpns)


def sibling_codes(a: Comparable, b: Comparable) -> list[tuple[str, str]]:
    """Codes that differ in a character or two, unless a code as long is in both names."""
    shared = shared_codes(a, b)
    longest = max(map(len, shared), default=0)
    return [
        (x, y)
        for x in sorted(a.codes - shared)
        for y in sorted(b.codes - shared)
        if min(len(x), len(y)) > longest and fuzz.ratio(x, y) >= NEAR_CODE
    ]


def likeness(a: Comparable, b: Comparable) -> float:
    """From 0 to 1: the cosine of the names' weighted trigrams."""
    return _cosine(a.grams, b.grams)


def pair_features(a: Comparable, b: Comparable) -> dict[str, float]:
    """By name. Most are between 0 and 1."""
    brand = same_brand(a.traits, b.traits)
    first, second = a.traits.tokens[:1], b.traits.tokens[:1]
    return {
        "words": _cosine(a.words, b.words),
        "characters": likeness(a, b),
        "same_name": same_name(a, b),
        **_of_unmatched(a, b),
        **_of_codes(a, b),
        **_of_specifics(a.traits, b.traits),
        # A name tends to start with its brand.
        "same_brand": brand
        or (first[0] in b.traits.tokens if first else False)
        or (second[0] in a.traits.tokens if second else False),
        "other_brand": brand is False,
        "same_phrases": _shared_phrases(a, b),
        **_of_prices(a, b),
    }


def _shared_phrases(a: Comparable, b: Comparable) -> float:
    one, other = (set(pairwise(x.words)) for x in (a, b))
    return len(one & other) / min(len(one), len(other)) if one and other else 0.0


def _of_unmatched(a: Comparable, b: Comparable) -> dict[str, float]:
    """A word that only one name has adds detail. One on each side marks a sibling."""
    left = unmatched(a, b), unmatched(b, a)
    totals = [sum(x.words.values()) for x in (a, b)]
    missing = [sum(words.values()) for words in left]
    shares = sorted(m / t if t else 1.0 for m, t in zip(missing, totals, strict=True))
    rarest = sorted(max((w for x, w in s.items() if x.isalpha()), default=0) for s in left)
    numbers = sorted(bool(_numbers(words)) for words in left)
    common = _numbers(a.words.keys() & b.words.keys())
    attachments = word_list("attachments")
    return {
        "least_unmatched": shares[0],
        "most_unmatched": shares[1],
        "contained": not min(missing),
        "rare_word_each": rarest[0],
        "rare_word_either": rarest[1],
        "words_replaced": 1 / max(map(len, left)) if min(missing) else 0,
        "mark_added": any(0 < len(words) <= 2 and min(map(len, words)) <= 2 for words in left),
        "shared_weight": math.log1p(min(t - m for m, t in zip(missing, totals, strict=True))),
        "number_each": numbers[0],
        "number_either": numbers[1],
        "shared_words": math.log1p(len(a.words.keys() & b.words.keys())),
        "length": math.log1p(max(len(a.words), len(b.words))),
        "shared_numbers": min(len(common), 2) / 2,
        "attachment": any(not attachments.isdisjoint(words) for words in left),
    }


def _of_codes(a: Comparable, b: Comparable) -> dict[str, float]:
    shared = shared_codes(a, b)
    own, others = a.codes - shared, b.codes - shared
    near = sibling_codes(a, b)
    extended = any(x != y and (x in y or y in x) for x in a.codes for y in b.codes)
    return {
        "shared_code": min(max(map(len, shared), default=0), 8) / 8,
        "shared_model_code": any(not code.isdigit() for code in shared),
        "equal_code": bool(a.codes & b.codes),
        "extended_code": extended and not a.codes & b.codes,
        "other_codes": bool(own and others and not shared),
        "sibling_codes": bool(near),
        "same_code_digits": any(_digits(x) == _digits(y) for x, y in near) and not shared,
    }


def _of_specifics(a: Traits, b: Traits) -> dict[str, float]:
    one, other = a.specifics, b.specifics
    return {
        "shared_measure": bool(one.measures & other.measures),
        "measure_of_one": one.measures != other.measures,
        "shared_colour": bool(one.colours & other.colours),
        "colour_of_one": one.colours != other.colours,
        "pack_of_one": (one.pack or 1) != (other.pack or 1),
        "other_edition": a.editions != b.editions,
        "accessory": a.accessory != b.accessory,
    }


def _of_prices(a: Comparable, b: Comparable) -> dict[str, float]:
    if not (a.price and b.price and a.currency == b.currency):
        return {"priced": 0, "price_gap": 0}
    gap = abs(math.log(a.price / b.price))
    return {"priced": 1, "price_gap": min(gap / MAX_PRICE_GAP, 1)}


def _spelt_otherwise(word: str, a: Comparable, b: Comparable) -> bool:
    """As a brand, joined to its neighbour, cut short or with a slip."""
    if word in b.traits.brand or word in b.traits.tokens or word in b.traits.specifics.sizes:
        return True
    if len(word) < 3 or not word.isalpha():
        return any(word in code and code in b.text for code in a.codes)
    if word in b.text:
        return True
    if any(len(other) > 2 and word.startswith(other) and other not in a.words for other in b.words):
        return True
    return (
        process.extractOne(word, b.traits.tokens, scorer=fuzz.ratio, score_cutoff=MISSPELT)
        is not None
    )


def _extends(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """As "Velmora Outdoor" does "Velmora"."""
    return one[: len(other)] == other or other[: len(one)] == one


def _names_brand(traits: Traits, brand: tuple[str, ...]) -> bool:
    if not brand:
        return False
    joined = "".join(brand)
    named = without(traits.tokens, brand) != traits.tokens or joined in traits.tokens
    return named or (len(joined) > 4 and traits.letters.startswith(joined))


def _cosine(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    product = sum(one[key] * other[key] for key in sorted(one.keys() & other.keys()))
    return product / (math.hypot(*one.values()) * math.hypot(*other.values())) if product else 0.0


def _numbers(words: Iterable[str]) -> list[str]:
    return [word for word in words if word[0].isdigit()]


def _digits(code: str) -> str:
    return "".join(filter(str.isdigit, code))
