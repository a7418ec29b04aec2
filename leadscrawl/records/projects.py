"""What a store remembers of its project: its settings, its paused sites and its archives."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from leadscrawl.records.base import Json, Record


@dataclass(slots=True, kw_only=True)
class RememberedProject(Record):
    """One project file and its settings, without secrets. A store may have one for each machine.

    Its id is made of the file's path and of the store that the file itself names.
    """

    table = "projects"

    path: str | None  # None if the store was made without a project file
    time: datetime  # when the settings last changed
    digest: str  # equal for the same settings in another folder
    settings: Json = None


@dataclass(slots=True, kw_only=True)
class SitePause(Record):
    """A user's word that a site is no longer to be crawled. Its id is the site's name."""

    table = "site_pauses"

    state: Literal["paused", "removed", "unlisted"]  # the last: it was taken off the project file
    time: datetime


@dataclass(slots=True, kw_only=True)
class ArchivedPage(Record):
    """An imported page, by a name with which a later archive's `revisit` record can refer to it.

    Its id is made of that name: the WARC record's id, or the digest of its payload.
    """

    table = "archived_pages"
    indexes = (("site",),)

    site: str
    url: str
    fetched_at: datetime


TABLES = (RememberedProject, SitePause, ArchivedPage)
