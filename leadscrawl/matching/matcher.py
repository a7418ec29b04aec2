"""The one matcher, for shops against each other and against the catalogue. It is pure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from leadscrawl.matching.features import Comparable, likeness, pair_features
from leadscrawl.matching.model import MatchModel, log_odds, probability
from leadscrawl.matching.rules import by_code, doubt_of_names, reason_of_names, ruled_out
from leadscrawl.records.matches import MatchMethod

STRENGTH = {"user": 5, "address": 4, "gtin": 3, "part_number": 2, "name": 1, "other_shop": 0}
HOPELESS = -6.0  # log odds of a pair on its own, below which no context saves it
NO_RIVAL = -6.0  # the log odds that stand for a rival where there is none, or a worse one
MAX_MARGIN = 4.0  # in log odds: a clearer lead says nothing more
TIE = 0.25  # a lead in log odds that is too small to choose by
DOUBTED_CODE = 0.5  # the probability given to a shared code that something speaks against
NEAR_SIBLING = 0.75  # the likeness from which a shop's products differ in a detail alone
AMONG_SIBLINGS = 0.97  # the probability that a match needs where such details count


@dataclass(frozen=True, slots=True)
class Shortlist:
    """A product, and what an index found near it."""

    product: Comparable
    candidates: Sequence[Comparable]  # of other markets
    siblings: Sequence[Comparable]  # of its own, which may fit a candidate better


@dataclass(frozen=True, slots=True)
class Judgement:
    one: Comparable  # the shortlist's product
    other: Comparable
    method: MatchMethod
    score: float  # the probability that they are the same
    certain: bool  # otherwise a suggestion
    reason: str


def judge(shortlists: Sequence[Shortlist], model: MatchModel) -> list[Judgement]:
    """The pairs that are or may be the same, the surest first.

    A product is certain of at most one product in each market, unless codes say otherwise.
    """
    found = []
    for shortlist in shortlists:
        for other in shortlist.candidates:
            one = shortlist.product
            if (code := by_code(one, other)) and not ruled_out(one, other):
                reason = f"{code.reason}, but {code.doubt}" if code.doubt else code.reason
                score = DOUBTED_CODE if code.doubt else 1.0
                found.append(Judgement(one, other, code.method, score, not code.doubt, reason))
    coded = {(pair.one, pair.other) for pair in found}
    for one, other, features in in_context(shortlists, model):
        score = probability(log_odds(model.context, features))
        if score >= model.suggested and (one, other) not in coded:
            doubt = doubt_of_names(one, other) or _doubt_of_context(features, score)
            reason = reason_of_names(one, other) + (f", but {doubt}" if doubt else "")
            certain = score >= model.automatic and not doubt
            found.append(Judgement(one, other, "name", round(score, 4), certain, reason))
    return list(_one_to_one(sorted(found, key=_rank)))


def in_context(
    shortlists: Sequence[Shortlist], model: MatchModel
) -> Iterator[tuple[Comparable, Comparable, dict[str, float]]]:
    """Each pair that has a chance, with its own features and those of its rivals and siblings."""
    scored: dict[tuple[Comparable, Comparable], float] = {}
    rivals: dict[tuple[Comparable, str], list[tuple[float, str]]] = defaultdict(list)

    def score(one: Comparable, other: Comparable) -> dict[str, float] | None:
        features = None if ruled_out(one, other) else pair_features(one, other)
        odds = log_odds(model.pair, features) if features else HOPELESS
        if odds > HOPELESS and (one, other) not in scored:
            rivals[one, other.market].append((odds, other.product))
            rivals[other, one.market].append((odds, one.product))
        scored[one, other] = scored[other, one] = odds
        return features if odds > HOPELESS else None

    hopeful = [
        (shortlist, other, features)
        for shortlist in shortlists
        for other in shortlist.candidates
        if (features := score(shortlist.product, other))
    ]
    for shortlist, other, _ in hopeful:
        for sibling in shortlist.siblings:
            if (sibling, other) not in scored:
                score(sibling, other)
    for shortlist, other, features in hopeful:
        one, odds = shortlist.product, scored[shortlist.product, other]
        leads = sorted(
            odds - max([NO_RIVAL, *(o for o, rival in rivals[x, y.market] if rival != y.product)])
            for x, y in ((one, other), (other, one))
        )
        beside = [x for x in shortlist.candidates if x.market == other.market]
        crowding = max(_nearest(one, shortlist.siblings), _nearest(other, beside))
        context = {
            "least_margin": max(-1, min(leads[0] / MAX_MARGIN, 1)),
            "most_margin": max(-1, min(leads[1] / MAX_MARGIN, 1)),
            "best": leads[0] >= TIE,
            "tie": abs(leads[0]) < TIE,
            # A pair that is no more alike than one shop's own products is likely two siblings.
            "nearer_sibling": max(0, crowding - features["characters"]),
            "crowded": crowding > min(features["characters"], NEAR_SIBLING)
            and not (features["same_name"] or features["shared_code"] > 0.5),
        }
        yield one, other, features | context


def _doubt_of_context(features: dict[str, float], score: float) -> str | None:
    if features["tie"]:
        return "another product of that shop fits as well"
    in_a_detail = features["words_replaced"] >= 1 / 4 or features["mark_added"]
    if features["crowded"] and in_a_detail and score < AMONG_SIBLINGS:
        return "a shop has near-identical products, so that the difference may count"
    return None


def _nearest(product: Comparable, others: Iterable[Comparable]) -> float:
    """The likeness of its nearest sibling. Its own sizes and colours are none."""
    unlike = (x for x in others if x.product != product.product and x.words != product.words)
    return max((likeness(product, other) for other in unlike), default=0.0)


def _rank(pair: Judgement) -> tuple[bool, int, float, float, str, str]:
    tie_break = -likeness(pair.one, pair.other) if pair.method != "name" else 0
    return (
        not pair.certain,
        -STRENGTH[pair.method],
        -pair.score,
        tie_break,
        pair.one.id,
        pair.other.id,
    )


def _one_to_one(ranked: Iterable[Judgement]) -> Iterator[Judgement]:
    """A product that has its partner in a market keeps others there only as suggestions."""
    partners: dict[tuple[str, str], str] = {}
    for pair in ranked:
        ends = {
            (pair.one.id, pair.other.market): pair.other.product,
            (pair.other.id, pair.one.market): pair.one.product,
        }
        taken = any(partners.get(end, partner) != partner for end, partner in ends.items())
        if pair.certain and taken and pair.method == "name":
            yield replace(pair, certain=False, reason=f"{pair.reason}, but another fits better")
            continue
        if pair.certain:
            partners.update(ends)
        yield pair
