"""Associate labels with values by the structure of one page, for want of bounding boxes."""

from itertools import islice, zip_longest
from typing import NamedTuple

from leadscrawl.html.document import Document, Element, Text
from leadscrawl.wrappers.invariants import PlacedPage, Unit, are_figures, row_led_by, table_rows
from leadscrawl.wrappers.marks import CELLS
from leadscrawl.wrappers.phrases import (
    MAX_LOOSE_WORDS,
    common_name,
    could_be_label,
    shape_of,
    split_label,
    tidy_label,
)

LOOK_BACK = 3  # invariants, such as a "What's this?" link, that may follow a label
MAX_LABELLED_TEXTS = 12  # a title above more than this heads a section; it labels no single value
MAX_COLUMNS = 100
_NOT_TYPED_IN = ("hidden", "radio", "checkbox", "image", "submit", "button")
_HEADINGS = frozenset({"h1", "h2"})


class Association(NamedTuple):
    """The label found for a value. `continued` says that it is an earlier value's label too."""

    label: Unit
    continued: bool = False


def could_label(page: PlacedPage, unit: Unit) -> bool:
    """Links and buttons are invariants too, but they say what to do, not what a value is."""
    if unit.role != "invariant" or not could_be_label(unit.value) or split_label(unit.value)[0]:
        return False
    text = page.first(unit)
    if _labels_a_control(text) or (unit.value[0] == "(" and unit.value[-1] == ")"):
        return False
    acts = text.link is not None or text.block.tag in ("button", "option") or text.navigation
    if not acts or page.is_plain_label(unit) or common_name(unit.value):
        return True
    return text.block.tag in CELLS and row_led_by(unit.slot, text) is not None


def associate(page: PlacedPage) -> dict[Unit, Association]:
    """For the first occurrence of each variant."""
    found: dict[Unit, Association] = {}
    headers = column_headers(page)
    seen = set()
    row: tuple[Unit, int] | None = None  # the last label, and where its row ends
    for index, unit in enumerate(page.units):
        if unit.role != "variant":
            if row and could_label(page, unit) and not _is_a_unit(page, index):
                row = None
            continue
        if unit.slot in seen:
            continue
        seen.add(unit.slot)
        if label := headers.get(unit):
            found[unit], row = Association(label), None
        elif label := _label_before(page, index):
            found[unit], row = Association(label), (label, _row_end(page, label, unit))
        elif row and unit.end <= row[1] and not split_label(unit.value)[0]:
            found[unit] = Association(row[0], continued=True)
        elif label := _label_after(page, index):
            found[unit] = Association(label)
    return found


def _is_a_unit(page: PlacedPage, index: int) -> bool:
    """A word in lower case after a figure, such as the "city" of "27 city / 36 highway"."""
    before, unit = page.units[index - 1], page.units[index]
    follows_a_figure = before.value[-1:].isdigit() and _on_one_line(page, before, unit)
    return follows_a_figure and unit.value[0].islower() and not page.is_plain_label(unit)


def _label_before(page: PlacedPage, index: int) -> Unit | None:
    unit = page.units[index]
    before: list[Unit] = []
    for other in reversed(page.units[max(0, index - LOOK_BACK) : index]):
        if other.role != "invariant":
            break
        before.append(other)
    for steps, label in enumerate(before):
        if not could_label(page, label):
            continue
        if page.is_plain_label(label):
            return label if _are_close(page, label, unit, strictly=steps > 0) else None
        if any(page.is_plain_label(b) and _on_one_line(page, b, label) for b in before[steps:]):
            continue
        is_own = steps == 0 or _on_one_line(page, label, before[0])
        if is_own and _stands_as_label(page, index - steps - 1, unit):
            return label
        if not any(_on_one_line(page, other, label) for other in before[steps + 1 :]):
            return None
    return None


def _on_one_line(page: PlacedPage, first: Unit, last: Unit) -> bool:
    return all(text.gap != "\n" for text in page.document.texts[first.start + 1 : last.start + 1])


def _stands_as_label(page: PlacedPage, index: int, unit: Unit) -> bool:
    """For an invariant that has no colon or the like to show for itself."""
    label = page.units[index]
    text, value = page.first(label), page.first(unit)
    if value.block.tag == "button" or (value.link is not None and text.link is not None):
        return False
    if common_name(label.value) is None:
        in_a_row = (
            row_led_by(label.slot, text) or _meeting(page.document, label, unit)[0].tag == "tr"
        )
        is_above = not in_a_row and not _on_one_line(page, label, unit)
        if (is_above and _is_a_headline(page, unit)) or _joins_values(page, index):
            return False
        if not in_a_row and label.value.count(" ") >= MAX_LOOSE_WORDS:
            return False
    return _are_close(page, label, unit, strictly=True)


def _joins_values(page: PlacedPage, index: int) -> bool:
    """The "of" in "3 of 5", or a constant among values, such as the state in an address."""
    label, before = page.units[index], page.units[max(0, index - 2) : index]
    if not before or not _on_one_line(page, before[-1], label):
        return False
    is_a_word = label.value[0].islower() or not tidy_label(label.value)[:1].isalnum()
    return is_a_word or [unit.role for unit in before] == ["variant", "variant"]


