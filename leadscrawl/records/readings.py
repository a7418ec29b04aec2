"""What was read from snapshots. Records are flat, because Kibana cannot join."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from leadscrawl.records.base import Json, Record, Text

PageKind = Literal["product", "category", "article", "listing", "blocked", "gone", "other"]
SiteCategory = Literal["shop", "news", "blog", "other"]
Availability = Literal["InStock", "OutOfStock"]
OfferSource = Literal["page", "list", "platform"]  # a product's page, a tile, or a shop's JSON


@dataclass(slots=True, kw_only=True)
class Derived(Record):
    snapshot: str  # the evidence; for a versioned record, the first snapshot that showed it
    site: str
    url: str
    fetched_at: datetime
    kind: PageKind | None = None  # of the page
    category: SiteCategory | None = None  # of the site
    country: str | None = None
    language: str | None = None


@dataclass(slots=True, kw_only=True)
class Visit(Derived):
    """What one snapshot turned out to be. It has the snapshot's id.

    `kind` is None for a failure, a redirect that was not followed, or a page not yet read.
    """

    table = "visits"
    indexes = (("site", "stamp"), ("run", "kind"), ("url", "fetched_at"))

    run: str
    status: int
    stamp: str = ""  # what produced it; a stale stamp queues the snapshot for replay
    requested_url: str | None = None
    page: str | None = None
    model: int | None = None
    template: str | None = None
    problem: Text | None = None


@dataclass(slots=True, kw_only=True)
class Page(Derived):
    """One version of a page's content. Fetching it again unchanged adds none."""

    table = "pages"
    indexes = (("site", "fetched_at"), ("url", "fetched_at"), ("snapshot",), ("site", "story"))
    searchable = ("title", "text", "comments")

    stamp: str = ""
    canonical: str | None = None
    title: str | None = None  # an article's title, a product's name, or the page's <title>
    text: Text | None = None  # an article's body or a product's description
    author: str | None = None
    published: datetime | None = None
    updated: datetime | None = None
    comments: Json = None  # text, author and date of each comment or review
    fingerprint: str | None = None  # of an article's body, to find syndicated copies
    story: str | None = None  # shared by syndicated copies
    topic: str | None = None
    sentiment: float | None = None
    template: str | None = None
    fields: Json = None  # the wrapper's output: id, label, name and value of each
    labels: list[str] = field(default_factory=list)  # "label=value"
    evidence: Json = None  # for an article: each field's method, element and confidence
    extras: list[str] = field(default_factory=list)  # "field=value", from users' plugins


@dataclass(slots=True, kw_only=True)
class OfferValues(Derived):
    """What one snapshot says of one variant from one seller. `url` is the product's address."""

    run: str
    source: OfferSource = "page"
    main: bool = True  # the offer that the product's page shows first
    seller: str | None = None  # None for the shop itself
    tax: str | None = None  # "included" or "excluded", where the page says so
    page: str | None = None  # the version that holds its description, reviews and fields
    canonical: str | None = None
    requested_url: str | None = None
    other_urls: list[str] = field(default_factory=list)  # that showed the same product in this run
    variant: str | None = None
    name: str | None = None
    price: Decimal | None = None  # what an ordinary shopper pays, with tax
    regular_price: Decimal | None = None
    price_min: Decimal | None = None  # over the variants
    price_max: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    brand: str | None = None
    condition: str | None = None
    image: str | None = None
    rating: float | None = None
    review_count: int | None = None
    breadcrumbs: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # "label=value"
    other_prices: Json = None  # role: amount, for instalments, unit prices and the like
    variants: Json = None
    conflicts: list[str] = field(default_factory=list)  # where markup and the page disagree
    evidence: Json = None  # each field's method, element and confidence


class EarlierReading(NamedTuple):
    """What another setup or model read from the same snapshot."""

    setup: str
    model: int | None
    price: str | None
    currency: str | None
    availability: Availability | None
    outdone: bool  # its model was replaced in the past too, as far as bodies were left


@dataclass(slots=True, kw_only=True)
class Observation(OfferValues):
    """An offer as it was read, believed or not. Only another reading of its snapshot replaces it.

    The main offer of a product's page has the snapshot's id.
    """

    table = "observations"
    indexes = (("run",), ("snapshot",))

    has_page: bool = True  # False for a tile that links to no page: `url` is then the list's
    stated_price: Decimal | None = None  # the markup's, whichever price was chosen
    only_stated: bool = False  # no element shows the price
    modified_at: datetime | None = None  # Last-Modified, by the server's clock
    served_at: datetime | None = None  # Date, by the server's clock
    age: int = 0  # seconds for which a cache had kept the answer
    model: int | None = None
    misread: Json = None  # field: the value that a user's correction replaced
    setup: str = ""  # a hash of the release and the pins that read it
    earlier: Json = None  # the `EarlierReading`s that this one replaced, the oldest first


@dataclass(slots=True, kw_only=True)
class Offer(OfferValues):
    """An observation as it is believed: one for each run, product, variant and seller.

    It has the observation's id. A price or stock that a check doubts is left empty.
    """

    table = "offers"
    indexes = (
        ("product", "fetched_at", "currency", "price"),
        ("site", "fetched_at"),
        ("fetched_at",),
        ("run", "site", "country", "currency", "price", "fetched_at", "language"),
    )

    product: str
    key: str = ""  # the offer's lasting id; a product's first offer has the product's
    doubt: str | None = None  # the name of the check
    doubted_price: Decimal | None = None
    stale_at: datetime | None = None  # unless a later run confirms it


@dataclass(slots=True, kw_only=True)
class Link(Derived):
    """A link on the newest version of the page at `url`."""

    table = "links"
    indexes = (("url", "leads_to", "nofollow"), ("leads_to",), ("site",))

    target: str
    target_site: str
    leads_to: str = ""  # `urls.destination(target)`, by which the graph is walked
    anchor: str = ""
    sentiment: float | None = None  # of the text around it
    nofollow: bool = False
    navigation: bool = False  # in a menu, header or footer


@dataclass(slots=True, kw_only=True)
class LastReading(Record):
    """What the last page that had to be read at an address gave. It only ever saves time."""

    table = "last_readings"
    indexes = (("site",),)

    site: str
    key: str  # a digest of the reader, the status and the headers
    body: str
    fetched_at: datetime
    result: bytes  # a `PageResult` as JSON, compressed with zstd


@dataclass(slots=True, kw_only=True)
class Alias(Record):
    """The product that an address showed when it was last seen."""

    table = "aliases"
    indexes = (("site",), ("product",), ("url",))

    site: str
    product: str
    name: str | None = None
    url: str | None = None


@dataclass(slots=True, kw_only=True)
class StoryKey(Record):
    """One hash of an article's body, which is its id, and the first page that had it."""

    table = "story_keys"
    indexes = (("site",),)

    site: str
    page: str


TABLES = (Visit, Page, Observation, Offer, Link, LastReading, Alias, StoryKey)
