"""The watched keywords: those in the store, and those of the project file."""

from collections.abc import Iterable

from pydantic import ValidationError

from leadscrawl.config.analysis import MAX_KEYWORDS, Keyword
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError, LimitError
from leadscrawl.records.state import WatchedKeyword
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is


def watch(store: Store, keywords: Iterable[Keyword | str]) -> None:
    """A bare name leaves an existing definition, with its aliases and exclusions, as it is."""
    keywords = list(keywords)
    names = {k if isinstance(k, str) else k.name for k in keywords}
    if names and len(names | {k.id for k in store.scan(WatchedKeyword)}) > MAX_KEYWORDS:
        raise LimitError(f"At most {MAX_KEYWORDS:,} keywords can be watched. Remove some.")
    for keyword in keywords:
        if isinstance(keyword, str):
            store.create(_record(_named(keyword)))
        else:
            store.put([_record(keyword)])


def unwatch(store: Store, name: str) -> bool:
    return store.delete(WatchedKeyword, [Is("id", name)]) > 0


def watched(store: Store, config: Config) -> list[Keyword]:
    """The project file's definition wins over the store's."""
    stored = (Keyword.model_validate(record.definition) for record in store.scan(WatchedKeyword))
    by_name = {keyword.name: keyword for keyword in (*stored, *config.keywords)}
    return [by_name[name] for name in sorted(by_name)]


def _named(name: str) -> Keyword:
    try:
        return Keyword(name=name)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"The keyword {cause}. Give a brand's or a product's name.") from None


def _record(keyword: Keyword) -> WatchedKeyword:
    return WatchedKeyword(id=keyword.name, definition=keyword.model_dump(mode="json"))
