"""The language of a sentence or a comment, where a page's is not to be had or not to be trusted."""

from leadscrawl.html.language import SAMPLE_LENGTH, detect
from leadscrawl.keywords.sentiment.opinions import Opinions
from leadscrawl.keywords.sentiment.statements import Statement

SURE_LENGTH = 60  # characters, below which detection often errs


def guess_language(text: str, expected: str | None = None) -> str | None:
    """The expected language, unless the text is clearly in another."""
    is_short = len(text) < SURE_LENGTH
    if expected and is_short:
        return expected
    found = detect(text[:SAMPLE_LENGTH])
    if not found or expected in found:
        return expected
    if is_short and text.isascii() and _known_words(text, "en") > _known_words(text, found[0]):
        return "en"
    return found[0]


def _known_words(text: str, language: str) -> int:
    return len(Opinions(Statement(text), language).cues)
