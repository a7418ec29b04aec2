"""Read a product page: by its template's fields, the page rules and its markup together."""

from dataclasses import dataclass, field
from typing import Any

from leadscrawl.html import markup
from leadscrawl.html.document import Document
from leadscrawl.html.evidence import Evidence
from leadscrawl.shops.area import IN_SELLERS, Area
from leadscrawl.shops.availability import regional_notice, stock_choices
from leadscrawl.shops.details import add_details
from leadscrawl.shops.identifiers import read_identifiers
from leadscrawl.shops.markup.offers import StatedOffers, stated_offers
from leadscrawl.shops.markup.stated import STATED, StatedOffer
from leadscrawl.shops.model import UNTITLED_NAME, Roles, ShopModel
from leadscrawl.shops.naming import (
    MAX_NAME_LENGTH,
    ShownName,
    name_choices,
    name_in,
    name_in_fields,
    title_name,
)
from leadscrawl.shops.offers.listing import add_offers
from leadscrawl.shops.offers.sellers import SellerRow, seller_rows
from leadscrawl.shops.pinning import apply_pins
from leadscrawl.shops.price.currency import read_currency
from leadscrawl.shops.price.decision import PriceDecision, decide
from leadscrawl.shops.price.features import former_choices
from leadscrawl.shops.price.roles import PriceCandidate
from leadscrawl.shops.price.tax import read_tax
from leadscrawl.shops.product import Product
from leadscrawl.shops.ranker import Choice, choose
from leadscrawl.wrappers.model import Match

# The confidence in names that the ranker does not judge.
LEARNED_NAME = 0.99
TITLE_NAME = 0.5

MAX_OTHER_NAMES = 4
OTHER_PRICES_REACH = 30  # text nodes from the price within which other amounts are about it

_FORMER_ROLES = ("former", "list")
_UNKEPT_ROLES = ("current", "part", "other_product", "threshold")


@dataclass(slots=True)
class LocatedProduct:
    """A product, and where on the page it was found: what a shop's model is learned from."""

    product: Product
    area: Area
    offers: StatedOffers
    name: ShownName | None
    decision: PriceDecision
    sellers: list[SellerRow]
    choices: dict[str, list[Choice[Any]]] = field(default_factory=dict)  # the ranker's, by field


def read_product(
    document: Document,
    model: ShopModel | None = None,
    match: Match | None = None,
    pinned: dict[str, str] | None = None,
) -> Product:
    """`pinned` holds the text that a user's selector found for a field; it wins."""
    roles = model.fields_by_role(match) if model else {}
    found = find_product(document, roles, model.currency if model else None)
    add_details(found.product, found.area, found.offers.items)
    product, area, shown = found.product, found.area, found.decision.shown
    apply_pins(product, document, pinned or {})
    product.tax = read_tax(area, shown, _other_amounts(found)) if product.price else None
    place = shown.place if shown else area.anchor.index if area.anchor else 0
    add_offers(product, area, found.offers, found.sellers, place)
    return product


def find_product(document: Document, roles: Roles, currency: str | None = None) -> LocatedProduct:
    """The name, the offer and the identifiers. Without `roles`, the page rules work alone."""
    product = Product()
    name, names = _add_name(product, document, roles)
    known = (
        next((f.texts[0] for f in roles.get("price", []) if not f.in_list), None) if name else None
    )
    area = Area(document, name.texts[0] if name else None, known)
    sellers = seller_rows(area)
    for row in sellers:
        area.set_apart(row.element, IN_SELLERS)
    offers = stated_offers(area, product.name, known is not None)
    if name is None:
        _add_unshown_name(product, document, offers)
    found = LocatedProduct(product, area, offers, name, decide(area, offers, roles), sellers)
    found.choices |= {"name": names, "price": found.decision.choices}
    _add_price(found, currency)
    _add_regular_price(found)
    _add_other_prices(found)
    _add_variants(found)
    _add_availability(found)
    _add_identifiers(found, roles)
    return found


def _add_name(
    product: Product, document: Document, roles: Roles
) -> tuple[ShownName | None, list[Choice[ShownName]]]:
    name = name_in_fields(document, roles["name"]) if roles.get("name") else None
    for untitled in roles.get(UNTITLED_NAME, [])[:1]:
        name = name_in(document, untitled.texts[0].parent, untitled.texts)
    choices = [] if name else name_choices(document)
    if name:
        product.evidence["name"] = Evidence("wrapper", document.path(name.element), LEARNED_NAME)
    elif best := choose("name", choices):
        name = best.source
        others = dict.fromkeys(
            f"{c.source.value}: a confidence of {c.confidence:.2f}"
            for c in choices
            if c.value != best.value
        )
        path, passed_over = document.path(name.element), tuple(others)[:MAX_OTHER_NAMES]
        product.evidence["name"] = Evidence("page-rule", path, best.confidence, passed_over)
    product.name = name.value if name else None
    return name, choices


