"""Which records a report is about. The same for every report, export and search."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal, get_args

from leadscrawl.clock import now, utc
from leadscrawl.errors import InputError
from leadscrawl.records.mentions import PartName, Polarity
from leadscrawl.records.offers import ChangeKind
from leadscrawl.urls import site_name

Values = str | Iterable[str] | None
Moment = str | date | None
Direction = Literal["cut", "rise"]

# No record lies beyond these, and arithmetic near the year 1 or 9999 overflows.
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_AGO = re.compile(r"(\d{1,5}) ?([hdw])")
_SPANS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A record passes if it has one of the values of every filter that is set."""

    keywords: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None  # the first moment that is left out
    products: tuple[str, ...] = ()  # ids, as in a report's column "product"
    variants: tuple[str, ...] = ()  # only offers and their changes have these three
    sellers: tuple[str, ...] = ()
    main: bool = False  # only the offer that each product's page shows first
    changes: tuple[str, ...] = ()  # only changes have a kind
    direction: Direction | None = None  # of a change of price
    parts: tuple[str, ...] = ()  # only mentions have these five
    polarities: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # that describe the keyword
    min_relevance: float | None = None
    mentions: tuple[str, ...] = ()  # ids

    @property
    def picks_offers(self) -> bool:
        """Whether some of a product's offers may pass, and others not."""
        return bool(self.variants or self.sellers or self.main)

    @classmethod
    def parse(
        cls,
        *,
        keyword: Values = None,
        site: Values = None,
        country: Values = None,
        language: Values = None,
        tag: Values = None,
        since: Moment = None,
        until: Moment = None,
        product: Values = None,
        variant: Values = None,
        seller: Values = None,
        main: bool = False,
        change: Values = None,
        direction: Direction | None = None,
        part: Values = None,
        polarity: Values = None,
        word: Values = None,
        min_relevance: float | None = None,
        mention: Values = None,
    ) -> "Filters":
        """From values as a person types them. A day given as `until` is included."""
        start, end = _moment(since, "since"), _moment(until, "until")
        if start and end and start >= end:
            raise InputError(f"The period from {since} until {until} is empty. Swap the two.")
        if direction:
            choice(direction, "direction", get_args(Direction))
        return cls(
            keywords=_values(keyword),
            sites=_codes(site, site_name),
            countries=_codes(country, _country),
            languages=_codes(language, lambda code: re.split("[-_]", code)[0].lower()),
            tags=_values(tag),
            since=start,
            until=end,
            products=_codes(product, str),
            variants=_values(variant),
            sellers=_values(seller),
            main=main,
            changes=_choices(change, "change", get_args(ChangeKind)),
            direction=direction,
            parts=_choices(part, "part", get_args(PartName)),
            polarities=_choices(polarity, "polarity", get_args(Polarity)),
            words=_values(word),
            min_relevance=min_relevance,
            mentions=_codes(mention, str),
        )


def choice(value: str, what: str, allowed: Iterable[str]) -> str:
    """The value, or an `InputError` that lists the allowed ones."""
    if value not in allowed:
        raise InputError(f"There is no {what} '{value}'. Choose from: {', '.join(allowed)}.")
    return value


def _values(given: Values) -> tuple[str, ...]:
    values = [given] if isinstance(given, str) else given or ()
    return tuple(dict.fromkeys(value.strip() for value in values if value.strip()))


def _codes(given: Values, normal: Callable[[str], str]) -> tuple[str, ...]:
    """Values that hold no comma themselves, so that "DE,FR" can mean two."""
    return _values(map(normal, _values(",".join(_values(given)).split(","))))


def _choices(given: Values, what: str, allowed: tuple[str, ...]) -> tuple[str, ...]:
    return _codes(given, lambda value: choice(value.lower(), what, allowed))


def _country(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", code):
        raise InputError(f"'{code}' is no country code. Give two letters, such as DE.")
    return {"UK": "GB"}.get(code.upper(), code.upper())


def _moment(given: Moment, name: str) -> datetime | None:
    text = given.isoformat() if isinstance(given, date) else (given or "").strip()
    if not text:
        return None
    if ago := _AGO.fullmatch(text.lower()):
        return now() - int(ago[1]) * _SPANS[ago[2]]
    try:
        whole_day = name == "until" and len(text) <= len("2025-03-31")
        moment = utc(datetime.fromisoformat(text))
        return min(max(moment, _EARLIEST), _LATEST) + timedelta(days=whole_day)
    except (ValueError, OverflowError):
        raise InputError(
            f"'{text}' is no time for '{name}'. Give a day (2025-03-31), a moment "
            "(2025-03-31T14:00) or a span before now (24h, 7d, 4w)."
        ) from None
