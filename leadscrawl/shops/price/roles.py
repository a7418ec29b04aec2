"""The role of each amount on a product page: the price, or what else it is.

Strike-through, labels and class names each suggest a role. Where the sign is weak, as with
"regular price" or "per kg", the role holds only if a neighbouring amount can be the price instead.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise

from leadscrawl import lexicons
from leadscrawl.html.style_sheets import is_struck_by_sheet
from leadscrawl.html.styles import is_offscreen, is_struck, looks_struck, names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.money.amounts import Amount
from leadscrawl.shops.price.labels import (
    Role,
    RoleLabel,
    includes_tax,
    is_per_piece,
    label_of,
    leading_words,
    pattern,
    says,
    unknown_words,
)
from leadscrawl.shops.price.wording import Wording, wording_of
from leadscrawl.text import fold

NEIGHBOURHOOD = 14  # text nodes between the amounts of one price block
MAX_NEIGHBOURS = 6  # on either side
MAX_RANGE_GAP = 3  # text nodes between the two ends of a range
TAX_FACTORS = (Decimal("1.02"), Decimal("1.28"))  # the world's rates of VAT lie between
CENT = Decimal("0.01")  # by which the price of a piece may be rounded
PAIR_REACH = 3  # text nodes between an unlabelled former price and the price
DEEPEST_DISCOUNT = Decimal("0.2")  # of two unlabelled amounts, the least that one is of the other
MAX_EXTRA_TEXTS = 6  # of the row that offers one extra
MAX_PARTS = 12  # of a kit
DEEPEST_SALE = Decimal("0.05")  # the least share of its former price that a price may be

_CLASSES: dict[Role, str] = {
    "former": r"old|was|before|previous|prev|original|compare\w*|former|non sale|initial"
    r"|priceold|oldprice|wasprice",
    "regular": r"regular|normal|standard",
    "list": r"msrp|rrp|uvp|mrp|list ?price|price list|retail",
    "saving": r"sav(?:e|ed|ings?)|yousave|discount (?:amount|value)|difference",
    "instalment": r"instal+ments?|monthly|financ\w+|parcel[ao]\w*|cuotas?|klarna|afterpay",
    "unit": r"unit price|price unit|per unit|base ?unit|grundpreis|ppu",
    "member": r"members?|loyalty|club|vip|subscription",
    "net": r"excl\w* (?:tax|vat)|ex ?(?:tax|vat)|without tax|(?:tax|vat) excl\w*|netto|net",
    "shipping": r"shipping|delivery|postage|freight",
    "add_on": r"add ?ons?|warranty|insurance|price notice|gift ?wrap\w*",
    "bulk": r"tiers?|bulk|volume|quantity (?:discount|break)s?|block prices",
    "cash": r"pix|boleto",
}
_CLASS = re.compile("|".join(rf"\b(?P<{role}>{names})\b" for role, names in _CLASSES.items()))
_GROSS_CLASS = re.compile(r"\b(?:incl?\w* (?:tax|vat)|with tax|(?:tax|vat) incl\w*|brutto|gross)\b")
_RANGE = frozenset(
    {"-", "–", "—", "~", "〜", "～", "to", "through", "bis", "a", "à", "tot", "do", "до"}
)
_COUNT = re.compile(r"(?<![\d.,])\d{1,4}(?![.,]?\d)")
_PERCENT = re.compile(r"(\d{1,2}) ?%|% ?(\d{1,2})")
_MAY_TRAIL = ("net", "gross", "unit", "coupon", "member", "cash", "used")


@dataclass(slots=True, eq=False)
class PriceCandidate:
    """An amount, with the role that its words, looks and neighbours suggest."""

    amount: Amount
    role: Role = "current"
    reason: str = ""
    is_firm: bool = True  # False while no neighbour bears the role out
    is_gross: bool = False
    is_hidden: bool = False
    wording: Wording | None = None  # None outside the product's own area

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


def seller_price(area: Area, amounts: list[Amount]) -> Amount | None:
    """Of the amounts in one seller's row, what the product costs there."""
    candidates = [PriceCandidate(amount) for amount in amounts]
    around = [None, *amounts, None]
    for before, candidate, after in zip(around, candidates, around[2:], strict=False):
        _read_role(area, candidate, wording_of(area, candidate.amount, before, after))
    for roles in (("current",), ("regular", "used", "net", "other_product", "total")):
        if found := [candidate.amount for candidate in candidates if candidate.role in roles]:
            return found[0]
    return None


