"""Like changes of one product make one line, so that 30 sizes cut together read as one event."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from leadscrawl.records.offers import Change


def lines(changes: Iterable[Change]) -> list[list[Change]]:
    """The changes that one seller made to one product in one run, by kind and direction.

    The first of each group stands for it: the steepest, and among equals the main offer's.
    """
    groups: dict[tuple[object, ...], list[Change]] = defaultdict(list)
    for one in changes:
        is_cut = (one.percent or 0) < 0
        groups[one.product, one.run, one.change, one.seller, is_cut, one.currency].append(one)
    return [sorted(group, key=_prominence) for group in groups.values()]


def mark_lines(changes: Iterable[Change]) -> list[Change]:
    """The same changes in the same order, with `offers` set. Give all of a product in a run."""
    given = list(changes)
    sizes = {line[0].id: len(line) for line in lines(given)}
    return [replace(change, offers=sizes.get(change.id, 0)) for change in given]


def _prominence(change: Change) -> tuple[object, ...]:
    steepness = abs(change.percent or 0)
    return change.key is not None, -steepness, not change.main, change.variant or "", change.id
