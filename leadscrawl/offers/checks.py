"""The checks between reading and believing. Each is a pure function of one run's evidence."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from leadscrawl.offers.evidence import MOST, Comparison, Doubt, RunEvidence, is_large
from leadscrawl.offers.factors import (
    MIN_DISTINCT_PRICES,
    CommonFactor,
    Move,
    common_factor,
    is_out_of_scale,
    is_tax,
)

# Two looks are two confirmations only if they are this far apart: a deployment takes less.
SECOND_LOOK = timedelta(hours=4)
# The durations fall short of whole days, since a daily crawl is not punctual.
LONG_WEEKEND = timedelta(days=2, hours=20)
WEEK = timedelta(days=6, hours=20)
MIN_FLOOD = 20  # new products that outnumber the known ones: a wider crawl, or new addresses
_CLOCK_SLACK = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    reason: str  # completes "12 products …"
    find: Callable[[RunEvidence], Iterable[Doubt]]
    # How long the shop must repeat a claim until it is believed. None: repeating proves nothing.
    confirmed_after: timedelta | None
    is_change: bool = True  # False: once confirmed, it is a new basis and no event
    collapses: bool = True  # a crawl in which it is widespread has failed


def other_country(evidence: RunEvidence) -> Iterator[Doubt]:
    """Products of a market that the site never showed, in place of the known ones."""
    foreign = [
        each
        for each in (evidence.differing.each() if evidence.markets else ())
        if not each.known.price and each.seen.country not in (None, *evidence.markets)
    ]
    if not evidence.seen_again or any(each.product in evidence.redirected for each in foreign):
        for each in foreign:
            yield each.doubt(each.seen.country, "price", "availability")
            yield Doubt(each.product, each.product, "", ("arrival",))


def repriced_elsewhere(evidence: RunEvidence) -> Iterator[Doubt]:
    """Many products redirect to pages with other prices: a storefront that names no country."""
    moved = [each for each in evidence.moved_prices() if each.product in evidence.relocated]
    if _is_widespread(moved, evidence):
        for each in (*moved, *evidence.first_prices()):
            yield each.doubt(each.seen.price, "price", "availability")
        for each in evidence.first_prices():
            yield Doubt(each.product, each.product, "", ("arrival",))


def other_currency(evidence: RunEvidence) -> Iterator[Doubt]:
    """Another country's storefront has its own stock and products too."""
    flipped = [each for each in evidence.differing.each() if each.currency_differs]
    yield from (each.doubt(each.seen.currency, "price", "availability") for each in flipped)
    if _is_widespread(flipped, evidence):
        shown = {each.seen.currency for each in flipped}
        for each in evidence.first_prices():
            if each.seen.currency in shown:
                yield each.doubt(each.seen.currency, "price", "availability")
                yield Doubt(each.product, each.product, "", ("arrival",))


def other_tax_wording(evidence: RunEvidence) -> Iterator[Doubt]:
    """A price that moves by a rate of tax, as its page begins or ceases to include the tax."""
    reworded = [c for c in evidence.differing.each() if c.ratio and c.seen.tax != c.known.tax]
    retaxed = [each for each in reworded if _follows_wording(each) and is_tax(_move(each))]
    is_all = _is_widespread(retaxed, evidence)
    doubted = [*reworded, *evidence.first_prices()] if is_all else retaxed
    return (each.doubt(each.seen.tax) for each in doubted)


def older_copy(evidence: RunEvidence) -> Iterator[Doubt]:
    for each in evidence.differing.each():
        if (each.ratio or each.stock_differs) and is_older_copy(each):
            yield each.doubt((each.seen.price, each.seen.availability), "price", "availability")


def wrong_source(evidence: RunEvidence) -> Iterator[Doubt]:
    """A price that only the markup states, where the markup has contradicted the visible page."""
    for each in evidence.differing.each():
        is_wrong = evidence.trust.markup_is_wrong or each.known.markup_is_wrong
        if is_wrong and each.seen.only_stated and each.seen.price != each.known.price:
            yield each.doubt("markup")


def unconfirmed(evidence: RunEvidence) -> Iterator[Doubt]:
    """A change that only a tile or a platform's answer shows, of a product that has a page."""
    for each in evidence.differing.each():
        source = each.seen.source
        if source != "page" and each.seen.has_page and not evidence.trust.stands_alone(source):
            if each.ratio:
                yield each.doubt(each.seen.price)
            if each.stock_differs:
                yield each.doubt(each.seen.availability, "availability")


def placeholder(evidence: RunEvidence) -> Iterator[Doubt]:
    """Many products that had different prices now show one and the same."""
    moved = list(evidence.moved_prices())
    for price, _ in Counter(each.seen.price for each in moved).most_common(1):
        alike = [each for each in moved if each.seen.price == price]
        were_different = len({each.known.price for each in alike}) >= MIN_DISTINCT_PRICES
        if were_different and _is_widespread(alike, evidence):
            alike += [each for each in evidence.first_prices() if each.seen.price == price]
            yield from (each.doubt(price, "price", "availability") for each in alike)


def other_scale(evidence: RunEvidence) -> Iterator[Doubt]:
    """Many prices lose a rate of tax, or gain or lose their decimal point."""
    if (common := _conversion(evidence)) and common.is_other_scale:
        for each in (*evidence.moved_prices(), *evidence.first_prices()):
            yield each.doubt(f"{common.factor:.2g}")


def exchange_rate(evidence: RunEvidence) -> Iterator[Doubt]:
    """Many prices are converted, but keep their mark: one country's dollars for another's."""
    if (common := _conversion(evidence)) and common.is_exchange_rate:
        yield from odd_factor(evidence)


