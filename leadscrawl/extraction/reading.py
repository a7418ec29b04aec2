"""Read one page with a site's model, or without one."""

from dataclasses import dataclass

from leadscrawl.articles.article import Article
from leadscrawl.articles.reading import read_article
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import ARTICLE_FIELDS, NO_PINS, PRODUCT_FIELDS, Pins
from leadscrawl.html.document import Document
from leadscrawl.html.language import language_of
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.readings import PageKind
from leadscrawl.shops.product import Product
from leadscrawl.shops.reading import read_product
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

    @property
    def language(self) -> str | None:
        return language_of(self.document)


def read_page(document: Document, model: SiteModel | None = None, pins: Pins = NO_PINS) -> Reading:
    match = match_template(document, model.templates) if model else None
    kind = page_kind(document, model.profile if model else None, match)
    reading = Reading(document, model, None if kind in ("blocked", "gone") else match, kind)
    if kind == "product":
        pinned = pins.read(document, PRODUCT_FIELDS)
        reading.product = read_product(document, model.shop if model else None, match, pinned)
    elif kind == "article":
        pinned = pins.read(document, ARTICLE_FIELDS)
        reading.article = read_article(document, model.articles if model else None, match, pinned)
    return reading
