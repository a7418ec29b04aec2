"""The demo's news site and blogs, which write about the shops' brands and link to products."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from leadscrawl.demo.goods import BY_SLUG
from leadscrawl.demo.pages import DemoAnswer, data, not_found, render
from leadscrawl.demo.shops import SHOPS
from leadscrawl.text import words

_PUBLISHED_BEFORE_CRAWL = timedelta(hours=3)
_RELATED = 3


@dataclass(frozen=True, slots=True)
class Paper:
    """An invented news site or blog."""

    name: str
    template: str

    def answer(self, origin: str, path: str, day: int, first_day: datetime) -> DemoAnswer:
        """What it serves at that path on that day."""
        paper = data("press")[self.name]
        told = [story for story in paper["stories"] if story["day"] <= day]
        stories = [self._story(story, origin, day, first_day) for story in reversed(told)]
        if path == "/feed.xml":
            return render("feed.xml", paper=paper, origin=origin, stories=stories)
        if path == "/sitemap.xml":
            return render("sitemap.xml", urls=[origin + story["path"] for story in stories])
        story = next((story for story in stories if story["path"] == path), None)
        if story is None and path != "/":
            return not_found()
        others = [other for other in stories if other is not story]
        return render(
            self.template,
            paper=paper,
            url=origin + path,
            story=story,
            stories=others[:_RELATED] if story else others,
        )

    def _story(
        self, story: dict[str, Any], origin: str, day: int, first_day: datetime
    ) -> dict[str, Any]:
        def time(of_day: int) -> datetime:
            return first_day + timedelta(days=of_day) - _PUBLISHED_BEFORE_CRAWL

        published = time(story["day"])
        comments = [c for c in story.get("comments", []) if c["day"] <= day]
        return story | {
            "path": f"/{published:%Y/%m}/{'-'.join(words(story['title'])[:6])}",
            "published": published,
            "comments": [comment | {"published": time(comment["day"])} for comment in comments],
            "links": [self._link(origin, *link) for link in story.get("links", [])],
        }

    def _link(self, origin: str, site: str, slug: str, text: str) -> tuple[str, str]:
        shop = next((shop for shop in SHOPS if shop.name == site), None)
        path = shop.path(BY_SLUG[slug]) if shop else "/"
        tracking = f"{'&' if '?' in path else '?'}utm_source={self.name}"
        return origin.replace(self.name, site) + path + tracking, text


PAPERS = (
    Paper("fellwire", "news.html"),
    Paper("soggysocks", "blog.html"),
    Paper("wegrand", "blog.html"),
)
