"""Rules about products and their prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from leadscrawl.alerts.findings import (
    MAX_LISTED,
    MAX_NAMED,
    Occasion,
    RuleHit,
    movement,
    offer_name,
    percent_below,
    shop_name,
    shortened,
)
from leadscrawl.config.alerts import ChangeRule, DiscountRule, OfferRule, PriceRule
from leadscrawl.graph.stored_ranks import site_ranks
from leadscrawl.offers.change_lines import lines
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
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
    """A hit for each line of changes of the rule's kinds."""
    changes = occasion.changes([In("change", rule.changes)] if rule.changes else [])
    return map(_of_line, lines(_watched(rule, occasion, changes)))


def price_moved(rule: PriceRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit for each line of prices that moved far enough in the rule's direction."""
    sign = -1 if rule.type == "price_drop" else 1
    moved = _watched(rule, occasion, occasion.changes([PRICE_CHANGED]))
    return map(_of_line, lines(c for c in moved if sign * (c.percent or 0) > rule.more_than))


def wide_discount(rule: DiscountRule, occasion: Occasion) -> Iterator[RuleHit]:
    """A hit for each product that enough shops have cut, in any variant and by any seller."""
    store = occasion.scope.store
    new_cuts = occasion.changes([PRICE_CHANGED, Between("percent", end=0)])
    fresh = {change.product for change in _watched(rule, occasion, new_cuts)}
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
        if -(change.percent or 0) > rule.more_than and _watched(rule, occasion, [change]):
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
    where = scope.changed(keywords=()).listed()
    rows = scope.store.aggregate(ListedProduct, where, ["site"], {"products": Metric("count")})
    sizes = {row["site"]: row["products"] for row in rows}
    ranks = site_ranks(scope.store)
    return sorted(sizes, key=lambda site: (-ranks.get(site, -1), -sizes[site], site))[:top]


def figures(change: Change) -> dict[str, object]:
    """The change, for an alert's details."""
    names = "change time site url name variant seller old_price price currency percent snapshot"
    return {name: getattr(change, name) for name in names.split()}


def _watched(rule: OfferRule, occasion: Occasion, changes: list[Change]) -> list[Change]:
    """For a rule that is limited to the catalogue, only those of its products and sizes."""
    if not (rule.catalogue and changes):
        return changes
    catalogue = occasion.catalogue
    return [
        change
        for change in changes
        if (
            catalogue.row_of(change.product, change.variant)
            if change.key
            else change.product in catalogue.listings
        )
    ]


def _net(changes: Iterable[Change]) -> Iterable[Change]:
    """One for each offer, so that two small cuts add up and a cut taken back does not count."""
    net: dict[str, Change] = {}
    for change in sorted(changes, key=lambda change: change.time):
        key = change.key or change.product
        first = net.get(key, change)
        old = first.old_price if first.currency == change.currency else change.old_price
        if old and change.price:
            net[key] = replace(change, old_price=old, percent=-percent_below(old, change.price))
    return net.values()


def _of_line(line: list[Change]) -> RuleHit:
    first = line[0]
    name = first.name or first.url
    if len(line) == 1:
        title, listed = f"{offer_name(name, first.variant)} {_happened(first)}", []
    elif len({_happened(change) for change in line}) == 1:
        title = f"{name} {_happened(first)} in {len(line)} variants"
        listed = [", ".join(shortened([change.variant or "?" for change in line], MAX_NAMED))]
    else:
        way = "was cut" if (first.percent or 0) < 0 else "rose"
        title = f"{name} {way} by up to {abs(first.percent or 0):.1f}% in {len(line)} variants"
        listed = shortened([_offer_moved(change) for change in line], MAX_LISTED)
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
