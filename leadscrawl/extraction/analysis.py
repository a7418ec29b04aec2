"""Run the plugins and look for the watched keywords in a page that was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.extraction.reading import Reading
from leadscrawl.records.readings import PartName, Polarity
from leadscrawl.sites.metadata import SiteMetadata


@dataclass(slots=True, kw_only=True)
class Finding:
    """A keyword in one part of a page."""

    keyword: str
    part: PartName
    key: str = ""  # tells one comment or review from another, the same on every crawl
    date: str | None = None  # ISO 8601: the comment's or the article's own
    count: int = 1
    relevance: float = 0.0
    sentiment: float | None = None
    polarity: Polarity | None = None
    descriptors: list[str] = field(default_factory=list)
    snippet: str = ""
    extras: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Analysis:
    language: str | None = None
    country: str | None = None
    topic: str | None = None
    sentiment: float | None = None
    extras: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    link_sentiment: dict[str, float] = field(default_factory=dict)  # by target URL


class Analyser:
    def __init__(self, config: Config, keywords: Sequence[Keyword] = ()) -> None:
        # Changes whenever the same page could be analysed differently.
        self.stamp = repr(sorted(keyword.name for keyword in keywords))

    def page(self, reading: Reading) -> Analysis:
        return Analysis(language=reading.language)

    def site(
        self, site: str, readings: Sequence[Reading], lookups: Mapping[str, str] | None = None
    ) -> SiteMetadata:
        return SiteMetadata()
