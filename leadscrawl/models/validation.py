"""Judge a model by its agreement with independent evidence, never by its own confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.reading import read_page
from leadscrawl.models.expectations import Expected
from leadscrawl.text import squash

# The model in use may have learned from the pages held aside, which flatters it a little.
TOLERANCE = 0.01


@dataclass(frozen=True, slots=True)
class Promotion:
    """Whether a new model takes over, its score, and the reason in words."""

    promote: bool
    score: float | None
    why: str


def judge(new: SiteModel, current: SiteModel, aside: Sequence[Expected]) -> Promotion:
    """Promote the new model unless it agrees less with what is known of the pages held aside."""
    new_score, current_score = score(new, aside), score(current, aside)
    # A wall that was not recognised as one has a template too, and a new model would fit it.
    if current.profile.category == "shop" and current.shop and not new.shop:
        return Promotion(False, new_score, "it found no products")
    if current.articles and not (new.articles or new.shop):
        return Promotion(False, new_score, "it found no articles")
    if new_score is None or current_score is None:
        return Promotion(True, None, f"nothing on {len(aside)} pages held aside speaks against it")
    return Promotion(
        new_score >= current_score - TOLERANCE,
        new_score,
        f"{new_score:.2f} against model {current.version}'s {current_score:.2f} "
        f"on {len(aside)} pages held aside",
    )


def score(model: SiteModel, pages: Sequence[Expected]) -> float | None:
    """The share of the known values that the model reads. None if no value is known."""
    results = [agrees for page in pages for agrees in _agreements(model, page)]
    return sum(results) / len(results) if results else None


def is_better(new: SiteModel, old: SiteModel, pages: Sequence[Expected]) -> bool:
    """Whether the new model reads some known value that the old one misses, and loses none."""
    results = [
        pair
        for page in pages
        for pair in zip(_agreements(new, page), _agreements(old, page), strict=True)
    ]
    return (True, False) in results and (False, True) not in results


def _agreements(model: SiteModel, page: Expected) -> list[bool]:
    known = (
        page.name and squash(page.name),
        page.price,
        page.title and squash(page.title),
        page.date,
    )
    if not any(known):
        return []
    reading = read_page(page.document, model)
    product, article = reading.product, reading.article
    read = (
        product and squash(product.name or ""),
        product and product.price,
        article and squash(article.title or ""),
        article and (article.date or "")[:10],
    )
    return [found == wanted for found, wanted in zip(read, known, strict=True) if wanted]
