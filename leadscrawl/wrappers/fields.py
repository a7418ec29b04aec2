"""Read the fields of a page, once its texts have been placed in a template."""

import re
from collections.abc import Iterator

from leadscrawl.html.document import Document, Text, join
from leadscrawl.wrappers.compounds import parts_of, wholes_of
from leadscrawl.wrappers.field_ids import label_id, path_id
from leadscrawl.wrappers.marks import CELLS, CURRENCY_SIGNS
from leadscrawl.wrappers.model import Field, VariantField
from leadscrawl.wrappers.phrases import (
    common_name,
    could_be_label,
    is_label_alone,
    is_plain_label,
    is_wordy,
    label_key,
    leads_to_more,
    shape_of,
    split_label,
    tidy_label,
    tidy_value,
)
from leadscrawl.wrappers.placing import Piece, Slot

MAX_BYLINE_FIELDS = 30
_YEAR = re.compile(r"(?:19|20)\d\d")


def read_fields(document: Document, pieces: list[Piece]) -> list[Field]:
    """The page's fields with their labels, from its texts as they were placed in a template."""
    texts = document.texts
    shown = {slot.index: start for slot, start, _, known in reversed(pieces) if known}
    fields: list[Field] = []
    unforeseen: list[Field] = []
    for piece in _join_unknown(pieces):
        slot, start, end, known = piece
        node = slot.node
        if known:
            shown[slot.index] = start  # each record of a list has its own labels
        if node.form == "fixed" or (known and node.form == "element"):
            continue
        if known and node.invariants and join(texts[start:end]) in node.invariants:
            continue
        if known and node.variant:
            field = _variant_field(texts, piece, node.variant, shown)
            if field.name == "author" and field.in_list:
                _end_byline(texts, field, fields)
            if _tells_something(field):
                fields.append(field)
            if node.variant.inner_labels:
                unforeseen += parts_of(field, node.variant.inner_labels)
        elif not texts[start].navigation:
            unforeseen += _unforeseen_fields(texts, slot, start, end)
    unforeseen += wholes_of(texts, fields)
    taken = {field.id: field.value for field in fields}
    for field in unforeseen:
        if taken.get(field.id, field.value) != field.value:
            field.id += "-other"
    return _without_repeats(sorted(fields + unforeseen, key=lambda field: field.texts[0].index))


def _end_byline(texts: list[Text], field: Field, earlier: list[Field]) -> None:
    """A byline's links are one list, but after its date come categories, and no more authors."""
    label = field.label_text
    same = [
        f
        for f in earlier[-MAX_BYLINE_FIELDS:]
        if label and f.label_text is label and f.id == field.id
    ]
    between = texts[same[-1].texts[-1].index + 1 : field.texts[0].index] if same else []
    if any(_YEAR.search(text.value) for text in between):
        field.id, field.label, field.name = f"after-{field.id}", None, None


def _tells_something(field: Field) -> bool:
    if not field.value or leads_to_more(field.texts[0]):
        return False
    return bool(field.label) or is_wordy(field.value)


def _without_repeats(fields: list[Field]) -> list[Field]:
    """A data sheet that the page shows twice counts once."""
    kept: dict[object, Field] = {}
    for place, field in enumerate(fields):
        kept.setdefault(
            (field.id, field.value) if field.label and not field.in_list else place, field
        )
    return list(kept.values())


def _join_unknown(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if not piece.known and joined and not joined[-1].known and joined[-1].slot is piece.slot:
            joined[-1] = joined[-1]._replace(end=piece.end)
        else:
            joined.append(piece)
    return joined


def _variant_field(
    texts: list[Text], piece: Piece, variant: VariantField, shown: dict[int, int]
) -> Field:
    slot, start, end, _ = piece
    if end == start + 1 and texts[start].value[0].isdigit():
        start, end = _with_currency(texts, start)
    own = texts[start:end]
    field = Field(variant.id, None, None, join(own), own, slot.record is not None)
    for label in variant.labels:
        if label.node == slot.index and field.value.startswith(label.text):
            field.label, field.value = label.text, field.value[len(label.text) :]
        elif label.node != slot.index and label.node in shown:
            field.label_text = texts[shown[label.node]]
            field.label = _as_shown(label.text, field.label_text.value)
        else:
            continue
        field.name = None if label.continued else common_name(field.label)
        break
    field.value = tidy_value(field.value)
    return field


def _as_shown(learned: str, shown: str) -> str:
    """The page's own wording, unless that is only the first of the label's texts."""
    if shown == learned or not could_be_label(shown):
        return learned
    wording = tidy_label(shown)
    is_part = learned.startswith(wording) and label_key(wording) != label_key(learned)
    return learned if is_part else wording


def _with_currency(texts: list[Text], index: int) -> tuple[int, int]:
    """The span of a number, with a currency sign that stands beside it in a text of its own."""
    for sign in (index - 1, index + 1):
        if 0 <= sign < len(texts) and texts[sign].value in CURRENCY_SIGNS:
            start = min(sign, index)
            pair = texts[start : start + 2]
            if pair[1].gap != "\n" and shape_of(join(pair)) == "money":
                return start, start + 2
    return index, index + 1


def _unforeseen_fields(texts: list[Text], slot: Slot, start: int, end: int) -> Iterator[Field]:
    """What no two sample pages had, line by line. A new row of a table keeps its label."""
    label: Text | None = None
    in_list = slot.record is not None
    for line in _lines(texts, start, end):
        first = line[0]
        if _is_label(texts, slot, first, waiting=label is not None):
            label, line = first, line[1:]
        value = tidy_value(join(line))
        if not is_wordy(value) or (len(line) == 1 and leads_to_more(line[0])):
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
