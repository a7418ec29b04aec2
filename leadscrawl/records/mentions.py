"""What pages say of the watched keywords."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal

from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

from leadscrawl.records.base import Json, Record, Text
from leadscrawl.records.readings import Derived

PartName = Literal["title", "body", "comment", "product_name", "description", "review"]
Polarity = Literal["positive", "neutral", "negative"]
MentionVerdict = Literal["positive", "neutral", "negative", "unrelated"]  # that a user can give

REMARKS: tuple[PartName, ...] = ("comment", "review")  # written by readers
OPINIONS: tuple[PartName, ...] = ("title", "body", *REMARKS)  # not a shop's own product texts


class MentionSentence(TypedDict):
    """One sentence that names the keyword, with its own verdict and describing words."""

    text: str
    start: int  # where the keyword stands in the text
    end: int
    language: str | None
    polarity: Polarity | None
    sentiment: float | None
    words: list[str]
    corrected: bool  # the verdict is the user's


@dataclass(slots=True, kw_only=True)
class Mention(Derived):
    """A watched keyword in one part of a page, as the page's newest version has it."""

    table = "mentions"
    indexes: ClassVar[tuple[tuple[str, ...], ...]] = (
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
    snippet: Text = ""  # the sentence that best shows the polarity
    extras: list[str] = field(default_factory=list)
    sentences: Json = None  # a list of `MentionSentence`; None in rows of store format 1
    polarities: list[str] = field(default_factory=list)  # those that its sentences have
    withdrawn: bool = False  # the page has dropped it since; exported, but in no report
    story: str | None = None  # shared with the article's syndicated copies
    product: str | None = None  # the name of the catalogue's product that it is about


@dataclass(slots=True, kw_only=True)
class MentionVersion(Mention):
    """One wording of a mention at one address, as it was read and before any correction.

    `Mention` is derived from these. They outlast a page's changes and a keyword's removal.
    """

    table = "mention_versions"
    indexes = (("url",), ("mention",), ("keyword",), ("site",))

    mention: str
    wording: str  # a digest of its sentences
    last_seen: datetime  # the newest fetch that showed it; `fetched_at` is the first


@dataclass(slots=True, kw_only=True)
class MentionCorrection(Record):
    """A user's verdict on a sentence, or their word that a mention is not about their brand."""

    table = "mention_corrections"
    indexes = (("keyword",),)

    keyword: str
    verdict: MentionVerdict
    mention: str  # on which it was made, with that one's address and part
    url: str
    part: PartName
    text: Text  # the sentence, and where the keyword stands in it
    start: int = 0
    end: int = 0
    language: str | None = None
    time: datetime


TABLES = (Mention, MentionVersion, MentionCorrection)
