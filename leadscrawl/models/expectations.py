"""What is known of a page's values without asking the model that is being judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from leadscrawl.articles.declared import own_items
from leadscrawl.html import markup
from leadscrawl.html.document import Document
from leadscrawl.offers.factors import is_tax
from leadscrawl.offers.identity import product_id
from leadscrawl.records.offers import ListedProduct
from leadscrawl.records.readings import Alias, Offer, Page, Visit
from leadscrawl.shops.reading import read_product
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is, Not


@dataclass(slots=True)
class Expected:
    """From a user's correction, the page's markup, or else from what earlier runs believed."""

    document: Document
    name: str | None = None
    price: Decimal | None = None
    title: str | None = None
    date: str | None = None  # the day, in ISO 8601


def expectations(
    store: Store, documents: Sequence[Document], before: datetime | None = None
) -> list[Expected]:
    """For each page. Articles count as earlier if they were first stored `before` that time."""
    return [_expected(store, document, before) for document in documents]


def _expected(store: Store, document: Document, before: datetime | None) -> Expected:
    expected = Expected(document)
    alias = store.get(Alias, product_id(document.site, document.url))
    listed = store.get(ListedProduct, alias.product) if alias else None
    # What was read while no template fitted is the very thing that a new model is to mend.
    visit = listed and store.get(Visit, listed.snapshot or "-")
    if listed and visit and visit.template:
        expected.name, expected.price = listed.name, listed.price
    if listed or markup.items_of_type(document, "product"):
        stated, known = read_product(document).stated_price, expected.price
        is_net = stated and known and stated < known and is_tax((float(stated), float(known)))
        if stated and not is_net and not _is_users(store, listed):
            expected.price = stated
        return expected
    fitted = [Is("url", document.url), Is("kind", "article"), Not(Is("template", None))]
    if page := store.first(
        Page, [*fitted, Between("fetched_at", end=before)], order=["-fetched_at"]
    ):
        expected.title = page.title
    for item in own_items(document)[:1]:
        expected.title = expected.title or markup.text(item, "headline")
        expected.date = (markup.text(item, "datePublished") or "")[:10] or None
    if page and page.published and not expected.date:
        expected.date = page.published.date().isoformat()
    return expected


def _is_users(store: Store, listed: ListedProduct | None) -> bool:
    """Whether the believed price rests on a correction, a lesson or a pin."""
    offer = listed and store.get(Offer, listed.offer or "-")
    evidence = (offer.evidence or {}).get("price", {}) if offer else {}
    return evidence.get("method") in ("correction", "taught", "pin")
