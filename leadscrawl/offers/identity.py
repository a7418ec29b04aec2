"""Map a run's sightings to products: one product, at any address and under any name.

Codes outrank addresses and names. No observation is changed, and the result does not depend on
the order in which the run fetched its pages.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from leadscrawl.clock import iso
from leadscrawl.offers import clues
from leadscrawl.offers.clues import Traits, known_traits, page_traits
from leadscrawl.offers.sightings import Sighting, Sightings
from leadscrawl.offers.tracking import TrackedProduct
from leadscrawl.records.base import record_id
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import url_key

_SHARED = ""  # in place of a product's id: several have the clue, so it tells nothing


@dataclass(slots=True)
class Identified:
    """One product's sightings in one run. The first is the one that its offers are taken from."""

    product: str
    sightings: list[Sighting]
    is_unnoticed: bool = False  # new to us, but perhaps not to the shop, so it did not appear


@dataclass(slots=True)
class Identification:
    found: Spilling[Identified] = field(default_factory=Spilling)  # by product
    occupants: Spilling[str] = field(default_factory=Spilling)  # the product at each address
    duplicates: set[str] = field(default_factory=set)  # products that turned out to be another


def identify(
    products: Spilling[TrackedProduct], sightings: Iterable[Sighting], seen: Sightings
) -> Identification:
    """`products` are those that earlier runs found."""
    return _Identifier(products, seen).identify(sightings)


def product_id(site: str, url: str, variant: str | None = None) -> str:
    """The id of a product that was first seen at this address."""
    return record_id(site, url_key(url), variant)


