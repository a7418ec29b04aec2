"""Choose the marks that tell same-tag siblings apart, so that position is the last resort."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from leadscrawl.wrappers.marks import (
    CELLS,
    LABEL_RANK,
    USUAL,
    Rules,
    lead_of,
)
from leadscrawl.wrappers.rows import MAX_ROW_TEXTS, find_labels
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
    resembles,
    spread_out,
    usual_size,
)

MAX_HINTS_TRIED = 200
MIN_PUSHED = 5  # on fewer pages, one member of each list may stand out by chance
MAX_PUSHED_BY = 5  # a child that is further down on some page is one of a long list


def choose_rules(broods: Sequence[Group]) -> dict[str, Rules]:
    """By tag. Each brood is the children of one occurrence of their parent."""
    by_tag = index_by([o for brood in broods for o in brood], lambda o: [o.child.tag])
    rules: dict[str, Rules] = {}
    rests = {}
    for tag, group in by_tag.items():
        rules[tag] = Rules()
        rests[tag] = _take_certain(group, rules[tag])
    # What follows a label is known by that, and needs no weaker mark.
    values = {
        value
        for brood in broods
        for label, value in pairwise(brood)
        if label.is_bare() and rules[label.child.tag].ranks.get(lead_of(label.first)) == LABEL_RANK
    }
    for tag, rest in rests.items():
        _take_uncertain(rest, values, rules[tag])
    return rules


def _take_certain(group: Group, rules: Rules) -> Group:
    """Rank unique names and labels. Returns the children that have neither."""
    if is_single(group) and (shared := _shared_name(group)):
        rules.add(shared, 0)
        return []
    labelled, rules.label_styles = find_labels(group)
    if is_single(group) and not labelled and are_alike(group):
        return []
    rest = _take_names(group, labelled, rules)
    for lead in dict.fromkeys(labelled[o] for o in rest if o in labelled):
        rules.add(lead, LABEL_RANK)
    return [o for o in rest if not (labelled and o.size and lead_of(o.first) in rules.ranks)]


def _take_uncertain(rest: Group, values: set[Sibling], rules: Rules) -> None:
    kinds = _sort_by_kind(rest)
    unclear = [
        occurrence
        for kind in kinds.values()
        if _is_unclear(kind) and len(values.intersection(kind)) < len(kind) / 2
        for occurrence in kind
    ]
    _take_hints(rest, unclear, rules)
    for name in filter(None, kinds):
        if name not in rules.ranks:
            rules.add(name, LABEL_RANK + len(rules.ranks) + 1)


def _shared_name(group: Group) -> str | None:
    shared = list(group[0].names)
    for names in {occurrence.names for occurrence in group}:
        shared = [name for name in shared if name in names]
    return shared[0] if shared else None


def _take_names(group: Group, labelled: dict[Sibling, str], rules: Rules) -> Group:
    """Rank the names that a family has at most once. Returns the children without one."""
    by_name = index_by(group, lambda o: o.names)
    by_lead = index_by(list(labelled), lambda o: [labelled[o]])
    lead_counts = Counter({lead: len(led) for lead, led in by_lead.items() if is_single(led)})
    usual = USUAL * families(group)
    taken: set[Sibling] = set()
    unique = [(n, named) for n, named in by_name.items() if is_single(named) and pages(named) > 1]
    for name, named in sorted(unique, key=lambda entry: -len(entry[1]))[:LABEL_RANK]:
        leads = Counter(labelled[o] for o in named if o in labelled)
        if any(count < lead_counts[lead] for lead, count in leads.items()):
            continue  # the name tells a row's place, and the label moves between places
        if sum(o in taken for o in named) > len(named) / 2:
            continue
        if len(named) >= usual or not _is_a_member(named, group, by_name):
            rules.add(name, len(rules.ranks))
            taken.update(named)
    return [occurrence for occurrence in group if occurrence not in taken]


def _is_a_member(named: Group, group: Group, by_name: dict[str, list[Sibling]]) -> bool:
    """Whether a rare name, such as a product's category, only adorns some members of a list."""
    pool = max((by_name[name] for name in named[0].names), key=len)
    if len(pool) == len(named):
        pool = list(group)
    sample = spread_out(pool)
    return len(pool) > 1.2 * families(pool) and are_records(sample) and resemble(named, sample)


