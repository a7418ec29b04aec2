"""How sites are crawled."""

import re
from typing import Literal

from pydantic import Field, field_validator

from leadscrawl.config.section import Section


class CrawlSettings(Section):
    contact: str | None = None  # a URL or e-mail address for the user agent
    # Seconds between requests; 0 also turns throttling off.
    delay: float = Field(1.0, ge=0, allow_inf_nan=False)
    concurrency: int = Field(2, ge=1)
    timeout: float = Field(30, gt=0, allow_inf_nan=False)  # seconds for a whole answer or rendering
    # By default "products" if there are keywords or a catalogue, and else "shop".
    goal: Literal["shop", "products", "pages"] | None = None
    max_pages: int = Field(2000, ge=1)
    max_depth: int = Field(12, ge=0)
    max_minutes: float = Field(120, gt=0, allow_inf_nan=False)
    include: tuple[str, ...] = ()  # regular expressions for URLs
    exclude: tuple[str, ...] = ()
    render: Literal["auto", "always", "never"] = "auto"
    chromium: str | None = None  # the browser's path, if it is not on PATH
    public_only: bool = False  # refuse the site itself, too, at an address that is not public

    @field_validator("contact")
    @classmethod
    def _fits_a_header(cls, contact: str | None) -> str | None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise ValueError("give a URL or an e-mail address in ASCII, on one line")
        return contact

    @field_validator("include", "exclude", mode="before")
    @classmethod
    def _one_or_many(cls, patterns: object) -> object:
        return (patterns,) if isinstance(patterns, str) else patterns

    @field_validator("include", "exclude")
    @classmethod
    def _compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(
                    f"'{pattern}' is no regular expression ({error}); "
                    r"write .* for any text and \? for a question mark"
                ) from None
        return patterns
