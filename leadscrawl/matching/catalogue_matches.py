"""Find the listings of the catalogue's products, down to the variant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from leadscrawl.matching.entries import (
    Variants,
    comparable,
    entry_of,
    labels_of,
    market_of,
    variants_of,
)
from leadscrawl.matching.features import Comparable
from leadscrawl.matching.matcher import STRENGTH, Shortlist, judge
from leadscrawl.matching.model import MatchModel
from leadscrawl.matching.rules import ruled_out
from leadscrawl.matching.variants import differ_in_amount, fitting_variants
from leadscrawl.matching.words import Rarity
from leadscrawl.records.base import record_id
from leadscrawl.records.catalogue import CatalogueMatch, CatalogueProduct
from leadscrawl.records.matches import MatchMethod, MatchVerdict
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Between, Is, Row

if TYPE_CHECKING:
    from leadscrawl.matching.catalogue_index import CatalogueIndex

MAX_SUGGESTIONS = 2  # for one row in one market


def update_catalogue_matches(store: Store, sites: Sequence[str], model: MatchModel) -> None:
    """Derive those shops' stored matches anew. The caller holds the lock on matching."""
    if not (rows := list(store.scan(CatalogueProduct, order=["place"]))):
        return
    old = {match.id: match for match in store.scan(CatalogueMatch)}
    others = [m for m in old.values() if m.site not in sites and m.method != "other_shop"]
    verdicts = list(store.scan(MatchVerdict, [Is("catalogue", True)]))
    new = {match.id: match for match in find_matches(store, rows, verdicts, model, sites, others)}
    store.put(
        [match for id, match in new.items() if match != old.get(id)],
        deleting=[(CatalogueMatch, id) for id in old.keys() - new.keys()],
    )


def find_matches(
    store: Store,
    rows: Sequence[CatalogueProduct],
    verdicts: list[MatchVerdict],
    model: MatchModel,
    sites: Sequence[str] | None = None,
    others: Iterable[CatalogueMatch] = (),
) -> list[CatalogueMatch]:
    """All matches and suggestions of the rows, in the light of the verdicts. Stores nothing.

    With `sites`, only those shops are searched, and `others` has what is known of the rest.
    """
    from leadscrawl.matching.catalogue_index import CatalogueIndex  # SciPy is slow to import

    index = CatalogueIndex(rows)
    refused = {(verdict.one, verdict.other) for verdict in verdicts if not verdict.same}
    if sites is None:
        sites = [row["site"] for row in store.aggregate(ListedProduct, [], ["site"], COUNT)]
    found = list(others)
    for site in sites:
        found += _in_shop(store, index, site, verdicts, refused, model)
    return found + _through_other_shops(store, index, found, refused)


class _Listings:
    """Some listings, each ready to be compared as the variant that a row speaks of."""

    def __init__(self, store: Store, ids: Iterable[str], rarity: Rarity) -> None:
        self.products = {p.id: p for p in scan_among(store, ListedProduct, "id", ids)}
        self.variants = variants_of(store, self.products.values())
        self.chosen: dict[Comparable, list[str]] = {}  # the labels that each stands for
        self._labels = labels_of(store, list(self.products.values()))
        self._rarity = rarity
        self._made: dict[tuple[str, ...], Comparable] = {}

    def for_row(self, row: Comparable, id: str) -> Comparable | None:
        """None if the row is none of its variants."""
        variants: Variants = self.variants.get(id, {})
        labels = fitting_variants(row.traits, variants) if variants else None
        if labels == [] or id not in self.products:
            return None
        if (key := (id, *(labels or ()))) not in self._made:
            entry = entry_of(self.products[id], variants)
            entry.labels = self._labels.get(id, [])
            if labels:
                own = entry_of(self.products[id], {label: variants[label] for label in labels})
                entry = replace(entry, id=record_id(*key), variant_codes=own.variant_codes)
                entry.variants = [_common_part(labels)]
                if len(variants) > 1:  # the listing's own codes are those of its first variant
                    entry.gtin = entry.mpn = entry.sku = None
            self._made[key] = replace(comparable(entry, self._rarity), product=id)
            self.chosen[self._made[key]] = labels or []
        return self._made[key]

    def match(
        self, row: Comparable, id: str, method: MatchMethod, reason: str, variant: str | None = None
    ) -> CatalogueMatch:
        """One that the user stated."""
        listing = self.for_row(row, id)
        return CatalogueMatch(
            id=record_id(row.id, id),
            row=row.id,
            product=id,
            site=self.products[id].site,
            variants=[variant] if variant else self.chosen[listing] if listing else [],
            state="confirmed",
            method=method,
            reason=reason,
        )


