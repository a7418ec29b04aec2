"""The children of one template node on all pages, and what can be measured about them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import median
from typing import TypeVar

from leadscrawl.html.document import Element, Text
from leadscrawl.wrappers.marks import LOOKED_AT, Child, hints_of, names_of
from leadscrawl.wrappers.phrases import COLONS, shape_of, split_label

K = TypeVar("K", bound=Hashable)

ALIKE = 0.6  # the likeness of inner structure from which children are members of one list
MAX_CARD_TEXTS = 24  # a larger child is a section
_COMPARED = 16  # children that stand for their group when groups are compared


@dataclass(slots=True, eq=False)
class Sibling:
    """A child on one page."""

    page: int
    family: int  # which occurrence of the parent it is in
    child: Child
    texts: list[Text]  # the whole page's
    is_last: bool = False  # of its family
    mark: str = ""
    size: int = field(init=False)  # in texts
    names: tuple[str, ...] = field(init=False)
    _hints: list[str] | None = None
    _structure: dict[object, None] | None = None

    def __post_init__(self) -> None:
        self.size = self.child.end - self.child.start
        self.names = names_of(self.child.element)

    @property
    def kind(self) -> str:
        return self.child.tag + self.mark

    @property
    def first(self) -> Text:
        return self.texts[self.child.start]

    @property
    def inside(self) -> list[Text]:
        return self.texts[self.child.start : self.child.end]

    def is_bare(self) -> bool:
        """Whether it is one text, colon aside: if that is a label, its value is elsewhere."""
        if self.size == 2:
            return self.texts[self.child.start + 1].value in COLONS
        return self.size == 1 and not split_label(self.first.value)[0]

    def structure(self) -> dict[object, None]:
        if self._structure is None:
            self._structure = _structure(self)
        return self._structure

    def hints(self) -> list[str]:
        if self._hints is None:
            self._hints = hints_of(self.texts, self.child)
        return self._hints


Group = Sequence[Sibling]


def index_by(group: Group, keys_of: Callable[[Sibling], Iterable[K]]) -> dict[K, list[Sibling]]:
    """The group's members under each of their keys."""
    indexed = defaultdict(list)
    for occurrence in group:
        for key in keys_of(occurrence):
            indexed[key].append(occurrence)
    return indexed


def pages(group: Group) -> int:
    """On how many pages the group has members."""
    return len({occurrence.page for occurrence in group})


def families(group: Group) -> int:
    """Under how many occurrences of the parent the group has members."""
    return len({occurrence.family for occurrence in group})


def counts(group: Group) -> Counter[int]:
    """How many members each family has."""
    return Counter([occurrence.family for occurrence in group])


def is_single(group: Group) -> bool:
    """Whether no parent has two of the group's members."""
    return families(group) == len(group)


def usual_size(group: Group) -> float:
    """The median number of texts in a member."""
    return median([occurrence.size for occurrence in group])


def spread_out(group: Group, most: int = _COMPARED) -> Group:
    """At most `most` members, taken evenly from the whole group."""
    if len(group) <= most:
        return group
    return [group[place * len(group) // most] for place in range(most)]


def are_alike(group: Group) -> bool:
    """Whether two members, taken at random, have much the same inner structure."""
    size = len(spread_out(group))
    if size < 2:
        return True
    profile = _profile(group)
    return (size * _product(profile, profile) - 1) / (size - 1) >= ALIKE


def resemble(group: Group, others: Group) -> bool:
    """Whether the members of two groups have much the same inner structure."""
    return _product(_profile(group), _profile(others)) >= ALIKE


def resembles(group: Group) -> Callable[[Sibling], bool]:
    """A test of whether one more child is built like the group's members."""
    profile = _profile(group)
    return lambda occurrence: _product(_profile([occurrence]), profile) >= ALIKE


def are_records(group: Group) -> bool:
    """Whether the members look like those of a list, rather than like parts of a layout."""
    sample = spread_out(group)
    is_item = group[0].child.tag in ("li", "a", "option")
    return (is_item or usual_size(sample) > 1) and are_alike(sample)


def are_cards(group: Group) -> bool:
    """Records that link to what they tell of. One that all pages show is still one of the list."""
    sample = spread_out(group)
    if usual_size(sample) > MAX_CARD_TEXTS:
        return False
    linked = [{text.link is None for text in o.inside[:LOOKED_AT]} for o in sample]
    priced = [any(shape_of(t.value) == "money" for t in o.inside[:LOOKED_AT]) for o in sample]
    cards = sum(
        False in own and (True in own or sold) for own, sold in zip(linked, priced, strict=True)
    )
    return cards > len(sample) / 2 and are_records(sample)


def are_parted(group: Group) -> bool:
    """Whether the members are links, or stand between commas."""
    filled = [occurrence for occurrence in group if occurrence.size]
    linked = sum(occurrence.first.link is not None for occurrence in filled)
    after_commas = sum(o.texts[o.child.start - 1].value in (",", "|", ";", "/") for o in filled)
    return linked == len(group) or after_commas >= len(group) - families(group)


def _profile(group: Group) -> dict[object, float]:
    """The mean of the members' inner structures, each a vector of length one."""
    sample = spread_out(group)
    profile: dict[object, float] = defaultdict(float)
    for occurrence in sample:
        parts = occurrence.structure()
        for part in parts:
            profile[part] += 1 / sqrt(len(parts)) / len(sample)
    return profile


def _structure(occurrence: Sibling) -> dict[object, None]:
    """The depth, tag and first name of the elements around its first texts."""
    _, element, start, end = occurrence.child
    parts: dict[object, None] = {}
    depths = {element: 0}
    for text in () if element is None else occurrence.texts[start : min(end, start + LOOKED_AT)]:
        inner: Element | None = text.parent
        chain = []
        while inner is not None and inner not in depths:
            chain.append(inner)
            inner = inner.getparent()
        for depth, part in enumerate(reversed(chain), depths.get(inner, 0) + 1):
            depths[part] = depth
            names = names_of(part)
            parts[depth, part.tag, names[-1:] if part.get("id") else names[:1]] = None
    return parts or {None: None}


def _product(one: dict[object, float], other: dict[object, float]) -> float:
    return sum(weight * other.get(part, 0) for part, weight in one.items())
