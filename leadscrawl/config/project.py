"""All settings of a project, and how they are found."""

import os
import tomllib
from pathlib import Path

from leadscrawl.config.alerts import AlertSettings
from leadscrawl.config.analysis import AnalysisSettings, Keyword
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.metadata import MetadataSettings
from leadscrawl.config.section import Section
from leadscrawl.config.storage import StoreSettings

PROJECT_FILE = "leadscrawl.toml"


class Config(Section):
    store: StoreSettings = StoreSettings()
    crawl: CrawlSettings = CrawlSettings()
    learning: LearningSettings = LearningSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    metadata: MetadataSettings = MetadataSettings()
    compare: CompareSettings = CompareSettings()
    alerts: AlertSettings = AlertSettings()
    keywords: tuple[Keyword, ...] = ()

    def crawl_settings(self, site: str) -> CrawlSettings:
        """The crawl settings, with the site's own laid over them."""
        return self.crawl

    def pins(self, site: str) -> dict[str, str]:
        """The fields that the project file pins for a site."""
        return {}


def load_config(path: Path | None = None, *, store: str | None = None) -> Config:
    """From the given project file, else $LEADSCRAWL_PROJECT, else ./leadscrawl.toml, if any."""
    path = path or Path(os.environ.get("LEADSCRAWL_PROJECT", PROJECT_FILE))
    config = Config.model_validate(tomllib.loads(path.read_text())) if path.exists() else Config()
    if store := store or os.environ.get("LEADSCRAWL_STORE"):
        config = config.model_copy(update={"store": config.store.model_copy(update={"url": store})})
    return config
