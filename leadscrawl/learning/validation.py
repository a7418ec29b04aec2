"""Judge a model on pages that it did not learn from."""

from collections.abc import Sequence
from statistics import fmean

from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reading import Reading, read_page
from leadscrawl.html.document import Document

_WANTED = {"product": ("name", "price"), "article": ("title", "body", "date")}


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
