"""The lines of a page that trafilatura and boilerpy3 take for its main text."""

import logging
import re
import warnings
from collections.abc import Callable, Collection, Sequence
from copy import deepcopy

from lxml import etree

from leadscrawl.articles.lines import Line, lines_of
from leadscrawl.html.document import UNSHOWN_TAGS, Document, Element

logger = logging.getLogger(__name__)

# Both teachers slow down faster than a page grows. A longer page is left to the page rules.
MAX_LINES = 5000
MAX_SIZE = 500_000
_NOT_LETTERS = re.compile(r"[\W_]+")
_PROBE = 40  # letters of a line that are looked for in a teacher's text
_DISTINCT = 20  # a line with fewer letters could turn up inside any other


def taught_lines(document: Document, without: Collection[Element] = ()) -> dict[str, set[Line]]:
    """For each teacher that finds any text. They don't see the elements in `without`."""
    lines = lines_of(document)
    if not 0 < len(lines) <= MAX_LINES or sum(line.size for line in lines) > MAX_SIZE:
        return {}
    html = _copy(document, without)
    letters = [_letters(line.text) for line in lines]
    lessons = {}
    for name, teacher in TEACHERS.items():
        try:
            text = teacher(html)
        except Exception as error:  # both raise on some real pages
            logger.debug("%s failed on %s: %r", name, document.url, error)
            continue
        if found := _align(lines, letters, text):
            lessons[name] = found
    return lessons


def _trafilatura(html: str) -> str:
    with warnings.catch_warnings():
        # It looks for a library for SOCKS proxies, though it fetches nothing here.
        warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # it logs each empty result
    return trafilatura.extract(html, fast=True, include_comments=False) or ""


def _boilerpy3(html: str) -> str:
    from boilerpy3.extractors import ArticleExtractor

    logging.getLogger("boilerpy3").setLevel(logging.CRITICAL)
    return str(ArticleExtractor().get_content(html))


TEACHERS: dict[str, Callable[[str], str]] = {"trafilatura": _trafilatura, "boilerpy3": _boilerpy3}


def _copy(document: Document, without: Collection[Element]) -> str:
    """Without what is never shown, which is most of a modern page and of the teachers' time."""
    root = deepcopy(document.root)
    if without:
        unwanted = set(without)
        pairs = zip(document.root.iter(), root.iter(), strict=True)
        for twin in [twin for element, twin in pairs if element in unwanted]:
            twin.clear(keep_tail=True)
    etree.strip_elements(root, *(UNSHOWN_TAGS - {"head", "title"}), "link", "meta", with_tail=False)
    return etree.tostring(root, encoding="unicode", method="html")


def _align(lines: Sequence[Line], letters: list[str], text: str) -> set[Line]:
    """Teachers join and split lines in their own ways, so long lines are found by either end."""
    whole_lines = {_letters(line) for line in text.splitlines()} - {""}
    taught = _letters(text)
    return {
        line
        for line, own in zip(lines, letters, strict=True)
        if own in whole_lines
        or (len(own) >= _DISTINCT and own[:_PROBE] in taught and own[-_PROBE:] in taught)
    }


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)
