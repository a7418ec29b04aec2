"""The amounts of money that a page shows, however its tags cut them up."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import accumulate, pairwise

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Element, Text, per_document
from leadscrawl.html.styles import is_struck
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.money.numbers import NUMBER, RAISED, as_price, normal, value_of
from leadscrawl.shops.money.scales import goes_with, is_fuel_rate, scale_after

MAX_AMOUNTS = 5000  # of one page; a price list with more is no product page
MAX_AMOUNT_TEXTS = 3  # its mark, its whole part and its cents
WIDEST_RANGE = 20  # in "Size 2 - 300 €" the first number is no price
MAX_WORDS_AROUND = 80  # characters of an amount's own text nodes that may label it

# What stands between two text nodes in the joined text, and how loosely each binds a mark.
_JOINTS = {"": "\x01", " ": "\x02", "\n": "\n"}
_APART = "\n" * 4  # more than a mark can bridge
_LOOSENESS = {" ": 1, "\x01": 2, "\x02": 3, "\n": 5}
_NODE_EDGES = ("", *_JOINTS.values())
_GAP = r"[ \x01\x02\n]{0,3}"
_LETTER = r"[^\W\d_\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"
_LONGEST_PREFIX = 12
_ENDS_WHOLE = re.compile(r"(?:^|[^\d.,])\d{1,3}(?:[., ']?\d{3}){0,3}$")
_LEADING_SEPARATOR = re.compile(r"[.,](?:$|\d{1,3}(?!\d)|[-–—])")
_LEADING_CENTS = re.compile(r"\d\d(?:$| ?[^\d\s.,%]{1,4}\.?\*?$)")
_LEADING_TENTHS = re.compile(r"\d(?:$| ?[^\w\s.,%]$)")
_CENTS_CLASS = re.compile(r"(?<!per)cent(?!er|re)|decim|\bdec\b|frac|penn|pence", re.IGNORECASE)
_LEADING_GROUP = re.compile(r"\d{2,3}(?!\d)")
_CENTS_AFTER_MARK = re.compile(rf"{RAISED}?(\d\d)(?![\d%]|[.,]\d| %)| (\d\d)(?=[\x01\x02\n]|$)")
_RAISED_CLASS = re.compile(r"cent(?!er|re)|decim|frac|penn|pence|sup|minor|small", re.IGNORECASE)
PRICE_WORD = re.compile(r"pri[cjsx]|prei[sz]|pre[cz]|cena|fiyat|amount|cost", re.IGNORECASE)
_PRICE_LABELS = ("price.word", "price.former", "price.list")
_RANGE_DASH = re.compile(r"[-–~〜～]| [–~〜～] ")
_UNIT = re.compile(rf" ?(?:%|(?:[kmc]?[gml]|oz|lbs?|x|in|gb)(?!{_LETTER}))", re.IGNORECASE)
_DOTTED_DOLLARS = re.compile(r"\$ ?\d+\.(\d{2,3})(?!\d)")


@dataclass(slots=True, eq=False)
class Amount:
    """One sum of money as the page writes it."""

    value: Decimal
    mark: str | None  # as the page has it, such as "kr"; None for a bare number set as a price
    texts: list[Text]  # the nodes that it was read from, with its mark
    element: Element  # the parent of its first digit
    before: str  # the rest of its first text node, back to an earlier amount
    after: str  # the rest of its last text node, up to a later amount

    def __str__(self) -> str:
        return f"{self.value} {self.mark or ''}".rstrip()


@dataclass(slots=True)
class _Hit:
    number: re.Match[str]
    start: int
    end: int
    mark: str | None = None
    cents: str | None = None
    factor: int = 1


@per_document
def amounts(document: Document) -> list[Amount]:
    """Every amount above zero, hidden ones too, in page order."""
    return amounts_in(document, document.texts)


def amounts_in(document: Document, texts: list[Text]) -> list[Amount]:
    """The amounts in a run of the page's text nodes."""
    if not texts:
        return []
    joints = [_joint(document, left, right) for left, right in pairwise(texts)]
    pieces = [normal(text.value) + joint for text, joint in zip(texts, [*joints, ""], strict=True)]
    joined = "".join(pieces)
    starts = [0, *accumulate(map(len, pieces))]
    hits = _hits(joined, texts, starts)
    found = []
    for place, hit in enumerate(hits):
        if (value := _value(document, joined, hit)) is None:
            continue
        first, last = bisect_right(starts, hit.start) - 1, bisect_right(starts, hit.end - 1)
        low = max(starts[first], hits[place - 1].end if place else 0, hit.start - MAX_WORDS_AROUND)
        following = hits[place + 1].start if place + 1 < len(hits) else len(joined)
        high = min(starts[last], following, hit.end + MAX_WORDS_AROUND)
        before, after = joined[low : hit.start], joined[hit.end : high].rstrip("\x01\x02\n")
        element = texts[bisect_right(starts, hit.number.start()) - 1].parent
        mark = marks().hundredths.get(hit.mark or "", hit.mark)
        found.append(Amount(value, mark, texts[first:last], element, before.strip(), after.strip()))
    return found


