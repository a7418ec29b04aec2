"""Which country a code, language or currency points to, from Unicode's CLDR."""

from functools import cache
from typing import Any

from leadscrawl.text import fold

# Sold worldwide for how they read, as with the Polish radio at rmf.fm (D5.4, 3.3.4).
# fmt: off
_VANITY_DOMAINS = frozenset({
    "ac", "ad", "ag", "ai", "am", "as", "bz", "cc", "cd", "co", "cx", "dj", "fm", "gg", "gl", "im",
    "io", "la", "ly", "me", "ms", "nu", "sc", "sh", "so", "sr", "st", "tk", "to", "tv", "vc", "ws",
})
# fmt: on
_NATIONAL_SECOND_LEVELS = frozenset({"com", "co", "org", "net", "gov", "edu"})  # .com.co
_WORLD_LANGUAGES = frozenset({"en", "es", "pt", "ar"})  # no one country has most of their sites
_MIN_SPEAKERS = 25  # percent of a country's people


def country(code: str) -> str | None:
    """The ISO 3166-1 code, if it is one."""
    code = code.upper().replace("UK", "GB")
    known = len(code) == 2 and code not in ("EU", "ZZ") and code in _cldr("territory_currencies")
    return code if known else None


def country_named(name: str) -> str | None:
    """From its code or its English name."""
    from babel import Locale

    codes = (code for code, known in Locale("en").territories.items() if fold(known) == fold(name))
    return country(next(codes, name))


def domain_country(host: str) -> str | None:
    *_, second, top = f"..{host}".split(".")
    if top in _VANITY_DOMAINS and second not in _NATIONAL_SECOND_LEVELS:
        return None
    return country(top)


def language_country(language: str) -> str | None:
    if language in _WORLD_LANGUAGES:
        return None
    return country(_cldr("likely_subtags").get(language, "").rpartition("_")[2])


def currency_country(currency: str) -> str | None:
    """ISO 4217 codes begin with their country's; shared ones, such as EUR and XOF, with none."""
    return country(currency[:2])


def is_language(code: str) -> bool:
    """One that is official somewhere, so that "/us/" and "/ch/" are countries."""
    return code in _official_languages()


def languages_of(place: str) -> set[str]:
    return {
        language.partition("_")[0]
        for language, facts in _cldr("territory_languages").get(place, {}).items()
        if facts["official_status"] in ("official", "de_facto_official")
        and facts["population_percent"] > _MIN_SPEAKERS
    }


@cache
def _official_languages() -> frozenset[str]:
    return frozenset().union(*map(languages_of, _cldr("territory_languages")))


def _cldr(table: Any) -> Any:
    from babel.core import get_global

    return get_global(table)
