"""Rules about products and their prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from leadscrawl.alerts.findings import Occasion, RuleHit, amount, movement, offer_name, shop_name
from leadscrawl.config.alerts import ChangeRule, DiscountRule, PriceRule, ReferenceRule
from leadscrawl.errors import InputError
from leadscrawl.graph.stored_ranks import site_ranks
from leadscrawl.matching.catalogue import open_catalogue
from leadscrawl.offers.change_lines import lines
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.query import Between, In, Is, Metric

PRICE_CHANGED = Is("change", "price_changed")
# Of a line's variants in a message. An alert's details have them all.
MAX_NAMED, MAX_LISTED = 12, 5
_VERBS = {
    "appeared": "appeared",
    "disappeared": "disappeared",
    "reappeared": "reappeared",
    "sold_out": "sold out",
    "restocked": "is back in stock",
}


def changed(rule: ChangeRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit for each line of changes of the rule's kinds."""
    changes = occasion.changes([In("change", rule.changes)] if rule.changes else [])
    return map(_of_line, lines(changes))


def price_moved(rule: PriceRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit for each line of prices that moved far enough in the rule's direction."""
    sign = -1 if rule.type == "price_drop" else 1
    moved = occasion.changes([PRICE_CHANGED])
    return map(_of_line, lines(c for c in moved if sign * (c.percent or 0) > rule.more_than))


def below_reference(rule: ReferenceRule, occasion: Occasion) -> Iterator[RuleHit]:
    scope, store = occasion.scope, occasion.scope.store
    catalogue = open_catalogue(store, scope.config)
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
        reference = catalogue.reference_for(offer)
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
    """A hit for each product that enough shops have cut, in any variant and by any seller."""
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
    net = _net(scan_among(store, Change, "product", match_of, recent))
    for change in sorted(net, key=lambda change: -(change.percent or 0)):  # the steepest stays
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
                lines=[f"{_offer_moved(change)}: {change.url}" for change in ordered],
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
    """The change, for an alert's details."""
    names = "change time site url name variant seller old_price price currency percent snapshot"
    return {name: getattr(change, name) for name in names.split()}


def _net(changes: Iterable[Change]) -> Iterable[Change]:
    """One for each offer, so that two small cuts add up and a cut taken back does not count."""
    net: dict[str, Change] = {}
    for change in sorted(changes, key=lambda change: change.time):
        key = change.key or change.product
        first = net.get(key, change)
        old = first.old_price if first.currency == change.currency else change.old_price
        if old and change.price:
            net[key] = replace(change, old_price=old, percent=-_cut(old, change.price))
    return net.values()


def _cut(old: Decimal, new: Decimal) -> float:
    return round(float((old - new) / old * 100), 4)


def _of_line(line: list[Change]) -> RuleHit:
    first = line[0]
    name = first.name or first.url
    if len(line) == 1:
        title, listed = f"{offer_name(name, first.variant)} {_happened(first)}", []
    elif len({_happened(change) for change in line}) == 1:
        title = f"{name} {_happened(first)} in {len(line)} variants"
        listed = [", ".join(_shortened([change.variant or "?" for change in line], MAX_NAMED))]
    else:
        way = "was cut" if (first.percent or 0) < 0 else "rose"
        title = f"{name} {way} by up to {abs(first.percent or 0):.1f}% in {len(line)} variants"
        listed = _shortened([_offer_moved(change) for change in line], MAX_LISTED)
    return RuleHit(
        subject=first.id,
        title=f"{title} at {shop_name(first.site, first.seller)}",
        lines=[*listed, first.url],
        site=first.site,
        url=first.url,
        product=first.product,
        details=figures(first) | {"offers": [figures(change) for change in line]},
    )


def _happened(change: Change) -> str:
    if change.change == "price_changed":
        return "went " + movement(change.old_price, change.price, change.currency)
    return _VERBS[change.change]


def _offer_moved(change: Change) -> str:
    went = movement(change.old_price, change.price, change.currency)
    return " ".join(filter(None, (change.seller, change.variant, went)))


def _shortened(texts: list[str], most: int) -> list[str]:
    return (
        texts if len(texts) <= most else [*texts[: most - 1], f"and {len(texts) - most + 1} more"]
    )
