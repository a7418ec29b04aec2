"""Tell variants from invariants."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from leadscrawl.html.document import Document, Element, Text, join
from leadscrawl.wrappers.marks import CELLS, USUAL, lead_of, names_of
from leadscrawl.wrappers.phrases import (
    COLONS,
    LABEL_TAGS,
    common_name,
    could_be_label,
    has_colon,
    is_plain_label,
    label_key,
    leads_to_more,
    names_the_subject,
    shape_of,
    split_label,
    tidy_label,
)
from leadscrawl.wrappers.placing import Slot, place

NEARBY = 4  # texts between a constant and a variant, for it to be in the same data sheet
NEARBY_IF_NAMED = 30  # the same, where the constant's label is a known one, such as "Brand"
MENU_SHARE = 0.4  # a list with so many constant members is a menu; with fewer they are best sellers
VOTES = 9  # occurrences of a constant that decide whether it is a value
MAX_CONSTANT_CHARACTERS = 80  # a longer constant is a disclaimer or the like

Role = Literal["variant", "invariant", "unknown"]


@dataclass(slots=True, eq=False)
class Unit:
    """What one node holds on one page."""

    slot: Slot
    start: int
    end: int
    value: str
    role: Role
    is_linked: bool = False


@dataclass(slots=True)
class PlacedPage:
    """A sample page as runs of text, each with its slot and its role."""

    document: Document
    units: list[Unit]

    def first(self, unit: Unit) -> Text:
        return self.document.texts[unit.start]

    def is_plain_label(self, unit: Unit) -> bool:
        """A label by itself, with no value in the same text."""
        return (
            unit.role == "invariant"
            and any(is_plain_label(self.document.texts, i) for i in (unit.start, unit.end - 1))
            and not split_label(unit.value)[0]
        )


def read_pages(documents: Sequence[Document], root: Slot) -> list[PlacedPage]:
    """Lay the template over each page, and mark each run of text variant or invariant."""
    pages = [PlacedPage(document, _units(document, root)) for document in documents]
    by_slot: dict[Slot, list[tuple[int, Unit]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for unit in page.units:
            if unit.role == "variant":
                by_slot[unit.slot].append((number, unit))
    for slot, found in by_slot.items():
        invariants = _invariants(slot, found)
        invariants |= _alternating_labels(slot, found, documents)
        shares_a_text = any(split_label(unit.value)[0] for _, unit in found)
        for number, unit in found:
            if shares_a_text and _lacks_its_value(documents[number].texts, unit):
                unit.role = "unknown"
            elif unit.value in invariants:
                unit.role = "invariant"
    _keep_constant_values(pages)
    _settle_header_rows(pages)
    return pages


def _lacks_its_value(texts: list[Text], unit: Unit) -> bool:
    """Where others have "Allergens: nuts", a bare "Allergens:" does not label the next line."""
    ends_its_line = unit.end == len(texts) or texts[unit.end].gap == "\n"
    return unit.slot.record is None and unit.value.endswith(COLONS) and ends_its_line


def _units(document: Document, root: Slot) -> list[Unit]:
    units = []
    for slot, start, end, known in place(document, root):
        if not known or slot.node.form == "fixed":
            units.append(Unit(slot, start, end, "", "unknown"))
        else:
            texts = document.texts[start:end]
            units.append(Unit(slot, start, end, join(texts), "variant", texts[0].link is not None))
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
        once = {value for value in everywhere if copies[value] < 1.5 * pages}
        if sum(copies[value] for value in once) < MENU_SHARE * len(found):
            once -= {unit.value for _, unit in found if unit.is_linked}
        dominant = {value for value in everywhere if copies[value] > 0.75 * len(found)}
        return {value for value in once | dominant if not shape_of(value)}
    return everywhere


def _alternating_labels(
    slot: Slot, found: list[tuple[int, Unit]], documents: Sequence[Document]
) -> set[str]:
    """Such as "Price:" on one page and "Now:" on the next. A title may end in a colon too."""
    labels = Counter(
        unit.value
        for number, unit in found
        if unit.end == unit.start + 1
        and is_plain_label(documents[number].texts, unit.start)
        and (slot.record is None or has_colon(documents[number].texts, unit.start))
        and not split_label(unit.value)[0]
    )
    recurring = {label for label, count in labels.items() if count > 1}
    if sum(labels[label] for label in recurring) > len(found) / 2:
        return set(labels)
    return recurring if slot.record else set()


def _settle_header_rows(pages: list[PlacedPage]) -> None:
    """Words above a row of figures are headers, even if pages differ in which they show."""
    votes: dict[Slot, list[bool]] = defaultdict(list)
    for page in pages:
        for cells, below in pairwise(table_rows(page).values()):
            units = [unit for units in cells.values() for unit in units]
            is_header = len(cells) == len(below) > 1 and _heads_figures(units, below)
            for unit in units:
                votes[unit.slot].append(is_header)
    _recast(pages, votes, "variant", "invariant")


def are_figures(cells: dict[Element, list[Unit]]) -> bool:
    """Whether most of a row's cells start with a value that has no letters."""
    return sum(not label_key(cell[0].value) for cell in cells.values()) > 0.7 * len(cells)


def _heads_figures(units: list[Unit], below: dict[Element, list[Unit]]) -> bool:
    return (
        are_figures(below)
        and any(unit.role == "invariant" for unit in units)
        and all(could_be_label(u.value) and not u.value.endswith(COLONS) for u in units)
    )