def _add_unshown_name(product: Product, document: Document, offers: StatedOffers) -> None:
    for item in offers.items:
        if name := markup.text(item, "name"):
            product.name = name[:MAX_NAME_LENGTH]
            product.evidence["name"] = Evidence(
                item[markup.SYNTAX], document.path(item[markup.ELEMENT]), STATED
            )
            return
    if name := title_name(document):
        product.name, product.evidence["name"] = name, Evidence("title", "//title", TITLE_NAME)


def _add_price(found: LocatedProduct, learned_currency: str | None) -> None:
    product, decision = found.product, found.decision
    product.price = decision.price
    product.conflicts += decision.conflicts
    offers = (found.offers.chosen, decision.offer, *found.offers.new)
    product.stated_price = next((o.price for o in offers if o and o.price), None)
    if decision.evidence:
        product.evidence["price"] = decision.evidence
    if decision.price is None:
        return
    stated = [o.currency for o in (decision.offer, *found.offers.new) if o and o.currency]
    currency = read_currency(
        found.area.document, decision, decision.candidates, stated, learned_currency
    )
    if currency:
        product.currency, product.evidence["currency"] = currency
    if stated and product.currency and product.currency not in stated:
        product.conflicts.append(
            f"currency: the markup says {stated[0]}, the page {product.currency}"
        )


def _other_amounts(found: LocatedProduct) -> list[PriceCandidate]:
    """The shown amounts that say something of this offer, the nearest to its price first."""
    shown, anchor = found.decision.shown, found.area.anchor
    place = shown.place if shown else anchor.index if anchor else 0
    others = [
        c for c in found.decision.candidates if c.role not in _UNKEPT_ROLES and not c.is_hidden
    ]
    near = [c for c in others if abs(c.place - place) <= OTHER_PRICES_REACH]
    return sorted(near, key=lambda candidate: abs(candidate.place - place))


def _add_other_prices(found: LocatedProduct) -> None:
    product = found.product
    for other in _other_amounts(found):
        if other.role in _FORMER_ROLES and other.value <= (product.price or 0):
            continue
        # A net price that is all the page shows is the price too, and is marked as net here.
        if other.value != product.price or other.role == "net":
            product.other_prices.setdefault(other.role, other.value)
    for offer in found.offers.used:
        if offer.price:
            product.other_prices.setdefault("used", offer.price)
    if product.price and found.decision.offer and found.decision.offer.is_net:
        product.other_prices.setdefault("net", product.price)


def _add_regular_price(found: LocatedProduct) -> None:
    product, shown, document = found.product, found.decision.shown, found.area.document
    if product.price is None:
        return
    place = shown.place if shown else None
    choices = former_choices(product.price, place, _other_amounts(found), found.decision.offer)
    found.choices["regular_price"] = choices
    if best := choose("regular_price", choices):
        product.regular_price = best.value
        product.evidence["regular_price"] = (
            best.source.evidence(document, best.confidence)
            if isinstance(best.source, StatedOffer)
            else Evidence("page-rule", document.path(best.source.amount.element), best.confidence)
        )


def _add_variants(found: LocatedProduct) -> None:
    product, offers = found.product, found.offers
    product.variants, product.variant = offers.as_variants(), offers.selection
    top = product.other_prices.pop("highest", None)
    if product.price is None:
        return
    prices = [variant.price for variant in product.variants if variant.price]
    # Variants priced otherwise than the page, net or in another currency, give no range.
    prices = prices if product.price in prices else []
    for offer in offers.new:
        if offer.price == product.price and offer.highest_price:
            prices.append(offer.highest_price)
    if prices or top:
        prices += [product.price, top or product.price]
        product.price_min, product.price_max = min(prices), max(prices)


def _add_availability(found: LocatedProduct) -> None:
    product, offers, decision = found.product, found.offers, found.decision
    offer = offers.for_stock(decision.offer)
    place = decision.shown.place if decision.shown else None
    document = found.area.document
    choices = found.choices["availability"] = stock_choices(found.area, place, offer)
    can_buy = any("button" in choice.features for choice in choices)
    if not can_buy and (notice := regional_notice(found.area, place)):
        product.evidence["availability"] = Evidence("withheld", document.path(notice.parent), 0.0)
        return
    if offer and offer is offers.chosen and offer.availability and decision.shown is None:
        choices = [choice for choice in choices if choice.source is offer]  # the page is another's
    if (best := choose("availability", choices)) is None:
        return
    product.availability = best.value
    if isinstance(best.source, StatedOffer):
        product.evidence["availability"] = best.source.evidence(document, best.confidence)
        return
    method = "buy-button" if "button" in best.features else "page-rule"
    product.evidence["availability"] = Evidence(method, document.path(best.source), best.confidence)
    if offer and offer.availability not in (None, best.value):
        said = f"{offer.method} says {offer.availability}, the page {best.value}"
        product.conflicts.append(f"availability: {said}")


def _add_identifiers(found: LocatedProduct, roles: Roles) -> None:
    identifiers, found.choices["sku"] = read_identifiers(
        found.area, found.offers, found.product.price, roles
    )
    for name, (value, evidence) in identifiers.items():
        setattr(found.product, name, value)
        found.product.evidence[name] = evidence
