"""The shipped dashboards. The first three are D5.4's figures 8 to 10."""

from leadscrawl.kibana.offer_dashboards import HOLDS, POSITION, VARIANTS_AND_SELLERS
from leadscrawl.kibana.panels import Dashboard, Each, LensPanel, Measure, Top
from leadscrawl.records.base import Record
from leadscrawl.records.catalogue import Position, ShopPosition
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, CurrentOffer, Hold, ListedProduct
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Link, Offer, Page, Visit

# Each data view's time field. Those without one are as things stand now.
VIEWS: dict[type[Record], str | None] = {
    Offer: "fetched_at",
    ListedProduct: None,
    CurrentOffer: None,
    Position: None,
    ShopPosition: None,
    Hold: "time",
    Change: "time",
    Mention: "time",
    Page: "fetched_at",
    Link: None,
    Rank: "day",
    Run: "started_at",
    Visit: "fetched_at",
}

_DAY, _WEEK = Each("Day", "d"), Each("Week", "w")
_SITE, _SITES = Top("Site", ("site",)), Top("Site", ("site",), 200)
_CURRENCY, _KEYWORD = Top("Currency", ("currency",), 5), Top("Keyword", ("keyword",), 10)
_RANGE = (Measure("Lowest", "min", "price"), Measure("Highest", "max", "price"))
_SENTIMENT = Measure("Sentiment", "average", "sentiment")
_MENTIONS, _LINKS = Measure("Mentions", "count"), Measure("Links", "count")
_PRODUCTS, _CHANGES = Measure("Products", "count"), Measure("Changes", "count")
_OF_PRODUCTS = {"name": "Product", "brand": "Brand", "site": "Shop", "country": "Country"}
_OPINION = "not withdrawn: true and not part: product_name and not part: description"
_LISTED, _IN_CONTENT = "gone: false", "navigation: false"

# Prices are always grouped by currency, so that no figure mixes two.
_PRICES = Dashboard(
    "prices",
    "Price evolution",
    "The lowest and highest price of products over time.",
    _OF_PRODUCTS | {"currency": "Currency"},
    (
        LensPanel(
            "Price of each product",
            "line",
            Offer,
            (_DAY, Top("Product", ("name", "site", "currency"))),
            _RANGE,
            "price: *",
            wide=True,
        ),
        LensPanel(
            "Price range of each shop",
            "line",
            Offer,
            (_DAY, Top("Shop", ("site", "currency"))),
            _RANGE,
            "price: *",
        ),
        LensPanel(
            "Prices in the period",
            "table",
            Offer,
            (_SITES, _CURRENCY),
            (*_RANGE, Measure("Mean", "average", "price"), Measure("Offers", "count")),
            "price: *",
        ),
        LensPanel(
            "Price changes",
            "table",
            Change,
            (Top("Product", ("name", "site"), 100),),
            (_CHANGES, Measure("Lowest change, %", "min", "percent")),
            "change: price_changed and offers > 0",
            wide=True,
        ),
    ),
)

_DISSEMINATION = Dashboard(
    "dissemination",
    "Product dissemination",
    "How many products each shop offers, country by country.",
    _OF_PRODUCTS,
    (
        LensPanel(
            "Products seen each day",
            "line",
            Offer,
            (_DAY, _SITE),
            (Measure("Products", "unique_count", "product"),),
            wide=True,
        ),
        LensPanel(
            "Listed now, by country",
            "bar_horizontal_stacked",
            ListedProduct,
            (Top("Country", ("country",)), _SITE),
            (_PRODUCTS,),
            _LISTED,
        ),
        LensPanel(
            "Listed now, by brand",
            "treemap",
            ListedProduct,
            (Top("Brand", ("brand",)), _SITE),
            (_PRODUCTS,),
            _LISTED,
        ),
        LensPanel(
            "Changes each day",
            "bar_stacked",
            Change,
            (_DAY, Top("Change", ("change",))),
            (_CHANGES,),
            "offers > 0",
            wide=True,
        ),
    ),
)

