"""Where a value came from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evidence:
    """How one value was found, how sure that is, and what else was considered."""

    method: str  # such as "wrapper", "json-ld", "page-rule" or "pin"
    path: str | None = None  # an XPath to the element
    confidence: float = 1.0
    passed_over: tuple[str, ...] = ()  # the other candidates, each with the reason it lost
