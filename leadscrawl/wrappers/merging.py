"""Merge the trees of a template's pages into one, with optional parts and lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from leadscrawl.html.document import BLOCK_TAGS, Document, Element, join
from leadscrawl.wrappers.mark_choice import choose_rules
from leadscrawl.wrappers.marks import CELLS, TEXT, USUAL, Child, Rules, children_of, lead_of
from leadscrawl.wrappers.model import Form, Node
from leadscrawl.wrappers.phrases import names_the_subject, shape_of
from leadscrawl.wrappers.siblings import (
    Group,
    Sibling,
    are_alike,
    are_cards,
    are_parted,
    are_records,
    counts,
    families,
    index_by,
    is_single,
    pages,
    resemble,
    spread_out,
    usual_size,
)

MAX_DEPTH = 120  # what lies deeper is read as prose
MAX_NODES = 20_000
MAX_OCCURRENCES = 160  # of a list's members, so many are learned from
MAX_PLACES = 40  # more siblings than this are a list, whatever they look like
MAX_LINES = 4  # so many short, plain siblings are lines of an address sooner than a list
MAX_HEAD = 6  # places at the start of a list that may each be something else
MIN_MENU_TEXTS = 4
MIN_FIXED_TEXTS = 60  # a smaller constant part may be a data sheet that all pages share
MAX_PRICE_TEXTS = 4  # sign, whole part, separator and cents
PROSE_CHARACTERS = 80  # a text this long is running text


def merge_pages(documents: Sequence[Document]) -> list[Node]:
    """Parts that only one page has are left out: nothing can be learned from them."""
    roots = [
        Sibling(page, page, Child("html", d.root, 0, len(d.texts)), d.texts)
        for page, d in enumerate(documents)
    ]
    nodes: list[Node] = []
    waiting: list[tuple[Node, Group, int]] = [(Node(tag="html"), roots, 0)]
    while waiting and len(nodes) < MAX_NODES:
        node, group, depth = waiting.pop()
        share = round(pages(group) / len(documents), 2)
        group = _sample(group)
        broods = [_brood(documents[o.page], family, o) for family, o in enumerate(group)]
        form = _form(group, broods, depth, documents[group[0].page])
        styles: list[tuple[str, str]] = []
        if form == "element":
            rules = _mark(broods)
            styles = [(tag, style) for tag, r in rules.items() for style in sorted(r.label_styles)]
            children = _in_page_order(list(_child_nodes(len(nodes), broods, rules)), broods)
            waiting += [(child, found, depth + 1) for child, found in reversed(children)]
        learned = {"form": form, "share": share, "label_styles": tuple(styles)}
        nodes.append(node.model_copy(update=learned))
    return nodes


def _sample(group: Group) -> Group:
    """Two pages are kept whole, so that each member of a constant list is seen twice."""
    if len(group) <= MAX_OCCURRENCES:
        return group
    whole = list(dict.fromkeys(occurrence.page for occurrence in group))[:2]
    kept = [occurrence for occurrence in group if occurrence.page in whole][:MAX_OCCURRENCES]
    return [*kept, *spread_out(group[len(kept) :], MAX_OCCURRENCES)]


def _brood(document: Document, family: int, parent: Sibling) -> list[Sibling]:
    _, element, start, end = parent.child
    children = [] if element is None else children_of(document, element, start, end)
    return [
        Sibling(parent.page, family, child, parent.texts, child.end == end) for child in children
    ]


def _form(group: Group, broods: list[list[Sibling]], depth: int, document: Document) -> Form:
    if group[0].child.tag == TEXT:
        return "text"
    if depth > 1 and _is_fixed(group, document):
        return "fixed"
    if _is_price(group, broods):
        return "price"
    return "prose" if depth >= MAX_DEPTH or (depth > 1 and _is_prose(broods)) else "element"


def _is_fixed(group: Group, document: Document) -> bool:
    size = group[0].size
    if size < MIN_MENU_TEXTS or any(occurrence.size != size for occurrence in group):
        return False
    texts = group[0].inside
    if _heads_columns(group[0].child.element):
        return False
    in_menu = sum(t.navigation or t.link is not None or t.block.tag == "option" for t in texts)
    is_menu = in_menu >= 0.75 * size and not any(text.block.tag == "th" for text in texts)
    if size < MIN_FIXED_TEXTS and not is_menu:
        return False
    if any(
        (text.block.tag == "h1" and text.link is None) or names_the_subject(document, text)
        for text in texts
    ):
        return False
    values = [text.value for text in texts]
    return all([text.value for text in o.inside] == values for o in group)


def _heads_columns(element: Element | None) -> bool:
    """Headers that sort their table are links, and no menu."""
    row = element[-1] if element is not None and element.tag == "thead" else element
    if row is None or row.tag != "tr" or len(row) < MIN_MENU_TEXTS:
        return False
    below = row.getnext()
    return row is not element or (below is not None and len(below) == len(row))


def _is_price(group: Group, broods: list[list[Sibling]]) -> bool:
    """Whether the element holds one amount, in pieces: <sup>$</sup>12<sup>99</sup>."""
    if not any(len(brood) > 1 for brood in broods):
        return False
    return all(
        occurrence.size <= MAX_PRICE_TEXTS
        and sum(shape_of(text.value) == "money" for text in occurrence.inside) <= 1
        and shape_of(join(occurrence.inside)) == "money"
        for occurrence in spread_out(group)
    )


def _is_prose(broods: list[list[Sibling]]) -> bool:
    """Whether it holds running text, in which links and stress fall anywhere."""
    children = [occurrence for brood in broods for occurrence in brood]
    if len({len(brood) for brood in broods}) < 2 or any(
        o.child.tag in BLOCK_TAGS for o in children
    ):
        return False
    long = [o for o in children if o.child.tag == TEXT and len(o.first.value) > PROSE_CHARACTERS]
    if families(long) < len(broods) / 2:
        return False
    led = index_by(children, lambda o: [lead_of(o.first)])
    steady = [found for lead, found in led.items() if lead and families(found) > len(broods) / 2]
    firsts = [found[0].first for found in steady if pages(found) > 1]
    return not any(text.link is None and not text.value[0].islower() for text in firsts)


def _mark(broods: list[list[Sibling]]) -> dict[str, Rules]:
    rules = choose_rules(broods)
    for brood in broods:
        for occurrence in brood:
            if (own := rules[occurrence.child.tag]).ranks:
                occurrence.mark = own.mark_of(occurrence.texts, occurrence.child)
    return rules


def _child_nodes(
    parent: int, broods: list[list[Sibling]], rules: dict[str, Rules]
) -> Iterator[tuple[Node, Group]]:
    kinds = index_by([o for brood in broods for o in brood], lambda o: [o.kind])
    labels = {kind for kind, group in kinds.items() if _is_bare_label(group)}
    steady = {k for k, group in kinds.items() if len(group) == len(broods) and is_single(group)}
    anchors = _anchors(broods, labels, steady)
    for kind, group in kinds.items():
        tag, mark = group[0].child.tag, group[0].mark
        is_anchor = kind in labels or kind in steady
        is_free = not is_anchor and not mark.startswith("=") and not mark.startswith(">")
        in_runs = is_free and sum(anchors[o].in_run for o in group) >= len(group) / 2
        runs: dict[str | None, list[Sibling]] = {None: group}
        if in_runs and (not mark or not is_single(group)):
            runs = index_by(group, lambda o: [anchors[o].any])
        elif is_free and not is_single(group):
            runs = index_by(group, lambda o: [anchors[o].steady])
        node = Node(
            parent=parent,
            tag=tag,
            mark=mark,
            spares=tuple(spare for spare, main in rules[tag].spares.items() if main == mark),
            rank=rules[tag].ranks.get(mark, 0),
            follows_labels=in_runs and None not in runs,
            anchor="steady" if kind in steady else "label" if is_anchor else None,
        )
        for after, run in runs.items():
            for place, (found, repeated) in enumerate(_places(run)):
                if pages(found) > 1:
                    where = {"after": after, "place": place, "repeated": repeated}
                    yield node.model_copy(update=where), found


class _Anchors(NamedTuple):
    """The last siblings before a child from which its place can be counted."""

    steady: str
    any: str  # a steady one or a label
    in_run: bool  # that one is a label, and nothing but one line or one kind has followed


def _anchors(
    broods: list[list[Sibling]], labels: set[str], steady: set[str]
) -> dict[Sibling, _Anchors]:
    found = {}
    for brood in broods:
        last_steady, last, run = "", "", None
        for occurrence in brood:
            kind = occurrence.kind
            on_its_line = occurrence.size > 0 and occurrence.first.gap != "\n"
            run = kind if run in ("", kind) or (run and on_its_line) else None
            found[occurrence] = _Anchors(last_steady, last, run is not None)
            if kind in steady:
                last_steady, last, run = kind, kind, None
            if kind in labels:
                last, run = kind, ""
    return found


def _is_bare_label(group: Group) -> bool:
    """A label whose value is not inside the same child, but in the siblings after it."""
    return group[0].mark.startswith("=") and sum(o.is_bare() for o in group) > len(group) / 2


def _places(run: Group) -> list[tuple[Group, bool]]:
    """The occurrences of each place, and whether it is a list that takes all later places."""
    if is_single(run):
        return [(run, False)]
    places: list[list[Sibling]] = [[] for _ in range(max(counts(run).values()))]
    seen: Counter[int] = Counter()
    for occurrence in run:
        places[seen[occurrence.family]].append(occurrence)
        seen[occurrence.family] += 1
    head = _head(run, places)
    if not _is_a_list(places, head):
        head = len(places)
    singles: list[tuple[Group, bool]] = [(found, False) for found in places[:head]]
    members = {occurrence for found in places[head:] for occurrence in found}
    return [*singles, ([o for o in run if o in members], True)] if members else singles


def _is_a_list(places: list[list[Sibling]], head: int) -> bool:
    """Blocks of a layout may be alike from page to page, and still not like each other."""
    if len(places) > MAX_LINES or head >= len(places) or usual_size(places[head]) <= MAX_LINES:
        return True
    later = [occurrence for found in places[head + 1 :] for occurrence in found]
    return bool(later) and (are_cards(later) or resemble(places[head], later) or _are_long(later))


def _are_long(group: Group) -> bool:
    return median([len(o.first.value) for o in group if o.size] or [0]) > PROSE_CHARACTERS


def _head(run: Group, places: list[list[Sibling]]) -> int:
    """How many places at the start are each a thing of their own."""
    steady = len(places[0]) == len(places[-1])
    if len(places) <= MAX_PLACES:
        if run[0].child.tag in CELLS and not (len(places) > 2 and are_records(run)):
            return len(places)
        if not _are_long(run) and not are_records(run):
            is_uneven = len(places) <= 3 * MAX_LINES and not are_alike(run)
            if steady or is_uneven or (len(places) <= MAX_LINES and not are_parted(run)):
                return len(places)
    if are_cards(run) and are_cards(places[0]) and resemble(places[0], places[-1]):
        return 0
    distinct = [p for p in range(min(MAX_HEAD, len(places) - 1)) if _is_distinct(places, p)]
    if steady and distinct and len(places) <= MAX_HEAD and len(distinct) >= len(places) / 3:
        return len(places)
    return distinct[-1] + 1 if distinct else 0


def _is_distinct(places: list[list[Sibling]], place: int) -> bool:
    """Whether this place nearly always has something that later places hardly ever have."""
    here = spread_out(places[place])
    later = spread_out([o for found in places[place + 1 : place + 1 + MAX_HEAD] for o in found])
    if pages(here) < 2 or pages(later) < 2:
        return False
    by_hint = index_by(here, lambda o: [h for h in o.hints() if h[0] in ">~/"])
    return any(
        fmean([hint in occurrence.hints() for occurrence in later]) <= 1 - USUAL
        for hint, found in by_hint.items()
        if len(found) >= USUAL * len(here) and (len(here) > 3 or hint.startswith(">="))
    )


def _in_page_order(
    children: list[tuple[Node, Group]], broods: list[list[Sibling]]
) -> list[tuple[Node, Group]]:
    if len(children) < 2:
        return children
    depth = {o: (place + 0.5) / len(brood) for brood in broods for place, o in enumerate(brood)}
    return sorted(children, key=lambda child: fmean([depth[o] for o in child[1]]))
