"""Shape what was read of a product page, a list or a platform's answer into observations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

from leadscrawl.clock import utc
from leadscrawl.html.evidence import Evidence
from leadscrawl.records.base import columns, plain, record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import Derived, Observation, OfferSource, Page, Visit
from leadscrawl.shops.lists.entries import ListEntry
from leadscrawl.shops.product import MARKUP_METHODS, PageOffer, Product
from leadscrawl.urls import clean_url, site_of

MAX_NAME_LENGTH = 1000
MAX_AGE_SECONDS = 10**9  # thirty years; more is a broken header
_OF_OFFER = ("variant", "seller", "price", "regular_price", "availability")
_CODES = ("sku", "mpn", "gtin")
_ONLY_OF_MAIN: dict[str, Any] = dict.fromkeys(
    ("variants", "other_prices", "stated_price", "misread")
)


def page_observations(
    product: Product,
    misread: Mapping[str, str | None],
    page: Page,
    snapshot: Snapshot,
    visit: Visit,
    setup: str,
) -> list[Observation]:
    """One for each variant and seller. The main one comes first, and has the snapshot's id."""
    whole = replace(
        _observation(product, snapshot, visit, setup),
        page=page.id,
        canonical=page.canonical,
        requested_url=snapshot.requested_url,
        labels=page.labels,
        misread=dict(misread) or None,
    )
    return list(_by_offer(whole, product))


def list_observations(
    entries: Sequence[ListEntry], source: OfferSource, snapshot: Snapshot, visit: Visit, setup: str
) -> list[Observation]:
    """Of the entries that are this site's own products, and give a price."""
    found: dict[str, Observation] = {}
    for entry in entries:
        if entry.url and site_of(entry.key) != snapshot.site:
            continue
        whole = replace(
            _observation(entry.product, snapshot, visit, setup),
            id=record_id(snapshot.id, entry.key),
            url=clean_url(entry.key) if entry.url else snapshot.url,
            has_page=entry.url is not None,
            source=source,
            kind="product",
        )
        offers = list(_by_offer(whole, entry.product))
        if whole.name and any(offer.price for offer in offers):
            found |= {offer.id: offer for offer in offers}
    return list(found.values())


def evidence_json(evidence: Mapping[str, Evidence]) -> dict[str, Any]:
    """As records keep it. What was passed over is left out: `explain` reads the page again."""
    return {
        name: {"method": e.method, "path": e.path, "confidence": round(e.confidence, 2)}
        for name, e in evidence.items()
    }


def _observation(product: Product, snapshot: Snapshot, visit: Visit, setup: str) -> Observation:
    values = {name: getattr(visit, name) for name in columns(Derived)}
    values |= {
        f.name: getattr(product, f.name) for f in fields(product) if f.name in columns(Observation)
    }
    values |= {
        "name": product.name and product.name[:MAX_NAME_LENGTH],
        "other_prices": plain(product.other_prices) or None,
        "variants": plain(product.variants) or None,
        "evidence": evidence_json(product.evidence),
    }
    headers = snapshot.headers or {}
    age = headers.get("age", "").strip()
    return Observation(
        **values,
        run=snapshot.run,
        only_stated=_is_only_stated(product.evidence),
        modified_at=_http_time(headers.get("last-modified")),
        served_at=_http_time(headers.get("date")),
        age=min(int(age[:12]), MAX_AGE_SECONDS) if age.isdecimal() else 0,
        model=visit.model,
        setup=setup,
    )


def _by_offer(whole: Observation, product: Product) -> Iterator[Observation]:
    if not product.offers:
        yield whole
        return
    main = next((offer for offer in product.offers if offer.main), None)
    for offer in sorted(product.offers, key=lambda offer: offer is not main):
        own = {name: getattr(offer, name) for name in _OF_OFFER} | _codes(whole, offer, main)
        own |= {"currency": offer.currency or whole.currency}
        if offer is main:
            evidence = evidence_json(offer.evidence | product.evidence)
            yield replace(whole, evidence=evidence, **own)
        else:
            yield replace(
                whole,
                id=record_id(whole.id, offer.variant, offer.seller),
                main=False,
                evidence=evidence_json(offer.evidence),
                only_stated=_is_only_stated(offer.evidence),
                labels=[],
                conflicts=[],
                **own,
                **_ONLY_OF_MAIN,
            )


def _codes(whole: Observation, offer: PageOffer, main: PageOffer | None) -> dict[str, Any]:
    """An offer without a code of its own has the product's, unless that is another variant's."""
    is_alike = main is not None and offer.variant == main.variant
    codes = {"condition": offer.condition or (whole.condition if is_alike else None)}
    for name in _CODES:
        is_the_groups = name != "gtin" and not (main and getattr(main, name))
        inherited = getattr(whole, name) if is_alike or is_the_groups else None
        codes[name] = getattr(offer, name) or inherited
    return codes


def _is_only_stated(evidence: Mapping[str, Evidence]) -> bool:
    return "price" in evidence and evidence["price"].method in MARKUP_METHODS


def _http_time(header: str | None) -> datetime | None:
    try:
        return utc(parsedate_to_datetime(header)) if header else None
    except (ValueError, OverflowError):
        return None
