"""What a site is about, and whom it addresses."""

from pydantic import Field

from leadscrawl.records.learned import Learned


class SiteMetadata(Learned):
    """A site's language, topic and markets, as its plugins gave them."""

    language: str | None = None
    topic: str | None = None
    country: str | None = None  # ISO 3166-1, of the main market
    markets: tuple[str, ...] = ()
    sections: dict[str, str] = Field(default_factory=dict)  # a market for "/de-ch"; "/" is the rest
    evidence: tuple[str, ...] = ()  # for the markets, in words
    extras: tuple[str, ...] = ()  # "field=value", from users' plugins
