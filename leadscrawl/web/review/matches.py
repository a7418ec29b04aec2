"""Products that may be the same, side by side, and the user's verdicts on them."""

import re
from collections.abc import Iterator

from leadscrawl.matching import verdicts
from leadscrawl.matching.suggestions import Side, Suggestion, suggestions
from leadscrawl.records.catalogue import CatalogueMatch
from leadscrawl.reports.filters import choice
from leadscrawl.reports.position import store_positions
from leadscrawl.store.query import In, Is
from leadscrawl.text import fold
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Posted
from leadscrawl.web.panels import ViewLink
from leadscrawl.web.review.cases import (
    Case,
    ComparedProduct,
    Decision,
    Pieces,
    Urgency,
    undo_button,
)
from leadscrawl.web.view_request import ViewRequest, link

MAX_BETWEEN_SHOPS = 100  # the likeliest; more come up as these are decided

_WORD = re.compile(r"(\d+(?:[.,]\d+)*|[^\W\d_]+|\+)")  # "750ml" and "750 ml" are alike
_COMPARED = {"Name": "name", "Variant": "variant", "Brand": "brand", "SKU": "sku", "GTIN": "gtin"}


def warnings(ask: ViewRequest) -> list[ViewLink]:
    """A line for the position views, if listings that may be the user's wait for a verdict."""
    sites = ask.scope.filters.sites
    waiting = [Is("state", "suggested"), *[In("site", sites)] * bool(sites)]
    if not ask.store.first(CatalogueMatch, waiting):
        return []
    own = [one for one in _suggested(ask, 0) if one.one.key]
    text = f"{wording.counted(len(own), 'listing')} may be yours, and will count once you confirm."
    if undercuts := sum(one.undercuts for one in own):
        text += f" {undercuts:,} would undercut you."
    return [ViewLink(text, link("/review", kind="matches", site=sites))] * bool(own)


def cases(ask: ViewRequest) -> Iterator[Case]:
    """Possible undercuts first, then the catalogue's other pairs, then those between shops."""
    return map(_case, _suggested(ask, MAX_BETWEEN_SHOPS))


def decisions(ask: ViewRequest) -> Iterator[Decision]:
    """Every stored verdict on a pair."""
    for verdict, one, other in verdicts.verdicts(ask.store):
        yield Decision(
            time=verdict.time,
            decision=_in_words(verdict.same),
            about=f"{_named(ask, one)} and {_named(ask, other)}",
            site=other.site,
            undo=undo_button("undo-match", verdict.id),
        )


def decide(ask: ViewRequest, posted: Posted) -> Done:
    """Stores that the products `one` and `other` are the same, or that they differ."""
    same = choice(posted.one("same"), "verdict", ("yes", "no")) == "yes"
    ends = posted.one("one"), posted.one("other")
    verdict = verdicts.verdict_on(ask.store, *ends, same=same)
    matched = verdicts.decide(ask.store, *ends, same=same)
    if verdict.catalogue:
        store_positions(ask.store, ask.config)
    apart = " They stay apart, since you rejected a pair between their groups."
    message = f"{_in_words(same)}.{apart if same and not matched else ''}"
    return Done(message, undo=undo_button("undo-match", verdict.id))


def undo(ask: ViewRequest, posted: Posted) -> Done:
    """Forgets a verdict."""
    if verdicts.undo(ask.store, posted.one("id")).catalogue:
        store_positions(ask.store, ask.config)
    return Done("Undone. leadscrawl judges that pair by itself again.")


def differences(text: str, other: str) -> Pieces:
    """The text in pieces, of which every second is a word that the other text lacks."""
    theirs = {fold(word) for word in _WORD.findall(other)}
    pieces = [""]
    for place, part in enumerate(_WORD.split(text)):
        if place % 2 and fold(part) not in theirs:
            pieces += [part, ""]
        else:
            pieces[-1] += part
    return pieces


def _suggested(ask: ViewRequest, most: int) -> list[Suggestion]:
    sites, inactive = ask.scope.filters.sites, ask.scope.inactive
    found = {
        one.id: one for site in sites or [None] for one in suggestions(ask.store, ask.config, site)
    }
    return [one for one in found.values() if not {one.one.site, one.other.site} & inactive.keys()]


def _case(pair: Suggestion) -> Case:
    is_own = pair.one.site is None
    ends = {"one": pair.one.id, "other": pair.other.id}
    urgency = Urgency.OWN_PRODUCT if is_own else Urgency.OTHER_PRODUCT
    stake = "May be your product" if is_own else "May be one product in two shops"
    return Case(
        urgency=Urgency.POSSIBLE_UNDERCUT if pair.undercuts else urgency,
        stake="May undercut you" if pair.undercuts else stake,
        tone="bad" if pair.undercuts else "accent" if is_own else "plain",
        title=f"Is this your {pair.one.name}?" if is_own else "Are these the same product?",
        site=pair.other.site if is_own else None,
        reason=f"{pair.score:.0%} likely{f': {pair.reason}' if pair.reason else ''}.",
        sides=[_side(pair.one, pair.other), _side(pair.other, pair.one)],
        evidence=[ViewLink("Open the listing", link("/products", pair.other.id))],
        buttons=[
            Button("Same product", "decide-match", ends | {"same": "yes"}, key="y"),
            Button("Different", "decide-match", ends | {"same": "no"}, key="n"),
        ],
    )


def _side(side: Side, other: Side) -> ComparedProduct:
    """What only one of the two states is no difference, and neither are two sellers' own SKUs."""
    facts: dict[str, Pieces] = {}
    for label, name in _COMPARED.items():
        own, theirs = getattr(side, name) or "", getattr(other, name) or ""
        if name in ("name", "variant"):
            known = " ".join(filter(None, (other.name, other.variant, other.brand)))
            facts[label] = differences(own, known)
        elif name == "gtin":
            facts[label] = ["", own] if theirs and own.lstrip("0") != theirs.lstrip("0") else [own]
        else:
            facts[label] = differences(own, theirs) if theirs and name == "brand" else [own]
        if not (own or theirs):
            del facts[label]
    facts["Price"] = [wording.amount(side.price, side.currency)]
    href = link("/products" if side.site else "/catalogue", side.id)
    return ComparedProduct(heading="Your catalogue", site=side.site, href=href, facts=facts)


def _named(ask: ViewRequest, side: Side) -> str:
    name = side.name or side.url or "a product that is no longer stored"
    return (
        f"{name} at {ask.label(side.site)}" if side.site else f"Your {name}" if side.key else name
    )


def _in_words(same: bool) -> str:
    return "Same product" if same else "Different products"
