"""Judge a model on pages that it did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reading import Reading, read_page
from leadscrawl.html.document import Document

_WANTED = {"product": ("name", "price"), "article": ("title", "body", "date")}


# The model in use may have learned from the pages held aside, which flatters it a little.
TOLERANCE = 0.01


@dataclass(frozen=True, slots=True)
class Verdict:
    promote: bool
    score: float | None
    why: str


def judge(new: SiteModel, current: SiteModel, aside: Sequence[Document]) -> Verdict:
    new_score, current_score = score(new, aside), score(current, aside)
    # A wall that was not recognised as one has a template too, and a new model would fit it.
    if current.profile.category == "shop" and current.shop and not new.shop:
        return Verdict(False, new_score, "it found no products")
    if current.articles and not (new.articles or new.shop):
        return Verdict(False, new_score, "it found no articles")
    return Verdict(
        new_score >= current_score - TOLERANCE,
        new_score,
        f"{new_score:.2f} against model {current.version}'s {current_score:.2f} "
        f"on {len(aside)} pages held aside",
    )


def score(model: SiteModel, documents: Sequence[Document]) -> float:
    """From 0 to 1. There are no right answers to hand, so it rewards fit and confident values."""
    return fmean([_page_score(read_page(document, model)) for document in documents] or [0])


def _page_score(reading: Reading) -> float:
    fit = float(reading.match is not None)
    found = reading.product or reading.article
    if found is None:
        return fit / 2
    confidences = [
        found.evidence[name].confidence if getattr(found, name) and name in found.evidence else 0
        for name in _WANTED[reading.kind]
    ]
    return (fit + fmean(confidences)) / 2
