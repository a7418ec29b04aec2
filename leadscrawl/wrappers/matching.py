"""Find a page's template, and read its fields."""

from collections.abc import Sequence

from leadscrawl.html.document import Document
from leadscrawl.wrappers.model import Match, Template


def match_template(document: Document, templates: Sequence[Template]) -> Match | None:
    return None
