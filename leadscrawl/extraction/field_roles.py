"""Which of a wrapper's fields hold the values that were read: the price, the title, the body."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from leadscrawl.articles.dates import Notation, days_apart, find_dates
from leadscrawl.records.readings import OfferValues, Page
from leadscrawl.shops.money.numbers import stated_values
from leadscrawl.text import squash

PROBE_LETTERS = 40  # of a field, sought in the body; fewer could be there by chance
MAX_PRICE_LENGTH = 25  # a longer text that has the price's digits is a name or a sentence
_IN_PIECES = {"body", "description"}


def field_roles(pages: Iterable[tuple[Page, OfferValues | None]]) -> dict[str, str]:
    """The role of each field id that has the same one on most of the pages that show the field.

    Each page comes with its main offer, if it is a product's.
    """
    votes: dict[str, list[set[str]]] = defaultdict(list)
    for page, offer in pages:
        held: dict[str, list[set[str]]] = defaultdict(list)
        for field in page.fields or ():
            held[field["id"]].append(set(_roles(field["value"], page, offer)))
        for name, members in held.items():
            # Lists of other products and of comments have this price or this day by chance.
            roles = set().union(*members)
            votes[name].append(roles if len(members) == 1 else roles & _IN_PIECES)
    return {
        name: role
        for name, found in votes.items()
        for role in sorted(set().union(*found))
        if 2 * sum(role in roles for roles in found) > len(found)
    }


def _roles(value: str, page: Page, offer: OfferValues | None) -> Iterator[str]:
    said = squash(value)
    texts = {"name": offer.name, "sku": offer.sku, "gtin": offer.gtin} if offer else {}
    for role, text in (texts or {"title": page.title, "author": page.author}).items():
        is_byline = role == "author" and len(said) < PROBE_LETTERS
        if text and (text in value if is_byline else said == squash(text)):
            yield role
    if len(said) >= PROBE_LETTERS and said[:PROBE_LETTERS] in squash(page.text or ""):
        yield "description" if offer else "body"
    if offer and len(value) <= MAX_PRICE_LENGTH:
        prices = {"price": offer.price, "regular_price": offer.regular_price}
        yield from (role for role, price in prices.items() if price in stated_values(value))
    if page.published and len(said) < PROBE_LETTERS:
        written = (find_dates(value, Notation(page.language, first)) for first in (True, False))
        days = (date.value[:10] for dates in written for date in dates)
        # The stored moment is in UTC, and the page's own day may be the one before or after.
        if any(days_apart(day, page.published.isoformat()) <= 1 for day in days):
            yield "date"
