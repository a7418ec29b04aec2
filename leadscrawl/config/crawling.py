"""How sites are crawled."""

from typing import Literal

from pydantic import Field

from leadscrawl.config.section import Section


class CrawlSettings(Section):
    contact: str | None = None  # a URL or e-mail address for the user agent
    delay: float = Field(1.0, ge=0)  # seconds between requests; 0 also turns throttling off
    concurrency: int = Field(2, ge=1)
    max_pages: int = Field(2000, ge=1)
    max_depth: int = Field(12, ge=0)
    max_minutes: float = Field(120, gt=0)
    include: tuple[str, ...] = ()  # regular expressions for URLs
    exclude: tuple[str, ...] = ()
    render: Literal["auto", "always", "never"] = "auto"
    chromium: str | None = None  # the browser's path, if it is not on PATH
