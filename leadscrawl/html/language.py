"""The language of a page's own content."""

from leadscrawl.html.document import Document, per_document


@per_document
def language_of(document: Document) -> str | None:
    """An ISO 639-1 code."""
    return (document.locale or "")[:2] or None
