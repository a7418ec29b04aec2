"""What is remembered of each product and offer from one run to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel

from leadscrawl.records.offers import CurrentOffer, ListedProduct
from leadscrawl.records.readings import Availability, OfferSource

# What a check can doubt: an offer's two values, that a product has gone, or that it is new.
Aspect = Literal["price", "availability", "absence", "arrival"]


class Step(BaseModel):
    """The values of one observation, and where they were seen."""

    observation: str
    snapshot: str
    run: str
    time: datetime
    price: Decimal | None = None
    currency: str | None = None
    tax: str | None = None
    availability: Availability | None = None


class HeldClaim(BaseModel):
    """One doubt, for as long as the shop goes on making the same claim."""

    hold: str
    check: str
    claim: str
    since: datetime
    last: datetime
    looks: int = 1  # hours apart
    steps: list[Step] = []  # what becomes history if the claim is believed


class Memory(BaseModel):
    """What an offer's next observation is compared with. A missing value changes none of it."""

    price: Decimal | None = None
    currency: str | None = None
    tax: str | None = None
    availability: Availability | None = None
    earlier_prices: list[Decimal] = []  # the newest last
    sold_out_at: datetime | None = None
    source: OfferSource = "page"
    model: int | None = None  # the model and the setup that read these values
    setup: str = ""
    modified_at: datetime | None = None  # as the `Observation` had them
    served_at: datetime | None = None
    made_at: datetime | None = None  # when the shop made the answer, by our clock
    markup_is_wrong: bool = False
    is_unannounced: bool = False  # it was new on an odd day, and appears once it is believed
    missing_since: datetime | None = None  # from its product's page
    held: dict[Aspect, HeldClaim] = {}


@dataclass(slots=True)
class TrackedOffer:
    record: CurrentOffer
    memory: Memory

    @classmethod
    def load(cls, record: CurrentOffer) -> "TrackedOffer":
        return cls(replace(record, memory=None), Memory.model_validate(record.memory or {}))


@dataclass(slots=True)
class TrackedProduct:
    record: ListedProduct
    offers: list[TrackedOffer] = field(default_factory=list)
    absence: HeldClaim | None = None

    @classmethod
    def load(cls, record: ListedProduct, offers: list[CurrentOffer]) -> "TrackedProduct":
        absence = HeldClaim.model_validate(record.held) if record.held else None
        return cls(record, [TrackedOffer.load(o) for o in sorted(offers, key=_by_id)], absence)

    @property
    def claims(self) -> list[HeldClaim]:
        """All that is held of it."""
        of_offers = [claim for offer in self.offers for claim in offer.memory.held.values()]
        return [*of_offers, self.absence] if self.absence else of_offers

    @property
    def was_believed(self) -> bool:
        """False for one of which all that was ever seen is held."""
        return any(
            o.memory.price or o.memory.availability or not o.memory.held for o in self.offers
        )

    def records(self) -> Iterator[ListedProduct | CurrentOffer]:
        """As they are stored."""
        yield replace(self.record, held=_as_json(self.absence) if self.absence else None)
        for offer in self.offers:
            yield replace(offer.record, memory=_as_json(offer.memory))


def _by_id(offer: CurrentOffer) -> str:
    return offer.id


def _as_json(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True)