def with_roles(area: Area, amounts: list[Amount]) -> list[PriceCandidate]:
    """A candidate for each amount, in page order."""
    candidates = [PriceCandidate(amount) for amount in amounts]
    for place, candidate in enumerate(candidates):
        amount = candidate.amount
        if reason := area.foreign(amount.element):
            candidate.settle("other_product", reason)
            continue
        previous = amounts[place - 1] if place else None
        following = amounts[place + 1] if place + 1 < len(amounts) else None
        candidate.wording = wording_of(area, amount, previous, following)
        candidate.is_hidden = area.is_hidden(amount.element)
    own = [(candidate, candidate.wording) for candidate in candidates if candidate.wording]
    _part_shared_words([wording for _, wording in own])
    for candidate, wording in own:
        _read_role(area, candidate, wording)
    _mark_twins([candidate for candidate, _ in own])
    _mark_promises([candidate for candidate, _ in own])
    _mark_ranges(area, [candidate for candidate, _ in own])
    shown = [candidate for candidate, _ in own if not candidate.is_hidden]
    _mark_sums([list(same) for _, same in groupby(shown, lambda c: (c.value, c.role))])
    _mark_parts(area, [c for c in shown if c.may_be_price or c.role == "add_on"])
    _mark_pieces(area, [c for c, _ in own if _is_plain(c) and not c.is_hidden])
    _compare_neighbours(area, [candidate for candidate, _ in own if candidate.may_be_price])
    return candidates


def _part_shared_words(wordings: list[Wording]) -> None:
    """On one line, labels all lead ("net 10 gross 12") or all trail ("10 net 12 gross")."""
    labels_lead = False
    for wording in wordings:
        if not wording.is_lead_shared:
            labels_lead = any(says(k, wording.before) for k in ("net", "gross", "member", "public"))
        elif not labels_lead:
            for key in _MAY_TRAIL:
                wording.before = lexicons.pattern(f"price.{key}").sub("", wording.before)
            wording.before = pattern("rate").sub("", wording.before)
        if wording.is_trail_shared and labels_lead:
            wording.after = ""


def _read_role(area: Area, candidate: PriceCandidate, wording: Wording) -> None:
    amount = candidate.amount
    names = " ".join(map(names_of, wording.holders))
    candidate.is_gross = includes_tax(wording) or _GROSS_CLASS.search(names) is not None
    link = amount.texts[0].link
    former: Role = "list" if says("list", leading_words(wording)) else "former"
    if area.anchor in amount.texts:
        candidate.settle("other_product", "part of the name")
    elif any(map(is_struck, [amount.element, *amount.element.iterancestors()][:5])):
        candidate.settle(former, "struck through")
    elif any(looks_struck(e) or is_struck_by_sheet(area.document, e) for e in wording.holders[:3]):
        candidate.settle(former, "styled as struck through", is_firm=former == "list")
    elif _is_another_property(amount):
        candidate.settle("other_product", "marked up as something else")
    elif _is_beside_a_checkbox(area, amount):
        candidate.settle("add_on", "an extra to tick")
    elif (label := label_of(wording)) and not _is_english_for(area, amount, label):
        candidate.settle(label.role, f"labelled '{label.words.strip()}'", label.is_firm)
    elif styled := _CLASS.search(names):
        role = next(role for role in _CLASSES if role == styled.lastgroup)
        candidate.settle(role, f"styled as '{styled[0]}'", is_firm=False)
    elif link is not None and area.leads_away(link):
        candidate.settle("other_product", "in a link to another page", is_firm=False)
    elif any(map(area.is_lone_tile, wording.holders)) or area.follows_link(amount.texts[0]):
        candidate.settle("other_product", "after a link to another page, with nothing to buy here")
    elif amount.before and amount.after and area.is_in_review(amount.element):
        candidate.settle("other_product", "in a customer's review")