def _sort_by_kind(group: Group) -> dict[str, Group]:
    """By the names that many share, the most widely shared first."""
    if not group:
        return {}
    if usual_size(group) > 1 and group[0].child.tag not in CELLS and are_alike(group):
        return {_shared_name(group) or "": group}
    by_name = index_by(group, lambda o: o.names)
    if not by_name and group[0].child.tag == "a" and not is_single(group):
        by_name = index_by(group, lambda o: [hint for hint in o.hints() if hint[0] == "/"])
        by_name = {
            folder: led for folder, led in by_name.items() if families(led) > families(group) / 2
        }
    kinds: dict[str, Group] = {}
    taken: set[Sibling] = set()
    for name, named in sorted(by_name.items(), key=lambda entry: -len(entry[1])):
        if pages(kind := [o for o in named if o not in taken]) > 1:
            kinds[name] = kind
            taken.update(kind)
    if nameless := [occurrence for occurrence in group if occurrence not in taken]:
        kinds[""] = nameless
    return kinds


def _is_unclear(kind: Group) -> bool:
    """Whether counting from the first would go wrong, because some siblings come and go."""
    return len(set(counts(kind).values())) > 1


def _take_hints(rest: Group, unclear: Group, rules: Rules) -> None:
    if not unclear:
        return
    by_hint = index_by(rest, Sibling.hints)
    unique = [(h, found) for h, found in by_hint.items() if is_single(found) and pages(found) > 1]
    unique.sort(key=lambda entry: (-len(entry[1]), not entry[0].startswith(">=")))
    left, sizes = set(unclear), counts(unclear)
    is_a_list = are_records(unclear) and (max(sizes.values()) > 2 or usual_size(unclear) == 1)
    listed = spread_out(unclear) if is_a_list or are_cards(unclear) else None
    # Twice: that a child is optional may show only once another optional one is set aside.
    for hint, found in unique[:MAX_HINTS_TRIED] * 2:
        if not left.issuperset(found):
            continue
        says = hint.startswith(">=")
        always = len(found) == len(sizes)
        is_unique = always and ((says and not are_cards(found)) or _is_pushed(found, unclear))
        if listed and not is_unique and resemble(found, listed):
            continue
        if always or _is_optional(found, sizes, [o for o in unclear if o in left], says):
            twins = [h for h, same in unique[:MAX_HINTS_TRIED] if same == found and h != hint]
            spare = [h for h in twins if h.startswith((">.", ">#"))][:1] + twins[:1]
            rules.add(hint, LABEL_RANK + len(rules.ranks) + 1, spare if found[0].size > 1 else ())
            left.difference_update(found)
            sizes.subtract(counts(found))
            if len(set(sizes.values()) - {0}) <= 1:
                return


def _is_pushed(found: Group, siblings: Group) -> bool:
    """Whether a block that each page has once comes after others on some pages only.

    So does the main block of a layout, under an advert. In a list, what sets one member apart on
    every page is that it is the first or the last.
    """
    if len(found) < MIN_PUSHED or usual_size(found) == 1:
        return False
    by_family = index_by(siblings, lambda o: [o.family])
    places = [(by_family[o.family].index(o), len(by_family[o.family])) for o in found]
    from_start = {place for place, _ in places}
    ends_a_list = max(from_start) > 1 and all(place == size - 1 for place, size in places)
    return (
        len(from_start) > 1
        and max(from_start) <= MAX_PUSHED_BY
        and not (ends_a_list and are_cards(found))
    )


def _is_optional(found: Group, sizes: Counter[int], left: Group, is_a_text: bool) -> bool:
    """Whether the families without the hint lack the child, not just the hint inside it."""
    having = {occurrence.family for occurrence in found}
    without = [size for family, size in sizes.items() if family not in having]
    if usual_size(found) > 1:
        like = resembles(found)
        others = index_by([o for o in left if o.family not in having], lambda o: [o.family])
        twins = sum(any(map(like, family[:MAX_ROW_TEXTS])) for family in list(others.values())[:8])
        if not twins:
            return True
    elif is_a_text and (max(sizes.values()) - min(sizes.values()) > 2 or are_parted(left)):
        return False  # a member of a list that happens to recur
    if any(sizes[family] <= min(without) for family in having):
        return False
    return fmean([sizes[family] for family in having]) - fmean(without) >= 0.75
