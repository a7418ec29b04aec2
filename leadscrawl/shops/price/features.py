"""What speaks for and against each amount as the price, and as the former price.

Nearness to the name and the buy button is the price rule of LEADS D5.4. The ranker weighs it.
"""

import math
import re
from collections import Counter
from decimal import Decimal

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Text, per_document
from leadscrawl.html.styles import is_chosen, names_of
from leadscrawl.shops.area import IN_SELLERS, NAME_REACH, Area
from leadscrawl.shops.availability import said_in
from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.shops.model import NOT_PRICE, Roles
from leadscrawl.shops.money.amounts import PRICE_WORD
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.shops.price.labels import count_words, unknown_words
from leadscrawl.shops.price.roles import NEIGHBOURHOOD, PAIR_REACH, PriceCandidate
from leadscrawl.shops.ranker import Choice, Features
from leadscrawl.text import fold

MAX_LABEL_WORDS = 5
MIN_SENTENCE_WORDS = 9
MAX_CHOICES = 150  # the nearest to the name
FOREIGN_REACH = (
    40  # text nodes from the name within which what looks foreign may still be the price
)
LARGE_FACTOR = 4  # hardly a sale or a stale price is so far from the price
RARE = 0.4  # a feature of few pages is scaled down, so that their quirks weigh little

_CURRENT_CLASS = re.compile(r"\b(?:sales?|special|current|final|now|new|actual|reduced|our|main)\b")
_EMPHASIS = re.compile(r"\b(?:h[1-4]|b|strong|ins|bold|big|large|lg|xl|primary)\b")
_SCRIPTED = re.compile(r"rice\w{0,12}\W{1,6}(?:(?:value|amount)\W{1,6})?(\d[\d.,]{0,12})")

PriceChoice = Choice[PriceCandidate | StatedOffer]


def price_choices(
    area: Area, candidates: list[PriceCandidate], offers: list[StatedOffer], roles: Roles
) -> list[PriceChoice]:
    """A choice for each amount, and one for the first of the offers that the markup prices."""
    page = _PageAmounts(area, candidates, offers)
    priced, unpriced = (
        {t for f in roles.get(r, []) for t in f.texts} for r in ("price", NOT_PRICE)
    )
    near = [c for c in candidates if c.wording or abs(c.place - page.start) < FOREIGN_REACH]
    choices: list[PriceChoice] = []
    for c in sorted(near, key=lambda c: abs(c.place - page.start))[:MAX_CHOICES]:
        in_field = not priced.isdisjoint(c.amount.texts)
        site = {
            "field": in_field,
            "outside_field": "price" in roles and not in_field,
            "losing_field": not in_field and not unpriced.isdisjoint(c.amount.texts),
        }
        features = {**_place(area, c), **_looks(c), **page.among_others(c), **page.by_markup(c)}
        features["option"] = features["option"] and not features["sole"]  # beside a subscription
        choices.append(Choice(c.value, features | site, c))
    if page.offer:
        choices.append(Choice(page.offer.price, page.of_markup(page.offer), page.offer))
    return choices


def former_choices(
    price: Decimal, place: int | None, others: list[PriceCandidate], offer: StatedOffer | None
) -> list[PriceChoice]:
    """A choice for each higher amount near the price's `place`, and for the markup's."""
    stated = offer.regular_price if offer else None
    choices: list[PriceChoice] = [
        Choice(
            c.value,
            {
                "shown": 1,
                f"role:{c.role if c.role in ('former', 'list') else 'other'}": 1,
                "struck": "struck" in c.reason,
                "distance": min(abs(c.place - place) / NEIGHBOURHOOD, 2),
                "stated": c.value == stated,
            },
            c,
        )
        for c in others
        if place is not None and c.value > price
    ]
    if offer and stated and stated > price:
        choices.append(Choice(stated, {"markup": 1}, offer))
    return choices


def _place(area: Area, c: PriceCandidate) -> Features:
    to_name, to_button = area.near_name(c.place), area.near_button(c.place)
    return {
        "shown": 1,
        "near_name": to_name,
        "near_button": to_button if area.buttons else to_name / 2,
        "far": -math.log(max(to_name, to_button, 0.02)),
        "before_name": area.anchor is not None and c.place < area.anchor.index,
        "in_box": area.box[0] <= c.place < area.box[1],
    }


