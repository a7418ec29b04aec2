"""The Scrapy add-on: `ADDONS = {"leadscrawl.addon.Addon": 100}` in any project's settings."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from leadscrawl.crawling.recorder import Recorder
from leadscrawl.pipelines import pages
from leadscrawl.pipelines.waiting import OWN_PROCESSOR, ItemProcessor, WaitingMiddleware
from leadscrawl.spiders.defaults import apply_crawl_settings
from leadscrawl.spiders.site import SiteSpider

SPIDER_MODULE = "leadscrawl.spiders"
# A project's own pipelines get pages between these numbers, and finished items after them.
PIPELINES = {
    pages.SnapshotPipeline: 10,
    pages.ClassifyPipeline: 15,
    pages.ExtractPipeline: 20,
    pages.KeywordPipeline: 25,
    pages.IndexPipeline: 30,
}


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
        settings.setdefault_in_component_priority_dict("SPIDER_MIDDLEWARES", WaitingMiddleware, 10)
        settings.set(OWN_PROCESSOR, settings["ITEM_PROCESSOR"], "addon")
        settings.set("ITEM_PROCESSOR", ItemProcessor, settings.getpriority("ITEM_PROCESSOR") or 0)
        if isinstance(self.crawler.spider, SiteSpider):
            apply_crawl_settings(settings, self.crawler.spider.crawl_settings)
