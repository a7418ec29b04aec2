"""Continuous queries, and who is told of their findings."""

import re
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from leadscrawl.config.section import Section
from leadscrawl.errors import InputError
from leadscrawl.records.mentions import Polarity
from leadscrawl.records.offers import ChangeKind

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _span(given: object) -> object:
    if isinstance(given, str) and (found := re.fullmatch(r"(\d{1,4}) ?([mhdw])", given.lower())):
        return timedelta(**{_UNITS[found[2]]: int(found[1])})
    if isinstance(given, timedelta) or str(given).startswith("P"):  # ISO 8601, as it is dumped
        return given
    raise ValueError('give a span of time such as "30m", "24h", "7d" or "2w"')


def _country(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", code):
        raise ValueError('give a country as two letters, such as "DE"')
    return code


def _listed(given: object) -> object:
    return (given,) if isinstance(given, str) else given


Span = Annotated[timedelta, Field(gt=timedelta(0), le=timedelta(days=3650)), BeforeValidator(_span)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Countries = Annotated[
    tuple[Annotated[str, AfterValidator(_country)], ...], BeforeValidator(_listed)
]
Percent = Annotated[float, Field(ge=0, lt=100)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]  # of the environment


class BaseRule(Section):
    """What every rule has: its name, its receivers and the sites that it watches."""

    name: str = Field(min_length=1)
    to: Names | None = None  # receivers; all of them if it is left out
    sites: Names = ()
    countries: Countries = ()
    tags: Names = ()


class KeywordRule(BaseRule):
    """A rule that can be narrowed to keywords and languages."""

    keywords: Names = ()
    languages: Names = ()


class OfferRule(KeywordRule):
    """A rule about prices or stock."""

    catalogue: bool = False  # only the user's own products


class ChangeRule(OfferRule):
    """A product appeared, went, sold out, came back or changed its price."""

    type: Literal["change"]
    changes: Annotated[tuple[ChangeKind, ...], BeforeValidator(_listed)] = ()


class PriceRule(OfferRule):
    """A price moved by more than so many percent."""

    type: Literal["price_drop", "price_rise"]
    more_than: float = Field(0, ge=0)


class ReferenceRule(OfferRule):
    """A price is below the catalogue's."""

    type: Literal["below_reference"]
    more_than: Percent = 0


class DiscountRule(OfferRule):
    """Several shops cut the same product."""

    type: Literal["wide_discount"]
    more_than: Percent = 20
    shops: int = Field(3, ge=1)
    top: int | None = Field(None, ge=1)
    within: Span = timedelta(hours=24)

    @model_validator(mode="after")
    def _can_fire(self) -> Self:
        if self.top and self.top < self.shops:
            raise ValueError(f"{self.shops} of the top {self.top} shops cannot be; raise 'top'")
        return self


class SurgeRule(KeywordRule):
    """A keyword is mentioned far more than usual."""

    type: Literal["mention_surge"]
    polarities: Annotated[tuple[Polarity, ...], BeforeValidator(_listed)] = ("positive", "negative")
    factor: float = Field(3, gt=1)
    at_least: int = Field(5, ge=1)
    within: Span = timedelta(hours=24)
    against: Span = timedelta(days=7)


class EchoRule(KeywordRule):
    """A keyword is mentioned after one of its products was cut."""

    type: Literal["mentions_after_cut"]
    more_than: Percent = 20
    at_least: int = Field(3, ge=1)
    within: Span = timedelta(days=3)


class NewMentionRule(KeywordRule):
    """A new text names a keyword."""

    type: Literal["new_mention"]
    polarities: Annotated[tuple[Polarity, ...], BeforeValidator(_listed)] = ()  # any
    min_relevance: float = Field(0, ge=0, le=1)
    top_sites: int | None = Field(None, ge=1)  # only so many of the best ranked


class HealthRule(BaseRule):
    """A site's crawl has collapsed."""

    type: Literal["poor_health"]


Rule = (
    ChangeRule
    | PriceRule
    | ReferenceRule
    | DiscountRule
    | NewMentionRule
    | SurgeRule
    | EchoRule
    | HealthRule
)


class BaseReceiver(Section):
    """What every receiver has: its name, and how often it is sent to."""

    name: str = Field(min_length=1)
    digest: bool = False  # one message for all that is waiting
    every: Span | None = None  # the least time between two deliveries


class RemoteReceiver(BaseReceiver):
    """A receiver with a URL."""

    url: str | None = Field(None, repr=False)
    url_env: Variable | None = None

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("give either 'url', or 'url_env' for a URL that holds a secret")
        return self


class WebhookReceiver(RemoteReceiver):
    """Gets alerts as JSON in a POST."""

    type: Literal["webhook"]
    token_env: Variable | None = None
    secret_env: Variable | None = None


class AppriseReceiver(RemoteReceiver):
    """Gets alerts as text, by mail or chat."""

    type: Literal["apprise"]


class FileReceiver(BaseReceiver):
    """Gets alerts as lines of JSON in a file."""

    type: Literal["jsonl"]
    path: str = Field(min_length=1)


Receiver = WebhookReceiver | AppriseReceiver | FileReceiver


class AlertSettings(Section):
    """The rules and the receivers."""

    rules: tuple[Annotated[Rule, Field(discriminator="type")], ...] = ()
    receivers: tuple[Annotated[Receiver, Field(discriminator="type")], ...] = ()

    def receiver(self, name: str) -> Receiver:
        """Raises `InputError` if none has the name."""
        by_name = {receiver.name: receiver for receiver in self.receivers}
        if name not in by_name:
            mend = f"Choose from: {', '.join(by_name)}" if by_name else "Add [[alerts.receivers]]"
            raise InputError(f"The project file has no receiver '{name}'. {mend}.")
        return by_name[name]

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        receivers = [receiver.name for receiver in self.receivers]
        for what, names in (("rules", [r.name for r in self.rules]), ("receivers", receivers)):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"two {what} are named '{twice[0]}'; rename one")
        for rule in self.rules:
            if unknown := [name for name in rule.to or () if name not in receivers]:
                raise ValueError(
                    f"the rule '{rule.name}' goes to '{unknown[0]}', but no receiver has that name"
                )
        return self
