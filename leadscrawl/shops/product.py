"""What a product page offers."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from leadscrawl.html.evidence import Evidence
from leadscrawl.records.readings import Availability

Tax = Literal["included", "excluded"]

# The methods of a price's evidence when no element shows it, and only the markup states it.
MARKUP_METHODS = frozenset({"json-ld", "microdata", "rdfa", "opengraph", "script"})


@dataclass(slots=True, kw_only=True)
class PageOffer:
    """One variant from one seller. No two offers of a page have both of these in common."""

    variant: str | None = None  # "M" or "Red / 42", whichever variant the page has selected
    seller: str | None = None  # None for the shop itself
    main: bool = False  # the one that the page shows; it has the product's price
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    condition: str | None = None
    price: Decimal | None = None
    regular_price: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by field


@dataclass(slots=True, kw_only=True)
class VariantSummary:
    """A variant as the markup states it. `PageOffer` weighs that against the page."""

    name: str | None = None
    sku: str | None = None
    gtin: str | None = None
    price: Decimal | None = None
    availability: Availability | None = None


@dataclass(slots=True, kw_only=True)
class Review:
    """What one customer wrote of the product."""

    text: str
    author: str | None = None
    date: str | None = None  # ISO 8601
    rating: float | None = None


@dataclass(slots=True, kw_only=True)
class Product:
    """All that one page says of its product. None means unknown."""

    name: str | None = None
    price: Decimal | None = None  # what an ordinary shopper pays, with tax
    regular_price: Decimal | None = None
    price_min: Decimal | None = None  # over the variants
    price_max: Decimal | None = None
    stated_price: Decimal | None = None  # the markup's for the main offer, believed or not
    currency: str | None = None
    tax: Tax | None = None  # as the words at the price say, or else the page
    availability: Availability | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    brand: str | None = None
    condition: str | None = None
    image: str | None = None
    description: str | None = None
    rating: float | None = None
    review_count: int | None = None
    variant: str | None = None  # set when the URL selects one other than the default
    breadcrumbs: list[str] = field(default_factory=list)
    other_prices: dict[str, Decimal] = field(default_factory=dict)  # by role
    variants: list[VariantSummary] = field(default_factory=list)
    # Empty if there is one offer. Otherwise all of them, of which exactly one is the main one.
    offers: list[PageOffer] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # where markup and the page disagree
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by field
