"""What the rules have yet to see, what they found, and how its delivery went."""

from dataclasses import dataclass, field
from datetime import datetime

from leadscrawl.records.base import Json, Record, Text


@dataclass(slots=True, kw_only=True)
class PendingAlertCheck(Record):
    """A crawl, or a release of held events, that the rules have yet to see."""

    table = "news"

    site: str
    start: datetime
    end: datetime
    run: str | None = None  # None for a release
    changes: Json = None  # ids


@dataclass(slots=True, kw_only=True)
class Alert(Record):
    """A rule's finding, and its place in the outbox."""

    table = "alerts"
    indexes = (("time",), ("subject", "time"))

    rule: str
    time: datetime
    title: str
    message: Text = ""
    site: str | None = None
    sites: list[str] = field(default_factory=list)  # every site that it is about
    url: str | None = None
    product: str | None = None
    keyword: str | None = None
    subject: str = ""  # what it is about, so that a lasting state is announced once
    details: Json = None  # the figures behind the message
    waiting_for: list[str] = field(default_factory=list)  # receivers that do not have it yet


@dataclass(slots=True, kw_only=True)
class ReceiverState(Record):
    """How a receiver has been doing. Its id is the receiver's name."""

    table = "channels"

    sent_at: datetime | None = None
    failures: int = 0  # in a row
    retry_at: datetime | None = None
    problem: Text | None = None
    # Ids of waiting alerts: those at which it failed for no known reason, the latest last,
    failed: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # and those that it will not take


TABLES = (PendingAlertCheck, Alert, ReceiverState)
