"""What an article page says."""

from dataclasses import dataclass, field

from leadscrawl.html.evidence import Evidence


@dataclass(slots=True, kw_only=True)
class Comment:
    """One reader's comment. Its date is ISO 8601."""

    text: str
    author: str | None = None
    date: str | None = None


@dataclass(slots=True, kw_only=True)
class Article:
    """Dates are ISO 8601, as precise as the page gives them and in its own time zone."""

    title: str | None = None
    date: str | None = None  # of publication
    updated: str | None = None
    author: str | None = None
    body: str | None = None  # a line for each paragraph
    comments: list[Comment] = field(default_factory=list)
    fingerprint: str | None = None  # alike for syndicated copies
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by field
