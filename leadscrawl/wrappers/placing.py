"""Lay a template's tree over a page's: which node does each text belong to?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from leadscrawl.html.document import Document, Element
from leadscrawl.wrappers.marks import TEXT, USUAL, Child, Rules, children_of
from leadscrawl.wrappers.model import Node
from leadscrawl.wrappers.phrases import is_plain_label


@dataclass(slots=True, eq=False)
class Slot:
    """A node, with its children in dicts."""

    index: int
    node: Node
    path: str  # the tags from the root
    parent: "Slot | None"
    record: "Slot | None" = None  # the innermost list that it is in, or is itself
    rules: dict[str, Rules] = field(default_factory=dict)  # by tag
    places: dict[tuple[str, str | None], list["Slot"]] = field(default_factory=dict)
    scoped: dict[str, bool] = field(default_factory=dict)  # by kind: whether it follows labels
    anchors: dict[str, str] = field(default_factory=dict)
    children: list["Slot"] = field(default_factory=list)
    wrapped: "Slot | None" = None  # the element in it, if there is only one
    leaf: "Slot | None" = None  # the text node in it, if there is only one


class Piece(NamedTuple):
    """A run of a page's texts. If the template does not know it, `slot` is its parent's."""

    slot: Slot
    start: int
    end: int
    known: bool = True


def compile_nodes(nodes: Sequence[Node]) -> list[Slot]:
    """A slot for each of a template's nodes, linked into a tree. The first is the root."""
    slots: list[Slot] = []
    for index, node in enumerate(nodes):
        parent = slots[node.parent] if index else None
        slot = Slot(index, node, f"{parent.path if parent else ''}/{node.tag}", parent)
        slot.record = slot if node.repeated else parent and parent.record
        for tag, style in node.label_styles:
            slot.rules.setdefault(tag, Rules()).label_styles.add(style)
        if parent:
            _adopt(parent, slot)
        slots.append(slot)
    for slot in reversed(slots):
        if slot.node.tag == TEXT:
            slot.leaf = slot
        elif len(slot.children) == 1 and not slot.node.label_styles:
            only = slot.children[0]
            if not only.node.mark.startswith("="):
                slot.leaf = only.leaf
                slot.wrapped = only if only.node.tag.isalnum() and _is_usual(only) else None
    return slots


def _adopt(parent: Slot, slot: Slot) -> None:
    node = slot.node
    kind = node.tag + node.mark
    parent.children.append(slot)
    places = parent.places.setdefault((kind, node.after), [])
    places.append(slot)
    places.sort(key=lambda sibling: sibling.node.place)
    if node.mark:
        parent.rules.setdefault(node.tag, Rules()).add(node.mark, node.rank, node.spares)
    if node.after is not None:
        parent.scoped[kind] = node.follows_labels
    if node.anchor:
        parent.anchors[kind] = node.anchor


def place(document: Document, root: Slot, element: Element | None = None) -> list[Piece]:
    """In reading order. `element` is what `root` stands for, if not the whole page."""
    element = document.root if element is None else element
    pieces: list[Piece] = []
    waiting: list[tuple[Slot, Element | None, int, int, bool]] = [
        (root, element, *document.span(element), True)
    ]
    while waiting:
        slot, element, start, end, known = waiting.pop()
        if start == end:
            continue
        if not known or element is None or slot.node.form != "element":
            pieces.append(Piece(slot, start, end, known))
        elif slot.leaf and end == start + 1:
            pieces.append(Piece(slot.leaf, start, end))
        elif end - start == slot.node.quiet_size:
            pieces.append(Piece(slot, start, end))
        elif slot.wrapped and (inner := _sole_child(document, element, slot.wrapped)) is not None:
            waiting.append((slot.wrapped, inner, start, end, True))
        else:
            children = children_of(document, element, start, end)
            found = assign(document, slot, children)
            if None in found:
                _assign_by_order(document, slot, children, found)
            for own, (_, inner, start, end) in zip(found[::-1], children[::-1], strict=True):
                waiting.append((own or slot, inner, start, end, own is not None))
    return pieces


