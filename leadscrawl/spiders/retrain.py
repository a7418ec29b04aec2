"""`scrapy crawl retrain`: relearn the sites whose model is old or has drifted."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from leadscrawl.config.project import Config
from leadscrawl.crawling.recorder import config_of, recorder_of
from leadscrawl.ingest.retraining import Retrained, retrain_due
from leadscrawl.store import open_store
from leadscrawl.urls import site_name


class RetrainSpider(Spider):
    """Arguments: domain (one site rather than all), force, store and project."""

    name = "retrain"
    leadscrawl_config: Config

    def __init__(self, domain: str | None = None, force: str = "", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.sites = [site_name(domain)] if domain else []
        self.force = str(force).lower() in ("1", "true", "yes")
        self.retrained: list[Retrained] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        config = config_of(crawler, arguments.pop("project", None), arguments.pop("store", None))
        return super().from_crawler(crawler, *args, leadscrawl_config=config, **arguments)

    async def start(self) -> AsyncIterator[Any]:
        recorder = recorder_of(self.crawler)
        try:
            self.retrained = await recorder.call(self._retrain)
        except Exception as error:
            recorder.fail(error)
        for site in self.retrained:
            yield {"site": site.site, "outcome": site.outcome, "replayed": site.replayed}

    def _retrain(self) -> list[Retrained]:
        with open_store(self.leadscrawl_config.store, create=False) as store:
            return retrain_due(store, self.leadscrawl_config, self.sites, force=self.force)
