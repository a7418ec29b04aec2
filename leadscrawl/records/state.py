"""What is known and wanted about sites: models, watched keywords, tags, corrections, leases."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from leadscrawl.records.base import Json, Record, Text
from leadscrawl.records.readings import SiteCategory


@dataclass(slots=True, kw_only=True)
class Site(Record):
    """Its id is the site's name."""

    table = "sites"

    start_url: str
    category: SiteCategory | None = None
    model: int | None = None  # the version in use
    held: bool = False  # a user rolled the model back, so retraining leaves it alone
    unsettled: bool = False  # history was read again, and what follows from it is still to do
    to_reread: Json = None  # the `Rereading` that a change of model still calls for
    moved_from: str | None = None  # the host under which its history began
    signals: list[str] = field(default_factory=list)  # found beside pages, such as "feed"
    pins: Json = None  # field: a user's CSS or XPath selector
    needs_browser: bool | None = None  # None until plain and rendered pages were compared
    country: str | None = None
    markets: list[str] = field(default_factory=list)
    language: str | None = None
    topic: str | None = None
    lookups: Json = None  # what GeoIP and RDAP said, when they are switched on
    extras: list[str] = field(default_factory=list)  # "field=value", from users' plugins


@dataclass(slots=True, kw_only=True)
class ModelVersion(Record):
    """One learned model of a site. Never changed once it is written."""

    table = "models"
    indexes = (("site", "version"),)

    site: str
    version: int
    learned_at: datetime
    status: Literal["promoted", "rejected"]
    reason: Text  # why it was learned, and how it did on the pages held aside
    pages: int
    score: float | None = None
    model: Json = None


@dataclass(slots=True, kw_only=True)
class WatchedKeyword(Record):
    """Its id is the keyword's name."""

    table = "keywords"

    definition: Json = None


@dataclass(slots=True, kw_only=True)
class Tag(Record):
    """A user's word for a whole site, or for one URL of it."""

    table = "tags"
    indexes = (("tag",),)

    tag: str
    site: str
    url: str | None = None


@dataclass(slots=True, kw_only=True)
class Correction(Record):
    """A user's value for one field of one product. It holds while the page is misread alike."""

    table = "corrections"
    indexes = (("site",),)

    site: str
    url: str
    snapshot: str  # that the user looked at
    time: datetime
    field: str
    value: str | None  # None hides the field
    misread: str | None
    is_shown: bool = False  # the page had the value in its text
    teaches: bool = False  # the site's model reads the field from that place


@dataclass(slots=True, kw_only=True)
class Lease(Record):
    """Who works on a site or a job, so that two processes never do. Its id is that one's name."""

    table = "leases"

    owner: str
    host: str
    process: int
    expires_at: datetime


@dataclass(slots=True, kw_only=True)
class Attempt(Record):
    """The newest scheduled crawl of a site, even of one that could not be reached.

    Its id is the site's name in the project file, which may redirect to another host.
    """

    table = "attempts"

    started_at: datetime
    finished_at: datetime | None = None
    error: Text | None = None


TABLES = (Site, ModelVersion, WatchedKeyword, Tag, Correction, Lease, Attempt)
