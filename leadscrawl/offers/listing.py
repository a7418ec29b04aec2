"""Take a product's sightings in one run into its records: its offers, and who came and went."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from leadscrawl.offers.believing import Believer
from leadscrawl.offers.checks import SECOND_LOOK
from leadscrawl.offers.clues import canonical_of, picture_of
from leadscrawl.offers.identity import Identified, product_id
from leadscrawl.offers.outcome import Belief, change_of
from leadscrawl.offers.pairing import Pairing, label, pair_offers
from leadscrawl.offers.sightings import Proof
from leadscrawl.offers.tracking import Memory, TrackedOffer, TrackedProduct
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import ChangeKind, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Alias, Observation

MAX_ADDRESSES = 10

_LASTING = ("country", "language", "name", "brand")
_CODES = ("sku", "mpn", "gtin", "condition")
_OF_MAIN_OFFER = (
    *(*_CODES, "price", "regular_price", "currency", "availability"),
    *("offer", "snapshot", "price_seen_at", "stale_at", "doubt"),
)


@dataclass(slots=True)
class Appearance:
    """A product, and what one run saw of it."""

    product: TrackedProduct
    found: Identified
    seen: list[Observation]  # one for each variant and seller, the main one first
    pairing: Pairing

    @property
    def is_read_alike(self) -> bool:
        """Whether a variant or a seller that comes or goes here does so in the shop."""
        main = self.seen[0]
        readers = {(o.memory.source, o.memory.setup, o.memory.model) for o in self.product.offers}
        is_same = (main.source, main.setup, main.model) in readers
        return is_same and main.source != "list" and not self.pairing.changed_shape

    @property
    def gained(self) -> list[Observation]:
        return [offer for offer in self.seen if offer.id not in self.pairing.known]

    @property
    def lost(self) -> list[TrackedOffer]:
        paired = {offer.record.id for offer in self.pairing.known.values()}
        return [o for o in self.product.offers if o.record.id not in paired and not o.record.gone]


def appearance(known: TrackedProduct | None, found: Identified) -> Appearance:
    """Pair the sightings with the product's offers. Nothing is changed yet."""
    first = found.sightings[0]
    main, by_label = first.main, {label(offer): offer for offer in reversed(first.offers)}
    # The page of a variant shows its price, where the others have it only from their markup.
    for own in (sighting.main for sighting in found.sightings[1:] if len(sighting.offers) > 1):
        if own.price and label(own) in by_label and label(own) != label(main):
            by_label[label(own)] = own
    seen = [by_label.pop(label(main)), *reversed(by_label.values())]
    time = main.fetched_at
    product = known or TrackedProduct(
        ListedProduct(
            id=found.product,
            site=main.site,
            url=main.url,
            first_seen=time,
            last_seen=time,
            source=main.source,
        )
    )
    if main.source == "list" and len(product.offers) > 1:
        seen = [replace(main, availability=None)]  # a tile does not say of which variant
    return Appearance(product, found, seen, pair_offers(seen, product.offers))


def take_in(seen: Appearance, believer: Believer, *, tell_offers: bool) -> None:
    """Bring the product up to date. With `tell_offers`, a new or lost offer is an event."""
    product, main = seen.product, seen.seen[0]
    is_best = main.source == "page" or product.record.source in (main.source, "list")
    was_listed = bool(product.offers) and not product.record.gone
    tell_offers &= was_listed and seen.is_read_alike
    lost = seen.lost if main.source != "list" else []
    _describe(product.record, seen, is_best)
    for offer in product.offers if is_best else ():
        offer.record.main = False
    for observation in seen.seen:
        known = seen.pairing.known.get(observation.id)
        offer = known or _new_offer(product, observation)
        was_gone, offer.record.gone, offer.memory.missing_since = offer.record.gone, False, None
        if is_best or not known:
            _describe_offer(offer, observation, product.record, is_best and observation is main)
        offer.record.last_seen, offer.record.offer = observation.fetched_at, observation.id
        belief = _belief(seen, offer, observation, believer)
        believer.outcome.beliefs[observation.id] = belief
        if tell_offers and (was_gone or not known) and not belief.doubts:
            proof = Proof(observation.run, observation.snapshot, observation.fetched_at)
            kind: ChangeKind = "reappeared" if was_gone else "appeared"
            believer.changes.append(change_of(kind, product.record, proof, offer.record))
    for offer in lost:
        if offer.memory.source == main.source and not seen.pairing.changed_shape:
            _miss(offer, main, believer, tell_offers)
    for alias in _aliases(seen):
        believer.outcome.aliases[alias.id] = alias
    _sum_up(product)


