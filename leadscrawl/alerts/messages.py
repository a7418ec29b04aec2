"""Alerts as text for people, in messages that fit a service and hold no live markup."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from leadscrawl.records.alerts import Alert

DIGEST_LISTS = 100  # alerts that a digest spells out; it counts the rest
MAX_PARTS = 20  # messages for one digest, which over SMS might be hundreds

_URL = re.compile(r"(https?://[^\s<>]+)")
# No one way of escaping holds in HTML and in every chat's Markdown, and Apprise passes titles on
# as they are. Signs that look alike are inert in all of them.
_LOOK_ALIKES = str.maketrans("<>*_`~|[]", "‹›∗ˍˋ∼∣［］")
# Calls such as "@here", entities such as "&lt;", and headings.
_OPENERS = re.compile(r"(?<![\w/])@(?=\w)|&(?=#?\w+;)|^#", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class MessageLimits:
    """What one message of a service can hold, in characters."""

    title: int = sys.maxsize  # 0 if the service puts the title into the body
    whole: int = sys.maxsize  # with the title
    lines: int = sys.maxsize
    renders_markup: bool = False

    def hold(self, title: str, body: str) -> bool:
        """Whether the message fits."""
        return len(title) + len(body) + 2 <= self.whole and body.count("\n") < self.lines


def message(alerts: Sequence[Alert], limits: MessageLimits) -> tuple[str, str]:
    """The title and body for one or more alerts. Those that do not fit are counted."""
    listed = min(len(alerts), DIGEST_LISTS)
    while listed > 1 and not limits.hold(*_worded(alerts, listed, limits)):
        listed -= 1
    title, body = _worded(alerts, listed, limits)
    title = _cut(title, min(limits.title or limits.whole, limits.whole * 3 // 4))
    return title, _cut(body, limits.whole - len(title) - 2)


def digest_parts(alerts: Sequence[Alert], limits: MessageLimits) -> list[list[Alert]]:
    """The alerts in order, in as few groups as have a message each that spells them out."""
    parts: list[list[Alert]] = [[]]
    for place, alert in enumerate(alerts):
        longer = [*parts[-1], alert]
        if place < DIGEST_LISTS and parts[-1] and len(parts) < MAX_PARTS:
            # With room for the line that counts the rest, should this part be the last.
            counted = [*longer, *alerts[DIGEST_LISTS:]]
            if not limits.hold(*_worded(counted, len(longer), limits)):
                parts.append([])
        parts[-1].append(alert)
    return parts


def _worded(alerts: Sequence[Alert], listed: int, limits: MessageLimits) -> tuple[str, str]:
    text = _inert if limits.renders_markup else str
    if len(alerts) == 1:
        (alert,) = alerts
        title, lines = text(alert.title), [text(alert.message), f"Rule: {alert.rule}"]
        # A title's end has the figures, so one that will be cut is repeated.
        return title, "\n".join([title] * (0 < limits.title < len(title)) + lines)
    parts = [f"[{one.rule}] {text(one.title)}\n{text(one.message)}" for one in alerts[:listed]]
    if rest := len(alerts) - listed:
        parts.append(f"And {rest} more. See: leadscrawl alerts list")
    return f"{len(alerts)} alerts from leadscrawl", "\n\n".join(parts)


def _inert(text: str) -> str:
    """An address still leads where it did, and shows where that is."""
    pieces = _URL.split(text)
    pieces[::2] = (piece.translate(_LOOK_ALIKES) for piece in pieces[::2])
    pieces[1::2] = (quote(url, safe="%/:?#&=+@,;!$'") for url in pieces[1::2])
    return _OPENERS.sub("\\g<0>\u200b", "".join(pieces))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
