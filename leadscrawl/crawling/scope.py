"""Which links a crawl may follow."""

import re
from urllib.parse import unquote, urlsplit

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.html.link_kinds import is_action, is_file
from leadscrawl.html.paging import has_page_number
from leadscrawl.urls import site_of


class CrawlScope:
    """The addresses of one site that its settings let a crawl ask for."""

    def __init__(self, home: str, settings: CrawlSettings) -> None:
        parts = urlsplit(home)
        self.site = site_of(home)
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self._include = [re.compile(pattern) for pattern in settings.include]
        self._exclude = [re.compile(pattern) for pattern in settings.exclude]

    def at_home(self, url: str) -> str:
        """With the start page's scheme and host, which saves a redirect for each such link."""
        if url.startswith(f"{self.origin}/") or site_of(url) != self.site:
            return url
        return f"{self.origin}/{url.partition('://')[2].partition('/')[2]}"

    def admits(self, url: str) -> bool:
        if site_of(url) != self.site or self.excludes(url) or is_action(url):
            return False
        if is_file(url) and not (".json?" in url and has_page_number(url)):  # a part of a list
            return False
        return not self._include or _matches(self._include, url)

    def excludes(self, url: str) -> bool:
        return _matches(self._exclude, url)


def _matches(patterns: list[re.Pattern[str]], url: str) -> bool:
    return any(pattern.search(url) or pattern.search(unquote(url)) for pattern in patterns)
