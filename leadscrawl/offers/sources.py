"""How far a site's tiles, platform answers and markup agree with what its product pages show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from leadscrawl.offers.sightings import Sighting, Sightings, sighting_key
from leadscrawl.records.readings import Observation

# The other places where a site states a price, besides a product's visible page.
SecondSource = Literal["list", "platform", "markup"]

MIN_AGREEMENTS = 3  # before a tile or an answer may stand for a page
MAX_DISAGREEMENT = 0.1  # prices also change between a list's fetch and the page's
WRONG_MARKUP_SHARE = 0.25
MIN_WRONG_MARKUP = 2
PAST_WEIGHT = 0.5  # of all earlier runs, against the newest that could compare


@dataclass(slots=True)
class Trust:
    """For each source, how often it lately agreed with a product's page, and how often not."""

    counts: dict[str, list[float]] = field(default_factory=dict)

    def accepts(self, source: str) -> bool:
        """Whether the source's prices may stand for those of product pages."""
        agreed, disagreed = self.counts.get(source, (0, 0))
        enough = agreed >= MIN_AGREEMENTS and disagreed <= MAX_DISAGREEMENT * (agreed + disagreed)
        return source == "page" or enough

    @property
    def markup_is_wrong(self) -> bool:
        agreed, disagreed = self.counts.get("markup", (0, 0))
        return disagreed >= max(MIN_WRONG_MARKUP, WRONG_MARKUP_SHARE * (agreed + disagreed))

    def updated(self, comparisons: Counter[tuple[SecondSource, bool]]) -> "Trust":
        """With one more run's comparisons. A source that keeps agreeing keeps its standing."""
        counts = dict(self.counts)
        for source in sorted({source for source, _ in comparisons}):
            agreed, disagreed = self.counts.get(source, (0, 0))
            past = [max(agreed * PAST_WEIGHT, min(agreed, MIN_AGREEMENTS)), disagreed * PAST_WEIGHT]
            now = comparisons[source, True], comparisons[source, False]
            counts[source] = [round(old + new, 2) for old, new in zip(past, now, strict=True)]
        return Trust(counts)


def agrees(page: Sequence[Observation], other: Observation) -> bool | None:
    """Whether a tile's or an answer's price is one of the page's. None if either has none."""
    priced = [offer for offer in page if offer.price]
    if not (priced and other.price):
        return None
    return any(
        offer.price == other.price and other.currency in (offer.currency or other.currency, None)
        for offer in priced
    )


def markup_agrees(offer: Observation) -> bool | None:
    """None unless the page both shows a price and states one."""
    comparable = offer.price and offer.stated_price and not offer.only_stated
    return offer.price == offer.stated_price if comparable else None


def compare_sources(seen: Sightings) -> Iterator[tuple[SecondSource, bool]]:
    """Each agreement and disagreement with a product's page that the run can show."""
    for sighting in seen.products.each():
        source = sighting.main.source
        if source == "page":
            if (agreement := markup_agrees(sighting.main)) is not None:
                yield "markup", agreement
            continue
        page = seen.products.get(sighting_key("page", sighting.address))
        if page and (agreement := agrees(page.offers, sighting.main)) is not None:
            yield source, agreement


def best_sightings(seen: Sightings, trust: Trust, *, has_pages: bool) -> Iterator[Sighting]:
    """For each address the page, or else a trusted answer of the platform, or else a trusted tile.

    Tiles that link to nothing count only in a shop without product pages.
    """
    for sighting in seen.products.each():
        main, place = sighting.main, sighting.address
        better: list[Literal["page", "platform"]] = ["page"]
        if main.source == "list" and trust.accepts("platform"):
            better.append("platform")
        if main.source == "page" or not (main.has_page or has_pages):
            yield sighting
        elif main.has_page and main.price and trust.accepts(main.source):
            is_outdone = any(sighting_key(source, place) in seen.products for source in better)
            if not is_outdone and place not in seen.gone:
                yield sighting
