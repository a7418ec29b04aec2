"""The catalogue as an index in memory, past which a shop's listings are streamed once."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from leadscrawl.batches import batched
from leadscrawl.matching.entries import market_of
from leadscrawl.matching.features import Comparable
from leadscrawl.matching.traits import describe, name_words
from leadscrawl.matching.words import Rarity
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.text import squash
from leadscrawl.urls import url_key

MIN_COSINE = 0.25  # of the words of a row and a listing that are worth a closer look
FAINT = 0.45  # below this cosine, not if they state different brands
NEAR_BEST = 0.6  # and the share of the cosine of the row's best listing in that market
MAX_LISTINGS = 4  # for one row in one market
MAX_SIBLINGS = 3
MAX_SHARING = 200  # rows or listings; a code that more have is a placeholder
UNKNOWN_WEIGHT = 0.7  # of a word that no row has: it may be rare, or the shop's stock phrase
_BATCH = 500
_PRUNE_AT = 300_000  # pairs

_Hits = NDArray[np.float64]  # a line for each pair: row, market, listing, cosine


@dataclass
class NearListings:
    """What one pass over a shop found. Rows are given by their place in the index."""

    rarity: Rarity = field(default_factory=Rarity)
    candidates: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    faint: set[tuple[int, str]] = field(default_factory=set)  # found by a few words alone
    addressed: set[tuple[int, str]] = field(default_factory=set)  # by the row's own URLs


class CatalogueIndex:
    """Finds each row's candidates by code, by address and by the cosine of weighted words."""

    def __init__(self, rows: Sequence[CatalogueProduct]) -> None:
        self.rows = rows
        names = [name_words(f"{r.brand or ''} {r.name} {r.variant or ''}") for r in rows]
        rarity = Rarity()
        for words in names:
            rarity.add(words)
        self.comparables = [_comparable(row, rarity) for row in rows]
        self._weights = {word: rarity.weight(word) for word in sorted(rarity.counts)}
        self._columns = {word: place for place, word in enumerate(self._weights)}
        self._names, self._vectors = names, self._matrix(names).T.tocsr()
        self._by_code: dict[str, set[int]] = defaultdict(set)
        self._by_address: dict[str, set[int]] = defaultdict(set)
        for place, row in enumerate(rows):
            for code in _codes(row):
                self._by_code[code].add(place)
            for url in row.urls:
                self._by_address[url_key(url if "://" in url else f"https://{url}")].add(place)

    @cached_property
    def siblings(self) -> dict[int, list[Comparable]]:
        """Each row's nearest rows."""
        nearest = defaultdict(list)
        for start in range(0, len(self.rows), _BATCH):
            names = self._names[start : start + _BATCH]
            hits = self._hits(names, [0] * len(names), start)[:, [2, 1, 0, 3]]
            for row, _, other, _ in _best(hits[hits[:, 0] != hits[:, 2]], MAX_SIBLINGS, 0).tolist():
                nearest[int(row)].append(self.comparables[int(other)])
        return dict(nearest)

    def search(
        self, listings: Iterable[ListedProduct], variants: Iterable[CurrentOffer]
    ) -> NearListings:
        """Both must be of one shop. Of a listing, only its id is kept in memory."""
        near = NearListings()
        ids: list[str] = []
        markets: dict[str, int] = {}
        kept: list[_Hits] = [np.empty((0, 4))]
        for batch in batched(listings, _BATCH):
            names = []
            for listed in batch:
                near.rarity.add(words := name_words(listed.name))
                names.append(words | name_words(listed.brand) if listed.brand else words)
                self._by_codes(listed, listed.id, near)
                for address in {url_key(listed.url), *listed.addresses} if self._by_address else ():
                    near.addressed |= {
                        (row, listed.id) for row in self._by_address.get(address, ())
                    }
            places = [markets.setdefault(market_of(listed), len(markets)) for listed in batch]
            kept.append(self._hits(names, places, len(ids)))
            ids += [listed.id for listed in batch]
            if sum(map(len, kept[1:])) > _PRUNE_AT:
                kept = [_best(np.concatenate(kept), MAX_LISTINGS, NEAR_BEST)]
        for offer in variants:
            self._by_codes(offer, offer.product, near)
        best = _best(np.concatenate(kept), MAX_LISTINGS, NEAR_BEST)
        for row, _, listing, cosine in best.tolist():
            candidates, id = near.candidates[int(row)], ids[int(listing)]
            if cosine < FAINT and id not in candidates:
                near.faint.add((int(row), id))
            candidates.add(id)
        return near

    def is_other_brand(self, place: int, listed: ListedProduct) -> bool:
        """Whether both state a brand, and neither names the other's."""
        row = self.rows[place]
        return all(
            brand and squash(brand) not in squash(text)
            for brand, text in (
                (row.brand, f"{listed.brand} {listed.name}"),
                (listed.brand, f"{row.brand} {row.name}"),
            )
        )

    def _by_codes(self, coded: ListedProduct | CurrentOffer, id: str, near: NearListings) -> None:
        for code in _codes(coded):
            if len(rows := self._by_code.get(code, ())) <= MAX_SHARING:
                for row in rows:
                    if len(near.candidates[row]) < MAX_SHARING:
                        near.candidates[row].add(id)

    def _hits(self, names: list[set[str]], markets: list[int], start: int) -> _Hits:
        cosines = self._matrix(names) @ self._vectors
        (close,) = np.nonzero(cosines.data >= MIN_COSINE)
        listings = np.searchsorted(cosines.indptr, close, side="right") - 1
        columns = cosines.indices[close], np.array(markets)[listings], listings + start
        return np.column_stack([*columns, cosines.data[close].round(5)])

    def _matrix(self, names: list[set[str]]) -> csr_array:
        """A line of length 1 for each name, without the columns of words that no row has."""
        weights, values, columns, ends = self._weights, [], [], [0]
        for words in names:
            known = [word for word in words if word in weights]
            own = [weights[word] for word in known]
            length = math.hypot(*own, UNKNOWN_WEIGHT * math.sqrt(len(words) - len(known)))
            values += [weight / length for weight in own]
            columns += [self._columns[word] for word in known]
            ends.append(len(columns))
        return csr_array((values, columns, ends), shape=(len(names), len(weights) + 1), dtype=float)


