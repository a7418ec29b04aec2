"""Tell variants from invariants."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from leadscrawl.html.document import Document, Text, join
from leadscrawl.wrappers.keying import USUAL
from leadscrawl.wrappers.phrases import (
    common_name,
    has_colon,
    is_plain_label,
    label_key,
    shape_of,
    split_label,
    tidy_label,
)
from leadscrawl.wrappers.placing import Slot, place

NEARBY = 4  # texts between a constant and a variant, for it to be in the same data sheet
NEARBY_IF_NAMED = 30  # the same, where the constant's label is a known one, such as "Brand"


@dataclass(slots=True, eq=False)
class Unit:
    """What one node holds on one page."""

    slot: Slot
    start: int
    end: int
    value: str
    role: Literal["variant", "invariant", "unknown"]


@dataclass(slots=True)
class Page:
    document: Document
    units: list[Unit]

    def first(self, unit: Unit) -> Text:
        return self.document.texts[unit.start]

    def is_plain_label(self, unit: Unit) -> bool:
        """A label by itself, with no value in the same text."""
        return (
            unit.role == "invariant"
            and is_plain_label(self.document.texts, unit.start)
            and not split_label(unit.value)[0]
        )


def read_pages(documents: Sequence[Document], root: Slot) -> list[Page]:
    pages = [Page(document, _units(document, root)) for document in documents]
    by_slot: dict[Slot, list[tuple[int, Unit]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for unit in page.units:
            if unit.role == "variant":
                by_slot[unit.slot].append((number, unit))
    for slot, found in by_slot.items():
        invariants = _invariants(slot, found)
        for number, unit in found:
            if unit.value in invariants or is_label_alone(documents[number].texts, unit.start):
                unit.role = "invariant"
    _keep_constant_values(pages)
    return pages


def is_label_alone(texts: list[Text], index: int) -> bool:
    return has_colon(texts, index) and is_plain_label(texts, index)


def _units(document: Document, root: Slot) -> list[Unit]:
    units = []
    for slot, start, end, known in place(document, root):
        if not known or slot.node.form == "fixed":
            units.append(Unit(slot, start, end, "", "unknown"))
        else:
            units.append(Unit(slot, start, end, join(document.texts[start:end]), "variant"))
    return units


def _invariants(slot: Slot, found: list[tuple[int, Unit]]) -> set[str]:
    spread = Counter(value for _, value in {(number, unit.value) for number, unit in found})
    pages = len({number for number, _ in found})
    if pages < 2:
        return set()
    keys = {label_key(value) for value in spread}
    if len(spread) == 1 or (len(keys) == 1 and "" not in keys):
        return set(spread)
    if slot.record is None:
        return set()
    # Where the members of a list draw on a few values, each is on every page and still a value.
    everywhere = {value for value, count in spread.items() if count >= USUAL * pages}
    copies = Counter(unit.value for _, unit in found)
    if len(everywhere) < len(spread):
        return {v for v in everywhere if copies[v] < 1.5 * pages and not shape_of(v)}
    return everywhere


def _keep_constant_values(pages: list[Page]) -> None:
    """A constant in a value's place, such as the brand in a shop of one brand, is a value."""
    votes: dict[Slot, list[bool]] = defaultdict(list)
    for page in pages:
        distances = _distances_to_variants(page.units)
        for index, unit in enumerate(page.units):
            if unit.role == "invariant":
                votes[unit.slot].append(_is_a_value(page, index, distances[index]))
    kept = {slot for slot, cast in votes.items() if sum(cast) > len(cast) / 2}
    for page in pages:
        for unit in page.units:
            if unit.role == "invariant" and unit.slot in kept:
                unit.role = "variant"


def _distances_to_variants(units: list[Unit]) -> list[int]:
    distances = [0 if unit.role == "variant" else NEARBY_IF_NAMED + 1 for unit in units]
    for index in range(1, len(units)):
        distances[index] = min(distances[index], distances[index - 1] + 1)
    for index in reversed(range(len(units) - 1)):
        distances[index] = min(distances[index], distances[index + 1] + 1)
    return distances


def _is_a_value(page: Page, index: int, distance: int) -> bool:
    unit = page.units[index]
    text = page.first(unit)
    if text.navigation or text.block.tag in ("option", "button") or page.is_plain_label(unit):
        return False
    if text.block.tag == "h1":
        return text.link is None and text is page.document.texts_in(text.block)[0]
    if shape_of(unit.value) == "money":
        return any(digit in unit.value for digit in "123456789")  # an empty basket shows zero
    label = split_label(unit.value)[0] or _label_before(page, index)
    return bool(label) and distance <= (NEARBY_IF_NAMED if common_name(label) else NEARBY)


def _label_before(page: Page, index: int) -> str:
    """The label of a constant, if the two make a row as a label and its value do."""
    before, unit = page.units[max(0, index - 1)], page.units[index]
    if before is unit or before.role != "invariant" or split_label(before.value)[0]:
        return ""
    label, text = tidy_label(before.value), page.first(unit)
    is_known = common_name(label) is not None and page.first(before).link is None
    if not (page.is_plain_label(before) or is_known or _leads_a_row(before, unit)):
        return ""
    if index + 1 < len(page.units):
        after = page.units[index + 1]
        following = page.first(after)
        if following.block is text.block and following.gap != "\n":
            # "Share: Facebook Twitter", and "Price: from $5".
            return (
                label if page.is_plain_label(after) or (is_known and text.link is not None) else ""
            )
    if text.link is not None:
        return label if is_known else ""
    return (
        "" if text.parent.tag == page.first(before).parent.tag in ("th", "label", "dt") else label
    )


def _leads_a_row(label: Unit, value: Unit) -> bool:
    """Whether the template knows the label as one of a table's, and the value as in its row."""
    row = label.slot
    while row.parent is not None and not row.node.mark.startswith("="):
        if row.parent.children[0] is not row:
            return False
        row = row.parent
    outer: Slot | None = value.slot
    while (
        outer is not None and outer is not row and outer.node.after != row.node.tag + row.node.mark
    ):
        outer = outer.parent
    return row.parent is not None and outer is not None