def _is_another_property(amount: Amount) -> bool:
    """Such as a count of reviews, in an element whose class says "amount"."""
    stated = amount.element.get("itemprop", "price").lower()
    return amount.mark is None and "price" not in stated


def _is_beside_a_checkbox(area: Area, amount: Amount) -> bool:
    """Variants exclude each other. What can be ticked besides is a service or an accessory."""
    row = next(amount.element.iterancestors("li", "label"), None)
    if row is None or len(texts := area.document.texts_in(row)) > MAX_EXTRA_TEXTS:
        return False
    return area.anchor not in texts and bool(row.xpath(".//input[@type='checkbox'][not(@checked)]"))


def _is_english_for(area: Area, amount: Amount, label: RoleLabel) -> bool:
    """The Danish "før", which means "was", folds to the same letters."""
    place = amount.texts[0].index
    before = area.document.texts[max(place - PAIR_REACH, 0) : place + 1]
    return label.words == "for" and not any("før" in text.value.lower() for text in before)


def _mark_twins(candidates: list[PriceCandidate]) -> None:
    """An amount written once for screen readers and once for the eye has one label for both."""
    for first, second in pairwise(candidates):
        is_repeat = first.value == second.value and second.place == first.amount.texts[-1].index + 1
        if is_repeat and not second.reason and _is_for_one_sense(first, second):
            second.settle(first.role, first.reason, first.is_firm)


def _is_for_one_sense(first: PriceCandidate, second: PriceCandidate) -> bool:
    heard, seen = sorted((first.amount.element, second.amount.element), key=is_offscreen)[::-1]
    outer = [seen, *seen.iterancestors()][:3]
    return is_offscreen(heard) and any(e.get("aria-hidden") == "true" for e in outer)


def _mark_promises(candidates: list[PriceCandidate]) -> None:
    """In "<b>$50</b> off: pay $14", the first amount's label lies in the second one's text."""
    for saving, rest in pairwise(candidates):
        lead = fold(rest.amount.before)
        is_joined = rest.place - saving.amount.texts[-1].index <= 1
        said = lexicons.pattern("price.saving_after").match(lead) if is_joined else None
        if said and says("pay", lead.rpartition(" ")[2]) and saving.may_be_price:
            saving.settle("saving", f"labelled '{said[0]}'")


def _mark_ranges(area: Area, candidates: list[PriceCandidate]) -> None:
    for low, high in pairwise(candidates):
        start, end = low.amount.texts[-1].index, high.place
        if end - start > MAX_RANGE_GAP or low.value >= high.value:
            continue
        between = [low.amount.after, *(t.value for t in area.document.texts[start + 1 : end])]
        between += [high.amount.before] if end > start else []
        if "".join(between).strip().lower() in _RANGE:
            if low.may_be_price and high.role in ("current", "saving", low.role):
                high.settle("highest", "the top of a range")
            elif not low.may_be_price:
                high.settle(low.role, low.reason)


