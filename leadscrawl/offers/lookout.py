"""During a crawl: which pages deserve a second look, and which tiles need their page."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from leadscrawl.offers.checks import is_older_copy
from leadscrawl.offers.evidence import Comparison
from leadscrawl.offers.factors import is_tax
from leadscrawl.offers.identity import product_id
from leadscrawl.offers.pairing import pair_offers
from leadscrawl.offers.sightings import address, address_of
from leadscrawl.offers.sources import LIST_SOURCES, OWN_PAGE_KINDS, SecondSource, agrees
from leadscrawl.offers.tracking import TrackedOffer
from leadscrawl.offers.update import stored_trust
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.readings import Alias, Observation, OfferSource, Visit
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is
from leadscrawl.store.spilling import Spilling

SURPRISING_RATIO = 1.5  # a third off, or half as much again


class Lookout:
    """Compares each answer of one run with what is believed. It only advises the crawl."""

    def __init__(self, store: Store, site: str) -> None:
        self._store, self._site, self._past = store, site, stored_trust(store, site)
        self.trust = self._past  # with the comparisons of this run so far
        self._comparisons: Counter[tuple[SecondSource, bool]] = Counter()
        self._seen: Spilling[list[Observation]] = Spilling()  # by source and address

    def look(self, observations: Sequence[Observation], visit: Visit) -> tuple[bool, list[str]]:
        """Of one answer: whether it is surprising, and the products whose own page is needed."""
        by_place: dict[str, list[Observation]] = {}
        for observation in observations:
            by_place.setdefault(address_of(observation), []).append(observation)
        if visit.kind in OWN_PAGE_KINDS and not observations:
            self._compare_sources("page", address(visit.url), [])
        known = self._known(by_place)
        surprising, to_confirm = False, []
        for place, seen in by_place.items():
            main = seen[0]
            if main.has_page:
                self._compare_sources(main.source, place, seen)
            pairing = pair_offers(seen, known.get(place, []))
            compared = [
                Comparison(offer.record.product, observation, offer.memory)
                for observation in seen
                if (offer := pairing.known.get(observation.id))
            ]
            is_last_word = not main.has_page or self.trust.stands_alone(main.source)
            if is_last_word or main.source == "page":
                is_mute = is_last_word and main.source == "page"
                surprising |= not is_mute and any(map(_is_surprising, compared))
            elif _needs_page(main, compared, known.get(place, [])):
                to_confirm.append(main.url)
        return surprising, to_confirm

    @cached_property
    def _pageless(self) -> dict[str, str]:
        """The products that have no page, by the address that stands for one."""
        products = self._store.scan(ListedProduct, [Is("site", self._site), Is("has_page", False)])
        return {place: product.id for product in products for place in product.addresses}

    def _known(self, by_place: dict[str, list[Observation]]) -> dict[str, list[TrackedOffer]]:
        mains = {place: seen[0] for place, seen in by_place.items()}
        places = {product_id(m.site, m.url): place for place, m in mains.items() if m.has_page}
        products = {places[a.id]: a.product for a in scan_among(self._store, Alias, "id", places)}
        for place in (place for place, main in mains.items() if not main.has_page):
            if place in self._pageless:
                products[place] = self._pageless[place]
        offers: dict[str, list[TrackedOffer]] = {product: [] for product in products.values()}
        for offer in scan_among(self._store, CurrentOffer, "product", offers):
            offers[offer.product].append(TrackedOffer.load(offer))
        return {place: offers[product] for place, product in products.items()}

    def _compare_sources(self, own: OfferSource, place: str, seen: list[Observation]) -> None:
        if f"{own} {place}" in self._seen:
            return
        self._seen[f"{own} {place}"] = [_priced(observation) for observation in seen]
        page = self._seen.get(f"page {place}")
        for source in (each for each in LIST_SOURCES if own in ("page", each)):
            other = self._seen.get(f"{source} {place}")
            if page is not None and other and other[0].price:
                if (agreement := agrees(page, other[0])) is not None:
                    self._comparisons[source, agreement] += 1
                self._comparisons["linked", agreement is not None] += 1
                self.trust = self._past.updated(self._comparisons)


def _is_surprising(each: Comparison) -> bool:
    seen, known = each.seen, each.known
    if known.price and not seen.price and seen.availability != "OutOfStock":
        return True
    if (each.ratio or each.stock_differs) and is_older_copy(each):
        return True
    if not (each.ratio and known.price and seen.price):
        return each.currency_differs
    is_far = not 1 / SURPRISING_RATIO < each.ratio < SURPRISING_RATIO
    is_retaxed = seen.tax != known.tax and is_tax((float(known.price), float(seen.price)))
    is_back = [seen.price] == known.earlier_prices[-1:]  # perhaps a cache's copy
    return is_far or is_retaxed or is_back or each.currency_differs


def _needs_page(tile: Observation, compared: list[Comparison], offers: list[TrackedOffer]) -> bool:
    listed = [offer.record for offer in offers if not offer.record.gone]
    if not (listed and compared and tile.price):
        return True
    is_one_of_many = tile.source == "list" and len(listed) > 1
    if any(
        c.ratio or c.currency_differs or (c.stock_differs and not is_one_of_many) for c in compared
    ):
        return True
    # A tile confirms one price, so the other variants and sellers need the page before they age.
    return is_one_of_many and any(
        tile.fetched_at - offer.price_seen_at >= (offer.stale_at - offer.price_seen_at) / 2
        for offer in listed
        if offer.stale_at and offer.price_seen_at
    )


def _priced(seen: Observation) -> Observation:
    """No more of it than a comparison of prices needs."""
    return Observation(
        id=seen.id,
        snapshot=seen.snapshot,
        site=seen.site,
        url=seen.url,
        fetched_at=seen.fetched_at,
        run=seen.run,
        price=seen.price,
        currency=seen.currency,
    )