_RECEPTION = Dashboard(
    "mentions",
    "Mentions and sentiment",
    "How often, how kindly and in which words each site mentions the watched keywords.",
    {
        "keyword": "Keyword",
        "language": "Language",
        "site": "Site",
        "country": "Country",
        "part": "Part of the page",
        "relevance": "Relevance",
    },
    (
        LensPanel(
            "Mentions each week", "bar_stacked", Mention, (_WEEK, _KEYWORD), (_MENTIONS,), _OPINION
        ),
        LensPanel(
            "Sentiment each week", "line", Mention, (_WEEK, _KEYWORD), (_SENTIMENT,), _OPINION
        ),
        LensPanel(
            "Each site, week by week",
            "table",
            Mention,
            (_WEEK, Top("Site", ("site",), 50), _KEYWORD),
            (_MENTIONS, _SENTIMENT),
            _OPINION,
            wide=True,
        ),
        LensPanel(
            "Share of voice",
            "pie",
            Mention,
            (Top("Keyword", ("keyword",), 100),),
            (_MENTIONS,),
            _OPINION,
        ),
        LensPanel(
            "Describing words",
            "table",
            Mention,
            (_KEYWORD, Top("Word", ("descriptors",))),
            (_MENTIONS, _SENTIMENT),
            _OPINION,
        ),
    ),
    since="now-90d/d",
)

_PATHS = Dashboard(
    "paths",
    "Access paths",
    "The links that lead to a site or a page, without those in menus, headers and footers.",
    {
        "target_site": "To site",
        "target": "To page",
        "site": "From site",
        "category": "From kind of site",
        "language": "From language",
    },
    (
        LensPanel(
            "From site to site",
            "table",
            Link,
            (Top("To", ("target_site",), 50), Top("From", ("site",), 50)),
            (_LINKS, Measure("Pages", "unique_count", "url"), _SENTIMENT),
            _IN_CONTENT,
            wide=True,
        ),
        LensPanel(
            "Where links come from",
            "treemap",
            Link,
            (Top("Kind of site", ("category",)), _SITE),
            (_LINKS,),
            _IN_CONTENT,
        ),
        LensPanel(
            "Most linked pages",
            "table",
            Link,
            (Top("Page", ("target",), 100),),
            (_LINKS, _SENTIMENT),
            _IN_CONTENT,
        ),
    ),
)

_HEALTH = Dashboard(
    "health",
    "Crawl health",
    "Each site's yield, blocks and errors, run by run.",
    {"site": "Site", "country": "Country"},
    (
        LensPanel(
            "Newest run of each site",
            "table",
            Run,
            (Top("Site", ("site",), 1000),),
            (
                Measure("Outcome", "last_value", "outcome"),
                Measure("Pages", "last_value", "pages"),
                Measure("Products", "last_value", "products"),
                Measure("Articles", "last_value", "articles"),
                Measure("Blocked", "last_value", "blocked"),
                Measure("Errors", "last_value", "errors"),
            ),
            "finished_at: *",
            wide=True,
        ),
        LensPanel(
            "Products of each run",
            "line",
            Run,
            (_DAY, _SITE),
            (Measure("Products", "max", "products"),),
            "finished_at: *",
        ),
        LensPanel(
            "Products with a price",
            "line",
            Run,
            (_DAY, _SITE),
            (Measure("With a price", "min", "price_rate", percent=True),),
            "price_rate: *",
        ),
        LensPanel(
            "Blocks and errors",
            "bar_stacked",
            Run,
            (_DAY,),
            (Measure("Blocked", "sum", "blocked"), Measure("Errors", "sum", "errors")),
        ),
        LensPanel(
            "Kinds of page",
            "bar_stacked",
            Visit,
            (_DAY, Top("Kind", ("kind",))),
            (Measure("Answers", "count"),),
        ),
    ),
)

DASHBOARDS = (
    *(_PRICES, _DISSEMINATION, _RECEPTION, _PATHS, _HEALTH),
    *(VARIANTS_AND_SELLERS, POSITION, HOLDS),
)