def _best(hits: _Hits, most: int, share: float) -> _Hits:
    """For each row and market, its `most` best hits that reach that share of the very best."""
    hits = hits[np.lexsort((hits[:, 2], -hits[:, 3], hits[:, 1], hits[:, 0]))]
    places = np.arange(len(hits))
    starts = np.any(np.diff(hits[:, :2], axis=0, prepend=-1) != 0, axis=1)
    first = np.maximum.accumulate(np.where(starts, places, 0))
    best: _Hits = hits[(places - first < most) & (hits[:, 3] >= share * hits[first, 3])]
    return best


def _codes(coded: CatalogueProduct | ListedProduct | CurrentOffer) -> list[str]:
    codes = (squash(code).lstrip("0") for code in (coded.gtin, coded.mpn, coded.sku) if code)
    return [code for code in codes if code]


def _comparable(row: CatalogueProduct, rarity: Rarity) -> Comparable:
    """A brand's own SKU is what shops give as its part number. An undercut is what the user looks
    for, so the price must not speak against a match, and is left out."""
    traits = describe(
        name=row.name,
        brand=row.brand,
        gtin=row.gtin,
        mpn=row.mpn,
        sku=row.sku,
        variant=row.variant,
        labels=[f"{heading}={text}" for heading, text in (row.own or {}).items()],
        variant_codes=[f"mpn={row.sku}"] if row.sku else [],
    )
    return Comparable(row.id, row.id, "", "the catalogue", traits, rarity)
