"""The user's word on whether two products are the same. It outlasts crawls, replays and imports."""

from collections.abc import Sequence
from datetime import UTC, datetime

from leadscrawl.clock import now
from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue_matches import update_catalogue_matches
from leadscrawl.matching.grouping import pair_id
from leadscrawl.matching.mentioned_products import name_products
from leadscrawl.matching.model import shipped_model
from leadscrawl.matching.suggestions import Side, side_of
from leadscrawl.matching.update import JOB, forget, update_shop, write_groups
from leadscrawl.records.catalogue import CatalogueMatch, CatalogueProduct
from leadscrawl.records.matches import MatchEntry, MatchVerdict, Pair
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import AnyOf, In, Is
from leadscrawl.text import fold
from leadscrawl.urls import clean_url, site_of, url_key

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def decide(
    store: Store, one: str, other: str | None = None, *, same: bool, variant: str | None = None
) -> bool:
    """Record a verdict as `verdict_on` takes it, and apply it.

    Returns whether the two are now matched: an earlier rejection can keep them apart.
    """
    verdict = verdict_on(store, one, other, same=same, variant=variant)
    record_verdicts(store, [verdict])
    if verdict.catalogue:
        return same
    ends = scan_among(store, MatchEntry, "id", (verdict.one, verdict.other))
    return len({entry.match for entry in ends}) == 1


def verdict_on(
    store: Store, one: str, other: str | None = None, *, same: bool, variant: str | None = None
) -> MatchVerdict:
    """A verdict, not yet stored, on a suggestion's id or on two products.

    A listing is given by its URL or id, and a product of the catalogue by its SKU, GTIN, key or id.
    Raises InputError for what is not in the store.
    """
    if other is None:
        one, other = _ends(store, one)
    first, second = sorted(
        (_product(store, given) for given in (one, other)),
        key=lambda product: (isinstance(product, ListedProduct), product.id),
    )
    if first == second:
        raise InputError(f"{one} and {other} are one product. Give two different ones.")
    if not isinstance(second, ListedProduct):
        raise InputError(f"{one} and {other} are both in your catalogue. Give a listing's URL.")
    if variant and isinstance(first, ListedProduct):
        raise InputError("A variant can be named only against a product of your catalogue.")
    return MatchVerdict(
        id=pair_id(first.id, second.id),
        one=first.id,
        other=second.id,
        same=same,
        time=now(),
        catalogue=isinstance(first, CatalogueProduct),
        variant=variant and _variant(store, second, variant),
        one_url=first.url if isinstance(first, ListedProduct) else None,
        other_url=second.url,
    )


def record_verdicts(store: Store, given: Sequence[MatchVerdict]) -> None:
    """Store them in one step, in place of earlier ones on the same pairs, and match anew."""
    with wait_for_turn(store, JOB):
        across = [verdict for verdict in given if not verdict.catalogue]
        store.put(given, deleting=[(Pair, verdict.id) for verdict in across])
        ends = (id for verdict in across for id in (verdict.one, verdict.other))
        write_groups(store, {e.id: e for e in scan_among(store, MatchEntry, "id", ends)}, [])
        _match_catalogue(store, given)


def undo(store: Store, id: str) -> MatchVerdict:
    """Remove a verdict, so that the matcher decides that pair again. Returns it."""
    with wait_for_turn(store, JOB):
        if not (verdict := store.get(MatchVerdict, id)):
            raise InputError(f"There is no verdict {id}. 'leadscrawl matches verdicts' lists them.")
        sites = set() if verdict.catalogue else forget(store, (verdict.one, verdict.other))
        store.delete(MatchVerdict, [Is("id", id)])
        for site in sorted(sites):
            update_shop(store, site, shipped_model())
        _match_catalogue(store, [verdict])
    return verdict


def verdicts(store: Store) -> list[tuple[MatchVerdict, Side, Side]]:
    """Newest first. A product that is no longer in the store has only its id and its address."""
    given = sorted(
        store.scan(MatchVerdict), key=lambda v: (v.time or _LONG_AGO, v.id), reverse=True
    )
    ids = [id for verdict in given for id in (verdict.one, verdict.other)]
    sides = {p.id: side_of(p) for p in scan_among(store, ListedProduct, "id", ids)}
    sides |= {row.id: side_of(row) for row in scan_among(store, CatalogueProduct, "id", ids)}
    return [
        (
            verdict,
            sides.get(verdict.one) or Side(id=verdict.one, url=verdict.one_url),
            sides.get(verdict.other) or Side(id=verdict.other, url=verdict.other_url),
        )
        for verdict in given
    ]


def _match_catalogue(store: Store, changed: Sequence[MatchVerdict]) -> None:
    """A verdict between shops needs no search, but may open or cut a way through another shop."""
    listed = scan_among(store, ListedProduct, "id", (v.other for v in changed if v.catalogue))
    update_catalogue_matches(store, sites := sorted({p.site for p in listed}), shipped_model())
    for site in sites:
        name_products(store, site)


def _ends(store: Store, id: str) -> tuple[str, str]:
    if match := store.get(CatalogueMatch, id):
        return match.row, match.product
    if pair := store.get(Pair, id) or store.get(MatchVerdict, id):
        return pair.one, pair.other
    raise InputError(
        f"There is no pair {id}. Give an id from 'leadscrawl matches list', "
        "or two products, each by its URL or by your SKU."
    )


def _product(store: Store, given: str) -> ListedProduct | CatalogueProduct:
    given = given.strip()
    if "://" in given:
        at = AnyOf([Is("url", clean_url(given)), Is("addresses", url_key(given))])
        if listed := store.first(
            ListedProduct, [Is("site", site_of(given)), at], order=["gone", "-last_seen"]
        ):
            return listed
        raise InputError(f"No product has the URL {given}. Crawl its shop first.")
    if known := store.get(CatalogueProduct, given) or store.get(ListedProduct, given):
        return known
    gtins = {given.lstrip("0").zfill(length) for length in (8, 12, 13, 14)}
    for condition in (
        Is("key", given),
        In("gtin", gtins),
        Is("sku", given),
        Is("mpn", given),
        Is("name", given),
    ):
        rows = list(store.scan(CatalogueProduct, [condition], order=["place"], limit=5))
        if len(rows) > 1:
            keys = ", ".join(f"'{row.key}'" for row in rows)
            raise InputError(f"Several of your products are '{given}'. Give one of: {keys}.")
        if rows:
            return rows[0]
    raise InputError(
        f"No product has the SKU, URL or id '{given}'. Import your catalogue, or crawl."
    )


def _variant(store: Store, listed: ListedProduct, given: str) -> str:
    offers = store.scan(CurrentOffer, [Is("product", listed.id)])
    labels = {fold(offer.variant): offer.variant for offer in offers if offer.variant}
    if fold(given) not in labels:
        known = ", ".join(sorted(labels.values())) or "none"
        raise InputError(f"{listed.url} has no variant '{given}'. It has: {known}.")
    return labels[fold(given)]
