"""Join pairs of products into groups, never through a contradiction."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from leadscrawl.matching.entries import market_of, traits_of
from leadscrawl.matching.matcher import STRENGTH
from leadscrawl.matching.rules import contradicts
from leadscrawl.matching.traits import Specifics
from leadscrawl.records.base import record_id
from leadscrawl.records.matches import MatchEntry, MatchVerdict, Pair


@dataclass(eq=False)
class _Group:
    """Its members are summed up, so that a join costs the same however many there are."""

    ids: set[str]
    markets: set[str]
    specifics: set[Specifics]
    refused: set[str] = field(default_factory=set)  # products that the user keeps out


def pair_id(one: str, other: str) -> str:
    """The same either way round."""
    return record_id(*sorted((one, other)))


def regroup(
    entries: Mapping[str, MatchEntry], pairs: Iterable[Pair], verdicts: Iterable[MatchVerdict]
) -> tuple[dict[str, str], list[Pair]]:
    """Each product's match, and the automatic pairs that had to become suggestions.

    The user's pairs join first, and then the strongest. Only the user, or the GTIN of a variant,
    may join two products of one market, or two that contradict each other.
    """
    groups = {id: _alone(entry, len(entries) > 1) for id, entry in entries.items()}
    decided = [v for v in verdicts if v.one in entries and v.other in entries]
    for verdict in decided:
        if not verdict.same:
            groups[verdict.one].refused.add(verdict.other)
            groups[verdict.other].refused.add(verdict.one)
    for verdict in sorted(decided, key=lambda verdict: verdict.id):
        if verdict.same:
            _join(groups, verdict.one, verdict.other)
    doubted = []
    joining = (p for p in pairs if p.state == "automatic" and {p.one, p.other} <= entries.keys())
    for pair in sorted(joining, key=lambda p: (-STRENGTH[p.method], -p.score, p.id)):
        one, other = groups[pair.one], groups[pair.other]
        by_variant = pair.method == "gtin" and any(
            len(entries[id].variants) > 1 for id in (pair.one, pair.other)
        )
        if one is not other and not by_variant and (cause := _apart(one, other)):
            doubted.append(replace(pair, state="suggested", reason=f"{pair.reason}, but {cause}"))
        else:
            _join(groups, pair.one, pair.other)
    return _named([[entries[id] for id in group.ids] for group in set(groups.values())]), doubted


def _alone(entry: MatchEntry, may_join: bool) -> _Group:
    specifics = {traits_of(entry).specifics} if may_join else set()
    return _Group({entry.id}, set() if entry.gone else {market_of(entry)}, specifics)


def _join(groups: dict[str, _Group], one: str, other: str) -> None:
    small, large = sorted((groups[one], groups[other]), key=lambda group: len(group.ids))
    if small is not large and small.refused.isdisjoint(large.ids):
        large.ids |= small.ids
        large.markets |= small.markets
        large.specifics |= small.specifics
        large.refused |= small.refused
        groups.update(dict.fromkeys(small.ids, large))


def _apart(one: _Group, other: _Group) -> str | None:
    if not one.markets.isdisjoint(other.markets):
        return "another product of that shop is matched already"
    if any(contradicts(a, b) for a in one.specifics for b in other.specifics):
        return "it contradicts a product that is matched already"
    return None


def _named(groups: list[list[MatchEntry]]) -> dict[str, str]:
    """A group keeps its oldest id where it can, so that other shops' records stay as they are."""
    matches: dict[str, str] = {}
    taken = {""}
    for group in sorted(groups, key=lambda group: (-len(group), min(e.id for e in group))):
        members = sorted(entry.id for entry in group)
        former = Counter(entry.match for entry in group if entry.match not in taken)
        match = (
            max(sorted(former), key=former.__getitem__)
            if former
            else record_id(*members, *sorted(e.match for e in group))
        )
        taken.add(match)
        matches.update(dict.fromkeys(members, match))
    return matches
