"""Store what a run added to a shop's history. Each record is replaced in one step."""

from collections.abc import Iterator
from dataclasses import fields, replace

from leadscrawl.batches import batched
from leadscrawl.offers.outcome import Belief, Outcome
from leadscrawl.offers.price_ranges import price_ranges
from leadscrawl.offers.tracking import Aspect
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import PriceRange
from leadscrawl.records.readings import Observation, Offer, OfferValues
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, In, Is

_BATCH = 500
_SHARED = tuple(field.name for field in fields(OfferValues))


def save_offers(store: Store, run: Run, outcome: Outcome) -> None:
    """Write the run's offers and their sums, and restore the earlier values that it confirmed."""
    stored = [row["id"] for row in store.aggregate(Offer, [Is("run", run.id)], ["id"], COUNT)]
    for batch in batched(outcome.beliefs.each(), _BATCH):
        beliefs = {belief.observation: belief for belief in batch}
        read = store.scan(Observation, [In("id", list(beliefs))])
        store.put([_believed(observation, beliefs[observation.id]) for observation in read])
    run = replace(run, products=outcome.products)
    store.put([run], deleting=[(Offer, id) for id in stored if id not in outcome.beliefs])
    earlier = set()
    for ids in batched(outcome.vindicated, _BATCH):
        restored = list(_restored(store, {id: outcome.vindicated[id] for id in ids}))
        earlier |= {offer.run for offer in restored}
        store.put(restored)
    for each in [run, *store.scan(Run, [In("id", earlier - {run.id})])]:
        outdated = [(PriceRange, old.id) for old in store.scan(PriceRange, [Is("run", each.id)])]
        store.put(price_ranges(store, each), deleting=outdated)


def _believed(observation: Observation, belief: Belief) -> Offer:
    offer = Offer(
        **{name: getattr(observation, name) for name in _SHARED},
        product=belief.product,
        key=belief.key,
        doubt=next(iter(belief.doubts.values()), None),
    )
    offer.main, offer.fetched_at, offer.other_urls = belief.main, belief.time, belief.other_urls
    offer.stale_at = belief.stale_at
    if "price" in belief.doubts:
        offer.doubted_price = offer.price
        offer.price = offer.regular_price = offer.price_min = offer.price_max = None
    if "availability" in belief.doubts:
        offer.availability = None
    return offer


def _restored(store: Store, aspects: dict[str, set[Aspect]]) -> Iterator[Offer]:
    offers = {offer.id: offer for offer in store.scan(Offer, [In("id", list(aspects))])}
    for read in store.scan(Observation, [In("id", list(offers))]):
        offer = offers[read.id]
        if "price" in aspects[read.id]:
            offer.price, offer.regular_price = read.price, read.regular_price
            offer.price_min, offer.price_max = read.price_min, read.price_max
            offer.doubted_price = None
        if "availability" in aspects[read.id]:
            offer.availability = read.availability
        if (offer.price, offer.availability) == (read.price, read.availability):
            offer.doubt = None
        yield offer
