"""Every view: its address, its place in the menu and the filters of its form."""

from collections.abc import Callable
from dataclasses import dataclass

from leadscrawl.web.panels import View
from leadscrawl.web.views import (
    dissemination,
    evidence,
    overview,
    paths,
    prices,
    product,
    reception,
    search,
    sites,
)


@dataclass(frozen=True)
class Route:
    """A view, with its address and its place in the menu."""

    path: str  # its JSON is at /api followed by this
    view: Callable[..., View]
    section: str | None = None
    tab: str | None = None
    form: str = ""  # the fields in `templates/form.html`


_SHOPS = "keyword shop country tag span"
_MENTIONS = "keyword site country language tag span min_relevance listings"
HOME = Route("/overview", overview.overview, "Overview", form="keyword site country tag")
ROUTES = (
    HOME,
    Route("/prices", prices.by_product, "Prices", "By product", _SHOPS),
    Route("/prices/shops", prices.by_shop, "Prices", "By shop", _SHOPS),
    Route("/prices/compare", prices.comparison, "Prices", "Comparison", _SHOPS),
    Route("/dissemination", dissemination.dissemination, "Dissemination", form=_SHOPS),
    Route("/reception", reception.trend, "Reception", "Trend", _MENTIONS),
    Route("/reception/words", reception.words, "Reception", "Words", _MENTIONS),
    Route(
        "/reception/snippets",
        reception.snippets,
        "Reception",
        "Snippets",
        f"{_MENTIONS} polarity word",
    ),
    Route(
        "/paths",
        paths.flow,
        "Access paths",
        "Flow",
        "target site country language depth navigation",
    ),
    Route("/paths/ranks", paths.ranks, "Access paths", "Most linked", "site country language tag"),
    Route("/changes", overview.changes, "Changes", form=f"{_SHOPS} change"),
    Route("/alerts", overview.alerts, "Alerts", form="site span"),
    Route("/sites", sites.sites, "Sites"),
    Route("/sites/<name>", sites.site, "Sites"),
    Route("/products/<name>", product.product, "Prices"),
    Route("/evidence/<name>", evidence.evidence),
    Route("/search", search.search, form="words site country language span"),
)