def _sole_child(document: Document, element: Element, slot: Slot) -> Element | None:
    """Most elements only wrap another, and then there is nothing to tell apart."""
    for inner in element[:]:
        if inner.tag == slot.node.tag:
            return inner if document.spans.get(inner) == document.spans[element] else None
    return None


def assign(document: Document, slot: Slot, children: list[Child]) -> list[Slot | None]:
    """For each of an element's children, its slot under `slot`, or None if it has none."""
    found: list[Slot | None] = []
    seen: dict[tuple[str, str | None], int] = {}
    last_steady = last_anchor = ""
    for child in children:
        rules = slot.rules.get(child.tag)
        mark = rules.mark_of(document.texts, child) if rules else ""
        kind = child.tag + mark
        follows_labels = slot.scoped.get(kind)
        after = None if follows_labels is None else last_anchor if follows_labels else last_steady
        count = seen[kind, after] = seen.get((kind, after), -1) + 1
        places = slot.places.get((kind, after))
        if places and count < len(places):
            found.append(places[count])
        else:
            found.append(places[-1] if places and places[-1].node.repeated else None)
        if anchor := slot.anchors.get(kind):
            last_anchor = kind
            if anchor == "steady":
                last_steady = kind
        elif not places and mark.startswith("=") and child.end == child.start + 1:
            last_anchor = kind  # a label that the sample pages did not have
    return found


def _assign_by_order(
    document: Document, slot: Slot, children: list[Child], found: list[Slot | None]
) -> None:
    """Classes change from build to build, and texts too: match what is left by tag and order.

    Only where there is no choice: as many of a tag are left over as are missing.
    """
    taken = set(found)
    missing = [
        inner
        for inner in slot.children
        if inner not in taken and not inner.node.mark.startswith("=") and _is_due(inner, taken)
    ]
    strays: dict[str, list[int]] = defaultdict(list)
    for index, child in enumerate(children if missing else ()):
        if found[index] is None and not _follows_new_label(document, children, found, index):
            strays[child.tag].append(index)
    for tag, indexes in strays.items():
        stand_ins = _stand_ins([s for s in missing if s.node.tag == tag], len(indexes))
        for index, inner in zip(indexes, stand_ins, strict=False):
            found[index] = inner
    # A value that is a link, or bold, where it was plain on the sample pages.
    left = [index for indexes in strays.values() for index in indexes if found[index] is None]
    taken.update(found)
    usual = [inner for inner in missing if inner.leaf and inner not in taken and _is_usual(inner)]
    if len(left) == len(usual) == 1 and children[left[0]].end == children[left[0]].start + 1:
        found[left[0]] = usual[0].leaf


def _is_due(slot: Slot, taken: set[Slot | None]) -> bool:
    """A label's value is not missed where the label is missing too."""
    if not slot.node.follows_labels or not slot.node.after or slot.parent is None:
        return True
    return not taken.isdisjoint(slot.parent.places.get((slot.node.after, None), ()))


def _follows_new_label(
    document: Document, children: list[Child], found: list[Slot | None], index: int
) -> bool:
    return any(
        found[i] is None
        and children[i].start < children[i].end
        and is_plain_label(document.texts, children[i].start)
        and children[i].end - children[i].start <= 2
        for i in (max(index - 1, 0), index)
    )


def _is_usual(slot: Slot) -> bool:
    return slot.parent is not None and slot.node.share >= USUAL * slot.parent.node.share


def _stand_ins(missing: list[Slot], count: int) -> list[Slot]:
    usual = [slot for slot in missing if _is_usual(slot)]
    if len(missing) == 1 and missing[0].node.repeated and missing[0].node.mark:
        return missing * count
    if len(usual) == count:
        return usual
    return missing if len(missing) == count and usual else []
