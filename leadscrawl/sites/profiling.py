"""Decide what a site is, and which of its pages are of which kind."""

from collections.abc import Sequence

from leadscrawl.config.learning import LearningSettings
from leadscrawl.sites.model import Profile
from leadscrawl.wrappers.model import Sample


def learn_profile(
    samples: Sequence[Sample], settings: LearningSettings, signals: frozenset[str] = frozenset()
) -> Profile:
    """`signals` is what the crawl found beside pages: "feed", "news-sitemap"."""
    return Profile()
