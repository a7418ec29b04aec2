"""The price rule of D5.4: of the amounts that may be the price, the nearest to name and button."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from leadscrawl import lexicons
from leadscrawl.html.document import Text
from leadscrawl.html.styles import is_chosen, names_of
from leadscrawl.shops.area import Area
from leadscrawl.shops.model import NOT_PRICE, Roles
from leadscrawl.shops.money.amounts import PRICE_WORD, amounts, amounts_in
from leadscrawl.shops.price.labels import count_words, unknown_words
from leadscrawl.shops.price.roles import NEIGHBOURHOOD, PriceCandidate, with_roles
from leadscrawl.wrappers.model import Field

# An amount's score is a sum of these. Nearness counts once for the nearer of name and button,
# and less for the other, since a long description often parts them.
NEARER_WEIGHT = 2.5
FARTHER_WEIGHT = 1.0
BOX_WEIGHT = 0.6  # inside the element that holds both
STYLED_WEIGHT = 1.0  # its class or label says "price"
CURRENT_WEIGHT = 0.4  # its class says "sale", "final" or the like, or its label includes tax
ALONE_WEIGHT = 0.8  # hardly a word beside it
STATED_WEIGHT = 2.0  # the markup states it
FIELD_WEIGHT = 3.0  # in a field that held the price on the template's other pages
SOLE_WEIGHT = 0.5  # no other amount on the page looks like a price
FIRST_WEIGHT = 0.6  # the first after the name: later ones tend to be options and extras
CHOSEN_WEIGHT = 0.3  # in the option that is selected when the page opens
SENTENCE_PENALTY = 2.8
WORDED_PENALTY = 0.6  # words that no lexicon knows may be a label for something else
HIDDEN_PENALTY = 2.0
CHOICE_PENALTY = 1.2  # in a list of options
UNMARKED_PENALTY = 0.6
DOUBT_PENALTY = 0.9  # it looks like a former or net price, but the page shows no other
ODD_ROLE_PENALTY = 1.0  # on top, if it looks like a rate, a fee or a price on conditions

MIN_SCORE = 2.4  # below it, an amount alone is not taken for the price
STRONG_SCORE = 3.6  # from it on, an amount overrules the markup
MAX_LABEL_WORDS = 5
MIN_SENTENCE_WORDS = 9
MAX_FIELDS = 8
DEEPEST_DISCOUNT = Decimal("0.2")  # of two unlabelled amounts, the least that one is of the other
PAIR_REACH = 3  # text nodes between an unlabelled former price and the price

_PRICE_LIKE = frozenset({"current", "former", "list", "net", "total", "cash", "used", "converted"})
_CURRENT_CLASS = re.compile(r"\b(?:sales?|special|current|final|now|new|actual|reduced|our|main)\b")
_PERCENT = re.compile(r"(\d{1,2}) ?%|% ?(\d{1,2})")


def ranked_amounts(area: Area, roles: Roles, stated: frozenset[Decimal]) -> list[PriceCandidate]:
    """The amounts with their roles, best first. A known template spares reading the whole page."""
    document = area.document
    if fields := roles.get("price", [])[:MAX_FIELDS]:
        start = max(min(field.texts[0].index for field in fields) - NEIGHBOURHOOD, 0)
        end = max(field.texts[-1].index for field in fields) + NEIGHBOURHOOD + 1
        ranked = _rank(
            area, with_roles(area, amounts_in(document, document.texts[start:end])), roles, stated
        )
        if ranked and ranked[0].may_be_price and ranked[0].score >= STRONG_SCORE + FIELD_WEIGHT:
            return ranked
    return _rank(area, with_roles(area, amounts(document)), roles, stated)


def is_in(candidate: PriceCandidate, fields: Sequence[Field]) -> bool:
    return not _texts_of(fields).isdisjoint(candidate.amount.texts)


def _texts_of(fields: Sequence[Field]) -> set[Text]:
    return {text for field in fields for text in field.texts}


def _rank(
    area: Area, candidates: list[PriceCandidate], roles: Roles, stated: frozenset[Decimal]
) -> list[PriceCandidate]:
    own = [candidate for candidate in candidates if candidate.wording]
    priced, unpriced = (_texts_of(roles.get(role, [])) for role in ("price", NOT_PRICE))
    for candidate in own:
        candidate.score = _nearness(area, candidate) + _looks(candidate)
        # A hidden amount may be as stale as the markup that it agrees with.
        candidate.score += STATED_WEIGHT * (candidate.value in stated) / (1 + candidate.is_hidden)
        if priced.intersection(candidate.amount.texts):
            candidate.score += FIELD_WEIGHT
        elif unpriced.intersection(candidate.amount.texts):
            candidate.score -= FIELD_WEIGHT
    _find_unlabelled_sale(area, [c for c in own if c.role == "current" and not c.is_hidden], stated)
    start = area.anchor.index if area.anchor else len(area.document.texts)
    following = (c for c in own if c.place > start and c.role == "current" and not c.is_hidden)
    if first := next(following, None):
        first.score += FIRST_WEIGHT * area.near_name(first.place)
    credible = [c for c in own if c.may_be_price and _looks(c) >= STYLED_WEIGHT]
    if len({candidate.value for candidate in credible}) == 1:
        for candidate in credible:
            candidate.score += SOLE_WEIGHT
    return sorted(candidates, key=lambda c: (not c.may_be_price, not c.wording, -c.score, c.place))


def _nearness(area: Area, candidate: PriceCandidate) -> float:
    to_name, to_button = area.near_name(candidate.place), area.near_button(candidate.place)
    near = (to_name, to_button if area.buttons else to_name / 2)
    in_box = area.box[0] <= candidate.place < area.box[1]
    return NEARER_WEIGHT * max(near) + FARTHER_WEIGHT * min(near) + BOX_WEIGHT * in_box


def _looks(candidate: PriceCandidate) -> float:
    amount, wording = candidate.amount, candidate.wording
    assert wording
    outer = [amount.element, *amount.element.iterancestors()][:4]
    names = " ".join(names_of(e) + e.get("itemprop", "") for e in outer if e.tag != "body")
    label = wording.before[-25:] or wording.above[-25:]
    is_styled = PRICE_WORD.search(names) or lexicons.pattern("price.word").search(label)
    is_current = candidate.is_gross or _CURRENT_CLASS.search(
        " ".join(map(names_of, wording.holders[:2]))
    )
    words = count_words(f"{amount.before} {amount.after}")
    on_line = count_words(wording.before)
    score = STYLED_WEIGHT * bool(is_styled) + CURRENT_WEIGHT * bool(is_current)
    if max(words, on_line) <= MAX_LABEL_WORDS:
        score += ALONE_WEIGHT
    elif max(words, on_line) >= MIN_SENTENCE_WORDS:
        score -= SENTENCE_PENALTY
    score -= HIDDEN_PENALTY * candidate.is_hidden + UNMARKED_PENALTY * (amount.mark is None)
    if any(map(is_chosen, wording.holders or outer[:1])):
        score += CHOSEN_WEIGHT
    else:
        score -= CHOICE_PENALTY * any(e.tag in ("option", "label") for e in outer)
    if candidate.role == "current" and unknown_words(wording) > 1:
        score -= WORDED_PENALTY
    score -= ODD_ROLE_PENALTY * (candidate.role not in _PRICE_LIKE)
    return score - DOUBT_PENALTY * (candidate.role != "current")


def _find_unlabelled_sale(
    area: Area, shown: list[PriceCandidate], stated: frozenset[Decimal]
) -> None:
    """Two bare amounts side by side are a sale whose strike-through is left to the style sheet."""
    for first, second in pairwise(shown):
        low, high = sorted((first, second), key=lambda candidate: candidate.value)
        is_pair = second.place - first.amount.texts[-1].index <= PAIR_REACH
        if not is_pair or not high.value * DEEPEST_DISCOUNT < low.value < high.value:
            continue
        if first.amount.mark != second.amount.mark or "current" not in (first.role, second.role):
            continue
        if low.wording and unknown_words(low.wording) > 1:
            continue
        if _shows_discount(area, low, high) or (
            _are_bare(area, first, second) and (low.value in stated or high.value not in stated)
        ):
            high.settle("former", f"beside the lower {low.amount}")
            low.score = max(low.score, high.score - STATED_WEIGHT * (high.value in stated))


def _shows_discount(area: Area, low: PriceCandidate, high: PriceCandidate) -> bool:
    first, last = sorted((low.place, high.place))
    nearby = area.document.texts[max(first - PAIR_REACH, 0) : last + PAIR_REACH + 2]
    discount = 100 - low.value / high.value * 100
    percents = [int(a or b) for text in nearby for a, b in _PERCENT.findall(text.value[:60])]
    return any(abs(discount - percent) < 1 for percent in percents)


def _are_bare(area: Area, first: PriceCandidate, second: PriceCandidate) -> bool:
    """No word parts them, and they are no cells of a price list."""
    between = area.document.texts[first.amount.texts[-1].index + 1 : second.place]
    words = " ".join([first.amount.after, *(text.value for text in between), second.amount.before])
    said = lexicons.pattern("price.word").sub("", words.lower())
    return not re.search(r"\w", said) and first.amount.texts[0].block.tag not in ("option", "td")
