"""The role of each amount on a product page: the price, or what else it is."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import pairwise
from typing import Literal

from leadscrawl import lexicons
from leadscrawl.shops.amounts import Amount
from leadscrawl.shops.area import Area
from leadscrawl.shops.styles import is_struck, leads_away, looks_struck, names_of
from leadscrawl.shops.wording import Wording, wording_of

Role = Literal[
    "current", "former", "list", "instalment", "unit", "member", "coupon", "cash", "net", "tax",
    "shipping", "add_on", "used", "saving", "converted", "highest", "other_product",
]  # fmt: skip

NEIGHBOURHOOD = 14  # text nodes between the amounts of one price block
MAX_NEIGHBOURS = 6  # on either side
MAX_LABEL_WORDS = 5  # of a label on another line; more make a sentence of their own
TAX_FACTORS = (Decimal("1.02"), Decimal("1.28"))  # the world's rates of VAT lie between
DEEPEST_DISCOUNT = Decimal("0.15")  # an unlabelled amount below this share of another is no price

# Labels that stand before an amount, the most telling first.
_LEADING: tuple[Role, ...] = (
    "instalment", "coupon", "member", "former", "list", "used", "saving", "shipping", "add_on",
    "cash", "net", "unit", "converted", "tax",
)  # fmt: skip
_TRAILING: tuple[Role, ...] = ("coupon", "member", "cash", "used")
# With one of these roles an amount is the price after all, if the page shows no better one.
_RELATIVE = frozenset({"net", "unit", "used", "cash", "converted"})
_CLASSES: dict[Role, str] = {
    "former": r"old|was|before|previous|prev|original|compare\w*|regular|former|non sale"
    r"|price ?old|old ?price|was ?price|initial",
    "list": r"msrp|rrp|uvp|mrp|list ?price|price list|retail",
    "saving": r"sav(?:e|ed|ings?)|yousave|discount (?:amount|value)|difference",
    "instalment": r"instal+ments?|monthly|financ\w+|parcel[ao]\w*|cuotas?|klarna|afterpay",
    "unit": r"unit price|price unit|per unit|base ?unit|grundpreis|ppu",
    "member": r"members?|loyalty|club|vip|subscription",
    "net": r"excl\w* (?:tax|vat)|ex ?(?:tax|vat)|without tax|(?:tax|vat) excl\w*|netto|net",
    "shipping": r"shipping|delivery|postage|freight",
    "add_on": r"add ?ons?|warranty|insurance|price notice|gift ?wrap\w*",
    "cash": r"pix|boleto",
}
_CLASS = re.compile("|".join(rf"\b(?P<{role}>{names})\b" for role, names in _CLASSES.items()))
_GROSS_CLASS = re.compile(r"\b(?:incl?\w* (?:tax|vat)|with tax|(?:tax|vat) incl\w*|brutto|gross)\b")
_TIMES_BEFORE = re.compile(r"(?<![\d.,])(?:[2-9]|[1-9]\d) ?[x×](?: ?[^\W\d]+\.?){0,3} ?:?$")
_TIMES_AFTER = re.compile(r"[x×] ?\d{1,2}(?![\d.,])")
_RANGE = frozenset({"-", "–", "—", "~", "〜", "～", "to", "bis", "a", "tot", "do", "до"})
_SIGNS: dict[str, Role] = {"+": "add_on", "-": "saving", "−": "saving", "≈": "converted"}
_WORD = re.compile(r"[^\W\d]+")
_BADGE = re.compile(r"\d ?%|% ?\d")


@dataclass(slots=True, eq=False)
class Candidate:
    amount: Amount
    role: Role = "current"
    reason: str = ""
    is_firm: bool = True  # False while the role waits for a neighbour that bears it out
    is_gross: bool = False
    is_hidden: bool = False
    wording: Wording | None = None
    score: float = 0.0

    @property
    def place(self) -> int:
        return self.amount.texts[0].index

    @property
    def value(self) -> Decimal:
        return self.amount.value

    @property
    def may_be_price(self) -> bool:
        return self.role == "current" or not self.is_firm

    def settle(self, role: Role, reason: str, is_firm: bool = True) -> None:
        self.role, self.reason, self.is_firm = role, reason, is_firm


def with_roles(area: Area, amounts: list[Amount]) -> list[Candidate]:
    """A candidate for each amount, in page order."""
    candidates = [Candidate(amount) for amount in amounts]
    for place, candidate in enumerate(candidates):
        amount = candidate.amount
        if reason := area.foreign(amount.element):
            candidate.settle("other_product", reason)
            continue
        previous = amounts[place - 1] if place else None
        following = amounts[place + 1] if place + 1 < len(amounts) else None
        candidate.wording = wording_of(area.document, amount, previous, following)
        candidate.is_hidden = area.is_hidden(amount.element)
    own = [candidate for candidate in candidates if candidate.wording]
    _part_shared_words(own)
    for candidate in own:
        _read_role(area, candidate)
    _mark_ranges(area, own)
    _compare_neighbours(own)
    return candidates


def _part_shared_words(candidates: list[Candidate]) -> None:
    """On one line, labels all lead ("net 10 gross 12") or all trail ("10 net 12 gross")."""
    labels_lead = False
    for candidate in candidates:
        wording = candidate.wording
        assert wording
        if not wording.is_lead_shared:
            labels_lead = any(
                _says(key, wording.before) for key in ("net", "gross", "member", "regular")
            )
        elif not labels_lead:
            for key in ("net", "gross", "unit", *_TRAILING):
                wording.before = lexicons.pattern(f"price.{key}").sub("", wording.before)
            wording.before = _pattern("rate").sub("", wording.before)
        if wording.is_trail_shared and labels_lead:
            wording.after = ""


def _read_role(area: Area, candidate: Candidate) -> None:
    amount, wording = candidate.amount, candidate.wording
    assert wording
    names = " ".join(map(names_of, wording.holders))
    label = wording.before if _WORD.search(wording.before) else _as_label(wording.above)
    around = f"{label} | {wording.after or wording.below}"
    candidate.is_gross = bool(_says("gross", around) or _GROSS_CLASS.search(names))
    outer = [amount.element, *amount.element.iterancestors()][:5]
    link = amount.texts[0].link
    if any(map(is_struck, outer)):
        candidate.settle("list" if _says("list", label) else "former", "struck through")
    elif found := _trailing_role(wording) or _leading_role(label, amount):
        role, words = found
        candidate.settle(role, f"labelled '{words.strip()}'", role not in _RELATIVE)
    elif (sign := wording.before[-1:]) in _SIGNS and not _WORD.search(wording.before):
        candidate.settle(_SIGNS[sign], f"after the sign '{sign}'", sign == "+")
    elif any(map(looks_struck, wording.holders[:3])):
        candidate.settle("former", "styled as struck through", is_firm=False)
    elif regular := _says("regular", label):
        candidate.settle("former", f"labelled '{regular}'", is_firm=False)
    elif styled := _CLASS.search(names):
        by_name = {name: name for name in _CLASSES}
        candidate.settle(by_name[styled.lastgroup], f"styled as '{styled[0]}'", is_firm=False)
    elif link is not None and leads_away(area.document, link):
        candidate.settle("other_product", "in a link to another page", is_firm=False)


def _as_label(above: str) -> str:
    is_label = above.endswith(":") or (
        len(above.split()) <= MAX_LABEL_WORDS and not _BADGE.search(above)
    )
    return above if is_label else ""


def _trailing_role(wording: Wording) -> tuple[Role, str] | None:
    after = wording.after.lstrip(" *()[],¹²")
    text = after or wording.below.lstrip("(")
    if found := _pattern("rate").match(text):
        return ("instalment" if found["period"] else "unit"), found[0]
    if found := _TIMES_AFTER.match(after) or lexicons.pattern("price.instalment_after").match(text):
        return "instalment", found[0]
    if (found := lexicons.pattern("price.saving_after").match(after)) and not re.search(
        r"\d", after[: found.end() + 4]
    ):
        return "saving", found[0]
    if wording.before.endswith("+") and (found := lexicons.pattern("price.shipping").search(after)):
        return "shipping", found[0]
    net, gross = (
        lexicons.pattern("price.net").search(text[:32]),
        lexicons.pattern("price.gross").search(text[:32]),
    )
    if net and not (gross and gross.start() < net.start()) and not _says("gross", wording.before):
        return "net", net[0]
    clause = re.split(r"[.!|(]", after, maxsplit=1)[0][:45]
    if (
        _says("regular", clause)
        or re.search(r"\d ?%|^(?:or|oder|ou|o) ", clause)
        and not _says("cash", clause)
    ):
        return None
    return next(((role, said) for role in _TRAILING if (said := _says(role, clause))), None)


def _leading_role(label: str, amount: Amount) -> tuple[Role, str] | None:
    if not label:
        return None
    if found := _TIMES_BEFORE.search(label):
        return "instalment", found[0]
    if found := _pattern("measure").search(label):
        return "unit", found[0]
    label = _last_clause(label)
    for role in _LEADING:
        if (said := _says(role, label)) and not _is_overruled(role, label, amount):
            return role, said
    return None


def _last_clause(label: str) -> str:
    """A badge such as "Save 20%" is complete without the amount that follows it."""
    if _says("net", label) or _says("gross", label):
        return label
    return re.split(r"\d ?%(?! ?[():])|!", label)[-1]


def _is_overruled(role: Role, label: str, amount: Amount) -> bool:
    if role == "member":
        return bool(_says("regular", label))
    if role == "saving":
        return bool(_says("with_discount", label))
    if role == "tax":
        return bool(_says("gross", label) or _says("word", label) or _says("included", label))
    if role == "shipping":
        return bool(_says("included", label)) and not amount.before
    if role == "used":
        return bool(_says("word", label)) and not label.endswith(":")
    return False


def _says(key: str, folded: str) -> str | None:
    found = lexicons.pattern(f"price.{key}").search(folded)
    return found[0] if found else None


@cache
def _pattern(name: str) -> re.Pattern[str]:
    per, period, measure = (
        lexicons.pattern(f"price.{k}").pattern for k in ("per", "period", "measure")
    )
    if name == "measure":
        return re.compile(rf"(?:\d ?(?:{measure}) ?=|(?:/|{per}) ?(?:\d+ ?)?(?:{measure}) ?[:=]?)$")
    return re.compile(rf"(?:/|{per}) ?(?:(?P<period>{period})|(?:\d[\d.,]* ?)?(?:{measure}))")


def _mark_ranges(area: Area, candidates: list[Candidate]) -> None:
    for low, high in pairwise(candidates):
        start, end = low.amount.texts[-1].index, high.place
        if end - start > 3 or low.value >= high.value:
            continue
        between = [low.amount.after, *(t.value for t in area.document.texts[start + 1 : end])]
        between += [high.amount.before] if end > start else []
        if "".join(between).strip().lower() in _RANGE:
            if low.may_be_price and high.role in ("current", "saving", low.role):
                high.settle("highest", "the top of a range")
            elif not low.may_be_price:
                high.settle(low.role, low.reason)


def _compare_neighbours(candidates: list[Candidate]) -> None:
    shown = [c for c in candidates if c.may_be_price]
    for place, candidate in enumerate(shown):
        around = shown[max(place - MAX_NEIGHBOURS, 0) : place + MAX_NEIGHBOURS + 1]
        rivals = [
            other
            for other in around
            if abs(other.place - candidate.place) <= NEIGHBOURHOOD
            and other.value != candidate.value
            and other.may_be_price
            and other.is_hidden <= candidate.is_hidden
        ]
        if candidate.role != "current":
            candidate.is_firm = any(_bears_out(other, candidate) for other in rivals)
        elif not candidate.is_gross:
            for other in rivals:
                if other.is_gross and other.role == "current" and _is_taxed(candidate, other):
                    candidate.settle("net", f"{other.amount} is the same with tax")


def _bears_out(other: Candidate, candidate: Candidate) -> bool:
    """Whether the other amount is the price that makes this one a former, net or unit price."""
    if candidate.role in ("former", "list"):
        is_lower = candidate.value * DEEPEST_DISCOUNT / 3 < other.value < candidate.value
        return is_lower and (
            other.role == "current" or (other.role, other.is_gross) == ("unit", True)
        )
    if other.role not in ("current", "former", "list"):
        return other.role == "net" and candidate.role != "net"
    if candidate.role == "net":
        return _is_taxed(candidate, other)
    return (
        other.role == "current"
        or other.reason.startswith("labelled")
        or other.value > candidate.value
    )


def _is_taxed(net: Candidate, gross: Candidate) -> bool:
    return net.value * TAX_FACTORS[0] < gross.value < net.value * TAX_FACTORS[1]
