"""Rival values for one field, and the choice between them."""

from collections.abc import Iterable
from dataclasses import dataclass

from leadscrawl.html.document import Document, Element
from leadscrawl.html.evidence import Evidence

MIN_SCORE = 0.5  # below it, no value is better than a wrong one
WRAPPER_SCORE = 0.93  # the site's other pages agree: above any rule that sees one page
_MAX_PASSED_OVER = 5
_QUOTED_LENGTH = 80


@dataclass(slots=True)
class ValueCandidate:
    """One possible value of an article's field, with how and where it was found."""

    value: str
    method: str
    score: float  # from 0 to 1
    element: Element | None = None
    objection: str | None = None  # why it cannot win, whatever its score

    @property
    def is_shown(self) -> bool:
        return self.method in ("page-rule", "wrapper") and self.element is not None


def best(candidates: Iterable[ValueCandidate], least: float = MIN_SCORE) -> ValueCandidate | None:
    """The first of those with the highest score."""
    eligible = (c for c in candidates if c.score >= least and not c.objection)
    return max(eligible, key=lambda candidate: candidate.score, default=None)


def evidence_for(
    document: Document, winner: ValueCandidate, rivals: Iterable[ValueCandidate]
) -> Evidence:
    """The winner's evidence, with the best of its rivals and why each lost."""
    reasons: dict[str, str] = {}
    for rival in sorted(rivals, key=lambda candidate: -candidate.score):
        if rival.value != winner.value:
            reason = rival.objection or f"scores {rival.score:.2f}"
            quoted = rival.value[:_QUOTED_LENGTH]
            reasons.setdefault(rival.value, f"{quoted} ({rival.method}): {reason}")
    path = None if winner.element is None else document.path(winner.element)
    passed_over = tuple(reasons.values())[:_MAX_PASSED_OVER]
    return Evidence(winner.method, path, round(min(winner.score, 1), 2), passed_over)
