"""Where records are kept, and for how long."""

from pydantic import Field

from leadscrawl.config.section import Section


class StoreSettings(Section):
    url: str = "leadscrawl.db"  # a SQLite file's path, or a search server's URL
    keep_bodies_days: float = Field(90, gt=0)
