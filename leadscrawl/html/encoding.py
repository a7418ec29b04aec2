"""Turn a body's bytes into text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str = "") -> str:
    """The text that a browser would show for these bytes under this Content-Type header."""
    return html_to_unicode(content_type, body)[1]
