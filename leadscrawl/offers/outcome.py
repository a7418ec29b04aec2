"""What one run adds to a shop's history: its changes, and a verdict on each observation."""

from dataclasses import dataclass, field
from datetime import datetime

from leadscrawl.offers.sightings import Proof
from leadscrawl.offers.tracking import Aspect, Step
from leadscrawl.records.base import record_id
from leadscrawl.records.offers import Change, ChangeKind, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Alias
from leadscrawl.store.spilling import Spilling


@dataclass(slots=True)
class Belief:
    """What makes an `Offer` of an observation."""

    observation: str
    product: str
    key: str
    main: bool
    time: datetime
    stale_at: datetime
    other_urls: list[str]
    doubts: dict[Aspect, str] = field(default_factory=dict)  # the check that holds each value


@dataclass(slots=True)
class Outcome:
    changes: Spilling[list[Change]] = field(default_factory=Spilling)  # by product
    beliefs: Spilling[Belief] = field(default_factory=Spilling)  # by observation
    # Values that were doubted when they were seen, and are believed now.
    vindicated: Spilling[set[Aspect]] = field(default_factory=Spilling)  # by observation
    aliases: Spilling[Alias] = field(default_factory=Spilling)
    products: int = 0

    def add(self, changes: list[Change]) -> None:
        """`changes` are of one product."""
        if changes:
            product = changes[0].product
            self.changes[product] = [*self.changes.get(product, []), *changes]

    def vindicate(self, observation: str, aspect: Aspect) -> None:
        self.vindicated[observation] = self.vindicated.get(observation, set()) | {aspect}


def change_of(
    kind: ChangeKind,
    listed: ListedProduct,
    proof: Proof | Step,
    offer: CurrentOffer | None = None,
) -> Change:
    """An event of the offer or, without one, of the whole product."""
    change = Change(
        id=record_id(offer.id if offer else listed.id, proof.run, kind),
        change=kind,
        time=proof.time,
        site=listed.site,
        url=listed.url,
        product=listed.id,
        run=proof.run,
        snapshot=proof.snapshot,
        country=listed.country,
        language=listed.language,
        name=listed.name,
        brand=listed.brand,
        price=(offer or listed).price,
        currency=(offer or listed).currency,
    )
    if offer:
        change.key, change.main = offer.id, offer.main
        change.variant, change.seller = offer.variant, offer.seller
    return change
