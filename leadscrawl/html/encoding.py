"""Turn a body's bytes into text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str = "") -> str:
    return html_to_unicode(content_type, body)[1]
