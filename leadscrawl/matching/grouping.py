"""Join pairs of products into groups, never through a contradiction."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from leadscrawl.matching.likeness import conflict
from leadscrawl.matching.traits import Traits, describe
from leadscrawl.records.base import record_id
from leadscrawl.records.matches import MatchEntry, Pair

STRENGTH = {"user": 3, "gtin": 2, "part_number": 1, "name": 0}
COMPARED = ("name", "brand", "mpn", "gtin", "sku", "condition")


def traits_of(entry: MatchEntry) -> Traits:
    return _described(*(getattr(entry, name) for name in COMPARED))


@lru_cache(maxsize=10_000)
def _described(*values: str | None) -> Traits:
    return describe(**dict(zip(COMPARED, values, strict=True)))


def pair_id(one: str, other: str) -> str:
    return record_id(*sorted((one, other)))


def regroup(
    entries: Mapping[str, MatchEntry], pairs: Iterable[Pair]
) -> tuple[dict[str, str], list[Pair]]:
    """Each product's match, and the automatic pairs that had to become suggestions.

    The strongest pairs join first. Only a user may join two products that one shop lists, or
    two that contradict each other.
    """
    inside = [pair for pair in pairs if pair.one in entries and pair.other in entries]
    rejected = {frozenset((p.one, p.other)) for p in inside if p.state == "rejected"}
    joining = [pair for pair in inside if pair.state in ("confirmed", "automatic")]
    groups = {id: [entry] for id, entry in entries.items()}
    doubted = []
    for pair in sorted(joining, key=lambda p: (-STRENGTH[p.method], -p.score, p.id)):
        one, other = groups[pair.one], groups[pair.other]
        if one is other:
            continue
        across = [(a, b) for a in one for b in other]
        if any(frozenset((a.id, b.id)) in rejected for a, b in across):
            continue
        if pair.state == "automatic" and any(_apart(a, b) for a, b in across):
            doubted.append(replace(pair, state="suggested"))
            continue
        one += other
        groups.update(dict.fromkeys((entry.id for entry in other), one))
    return _named({id(group): group for group in groups.values()}.values()), doubted


def _apart(a: MatchEntry, b: MatchEntry) -> bool:
    return (a.site == b.site and not (a.gone or b.gone)) or conflict(traits_of(a), traits_of(b))


def _named(groups: Iterable[list[MatchEntry]]) -> dict[str, str]:
    """A group keeps its oldest id where it can, so that other shops' records stay as they are."""
    matches: dict[str, str] = {}
    taken = {""}
    for group in sorted(groups, key=lambda group: (-len(group), min(e.id for e in group))):
        members = sorted(entry.id for entry in group)
        former = [entry.match for entry in group if entry.match not in taken]
        match = (
            max(sorted(former), key=former.count)
            if former
            else record_id(*members, *sorted(e.match for e in group))
        )
        taken.add(match)
        matches.update(dict.fromkeys(members, match))
    return matches