def _describe(listed: ListedProduct, seen: Appearance, is_best: bool) -> None:
    main, sightings = seen.seen[0], seen.found.sightings
    listed.last_seen, listed.gone, listed.misses = main.fetched_at, False, 0
    listed.missing_since, seen.product.absence = None, None
    places = [place for s in reversed(sightings) for place in (*s.redirected_from, s.address)]
    places = [p for p in places if p in {s.address for s in sightings} or p in listed.addresses]
    kept = [*listed.addresses, *places] if is_best else [*places, *listed.addresses]
    listed.addresses = list(reversed(dict.fromkeys(reversed(kept))))[-MAX_ADDRESSES:]
    if is_best:
        listed.site, listed.url = main.site, main.url
        listed.source, listed.has_page = main.source, main.has_page
        listed.picture, listed.canonical = picture_of(main), canonical_of(main)
        for name in _LASTING:
            setattr(listed, name, getattr(main, name) or getattr(listed, name))


def _new_offer(product: TrackedProduct, seen: Observation) -> TrackedOffer:
    listed = product.record
    key = record_id(listed.id, *label(seen)) if product.offers else listed.id
    if any(offer.record.id == key for offer in product.offers):  # one that has been relabelled
        key = record_id(key, seen.run)
    record = CurrentOffer(
        id=key,
        product=listed.id,
        site=listed.site,
        url=listed.url,
        first_seen=seen.fetched_at,
        last_seen=seen.fetched_at,
    )
    product.offers.append(TrackedOffer(record, Memory()))
    product.offers.sort(key=lambda offer: offer.record.id)
    return next(offer for offer in product.offers if offer.record is record)


def _describe_offer(
    offer: TrackedOffer, seen: Observation, listed: ListedProduct, is_main: bool
) -> None:
    record = offer.record
    record.main, record.seller, offer.memory.source = is_main, seen.seller, seen.source
    record.variant = seen.variant or record.variant
    for name in _CODES:
        is_own = seen.variant or not record.variant  # else it may be the code of the whole group
        setattr(record, name, (is_own and getattr(seen, name)) or getattr(record, name))
    for name in ("site", "url", *_LASTING):
        setattr(record, name, getattr(listed, name))


def _belief(
    seen: Appearance, offer: TrackedOffer, observation: Observation, believer: Believer
) -> Belief:
    urls = {url for s in seen.found.sightings for url in (s.main.url, *s.main.other_urls)}
    return Belief(
        observation=observation.id,
        product=seen.product.record.id,
        key=offer.record.id,
        main=observation is seen.seen[0],
        time=observation.fetched_at,
        stale_at=observation.fetched_at + believer.book.evidence.placed.valid_for,
        other_urls=sorted(urls - {observation.url}),
        doubts=believer.take(offer, observation),
    )


def _miss(offer: TrackedOffer, page: Observation, believer: Believer, is_event: bool) -> None:
    """The product's page no longer lists this variant or seller."""
    since = offer.memory.missing_since = offer.memory.missing_since or page.fetched_at
    if page.fetched_at - since >= SECOND_LOOK:
        withdraw(offer)
        if is_event:
            proof = Proof(page.run, page.snapshot, page.fetched_at)
            believer.changes.append(change_of("disappeared", believer.listed, proof, offer.record))


def withdraw(offer: TrackedOffer) -> None:
    """Mark the offer as no longer made. Nothing of it stays held."""
    offer.record.gone, offer.record.doubt, offer.record.doubted_price = True, None, None
    offer.memory.held = {}


def _sum_up(product: TrackedProduct) -> None:
    listed, offers = product.record, [o.record for o in product.offers if not o.record.gone]
    main = next((offer for offer in offers if offer.main), offers[0])
    for name in _OF_MAIN_OFFER:
        setattr(listed, name, getattr(main, name))
    listed.variants = len({offer.variant for offer in offers} - {None})
    listed.sellers = len({offer.seller for offer in offers} - {None})


def _aliases(seen: Appearance) -> Iterator[Alias]:
    listed = seen.product.record
    for main in (sighting.main for sighting in seen.found.sightings if sighting.main.has_page):
        for url in (main.url, *main.other_urls):
            id = product_id(main.site, url)
            yield Alias(id=id, site=main.site, product=listed.id, name=listed.name, url=url)
