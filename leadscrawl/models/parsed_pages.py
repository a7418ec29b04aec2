"""Pages that stay parsed while a site is learned, so that reading them again is cheap."""

from leadscrawl.html.document import Document
from leadscrawl.models.learning import SAMPLE_BYTES
from leadscrawl.records.facts import Snapshot


class ParsedPages:
    """Holds as much as a learning sample may, and ignores the rest."""

    def __init__(self) -> None:
        self._documents: dict[tuple[str, bool], Document] = {}
        self._size = 0

    def keep(self, snapshot: Snapshot, document: Document) -> None:
        if self._size < SAMPLE_BYTES and _key(snapshot) not in self._documents:
            self._documents[_key(snapshot)] = document
            self._size += len(document.capture.body)

    def take(self, snapshot: Snapshot) -> Document | None:
        document = self._documents.pop(_key(snapshot), None)
        self._size -= len(document.capture.body) if document else 0
        return document

    def clear(self) -> None:
        self._documents.clear()
        self._size = 0


def _key(snapshot: Snapshot) -> tuple[str, bool]:
    """Boxes come after the page was parsed, and a document never changes."""
    return snapshot.id, snapshot.layout is not None
