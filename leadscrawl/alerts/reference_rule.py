"""The rule about prices below the catalogue's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from leadscrawl.alerts.findings import (
    MAX_LISTED,
    Occasion,
    RuleHit,
    amount,
    offer_name,
    percent_below,
    shop_name,
    shortened,
)
from leadscrawl.config.alerts import ReferenceRule
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Offer
from leadscrawl.reports.standing import is_stale
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.query import Between, Is, Metric


@dataclass(frozen=True, slots=True)
class _Undercut:
    offer: Offer
    reference: Decimal
    percent: float


def below_reference(rule: ReferenceRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit for each product and seller, with the variants that got their prices together."""
    scope, news, catalogue = occasion.scope, occasion.news, occasion.catalogue
    where = [*scope.where(Offer), Is("run", news.run), Is("site", news.site), Is("doubt", None)]
    undercuts = []
    for offer in scan_among(scope.store, Offer, "product", catalogue.listings, where):
        reference = catalogue.reference_for(offer, offer.fetched_at)
        counts = offer.availability != "OutOfStock" and not is_stale(offer, occasion.time)
        if counts and offer.price and reference:
            undercuts.append(_Undercut(offer, reference, percent_below(reference, offer.price)))
    undercuts = [one for one in undercuts if one.percent > rule.more_than]
    priced_since = _priced_since(occasion, (one.offer.product for one in undercuts))
    together: dict[str, list[_Undercut]] = defaultdict(list)
    for one in sorted(undercuts, key=lambda o: (o.offer.url, -o.percent, o.offer.variant or "")):
        offer = one.offer
        # Announced again only when the seller has changed its price.
        since = priced_since.get(offer.key)
        together[record_id(offer.product, since, *filter(None, [offer.seller]))].append(one)
    return (_hit(subject, line) for subject, line in together.items())


def _priced_since(occasion: Occasion, products: Iterable[str]) -> dict[str, datetime]:
    """By offer, the time of its last change of price."""
    moved = [Is("change", "price_changed"), Between("time", end=occasion.during_news("time").end)]
    last = {"time": Metric("max", "time")}
    # A change of store format 1 has no key. It sorts first, and is of the product's first offer.
    return {
        row["key"] or row["product"]: row["time"]
        for batch in among("product", products)
        for row in occasion.scope.store.aggregate(Change, [batch, *moved], ["product", "key"], last)
    }


def _hit(subject: str, line: list[_Undercut]) -> RuleHit:
    offer, percent = line[0].offer, line[0].percent
    name, shop = offer.name or offer.url, shop_name(offer.site, offer.seller)
    if len(line) == 1:
        title = f"{offer_name(name, offer.variant)} is {percent:.1f}% below reference at {shop}"
    else:
        bound = "" if line[-1].percent == percent else "up to "
        title = f"{name} is {bound}{percent:.1f}% below reference in {len(line)} variants at {shop}"
    prices = dict.fromkeys(
        f"{amount(one.offer.price, offer.currency)} against {amount(one.reference, offer.currency)}"
        for one in line
    )
    return RuleHit(
        subject=subject,
        title=title,
        lines=[*shortened(list(prices), MAX_LISTED), offer.url],
        site=offer.site,
        url=offer.url,
        product=offer.product,
        details=_figures(line[0]) | {"offers": list(map(_figures, line))},
    )


def _figures(undercut: _Undercut) -> dict[str, object]:
    names = ("site", "seller", "variant", "price", "currency", "snapshot")
    return {name: getattr(undercut.offer, name) for name in names} | {
        "reference": undercut.reference,
        "percent": -round(undercut.percent, 2),
    }
