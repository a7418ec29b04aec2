"""What a user says on the command line, laid over the project's crawl settings."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError

_OTHER_ARGUMENTS = ("domain", "store", "project", "keywords")


def crawl_settings_for(config: Config, site: str, overrides: Mapping[str, object]) -> CrawlSettings:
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


def split_keywords(given: str | Sequence[str]) -> list[str]:
    """`scrapy crawl` takes an argument once, so there they are parted by commas."""
    keywords = given.split(",") if isinstance(given, str) else given
    return [keyword.strip() for keyword in keywords if keyword.strip()]
