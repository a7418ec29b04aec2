"""Sites and their settings from a text, CSV or XLSX file."""

import logging
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from leadscrawl.config.mistakes import explain
from leadscrawl.config.site_cells import ADDRESS, ListedAddress, listed_addresses
from leadscrawl.config.sites import SiteSettings
from leadscrawl.errors import InputError, LimitError
from leadscrawl.text import squash

logger = logging.getLogger(__name__)

MAX_SITES = 100_000

_SETTINGS = (
    *("delay", "concurrency", "max_pages", "max_depth", "max_minutes", "include", "exclude"),
    *("render", "every", "hours", "timezone", "goal", "feed", "feed_every", "paused"),
    *("display_name", "country", "currency", "proxy", "proxy_env"),
    *("headers", "headers_env", "cookies", "cookies_env"),
)
_HEADINGS = {squash(name): name for name in _SETTINGS} | dict.fromkeys(
    ("name", "shopname", "sitename"), "display_name"
)
# People keep notes of their own under these headings, so a value that says nothing is passed over.
_MAY_BE_NOTES = ("country", "currency", "goal")
_NAMING_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pl", "pt", "sv")
_MARKS = {"x": "yes", "ja": "yes", "oui": "yes", "wahr": "yes", "nein": "no", "falsch": "no"}


def read_site_list(path: Path) -> list[SiteSettings]:
    """An entry for every address: one on each line, or a table's column of them.

    Raises InputError, naming the line, for what is no address or no value of its column.
    """
    listed = list(listed_addresses(path, _HEADINGS))
    if not listed:
        raise InputError(f"{path} names no site. Write one host or URL on each line.")
    if len(listed) > MAX_SITES:
        raise LimitError(f"{path} has more than {MAX_SITES:,} sites. Split it between projects.")
    return [_site(each) for each in listed]


def _site(listed: ListedAddress) -> SiteSettings:
    where, address, cells = listed
    if not ADDRESS.fullmatch(address):
        raise InputError(f"{where}: '{address[:80]}' is no site. Give a host or an http(s) URL.")
    values = {name: _READERS.get(name, str)(text) for name, text in cells.items()}
    while True:
        try:
            return SiteSettings.model_validate(values | {"url": address})
        except ValidationError as error:
            name, mistake = (*error.errors()[0]["loc"], "")[0], explain(error, SiteSettings)[0]
            if name not in _MAY_BE_NOTES:
                raise InputError(f"{where}: {mistake}") from None
            logger.warning(
                "%s: '%s' is no %s, and is passed over.", where, values.pop(str(name)), name
            )


def _decimal(text: str) -> str:
    return re.sub(r",(?=\d\d?$)", ".", text)


def _pairs(text: str) -> dict[str, str] | str:
    """Of "a=1; b=2" or "Accept-Language: de;q=0.9". Anything else is left to be refused."""
    parts = re.split(r";\s*(?!q=)(?=[^\s=:;]+\s*[=:])|\n", text.strip("; "))
    pairs = [re.split(r"\s*[=:]\s*", part.strip(), maxsplit=1) for part in parts]
    return {pair[0]: pair[1] for pair in pairs} if all(len(p) == 2 for p in pairs) else text


def _country(text: str) -> str:
    if len(text) == 2:
        return "GB" if text.upper() == "UK" else text
    return _countries().get(squash(text), text)


@cache
def _countries() -> dict[str, str]:
    from babel import Locale

    return {"usa": "US"} | {
        squash(name): code
        for language in reversed(_NAMING_LANGUAGES)
        for code, name in Locale(language).territories.items()
    }


_READERS: dict[str, Callable[[str], Any]] = {
    "delay": _decimal,
    "max_minutes": _decimal,
    "max_pages": lambda text: re.sub(r"[,.'’\s](?=\d{3}\b)", "", text),
    "render": str.lower,
    "goal": str.lower,
    "paused": lambda text: _MARKS.get(text.lower(), text),
    "country": _country,
    "currency": lambda text: {"€": "EUR", "£": "GBP"}.get(text, text),
    **dict.fromkeys(("headers", "headers_env", "cookies", "cookies_env"), _pairs),
}
