"""When sites are crawled, and by whom."""

import re
from datetime import datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, Field

from leadscrawl.config.alerts import Span
from leadscrawl.config.section import Section

_HOURS = re.compile(r"(\d\d?)(?::([0-5]\d))?\s*[-–]\s*(\d\d?)(?::([0-5]\d))?")
_DAY = timedelta(days=1)


def _window(hours: str) -> tuple[timedelta, timedelta]:
    """When it opens, and for how long."""
    found = _HOURS.fullmatch(hours.strip())
    if not found or max(int(found[1]), int(found[3])) > 24:
        raise ValueError('give hours such as "22-6" or "01:30-05:00"')
    opens, closes = (timedelta(hours=int(found[n]), minutes=int(found[n + 1] or 0)) for n in (1, 3))
    return opens, (closes - opens) % _DAY or _DAY


def _hours(hours: str) -> str:
    _window(hours)
    return hours


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError('give a time zone such as "Europe/Berlin" or "UTC"') from None
    return name


class Timing(Section):
    every: Span = _DAY
    feed_every: Span | None = None  # how often the site's feed is checked for new articles
    hours: Annotated[str, AfterValidator(_hours)] | None = None
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"

    def time_left(self, now: datetime) -> timedelta | None:
        """Of the allowed hours: zero outside them, and None if there is no limit."""
        opens, length = _window(self.hours or "0-24")
        if length == _DAY:
            return None
        local = now.astimezone(ZoneInfo(self.timezone)).replace(tzinfo=None)
        since_opening = (local - datetime.combine(local, time()) - opens) % _DAY
        return max(length - since_opening, timedelta(0))


class ScheduleSettings(Timing):
    at_once: int = Field(8, ge=1)  # sites on one machine, each a process of about 300 MB
    broker: str | None = None  # the Redis URL through which workers get their sites
