"""Rules about products and their prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from leadscrawl.alerts.findings import Occasion, RuleHit, amount, movement
from leadscrawl.config.alerts import ChangeRule, DiscountRule, PriceRule, ReferenceRule
from leadscrawl.errors import InputError
from leadscrawl.graph.stored_ranks import site_ranks
from leadscrawl.matching.catalogue import load_catalogue
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.query import Between, In, Is, Metric

PRICE_CHANGED = Is("change", "price_changed")
_VERBS = {
    "appeared": "appeared",
    "disappeared": "disappeared",
    "reappeared": "reappeared",
    "sold_out": "sold out",
    "restocked": "is back in stock",
}


def changed(rule: ChangeRule, occasion: Occasion) -> Iterator[RuleHit]:
    return map(_of_change, occasion.changes([In("change", rule.changes)] if rule.changes else []))


def price_moved(rule: PriceRule, occasion: Occasion) -> Iterator[RuleHit]:
    sign = -1 if rule.type == "price_drop" else 1
    for change in occasion.changes([PRICE_CHANGED]):
        if sign * (change.percent or 0) > rule.more_than:
            yield _of_change(change)


def below_reference(rule: ReferenceRule, occasion: Occasion) -> Iterator[RuleHit]:
    scope, store = occasion.scope, occasion.scope.store
    catalogue = load_catalogue(scope.config.compare)
    if catalogue is None:
        raise InputError("Reference prices are missing. Set 'catalogue' under [compare].")
    where = [*scope.where(Offer), Is("run", occasion.news.run), Is("site", occasion.news.site)]
    offers = {o.product: o for o in store.scan(Offer, where) if o.availability != "OutOfStock"}
    priced_since = {
        row["product"]: row["time"]
        for batch in among("product", offers)
        for row in store.aggregate(
            Change,
            [batch, PRICE_CHANGED, Between("time", end=occasion.during_news("time").end)],
            ["product"],
            {"time": Metric("max", "time")},
        )
    }
    for listed in sorted(scan_among(store, ListedProduct, "id", offers), key=lambda one: one.url):
        offer = offers[listed.id]
        price, currency = offer.price, offer.currency
        reference = catalogue.reference_price(replace(listed, price=price, currency=currency))
        if price and reference and (below := _cut(reference, price)) > rule.more_than:
            yield RuleHit(
                # Announced again only when the shop has changed its price.
                subject=record_id(listed.id, priced_since.get(listed.id)),
                title=f"{listed.name or offer.url} is {below:.1f}% below reference "
                f"at {listed.site}",
                lines=[
                    f"{amount(price, currency)} against {amount(reference, currency)}",
                    offer.url,
                ],
                site=listed.site,
                url=offer.url,
                product=listed.id,
                details={
                    "price": price,
                    "reference": reference,
                    "currency": currency,
                    "snapshot": offer.snapshot,
                },
            )


def wide_discount(rule: DiscountRule, occasion: Occasion) -> Iterator[RuleHit]:
    store = occasion.scope.store
    fresh = {c.product for c in occasion.changes([PRICE_CHANGED, Between("percent", end=0)])}
    shops = top_shops(occasion.scope, rule.top) if fresh else []
    if occasion.news.site not in shops:
        return
    matches = {listed.match or "" for listed in scan_among(store, ListedProduct, "id", fresh)}
    fellows = scan_among(store, ListedProduct, "match", matches, [In("site", shops)])
    match_of = {listed.id: listed.match or listed.id for listed in fellows}
    recent = [PRICE_CHANGED, occasion.last(rule.within)]
    cuts: dict[str, dict[str, Change]] = defaultdict(dict)
    for change in _net(scan_among(store, Change, "product", match_of, recent)):
        if -(change.percent or 0) > rule.more_than:
            cuts[match_of[change.product]][change.site] = change
    for match, by_shop in sorted(cuts.items()):
        if len(by_shop) >= rule.shops and (own := by_shop.get(occasion.news.site)):
            ordered = [by_shop[shop] for shop in shops if shop in by_shop]
            yield RuleHit(
                subject=match,
                quiet=rule.within,
                title=f"{own.name or own.url} was cut by more than {rule.more_than:g}% "
                f"in {len(ordered)} of {len(shops)} shops",
                lines=[f"{movement(c.old_price, c.price, c.currency)}: {c.url}" for c in ordered],
                sites=[change.site for change in ordered],
                product=own.product,
                details={"match": match, "changes": [figures(change) for change in ordered]},
            )


def top_shops(scope: Scope, top: int | None) -> list[str]:
    """By the newest PageRank. Shops without one follow, the one with most products first."""
    where = [*scope.changed(keywords=()).where(ListedProduct), Is("gone", False)]
    rows = scope.store.aggregate(ListedProduct, where, ["site"], {"products": Metric("count")})
    sizes = {row["site"]: row["products"] for row in rows}
    ranks = site_ranks(scope.store)
    return sorted(sizes, key=lambda site: (-ranks.get(site, -1), -sizes[site], site))[:top]


def figures(change: Change) -> dict[str, object]:
    names = "change time site url name old_price price currency percent snapshot"
    return {name: getattr(change, name) for name in names.split()}


def _net(changes: Iterable[Change]) -> Iterable[Change]:
    """One for each product, so that two small cuts add up and a cut taken back does not count."""
    net: dict[str, Change] = {}
    for change in sorted(changes, key=lambda change: change.time):
        first = net.get(change.product, change)
        old = first.old_price if first.currency == change.currency else change.old_price
        if old and change.price:
            net[change.product] = replace(change, old_price=old, percent=-_cut(old, change.price))
    return net.values()


def _cut(old: Decimal, new: Decimal) -> float:
    return round(float((old - new) / old * 100), 4)


def _of_change(change: Change) -> RuleHit:
    if change.change == "price_changed":
        what = "went " + movement(change.old_price, change.price, change.currency)
    else:
        what = _VERBS[change.change]
    return RuleHit(
        subject=change.id,
        title=f"{change.name or change.url} {what} at {change.site}",
        lines=[change.url],
        site=change.site,
        url=change.url,
        product=change.product,
        details=figures(change),
    )
