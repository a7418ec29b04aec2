"""Find parts of a template that a page has at another depth.

An extra wrapper, or a tag that was never closed, moves everything below it. The template's own
texts still show where its parts are.
"""

from collections.abc import Sequence

from leadscrawl.html.document import Document, Element
from leadscrawl.wrappers.marks import TEXT, USUAL, children_of
from leadscrawl.wrappers.placing import Piece, Slot, assign, place

MAX_TRIES = 40
MIN_PIECES = 3  # fewer texts in the right places may be chance


def signposts_of(slots: Sequence[Slot]) -> dict[str, Slot]:
    """The invariants that the template has in one place only, and usually."""
    found: dict[str, Slot | None] = {}
    for slot in slots:
        for text in slot.node.invariants:
            usable = slot.node.tag == TEXT and slot.node.share >= USUAL and slot.record is None
            found[text] = slot if usable and text not in found else None
    return {text: slot for text, slot in found.items() if slot}


def recover(document: Document, pieces: list[Piece], signposts: dict[str, Slot]) -> list[Piece]:
    """The pieces, with whatever could be placed inside the unknown ones."""
    placed = {piece.slot for piece in pieces if piece.known}
    recovered: list[Piece] = []
    tries = 0
    for piece in pieces:
        start = piece.start
        for text in () if piece.known else document.texts[piece.start : piece.end]:
            slot = signposts.get(text.value)
            if (
                not slot
                or not slot.parent
                or slot in placed
                or text.index < start
                or tries > MAX_TRIES
            ):
                continue
            tries += 1
            inner = _place_around(document, slot.parent, text.parent, (start, piece.end))
            known = {found.slot for found in inner if found.known}
            if len(known) >= MIN_PIECES and slot in known:
                recovered += [piece._replace(start=start, end=inner[0].start), *inner]
                start = inner[-1].end
                placed |= known
        recovered.append(piece._replace(start=start))
    return [piece for piece in recovered if piece.start < piece.end]


def _place_around(
    document: Document, slot: Slot, element: Element, within: tuple[int, int]
) -> list[Piece]:
    """Climb both trees for as long as they agree, and place what is below."""
    if slot.node.tag != element.tag or not _is_within(document.span(element), within):
        return []
    while slot.parent and (outer := element.getparent()) is not None:
        span = document.span(outer)
        if outer.tag != slot.parent.node.tag or not _is_within(span, within):
            break
        children = children_of(document, outer, *span)
        found = assign(document, slot.parent, children)
        if not any(
            c.element is element and s is slot for c, s in zip(children, found, strict=True)
        ):
            break
        slot, element = slot.parent, outer
    return place(document, slot, element)


def _is_within(span: tuple[int, int], outer: tuple[int, int]) -> bool:
    return outer[0] <= span[0] and span[1] <= outer[1]
