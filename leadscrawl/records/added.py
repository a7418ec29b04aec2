"""Settings that a user gave in the dashboard, and not in the project file."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from leadscrawl.records.base import Json, Record

AddedSection = Literal["site", "rule", "brief", "crawling"]


@dataclass(slots=True, kw_only=True)
class AddedSetting(Record):
    """A site, a rule, the brief's schedule, or that the dashboard is to crawl."""

    table = "added_settings"

    section: AddedSection
    name: str
    time: datetime
    definition: Json = None  # the keys that were given, as the project file would have them


TABLES = (AddedSetting,)
