"""What was learned about a site as a whole."""

from pydantic import NonNegativeFloat, NonNegativeInt

from leadscrawl.records.learned import Learned
from leadscrawl.records.readings import PageKind, SiteCategory

Tally = dict[PageKind, NonNegativeInt]  # how many of the sampled pages were of each kind


class Cluster(Learned):
    """A centre that k-means found among a shop's pages, in the four counts of D5.4."""

    kind: PageKind
    pages: Tally  # what they looked like, each on its own
    radius: NonNegativeFloat  # on the scale of log(1 + count)
    buy_buttons: NonNegativeFloat
    price_words: NonNegativeFloat
    price_values: NonNegativeFloat
    images: NonNegativeFloat


class Settled(Learned):
    """Pages that were all of one kind, so that further ones need not be examined."""

    template: str
    platform: str | None  # what their <body> calls them
    url_patterns: tuple[str, ...]
    kind: PageKind


class Profile(Learned):
    """A site's category, and the kinds and languages of its templates and address patterns."""

    category: SiteCategory = "other"
    evidence: tuple[str, ...] = ()  # why, in words
    clusters: tuple[Cluster, ...] = ()
    templates: dict[str, Tally] = {}
    url_patterns: dict[str, Tally] = {}
    settled: tuple[Settled, ...] = ()
    languages: dict[str, str] = {}  # by template, section and declared locale
    dates_articles: bool = False  # nearly every article has a date at its headline
