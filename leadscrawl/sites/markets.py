"""The countries that a site addresses, with the evidence for each (D5.4, 3.3.4)."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from leadscrawl.html.document import Document, per_document
from leadscrawl.sites import countries
from leadscrawl.sites.metadata import SiteMetadata
from leadscrawl.urls import absolute, site_of, url_key

# What a site states on purpose outranks what it merely shows. Servers stand anywhere.
PATH_WEIGHT, HREFLANG_WEIGHT, DOMAIN_WEIGHT = 8.0, 6.0, 5.0
CURRENCY_WEIGHT, LOCALE_WEIGHT, LANGUAGE_WEIGHT = 2.5, 2.0, 1.5
LOOKUP_WEIGHTS = {"rdap": 1.5, "geoip": 0.75}
DOLLAR_WEIGHT = 1.5  # shops everywhere price in dollars
THEME_LOCALE_WEIGHT = 0.5  # en-US is what a theme declares when nobody has set it
MIN_WEIGHT = 1.5  # to name a market at all
MIN_SHARE = 0.25  # of a section's pages, that must show a signal
MAX_ALTERNATES = 500

_LOOKUP_WORDS = {"rdap": "the domain's holder (RDAP)", "geoip": "the server's place (GeoIP)"}
# Country codes that sites mostly use as words: /tv/, /ai/, my.shop.example.
_NO_COUNTRY = frozenset({"ad", "ai", "am", "fm", "im", "io", "me", "my", "pr", "to", "tv", "va"})
_HREFLANG = ("reflang", "refLang", "REFLANG")  # found in the source sooner than in the tree
_SECTION = re.compile(r"/([a-z]{2})(?:[-_/]([a-z]{2}))?(?=/|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class MarketPage:
    """A page, with the language and the currency that were read from it."""

    document: Document
    language: str | None
    currency: str | None


@dataclass(frozen=True, slots=True)
class _Signal:
    country: str | None
    weight: float
    reason: str


def page_market(page: MarketPage, sections: Mapping[str, str]) -> str | None:
    """What the page states itself, else the market learned for its section of the site."""
    learned = sections.get(_section(page.document.url))
    stated = (s.country and s.weight > DOMAIN_WEIGHT for s in _stated_signals(page))
    return learned if learned and not any(stated) else _strongest(list(_signals(page)))


def site_markets(pages: Sequence[MarketPage], lookups: Mapping[str, str]) -> SiteMetadata:
    """The site's countries and the one of each section. `lookups` tell of its host and owner."""
    by_section: dict[str, list[MarketPage]] = {}
    for page in pages:
        by_section.setdefault(_section(page.document.url), []).append(page)
    looked_up = [
        _Signal(countries.country(lookups.get(name, "")), weight, _LOOKUP_WORDS[name])
        for name, weight in LOOKUP_WEIGHTS.items()
    ]
    sections: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    evidence = []
    for section, members in sorted(by_section.items()):
        signals = _section_signals(members) + looked_up
        if market := _strongest(signals):
            sections[section] = market
            sizes[market] += len(members)
        place = f" under {section}" if section != "/" else ""
        evidence += [f"{s.country}{place}: {s.reason}" for s in signals if s.country]
    offered = {
        region
        for page in pages
        for region, url in _alternates(page.document)
        if site_of(url) == page.document.site
    }
    others = sorted(offered - set(sizes))
    evidence += [f"{region}: hreflang names a version for it" for region in others]
    ranked = [market for market, _ in sizes.most_common()]
    return SiteMetadata(
        country=sections.get("/") or next(iter(ranked), None),
        markets=(*ranked, *others),
        sections=sections,
        evidence=tuple(evidence),
    )


def _section_signals(pages: Sequence[MarketPage]) -> list[_Signal]:
    """Each signal, weighed by its share of the pages that could show it."""
    counts = Counter(signal for page in pages for signal in _signals(page))
    priced = sum(page.currency is not None for page in pages)
    signals = []
    for signal, count in counts.items():
        of_currency = signal.reason.startswith("prices")
        share = count / (priced if of_currency else len(pages))
        # A page or two in another language neither make a market nor weaken the main one.
        if share > MIN_SHARE:
            signals.append(
                _Signal(signal.country, signal.weight * min(1, 2 * share), signal.reason)
            )
    return sorted(signals, key=lambda signal: (-signal.weight, signal.reason))


