"""What every kind of review has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from leadscrawl.web.controls import Button
from leadscrawl.web.panels import Tone, ViewLink

# A text in pieces, of which every second is marked.
Pieces = Sequence[str]


class Urgency(IntEnum):
    """What is at stake, the most first."""

    SHOP_HELD = 0  # much of a shop is left out of every table
    POSSIBLE_UNDERCUT = 1
    PRICES_HELD = 2
    OWN_PRODUCT = 3  # a listing may be missing from the position table
    BAD_WORD = 4
    OTHER_PRODUCT = 5


@dataclass(frozen=True, kw_only=True)
class ComparedProduct:
    """One of two products that are shown side by side."""

    heading: str
    site: str | None
    href: str | None
    facts: Mapping[str, Pieces]


@dataclass(frozen=True, kw_only=True)
class Case:
    """One item of the queue."""

    urgency: Urgency
    stake: str  # in a few words
    tone: Tone
    title: str
    site: str | None = None
    time: datetime | None = None
    reason: str = ""
    quote: Pieces = ()
    sides: Sequence[ComparedProduct] = ()
    evidence: Sequence[ViewLink] = ()
    buttons: Sequence[Button] = ()


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Something that the user has said, here or on the command line."""

    time: datetime | None
    decision: str
    about: str
    site: str | None
    undo: Button


def undo_button(action: str, id: str) -> Button:
    """The button that takes a decision back. In the notice that follows one, U presses it."""
    return Button("Undo", action, {"id": id}, "quiet", "u")
