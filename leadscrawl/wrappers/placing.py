"""Lay a template's tree over a page's: which node does each text belong to?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from leadscrawl.html.document import Document
from leadscrawl.wrappers.marks import TEXT, Child, Rules, children_of
from leadscrawl.wrappers.model import Node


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
    scoped: set[str] = field(default_factory=set)  # kinds of child that are counted from an anchor
    anchors: set[str] = field(default_factory=set)
    children: list["Slot"] = field(default_factory=list)
    only_text: "Slot | None" = None  # the child, if a text is all that it ever holds


class Piece(NamedTuple):
    """A run of a page's texts. If the template does not know it, `slot` is its parent's."""

    slot: Slot
    start: int
    end: int
    known: bool = True


def compile_nodes(nodes: Sequence[Node]) -> list[Slot]:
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
    for slot in slots:
        if len(slot.children) == 1 and slot.children[0].node.tag == TEXT and not slot.rules:
            slot.only_text = slot.children[0]
    return slots


def _adopt(parent: Slot, slot: Slot) -> None:
    node = slot.node
    kind = node.tag + node.mark
    parent.children.append(slot)
    places = parent.places.setdefault((kind, node.after), [])
    places.append(slot)
    places.sort(key=lambda sibling: sibling.node.place)
    if node.mark:
        parent.rules.setdefault(node.tag, Rules()).add(node.mark, node.rank)
    if node.after is not None:
        parent.scoped.add(kind)
    if node.anchor:
        parent.anchors.add(kind)


def place(document: Document, root: Slot) -> list[Piece]:
    """In reading order."""
    pieces: list[Piece] = []
    waiting = [(root, Child("html", document.root, 0, len(document.texts)), True)]
    while waiting:
        slot, (_, element, start, end), known = waiting.pop()
        if start == end:
            continue
        if not known or element is None or slot.node.form != "element":
            pieces.append(Piece(slot, start, end, known))
        elif slot.only_text and end == start + 1:
            pieces.append(Piece(slot.only_text, start, end))
        else:
            children = children_of(document, element, start, end)
            found = _assign(document, slot, children)
            if None in found:
                _assign_by_order(slot, children, found)
            waiting += [
                (inner or slot, child, inner is not None)
                for inner, child in zip(reversed(found), reversed(children), strict=True)
            ]
    return pieces


def _assign(document: Document, slot: Slot, children: list[Child]) -> list[Slot | None]:
    found: list[Slot | None] = []
    seen: dict[tuple[str, str | None], int] = {}
    scope = ""
    for child in children:
        rules = slot.rules.get(child.tag)
        mark = rules.mark_of(document.texts, child) if rules else ""
        kind = child.tag + mark
        key = (kind, scope if kind in slot.scoped else None)
        count = seen[key] = seen.get(key, -1) + 1
        places = slot.places.get(key)
        if places and count < len(places):
            found.append(places[count])
        else:
            found.append(places[-1] if places and places[-1].node.repeated else None)
        if kind in slot.anchors or (
            not places and mark[:1] == "=" and child.end - child.start == 1
        ):
            scope = kind
    return found


def _assign_by_order(slot: Slot, children: list[Child], found: list[Slot | None]) -> None:
    """Classes change from build to build, and texts too: match what is left by tag and order.

    Only where there is no choice: as many of a tag are left over as are missing.
    """
    taken = set(found)
    missing = [s for s in slot.children if s not in taken and s.node.mark[:1] != "="]
    strays = Counter(child.tag for child, inner in zip(children, found, strict=True) if not inner)
    for tag, count in strays.items():
        tagged = [inner for inner in missing if inner.node.tag == tag]
        usual = [inner for inner in tagged if inner.node.share >= slot.node.share]
        if len(tagged) == 1 and tagged[0].node.repeated and tagged[0].node.mark:
            stand_ins = tagged * count
        elif len(usual) == count:
            stand_ins = usual
        elif len(tagged) == count and usual:
            stand_ins = tagged
        else:
            continue
        left = iter(stand_ins)
        for index, child in enumerate(children):
            if child.tag == tag and found[index] is None:
                found[index] = next(left)
