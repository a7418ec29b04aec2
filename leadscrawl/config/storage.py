"""Where records are kept, and for how long."""

from pathlib import Path
from urllib.parse import parse_qs

from pydantic import Field

from leadscrawl.config.section import Section

MAX_KEEP_DAYS = 36_500


class StoreSettings(Section):
    url: str = Field(
        "leadscrawl.db", min_length=1
    )  # a SQLite file's path, or a search server's URL
    keep_bodies_days: float = Field(90, gt=0, le=MAX_KEEP_DAYS)
    # The rest is for a search server. Its secrets come from the environment.
    prefix: str = "leadscrawl"  # of its indices' names
    ca_certs: str | None = None  # a private certificate authority's PEM file
    shards: int = Field(1, ge=1)  # of each index that grows with the pages fetched
    replicas: int = Field(1, ge=0)
    wait_seconds: float = Field(300, ge=0)  # for a server that has gone away
    spool: str | None = None  # the folder in which records wait meanwhile

    @property
    def is_search_server(self) -> bool:
        return self.url.lower().removeprefix("opensearch+").startswith(("http://", "https://"))

    @property
    def identity(self) -> str:
        """Equal for two spellings of one store, and without secrets."""
        if "://" not in self.url:
            return str(Path(self.url).expanduser().resolve())
        address, _, query = self.url.partition("://")[2].rpartition("@")[2].partition("?")
        prefix = parse_qs(query).get("prefix", [self.prefix])[0]
        return f"{address.rstrip('/').lower()}?prefix={prefix}"
