"""Whether a price includes tax, as the page words it."""

import re
from functools import lru_cache

from leadscrawl import lexicons
from leadscrawl.shops.area import Area
from leadscrawl.shops.price.roles import PriceCandidate
from leadscrawl.shops.product import Tax
from leadscrawl.text import fold

NOTE_REACH = 4  # text nodes after the price
FOOTER_TEXTS = 150
MAX_NOTE_LENGTH = 250

_WEIGHT = re.compile(r"weight|\bwt\b|gewicht|poids|peso|\d ?(?:k?g|ml|oz)\b|\.net\b")  # is net too


def read_tax(area: Area, shown: PriceCandidate | None, others: list[PriceCandidate]) -> Tax | None:
    """By the words at the price, or else by a note on all prices. None where notes disagree."""
    texts = area.document.texts
    if shown and (shown.role == "net" or shown.is_gross):
        return "excluded" if shown.role == "net" else "included"
    if shown and any(other.role == "net" and other.value < shown.value for other in others):
        return "included"
    near = texts[shown.place : shown.amount.texts[-1].index + NOTE_REACH] if shown else []
    taken = {text for other in others if other is not shown for text in other.amount.texts}
    said = {_tax_in(t.value, False) for t in near if t not in taken and area.is_own(t)} - {None}
    around = texts[max(shown.place - NOTE_REACH, 0) : shown.place + 30] if shown else []
    notes = (text for text in (*around, *texts[-FOOTER_TEXTS:]) if not text.hidden)
    said = said or {_tax_in(text.value, True) for text in notes if text not in taken} - {None}
    return said.pop() if len(said) == 1 else None


@lru_cache(maxsize=8192)
def _tax_in(text: str, must_name_prices: bool) -> Tax | None:
    if len(text) > MAX_NOTE_LENGTH:
        return None
    said = fold(text)
    # The words for "without tax" often hold those for "with tax".
    net = lexicons.pattern("price.net").search(said)
    gross = lexicons.pattern("price.gross").search(lexicons.pattern("price.net").sub("|", said))
    if bool(net) == bool(gross) or _WEIGHT.search(said):
        return None
    is_about_prices = any(lexicons.mentions(key, said) for key in ("offer.prices", "price.word"))
    if must_name_prices and not (is_about_prices or said.startswith("*")):
        return None
    return "included" if gross else "excluded"
