"""The price of a page: the ranker's choice among the shown amounts and the markup, or none."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from leadscrawl.html.document import Text
from leadscrawl.html.evidence import Evidence
from leadscrawl.shops.area import Area
from leadscrawl.shops.markup.offers import StatedOffers
from leadscrawl.shops.markup.stated import STATED, StatedOffer
from leadscrawl.shops.model import Roles
from leadscrawl.shops.money.amounts import amounts, amounts_in
from leadscrawl.shops.price.features import PriceChoice, price_choices
from leadscrawl.shops.price.roles import (
    NEIGHBOURHOOD,
    PriceCandidate,
    mark_unlabelled_sales,
    with_roles,
)
from leadscrawl.shops.ranker import MAX_CONFIDENCE, choose

MAX_FIELDS = 8
MAX_PASSED_OVER = 12


@dataclass(slots=True)
class PriceDecision:
    """The price, or None if it is withheld, and where it came from."""

    price: Decimal | None = None
    evidence: Evidence | None = None
    shown: PriceCandidate | None = None  # the amount on the page that gave it
    offer: StatedOffer | None = None  # the stated offer that gave it, or agrees
    conflicts: list[str] = field(default_factory=list)
    candidates: list[PriceCandidate] = field(default_factory=list)  # in page order
    choices: list[PriceChoice] = field(default_factory=list)  # best first


def decide(area: Area, offers: StatedOffers, roles: Roles) -> PriceDecision:
    """A sure price in the template's own field spares reading the rest of the page."""
    if fields := roles.get("price", [])[:MAX_FIELDS]:
        start = max(min(field.texts[0].index for field in fields) - NEIGHBOURHOOD, 0)
        end = max(field.texts[-1].index for field in fields) + NEIGHBOURHOOD + 1
        decision = _decide(area, offers, roles, area.document.texts[start:end])
        if (e := decision.evidence) and (e.method, e.confidence) == ("wrapper", MAX_CONFIDENCE):
            return decision
    return _decide(area, offers, roles, None)


def _decide(
    area: Area, offers: StatedOffers, roles: Roles, texts: list[Text] | None
) -> PriceDecision:
    document, chosen = area.document, offers.chosen
    candidates = with_roles(area, amounts_in(document, texts) if texts else amounts(document))
    mark_unlabelled_sales(area, candidates)
    choices = price_choices(
        area, candidates, [chosen, *offers.new] if chosen else offers.new, roles
    )
    best = choose("price", choices)
    decision = PriceDecision(candidates=candidates, choices=choices)
    decision.offer = next((o for o in offers.new if best and best.value in o.prices), None)
    stated = next((offer for offer in offers.new if offer.price), None)
    is_another = chosen and best and decision.offer and best.value not in chosen.prices
    if chosen and chosen.price and (not best or is_another):
        # The server sends the default variant's price, and a script then shows the chosen one's.
        decision.price, decision.offer = chosen.price, chosen
        evidence = chosen.evidence(document, STATED)
    elif best:
        decision.price = best.value
        best = max((c for c in choices if c.value == best.value), key=_is_witness)
        if isinstance(best.source, StatedOffer):
            evidence = best.source.evidence(document, best.confidence)
        else:
            decision.shown = best.source
            method = "wrapper" if best.features["field"] else "page-rule"
            evidence = Evidence(method, document.path(best.source.amount.element), best.confidence)
    elif choices or candidates:
        evidence = Evidence("withheld", None, choices[0].confidence if choices else 0.0)
    else:
        return decision
    seen = next((c.value for c in choices if _is_witness(c) > 1), None)
    if stated and not decision.offer and seen and stated.price not in (seen, seen * 100):
        decision.conflicts.append(f"price: {stated.method} says {stated.price}, the page {seen}")
    decision.evidence = replace(evidence, passed_over=_passed_over(decision))
    return decision


def _is_witness(choice: PriceChoice) -> int:
    """What a shopper sees as the price comes before the markup, and that before the rest."""
    if isinstance(c := choice.source, StatedOffer):
        return 1
    return 2 * ((c.may_be_price or c.role == "cash") and not c.is_hidden)


def _passed_over(decision: PriceDecision) -> tuple[str, ...]:
    reasons = []
    for choice in decision.choices[: 4 * MAX_PASSED_OVER]:
        c, why = choice.source, f"a confidence of {choice.confidence:.2f}"
        if choice.value == decision.price:
            continue
        if isinstance(c, StatedOffer):
            reasons.append(f"{c.price} in {c.method}: {why}")
        elif c.role != "current":
            reasons.append(f"{c.amount}: {c.role.replace('_', ' ')}, {c.reason}")
        else:
            reasons.append(f"{c.amount}: {'hidden' if c.is_hidden else why}")
    return tuple(dict.fromkeys(reasons))[:MAX_PASSED_OVER]
