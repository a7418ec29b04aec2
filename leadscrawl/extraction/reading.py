"""Read one page with a site's model, or without one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leadscrawl.articles.article import Article
from leadscrawl.articles.reading import read_article
from leadscrawl.extraction.corrections import corrected, mark, taught_texts
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import ARTICLE_FIELDS, NO_PINS, PRODUCT_FIELDS, Pins
from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.readings import PageKind
from leadscrawl.records.state import Correction
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.lists.model import ListModel
from leadscrawl.shops.lists.tiles import read_tiles
from leadscrawl.shops.model import ShopModel
from leadscrawl.shops.product import Product
from leadscrawl.shops.reading import read_product
from leadscrawl.sites.languages import page_language
from leadscrawl.wrappers.matching import match_template
from leadscrawl.wrappers.model import Match


@dataclass(slots=True)
class Reading:
    document: Document
    model: SiteModel | None
    match: Match | None
    kind: PageKind
    product: Product | None = None
    article: Article | None = None
    misread: dict[str, str | None] = field(default_factory=dict)  # what corrections replaced
    entries: list[ListEntry] = field(default_factory=list)  # the tiles of a shop's list

    @property
    def language(self) -> str | None:
        profile = self.model.profile if self.model else None
        return page_language(self.document, self.kind, profile, self.match)


def read_page(document: Document, model: SiteModel | None = None, pins: Pins = NO_PINS) -> Reading:
    """The page's kind and its values, by the site's model or else by the page alone."""
    return extract_values(classify_page(document, model), pins)


def classify_page(document: Document, model: SiteModel | None) -> Reading:
    """The page's template and kind, and no values yet."""
    match = match_template(document, model.templates) if model else None
    kind = page_kind(document, model.profile if model else None, match)
    is_pageless = model is not None and model.lists is not None and model.lists.is_pageless
    if kind == "product" and is_pageless and read_tiles(document, list_model(model, None)):
        kind = "category"  # a list's last page may have a single product
    return Reading(document, model, None if kind in ("blocked", "gone") else match, kind)


def extract_values(
    reading: Reading,
    pins: Pins = NO_PINS,
    currency: str | None = None,
    corrections: Sequence[Correction] = (),
) -> Reading:
    """Fill in the product, the article or the tiles that the reading's kind calls for.

    `currency` is what the user says that the shop's ambiguous marks mean. `corrections` are
    those of this page.
    """
    document, model, match = reading.document, reading.model, reading.match
    if reading.kind == "product":
        shop = model.shop if model else None
        if currency:
            shop = (shop or ShopModel()).model_copy(update={"currency": currency})
        pinned = pins.read(document, PRODUCT_FIELDS)
        taught = taught_texts(model.taught if model else {}, match)

        def read(winning: dict[str, str]) -> Product:
            product = read_product(document, shop, match, taught | pinned | winning)
            mark(product, taught.keys() - pinned.keys(), "taught")
            return product

        reading.product, reading.misread = corrected(read({}), document, corrections, read)
    elif reading.kind == "article":
        pinned = pins.read(document, ARTICLE_FIELDS)
        reading.article = read_article(document, model.articles if model else None, match, pinned)
    elif reading.kind == "category" or _may_list_products(reading):
        reading.entries = read_tiles(document, list_model(model, currency))
    return reading


def list_model(model: SiteModel | None, currency: str | None) -> ListModel:
    """What is known of a shop's lists, with the currency that the user has named."""
    usual = model.shop.currency if model and model.shop else None
    lists = model.lists if model and model.lists else ListModel(currency=usual)
    return lists.model_copy(update={"currency": currency}) if currency else lists


def _may_list_products(reading: Reading) -> bool:
    is_shop = reading.model is not None and reading.model.profile.category == "shop"
    return is_shop and reading.kind in ("listing", "other")
