"""The watched keywords: those in the store, and those of the project file."""

from collections.abc import Iterable

from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.records.state import WatchedKeyword
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is


def watch(store: Store, keywords: Iterable[Keyword | str]) -> None:
    """A bare name leaves an existing definition, with its aliases and exclusions, as it is."""
    for keyword in keywords:
        if isinstance(keyword, str):
            store.create(_record(Keyword(name=keyword)))
        else:
            store.put([_record(keyword)])


def unwatch(store: Store, name: str) -> bool:
    return store.delete(WatchedKeyword, [Is("id", name)]) > 0


def watched(store: Store, config: Config) -> list[Keyword]:
    """The project file's definition wins over the store's."""
    stored = (Keyword.model_validate(record.definition) for record in store.scan(WatchedKeyword))
    by_name = {keyword.name: keyword for keyword in (*stored, *config.keywords)}
    return [by_name[name] for name in sorted(by_name)]


def _record(keyword: Keyword) -> WatchedKeyword:
    return WatchedKeyword(id=keyword.name, definition=keyword.model_dump(mode="json"))
