"""Bounding boxes of a page's texts: taken in a browser, and matched with the parsed page."""

import json
import math
from dataclasses import dataclass
from typing import NamedTuple

from leadscrawl.html.document import UNSHOWN_TAGS, Document, per_document

LAYOUT_FORMAT = 1
# The paper's 800 by 600 gets the tablet layout of today's sites, which hides or stacks much.
VIEWPORT = {"width": 1280, "height": 900}
MAX_TEXTS = 10_000
KEPT_CHARACTERS = 40  # enough to tell a text from its neighbours

# For one `page.evaluate`. A text that is not shown is listed without a box.
LAYOUT_SCRIPT = """() => {
  const unshown = new Set(UNSHOWN), texts = [], range = document.createRange();
  const root = document.body || document.documentElement;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
    node => unshown.has(node.localName) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  const isShown = element => {
    while (getComputedStyle(element).display === "contents") element = element.parentElement;
    const frame = element.getBoundingClientRect();
    const clipped = getComputedStyle(element).overflow !== "visible"
      && (frame.width <= 1 || frame.height <= 1);
    return !clipped && element.checkVisibility({visibilityProperty: true});
  };
  while (walker.nextNode() && texts.length < MAX_TEXTS) {
    const node = walker.currentNode;
    const text = node.nodeType === Node.TEXT_NODE && node.data.trim().replace(/\\s+/g, " ");
    if (!text) continue;
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect(), parent = node.parentElement;
    const entry = [Array.from(text.slice(0, 2 * KEPT)).slice(0, KEPT).join("")];
    if (box.width && box.height && isShown(parent)) {
      const sides = [box.left + scrollX, box.top + scrollY, box.right + scrollX,
        box.bottom + scrollY];
      entry.push(...sides.map(Math.round), +(getComputedStyle(parent).direction === "rtl"));
    }
    texts.push(entry);
  }
  return JSON.stringify({format: FORMAT, direction: getComputedStyle(root).direction, texts});
}"""
for _name, _value in {
    "UNSHOWN": sorted(UNSHOWN_TAGS),
    "MAX_TEXTS": MAX_TEXTS,
    "KEPT": KEPT_CHARACTERS,
    "FORMAT": LAYOUT_FORMAT,
}.items():
    LAYOUT_SCRIPT = LAYOUT_SCRIPT.replace(_name, json.dumps(_value))


class Box(NamedTuple):
    """A rectangle on the rendered page, in pixels from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    def mirrored(self) -> "Box":
        return Box(-self.right, self.top, -self.left, self.bottom)

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


@dataclass(slots=True)
class Layout:
    """Where a browser showed each of a page's texts."""

    boxes: dict[int, Box]  # by index in `Document.texts`; only of texts that are shown
    right_to_left: set[int]

    def box(self, start: int, end: int) -> Box | None:
        """The box around a run of texts."""
        around = None
        for index in range(start, end):
            if box := self.boxes.get(index):
                around = around.union(box) if around else box
        return around


@per_document
def layout_of(document: Document) -> Layout | None:
    """The layout that was stored with the page, if there is one that can be read."""
    return read_layout(document, document.capture.layout) if document.capture.layout else None


def read_layout(document: Document, measured: str) -> Layout | None:
    """`measured` is what LAYOUT_SCRIPT returned. The page's own scripts may have meddled."""
    try:
        data = json.loads(measured)
        if data["format"] != LAYOUT_FORMAT:
            return None
        entries = [(str(e[0]), [float(n) for n in e[1:]]) for e in data["texts"][:MAX_TEXTS]]
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
    ours = [text.value[:KEPT_CHARACTERS] for text in document.texts]
    layout = Layout({}, set())
    for index, entry in _align(ours, [text for text, _ in entries]).items():
        numbers = entries[entry][1]
        if len(numbers) == 5 and all(map(math.isfinite, numbers)):
            layout.boxes[index] = Box(*numbers[:4])
            if numbers[4]:
                layout.right_to_left.add(index)
    return layout


def _align(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """Their place for each of our texts, though scripts add, drop and move some.

    As in Heckel's diff: a text that both have equally often is matched in order, and each match
    spreads to equal neighbours.
    """
    their_places = _places(theirs)
    matched = {-1: -1, len(ours): len(theirs)}
    for text, places in _places(ours).items():
        if len(places) == len(their_places.get(text, ())):
            matched.update(zip(places, their_places[text], strict=True))
    for step in (1, -1):
        for index in range(len(ours))[::step]:
            if index not in matched and index - step in matched:
                place = matched[index - step] + step
                if 0 <= place < len(theirs) and theirs[place] == ours[index]:
                    matched[index] = place
    return {index: place for index, place in matched.items() if 0 <= index < len(ours)}


def _places(texts: list[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        places.setdefault(text, []).append(place)
    return places
