"""Tell a sale on everything from a conversion of everything: another currency, tax or unit."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

# The standard and common reduced rates of sales tax in the world's larger markets, in percent.
TAX_RATES = (
    5,
    5.5,
    6,
    7,
    8,
    8.1,
    9,
    10,
    12,
    13,
    15,
    16,
    17,
    18,
    19,
    20,
    21,
    22,
    23,
    24,
    25,
    25.5,
    27,
)
SPREAD = 0.02  # among converted prices, from their rounding to .95 or to a whole unit
NEGLIGIBLE = 0.02  # prices that follow an exchange rate really move by this much overnight
ROUNDED_SALE = 0.006  # how far the rounding of its prices takes a sale from its round percentage
MIN_DISTINCT_PRICES = 3  # one price moving to one other shows no factor
OUT_OF_SCALE = 5.0  # no shop asks five times, or a fifth of, yesterday's price for everything
OTHER_DOLLAR = 1.3  # currencies that share a mark are further apart, and shop-wide rises are less
USUAL_ENDINGS = (0, 0.49, 0.5, 0.9, 0.95, 0.99, 1)
MIN_ENDINGS = 6  # fewer prices may end so by chance, under one of the many rates
_EXACT_SHARE = 0.8
_CENT = 0.011

Move = tuple[float, float]  # the old price and the new


@dataclass(frozen=True, slots=True)
class CommonFactor:
    factor: float
    moves: Sequence[Move]

    @property
    def is_price_change(self) -> bool:
        """Whether it is what shops do on purpose: a round percentage, or a fixed amount."""
        percent = round((self.factor - 1) * 100)
        sales = (*(1 - step / 20 for step in range(1, 17)), 2 / 3, 1 / 3)
        rises = (1.05, 1.1, 1.15)
        is_exact = -80 <= percent < 16 and self._is_exactly(1 + percent / 100)
        is_near = any(map(self._is_rounded_from, (*sales, *rises)))
        return (
            (abs(self.factor - 1) < NEGLIGIBLE and not self._takes_off_tax)
            or len({round(new - old, 2) for old, new in self.moves}) == 1
            or len({old for old, _ in self.moves}) < MIN_DISTINCT_PRICES
            or is_exact
            or (is_near and not self._takes_off_tax)
        )

    @property
    def is_other_scale(self) -> bool:
        """Whether these are hardly prices that a shopper pays: without tax, or in cents."""
        return is_out_of_scale(self.factor) or self._takes_off_tax

    @property
    def is_exchange_rate(self) -> bool:
        """Whether it is a large one that left cents which a shop would not choose."""
        is_far = not 1 / OTHER_DOLLAR < self.factor < OTHER_DOLLAR
        return is_far and self._share_ending_usually(1) < 1 / 2

    @property
    def _takes_off_tax(self) -> bool:
        factors = [1 + rate / 100 for rate in TAX_RATES]
        if any(self._is_exactly(1 / factor) for factor in factors):
            return True
        # A sale may begin or end on the same day. Then only the cents show what was taken off.
        is_odd = len(self.moves) >= MIN_ENDINGS and self._share_ending_usually(1) < 1 / 2
        return is_odd and any(self._share_ending_usually(f) >= _EXACT_SHARE for f in factors)

    def _share_ending_usually(self, factor: float) -> float:
        cents = (new * factor % 1 for _, new in self.moves)
        usual = sum(any(abs(c - ending) < _CENT for ending in USUAL_ENDINGS) for c in cents)
        return usual / len(self.moves)

    def _is_rounded_from(self, factor: float) -> bool:
        """Shops round a sale's prices to their usual ending, which moves a cheap one far."""
        (_, alike), *_ = Counter(round(new % 1, 2) for _, new in self.moves).most_common()
        within_a_unit = sum(abs(old * factor - new) <= 1 for old, new in self.moves)
        is_rounded = min(alike, within_a_unit) >= _EXACT_SHARE * len(self.moves)
        return is_rounded or abs(self.factor - factor) <= ROUNDED_SALE

    def _is_exactly(self, factor: float) -> bool:
        exact = sum(abs(old * factor - new) <= _rounding(new) for old, new in self.moves)
        return exact >= _EXACT_SHARE * len(self.moves) and abs(self.factor / factor - 1) < 0.002


def common_factor(moves: Sequence[Move]) -> CommonFactor | None:
    """The factor by which the most prices moved, with those moves."""
    ordered = sorted(moves, key=lambda move: move[1] / move[0])
    ratios = [new / old for old, new in ordered]
    spans = [(at, bisect_right(ratios, ratio * (1 + SPREAD))) for at, ratio in enumerate(ratios)]
    if not spans:
        return None
    start, end = max(spans, key=lambda span: span[1] - span[0])
    return CommonFactor(median(ratios[start:end]), ordered[start:end])


def is_out_of_scale(ratio: float) -> bool:
    return not 1 / OUT_OF_SCALE <= ratio <= OUT_OF_SCALE


def is_tax(move: Move) -> bool:
    """Whether the two prices are one price with and without a usual rate of tax."""
    net, gross = sorted(move)
    return any(abs(net * (1 + rate / 100) - gross) <= 1.3 * _rounding(net) for rate in TAX_RATES)


def _rounding(price: float) -> float:
    """How far a computed price may be from the shown one. Some currencies have no cents."""
    return 0.51 if price.is_integer() and price >= 500 else _CENT
