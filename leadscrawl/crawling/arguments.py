"""What a user says on the command line, laid over the project's crawl settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.project import Config
from leadscrawl.config.site_list import read_site_list
from leadscrawl.errors import InputError
from leadscrawl.urls import site_name, start_url

_OTHER_ARGUMENTS = ("domain", "store", "project", "keywords", "pages")


def crawl_settings_for(config: Config, site: str, overrides: Mapping[str, object]) -> CrawlSettings:
    """The site's settings with the overrides. Raises `InputError` for one that is wrong."""
    given = {name.replace("-", "_"): v for name, v in overrides.items() if v is not None}
    if unknown := sorted(given.keys() - CrawlSettings.model_fields.keys()):
        names = ", ".join((*_OTHER_ARGUMENTS, *CrawlSettings.model_fields))
        raise InputError(f"There is no argument '{unknown[0]}'. The arguments are: {names}.")
    try:
        chosen = config.crawl_settings(site).model_dump(exclude_unset=True)
        return type(config.crawl_settings(site)).model_validate(chosen | given)
    except ValidationError as error:
        first = error.errors()[0]
        why = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{first['loc'][0]} cannot be {first['input']!r}: {why}.") from None


def read_pages(path: Path, only: Sequence[str] = ()) -> dict[str, list[str]]:
    """The addresses in a user's file, by site: those of the sites in `only`, or else all."""
    pages = by_site([entry.url for entry in read_site_list(path)])
    if missing := next((site for site in map(site_name, only) if site not in pages), None):
        raise InputError(f"{path} has no address of {missing}. Add some, or leave the site out.")
    chosen = map(site_name, only) if only else pages
    return {site: [start_url(page) for page in pages[site]] for site in chosen}


def by_site(addresses: Sequence[str]) -> dict[str, list[str]]:
    """Hosts and URLs as a user gave them, in order and each once, by their site's name."""
    grouped: dict[str, list[str]] = {}
    for address in dict.fromkeys(addresses):
        grouped.setdefault(site_name(address), []).append(address)
    return grouped


def split_keywords(given: str | Sequence[str]) -> list[str]:
    """`scrapy crawl` takes an argument once, so there they are parted by commas."""
    keywords = given.split(",") if isinstance(given, str) else given
    return [keyword.strip() for keyword in keywords if keyword.strip()]
