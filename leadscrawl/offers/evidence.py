"""What the checks are shown of one run, and what they answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal

from leadscrawl.offers.sources import Trust
from leadscrawl.offers.timeline import PlacedRun
from leadscrawl.offers.tracking import Aspect, Memory
from leadscrawl.records.base import plain
from leadscrawl.records.readings import EarlierReading, Observation
from leadscrawl.store.spilling import Spilling

LARGE_SHARE = 0.3  # more than a shop drops in a day, even at the end of a season
MOST = 0.5
MIN_LARGE = 5  # fewer products are no mass event, unless they are all that there is
MIN_ALL = 3
RECENT = timedelta(days=7)  # the span within which a shop can be emptied by degrees


@dataclass(frozen=True, slots=True)
class Comparison:
    """One observation beside what was believed of its offer."""

    product: str
    seen: Observation
    known: Memory

    @property
    def ratio(self) -> float | None:
        """Of the new price to the known one, if there are both and they differ."""
        old, new = self.known.price, self.seen.price
        return float(new / old) if old and new and old != new else None

    @property
    def stock_differs(self) -> bool:
        old, new = self.known.availability, self.seen.availability
        return bool(old and new and old != new)

    @property
    def currency_differs(self) -> bool:
        old, new = self.known.currency, self.seen.currency
        return bool(old and new and old != new)

    @property
    def is_explained(self) -> bool:
        """The page names the known price as its former one, or an earlier price is back."""
        is_sale = (
            self.seen.regular_price is not None and self.seen.regular_price == self.known.price
        )
        return is_sale or self.seen.price in self.known.earlier_prices

    def doubt(self, claim: object, *aspects: Aspect) -> "Doubt":
        return Doubt(self.seen.id, self.product, str(claim), aspects or ("price",))


@dataclass(frozen=True, slots=True)
class Doubt:
    subject: str  # an observation's id or, for its absence or arrival, a product's
    product: str
    claim: str  # what would have to be believed; a later run that repeats it confirms it
    aspects: tuple[Aspect, ...]


@dataclass(slots=True)
class RunEvidence:
    """One run against the site's past. Counts are of products, unless they say otherwise."""

    placed: PlacedRun
    trust: Trust
    # The observations that are not simply what was known.
    differing: Spilling[Comparison] = field(default_factory=Spilling)
    listed: int = 0  # before this run
    seen_again: int = 0
    priced_again: int = 0
    offers_in_stock: int = 0  # that were seen in this run, and in stock before it
    offers_lately_sold_out: int = 0
    missing: dict[str, bool] = field(default_factory=dict)  # found gone; and whether that is news
    still_missing: int = 0  # found gone earlier, and not yet told
    lately_gone: int = 0
    arrivals: set[str] = field(default_factory=set)
    markets: set[str | None] = field(default_factory=set)  # the countries of believed products
    redirected: set[str] = field(default_factory=set)  # products that a known one's address led to
    relocated: set[str] = field(default_factory=set)  # products whose own address redirected

    def moved_prices(self) -> Iterator[Comparison]:
        """Those whose price differs, in the same currency, with nothing to explain it."""
        for each in self.differing.each():
            if each.ratio and not (each.currency_differs or each.is_explained):
                yield each

    def first_prices(self) -> Iterator[Comparison]:
        """Those of offers that had none. On an odd day they are as doubtful as the others."""
        return (each for each in self.differing.each() if each.seen.price and not each.known.price)


def is_large(affected: int, others: int, share: float = LARGE_SHARE) -> bool:
    """Whether so many products are affected that one cause is likelier than many."""
    enough = MIN_LARGE if others > 0 else MIN_ALL
    return affected >= enough and affected >= share * (affected + max(others, 0))


def as_known_was_read(seen: Observation, known: Memory) -> Observation:
    """The observation with the values that the reader of the known ones would have given it.

    A change in how we read is then no change in the shop, and a change in the shop still shows.
    """
    misread = seen.misread or {}
    if known.price and misread.get("price") == plain(known.price):
        seen = replace(seen, price=known.price)
    for name in ("currency", "availability"):
        if name in misread and misread[name] == getattr(known, name):
            seen = replace(seen, **{name: misread[name]})
    if (seen.setup, seen.model) == (known.setup, known.model) or known.price is None:
        return seen
    earlier = [EarlierReading(*reading) for reading in seen.earlier or ()]
    same_setup = [reading for reading in earlier if reading.setup == known.setup]
    if seen.setup != known.setup:
        # The known values would have been read again too, had their page not been pruned.
        if not same_setup:
            return replace(seen, price=known.price, currency=known.currency, tax=known.tax)
        return _with_values(seen, same_setup[-1])
    for reading in same_setup:
        is_unchanged = reading.price is not None and Decimal(reading.price) == known.price
        if reading.model == known.model and (reading.outdone or is_unchanged):
            return _with_values(seen, reading)
    return seen


def _with_values(seen: Observation, reading: EarlierReading) -> Observation:
    price = None if reading.price is None else Decimal(reading.price)
    return replace(
        seen, price=price, currency=reading.currency, availability=reading.availability, tax=None
    )
