"""The time that records carry."""

import os
from datetime import UTC, datetime, timedelta

# Seconds added to the real time, so that the demo and tests can simulate days.
SHIFT_VARIABLE = "LEADSCRAWL_TIME_SHIFT"


def now() -> datetime:
    return utc(datetime.now(UTC) + timedelta(seconds=float(os.environ.get(SHIFT_VARIABLE, 0))))


def utc(moment: datetime) -> datetime:
    """In UTC and whole milliseconds, as both stores keep it. A naive time is taken as UTC."""
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def iso(moment: datetime) -> str:
    """Of fixed width, so that text order is time order."""
    return utc(moment).isoformat(timespec="milliseconds").replace("+00:00", "Z")