def _mark_sums(runs: list[list[PriceCandidate]]) -> None:
    """Arithmetic shows a saving or a total whose label is in no lexicon. Repeats count once."""
    for trio in zip(runs, runs[1:], runs[2:], strict=False):
        first, second, whole = sorted((run[0] for run in trio), key=lambda c: c.value)
        is_near = trio[2][0].place - trio[0][-1].place <= NEIGHBOURHOOD
        if first.value + second.value != whole.value or not is_near:
            continue
        parts = sorted((first, second), key=lambda c: c.place)
        roles = [part.role for part in parts]
        if "shipping" in roles and whole.may_be_price:
            whole.settle("total", f"the sum of {first.amount} and {second.amount}")
        elif sorted(roles) == ["current", "saving"]:
            rest, saving = sorted(parts, key=lambda part: part.role)
            if _is_promised(saving, rest, whole):
                rest.settle("coupon", f"{whole.amount} less an offer of {saving.amount}")
            elif whole.role == "current":
                whole.settle("former", f"{saving.amount} above {rest.amount}")
        elif roles == ["current"] * 2 and whole.role in ("former", "list"):
            # A saving has unknown words of its own, or else comes after the price.
            worded = [
                p for p in parts if p.amount.before and not says("word", fold(p.amount.before))
            ]
            saving = worded[0] if len(worded) == 1 else parts[1]
            saving.settle("saving", f"what is left of {whole.amount}")
        for lead, *repeats in trio:
            for repeat in repeats:
                repeat.settle(lead.role, lead.reason, lead.is_firm)


def _mark_parts(area: Area, candidates: list[PriceCandidate]) -> None:
    """A kit prices its parts, and then itself: as their sum, or under the word for a kit."""
    start = area.anchor.index if area.anchor else 0
    is_kit = area.anchor is not None and lexicons.mentions("shop.kit", area.anchor.value)
    listed = [c for c in candidates if c.place > start][: MAX_PARTS + 1]
    for end, whole in enumerate(listed[2:], 2):
        parts = listed[:end]
        lead = leading_words(whole.wording) if whole.wording else ""
        total = sum(part.value for part in parts)
        is_named = says("total", lead) or lexicons.pattern("shop.kit").search(lead)
        heads = area.document.texts[start + 1 : parts[0].place]
        is_listed = any(lexicons.mentions("shop.contents", text.value[:60]) for text in heads[-4:])
        fits = max(part.value for part in parts) < whole.value <= total
        if fits and (is_kit or is_listed) and (is_named or whole.value == total):
            if all(part.role == "current" for part in parts):
                for part in parts:
                    part.settle("part", f"one of those that {whole.amount} buys")
                whole.settle("current", "")
            return


def mark_unlabelled_sales(area: Area, candidates: list[PriceCandidate]) -> None:
    """Two bare amounts side by side are a sale whose strike-through is left to the style sheet."""
    for first, second in pairwise(
        [c for c in candidates if c.role == "current" and not c.is_hidden]
    ):
        low, high = sorted((first, second), key=lambda candidate: candidate.value)
        between = area.document.texts[first.amount.texts[-1].index + 1 : second.place]
        if len(between) >= PAIR_REACH or not high.value * DEEPEST_DISCOUNT < low.value < high.value:
            continue
        if first.amount.mark != second.amount.mark or not low.wording:
            continue
        words = " ".join([first.amount.after, *(t.value for t in between), second.amount.before])
        is_bare = not re.search(r"\w", lexicons.pattern("price.word").sub("", words.lower()))
        is_list = first.amount.texts[0].block.tag in ("option", "td")
        is_sure = _shows_discount(area, low, high)
        if unknown_words(low.wording) <= 1 and (is_sure or (is_bare and not is_list)):
            high.settle("former", f"beside the lower {low.amount}", is_sure)


def _shows_discount(area: Area, low: PriceCandidate, high: PriceCandidate) -> bool:
    first, last = sorted((low.place, high.place))
    nearby = area.document.texts[max(first - PAIR_REACH, 0) : last + PAIR_REACH + 2]
    discount = 100 - low.value / high.value * 100
    percents = [int(a or b) for text in nearby for a, b in _PERCENT.findall(text.value[:60])]
    return any(abs(discount - percent) < 1 for percent in percents)


