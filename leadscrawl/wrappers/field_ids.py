"""Give variants their ids, which depend on the template and hardly on the pages sampled."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from leadscrawl.records.base import record_id
from leadscrawl.text import words
from leadscrawl.wrappers.invariants import PlacedPage
from leadscrawl.wrappers.model import FieldLabel, VariantField
from leadscrawl.wrappers.phrases import common_name, label_key, label_slug, rough_shape_of
from leadscrawl.wrappers.placing import Slot

EXAMPLE_CHARACTERS = 60
NAMING_LEVELS = 4  # a value may be named after an element so far out
MIN_REPEATED_CHARACTERS = 8  # two values that agree in fewer may do so by chance
MAX_TRIED = 30  # earlier fields that are asked whether a variant stands in for them


@dataclass(slots=True, eq=False)
class _Usage:
    """Where a variant was seen."""

    slot: Slot
    example: str
    name: str  # a class or id of its element
    label: str = ""  # the same for labels that mean the same
    slug: str = ""
    pages: dict[int, str] = field(default_factory=dict)  # with its first value on each
    shapes: Counter[str | None] = field(default_factory=Counter)
    neighbours: set[tuple[int, int]] = field(default_factory=set)  # (side, node)
    id: str = ""

    @property
    def shape(self) -> str | None:
        return self.shapes.most_common(1)[0][0]


def label_id(label: str) -> str:
    """A field's id from its label: the name that sites share, or else the label's words."""
    return common_name(label) or label_slug(label)


def path_id(path: str) -> str:
    """Five characters that stand for a path of tags."""
    return record_id(path)[:5]


def name_variants(
    pages: Sequence[PlacedPage], labels: Mapping[Slot, tuple[FieldLabel, ...]]
) -> dict[Slot, VariantField]:
    """The variant of each slot that has one, with its id, labels and an example."""
    usages = _usages(pages)
    for usage in usages:
        own = [label for label in labels.get(usage.slot, ()) if not label.continued]
        if own:
            usage.label = common_name(own[0].text) or label_key(own[0].text)
            usage.slug = label_id(own[0].text)
    wished: Counter[str] = Counter()
    # In the page's order, so that an id does not change with how often an optional part is there.
    for members in sorted(_join_stand_ins(usages), key=_precedence):
        short, long = _wishes(members)
        wish = short if short and short not in wished else long
        wished[wish] += 1
        for usage in members:
            usage.id = wish if wished[wish] == 1 else f"{wish}.{wished[wish]}"
    return {
        u.slot: VariantField(id=u.id, labels=labels.get(u.slot, ()), example=u.example)
        for u in usages
    }


def _wishes(members: list[_Usage]) -> tuple[str, str]:
    """An id from its label or class, and one for when that is missing or taken."""
    path = members[0].slot.path
    tag = "h1" if "/h1/" in path else path.removesuffix("/text()").rpartition("/")[2]
    name = "-".join(words(members[0].name)[-3:])
    if members[0].shape == "date" and "updat" not in name and "modif" not in name:
        name = "date"  # a theme's classes are often named after the theme or the site
    stem = next((usage.slug for usage in members if usage.slug), "h1" if tag == "h1" else name)
    return stem, f"{stem or tag}-{path_id(path)}"


def _precedence(members: list[_Usage]) -> tuple[bool, bool, int]:
    slot = members[0].slot
    return slot.record is not None, slot.node.share < 0.5, slot.index


def _usages(pages: Sequence[PlacedPage]) -> list[_Usage]:
    usages: dict[Slot, _Usage] = {}
    for number, page in enumerate(pages):
        for index, unit in enumerate(page.units):
            if unit.role != "variant":
                continue
            if unit.slot not in usages:
                usages[unit.slot] = _Usage(
                    unit.slot, unit.value[:EXAMPLE_CHARACTERS], _name(unit.slot)
                )
            usage = usages[unit.slot]
            if number in usage.pages:
                continue
            usage.pages[number] = unit.value
            usage.shapes[rough_shape_of(unit.value)] += 1
            usage.neighbours.update(
                (side, page.units[index + side].slot.index)
                for side in (-1, 1)
                if 0 <= index + side < len(page.units)
                and page.units[index + side].role != "unknown"
            )
    return sorted(usages.values(), key=lambda usage: (-len(usage.pages), usage.slot.index))


def _name(slot: Slot) -> str:
    """The class or id by which the value's element, or the one around that, is known."""
    outer: Slot | None = slot
    for _ in range(NAMING_LEVELS):
        if outer is None:
            break
        if outer.node.mark.startswith((".", "#")):
            return outer.node.mark
        outer = outer.parent
    return ""


def _join_stand_ins(usages: list[_Usage]) -> list[list[_Usage]]:
    """One field may sit at several nodes: a name that is sometimes a link, a price on sale."""
    fields: list[tuple[list[_Usage], dict[int, str]]] = []
    by_clue: dict[object, list[int]] = {}
    for usage in usages:
        clues = [clue for clue in (usage.label, usage.name, *sorted(usage.neighbours)) if clue]
        candidates = dict.fromkeys(n for clue in clues for n in by_clue.get(clue, ())[:MAX_TRIED])
        for number in candidates:
            members, pages = fields[number]
            apart = pages.keys().isdisjoint(usage.pages)
            if (apart or _repeats(usage, members[0], pages)) and _stands_in(usage, members[0]):
                members.append(usage)
                pages.update(usage.pages)
                break
        else:
            for clue in clues:
                by_clue.setdefault(clue, []).append(len(fields))
            fields.append(([usage], dict(usage.pages)))
    return [members for members, _ in fields]


def _repeats(usage: _Usage, other: _Usage, values: dict[int, str]) -> bool:
    """Whether it shows a labelled value once more, as tabs do. Prices are kept apart by place."""
    if not (usage.label and other.label) or usage.shape == "money":
        return False
    if usage.slot.record or other.slot.record:
        return False
    shared = [page for page in usage.pages if page in values]
    if any(usage.pages[page] != values[page] for page in shared):
        return False
    return sum(map(len, {values[page] for page in shared})) >= MIN_REPEATED_CHARACTERS


def _stands_in(usage: _Usage, other: _Usage) -> bool:
    if usage.label and other.label:
        return usage.label == other.label
    if usage.shape != other.shape or (usage.slot.record is None) != (other.slot.record is None):
        return False
    sides = len({side for side, _ in usage.neighbours & other.neighbours})
    same_name = bool(usage.name) and usage.name == other.name
    return sides + same_name + (usage.shape not in (None, "number")) >= 2