def _looks(c: PriceCandidate) -> Features:
    amount, wording = c.amount, c.wording
    outer = [e for e in (amount.element, *amount.element.iterancestors()) if e.tag != "body"][:4]
    names = " ".join(names_of(e) + e.get("itemprop", "") for e in outer)
    holders = wording.holders if wording else outer[:1]
    own_names = " ".join(f"{e.tag!s} {names_of(e)}" for e in holders[:2])
    label = wording.before[-25:] or wording.above[-25:] if wording else ""
    words = count_words(f"{amount.before} {amount.after}")
    words = max(words, count_words(wording.before) if wording else 0)
    is_selected = any(map(is_chosen, holders or outer[:1]))
    sign = "weak" if c.may_be_price else "firm"
    return {
        "styled": PRICE_WORD.search(names) is not None,
        "called_price": lexicons.pattern("price.word").search(label) is not None,
        "styled_current": c.is_gross or _CURRENT_CLASS.search(own_names) is not None,
        "emphasised": _EMPHASIS.search(own_names) is not None,
        "alone": words <= MAX_LABEL_WORDS,
        "in_sentence": words >= MIN_SENTENCE_WORDS,
        "unknown_words": c.role == "current" and wording is not None and unknown_words(wording) > 1,
        "hidden": c.is_hidden,
        "unmarked": amount.mark is None,
        "selected": is_selected,
        "option": not is_selected and any(e.tag in ("option", "label") for e in outer),
        f"{sign}_role": c.role != "current",
        f"{sign}:{c.role if wording else c.reason}": RARE * (c.role != "current"),
        "beside_lower": RARE * c.reason.startswith("beside"),
    }


