"""Where topics and target markets come from."""

from leadscrawl.config.section import Section


class MetadataSettings(Section):
    topics: str | None = None  # a file of topics that replaces the default set
    geoip: str | None = None  # a MaxMind-format file
    rdap: bool = False
