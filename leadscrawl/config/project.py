"""All settings of a project, and how its file is found and read."""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, PrivateAttr, ValidationError, field_validator, model_validator

from leadscrawl.config.alerts import AlertSettings
from leadscrawl.config.analysis import MAX_KEYWORDS, AnalysisSettings, Keyword
from leadscrawl.config.brief import BriefSettings
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.metadata import MetadataSettings
from leadscrawl.config.mistakes import explain
from leadscrawl.config.paths import anchor_paths
from leadscrawl.config.schedule import ScheduleSettings, Timing
from leadscrawl.config.section import Section
from leadscrawl.config.site_list import read_site_list
from leadscrawl.config.sites import SiteSettings
from leadscrawl.config.storage import StoreSettings
from leadscrawl.errors import InputError
from leadscrawl.files import read_text
from leadscrawl.urls import start_url

S = TypeVar("S", bound=Section)

FORMAT_VERSION = 1
PROJECT_FILE = "leadscrawl.toml"
PROJECT_VARIABLE = "LEADSCRAWL_PROJECT"
STORE_VARIABLE = "LEADSCRAWL_STORE"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where settings were loaded from."""

    path: Path  # of the project file, absolute
    exists: bool
    asked_for: bool  # the user named the file; otherwise it is the working folder's
    settings: "Config"  # as the file has them, before --store


@dataclass(frozen=True, slots=True)
class _Source:
    origin: Origin | None = field(default=None, compare=False)  # equal settings are equal


class Config(Section):
    """The settings of a project."""

    format: int = Field(FORMAT_VERSION, ge=1)
    sites: tuple[SiteSettings, ...] = ()
    site_list: str | None = None  # a file of more sites
    pages: str | None = None  # a file of addresses to watch
    keywords: tuple[Keyword, ...] = Field((), max_length=MAX_KEYWORDS)
    store: StoreSettings = StoreSettings()
    crawl: CrawlSettings = CrawlSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    learning: LearningSettings = LearningSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    metadata: MetadataSettings = MetadataSettings()
    compare: CompareSettings = CompareSettings()
    alerts: AlertSettings = AlertSettings()
    brief: BriefSettings = BriefSettings()

    _source: _Source = PrivateAttr(_Source())

    @property
    def origin(self) -> Origin | None:
        """None for settings that were built in a program, or that a store remembered."""
        return self._source.origin

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        if update and update.keys() & {"sites", "site_list", "pages"}:
            vars(copy).pop("all_sites", None)
        return copy

    @cached_property
    def all_sites(self) -> dict[str, SiteSettings]:
        """By name. An entry of the project file wins over one of the site list.

        A site's further addresses in the list, and all those in `pages`, become its `pages`.
        """
        by_name = {site.name: site for site in self.sites}
        more: dict[str, list[str]] = defaultdict(list)
        for site in read_site_list(Path(self.site_list)) if self.site_list else []:
            url = start_url(site.url)
            if url != start_url(by_name.setdefault(site.name, site).url):
                more[site.name].append(url)
        for site in read_site_list(Path(self.pages)) if self.pages else []:
            by_name.setdefault(site.name, site.model_copy(update={"goal": "pages"}))
            more[site.name].append(start_url(site.url))
        for name, urls in more.items():
            pages = tuple(dict.fromkeys((*by_name[name].pages, *urls)))
            by_name[name] = by_name[name].model_copy(update={"pages": pages})
        return by_name

    def crawl_settings(self, site: str) -> CrawlSettings:
        return self._for_site(site, self.crawl)

    def timing(self, site: str) -> Timing:
        return self._for_site(site, self.schedule)

    def pins(self, site: str) -> dict[str, str]:
        return next((dict(own.pins) for own in self.sites if own.name == site), {})

    def _for_site(self, site: str, shared: S) -> S:
        own = self.all_sites.get(site)
        given = own.model_fields_set & type(shared).model_fields.keys() if own else ()
        return shared.model_copy(update={name: getattr(own, name) for name in given})

    @field_validator("sites")
    @classmethod
    def _each_once(cls, sites: tuple[SiteSettings, ...]) -> tuple[SiteSettings, ...]:
        seen: set[str] = set()
        for site in sites:
            if site.name in seen:
                raise ValueError(f"{site.name} is there twice; keep one entry")
            seen.add(site.name)
        return sites

    @model_validator(mode="after")
    def _brief_has_receivers(self) -> Self:
        self.brief.check_receivers(self.alerts)
        return self


def project_path() -> Path:
    return Path(os.environ.get(PROJECT_VARIABLE) or PROJECT_FILE)


def load_config(path: Path | None = None, *, store: str | None = None) -> Config:
    """From the given project file, else $LEADSCRAWL_PROJECT, else ./leadscrawl.toml, if any.

    A command that has a store goes on to `decisions.settings.governing`.
    """
    named = path or os.environ.get(PROJECT_VARIABLE)
    path = path or project_path()
    exists = bool(named) or path.exists()
    config = _from(path, _read(path) if exists else Config(), exists, asked_for=bool(named))
    if store := store or os.environ.get(STORE_VARIABLE):
        config = config.model_copy(update={"store": config.store.model_copy(update={"url": store})})
    return config


def read_project(path: Path) -> Config:
    """The settings of one file, whatever the environment says."""
    return _from(path, _read(path), exists=True, asked_for=False)


def _from(path: Path, settings: Config, exists: bool, *, asked_for: bool) -> Config:
    config = settings.model_copy()
    config._source = _Source(Origin(path.parent.resolve() / path.name, exists, asked_for, settings))
    return config


def _read(path: Path) -> Config:
    given = _parse(path)
    version = given.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this leadscrawl reads up to {FORMAT_VERSION}. "
            "Upgrade leadscrawl."
        )
    if isinstance(given.get("store"), str):
        given["store"] = {"url": given["store"]}
    try:
        return anchor_paths(Config.model_validate(given), path.parent)
    except ValidationError as error:
        raise InputError("\n".join(f"{path}: {line}" for line in explain(error, Config))) from None


def _parse(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise InputError(f"There is no project file {path}. 'leadscrawl init' writes one.")
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        found = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        if re.search("[“”„‘’\u00a0]", line):
            mend = 'Use straight quotes (") and plain spaces.'
        elif "\\" in line:
            mend = "Put a path or pattern that has a backslash in single quotes."
        elif re.search("overwrite|twice|immutable", str(error)):
            mend = "Give each key and table once; sites go either in a list or in [[sites]] tables."
        else:
            mend = 'Write key = "text", key = 1.5, key = true or key = ["a", "b"].'
        raise InputError(f"{path} is not valid TOML: {error}. {mend}") from None
