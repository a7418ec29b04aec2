"""The Scrapy settings of the `site` spider, all in one place."""

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from leadscrawl import __version__
from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.html.document import MAX_BODY_BYTES
from leadscrawl.middlewares.robots import PRODUCT_TOKEN

# A project's own settings win over these.
DEFAULTS = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_DELAY_JITTER": 0,  # the delay is a promise, and jitter would undercut it by half
    "REDIRECT_MAX_TIMES": 10,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # the failure is stored and counted
    "METAREFRESH_ENABLED": False,  # RedirectMiddleware does it without decoding every page
    "HTTPERROR_ALLOW_ALL": True,  # a 404 or a 304 is an observation
    # A currency or language chosen on one page must not change the pages after it.
    "COOKIES_ENABLED": False,
    "DEFAULT_REQUEST_HEADERS": {"Accept-Language": None},
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None
    },  # the frontier's
    "CONCURRENT_ITEMS": 1,  # an answer gives one item, and Scrapy starts this many tasks for each
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
}

MIDDLEWARES = {
    "leadscrawl.middlewares.rendering.RenderingMiddleware": 585,  # unpacked, not redirected
    "leadscrawl.middlewares.fragments.FragmentMiddleware": 586,
    "leadscrawl.middlewares.cut_short.CutShortMiddleware": 587,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "leadscrawl.middlewares.robots.RobotsMiddleware": 100,
    "leadscrawl.middlewares.site_access.SiteAccessMiddleware": 405,
    "leadscrawl.middlewares.conditional.ConditionalMiddleware": 410,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "leadscrawl.middlewares.retry.RetryMiddleware": 550,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "leadscrawl.middlewares.redirects.RedirectMiddleware": 580,
    "leadscrawl.middlewares.addresses.AddressMiddleware": 760,  # once the proxy is known
    "leadscrawl.middlewares.pace.PaceMiddleware": 950,  # last, so that nothing waits after it
}


def user_agent(contact: str | None) -> str:
    return f"{PRODUCT_TOKEN}/{__version__}" + (f" (+{contact})" if contact else "")


def apply_crawl_settings(settings: BaseSettings, crawl: CrawlSettings) -> None:
    for name, value in DEFAULTS.items():
        if isinstance(value, dict):
            settings[name].update(value, priority="addon")
        else:
            settings.set(name, value, priority="addon")
    for path, priority in MIDDLEWARES.items():
        settings.setdefault_in_component_priority_dict(
            "DOWNLOADER_MIDDLEWARES", load_object(path), priority
        )
    derived = {
        "contact": ("USER_AGENT", user_agent(crawl.contact)),
        "delay": ("DOWNLOAD_DELAY", crawl.delay),
        "concurrency": ("CONCURRENT_REQUESTS_PER_DOMAIN", crawl.concurrency),
        "timeout": ("DOWNLOAD_TIMEOUT", crawl.timeout),
    }
    for key, (name, setting) in derived.items():
        # What a user chose for this crawl wins over the Scrapy project; a mere default does not.
        settings.set(name, setting, "spider" if key in crawl.model_fields_set else "addon")
    delay = settings.getfloat("DOWNLOAD_DELAY")
    settings.set("AUTOTHROTTLE_ENABLED", delay > 0, "addon" if delay else "spider")
    settings.set("AUTOTHROTTLE_START_DELAY", delay, "addon")
