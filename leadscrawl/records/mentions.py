"""What pages say of the watched keywords."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from leadscrawl.records.base import Text
from leadscrawl.records.readings import Derived

PartName = Literal["title", "body", "comment", "product_name", "description", "review"]


Polarity = Literal["positive", "neutral", "negative"]


@dataclass(slots=True, kw_only=True)
class Mention(Derived):
    """A watched keyword in one part of a page. Fetching the page again adds none."""

    table = "mentions"
    indexes = (
        ("keyword", "time", "site", "polarity", "sentiment"),
        ("site", "time"),
        ("url",),
        ("snapshot",),
    )

    keyword: str
    part: PartName
    time: datetime  # when the part was published, or else first fetched
    page: str | None = None
    title: str | None = None
    topic: str | None = None
    count: int = 1
    relevance: float = 0.0
    sentiment: float | None = None  # toward the keyword, from -1 to 1
    polarity: Polarity | None = None
    descriptors: list[str] = field(default_factory=list)
    snippet: Text = ""
    extras: list[str] = field(default_factory=list)


TABLES = (Mention,)