class _Identifier:
    def __init__(self, products: Spilling[TrackedProduct], seen: Sightings) -> None:
        self.products, self.seen, self.result = products, seen, Identification()
        self.twins: Spilling[str] = Spilling()  # the product of each clue of this run
        self.owners: Spilling[tuple[str, bool]] = Spilling()  # and whether it is its own address
        for product in products.each():
            for place in product.record.addresses:
                self.owners[place] = product.record.id, place == product.record.addresses[-1]

    def identify(self, sightings: Iterable[Sighting]) -> Identification:
        # Known addresses come first, so that a new one joins their product and never the reverse.
        queue = Spilling((self._turn(sighting), sighting) for sighting in sightings)
        for sighting in queue.by_key():
            owner, _ = self.owners.get(sighting.address, (None, False))
            known = self.products[owner] if owner else None
            reused = known is not None and self._is_another(known, sighting)
            if reused and sighting.is_empty:
                continue
            product = self._at_home(sighting, None if reused else known) or self._moved(sighting)
            is_evident = known is None or (reused and _has_new_codes(known, sighting))
            self._assign(sighting, product or self._new_id(sighting), not is_evident)
        return self.result

    def _turn(self, sighting: Sighting) -> str:
        owner, is_own = self.owners.get(sighting.address, (None, False))
        is_led_to = any(place in self.owners for place in sighting.redirected_from)
        standing = 0 if is_own else 1 if owner else 2 if is_led_to else 3
        return f"{sighting.main.source != 'page':d}{standing}{_rank(sighting)}"

    def _at_home(self, sighting: Sighting, known: TrackedProduct | None) -> str | None:
        """The product of its address, or that of a twin page in this run."""
        relative = self.twins.get(clues.family(sighting) or "")
        if known and known.record.id not in self.result.found:
            if relative:
                self.result.duplicates.add(known.record.id)
            return relative or known.record.id
        if known and _stays(self.result.found[known.record.id].sightings[0], sighting):
            return known.record.id
        tile = [clues.tile_clue(sighting) or ""] if sighting.main.source != "page" else []
        twins = map(self.twins.get, (*clues.twin_clues(sighting), *tile))
        return relative or next(filter(None, twins), None)

    def _moved(self, sighting: Sighting) -> str | None:
        """A known product that this run has not seen elsewhere, and that the page shows."""
        traits = page_traits(sighting.offers)
        past = [(kind, self._past.get(clue)) for kind, clue in clues.past_clues(traits)]
        led = [("redirect", self.owners.get(p, [None])[0]) for p in sighting.redirected_from]
        by_code = [(kind, id) for kind, id in past if kind in ("gtin", "sku")]
        for kind, id in (*by_code, *led, *past[len(by_code) :]):
            if id and id not in self.result.found and self._is_move(kind, id, sighting, traits):
                return id
        return None

    def _is_move(self, kind: str, id: str, sighting: Sighting, new: Traits) -> bool:
        listed, old = self.products[id].record, known_traits(self.products[id])
        if clues.codes_differ(old, new) or old.market[0] != new.market[0]:
            return False
        if kind == "redirect":
            # Shops also redirect a product to its sibling or its successor.
            is_renamed = self._has_own_picture(old, new) and clues.is_like_name(old.name, new.name)
            is_same = clues.share_a_code(old, new) or clues.is_same_name(old.name, new.name)
            return is_same or is_renamed or listed.source != "page"
        place = listed.addresses[-1] if listed.addresses else None
        is_taken = self.result.occupants.get(place or "", id) != id
        has_left = listed.site != sighting.main.site or place in self.seen.gone or is_taken
        if kind == "sku":  # colours may share one
            return has_left or listed.gone or clues.is_same_name(old.name, new.name)
        return kind != "name" or has_left

    def _is_another(self, known: TrackedProduct, sighting: Sighting) -> bool:
        """Whether the known product's address now shows another one."""
        main, old, new = sighting.main, known_traits(known), page_traits(sighting.offers)
        readers = {(offer.memory.setup, offer.memory.model) for offer in known.offers}
        is_comparable = main.source == known.record.source == "page"
        if not is_comparable or main.misread or main.setup not in {setup for setup, _ in readers}:
            return False
        same_name = clues.is_same_name(old.name, new.name)
        if not clues.codes_differ(old, new):
            is_unlike = old.name and new.name and not clues.is_like_name(old.name, new.name)
            is_tied = clues.share_a_code(old, new) or self._has_own_picture(old, new)
            return bool(is_unlike) and not is_tied
        if old.gtins and new.gtins:  # a page may give only the barcode of the selected variant
            return not (same_name and (clues.share_a_code(old, new) or len(sighting.offers) > 1))
        # Shops renumber their own codes, and a new model may take another number for one.
        is_reread = (main.setup, main.model) not in readers
        return not (same_name or (is_reread and clues.is_like_name(old.name, new.name)))

    def _has_own_picture(self, old: Traits, new: Traits) -> bool:
        """Whether both show one picture, which is no logo or placeholder."""
        is_same = bool(old.picture) and old.picture == new.picture
        return is_same and self._past.get(_picture_clue(old)) != _SHARED

    @cached_property
    def _past(self) -> Spilling[str]:
        """The known product of each clue."""
        index: Spilling[str] = Spilling()
        for product in self.products.each():
            traits, id = known_traits(product), product.record.id
            for clue in (*(clue for _, clue in clues.past_clues(traits)), _picture_clue(traits)):
                index[clue] = id if index.get(clue, id) == id else _SHARED
        return index

    def _new_id(self, sighting: Sighting) -> str:
        main = sighting.main
        variant = main.variant if len(sighting.offers) == 1 else None
        id = product_id(main.site, main.url, variant if main.has_page else sighting.address)
        is_taken = id in self.products or id in self.result.found
        return record_id(id, main.run) if is_taken else id

    def _assign(self, sighting: Sighting, product: str, is_unnoticed: bool) -> None:
        found = self.result.found.get(product) or Identified(product, [], is_unnoticed)
        found.sightings = sorted([*found.sightings, sighting], key=_rank)
        self.result.found[product] = found
        self.result.occupants[sighting.address] = product
        self.result.duplicates.discard(product)
        for clue in (
            clues.family(sighting),
            clues.tile_clue(sighting),
            *clues.twin_clues(sighting),
        ):
            if clue and clue not in self.twins:
                self.twins[clue] = product


def _rank(sighting: Sighting) -> str:
    """The lowest is a priced page, at its canonical address or else the shortest."""
    main = sighting.main
    is_copy = clues.canonical_of(main) != sighting.address
    plainest = f"{is_copy:d}{len(sighting.address):05}{main.url}"
    return f"{main.source != 'page':d}{not main.price:d}{plainest} {iso(main.fetched_at)}{main.id}"


def _stays(first: Sighting, other: Sighting) -> bool:
    """Whether a further address of a product still shows it. Those that only looked alike part."""
    one, two = page_traits(first.offers), page_traits(other.offers)
    if other.main.source != "page":
        return True
    if clues.codes_differ(one, two) or one.market[0] != two.market[0]:
        return False
    is_tied = clues.share_a_code(one, two) or one.canonical == two.canonical
    return (is_tied and clues.is_same_name(one.name, two.name)) or not other.main.price


def _has_new_codes(known: TrackedProduct, sighting: Sighting) -> bool:
    old, new = known_traits(known), page_traits(sighting.offers)
    return clues.codes_differ(old, new) and not clues.is_same_name(old.name, new.name)


def _picture_clue(traits: Traits) -> str:
    return record_id("picture", traits.market[0], traits.picture)