def _in_shop(
    store: Store,
    index: "CatalogueIndex",
    site: str,
    verdicts: list[MatchVerdict],
    refused: set[tuple[str, str]],
    model: MatchModel,
) -> Iterator[CatalogueMatch]:
    near = index.search(
        store.scan(ListedProduct, [Is("site", site)], order=["id"]),
        store.scan(CurrentOffer, [Is("site", site), Between("variant")]),
    )
    rows = {row.id: row for row in index.comparables}
    confirmed = {v.other for v in verdicts if v.same}
    confirmed = {p.id for p in scan_among(store, ListedProduct, "id", confirmed) if p.site == site}
    ids = confirmed.union((id for _, id in near.addressed), *near.candidates.values())
    listings = _Listings(store, ids, near.rarity)
    found = [
        listings.match(rows[v.one], v.other, "user", "you confirmed it", v.variant)
        for v in verdicts
        if v.same and v.one in rows and v.other in confirmed
    ]
    for place, id in sorted(near.addressed):
        row = index.comparables[place]
        # A page that lacks the row's size is its page, and still does not sell it.
        if (row.id, id) not in refused and listings.for_row(row, id):
            found.append(listings.match(row, id, "address", "its address is in your catalogue"))
    for place, id in near.faint:
        if id in listings.products and index.is_other_brand(place, listings.products[id]):
            near.candidates[place].remove(id)
    shortlists = []
    for place, candidates in sorted(near.candidates.items()):
        row = index.comparables[place]
        made = (
            listings.for_row(row, id) for id in sorted(candidates) if (row.id, id) not in refused
        )
        shortlists.append(Shortlist(row, list(filter(None, made)), index.siblings.get(place, ())))
    for pair in judge(shortlists, model):
        id, labels = pair.other.product, listings.chosen[pair.other]
        variants = listings.variants.get(id, {})
        vague = pair.method != "gtin" and differ_in_amount(
            {x: variants[x] for x in labels or variants}
        )
        found.append(
            CatalogueMatch(
                id=record_id(pair.one.id, id),
                row=pair.one.id,
                product=id,
                site=site,
                variants=labels,
                state="automatic" if pair.certain and not vague else "suggested",
                method=pair.method,
                score=pair.score,
                reason=pair.reason + ", but it is sold in several amounts" * vague,
            )
        )
    return _assigned(found, listings.products)


def _assigned(
    found: list[CatalogueMatch], products: dict[str, ListedProduct]
) -> Iterator[CatalogueMatch]:
    """A variant is one row's. A row that has a listing in a market takes no other there by name."""
    taken: dict[str, list[CatalogueMatch]] = defaultdict(list)
    served: set[tuple[str, str]] = set()
    suggested: Counter[tuple[str, str]] = Counter()
    for match in sorted(found, key=_rank):
        listed = products[match.product]
        place = match.row, market_of(listed)
        rivals = [other for other in taken[match.product] if _overlap(match, other)]
        if match.state == "confirmed":  # the user may give one listing to several rows
            rivals = [other for other in rivals if other.row == match.row]
        if rivals or (place in served and (match.method == "name" or match.state == "suggested")):
            continue
        if match.state != "suggested":
            taken[match.product].append(match)
            served.add(place)
            yield match
        elif not listed.gone and suggested[place] < MAX_SUGGESTIONS:
            suggested[place] += 1
            yield match


def _rank(match: CatalogueMatch) -> tuple[bool, int, bool, float]:
    """Equal ones keep the matcher's order. A row for one size goes before a row for all."""
    return match.state == "suggested", -STRENGTH[match.method], not match.variants, -match.score


def _overlap(one: CatalogueMatch, other: CatalogueMatch) -> bool:
    if one.row == other.row or not (one.variants or other.variants):
        return True
    return not set(one.variants).isdisjoint(other.variants)


def _through_other_shops(
    store: Store,
    index: "CatalogueIndex",
    direct: list[CatalogueMatch],
    refused: set[tuple[str, str]],
) -> list[CatalogueMatch]:
    """A shop that gives no code is reached through its match with one that does."""
    sure = [match for match in direct if match.state != "suggested"]
    linked = {row["id"]: row for row in _places(store, "id", (match.product for match in sure))}
    rows_of: dict[str, dict[str, CatalogueMatch]] = defaultdict(dict)  # by group and row
    served = set()
    for match in (match for match in sure if match.product in linked):
        known = linked[match.product]
        rows_of[known["match"] or ""].setdefault(match.row, match)
        served.add((match.row, known["site"], known["country"], known["gone"]))
    rows_of.pop("", None)
    fellows = [row for row in _places(store, "match", rows_of) if row["id"] not in linked]
    listings = _Listings(store, (fellow["id"] for fellow in fellows), Rarity())
    rows, found = {row.id: row for row in index.comparables}, []
    for fellow in fellows:
        id, claims = fellow["id"], []
        for row, via in sorted(rows_of[fellow["match"]].items()):
            place = row, fellow["site"], fellow["country"], fellow["gone"]
            listing = listings.for_row(rows[row], id)
            if (
                not listing
                or place in served
                or (row, id) in refused
                or ruled_out(rows[row], listing)
            ):
                continue
            # A row that was one variant over there must find its variant here too.
            if listings.chosen[listing] or not (via.variants and id in listings.variants):
                reason = f"it is the same product as yours at {via.site}"
                claim = listings.match(rows[row], id, "other_shop", reason)
                claims.append(
                    replace(claim, id=record_id(claim.id), state="automatic", score=via.score)
                )
        found += [one for one in claims if sum(_overlap(one, other) for other in claims) == 1]
    return found


def _places(store: Store, field: str, values: Iterable[str]) -> Iterator[Row]:
    by = ["id", "match", "site", "country", "gone"]
    for condition in among(field, values):
        yield from store.aggregate(ListedProduct, [condition], by, COUNT)


def _common_part(labels: list[str]) -> str:
    """Of "Red / 41" and "Red / 42", it is "Red"."""
    first, *rest = (label.split(" / ") for label in labels)
    return " / ".join(part for part in first if all(part in other for other in rest))