def _is_promised(saving: PriceCandidate, rest: PriceCandidate, whole: PriceCandidate) -> bool:
    """As in "Get $50 off: pay $14", a sentence apart from a price that nothing calls former."""
    block = rest.amount.texts[0].block
    lead = rest.wording.before if rest.wording and rest.wording.is_before_inline else ""
    return (
        whole.role == "current"
        and saving.amount.texts[0].block is block is not whole.amount.texts[0].block
        and says("pay", lead) is not None
        and not says("current", lead)
    )


def _mark_pieces(area: Area, candidates: list[PriceCandidate]) -> None:
    """An amount for "each" is the price, unless its neighbour is that of a pack of so many."""
    name = area.anchor.value if area.anchor else ""
    for pair in pairwise(candidates):
        piece, pack = sorted(pair, key=lambda c: c.value)
        if not (piece.wording and pack.wording and is_per_piece(piece.wording)):
            continue
        if is_per_piece(pack.wording) or abs(pack.place - piece.place) > NEIGHBOURHOOD:
            continue
        words = f"{name} {leading_words(pack.wording)} {pack.wording.after} {pack.wording.below}"
        counts = [count for count in map(int, _COUNT.findall(words)) if count > 1]
        if any(abs(pack.value / count - piece.value) < CENT for count in counts):
            piece.settle("unit", f"one piece of the pack at {pack.amount}")


def _compare_neighbours(area: Area, candidates: list[PriceCandidate]) -> None:
    for place, candidate in enumerate(candidates):
        rivals = [
            other
            for other in candidates[max(place - MAX_NEIGHBOURS, 0) : place + MAX_NEIGHBOURS + 1]
            if abs(other.place - candidate.place) <= NEIGHBOURHOOD
            and other.value != candidate.value
            and other.may_be_price
            and other.amount.element.tag not in ("option", "label")
            and other.is_hidden <= candidate.is_hidden
        ]
        if candidate.role != "current":
            candidate.is_firm = any(_bears_out(other, candidate) for other in rivals)
        if candidate.role == "regular":  # what the price is called until there is a sale
            candidate.settle("former" if candidate.is_firm else "current", candidate.reason)
        if candidate.role == "bid" and not candidate.is_firm:  # an auction has no other price
            candidate.settle("current", candidate.reason)
        if candidate.role == "current" and not candidate.is_gross:
            for other in rivals:
                is_taxed = other.is_gross and _is_plain(other) and _is_taxed(candidate, other)
                if is_taxed and not _shows_discount(area, candidate, other):
                    candidate.settle("net", f"{other.amount} is the same with tax")


def _bears_out(other: PriceCandidate, candidate: PriceCandidate) -> bool:
    """Whether the other amount is the price that makes this one a former, net or unit price."""
    if candidate.role == "net":
        return other.role != "net" and _is_taxed(candidate, other)
    if candidate.role == "bid":  # a higher amount without a label may be the next bid
        near = other.wording and f"{leading_words(other.wording)} | {other.wording.after}"
        return other.value > candidate.value and says("buy_now", near or "") is not None
    if candidate.role in ("former", "list", "regular") and other.role in ("former", "list"):
        return other.value < candidate.value  # themes call the price "original" too
    if not (_is_plain(other) or (other.role == "net" and not _is_taxed(other, candidate))):
        return False
    if candidate.role in ("former", "list", "regular", "total"):
        return candidate.value * DEEPEST_SALE < other.value < candidate.value
    may_be_higher = candidate.role in ("unit", "converted", "saving", "other_product", "bulk")
    return may_be_higher or other.value > candidate.value


def _is_plain(candidate: PriceCandidate) -> bool:
    return candidate.role in ("current", "regular")


def _is_taxed(net: PriceCandidate, gross: PriceCandidate) -> bool:
    return net.value * TAX_FACTORS[0] < gross.value < net.value * TAX_FACTORS[1]
