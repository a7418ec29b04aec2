"""The Scrapy add-on: `ADDONS = {"leadscrawl.addon.Addon": 100}` in any project's settings."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from leadscrawl.crawling.recorder import Recorder
from leadscrawl.pipelines.pages import IndexPipeline, ReadingPipeline, SnapshotPipeline
from leadscrawl.spiders.defaults import apply_crawl_settings
from leadscrawl.spiders.site import SiteSpider

SPIDER_MODULE = "leadscrawl.spiders"
# Before a project's own pipelines, which so get finished items rather than raw pages.
PIPELINES = {SnapshotPipeline: 10, ReadingPipeline: 20, IndexPipeline: 30}


class Addon:
    """Adds the spiders and pipelines. How a project's own spiders download is left alone."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.add_to_list("SPIDER_MODULES", SPIDER_MODULE)
        settings.set("TWISTED_DNS_RESOLVER", "leadscrawl.crawling.resolver.Resolver", "addon")

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdefault_in_component_priority_dict("EXTENSIONS", Recorder, 0)
        for pipeline, priority in PIPELINES.items():
            settings.setdefault_in_component_priority_dict("ITEM_PIPELINES", pipeline, priority)
        if isinstance(self.crawler.spider, SiteSpider):
            apply_crawl_settings(settings, self.crawler.spider.crawl_settings)
