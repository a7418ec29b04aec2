"""The words and elements that belong to one amount, and not to its neighbours."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from leadscrawl.html.document import Document, Element, Text
from leadscrawl.shops.area import Area
from leadscrawl.shops.money.amounts import Amount
from leadscrawl.text import fold

MAX_HOLDERS = 6
MAX_LABEL_TEXTS = 4  # on either side of an amount
MAX_LABEL_LENGTH = 90

_PARTING = re.compile(r"[;,·•/](?= )|[(（\[|]|\. (?=[A-Z])| [-–—+] ")
_ONLY_PUNCTUATION = re.compile(r"[\W_]*")
_WORDLESS = re.compile(r"[\W_]*(?:\d{1,2} ?%[\W_]*)?")
_BRACKETED = re.compile(r"[(（\[][^)）\]]*[)）\]]")
_CELLS = ("td", "th", "dt", "dd")


@dataclass(slots=True)
class Wording:
    """All text is folded."""

    holders: list[Element]  # its ancestors that hold no other amount, innermost first
    before: str  # on its line
    after: str
    above: str  # a label on the line before, or in the cell before
    below: str
    is_lead_shared: bool  # whether `before` may as well trail the amount before
    is_trail_shared: bool
    is_before_inline: bool  # whether `before` runs into the amount, or has an element of its own
    is_after_inline: bool


def wording_of(
    area: Area, amount: Amount, previous: Amount | None, following: Amount | None
) -> Wording:
    """The words around an amount, up to the amounts before and after it."""
    document = area.document
    first, last = amount.texts[0].index, amount.texts[-1].index
    low = previous.texts[-1].index if previous else -1
    high = following.texts[0].index if following else len(document.texts)
    holders = _holders(document, amount, low, high)
    own = document.span(holders[-1]) if holders else (first, last + 1)
    lead = _outward(area, first, low, -1)
    trail = _outward(area, last, high, 1)
    line_before = _on_line(document, lead, first, -1)
    line_after = _on_line(document, trail, last, 1)
    shares_before = low == first or (low >= 0 and _reaches(document, line_before, first, low, -1))
    shares_after = high == last or (
        following is not None and _reaches(document, line_after, last, high, 1)
    )
    if shares_before and previous:
        line_before = _not_of(document, line_before, previous, amount)
    if shares_after and following:
        line_after = _not_of(document, line_after, following, amount)
    before = " ".join([*(t.value for t in reversed(line_before)), amount.before]).strip()
    after = " ".join([amount.after, *(t.value for t in line_after)]).strip()
    lead_is_own = bool(line_before) and line_before[-1].index >= own[0]
    trail_is_own = bool(line_after) and line_after[-1].index < own[1]
    is_lead_shared = shares_before and not lead_is_own and (low == first or not amount.before)
    is_trail_shared = shares_after and not trail_is_own and (high == last or not amount.after)
    if is_lead_shared and len(parts := _PARTING.split(before)) > 1:
        before, is_lead_shared = parts[-1], False
    if is_trail_shared:
        after, is_trail_shared = _own_trail(after)
    above = "" if shares_before else _above(lead[len(line_before) :], amount, own[0])
    below = [] if shares_after else [t for t in trail[len(line_after) :][:1] if t.index < own[1]]
    return Wording(
        holders,
        fold(before[-MAX_LABEL_LENGTH:]),
        fold(after[:MAX_LABEL_LENGTH]),
        fold(above) if _WORDLESS.fullmatch(before) else "",
        fold(below[0].value) if below and not after else "",
        is_lead_shared and not before.endswith((":", "：")),
        is_trail_shared,
        bool(amount.before) or _encloses(line_before, amount),
        bool(amount.after) or _encloses(line_after, amount),
    )


def _encloses(line: list[Text], amount: Amount) -> bool:
    """As "Save" does in `<p>Save <b>$5</b></p>`."""
    return bool(line) and line[0].parent in islice(amount.element.iterancestors(), MAX_HOLDERS)


def _own_trail(after: str) -> tuple[str, bool]:
    """Of the words between two amounts, those that may be the first one's."""
    parts = _PARTING.split(after, maxsplit=1)
    if closed := _BRACKETED.match(after):
        return closed[0], False
    if len(parts) > 1:
        return parts[0], False
    return ("", False) if after.endswith((":", "：")) else (after, True)


def _holders(document: Document, amount: Amount, low: int, high: int) -> list[Element]:
    first, last = amount.texts[0].index, amount.texts[-1].index
    holders = []
    for element in [amount.element, *amount.element.iterancestors()][:MAX_HOLDERS]:
        start, end = document.span(element)
        is_wide = first - start > MAX_LABEL_TEXTS or end - last > MAX_LABEL_TEXTS + 1
        if start <= low or end > high or is_wide or element.tag == "body":
            break
        holders.append(element)
    return holders


def _outward(area: Area, place: int, limit: int, step: int) -> list[Text]:
    """The texts from an amount toward its neighbour. A name such as "Club chair" is no label."""
    texts = (area.document.texts[i] for i in range(place + step, limit, step)[:MAX_LABEL_TEXTS])
    return list(takewhile(lambda text: not area.anchor or text.value != area.anchor.value, texts))


def _breaks(document: Document, place: int, step: int) -> bool:
    """Whether a line ends between a text and the next one in the given direction."""
    return document.texts[max(place, place + step)].gap == "\n"


def _on_line(document: Document, texts: list[Text], place: int, step: int) -> list[Text]:
    is_hidden = document.texts[place].hidden
    for count, text in enumerate(texts):
        if _breaks(document, text.index - step, step) or text.hidden != is_hidden:
            return texts[:count]
    return texts


def _reaches(document: Document, line: list[Text], place: int, other: int, step: int) -> bool:
    end = line[-1].index if line else place
    return end + step == other and not _breaks(document, end, step)


def _not_of(document: Document, line: list[Text], other: Amount, amount: Amount) -> list[Text]:
    """Without the texts that share an element with the other amount alone."""
    place = amount.texts[0].index
    start = end = 0
    for element in (other.element, *other.element.iterancestors()):
        span = document.span(element)
        if span[0] <= place < span[1]:
            break
        start, end = span
    return [text for text in line if not start <= text.index < end]


def _above(lead: list[Text], amount: Amount, own_start: int) -> str:
    label = next((t for t in lead if not _ONLY_PUNCTUATION.fullmatch(t.value)), None)
    if label is None or label.hidden or len(label.value) > MAX_LABEL_LENGTH:
        return ""
    cells = [e for e in (amount.element, *amount.element.iterancestors()) if e.tag in _CELLS]
    is_row_label = any(cell.getprevious() is label.block for cell in cells[:2])
    if is_row_label or lead[0].value.endswith((":", "：")):
        return label.value.rstrip(":： ") + ":"
    return label.value if label.index >= own_start and label.block.tag != "h1" else ""
