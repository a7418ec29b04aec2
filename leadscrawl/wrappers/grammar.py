"""A template written out as a grammar, as in section 2 of the Labeller paper."""

from collections.abc import Iterator

from leadscrawl.wrappers.marks import TEXT
from leadscrawl.wrappers.model import Template
from leadscrawl.wrappers.placing import Slot, compile_nodes

SHOWN_CHARACTERS = 40
SHOWN_INVARIANTS = 3
MAX_CHAIN = 3  # elements of one line; those further out are left out


def grammar_lines(template: Template, *, everything: bool = False) -> Iterator[str]:
    """`$id` is a variant, "text" an invariant, `?` marks an optional part and `+` a list.

    Parts without a variant or a label are left out, unless `everything` is asked for.
    """
    slots = compile_nodes(template.nodes)
    kept = set(slots) if everything else _leading_to_fields(slots)
    waiting = [(slot, 0) for slot in slots[:1]]
    while waiting:
        slot, depth = waiting.pop()
        chain = [slot]
        while len(children := [c for c in chain[-1].children if c in kept]) == 1:
            chain.append(children[0])
        yield "  " * depth + _line(chain, everything)
        waiting += [(child, depth + 1) for child in reversed(children)]


def _leading_to_fields(slots: list[Slot]) -> set[Slot]:
    labels = {label.node for s in slots if s.node.variant for label in s.node.variant.labels}
    kept = {slot for slot in slots if slot.node.variant or slot.index in labels}
    for slot in reversed(slots):
        if slot in kept and slot.parent:
            kept.add(slot.parent)
    return kept


def _line(chain: list[Slot], everything: bool) -> str:
    words: list[str] = []
    for place, slot in enumerate(chain):
        node, sign = slot.node, _sign(slot)
        if node.tag == TEXT:
            words.append(_leaf(slot) + sign)
        elif everything or sign or place >= len(chain) - MAX_CHAIN:
            is_name = node.mark[:1] in ".#"
            name = node.mark if is_name else f" {{{node.mark}}}" if everything else ""
            words.append(f"<{node.tag}{name}>{sign}")
        elif not words or words[-1] != "…":
            words.append("…")
    if chain[-1].node.form not in ("text", "element"):
        words.append(_leaf(chain[-1]))
    return " ".join(words)


def _sign(slot: Slot) -> str:
    optional = slot.parent is not None and slot.node.share < slot.parent.node.share
    return ("*" if optional else "+") if slot.node.repeated else "?" * optional


def _leaf(slot: Slot) -> str:
    variant, invariants = slot.node.variant, slot.node.invariants
    choices = [f'"{shorten(text)}"' for text in invariants[:SHOWN_INVARIANTS]]
    if variant:
        shared = [label.text for label in variant.labels if label.node == slot.index]
        choices.append("".join(f'"{text}" ' for text in shared[:1]) + f"${variant.id}")
    return " | ".join(choices) or "…"


def shorten(text: str, length: int = SHOWN_CHARACTERS) -> str:
    """The text on one line, cut to `length` characters."""
    line = text.replace("\n", " ")
    return line if len(line) <= length else line[: length - 1] + "…"
