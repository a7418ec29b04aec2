"""The Labeller: give each variant the label that the sample pages agree on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from leadscrawl.html.document import Text, join
from leadscrawl.text import common_start
from leadscrawl.wrappers.compounds import inner_labels
from leadscrawl.wrappers.geometry import best_first, distance
from leadscrawl.wrappers.invariants import PlacedPage, Unit, row_led_by
from leadscrawl.wrappers.layout import Layout, layout_of
from leadscrawl.wrappers.model import FieldLabel, Method
from leadscrawl.wrappers.phrases import (
    COLONS,
    common_name,
    could_be_label,
    credits_author,
    is_a_sentence,
    label_key,
    shape_of,
    split_label,
    tidy_label,
)
from leadscrawl.wrappers.placing import Slot
from leadscrawl.wrappers.structure import Association, associate, column_headers, could_label

# Boxes come from a few pages, and none may contradict. Structure is read on every page, and among
# a hundred there is always an odd one.
TOLERATED = {"geometry": 0.0, "structure": 0.2}
CLOSE = 100  # pixels; from further away, an invariant needs more than its place to be a label
SHARED_TEXTS = 0.6  # of a variant's values, so many must start with a label for it to count
MAX_UNIT_LETTERS = 2

LabelId = tuple[Slot, str]


@dataclass(slots=True)
class _Ballot:
    """What one page says."""

    labels: dict[LabelId, str]  # those that it shows, as it spells them
    variants: dict[Slot, tuple[LabelId, bool] | None]  # those that it shows, with their labels


def label_variants(pages: Sequence[PlacedPage]) -> dict[Slot, tuple[FieldLabel, ...]]:
    """The labels of each variant that has any. Bounding boxes outrank structure."""
    pages = [PlacedPage(page.document, _join_label_parts(page)) for page in pages]
    labels = _agree([_ballot(page, associate(page)) for page in pages], "structure")
    seen = [_seen_ballot(page, layout) for page in pages if (layout := layout_of(page.document))]
    by_geometry = _agree(seen, "geometry")
    taken = {label.node for found in by_geometry.values() for label in found}
    looked_at = {slot for ballot in seen for slot in ballot.variants}
    shown = {slot.index for ballot in seen for slot, _ in ballot.labels}
    for slot in looked_at & labels.keys():
        labels[slot] = tuple(
            label for label in labels[slot] if _stands(label, slot in by_geometry, taken, shown)
        )
    for slot, found in by_geometry.items():
        labels[slot] = found + labels.get(slot, ())
    for slot, values in variant_values(pages).items():
        if slot in labels and not _may_be_names(values):
            labels[slot] = tuple(label for label in labels[slot] if not _is_byline(label))
    return labels | _shared_labels(pages, labels)


def _may_be_names(values: list[str]) -> bool:
    """On a blog of one author the name is an invariant, and its "by" meets the date or the text."""
    others = (v for v in values if shape_of(v) == "date" or is_a_sentence(v))
    return 2 * sum(1 for _ in others) < len(values)


def _is_byline(label: FieldLabel) -> bool:
    return credits_author(label.text) and common_name(label.text) in (None, "author")


def _join_label_parts(page: PlacedPage) -> list[Unit]:
    """A label may have several texts: "Weight <small>(kg)</small>", "CO<sub>2</sub> output"."""
    texts, units = page.document.texts, page.units[:1]
    for unit in page.units[1:]:
        last, text = units[-1], page.first(unit)
        end = unit.end + (unit.end < len(texts) and texts[unit.end].value in (")", "):"))
        is_part = (
            text.value.startswith(("(", ")"))
            or last.value.endswith("(")
            or (
                not {"sub", "sup", "abbr"}.isdisjoint(
                    (text.parent.tag, texts[last.end - 1].parent.tag)
                )
            )
        )
        if (
            is_part
            and not _is_a_footnote(last, text)
            and last.role == unit.role == "invariant"
            and text.gap != "\n"
            and not last.value.endswith(COLONS)
            and could_be_label(joined := join(texts[last.start : end]))
        ):
            units[-1] = Unit(last.slot, last.start, end, joined, "invariant")
        else:
            units.append(unit)
    return units


def _is_a_footnote(label: Unit, text: Text) -> bool:
    """A raised figure after a word. After a unit, as in "cm<sup>3</sup>", it is a power."""
    word = label.value.rpartition(" ")[2]
    is_a_word = word.isalpha() and len(word) > MAX_UNIT_LETTERS
    return text.parent.tag == "sup" and is_a_word and text.value.strip("[]()").isdigit()


def _stands(label: FieldLabel, is_labelled: bool, taken: set[int], shown: set[int]) -> bool:
    """Whether a label found by structure stays, for a value whose box is known."""
    if label.node not in shown:
        return True  # hidden, or on none of the measured pages
    if is_labelled:
        return False
    return label.continued or (label.node not in taken and common_name(label.text) is not None)


def _ballot(
    page: PlacedPage, found: dict[Unit, Association], units: list[Unit] | None = None
) -> _Ballot:
    ballot = _Ballot({}, {})
    for unit in page.units if units is None else units:
        if unit.role == "invariant":
            ballot.labels[unit.slot, label_key(unit.value)] = unit.value
        elif unit.role == "variant":
            ballot.variants.setdefault(unit.slot, None)
    for unit, (label, continued) in found.items():
        ballot.variants[unit.slot] = ((label.slot, label_key(label.value)), continued)
    return ballot


def _seen_ballot(page: PlacedPage, layout: Layout) -> _Ballot:
    """As in the paper, only the first occurrence of each variant and invariant takes part."""
    firsts: dict[tuple[Slot, str], Unit] = {}
    boxes = {}
    for unit in page.units:
        if unit.role != "unknown" and (box := layout.box(unit.start, unit.end)):
            key = (unit.slot, unit.value if unit.role == "invariant" else "")
            if firsts.setdefault(key, unit) is unit:
                boxes[unit] = box
    labels = {unit: box for unit, box in boxes.items() if could_label(page, unit)}
    values = {u: box for u, box in boxes.items() if u.role == "variant" and _needs_label(page, u)}
    taking_part = {i for unit in (*labels, *values) for i in range(unit.start, unit.end)}
    texts = page.document.texts
    others = [
        b for i, b in layout.boxes.items() if i not in taking_part and len(texts[i].value) > 1
    ]
    mirrored = frozenset(unit for unit in boxes if unit.start in layout.right_to_left)
    found = {
        unit: label
        for unit, label in best_first(labels, values, others, mirrored).items()
        if distance(boxes[label], boxes[unit]) <= CLOSE or _may_be_far(page, label, unit)
    }
    # A header labels its whole column, though the row's own title be nearer.
    found |= {u: head for u, head in column_headers(page).items() if u in values and head in boxes}
    return _ballot(page, {unit: Association(label) for unit, label in found.items()}, list(boxes))


def _may_be_far(page: PlacedPage, label: Unit, unit: Unit) -> bool:
    """A heading in the next column of the layout is level with a value only by chance."""
    if page.is_plain_label(label) or common_name(label.value):
        return True
    blocks = [page.first(one).block for one in (label, unit)]
    around = [{block, block.getparent()} for block in blocks]
    return bool(around[0] & around[1]) or row_led_by(label.slot, page.first(label)) is not None


def _needs_label(page: PlacedPage, unit: Unit) -> bool:
    return page.first(unit).block.tag != "h1"


def _agree(ballots: list[_Ballot], method: Method) -> dict[Slot, tuple[FieldLabel, ...]]:
    """A page contradicts an association if it shows both, and does not associate them."""
    votes = Counter(
        (slot, vote) for ballot in ballots for slot, vote in ballot.variants.items() if vote
    )
    agreed: dict[Slot, tuple[FieldLabel, ...]] = defaultdict(tuple)
    for (slot, (label, continued)), _ in votes.most_common():
        both = [ballot for ballot in ballots if slot in ballot.variants and label in ballot.labels]
        against = sum((ballot.variants[slot] or (None,))[0] != label for ballot in both)
        is_new = all(known.node != label[0].index for known in agreed.get(slot, ()))
        if both and against <= TOLERATED[method] * len(both) and is_new:
            text = tidy_label(both[0].labels[label])
            found = FieldLabel(text=text, node=label[0].index, method=method, continued=continued)
            agreed[slot] += (found,)
    return dict(agreed)


def _shared_labels(
    pages: Sequence[PlacedPage], others: dict[Slot, tuple[FieldLabel, ...]]
) -> dict[Slot, tuple[FieldLabel, ...]]:
    """Labels that are in the same text node as their value."""
    shared = {}
    for slot, found in variant_values(pages).items():
        if inner_labels(found):
            continue  # the first label is not that of the whole line
        is_labelled = any(not label.continued for label in others.get(slot, ()))
        if texts := _before_colons(found) or ([] if is_labelled else _common_start(found)):
            shared[slot] = tuple(
                FieldLabel(text=t, node=slot.index, method="structure") for t in texts
            )
    return shared


def variant_values(pages: Sequence[PlacedPage]) -> dict[Slot, list[str]]:
    """Without headlines, in which a colon marks no label."""
    values: dict[Slot, list[str]] = defaultdict(list)
    for page in pages:
        for unit in page.units:
            if unit.role == "variant" and page.first(unit).block.tag != "h1":
                values[unit.slot].append(unit.value)
    return values


def _before_colons(values: list[str]) -> list[str]:
    starts = Counter(filter(None, (split_label(value)[0] for value in values)))
    recurring = [start for start, count in starts.most_common() if count > 1]
    if sum(starts[start] for start in recurring) < SHARED_TEXTS * len(values):
        return []
    return recurring


def _common_start(values: list[str]) -> list[str]:
    """Words that every value starts with and that read as a label: "SKU A-12", "Tier 3"."""
    start = "".join(common_start(values)).rpartition(" ")[0]
    while start and len(set(values)) > 1:
        rests = [value[len(start) + 1 :].lstrip("#") for value in values]
        numeric = all(shape_of(rest) in ("number", "money", "date", "phone") for rest in rests)
        if could_be_label(start) and (
            common_name(start) or (numeric and _is_a_noun(start, values))
        ):
            return [tidy_label(start)]
        start = start.rpartition(" ")[0]
    return []


def _is_a_noun(start: str, values: list[str]) -> bool:
    """Not the month of some dates, the town before a postcode, or the start of a sentence."""
    is_short = start.count(" ") < 3 and len(start) > 2
    return is_short and start[0].isalpha() and "," not in start and not shape_of(values[0])
