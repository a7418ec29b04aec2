"""The Labeller's function LABELS: associate labels with values by their bounding boxes.

Arlotta, Crescenzi, Mecca and Merialdo, "Automatic annotation of data extracted from large web
sites" (2003), section 3.1.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from leadscrawl.wrappers.layout import Box

T = TypeVar("T")

MAX_DISTANCE = 600  # D_max, in pixels: half a window, which the two cells of a row can be apart
MAX_DROP = 80  # the same for a label above its value; lines lie much closer than columns
SLACK = 3  # pixels by which boxes may overlap, or be off, and still count as apart, or aligned
_BAND = 100  # boxes are indexed by horizontal bands of this height
_MAX_BANDS = 50
_MAX_NEAR = 200  # more labels at one height are a pile, not a layout


def distance(label: Box, value: Box) -> float:
    """The pixels between the nearest edges of two boxes; 0 if they touch."""
    across = max(label.left - value.right, value.left - label.right, 0)
    down = max(label.top - value.bottom, value.top - label.bottom, 0)
    return math.hypot(across, down)


def alignment(label: Box, value: Box) -> float:
    """The least angle between an axis and a line through the midpoints or along one side."""
    across, down = value.right - label.left, value.bottom - label.top
    lines = [
        (
            (value.left + value.right - label.left - label.right) / 2,
            (value.top + value.bottom - label.top - label.bottom) / 2,
        )
    ]
    if _is_above(label, value):
        lines += [(value.left - label.left, down), (value.right - label.right, down)]
    else:
        lines += [(across, value.top - label.top), (across, value.bottom - label.bottom)]
    sides = [sorted((abs(x), abs(y))) for x, y in lines]
    return min(0 if short <= SLACK else math.atan2(short, long) for short, long in sides)


def score(label: Box, value: Box) -> float:
    """Lower is better. Infinite if the label is after the value, too far, or on its diagonal."""
    apart = distance(label, value)
    if _is_above(label, value):
        possible = apart <= MAX_DROP and _overlap(label.left, label.right, value.left, value.right)
    else:
        possible = apart <= MAX_DISTANCE and _is_beside(label, value)
    return apart * math.sin(2 * alignment(label, value)) if possible else math.inf


def _is_above(label: Box, value: Box) -> bool:
    return (label.top + label.bottom) / 2 < value.top - SLACK and label.bottom < value.bottom


def _is_beside(label: Box, value: Box) -> bool:
    if not _overlap(label.top, label.bottom, value.top, value.bottom):
        return False
    # The box of a value that wraps takes in the label at the start of its first line.
    wraps = value.bottom > label.bottom + SLACK and value.left <= label.left + SLACK
    starts_it = wraps and abs(label.top - value.top) <= SLACK and label.right < value.right
    return label.right <= value.left + SLACK or starts_it


def _overlap(start: float, end: float, other_start: float, other_end: float) -> bool:
    return min(end, other_end) - max(start, other_start) > SLACK


def _between(label: Box, value: Box) -> Box:
    if _is_above(label, value):
        left, right = max(label.left, value.left), min(label.right, value.right)
        return Box(left, label.bottom, right, value.top)
    return Box(label.right, max(label.top, value.top), value.left, min(label.bottom, value.bottom))


def best_first(
    labels: Mapping[T, Box],
    values: Mapping[T, Box],
    others: Sequence[Box] = (),
    right_to_left: frozenset[T] = frozenset(),
) -> dict[T, T]:
    """The label of each value that has one. `others` are the page's further texts."""
    shown = _Bands([(box, None) for box in (*labels.values(), *values.values(), *others)])
    near = _Bands([(box, order) for order, box in enumerate(labels.values())])
    label_keys, value_keys = list(labels), list(values)
    scored = []
    for order, (key, value) in enumerate(values.items()):
        for label, label_order in islice(
            near.within(value.top - MAX_DROP, value.bottom), _MAX_NEAR
        ):
            mirror = key in right_to_left or label_keys[label_order] in right_to_left
            pair = (label.mirrored(), value.mirrored()) if mirror else (label, value)
            if (points := score(*pair)) < math.inf:
                gap = _between(*pair).mirrored() if mirror else _between(*pair)
                scored.append((points, _tie_break(*pair), order, label_order, gap))
    found: dict[T, T] = {}
    used = set()
    for _, _, order, label_order, gap in sorted(scored):
        key, label_key = value_keys[order], label_keys[label_order]
        is_free = key not in found and label_key not in used
        if is_free and not shown.any_in(gap, (labels[label_key], values[key])):
            found[key] = label_key
            used.add(label_key)
    return found


def _tie_break(label: Box, value: Box) -> float:
    """Every aligned pair scores zero, so distance decides: as a share of what its way allows."""
    return distance(label, value) / (MAX_DROP if _is_above(label, value) else MAX_DISTANCE)


class _Bands(dict[int, list[tuple[Box, T]]]):
    """Finds the boxes at some height, without looking at all the others."""

    def __init__(self, boxes: list[tuple[Box, T]]) -> None:
        bands = defaultdict(list)
        for entry in boxes:
            for band in _bands(entry[0].top, entry[0].bottom):
                bands[band].append(entry)
        super().__init__(bands)

    def within(self, top: float, bottom: float) -> Iterator[tuple[Box, T]]:
        """A box that spans several bands comes once for each."""
        for band in _bands(top, bottom):
            yield from self.get(band, ())

    def any_in(self, area: Box, but: tuple[Box, ...]) -> bool:
        return any(
            box not in but
            and _overlap(box.left, box.right, area.left, area.right)
            and _overlap(box.top, box.bottom, area.top, area.bottom)
            for box, _ in self.within(area.top, area.bottom)
        )


def _bands(top: float, bottom: float) -> range:
    first = int(top // _BAND)
    return range(first, min(int(bottom // _BAND), first + _MAX_BANDS) + 1)
