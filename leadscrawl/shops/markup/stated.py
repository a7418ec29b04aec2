"""What a page states of its product for programs, whichever syntax it uses."""

from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from leadscrawl.html.document import Document, Element
from leadscrawl.html.evidence import Evidence
from leadscrawl.records.readings import Availability

MAX_OFFERS = 500
STATED = 0.75  # the confidence in a value that the markup alone gives, where no ranker judged it


@dataclass(slots=True, kw_only=True, eq=False)
class StatedOffer:
    """One offer or variant."""

    method: str  # "json-ld", "microdata", "rdfa", "opengraph", "script" or "selector"
    element: Element | None = None
    prices: list[Decimal] = field(default_factory=list)  # what its price may mean, likeliest first
    is_scale_known: bool = True  # False if only the page can tell which of them is meant
    regular_price: Decimal | None = None
    highest_price: Decimal | None = None
    is_net: bool = False
    currency: str | None = None
    availability: Availability | None = None
    condition: str | None = None
    lapse: timedelta | None = None  # how long its price had been out of date when it was fetched
    name: str | None = None
    variant: str | None = None  # its options, such as "Red / 42"
    seller: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    selectors: list[dict[str, str]] = field(default_factory=list)  # URL parameters that select it

    @property
    def price(self) -> Decimal | None:
        return self.prices[0] if self.prices and self.is_scale_known else None

    @property
    def is_used(self) -> bool:
        return self.condition not in (None, "new")

    def evidence(self, document: Document, confidence: float) -> Evidence:
        path = None if self.element is None else document.path(self.element)
        return Evidence(self.method, path, confidence)


def parameters(url: str) -> dict[str, str]:
    """The address's query parameters; none if they are malformed."""
    try:
        return dict(parse_qsl(urlsplit(url).query, max_num_fields=50))
    except ValueError:
        return {}


def selected(offers: list[StatedOffer], url: str) -> tuple[StatedOffer, str] | None:
    """The one variant that the URL's parameters select, and the words that select it."""
    asked = parameters(url)
    found = []
    for offer in offers if asked and len(offers) > 1 else []:
        matching = [s for s in offer.selectors if s and s.items() <= asked.items()]
        if matching:
            found.append((offer, " ".join(value for _, value in sorted(matching[0].items()))))
        elif offer.sku and offer.sku in asked.values():
            found.append((offer, offer.sku))
    return found[0] if len(found) == 1 else None
