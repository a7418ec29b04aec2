"""What happens on the demo web, and on which day. Day 0 is the first crawl."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

DAYS = 8

Act = Literal[
    "price", "sold_out", "restocked", "listed", "delisted", "moved",  # to one product
    "redesign", "bot_wall", "outage", "cut_short", "net_prices", "not_crawled",  # to a whole shop
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the script. A seller joins a product with its first price."""

    day: int
    shop: str
    act: Act
    good: str = ""
    price: Decimal | None = None
    size: str | None = None  # None for all
    seller: str | None = None  # None for the shop itself


SCRIPT = (
    Event(1, "tarnside", "price", "oskarn-drift", Decimal("124.00")),
    Event(1, "gipfelkorb", "sold_out", "velmora-squall"),
    Event(1, "almfreund", "net_prices"),
    Event(2, "lauflager", "price", "velmora-squall", Decimal("205.00"), seller="Kraxelkiste"),
    Event(2, "gipfelkorb", "bot_wall"),
    Event(2, "tarnside", "delisted", "brumby-peak-wick"),
    Event(2, "pasfleuri", "price", "velmora-ridge-3", Decimal("149.90")),
    Event(3, "almfreund", "outage"),
    Event(3, "gipfelkorb", "restocked", "velmora-squall"),
    Event(3, "tarnside", "listed", "velmora-ridge-winter"),
    Event(4, "tarnside", "redesign"),
    Event(4, "tarnside", "price", "velmora-tern-18", Decimal("57.50")),
    Event(4, "lauflager", "cut_short"),
    Event(4, "almfreund", "sold_out", "velmora-ridge-3", size="44"),
    Event(5, "lauflager", "price", "velmora-squall", Decimal("169.00"), seller="Kraxelkiste"),
    Event(5, "almfreund", "moved", "oskarn-moraine"),
    Event(5, "lauflager", "price", "oskarn-haul-45", Decimal("199.00")),
    Event(6, "gipfelkorb", "price", "velmora-ridge-2", Decimal("99.90")),
    Event(6, "almfreund", "price", "velmora-ridge-2", Decimal("104.00")),
    Event(6, "lauflager", "price", "velmora-ridge-2", Decimal("97.50")),
    Event(7, "tarnside", "listed", "brumby-peak-wick"),
    # This shop needs a browser, and takes longer than all the others together.
    *(Event(day, "pasfleuri", "not_crawled") for day in (1, 3, 5, 6)),
)


def history(shop: str, day: int, good: str = "") -> list[Event]:
    """What has happened to a product, or without one to the shop, up to and on the day."""
    return [e for e in SCRIPT if (e.shop, e.good) == (shop, good) and e.day <= day]


def happens(shop: str, day: int, act: Act) -> bool:
    """Whether that befalls the whole shop on that very day."""
    return any((event.day, event.act) == (day, act) for event in history(shop, day))
