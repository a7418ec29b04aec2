"""Pair each of a product's observations with the offer that it continues."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from leadscrawl.offers.tracking import TrackedOffer
from leadscrawl.records.offers import CurrentOffer
from leadscrawl.records.readings import Observation

_Described = Observation | CurrentOffer


@dataclass(slots=True)
class Pairing:
    known: dict[str, TrackedOffer] = field(default_factory=dict)  # by observation id
    # The variants or sellers became readable or unreadable, so none of them came or went.
    changed_shape: bool = False


def pair_offers(seen: Sequence[Observation], offers: Sequence[TrackedOffer]) -> Pairing:
    """`seen` has the main observation first. One that is left out is of a new offer."""
    pairing = Pairing()
    for sign in _SIGNS:
        left, free = _unpaired(seen, offers, pairing)
        uses = Counter(sign(o) for o in seen), Counter(sign(o.record) for o in offers)
        by_sign = {sign(offer.record): offer for offer in free}
        for observation in left:
            value = sign(observation)
            if value in by_sign and value and uses[0][value] == uses[1][value] == 1:
                pairing.known[observation.id] = by_sign[value]
    if not pairing.known or any(o.record.gone for o in pairing.known.values()):
        _adopt(seen, [offer for offer in offers if not offer.record.gone] or offers, pairing)
    return pairing


def label(offer: _Described) -> tuple[str, str]:
    """Its variant and its seller, whatever their case."""
    return (offer.variant or "").casefold(), (offer.seller or "").casefold()


_SIGNS: tuple[Callable[[_Described], Hashable], ...] = (
    label,
    lambda offer: offer.gtin and (offer.gtin, label(offer)[1]),
    lambda offer: offer.sku and (offer.sku, label(offer)[1]),
)


def _unpaired(
    seen: Sequence[Observation], offers: Sequence[TrackedOffer], pairing: Pairing
) -> tuple[list[Observation], list[TrackedOffer]]:
    taken = {offer.record.id for offer in pairing.known.values()}
    left = [observation for observation in seen if observation.id not in pairing.known]
    return left, [offer for offer in offers if offer.record.id not in taken]


def _adopt(seen: Sequence[Observation], offers: Sequence[TrackedOffer], pairing: Pairing) -> None:
    """A lone offer without a variant is the variant that has its price, or else the main one."""
    left, free = _unpaired(seen, offers, pairing)
    couples = [
        (observation, offer)
        for observation in left
        for offer in free
        if (len(seen) == 1 and _may_stand_for(observation, offer.record, observation, offer))
        or (len(offers) == 1 and _may_stand_for(offer.record, observation, observation, offer))
    ]
    if couples:
        observation, offer = max(
            couples, key=lambda c: (c[0].price == c[1].memory.price, c[0].main, c[1].record.main)
        )
        pairing.known[observation.id], pairing.changed_shape = offer, True


def _may_stand_for(
    plain: _Described, other: _Described, observation: Observation, offer: TrackedOffer
) -> bool:
    # A tile, and a reading from before sellers were known, does not say who sells.
    is_read_alike = (observation.source, observation.setup) == (
        offer.memory.source,
        offer.memory.setup,
    )
    same_seller = label(plain)[1] == label(other)[1] or not (plain.seller or is_read_alike)
    return not plain.variant and same_seller
