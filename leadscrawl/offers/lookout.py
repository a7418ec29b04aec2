"""During a crawl: which pages deserve a second look, and which tiles need their page."""

from collections import Counter
from collections.abc import Sequence

from leadscrawl.offers.checks import is_older_copy
from leadscrawl.offers.evidence import Comparison
from leadscrawl.offers.factors import is_tax
from leadscrawl.offers.identity import product_id
from leadscrawl.offers.pairing import pair_offers
from leadscrawl.offers.sightings import address_of
from leadscrawl.offers.sources import SecondSource, agrees
from leadscrawl.offers.tracking import TrackedOffer
from leadscrawl.offers.update import stored_trust
from leadscrawl.records.offers import CurrentOffer
from leadscrawl.records.readings import Alias, Observation
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.spilling import Spilling

SURPRISING_RATIO = 1.5  # a third off, or half as much again


class Lookout:
    """Compares each answer of one run with what is believed. It only advises the crawl."""

    def __init__(self, store: Store, site: str) -> None:
        self._store, self._past = store, stored_trust(store, site)
        self._trust = self._past
        self._comparisons: Counter[tuple[SecondSource, bool]] = Counter()
        self._seen: Spilling[list[Observation]] = Spilling()  # by source and address

    def trusts(self, source: str) -> bool:
        """Whether the source agrees with the product pages, those of this run included."""
        return self._trust.accepts(source)

    def look(self, observations: Sequence[Observation]) -> tuple[bool, list[str]]:
        """Of one answer: whether it is surprising, and the products whose own page is needed."""
        by_url: dict[str, list[Observation]] = {}
        for observation in observations:
            if observation.has_page:
                by_url.setdefault(observation.url, []).append(observation)
        known = self._known(by_url)
        surprising, to_confirm = False, []
        for url, seen in by_url.items():
            self._compare_sources(seen)
            pairing = pair_offers(seen, known.get(url, []))
            compared = [
                Comparison(offer.record.product, observation, offer.memory)
                for observation in seen
                if (offer := pairing.known.get(observation.id))
            ]
            if seen[0].source == "page":
                surprising |= any(map(_is_surprising, compared))
            elif _needs_page(seen[0], compared, known.get(url, [])):
                to_confirm.append(url)
        return surprising, to_confirm

    def _known(self, by_url: dict[str, list[Observation]]) -> dict[str, list[TrackedOffer]]:
        urls = {product_id(seen[0].site, url): url for url, seen in by_url.items()}
        products = {urls[a.id]: a.product for a in scan_among(self._store, Alias, "id", urls)}
        offers: dict[str, list[TrackedOffer]] = {product: [] for product in products.values()}
        for offer in scan_among(self._store, CurrentOffer, "product", offers):
            offers[offer.product].append(TrackedOffer.load(offer))
        return {url: offers[product] for url, product in products.items()}

    def _compare_sources(self, seen: list[Observation]) -> None:
        main, place = seen[0], address_of(seen[0])
        if f"{main.source} {place}" in self._seen:
            return
        self._seen[f"{main.source} {place}"] = [_priced(observation) for observation in seen]
        sources: tuple[SecondSource, ...] = ("list", "platform")
        for source in sources:
            page, other = self._seen.get(f"page {place}"), self._seen.get(f"{source} {place}")
            agreement = agrees(page, other[0]) if page and other else None
            if agreement is not None and main.source in ("page", source):
                self._comparisons[source, agreement] += 1
                self._trust = self._past.updated(self._comparisons)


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