def _strongest(signals: Sequence[_Signal]) -> str | None:
    totals: dict[str, float] = {}
    for signal in signals:
        if signal.country:
            totals[signal.country] = totals.get(signal.country, 0) + signal.weight
    best = max(sorted(totals), key=totals.__getitem__, default=None)
    return best if best and totals[best] >= MIN_WEIGHT else None


def _stated_signals(page: MarketPage) -> list[_Signal]:
    """Those of its address and of `hreflang`."""
    document = page.document
    host = urlsplit(document.url).hostname or ""
    signals = list(_address_signals(host, _section(document.url), page.language))
    if alternates := _alternates(document):
        own = url_key(document.canonical or document.url)
        regions = sorted({region for region, url in alternates if url_key(url) == own})
        for region in regions:  # a page for many countries says little about each
            weight = HREFLANG_WEIGHT / len(regions)
            signals.append(_Signal(region, weight, "hreflang names these pages for it"))
    return signals


@lru_cache(maxsize=1024)
def _address_signals(host: str, section: str, language: str | None) -> tuple[_Signal, ...]:
    domain = countries.domain_country(host)
    signals = []
    # Under a country's domain, a lone /ca/ or /sp/ is a region or a department.
    if not domain or len(section) > len("/ca"):
        coded = _coded_country(section[1:], language)
        signals.append(_Signal(coded, PATH_WEIGHT, f"the path {section}"))
    signals.append(_Signal(domain, DOMAIN_WEIGHT, f"the domain .{host.rpartition('.')[2]}"))
    if not domain and host.count(".") > 1:
        label = host.partition(".")[0]
        coded = _coded_country(label, language)
        signals.append(_Signal(coded, DOMAIN_WEIGHT, f"the subdomain {label}"))
    return tuple(signals)


def _signals(page: MarketPage) -> Iterator[_Signal]:
    document, language = page.document, page.language
    yield from _stated_signals(page)
    if page.currency:
        weight = DOLLAR_WEIGHT if page.currency == "USD" else CURRENCY_WEIGHT
        issuer = countries.currency_country(page.currency)
        yield _Signal(issuer, weight, f"prices in {page.currency}")
    locale = document.locale or ""
    if language and locale.startswith(f"{language}-"):
        weight = THEME_LOCALE_WEIGHT if locale == "en-us" else LOCALE_WEIGHT
        yield _Signal(_region(locale), weight, f"the declared locale {locale}")
    if language:
        speakers = countries.language_country(language)
        yield _Signal(speakers, LANGUAGE_WEIGHT, f"the language {language}")


def _section(url: str) -> str:
    found = _SECTION.match(urlsplit(url).path.lower())
    if found and found[2] and _pair_country(found[1], found[2], None):
        return found[0]
    if found and (countries.is_language(found[1]) or _coded_country(found[1], "en")):
        return f"/{found[1]}"
    return "/"


def _coded_country(code: str, language: str | None) -> str | None:
    """Of "de-ch", "ch/de" or "us". A lone "de" may be just the language."""
    first, *rest = re.split("[-_/]", code)
    if len(rest) == 1:
        return _pair_country(first, rest[0], language)
    place = countries.country(first)
    if rest or place is None or first == language or first in _NO_COUNTRY:
        return None
    # /sv/ in English is a page not yet translated into Swedish; in Spanish it is El Salvador.
    is_language = countries.is_language(first) and language not in countries.languages_of(place)
    return None if is_language else place


def _pair_country(first: str, second: str, language: str | None) -> str | None:
    orders = [(first, second), (second, first)]
    fitting = [(spoken, place) for spoken, place in orders if spoken == language] or orders
    found = (countries.country(place) for spoken, place in fitting if countries.is_language(spoken))
    return next(filter(None, found), None)


def _region(locale: str) -> str | None:
    _, _, rest = locale.replace("_", "-").partition("-")
    return countries.country(rest.rpartition("-")[2])


@per_document
def _alternates(document: Document) -> list[tuple[str, str]]:
    """The country and address of each version that `hreflang` names."""
    found = []
    is_named = any(spelling in document.source for spelling in _HREFLANG)
    for link in document.root.iter("link") if is_named else ():
        locale = link.get("hreflang")
        region = locale and _region(locale.strip())
        if region and (url := absolute(document.base_url, link.get("href", ""))):
            found.append((region, url))
    return found[:MAX_ALTERNATES]