def _joint(document: Document, left: Text, right: Text) -> str:
    """Nothing where two nodes hold parts of one number, or else a sign of the gap between them."""
    last, first = left.value[-1], right.value[0]
    if left.hidden != right.hidden or "option" in (left.parent.tag, right.parent.tag):
        return _APART
    if last.isdigit() and first in ".,":
        return "" if _LEADING_SEPARATOR.match(right.value) else _JOINTS[right.gap]
    if not first.isdigit():
        return _JOINTS[right.gap]
    if last in ".," and (len(left.value) == 1 or left.value[-2].isdigit()):
        if _continues_number(right):
            return ""
    elif last == "€":
        if (
            len(right.value) == 2
            and _follows_digits(document, left)
            and _is_raised(document, left, right)
        ):
            return RAISED
    elif last.isdigit() and _ENDS_WHOLE.search(left.value[-20:]):
        if _LEADING_CENTS.match(right.value) and _is_raised(document, left, right):
            return RAISED
        if _LEADING_TENTHS.match(right.value) and _is_named_cents(right):
            return RAISED
        if len(right.value) == 3 and left.value.isdigit() and _are_twins(left.parent, right.parent):
            return " "
    return _JOINTS[right.gap]


def _continues_number(text: Text) -> bool:
    """Whether the text holds the digits that follow a separator."""
    if _LEADING_TENTHS.match(text.value):
        return not text.gap or _is_named_cents(text)
    return (_LEADING_CENTS if text.gap else _LEADING_GROUP).match(text.value) is not None


def _follows_digits(document: Document, mark: Text) -> bool:
    before = mark.value[:-1].rstrip() or document.texts[max(mark.index - 1, 0)].value
    return _ENDS_WHOLE.search(before[-20:]) is not None


def _is_raised(document: Document, left: Text, right: Text) -> bool:
    """By its tag or class, or because the two are glued together in an element of their own."""
    cents = right.parent
    if cents.tag in ("sup", "small") or _RAISED_CLASS.search(cents.get("class", "")):
        return True
    outer = cents.getparent()
    if right.gap or outer is None or left.parent is cents:
        return False
    start, end = document.span(outer)
    return (
        start <= left.index
        and end - start <= MAX_AMOUNT_TEXTS
        and not any(len(text.value) > len(left.value) + 2 for text in document.texts[start:end])
    )


def _is_named_cents(text: Text) -> bool:
    """A single raised digit is a footnote's, unless its class says otherwise."""
    return _CENTS_CLASS.search(text.parent.get("class", "")) is not None


def _are_twins(left: Element, right: Element) -> bool:
    """Some frameworks set each group of digits in a span of its own."""
    return left.tag == "span" and left.get("class", "") == right.get("class") and left is not right


