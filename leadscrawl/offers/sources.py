"""How far a site's tiles, platform answers and markup agree with what its product pages show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from leadscrawl.offers.sightings import Sighting, Sightings, sighting_key
from leadscrawl.offers.tracking import TrackedProduct
from leadscrawl.records.readings import Observation, OfferSource

# The other places where a site states a price, besides a product's visible page.
# "linked" counts whether the pages that lists lead to show any price to compare with.
SecondSource = Literal["list", "platform", "markup", "linked"]
LIST_SOURCES: tuple[Literal["list", "platform"], ...] = ("list", "platform")
OWN_PAGE_KINDS = ("product", "article", "other")  # what a product's page with no price reads as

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
        return source == "page" or enough or self.stands_alone(source)

    def rejects(self, source: str) -> bool:
        """Whether the product pages have contradicted it too often for chance."""
        return self.counts.get(source, (0, 0))[1] >= MIN_AGREEMENTS and not self.accepts(source)

    def stands_alone(self, source: str) -> bool:
        """Whether the pages that it leads to show no price, and have hardly ever gainsaid it."""
        priced, unpriced = self.counts.get("linked", (0, 0))
        against = max(priced, self.counts.get(source, (0, 0))[1])
        return unpriced >= MIN_AGREEMENTS and against <= MAX_DISAGREEMENT * unpriced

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
            yield "linked", True
        elif sighting.main.price and seen.answered.get(sighting.address) in OWN_PAGE_KINDS:
            yield "linked", False


def best_sightings(seen: Sightings, trust: Trust, *, has_pages: bool) -> Iterator[Sighting]:
    """For each address the page, or else a trusted answer of the platform, or else a trusted tile.

    Tiles that link to nothing count only in a shop without product pages.
    """
    for sighting in seen.products.each():
        main = sighting.main
        if not main.has_page:
            is_best = not has_pages
        else:
            is_best = main.source == _best_source(seen, trust, sighting.address)
        if is_best:
            yield sighting


def forget_wrong_listing(product: TrackedProduct, page: Sighting, seen: Sightings) -> None:
    """Drop a price that only a list ever gave, if it still does and the product's page differs.

    The list was wrong then, so the page's price is the first one and no change.
    """
    for offer in product.offers if page.main.source == "page" else ():
        memory = offer.memory
        listed = memory.source != "page" and seen.products.get(f"{memory.source} {page.address}")
        is_same = listed and memory.price in (each.price for each in listed.offers)
        if listed and is_same and agrees(page.offers, listed.main) is False:
            memory.price = None


def _best_source(seen: Sightings, trust: Trust, place: str) -> OfferSource:
    page = seen.products.get(sighting_key("page", place))
    if place in seen.gone or (page and any(offer.price for offer in page.offers)):
        return "page"
    for source in reversed(LIST_SOURCES):
        listed = seen.products.get(sighting_key(source, place))
        is_enough = trust.stands_alone if page else trust.accepts
        if listed and listed.main.price and is_enough(source):
            return source
    return "page"
