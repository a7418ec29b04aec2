"""Weigh the price that a page shows against the one that it states in markup."""

from dataclasses import dataclass, field
from decimal import Decimal

from leadscrawl import lexicons
from leadscrawl.html.document import Text
from leadscrawl.html.evidence import Evidence
from leadscrawl.html.styles import is_chosen, names_of
from leadscrawl.shops.area import NAME_REACH, Area
from leadscrawl.shops.markup.stated import StatedOffer
from leadscrawl.shops.model import Roles
from leadscrawl.shops.money.amounts import PRICE_WORD
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.price.ranking import MIN_SCORE, STRONG_SCORE, is_in
from leadscrawl.shops.price.roles import NEIGHBOURHOOD, PriceCandidate
from leadscrawl.text import fold

MIN_CONFIDENCE = 0.5  # a price below it is withheld
AGREED = 0.99  # the page and its markup say the same
SHOWN_ONLY = 0.97  # at most, without markup to agree
STATED_ONLY = 0.75  # the page shows no price, as when a script fills it in
DOUBTED = 0.6  # markup and page differ, and the page's amount is the less credible
SURE_SCORE = 6.0  # an amount's score at which it is as good as certain
CLEAR_LEAD = 0.5  # in score, over another amount that might be the price
OPTION_LEAD = 1.0  # nearness alone gives one option of a list no more over another
MIN_OPTIONS = 3  # two amounts may be a price and the one that it replaces
MAX_PASSED_OVER = 12

# What shops most often put into their markup in place of the price.
_OTHER_PRICES = frozenset(
    {"former", "list", "member", "coupon", "instalment", "net", "used", "unit", "highest", "bulk"}
    | {"bid"}
)
_FREE = ("free", "no_charge")


@dataclass(slots=True)
class PriceDecision:
    """The price, or None if it is withheld, and where it came from."""

    price: Decimal | None = None
    evidence: Evidence | None = None
    shown: PriceCandidate | None = None  # the amount on the page that gave it
    offer: StatedOffer | None = None  # the stated offer that gave it, or agrees
    conflicts: list[str] = field(default_factory=list)


def decide(
    area: Area,
    ranked: list[PriceCandidate],
    offers: list[StatedOffer],
    chosen: StatedOffer | None,
    roles: Roles,
) -> PriceDecision:
    """`offers` are those for a new item, the default first. `chosen` is what the URL selects."""
    best = _best_shown(ranked, offers)
    agreeing = next((o for o in offers if best and best.value in o.prices), None)
    stated = next((offer for offer in offers if offer.price), None)
    if chosen and chosen.price and (best is None or (agreeing and best.value not in chosen.prices)):
        # The server sends the default variant's price, and a script then shows the chosen one's.
        decision = _from_markup(area, chosen, STATED_ONLY)
    elif best and agreeing:
        decision = _from_page(area, best, AGREED, roles)
        decision.offer = agreeing
    elif best and (_is_on_request(area, best) or _is_free(area, best)):
        decision = PriceDecision(evidence=Evidence("withheld", None, 0.0))
    elif best and (stated is None or _overrules(area, best, stated, ranked)):
        decision = _from_page(area, best, _confidence(best, ranked, roles), roles)
        if stated and not _is_in_cents(stated, best):
            decision.conflicts.append(
                f"price: {stated.method} says {stated.price}, the page {best.value}"
            )
    elif stated and not _is_disowned(area, stated, ranked):
        decision = _from_markup(area, stated, DOUBTED if best else STATED_ONLY)
    else:
        decision = PriceDecision(
            evidence=Evidence("withheld", None, 0.0) if ranked or stated else None
        )
    return _explained(decision, ranked, stated)


def _best_shown(ranked: list[PriceCandidate], offers: list[StatedOffer]) -> PriceCandidate | None:
    if not ranked or not ranked[0].may_be_price:
        return None
    best, stated = ranked[0], {price for offer in offers for price in offer.prices}
    if best.value in stated:
        return _first_option(best, ranked, stated)
    # A price for paying at once is open to every shopper, so the shop's own word decides.
    cash = next((c for c in ranked if c.role == "cash" and c.value in stated), None)
    return cash or (best if best.score >= MIN_SCORE else None)


def _first_option(
    best: PriceCandidate, ranked: list[PriceCandidate], stated: set[Decimal]
) -> PriceCandidate:
    """Of priced options the last is nearest to the button, but the first is the default."""
    listed = [
        c
        for c in ranked
        if c.role == "current" and c.value in stated and not c.is_hidden
        if abs(c.place - best.place) <= NEIGHBOURHOOD and best.score - c.score < OPTION_LEAD
    ]
    is_chosen_one = best.wording is not None and any(map(is_chosen, best.wording.holders))
    if len({candidate.value for candidate in listed}) < MIN_OPTIONS or is_chosen_one:
        return best
    return min(listed, key=lambda candidate: candidate.place)