@cache
def _mark_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    def either(spellings: list[str]) -> str:
        return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))

    known = [*marks().meanings]
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    # A prefix is matched on reversed text, so that it is tried at one place only.
    prefix = rf"({_GAP})({either([mark[::-1] for mark in known if mark != ':-'])}){edge}"
    suffix = rf"({_GAP})({either([*known, *marks().hundredths])}){edge}"
    return re.compile(prefix), re.compile(suffix)


def _hits(joined: str, texts: list[Text], starts: list[int]) -> list[_Hit]:
    hits: list[_Hit] = []
    unmarked: re.Match[str] | None = None
    for number in NUMBER.finditer(joined):
        taken = hits[-1].end if hits else 0
        if number.start() < taken:
            continue
        hit = _marked(joined, number, taken)
        # The two ends of a range may share one mark: 10–20 €, $10–20.
        if hit and unmarked and _is_range(joined, unmarked, number):
            hits.append(_Hit(unmarked, *unmarked.span(), hit.mark, factor=hit.factor))
        elif hits and not hit and _is_range(joined, hits[-1].number, number):
            hit = _Hit(number, *number.span(), hits[-1].mark, factor=hits[-1].factor)
        hit = hit or _bare(joined, number, texts, starts)
        unmarked = None if hit else number
        hits += [hit] if hit else []
        if len(hits) >= MAX_AMOUNTS:
            break
    return hits


def _is_range(joined: str, low: re.Match[str], high: re.Match[str]) -> bool:
    return (
        _RANGE_DASH.fullmatch(joined, low.end(), high.start()) is not None
        and bool(low["fraction"]) == bool(high["fraction"])
        and value_of(low) < value_of(high) < value_of(low) * WIDEST_RANGE
        and not _UNIT.match(joined, high.end())
    )


def _marked(joined: str, number: re.Match[str], taken: int) -> _Hit | None:
    prefixes, suffixes = _mark_patterns()
    start = number.start()
    factor, end = scale_after(joined, number)
    prefix = prefixes.match(joined[max(taken, start - _LONGEST_PREFIX) : start][::-1])
    suffix = suffixes.match(joined, end)
    if suffix and (cents := _cents_after(joined, number, suffix)) and not prefix:
        return _Hit(number, start, cents.end(), suffix[2], cents[1] or cents[2])
    if suffix and _belongs_to_next(joined, number, suffix, prefix is not None):
        suffix = None
    if prefix and suffix and not _agree(prefix[2][::-1], suffix[2]):
        tighter = _looseness(prefix[1]) <= _looseness(suffix[1])
        prefix, suffix = (prefix, None) if tighter else (None, suffix)
    written = [*([prefix[2][::-1]] if prefix else []), *([suffix[2]] if suffix else [])]
    if not written:
        return None
    mark = min(written, key=lambda m: len(marks().meanings.get(m, ())))
    hit = _Hit(
        number, start - (prefix.end() if prefix else 0), suffix.end() if suffix else end, mark
    )
    hit.factor = factor if goes_with(factor, mark) else 1
    return hit if _is_credible(joined, hit, mark) else None


def _agree(prefix: str, suffix: str) -> bool:
    """As in "$20 CAD"."""
    return prefix != suffix and suffix in marks().meanings[prefix]


def _cents_after(joined: str, number: re.Match[str], suffix: re.Match[str]) -> re.Match[str] | None:
    """French shops put the sign where the comma would be: 74€95."""
    if suffix[2] != "€" or number["fraction"] or number["dash"]:
        return None
    cents = _CENTS_AFTER_MARK.match(joined, suffix.end())
    return (
        cents
        if cents and not _mark_patterns()[1].match(joined, cents.end(cents.lastindex or 0))
        else None
    )


