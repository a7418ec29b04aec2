"""Run the plugins and look for the watched keywords in a page that was read."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from leadscrawl.config.analysis import MAX_KEYWORDS, Keyword
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError, LimitError
from leadscrawl.extraction.builtin_plugins import builtin_plugins
from leadscrawl.extraction.parts import parts_of, query_of, stored_parts
from leadscrawl.extraction.plugins import (
    Level,
    MentionView,
    PageView,
    Plugin,
    SiteView,
    load_plugin,
)
from leadscrawl.extraction.reading import Reading
from leadscrawl.keywords.matching import Matcher
from leadscrawl.keywords.mentions import Part, Place, find_places
from leadscrawl.keywords.relevance import relevance
from leadscrawl.keywords.sentiment.loading import LazyJudge
from leadscrawl.keywords.tokens import Tokens
from leadscrawl.keywords.verdicts import judged_sentences, summary
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import MentionSentence, PartName, Polarity
from leadscrawl.records.readings import Page
from leadscrawl.sites.metadata import SiteMetadata
from leadscrawl.sites.topics import load_topics

logger = logging.getLogger(__name__)

MAX_FINDINGS = 2000  # of one page
MAX_EXTRAS = 100  # of one plugin for one record
MAX_EXTRA_LENGTH = 200
# What every mention has before users' plugins run.
MENTION_FIELDS = ("relevance", "descriptors", "snippet", "sentiment", "polarity")
MENTION_RULES = "2"  # raised when the same text would give other mentions
_NOT_FOR_SITES = ("sentiment", "links")  # learning a site must not wait for a neural model

_View = PageView | MentionView | SiteView


@dataclass(slots=True, kw_only=True)
class FoundMention:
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
    sentences: list[MentionSentence] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Analysis:
    language: str | None = None
    country: str | None = None
    topic: str | None = None
    sentiment: float | None = None
    extras: list[str] = field(default_factory=list)
    findings: list[FoundMention] = field(default_factory=list)
    link_sentiment: dict[str, float] = field(default_factory=dict)  # by target URL


class Analyser:
    """Cheap to build: models and word lists are read when a page first needs them."""

    def __init__(self, config: Config, keywords: Sequence[Keyword] = ()) -> None:
        if len(keywords) > MAX_KEYWORDS:
            raise LimitError(f"More than {MAX_KEYWORDS:,} keywords are watched. Remove some.")
        self._config = Config.model_construct(analysis=config.analysis, metadata=config.metadata)
        self._keywords = sorted(keywords, key=lambda keyword: keyword.name)
        self._judge = judge = LazyJudge(config.analysis)
        self._builtin = builtin_plugins(load_topics(config.metadata.topics), judge, judge.version)
        self._added = [load_plugin(address) for address in config.analysis.plugins]
        self.keywords = frozenset(keyword.name for keyword in keywords)
        _refuse_shared_fields([*self._builtin, *self._added])
        self.has_mention_plugins = any(plugin.level == "mention" for plugin in self._added)
        plugins = [
            (p.level, p.name, p.version, list(p.fields)) for p in self._builtin + self._added
        ]
        # Changes whenever the same page could be analysed differently for the same keywords.
        self.plugins_stamp = record_id(MENTION_RULES, *plugins)
        # Also changes with the keywords.
        self.stamp = record_id(
            MENTION_RULES, *(keyword.model_dump_json() for keyword in self._keywords), *plugins
        )

    def __reduce__(self) -> tuple[type["Analyser"], tuple[Config, Sequence[Keyword]]]:
        return Analyser, (self._config, self._keywords)

    @property
    def can_be_copied(self) -> bool:
        """Whether other processes may run it. A neural model is large, and uses all cores."""
        return self._config.analysis.sentiment in ("builtin", "off")

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._keywords)

    def page(self, reading: Reading) -> Analysis:
        if reading.kind in ("blocked", "gone"):
            return Analysis(language=reading.language)
        page = PageView(reading, parts_of(reading))
        analysis = Analysis(**self._run("page", page, page.url))
        for place in self._places(page.parts, analysis.language, query_of(page.url, reading.kind)):
            found = self._found(place, analysis.language)
            view = MentionView(page, place, {name: getattr(found, name) for name in MENTION_FIELDS})
            found.extras = self._run("mention", view, page.url)["extras"]
            analysis.findings.append(found)
        return analysis

    def stored_page(self, page: Page) -> list[FoundMention]:
        """The keywords in a page's stored texts. Users' plugins need its body, and do not run."""
        places = self._places(stored_parts(page), page.language, query_of(page.url, page.kind))
        return [self._found(place, page.language) for place in places]

    def site(
        self, site: str, readings: Sequence[Reading], lookups: Mapping[str, str] | None = None
    ) -> SiteMetadata:
        pages = [PageView(reading, parts_of(reading)) for reading in readings]
        for page in pages:
            self._run("page", page, page.url, skip=_NOT_FOR_SITES)
        return SiteMetadata(**self._run("site", SiteView(site, pages, lookups or {}), site))

    def _places(self, parts: Sequence[Part], language: str | None, query: str) -> list[Place]:
        if not self._keywords:
            return []
        echoed = self._matcher.search(Tokens(query), language) if query else {}
        places = find_places(parts, self._matcher, language)
        return [place for place in places if place.keyword not in echoed][:MAX_FINDINGS]

    def _found(self, place: Place, language: str | None) -> FoundMention:
        sentences = judged_sentences(place.statements(language), self._judge)
        return FoundMention(
            keyword=place.keyword,
            part=place.part.name,
            key=place.part.key,
            date=place.part.date,
            count=len(place.occurrences),
            relevance=relevance(place),
            sentences=sentences,
            **summary(sentences),
        )

    def _run(
        self, level: Level, view: _View, where: str, skip: Sequence[str] = ()
    ) -> dict[str, Any]:
        """The built-in plugins' fields, and the users' as `extras`."""
        for plugin in self._builtin:
            if plugin.level == level and plugin.name not in skip:
                view.fields.update(plugin.function(view) or {})
        result = {**view.fields, "extras": []}
        for plugin in self._added:
            if plugin.level == level:
                result["extras"] += _run_added(plugin, view, where)
        return result


def _run_added(plugin: Plugin, view: _View, where: str) -> list[str]:
    """A user's plugin that fails loses its own fields, and nothing else."""
    try:
        given = dict(plugin.function(view) or {})
        if undeclared := [name for name in given if name not in plugin.fields]:
            raise ValueError(f"it gave {undeclared[0]!r}, which is not among its fields")
        extras = [f"{name}={text}" for name, value in given.items() for text in _texts(value)]
    except Exception as error:
        logger.warning(
            "The plugin %s failed on %s: %s: %s",
            plugin.name,
            where,
            type(error).__name__,
            error,
            exc_info=logger.isEnabledFor(logging.DEBUG),
        )
        return []
    view.fields.update(given)
    return [extra[:MAX_EXTRA_LENGTH] for extra in dict.fromkeys(extras)][:MAX_EXTRAS]


def _texts(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for member in value for text in _texts(member)]
    if isinstance(value, set | frozenset):
        return sorted(_texts(list(value)))
    if isinstance(value, bool):
        return [str(value).lower()]
    return [] if value is None else [str(value)]


def _refuse_shared_fields(plugins: Sequence[Plugin]) -> None:
    owners: dict[tuple[Level, str], str] = {("mention", name): name for name in MENTION_FIELDS}
    for plugin in plugins:
        for name in plugin.fields:
            if owner := owners.get((plugin.level, name)):
                raise InputError(
                    f"The plugins {owner} and {plugin.name} both give the {plugin.level} "
                    f"field '{name}'. Rename the field of {plugin.name}."
                )
            owners[plugin.level, name] = plugin.name
