"""Find the siblings that start with a label: the rows of a data sheet, however it is written."""

from statistics import fmean

from leadscrawl.html.document import Text
from leadscrawl.wrappers.marks import (
    LOOKED_AT,
    TEXT,
    USUAL,
    could_lead,
    lead_of,
    style_of,
)
from leadscrawl.wrappers.phrases import (
    COLONS,
    common_name,
    could_be_label,
    has_colon,
    is_plain_label,
    is_wordy,
    split_label,
)
from leadscrawl.wrappers.siblings import (
    Group,
    Sibling,
    are_alike,
    families,
    index_by,
    is_single,
    pages,
    resembles,
    spread_out,
    usual_size,
)

MAX_ROW_TEXTS = 12  # a child that usually holds more is a section, not a label with its value
MIN_UNSTEADY_ROWS = 2.5  # on average, in a sheet of which no row is on most pages
RECURRING_LABELS = 0.4  # of a table's labels, the share that must be on other pages too
VARYING_VALUES = 0.25  # of its recurring labels, the share whose value must change
_NEVER_ROWS = frozenset({"select", "option", "form", "body", "h1", "dd"})
_CONTAINERS = frozenset({"table", "tbody", "ul", "ol", "dl"})  # rows only if they hold just one


def find_labels(group: Group) -> tuple[dict[Sibling, str], set[str]]:
    """The children that start with a label, and the styles in which all children do."""
    tag = group[0].child.tag
    if tag in _NEVER_ROWS or (tag in _CONTAINERS and usual_size(group) > 3):
        return {}, set()
    leading = [o for o in group if could_lead(o.texts, o.child)]
    plain = [o for o in leading if is_plain_label(o.texts, o.child.start)]
    accepted = set(plain) if _recur(plain) else set()
    styles = index_by(leading, lambda o: [style_of(o.child)])
    for styled in styles.values():
        if accepted.issuperset(styled) or is_single(styled):
            continue
        if (rows := _without_strays(styled)) and _are_labels(rows):
            accepted.update(rows)
    by_lead = index_by([o for o in leading if o in accepted], lambda o: [lead_of(o.first)])
    sections = _section_leads(group, by_lead)
    labelled = {o: lead for lead, led in by_lead.items() if lead not in sections for o in led}
    return labelled, {
        style
        for style, styled in styles.items()
        if not is_single(styled) and all(o in labelled for o in styled)
    }


def _without_strays(group: Group) -> Group:
    """A block of labelled rows may also hold a name or a price, in a child of the same style."""
    by_lead = index_by(group, lambda o: [lead_of(o.first)])
    # A sheet in sections has each label in one section only, so there pages are counted.
    are_pairs = usual_size(group) == 2 and all(o.first.link is None for o in group)
    spread = pages if are_pairs else families
    half = spread(group) / 2
    rare = {o for led in by_lead.values() if spread(led) <= half for o in led}
    usual = [occurrence for occurrence in group if occurrence not in rare]
    if not usual and (len(group) < MIN_UNSTEADY_ROWS * families(group) or not are_alike(group)):
        return []
    strays = _alternatives(group, by_lead) | {o for o in rare if o.first.block.tag == "h1"}
    if usual:
        is_like, is_bare = resembles(usual), usual_size(usual) == 1
        strays |= {o for o in rare if (o.size == 1) != is_bare}
        strays |= {
            o for o in rare - strays if pages(by_lead[lead_of(o.first)]) == 1 and not is_like(o)
        }
    return [occurrence for occurrence in group if occurrence not in strays]


def _alternatives(group: Group, by_lead: dict[str, list[Sibling]]) -> set[Sibling]:
    """Texts that take turns in one place, and are in no other, are values."""
    by_family = list(index_by(group, lambda o: [o.family]).values())
    found: set[Sibling] = set()
    # A sorted table ends in whichever rare row it has, so only its first row can be a heading.
    is_a_table = group[0].child.tag == "tr" and usual_size(group) > 1
    for place in (0,) if is_a_table else (0, 1, 2, -1):
        here = {family[place] for family in by_family if len(family) > max(place, 1)}
        only_here = [led for led in by_lead.values() if here.issuperset(led)]
        if len(only_here) > 2 and sum(map(len, only_here)) >= USUAL * len(by_family):
            found.update(occurrence for led in only_here for occurrence in led)
    return found


def _recur(group: Group) -> bool:
    by_lead = index_by(group, lambda o: [lead_of(o.first)])
    recurring = sum(len(led) for led in by_lead.values() if pages(led) > 1)
    return recurring > RECURRING_LABELS * len(group)


def _are_labels(group: Group) -> bool:
    """Without a colon, a label shows by recurring in front of different values."""
    if is_single(group) or group[0].child.tag == TEXT or not _recur(group):
        return False
    by_lead = index_by(group, lambda o: [lead_of(o.first)])
    if sum(map(families, by_lead.values())) < USUAL * len(group):
        return False
    starts = {(o.page, o.child.start) for o in group}
    # A run of like texts has no room for values. Among pairs, a lone text heads a section.
    tolerated = 1 / 2 if usual_size(group) == 2 else 1 / 4
    if sum((o.page, o.child.start + 1) in starts for o in group) > tolerated * len(group):
        return False
    if _are_values(group):
        return False
    recurring = [led for led in by_lead.values() if pages(led) > 1]
    telling = [
        len({_following(o) for o in led}) > 1 or common_name(led[0].first.value) is not None
        for led in recurring
    ]
    return fmean(telling) >= VARYING_VALUES


def _are_values(group: Group) -> bool:
    """Values recur too. But then the texts before them make better labels than they do."""
    if usual_size(group) > 1:
        return False
    if sum(o.is_last for o in group) > len(group) / 3:
        return True
    before = [(o, _text_before(o)) for o in group]
    if sum(is_plain_label(o.texts, text.index) for o, text in before) > len(group) / 2:
        return True
    usable = {(o.family, text.value) for o, text in before if could_be_label(text.value)}
    fewer = len({value for _, value in usable}) < len({o.first.value for o in group})
    return fewer and len(usable) >= USUAL * len(group)


def _text_before(occurrence: Sibling) -> Text:
    texts, index = occurrence.texts, occurrence.child.start - 1
    return texts[max(0, index - (texts[index].value in COLONS))]


def _following(occurrence: Sibling) -> str:
    following = occurrence.texts[occurrence.child.start + 1 : occurrence.child.start + 3]
    return next((text.value for text in following if is_wordy(text.value)), "")


def _section_leads(group: Group, by_lead: dict[str, list[Sibling]]) -> set[str]:
    """Labels that only happen to come first in a child that holds several labelled rows."""
    sections = {lead for lead, led in by_lead.items() if usual_size(led) > MAX_ROW_TEXTS}
    for occurrence in group if by_lead else ():
        _, _, start, end = occurrence.child
        for index in range(start + 1, min(end, start + LOOKED_AT)):
            lead = lead_of(occurrence.texts[index])
            if lead in by_lead and _is_further_label(occurrence, index, by_lead[lead]):
                sections.update((lead, lead_of(occurrence.first)))
    return sections


def _is_further_label(occurrence: Sibling, index: int, led: Group) -> bool:
    text, first = occurrence.texts[index], occurrence.first
    if index == occurrence.child.start + 1 and not split_label(first.value)[0]:
        return False
    same_look = text.parent.tag == first.parent.tag or has_colon(occurrence.texts, index)
    return same_look and all(other.family != occurrence.family for other in spread_out(led, 200))