def _is_a_headline(page: PlacedPage, unit: Unit) -> bool:
    is_subject = (
        not shape_of(unit.value) and len(unit.value) > 3 and unit.value in page.document.title
    )
    return is_subject or page.first(unit).block.tag in _HEADINGS


def _labels_a_control(label: Text) -> bool:
    """Whether it is the caption of a search box or the like, whose value is no text."""
    element = label.parent
    inside = element.iterchildren()
    for near in (element.getnext(), *islice(inside, 2)):
        if near is not None and near.tag == "input" and near.get("type") not in _NOT_TYPED_IN:
            return True
    return False


def _are_close(page: PlacedPage, label: Unit, unit: Unit, *, strictly: bool) -> bool:
    document = page.document
    around, (own_start, _), (_, value_end) = _meeting(document, label, unit)
    if page.first(unit).block.tag == "h1" and around is not page.first(unit).block:
        return False
    if own_start < label.start and (strictly or label.start - own_start > 1):
        return False  # the label ends something else
    heads_a_list = unit.slot.record is not None and label.slot.record is None
    is_a_row = not strictly and (around.tag in ("tr", "dl") or _on_one_line(page, label, unit))
    is_one_value = unit.slot.node.form == "prose" or value_end - unit.start <= MAX_LABELLED_TEXTS
    return is_a_row or heads_a_list or is_one_value


def _meeting(
    document: Document, label: Unit, unit: Unit
) -> tuple[Element, tuple[int, int], tuple[int, int]]:
    """The innermost element around both, and the spans of its children that hold each."""
    spans = []
    for inner, other in ((label, unit), (unit, label)):
        span, around = (inner.start, inner.end), document.texts[inner.start].parent
        while not (outer := document.span(around))[0] <= other.start < outer[1]:
            span, parent = outer, around.getparent()
            if parent is None:
                break
            around = parent
        spans.append(span)
    return around, spans[0], spans[1]


def _row_end(page: PlacedPage, label: Unit, unit: Unit) -> int:
    """Up to where further values fall under the same label."""
    texts = page.document.texts
    _, _, (_, end) = _meeting(page.document, label, unit)
    while end < min(len(texts), unit.end + MAX_LABELLED_TEXTS) and texts[end].gap != "\n":
        end += 1
    return end if end - unit.start <= MAX_LABELLED_TEXTS else unit.end


def _label_after(page: PlacedPage, index: int) -> Unit | None:
    """The caption of a figure: "19" above "Rank"."""
    unit, after = page.units[index], page.units[min(index + 1, len(page.units) - 1)]
    if after.role != "invariant" or not could_be_label(after.value) or page.is_plain_label(after):
        return None
    if shape_of(unit.value) not in ("number", "money") or not after.value[0].isupper():
        return None
    around, _, _ = _meeting(page.document, unit, after)
    is_alone = page.document.span(around) == (unit.start, after.end)
    return after if is_alone and page.first(after).link is page.first(unit).link else None


def column_headers(page: PlacedPage) -> dict[Unit, Unit]:
    """The header above each variant that is in a table with a row of headers."""
    found: dict[Unit, Unit] = {}
    headers: dict[Element | None, dict[int, Unit]] = {}
    rows = table_rows(page)
    for (row, cells), below in zip_longest(rows.items(), list(rows.values())[1:]):
        table = next(row.iterancestors("table"), None)
        columns = {column: cells[cell] for cell, column in _columns(row) if cell in cells}
        if any(len(units) > MAX_LABELLED_TEXTS for units in columns.values()):
            continue  # a table that lays out the page
        if all(unit.role == "invariant" for units in columns.values() for unit in units):
            if heads := _heads(page, columns, above_figures=are_figures(below or {})):
                headers[table] = heads
        elif (heads := headers.get(table, {})) and not _has_own_labels(page, columns):
            for column, units in columns.items():
                variant = next((unit for unit in units if unit.role == "variant"), None)
                if variant and column in heads:
                    found[variant] = heads[column]
    return found


def _columns(row: Element) -> list[tuple[Element, int]]:
    columns, column = [], 0
    for cell in row:
        if cell.tag in CELLS:
            columns.append((cell, column))
            width = cell.get("colspan", "1")
            column += min(int(width), MAX_COLUMNS) if width.isdecimal() and len(width) < 4 else 1
    return columns


def _heads(
    page: PlacedPage, columns: dict[int, list[Unit]], *, above_figures: bool
) -> dict[int, Unit]:
    heads = {
        column: units[0] for column, units in columns.items() if could_be_label(units[0].value)
    }
    plain = [page.is_plain_label(unit) for unit in heads.values()]
    is_a_pair = any(plain) and not all(plain)  # a label beside a constant value
    is_a_menu = not above_figures and not any(could_label(page, unit) for unit in heads.values())
    return heads if len(heads) > 1 and not (is_a_pair or is_a_menu) else {}


def _has_own_labels(page: PlacedPage, columns: dict[int, list[Unit]]) -> bool:
    """Whether each value of the row comes straight after a label."""
    units = [unit for units in columns.values() for unit in units]
    cells = list(columns.values())
    if len(cells) == 2 and cells[0][0].role == "invariant":
        return True
    return all(
        index > 0 and could_label(page, units[index - 1])
        for index, unit in enumerate(units)
        if unit.role == "variant"
    )
