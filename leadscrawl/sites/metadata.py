"""What a site is about, and whom it addresses."""

from leadscrawl.records.learned import Learned


class SiteMetadata(Learned):
    language: str | None = None
    topic: str | None = None
    country: str | None = None  # ISO 3166-1, of the main market
    markets: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()  # "field=value", from users' plugins
