"""Learn how a site writes its dates, where it puts them, and which only look like them."""

import re
from collections import Counter
from collections.abc import Iterable

from leadscrawl.articles.candidates import ValueCandidate, best
from leadscrawl.articles.dates import Notation, days_apart, find_dates
from leadscrawl.articles.lines import DETAILS_SIZE, lines_of
from leadscrawl.articles.page import ArticlePage
from leadscrawl.articles.publication import FAR_SCORE, may_be_an_edit
from leadscrawl.articles.selectors import KnownValue, learn_selectors, select
from leadscrawl.html.document import Document, Element

CONSTANT_SHARE = 0.8  # of the articles, for a date to be the site's and not theirs
MIN_CONSTANT = 3  # articles

_NUMERIC = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d\d")

Found = dict[ArticlePage, list[ValueCandidate]]


def learn_month_first(documents: list[Document]) -> bool | None:
    """From dates such as 13/04/2025, which can be read in only one order."""
    lines = (line for document in documents for line in lines_of(document))
    short = {
        line.text for line in lines if line.size <= DETAILS_SIZE and _NUMERIC.search(line.text)
    }
    proofs = Counter(w.month_first for text in short for w in find_dates(text, Notation()))
    return None if proofs[True] == proofs[False] else proofs[True] > proofs[False]


def learn_dates(pages: list[ArticlePage], others: list[Document]) -> dict[str, object]:
    """The model's fields. A day's news shares its day, so that alone makes no date false."""
    found = {page: page.dates().published for page in pages}
    false = {"dates_declared": not _has_build_time(found), "not_date": _todays(found, others)}
    if false["not_date"] or not false["dates_declared"]:
        for page in pages:
            page.model = page.model.changed(**false)
            found[page] = page.dates().published
    winners = {page: winner for page in pages if (winner := best(found[page]))}
    if 2 * sum(not may_be_an_edit(p.document, c) for p, c in winners.items()) < len(pages):
        # A place far from the title dates the articles if it gives most of them their own day.
        far = {page: c for page in pages if (c := _far(page, found[page], winners.get(page)))}
        if 2 * len({winner.value[:10] for winner in far.values()}) > len(pages):
            winners = far
    examples = [_example(page, found[page], winner.value) for page, winner in winners.items()]
    return {**false, "date": learn_selectors(examples, len(pages))}


def _far(
    page: ArticlePage, found: list[ValueCandidate], winner: ValueCandidate | None
) -> ValueCandidate | None:
    """The best date that a reader is shown anywhere, and that is not after the doubtful winner."""
    shown = (c for c in found if not may_be_an_edit(page.document, c))
    earlier = (c for c in shown if winner is None or c.value[:10] <= winner.value[:10])
    return best(earlier, FAR_SCORE / 2)


def _has_build_time(found: Found) -> bool:
    """Static generators may declare the moment of the build for every article."""
    declared = (best(c for c in candidates if not c.is_shown) for candidates in found.values())
    moment = _constant(filter(None, declared), len(found))
    return "T" in moment and "T00:00" not in moment


def _todays(found: Found, others: list[Document]) -> tuple[str, ...]:
    """Where the articles and the site's other pages all show the same date, once."""
    shown = {page: c for page, cs in found.items() if (c := best(c for c in cs if c.is_shown))}
    if not (day := _constant(shown.values(), len(found))):
        return ()
    examples = [_example(page, [c], day) for page, c in shown.items() if c.value == day]
    texts = {p.document.text_of(c.element) for p, c in shown.items() if c.element is not None}

    def shows(document: Document, selector: str) -> bool:
        elements = select(document.root, selector)
        return len(elements) == 1 and document.text_of(elements[0]) in texts

    selectors = learn_selectors(examples)
    return tuple(s for s in selectors if 2 * sum(shows(d, s) for d in others) > len(others))


def _constant(candidates: Iterable[ValueCandidate], pages: int) -> str:
    commonest = Counter(candidate.value for candidate in candidates).most_common(1)
    return next((v for v, n in commonest if n >= max(CONSTANT_SHARE * pages, MIN_CONSTANT)), "")


def _example(page: ArticlePage, candidates: list[ValueCandidate], value: str) -> KnownValue:
    def agrees(candidate: ValueCandidate) -> bool:
        return days_apart(candidate.value, value) <= 1  # markup may be in another time zone

    def is_right(element: Element) -> bool:
        return any(map(agrees, page.read_dates(element).published[:1]))

    shown = best((c for c in candidates if c.is_shown and agrees(c)), 0)
    return KnownValue(page.document.root, shown.element if shown else None, is_right)
