"""Where topics and target markets come from."""

from pydantic import Field

from leadscrawl.config.section import Section


class MetadataSettings(Section):
    topics: str | None = Field(None, description="A file of topics that replaces the default set.")
    geoip: str | None = Field(None, description="A MaxMind-format file that locates servers.")
    rdap: bool = Field(False, description="Ask the domain's registry where its holder is.")
    rdap_bootstrap: str = Field(
        "https://data.iana.org/rdap/dns.json",
        pattern="^https?://",
        description="The list of registries' RDAP servers (RFC 9224).",
    )