def _belongs_to_next(
    joined: str, number: re.Match[str], suffix: re.Match[str], has_prefix: bool
) -> bool:
    """Whether a mark between two numbers is the second one's, as in "Size 42 $97"."""
    end = suffix.end()
    gap = joined[end : end + 3]
    gap = gap[: len(gap) - len(gap.lstrip(" \x01\x02\n"))]
    following = NUMBER.match(joined, end + len(gap))
    if following is None or _UNIT.match(joined, following.end()):
        return False
    left, right = _looseness(suffix[1]), _looseness(gap)
    if left != right:
        return right < left
    if has_prefix or _mark_patterns()[1].match(joined, following.end()):
        return has_prefix
    return not number["fraction"] and bool(following["fraction"] or suffix[2] in "$£¥₹")


def _looseness(gap: str) -> int:
    return sum(_LOOSENESS[character] for character in gap)


def _is_credible(joined: str, hit: _Hit, mark: str) -> bool:
    """A short word is a mark only where nothing suggests a model number, such as TL205 or R15."""
    before, after = joined[max(hit.start - 2, 0) : hit.start], joined[hit.end : hit.end + 2]
    if not (mark.isascii() and mark.isalpha()):
        return not after.startswith("%")
    number = hit.number
    is_alone = before[-1:] in _NODE_EDGES and after[:1] in _NODE_EDGES
    if mark == "p":
        return is_alone and hit.end - hit.start <= 3
    if number["fraction"] or number["dash"] or (number["group"] and len(mark) > 1):
        return True
    if len(mark) == 1:
        return is_alone and len(number[0]) > 2
    is_glued = hit.end - hit.start == len(mark) + len(number[0])
    if mark.isupper() and len(mark) == 2 and is_glued:
        return is_alone or before == ": "
    return "\n" not in joined[hit.start : hit.end] or is_alone


def _bare(joined: str, number: re.Match[str], texts: list[Text], starts: list[int]) -> _Hit | None:
    """A number without a mark counts if it ends in a dash, or stands alone in a price's element."""
    start, end = number.span()
    if number["dash"] and not joined[end : end + 1].isalnum():
        return _Hit(number, start, end)
    if joined[end : end + 1] not in "\x01\x02\n*":
        return None
    place = bisect_right(starts, start) - 1
    before = joined[max(starts[place], start - 2) : start]
    has_cents = len(number["fraction"] or "") == 2
    if before and not (has_cents and before == ": "):
        return None
    element = texts[place].parent
    outer = element.getparent()
    is_wrapped = outer is not None and len(outer) == 1 and not (outer.text or "").strip()
    holders = [element, *([outer] if has_cents or number["group"] or is_wrapped else [])]
    names = " ".join(
        h.get(a, "") for h in holders if h is not None for a in ("class", "id", "itemprop")
    )
    label = texts[place].value if before else texts[max(place - 1, 0)].value
    is_labelled = has_cents and any(lexicons.mentions(key, label[-20:]) for key in _PRICE_LABELS)
    is_price = PRICE_WORD.search(names) or is_labelled or (has_cents and is_struck(element))
    return _Hit(number, start, end) if is_price else None


def _value(document: Document, joined: str, hit: _Hit) -> Decimal | None:
    is_dotted = hit.number["group"] == "." and hit.mark in ("$", "£")
    thousandths = (
        hit.mark in marks().thousandths
        or hit.factor > 1000  # nobody writes 1,250 million
        or is_fuel_rate(joined, hit.number, hit.mark or "", hit.end)
        or (is_dotted and (hit.mark == "£" or _dots_are_decimal(document)))
    )
    value = value_of(hit.number, thousandths) * hit.factor + Decimal(hit.cents or 0) / 100
    return as_price(value / 100 if hit.mark in marks().hundredths else value)


@per_document
def _dots_are_decimal(document: Document) -> bool:
    """$1.299 is a part's price in Texas, and a thousand times that in Chile."""
    places = [
        len(d) for t in document.texts if "$" in t.value for d in _DOTTED_DOLLARS.findall(t.value)
    ]
    return places.count(2) > places.count(3)