def _overrules(
    area: Area, best: PriceCandidate, stated: StatedOffer, ranked: list[PriceCandidate]
) -> bool:
    """Whether the page's amount wins over another one in the markup."""
    if best.is_hidden or _is_misread(area, best, stated):
        return False
    for other in ranked:
        if other.value in stated.prices and other.wording and not other.is_hidden:
            if other.may_be_price:
                return True  # it lost although the markup spoke for it
            is_near = abs(other.place - best.place) <= NEIGHBOURHOOD
            return best.score >= STRONG_SCORE or (is_near and other.role in _OTHER_PRICES)
    meanings = marks().meanings.get(best.amount.mark or "")
    is_converted = meanings and stated.currency and stated.currency not in meanings
    is_strong = best.score >= STRONG_SCORE and best.role == "current"
    return is_strong or bool(is_converted) or _is_in_cents(stated, best)


def _is_misread(area: Area, shown: PriceCandidate, stated: StatedOffer) -> bool:
    """Whether the page shows the stated price after all, with cents that only CSS sets apart."""
    whole, _, cents = str(stated.price).partition(".")
    end = shown.amount.texts[-1].index + 1
    is_cut = shown.value == int(whole) and any(
        cents in t.value[:4] or t.value == cents.rstrip("0")
        for t in area.document.texts[end : end + 2]
    )
    return is_cut or shown.value == int(whole + cents)


def _is_in_cents(stated: StatedOffer, shown: PriceCandidate) -> bool:
    return stated.price == shown.value * 100


def _is_disowned(area: Area, stated: StatedOffer, ranked: list[PriceCandidate]) -> bool:
    """Whether the page says that the markup's amount is not what a shopper pays."""
    same = [c for c in ranked if c.value in stated.prices and c.wording and not c.is_hidden]
    if same and all(c.role in ("former", "list") for c in same):
        return True
    return not same and any(
        lexicons.mentions("price.on_request", text.value[:80]) and area.is_own(text)
        for text in _after_name(area)
    )


def _is_on_request(area: Area, best: PriceCandidate) -> bool:
    """Whether that is all a line says before the amount, which then prices something else."""
    phrase = lexicons.pattern("price.on_request")
    return any(
        phrase.fullmatch(fold(text.value[:80]).strip(" .!*")) and area.is_own(text)
        for text in _after_name(area)
        if text.index < best.place
    )


def _is_free(area: Area, best: PriceCandidate) -> bool:
    """Whether "Free" stands in a price's place before the amount, which then prices an extra."""
    for text in _after_name(area):
        if text.index >= best.place:
            break
        said = fold(text.value[:40]).strip(" .!*")
        if not any(lexicons.pattern(f"price.{key}").fullmatch(said) for key in _FREE):
            continue
        names = " ".join(map(names_of, [text.parent, *text.parent.iterancestors()][:2]))
        label, following = area.document.texts[text.index - 1], area.document.texts[text.index + 1]
        is_shipping = lexicons.mentions("price.shipping", f"{names} {label.value[-80:]}")
        if PRICE_WORD.search(names) and following.gap == "\n" and not is_shipping:
            return area.is_own(text)
    return False


def _after_name(area: Area) -> list[Text]:
    start = area.anchor.index if area.anchor else 0
    return area.document.texts[start : start + NAME_REACH]


def _confidence(best: PriceCandidate, ranked: list[PriceCandidate], roles: Roles) -> float:
    """Just enough at the least score, which is higher outside the template's price field."""
    least = STRONG_SCORE if "price" in roles and not is_in(best, roles["price"]) else MIN_SCORE
    sureness = (best.score - least) / (SURE_SCORE - least)
    confidence = min(MIN_CONFIDENCE + (SHOWN_ONLY - MIN_CONFIDENCE) * sureness, SHOWN_ONLY)
    rival = next((c for c in ranked if c.may_be_price and c.value != best.value), None)
    if rival and best.score - rival.score < CLEAR_LEAD:
        confidence = min(confidence, DOUBTED)
    return max(round(confidence, 2), 0.0)


def _from_page(area: Area, shown: PriceCandidate, confidence: float, roles: Roles) -> PriceDecision:
    method = "wrapper" if is_in(shown, roles.get("price", [])) else "page-rule"
    path = area.document.path(shown.amount.element)
    if confidence < MIN_CONFIDENCE:
        return PriceDecision(evidence=Evidence("withheld", path, confidence))
    return PriceDecision(shown.value, Evidence(method, path, confidence), shown)


def _from_markup(area: Area, offer: StatedOffer, confidence: float) -> PriceDecision:
    return PriceDecision(offer.price, offer.evidence(area.document, confidence), offer=offer)


def _explained(
    decision: PriceDecision, ranked: list[PriceCandidate], stated: StatedOffer | None
) -> PriceDecision:
    if (evidence := decision.evidence) is None:
        return decision
    reasons = [
        f"{c.amount}: {_why_not(c)}"
        for c in ranked[: 4 * MAX_PASSED_OVER]
        if c.value != decision.price
    ]
    if stated and decision.offer is None:
        reasons.insert(0, f"{stated.price} in {stated.method}: the page says otherwise")
    passed_over = tuple(dict.fromkeys(reasons))[:MAX_PASSED_OVER]
    decision.evidence = Evidence(evidence.method, evidence.path, evidence.confidence, passed_over)
    return decision


def _why_not(candidate: PriceCandidate) -> str:
    if candidate.role != "current":
        return f"{candidate.role.replace('_', ' ')}, {candidate.reason}"
    if candidate.is_hidden:
        return "hidden"
    return f"score {candidate.score:.1f}, by its looks and its nearness to the name and buy button"
