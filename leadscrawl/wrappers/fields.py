"""Read the fields of a page, once its texts have been placed in a template."""

from collections.abc import Iterator

from leadscrawl.html.document import Document, Text, join
from leadscrawl.wrappers.marks import CELLS
from leadscrawl.wrappers.model import Field, Variant
from leadscrawl.wrappers.naming import label_id, path_id
from leadscrawl.wrappers.phrases import (
    common_name,
    could_be_label,
    is_label_alone,
    is_plain_label,
    is_wordy,
    label_key,
    shape_of,
    split_label,
    tidy_label,
    tidy_value,
)
from leadscrawl.wrappers.placing import Piece, Slot

MAX_ROW_TEXTS = 12


def read_fields(document: Document, pieces: list[Piece]) -> list[Field]:
    texts = document.texts
    shown = {slot.index: start for slot, start, _, known in reversed(pieces) if known}
    fields: list[Field] = []
    unforeseen: list[Field] = []
    for slot, start, end, known in _join_unknown(pieces):
        node = slot.node
        if node.form == "fixed":
            continue
        if known:
            value = texts[start].value if end == start + 1 else join(texts[start:end])
            if value in node.invariants:
                continue
        if known and node.variant:
            fields += _variant_fields(texts, Piece(slot, start, end), node.variant, value, shown)
        elif not texts[start].navigation:
            unforeseen += _unforeseen_fields(texts, slot, start, end)
    if not unforeseen:
        return fields
    taken = {field.id for field in fields}
    for field in unforeseen:
        if field.id in taken:
            field.id += "-other"
    return sorted(fields + unforeseen, key=lambda field: field.texts[0].index)


def _join_unknown(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if not piece.known and joined and not joined[-1].known and joined[-1].slot is piece.slot:
            joined[-1] = joined[-1]._replace(end=piece.end)
        else:
            joined.append(piece)
    return joined


def _variant_fields(
    texts: list[Text], piece: Piece, variant: Variant, value: str, shown: dict[int, int]
) -> list[Field]:
    slot, start, end, _ = piece
    label, name, label_text = None, None, None
    for known in variant.labels:
        if known.node == slot.index:
            if value.startswith(known.text):
                label, value = known.text, value[len(known.text) :]
        elif known.node in shown:
            label_text = texts[shown[known.node]]
            label = known.text
            if not label.startswith(tidy_label(label_text.value)) and could_be_label(
                label_text.value
            ):
                label = tidy_label(label_text.value)
        if label:
            name = None if known.continued else common_name(label)
            break
    if value[:1].isdigit() and end == start + 1:
        start, end, value = _with_currency(texts, start, value)
    if not is_wordy(value := tidy_value(value)) and len(value) != 1 and not label:
        return []
    in_list = slot.record is not None
    return [Field(variant.id, label, name, value, texts[start:end], in_list, label_text)] * bool(
        value
    )


def _with_currency(texts: list[Text], index: int, value: str) -> tuple[int, int, str]:
    """A bare number, with the currency sign that stands beside it in a text of its own."""
    for start in (index - 1, index):
        pair = texts[max(start, 0) : start + 2]
        is_pair = len(pair) == 2 and pair[1].gap != "\n" and pair[index - start].value == value
        if is_pair and len(pair[start + 1 - index].value) == 1:
            if (
                shape_of(amount := join(pair)) == "money"
                and not pair[start + 1 - index].value.isalnum()
            ):
                return start, start + 2, amount
    return index, index + 1, value


def _unforeseen_fields(texts: list[Text], slot: Slot, start: int, end: int) -> Iterator[Field]:
    """What no two sample pages had, line by line. A new row of a table keeps its label."""
    label: Text | None = None
    in_list = slot.record is not None
    for line in _lines(texts, start, end):
        first = line[0]
        if _is_label(texts, slot, first, waiting=label is not None):
            label, line = first, line[1:]
        value = tidy_value(join(line))
        if not is_wordy(value):
            continue
        wording = label and tidy_label(label.value)
        if label is None:
            own, rest = split_label(value)
            if own and (slot.node.label_styles or common_name(own)):
                wording, value = own, rest
        if wording and label_key(wording):
            yield Field(
                label_id(wording), wording, common_name(wording), value, line, in_list, label
            )
        else:
            yield Field(f"other-{path_id(slot.path)}", None, None, value, line, in_list)
        label = None


def _is_label(texts: list[Text], slot: Slot, text: Text, *, waiting: bool) -> bool:
    if split_label(text.value)[0] or not could_be_label(text.value):
        return False
    if is_label_alone(texts, text.index):
        return True
    if waiting:
        return False
    if is_plain_label(texts, text.index):
        return True
    opens_a_row = text.block.tag in CELLS and text.block.getprevious() is None
    is_known = common_name(text.value) is not None
    return text.link is None and (bool(slot.node.label_styles) or opens_a_row or is_known)


def _lines(texts: list[Text], start: int, end: int) -> Iterator[list[Text]]:
    line: list[Text] = []
    for text in texts[start:end]:
        if line and (text.gap == "\n" or is_label_alone(texts, text.index)):
            yield line
            line = []
        line.append(text)
    yield line
