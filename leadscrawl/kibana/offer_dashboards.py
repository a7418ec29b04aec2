"""The dashboards of variants and sellers, of the position against the catalogue, and of holds."""

from leadscrawl.kibana.panels import Dashboard, Each, LensPanel, Measure, Top
from leadscrawl.records.catalogue import Position, ShopPosition
from leadscrawl.records.offers import Change, CurrentOffer, Hold

_BELIEVED = "gone: false and price: * and not doubt: * and stale_at > now"
_DAY, _SHOPS = Each("Day", "d"), Top("Shop", ("site",), 200)
_CURRENCY = Top("Currency", ("currency",), 5)
_PRODUCTS, _OFFERS = Measure("Products", "unique_count", "product"), Measure("Offers", "count")
_PRICE_NOW = (Measure("Lowest", "min", "price"), Measure("Seen", "min", "price_seen_at"))
_MINE = Top("My product", ("key", "name"), 1000)

VARIANTS_AND_SELLERS = Dashboard(
    "offers",
    "Variants and sellers",
    "What each size and each marketplace seller costs now. No lowest price is stale or doubted.",
    {"name": "Product", "site": "Shop", "seller": "Seller", "variant": "Variant"},
    (
        LensPanel(
            "Each seller's prices now",
            "table",
            CurrentOffer,
            (Top("Product", ("name", "site", "seller"), 200), _CURRENCY),
            _PRICE_NOW,
            _BELIEVED,
        ),
        LensPanel(
            "Each variant's prices now",
            "table",
            CurrentOffer,
            (Top("Product", ("name", "site", "variant"), 200), _CURRENCY),
            _PRICE_NOW,
            _BELIEVED,
        ),
        LensPanel(
            "Products of each seller",
            "bar_horizontal_stacked",
            CurrentOffer,
            (Top("Seller", ("seller",)), Top("Shop", ("site",))),
            (_PRODUCTS,),
            "gone: false",
        ),
        LensPanel(
            "Sold-out variants",
            "table",
            CurrentOffer,
            (Top("Product", ("name", "site"), 200),),
            (Measure("Variants", "unique_count", "variant"),),
            "gone: false and variant: * and availability: OutOfStock",
        ),
        LensPanel(
            "Sellers' changes each day",
            "bar_stacked",
            Change,
            (_DAY, Top("Seller", ("seller",))),
            (Measure("Changes", "count"),),
            "offers > 0",
            wide=True,
        ),
    ),
)

POSITION = Dashboard(
    "position",
    "Position against the catalogue",
    "Where your own products stood after the latest crawl. A negative gap is an undercut.",
    {"site": "Shop"},
    (
        LensPanel(
            "The cheapest offer of each product",
            "table",
            Position,
            (_MINE, _SHOPS, _CURRENCY),
            (
                Measure("Reference", "min", "reference"),
                Measure("Price", "min", "price"),
                Measure("Gap", "min", "gap"),
                Measure("Gap, %", "min", "gap_percent"),
                Measure("Change in a week, %", "min", "week_change_percent"),
                Measure("Seen", "min", "price_seen_at"),
            ),
            wide=True,
        ),
        LensPanel(
            "Shops of each product",
            "table",
            Position,
            (_MINE,),
            (
                Measure("List it", "min", "shops_listing"),
                Measure("In stock", "min", "shops_in_stock"),
                Measure("Below reference", "min", "shops_below"),
            ),
        ),
        LensPanel(
            "My range in each shop",
            "table",
            ShopPosition,
            (_SHOPS,),
            (
                Measure("Listed, %", "min", "listed_percent"),
                Measure("In stock, %", "min", "in_stock_percent"),
                Measure("Below reference, %", "min", "below_percent"),
                Measure("Price index", "min", "price_index"),
            ),
        ),
    ),
)

HOLDS = Dashboard(
    "holds",
    "Held runs and old prices",
    "What the checks doubted and how that was settled, and the prices that are not believed now.",
    {"site": "Shop"},
    (
        LensPanel(
            "Held runs",
            "table",
            Hold,
            (_SHOPS, Top("Check", ("cause",)), Top("State", ("state",))),
            (Measure("Runs", "count"), Measure("Products", "sum", "products")),
        ),
        LensPanel(
            "Holds each day",
            "bar_stacked",
            Hold,
            (_DAY, Top("Check", ("cause",))),
            (Measure("Holds", "count"),),
        ),
        LensPanel(
            "In doubt now",
            "table",
            CurrentOffer,
            (_SHOPS, Top("Check", ("doubt",))),
            (_PRODUCTS, _OFFERS),
            "gone: false",
        ),
        LensPanel(
            "Stale prices",
            "table",
            CurrentOffer,
            (_SHOPS,),
            (_PRODUCTS, Measure("Oldest", "min", "price_seen_at")),
            "gone: false and stale_at < now",
        ),
    ),
)
