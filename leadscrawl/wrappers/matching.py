"""Find a page's template, and read its fields."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import finalize

from leadscrawl.html.document import Document, per_document
from leadscrawl.wrappers.fields import read_fields
from leadscrawl.wrappers.landmarks import signs_of
from leadscrawl.wrappers.model import Match, Template
from leadscrawl.wrappers.placing import Piece, Slot, compile_nodes, place
from leadscrawl.wrappers.recovery import recover, signposts_of

REQUIRED = 0.85  # a node that this share of the sample pages had is expected on a new one
SELDOM_MISSED = 0.2  # the weight of one that some lacked, or that is in a list, which may be empty
MIN_FIT = 0.5
GOOD_FIT = 0.8  # with its landmarks in sight, a template that fits so well ends the search
FEW_LANDMARKS = 0.15  # with a smaller share of them in sight, only a good fit counts
MOST_TRIED = 3


@dataclass(slots=True)
class _Wrapper:
    """A template, ready for use."""

    root: Slot
    required: dict[Slot, float]  # its steady variants and their labels, with weights
    signposts: dict[str, Slot]


_wrappers: dict[int, _Wrapper] = {}


def match_template(document: Document, templates: Sequence[Template]) -> Match | None:
    """A page that a model was learned from is read next, and need not be matched again."""
    last, key = _last_match(document), tuple(map(id, templates))
    if key not in last:
        last.clear()
        last[key] = _best_match(document, templates), tuple(templates)
    return last[key][0]


@per_document
def _last_match(_: Document) -> dict[tuple[int, ...], tuple[Match | None, tuple[Template, ...]]]:
    """By the templates' identities, which stay theirs while they are held here."""
    return {}


def _best_match(document: Document, templates: Sequence[Template]) -> Match | None:
    best: tuple[float, float, Template, list[Piece]] | None = None
    for sighted, template in _candidates(document, templates):
        wrapper = _wrapper(template)
        pieces = place(document, wrapper.root)
        fit = _fit(wrapper, pieces)
        if fit < GOOD_FIT and sighted >= MIN_FIT:
            pieces = recover(document, pieces, wrapper.signposts)
            fit = _fit(wrapper, pieces)
        least = MIN_FIT if sighted >= FEW_LANDMARKS else GOOD_FIT
        if fit >= least and (best is None or fit + sighted > best[0]):
            best = (fit + sighted, fit, template, pieces)
            if fit >= GOOD_FIT and sighted >= GOOD_FIT:
                break
    if best is None:
        return None
    _, fit, template, pieces = best
    return Match(template, round(fit, 3), read_fields(document, pieces))


def _candidates(document: Document, templates: Sequence[Template]) -> list[tuple[float, Template]]:
    """With the share of its landmarks that the page has, the likeliest first."""
    signs = signs_of(document) if len(templates) > 1 else set()
    ranked = [
        (len(signs.intersection(t.landmarks)) / len(t.landmarks) if t.landmarks else 0.5, t)
        for t in templates
        if t.nodes
    ]
    return sorted(ranked, key=lambda entry: -entry[0])[:MOST_TRIED]


def _wrapper(template: Template) -> _Wrapper:
    """Kept by identity: hashing a template would cost as much as using it."""
    if (wrapper := _wrappers.get(id(template))) is None:
        slots = compile_nodes(template.nodes)
        variants = [(s, s.node.variant) for s in slots if s.node.variant]
        labels = {label.node for _, variant in variants for label in variant.labels}
        required = [s for s in slots if s.node.variant or s.index in labels]
        steady = [slot for slot in required if slot.node.share >= REQUIRED]
        weights = {s: 1 if s.node.share == 1 and not s.record else SELDOM_MISSED for s in steady}
        wrapper = _wrappers[id(template)] = _Wrapper(slots[0], weights, signposts_of(slots))
        finalize(template, _wrappers.pop, id(template), None)
    return wrapper


def _fit(wrapper: _Wrapper, pieces: list[Piece]) -> float:
    """How much of the template the page has, times how much of the page the template knows."""
    known = {piece.slot for piece in pieces if piece.known}
    weights = [weight for slot, weight in wrapper.required.items() if slot in known]
    shown = len(weights) if wrapper.required else sum(bool(slot.node.variant) for slot in known)
    if shown < min(2, len(wrapper.required) or 2):
        return 0  # any page has a headline
    found = sum(weights) / sum(wrapper.required.values()) if wrapper.required else 1
    unknown: dict[Slot, int] = {}
    for slot, start, end, is_known in pieces:
        if not is_known:
            unknown[slot] = unknown.get(slot, 0) + end - start
    # A long description in unforeseen markup is one surprise, not a hundred.
    surprise = sum(map(math.sqrt, unknown.values()))
    return found * math.sqrt(len(known) / max(1, len(known) + surprise))
