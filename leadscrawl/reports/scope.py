"""Turns filters into a store's conditions, for each kind of record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from operator import itemgetter
from typing import Any

from leadscrawl import clock
from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.decisions.paused import Inactivity, inactive_sites
from leadscrawl.records.base import Record, columns
from leadscrawl.records.mentions import OPINIONS, Mention
from leadscrawl.records.offers import Change, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Alias, Observation, Offer, Page
from leadscrawl.records.state import Tag
from leadscrawl.reports.filters import Filters
from leadscrawl.store.interface import Store
from leadscrawl.store.query import (
    COUNT,
    AnyOf,
    Between,
    Condition,
    In,
    Is,
    Metric,
    Not,
    Where,
    Words,
)
from leadscrawl.store.terms import sought, terms
from leadscrawl.text import fold

_OF_OFFERS = (Observation, Offer, CurrentOffer, Change)
_TIME_FIELDS = ("time", "day", "fetched_at", "started_at", "learned_at")  # the first that it has


@dataclass(frozen=True)
class Scope:
    """The part of a store that the filters let through."""

    store: Store
    filters: Filters
    config: Config
    # The products that keywords and ids name, shared with the scopes that are made from this one.
    _named: dict[object, list[str]] = field(default_factory=dict, compare=False, repr=False)

    def changed(self, **filters: Any) -> "Scope":
        """With other values for those fields of `Filters`."""
        return replace(self, filters=replace(self.filters, **filters))

    def each_keyword(self) -> Iterator[tuple[str | None, "Scope"]]:
        """A scope for each keyword, so that brands can be compared. Without any, this one."""
        for keyword in self.keywords:
            yield keyword.name, self.changed(keywords=(keyword.name,))
        if not self.keywords:
            yield None, self

    def where(self, kind: type[Record], *, everything: bool = False) -> list[Condition]:
        """Holds for the records of that kind that pass the filters.

        Withdrawn mentions, and those in shops' own product texts, need `everything`.
        """
        if kind is ListedProduct:
            return [*self._places(kind), *self._seen(), *self._naming_products(), *self._sold()]
        when = self._seen() if kind is CurrentOffer else self.during(_time_field(kind))
        where = [*self._places(kind), *when]
        if kind in _OF_OFFERS:
            return where + self._of_offers(kind)
        if self.filters.products:
            where.append(In("url", self.addresses(self.filters.products)))
        if kind is Mention:
            return where + self.mention_filters() + ([] if everything else self._usual_mentions())
        if not self.keywords:
            return where
        if kind is Page:
            return where + self.words()
        return [*where, In("url", self.values(Page, "url", self.words()))]

    def listed(self) -> list[Condition]:
        """Holds for the products that were listed at the scope's end.

        Today, a site that is paused or removed lists none, unless the filters name it.
        """
        resting = [Not(In("site", list(self.inactive)))] if self.inactive else []
        return [*self.where(ListedProduct), self._not_gone, *resting]

    @cached_property
    def inactive(self) -> dict[str, Inactivity]:
        """The sites that are left out of today's figures. None for a past day."""
        is_past = self.filters.until is not None and self.filters.until < clock.now()
        return {} if is_past or self.filters.sites else inactive_sites(self.store, self.config)

    @cached_property
    def _not_gone(self) -> Condition:
        if not (until := self.filters.until):
            return Is("gone", False)
        moved = [In("change", ["disappeared", "reappeared"]), Is("key", None)]
        last = {"time": Metric("max", "time")}
        before = [*moved, Between("time", None, until)]
        events = self.store.aggregate(Change, before, ["product", "change"], last)
        newest = {row["product"]: row["change"] for row in sorted(events, key=itemgetter("time"))}
        return Not(In("id", [id for id, change in newest.items() if change == "disappeared"]))

    @cached_property
    def moment(self) -> datetime:
        """The scope's end, or now if that is earlier: the time by which prices go stale."""
        return min(filter(None, (self.filters.until, clock.now())))

    def admits(self, offer: CurrentOffer) -> bool:
        """Whether it passes the filters on variants and sellers."""
        filters = self.filters
        return (offer.main or not filters.main) and all(
            not wanted or fold(value or "") in map(fold, wanted)
            for value, wanted in (
                (offer.variant, filters.variants),
                (offer.seller, filters.sellers),
            )
        )

    def offer_filters(self) -> list[Condition]:
        """What `admits` asks, as conditions on any record of an offer."""
        filters = self.filters
        where: list[Condition] = [Is("main", True)] if filters.main else []
        for name, wanted in (("variant", filters.variants), ("seller", filters.sellers)):
            if folded := {fold(value) for value in wanted}:
                known = self.values(CurrentOffer, name, [Between(name)])
                where.append(In(name, [value for value in known if fold(value) in folded]))
        return where

    def during(self, field: str) -> list[Condition]:
        """Holds if that time field lies in the scope's period."""
        since, until = self.filters.since, self.filters.until
        return [Between(field, since, until)] if since or until else []

    def values(self, kind: type[Record], field: str, where: Where) -> list[Any]:
        """The field's distinct values, in order."""
        rows = self.store.aggregate(kind, where, [field], COUNT)
        return [row[field] for row in rows if row[field] is not None]

    def addresses(self, products: Sequence[str]) -> list[str]:
        """Every URL at which one of the products was found."""
        newest = self.values(ListedProduct, "url", [In("id", products)])
        return sorted({*newest, *self.values(Alias, "url", [In("product", products)])})

    @cached_property
    def watched(self) -> dict[str, Keyword]:
        """Every watched keyword, by its name."""
        return {keyword.name: keyword for keyword in watched(self.store, self.config)}

    @cached_property
    def keywords(self) -> list[Keyword]:
        """The filter's keywords, with aliases and exclusions where they are watched."""
        if not self.filters.keywords:
            return []
        spelt = {fold(alias): k for k in self.watched.values() for alias in k.aliases}
        spelt |= {fold(name): keyword for name, keyword in self.watched.items()}
        found = (
            self.watched.get(name) or spelt.get(fold(name)) or Keyword.model_construct(name=name)
            for name in self.filters.keywords
        )
        return list({keyword.name: keyword for keyword in found}.values())

    @cached_property
    def tags(self) -> list[Tag]:
        """Those that the filter names, in any spelling."""
        if not (wanted := {fold(tag) for tag in self.filters.tags}):
            return []
        spellings = [tag for tag in self.values(Tag, "tag", []) if fold(tag) in wanted]
        return list(self.store.scan(Tag, [In("tag", spellings)]))

    def words(self) -> list[Condition]:
        """Holds for a searchable record that has one of the keywords."""
        return [AnyOf([_named_by(keyword) for keyword in self.keywords])] if self.keywords else []

    def names(self, text: str) -> bool:
        """What `words` asks of a record, for a text that is not in the store."""
        spaced = f" {terms(text)} "

        def has(phrase: str) -> bool:
            return bool(wanted := sought(phrase)) and all(f" {w} " in spaced for w in wanted)

        return any(
            any(map(has, (keyword.name, *keyword.aliases))) and not any(map(has, keyword.exclude))
            for keyword in self.keywords
        )

    def _naming_products(self) -> list[Condition]:
        return [*self.words(), *_among(id=self.filters.products)]

    def _sold(self) -> list[Condition]:
        """Holds for products that have had one of the filters' variants and sellers."""
        if not (self.filters.variants or self.filters.sellers):
            return []
        return [In("id", self.values(CurrentOffer, "product", self.offer_filters()))]

    def _of_offers(self, kind: type[Record]) -> list[Condition]:
        where = self.offer_filters() + (self._of_changes() if kind is Change else [])
        # A product's name is searched once, in `ListedProduct`, and not in each of its offers.
        if naming := self._naming_products():
            key = self.filters.keywords, self.filters.products
            if key not in self._named:
                self._named[key] = self.values(ListedProduct, "id", naming)
            named = self._named[key]
            is_read = kind is Observation  # and so not yet any product's
            where.append(In("url", self.addresses(named)) if is_read else In("product", named))
        return where

    def _of_changes(self) -> list[Condition]:
        where = _among(change=self.filters.changes)
        if direction := self.filters.direction:
            moved = Between("percent", None, 0) if direction == "cut" else Between("percent", 0)
            where += [Is("change", "price_changed"), moved]
        return where

    def mention_filters(self) -> list[Condition]:
        """The filters that only mentions have, as they were given."""
        filters = self.filters
        names = tuple(keyword.name for keyword in self.keywords)
        where = _among(keyword=names, part=filters.parts, polarity=filters.polarities)
        where += _among(descriptors=filters.words, id=filters.mentions)
        if filters.min_relevance is not None:
            where.append(Between("relevance", filters.min_relevance))
        return where

    def _usual_mentions(self) -> list[Condition]:
        opinions = [] if self.filters.parts else [In("part", OPINIONS)]
        return [] if self.filters.mentions else [Not(Is("withdrawn", True)), *opinions]

    def _seen(self) -> list[Condition]:
        since, until = self.filters.since, self.filters.until
        after: list[Condition] = [Between("last_seen", since)] if since else []
        return [*after, Between("first_seen", None, until)] if until else after

    def _places(self, kind: type[Record]) -> list[Condition]:
        filters = self.filters
        where = _among(site=filters.sites, country=filters.countries, language=filters.languages)
        return [*where, self._tagged(kind)] if filters.tags else where

    def _tagged(self, kind: type[Record]) -> Condition:
        sites = In("site", [tag.site for tag in self.tags if not tag.url])
        if not (urls := [tag.url for tag in self.tags if tag.url]):
            return sites
        tagged = [sites, In("url", urls)]
        if kind in (
            ListedProduct,
            CurrentOffer,
            Offer,
            Change,
        ):  # it follows a product that moves
            products = self.values(Alias, "product", [In("url", urls)])
            products += self.values(ListedProduct, "id", [In("url", urls)])
            tagged.append(In("id" if kind is ListedProduct else "product", products))
        return AnyOf(tagged)


def _time_field(kind: type[Record]) -> str:
    return next(name for name in _TIME_FIELDS if name in columns(kind))


def _among(**wanted: tuple[str, ...]) -> list[Condition]:
    return [In(name, values) for name, values in wanted.items() if values]


def _named_by(keyword: Keyword) -> Condition:
    named = AnyOf([Words(spelling) for spelling in (keyword.name, *keyword.aliases)])
    if not keyword.exclude:
        return named
    # Named and not excluded, said without an "all of".
    return Not(AnyOf([Not(named), *map(Words, keyword.exclude)]))