def _recast(pages: list[PlacedPage], votes: dict[Slot, list[bool]], old: Role, new: Role) -> None:
    carried = {slot for slot, cast in votes.items() if sum(cast) > len(cast) / 2}
    for page in pages:
        for unit in page.units:
            if unit.role == old and unit.slot in carried:
                unit.role = new


def table_rows(page: PlacedPage) -> dict[Element, dict[Element, list[Unit]]]:
    """The units in each cell of each row."""
    rows: dict[Element, dict[Element, list[Unit]]] = defaultdict(lambda: defaultdict(list))
    for unit in page.units:
        block = page.first(unit).block
        cell = block if block.tag in CELLS else block.getparent()
        if cell is not None and cell.tag in CELLS and (row := cell.getparent()) is not None:
            rows[row][cell].append(unit)
    return rows


def _keep_constant_values(pages: list[PlacedPage]) -> None:
    """A constant in a value's place, such as the brand in a shop of one brand, is a value."""
    votes: dict[Slot, list[bool]] = defaultdict(list)
    for page in pages:
        distances = _distances_to_variants(page.units)
        for index, unit in enumerate(page.units):
            if unit.role == "invariant" and len(votes[unit.slot]) < VOTES:
                votes[unit.slot].append(_is_a_value(page, index, distances[index]))
    _recast(pages, votes, "invariant", "variant")


def _distances_to_variants(units: list[Unit]) -> list[int]:
    distances = [0 if unit.role == "variant" else NEARBY_IF_NAMED + 1 for unit in units]
    for index in range(1, len(units)):
        distances[index] = min(distances[index], distances[index - 1] + 1)
    for index in reversed(range(len(units) - 1)):
        distances[index] = min(distances[index], distances[index + 1] + 1)
    return distances


def _is_a_value(page: PlacedPage, index: int, distance: int) -> bool:
    unit = page.units[index]
    text = page.first(unit)
    if text.navigation or text.block.tag in ("option", "button") or page.is_plain_label(unit):
        return False
    if text.parent.tag == "sup" and len(unit.value) == 1:
        return False  # a footnote's mark
    if text.block.tag == "h1":
        return text.link is None and text.index == page.document.span(text.block)[0]
    if shape_of(unit.value) == "money":
        return any(digit in unit.value for digit in "123456789")  # an empty basket shows zero
    label = split_label(unit.value)[0] if text.link is None else None
    if not label and (common_name(unit.value) or row_led_by(unit.slot, text)):
        return False
    if names_the_subject(page.document, text) or (distance <= 1 and shape_of(unit.value) == "date"):
        return True
    if not (label := label or _label_before(page, index)):
        beside = page.units[max(0, index - 1) : index + 2]
        return any(u.role == "variant" and _are_like_items(text, page.first(u)) for u in beside)
    if common_name(label):
        return distance <= NEARBY_IF_NAMED
    return distance <= NEARBY and len(unit.value) <= MAX_CONSTANT_CHARACTERS


def _are_like_items(one: Text, other: Text) -> bool:
    """Whether both are plain members of one list, of which every page may well have the first."""
    around = one.block.getparent()
    return (
        around is not None
        and around is other.block.getparent()
        and len(around) > 2
        and all(t.parent.tag == "li" and len(t.parent) == 0 for t in (one, other))
        and names_of(one.block) == names_of(other.block)
        and len(one.value) <= MAX_CONSTANT_CHARACTERS
    )


def _label_before(page: PlacedPage, index: int) -> str:
    """The label of a constant, if the two make a row as a label and its value do."""
    before, unit = page.units[max(0, index - 1)], page.units[index]
    if before is unit or before.role != "invariant" or split_label(before.value)[0]:
        return ""
    label, label_text, text = tidy_label(before.value), page.first(before), page.first(unit)
    is_known = common_name(label) is not None and label_text.link is None
    if not (page.is_plain_label(before) or is_known or _is_a_pair(page, before, unit)):
        return ""
    if text.parent.tag == label_text.parent.tag and text.parent.tag in LABEL_TAGS:
        return ""
    for after in page.units[index + 1 : index + 2]:
        following = page.first(after)
        if (
            following.gap != "\n"
            and not leads_to_more(following)
            and not page.is_plain_label(after)
        ):
            # Neither "Price: from $5" nor "Share: Facebook Twitter" has a constant value.
            differs = (following.link is None) != (text.link is None)
            is_remark = after.role == "invariant" and differs
            return label if is_remark or (is_known and text.link is not None) else ""
    return label if text.link is None or is_known or row_led_by(before.slot, label_text) else ""


def row_led_by(slot: Slot, text: Text) -> Slot | None:
    """The node that the template knows by this text, as the label of one of several rows."""
    row: Slot | None = slot
    while row is not None and (not (lead := lead_of(text)) or row.node.mark != lead):
        row = row.parent
    return row


def _is_a_pair(page: PlacedPage, label: Unit, value: Unit) -> bool:
    """Whether the template knows the label as a table's, and the two are all of their row."""
    row = row_led_by(label.slot, page.first(label))
    if row is None:
        return False
    outer: Slot | None = value.slot
    while outer is not None and outer is not row:
        if outer.node.after == row.node.tag + row.node.mark:
            return outer.node.place == 0 and outer.leaf is not None
        outer = outer.parent
    return outer is row and len(row.children) == 2
