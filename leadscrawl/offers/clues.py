"""The signs by which two pages are known to show one product, or two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from leadscrawl.offers.sightings import Sighting, address
from leadscrawl.offers.tracking import TrackedProduct
from leadscrawl.records.base import money, record_id
from leadscrawl.records.readings import Observation
from leadscrawl.text import squash, words

SAME_NAME_SIMILARITY = 90  # a mended spelling, but not a successor's name


class Traits(NamedTuple):
    """What a page shows of its product, or what a known product last showed."""

    name: str
    picture: str
    canonical: str
    price: str
    market: tuple[str | None, str | None]  # country and currency
    gtins: frozenset[str]  # of all its variants
    skus: frozenset[str]

    @property
    def has_codes(self) -> bool:
        return bool(self.gtins or self.skus)


def picture_of(observation: Observation) -> str:
    """The image's file name, which outlasts a change of folder or host."""
    return urlsplit(observation.image or "").path.rpartition("/")[2]


def canonical_of(observation: Observation) -> str:
    return address(observation.canonical or observation.url) if observation.has_page else ""


def page_traits(offers: Sequence[Observation]) -> Traits:
    """`offers` are one page's, the main one first."""
    main = offers[0]
    return Traits(
        name=main.name or "",
        picture=picture_of(main),
        canonical=canonical_of(main),
        price=str(main.price and money(main.price)),
        market=(main.country, main.currency),
        gtins=frozenset(offer.gtin for offer in offers if offer.gtin),
        skus=frozenset(offer.sku for offer in offers if offer.sku),
    )


def known_traits(product: TrackedProduct) -> Traits:
    listed = product.record
    offers = [offer.record for offer in product.offers if listed.gone or not offer.record.gone]
    return Traits(
        name=listed.name or "",
        picture=listed.picture or "",
        canonical=listed.canonical or "",
        price=str(listed.price and money(listed.price)),
        market=(listed.country, listed.currency),
        gtins=frozenset(offer.gtin for offer in offers if offer.gtin),
        skus=frozenset(offer.sku for offer in offers if offer.sku),
    )


def likeness(offer: Observation) -> str:
    """Equal for one product's page at any address."""
    return _looks(page_traits([offer]), offer.variant) if offer.name else address(offer.url)


def family(sighting: Sighting) -> str | None:
    """Equal for the pages of one product's variants, each of which lists them all."""
    variants = [offer for offer in sighting.offers if offer.variant]
    traits = page_traits(sighting.offers)
    if len({offer.variant for offer in variants}) < 2:
        return None
    if len(traits.gtins) > 1 or len(traits.skus) > 1:
        return record_id("family", traits.market, sorted(traits.gtins or traits.skus))
    labels = sorted(str(offer.variant) for offer in variants)
    return record_id("family", traits.market, traits.canonical, labels)


def twin_clues(sighting: Sighting) -> list[str]:
    """Pages of one run that share one of these show the same product."""
    traits, main = page_traits(sighting.offers), sighting.main
    if not (traits.name and main.has_page):
        return []
    variant = main.variant if len(sighting.offers) == 1 else None
    # With name and price in it, a canonical that unlike pages share joins nothing.
    declared = record_id("declared", traits.canonical, variant, squash(traits.name), traits.price)
    return [declared, _looks(traits, variant)]


def tile_clue(sighting: Sighting) -> str | None:
    """Equal for a page and a tile that links to it by another address. Tiles show no codes."""
    traits = page_traits(sighting.offers)
    is_telling = traits.name and traits.picture
    return record_id(squash(traits.name), traits.picture, traits.price) if is_telling else None


def past_clues(traits: Traits) -> Iterator[tuple[str, str]]:
    """Each kind of clue with its value, the surest first."""
    name = squash(traits.name)
    yield from (("gtin", record_id("gtin", traits.market, code)) for code in sorted(traits.gtins))
    yield from (("sku", record_id("sku", traits.market, code)) for code in sorted(traits.skus))
    if name:
        yield "looks", record_id("declared", traits.canonical, name, traits.price)
        yield "looks", _looks(traits, None)
        yield "name", record_id("name", traits.market, name)


def share_a_code(one: Traits, other: Traits) -> bool:
    return bool(one.gtins & other.gtins or one.skus & other.skus)


def codes_differ(one: Traits, other: Traits) -> bool:
    """Whether both have a code of one kind, and the surest such kind tells them apart."""
    if one.gtins and other.gtins:
        return one.gtins.isdisjoint(other.gtins)
    return bool(one.skus and other.skus) and one.skus.isdisjoint(other.skus)


def is_same_name(one: str, other: str) -> bool:
    one, other = squash(one), squash(other)
    return _digits(one) == _digits(other) and fuzz.ratio(one, other) >= SAME_NAME_SIMILARITY


def is_like_name(one: str, other: str) -> bool:
    """The same name, or one that only adds words, such as the brand."""
    shorter, longer = sorted((set(words(one)), set(words(other))), key=len)
    return is_same_name(one, other) or (shorter <= longer and _digits(one) == _digits(other))


def _looks(traits: Traits, variant: str | None) -> str:
    # Without a code, only the price tells two sizes with one name and picture apart.
    tell = (sorted(traits.skus), sorted(traits.gtins)) if traits.has_codes else traits.price
    return record_id("looks", squash(traits.name), variant, traits.picture, tell, traits.market)


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]