def odd_factor(evidence: RunEvidence) -> Iterator[Doubt]:
    """Many prices move by one factor that no sale has. The others may hide a real change in it."""
    if _conversion(evidence):
        for each in (*evidence.moved_prices(), *evidence.first_prices()):
            yield each.doubt(each.seen.price)


def decimal_slip(evidence: RunEvidence) -> Iterator[Doubt]:
    """The same digits, with the decimal point elsewhere. One of the two prices was a mistake."""
    for each in evidence.moved_prices():
        low, high = sorted((each.known.price or 0, each.seen.price or 0))
        if high in (low * 100, low * 1000):
            yield each.doubt(each.seen.price)


def price_jump(evidence: RunEvidence) -> Iterator[Doubt]:
    """One price moves further than any but the last day of a clearance takes it."""
    for each in evidence.moved_prices():
        if is_out_of_scale(each.ratio or 1):
            yield each.doubt(each.seen.price)


def sold_out(evidence: RunEvidence) -> Iterator[Doubt]:
    """Most of what was in stock a week ago is not, whether it went at once or by degrees."""
    newly = [
        each
        for each in evidence.differing.each()
        if each.stock_differs and each.seen.availability == "OutOfStock"
    ]
    lost, left = len(newly) + evidence.offers_lately_sold_out, evidence.offers_in_stock - len(newly)
    # A few products with many sizes are no shop-wide event.
    is_spread = is_large(len({c.product for c in newly}) + evidence.offers_lately_sold_out, left, 0)
    if is_spread and is_large(lost, left, MOST):
        yield from (each.doubt("OutOfStock", "availability") for each in newly)


def vanished(evidence: RunEvidence) -> Iterator[Doubt]:
    """Much of the shop is gone at once, or most of it within a week."""
    news = sum(evidence.missing.values())
    missing = evidence.still_missing + len(evidence.missing)
    left = evidence.listed - missing
    if (
        is_large(news, evidence.seen_again)
        or is_large(missing, left)
        or is_large(missing + evidence.lately_gone, left, MOST)
    ):
        yield from (Doubt(product, product, "gone", ("absence",)) for product in evidence.missing)


def flood(evidence: RunEvidence) -> Iterator[Doubt]:
    if len(evidence.arrivals) >= MIN_FLOOD and len(evidence.arrivals) > evidence.listed:
        yield from (Doubt(product, product, "", ("arrival",)) for product in evidence.arrivals)


def clock_jump(evidence: RunEvidence) -> Iterator[Doubt]:
    """The run's time contradicts the order of the crawls. Its values count, at a corrected time."""
    if abs(evidence.placed.shift) > SECOND_LOOK:
        yield Doubt("", "", "", ())


# Of several checks that doubt one value, the first holds it.
CHECKS = (
    Check("other_country", "are of another country's section", other_country, WEEK),
    Check("currency", "changed currency", other_currency, WEEK),
    Check("tax", "changed their tax wording and price", other_tax_wording, WEEK, is_change=False),
    Check("redirect", "led to pages with other prices", repriced_elsewhere, LONG_WEEKEND),
    Check("older_copy", "came from a cache's older copy", older_copy, LONG_WEEKEND),
    Check("markup", "have a price only in markup that is often wrong", wrong_source, None),
    Check("placeholder", "suddenly show one price", placeholder, LONG_WEEKEND),
    Check("scale", "lost their tax or decimal point", other_scale, WEEK, is_change=False),
    Check("unconfirmed", "changed in a list only", unconfirmed, None, collapses=False),
    Check("converted", "moved as by an exchange rate", exchange_rate, LONG_WEEKEND),
    Check("factor", "moved by one odd factor", odd_factor, SECOND_LOOK),
    Check("decimal", "moved their decimal point", decimal_slip, LONG_WEEKEND, is_change=False),
    Check("jump", "moved more than fivefold", price_jump, SECOND_LOOK),
    Check("sold_out", "sold out within a few days", sold_out, LONG_WEEKEND),
    Check("vanished", "vanished at once", vanished, WEEK),
    Check("flood", "are new at once", flood, WEEK, collapses=False),
    Check("clock", "", clock_jump, None, collapses=False),
)
BY_NAME = {check.name: check for check in CHECKS}


def is_older_copy(comparison: Comparison) -> bool:
    """Whether the answer was made before the one that the known values came from."""
    seen, known = comparison.seen, comparison.known
    by_server = ((seen.modified_at, known.modified_at), (seen.served_at, known.served_at))
    if any(new and old and new < old - _CLOCK_SLACK for new, old in by_server):
        return True
    if not (seen.age and known.made_at):
        return False
    age, since_known = timedelta(seconds=seen.age), seen.fetched_at - known.made_at
    # Caches in a row understate an age, so half of it will do where the last price is back.
    is_back = [seen.price] == known.earlier_prices[-1:]
    return age > since_known + _CLOCK_SLACK or (is_back and age > max(since_known / 2, SECOND_LOOK))


def _conversion(evidence: RunEvidence) -> CommonFactor | None:
    """The factor of a widespread move of prices that is no sale."""
    one_each = {each.product: _move(each) for each in evidence.moved_prices()}
    common = common_factor(list(one_each.values()))
    if common and is_large(len(common.moves), evidence.priced_again - len(common.moves)):
        return None if common.is_price_change else common
    return None


def _is_widespread(affected: Iterable[Comparison], evidence: RunEvidence) -> bool:
    products = len({each.product for each in affected})
    return is_large(products, evidence.priced_again - products)


def _follows_wording(comparison: Comparison) -> bool:
    old, new = comparison.known.tax, comparison.seen.tax
    is_lower = (comparison.ratio or 1) < 1
    return new == "excluded" if is_lower else old == "excluded"


def _move(comparison: Comparison) -> Move:
    return float(comparison.known.price or 0), float(comparison.seen.price or 0)
