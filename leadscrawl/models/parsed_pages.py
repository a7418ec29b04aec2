"""Pages that stay parsed while a site is learned, so that reading them again is cheap."""

from collections.abc import Sequence

from leadscrawl.html.document import Document
from leadscrawl.models.sampling import SampleSize
from leadscrawl.records.facts import Snapshot


class ParsedPages:
    """Holds as much as a learning sample may, and ignores the rest."""

    def __init__(self) -> None:
        self._documents: dict[tuple[str, bool], Document] = {}
        self._size = SampleSize()

    def keep(self, snapshot: Snapshot, document: Document) -> None:
        if not self._size.is_full and _key(snapshot) not in self._documents:
            self._documents[_key(snapshot)] = document
            self._size.add(document.capture.body)

    def take(self, snapshot: Snapshot) -> Document | None:
        return self._pop(_key(snapshot))

    def make_room(self, drawn: Sequence[Snapshot]) -> None:
        """If it is full, let go of all that a sample in this order has no place for."""
        if self._size.is_full:
            for key in self._documents.keys() - set(map(_key, drawn[: self._size.pages])):
                self._pop(key)

    def clear(self) -> None:
        self._documents.clear()
        self._size = SampleSize()

    def _pop(self, key: tuple[str, bool]) -> Document | None:
        if document := self._documents.pop(key, None):
            self._size.add(document.capture.body, -1)
        return document


def _key(snapshot: Snapshot) -> tuple[str, bool]:
    """Boxes come after the page was parsed, and a document never changes."""
    return snapshot.id, snapshot.layout is not None