class _PageAmounts:
    """What is known of all amounts together, shown and stated."""

    def __init__(
        self, area: Area, candidates: list[PriceCandidate], offers: list[StatedOffer]
    ) -> None:
        self.area, self.offers = area, offers
        self.start = area.anchor.index if area.anchor else 0
        self.visible = [c for c in candidates if c.wording and not c.is_hidden]
        self.plain = [c for c in self.visible if c.role == "current"]
        following = (c for c in self.plain if c.place > self.start)
        self.order = list(dict.fromkeys(c.value for c in following))
        likely = (c.value for c in self.visible if c.may_be_price and c.place > self.start)
        self.first = next(iter(self.order), None) or next(likely, None)
        self.counts = Counter(c.value for c in self.plain)
        self.formers = [c for c in self.visible if c.role in ("former", "list")][:MAX_CHOICES]
        self.highest = max(self.order[:3], default=0)
        self.stated = {price for offer in offers for price in offer.prices}
        self.offer = next((offer for offer in offers if offer.price), None)
        self.same = [c for c in self.visible if self.offer and c.value in self.offer.prices]
        lines = area.document.texts[self.start : self.start + NAME_REACH]
        self.unpriced = next((t.index for t in lines if _stands_for_price(area, t)), math.inf)
        # Where the shop has no offer of its own and does not say so, its first seller's stands in.
        is_open = not self.plain and not any(
            said_in(t.value[:80]) == "OutOfStock" and area.is_own(t) for t in lines[:6]
        )
        self.seller_s = next((c for c in candidates if is_open and c.reason == IN_SELLERS), None)

    def among_others(self, c: PriceCandidate) -> Features:
        is_plain = c.role == "current" and not c.is_hidden
        is_likely = c.may_be_price and not c.is_hidden
        beside = (f for f in self.formers if abs(f.place - c.place) <= NEIGHBOURHOOD / 2)
        return {
            "first": is_likely and self.first == c.value and self.area.near_name(c.place),
            "only_a_seller_s": c is self.seller_s,
            "later": c.value in self.order[2:],
            "sole": is_likely and self.counts.keys() <= {c.value},
            "repeats": math.log(self.counts[c.value] or 1),
            "beside_former": is_plain and any(f.value > c.value for f in beside),
            "dwarfed": c.value * LARGE_FACTOR < self.highest,
            "after_no_price": self.unpriced < c.place and c.value not in self.stated,
        }

    def by_markup(self, c: PriceCandidate) -> Features:
        if c.value in self.stated:
            kind = "hidden" if c.is_hidden else "plain" if c.may_be_price else "other"
            is_first = self.offer is not None and c.value in self.offer.prices
            return {
                f"stated:{'cash' if c.role == 'cash' else kind}": 1,
                "stated_first": is_first and kind == "plain",
            }
        if self.offer is None:
            return {"scripted": c.may_be_price and c.value in _scripted(self.area.document)}
        return {f"unstated:{self._conflict(c, self.offer)}": 1}

    def of_markup(self, offer: StatedOffer) -> Features:
        lines = self.area.document.texts[self.start : self.start + NAME_REACH]
        asks = (t for t in lines if lexicons.mentions("price.on_request", t.value[:80]))
        return {
            "markup": 1,
            "markup_in_script": offer.method == "script",
            "markup_doubtful": offer.is_net or offer.lapse is not None,
            "markup_repeated": len({o.method for o in self.offers if offer.price in o.prices}) > 1,
            "markup_in_other_role": self._is_disowned(),
            "markup_on_request": not self.same and any(map(self.area.is_own, asks)),
        }

    def _is_disowned(self) -> bool:
        roles = {"current" if c.may_be_price else c.role for c in self.same} - {"other_product"}
        return bool(roles) and roles.isdisjoint(("current", "cash"))

    def _is_beside_same(self, c: PriceCandidate) -> bool:
        return any(abs(same.place - c.place) <= PAIR_REACH for same in self.same)

    def _conflict(self, c: PriceCandidate, offer: StatedOffer) -> str:
        """Why the markup may state another price than this amount."""
        stated = offer.prices[0]
        meanings = marks().meanings.get(c.amount.mark or "")
        is_converted = meanings and offer.currency and offer.currency not in meanings
        # That the page calls the markup's price a former one explains a sale, and no tenth of it.
        is_far_below = c.value * LARGE_FACTOR < stated
        is_disowned = self._is_disowned() and not (is_far_below and not self._is_beside_same(c))
        if is_disowned or (not self.same and (is_converted or stated == c.value * 100)):
            return "explained"
        whole, _, cents = str(stated).partition(".")
        end = c.amount.texts[-1].index + 1
        rest = (text.value for text in self.area.document.texts[end : end + 2])
        is_cut = c.value == int(whole) and any(
            cents in t[:4] or t == cents.rstrip("0") for t in rest
        )
        if is_cut or c.value == int(whole + cents):  # cents that only a style sheet sets apart
            return "misread"
        if max(stated / c.value, c.value / stated) > LARGE_FACTOR:
            return "far"
        return "shown_too" if self.same else "near"


def _stands_for_price(area: Area, text: Text) -> bool:
    """Whether the line is "Price on request", or "Free" in a price's place."""
    said = fold(text.value[:80]).strip(" .!*")
    if lexicons.pattern("price.on_request").fullmatch(said):
        return area.is_own(text)
    if not any(lexicons.pattern(f"price.{key}").fullmatch(said) for key in ("free", "no_charge")):
        return False
    texts = area.document.texts
    names = " ".join(map(names_of, [text.parent, *text.parent.iterancestors()][:2]))
    is_shipping = lexicons.mentions(
        "price.shipping", f"{names} {texts[text.index - 1].value[-80:]}"
    )
    ends_line = all(t.gap == "\n" for t in texts[text.index + 1 : text.index + 2])
    return bool(PRICE_WORD.search(names)) and ends_line and not is_shipping and area.is_own(text)


@per_document
def _scripted(document: Document) -> set[Decimal]:
    """The numbers that scripts and attributes call a price, of whichever product."""
    numbers = dict.fromkeys(_SCRIPTED.findall(document.source))
    return {v for n in list(numbers)[:MAX_CHOICES] for v in stated_values(n.rstrip(".,"))}
