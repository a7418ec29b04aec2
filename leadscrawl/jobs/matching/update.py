"""Find the same product in other shops, and take a user's word on doubtful pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from leadscrawl.errors import InputError
from leadscrawl.jobs.matching.grouping import COMPARED, STRENGTH, pair_id, regroup, traits_of
from leadscrawl.jobs.matching.likeness import compare, keys
from leadscrawl.jobs.turns import wait_for_turn
from leadscrawl.records.answers import Listed, MatchEntry, MatchKey, Pair, PairState
from leadscrawl.records.base import Record, record_id
from leadscrawl.store.batches import among, delete_among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is, Metric
from leadscrawl.urls import clean_url

METHOD_VERSION = 1  # raising it matches every product again
# A key that more products share tells nothing. This keeps the work for one product bounded.
MAX_SHARING = {"gtin": 500, "part": 200, "name": 200, "words": 25}
MAX_LINKS = 3  # of a product to one group: enough to hold it when a partner leaves
MAX_SUGGESTIONS = 3  # for each product
_JOB = "product matching"
_DECIDED = ("confirmed", "rejected")


def update_matches(store: Store, site: str) -> None:
    """Match the site's new and altered products against the index of all shops' products."""
    with wait_for_turn(store, _JOB):
        listed = {product.id: product for product in store.scan(Listed, [Is("site", site)])}
        indexed = {entry.id: entry for entry in store.scan(MatchEntry, [Is("site", site)])}
        current = (_entry(product, indexed.get(id)) for id, product in listed.items())
        altered = {entry.id: entry for entry in current if entry != indexed.get(entry.id)}
        dropped = {id: entry for id, entry in indexed.items() if id not in listed}
        altered = {
            id: indexed[id] for id in _heirs(store, altered) if id in listed and id in indexed
        } | altered
        if altered or dropped:
            indexed |= _match(store, site, altered, dropped)
        # The index is the truth, so this also mends what a crash or a race left behind.
        stale = [product for id, product in listed.items() if product.match != indexed[id].match]
        store.put(replace(product, match=indexed[product.id].match) for product in stale)


def suggestions(store: Store, site: str | None = None) -> Iterator[tuple[Pair, Listed, Listed]]:
    """The pairs that wait for a user's word, the likeliest first."""
    pairs = list(store.scan(Pair, [Is("state", "suggested")], order=["-score"]))
    products = {p.id: p for p in scan_among(store, Listed, "id", _ends(pairs))}
    shops = defaultdict(set)
    for member in scan_among(store, Listed, "match", (p.match or "" for p in products.values())):
        if not member.gone:
            shops[member.match].add(member.site)
    for pair in pairs:
        one, other = products.get(pair.one), products.get(pair.other)
        if not one or not other or one.gone or other.gone:
            continue
        # A product that has its partner in a shop needs no second one there.
        if site in (None, one.site, other.site) and shops[one.match].isdisjoint(shops[other.match]):
            yield pair, one, other


def decide(store: Store, one: str, other: str | None = None, *, same: bool) -> bool:
    """Record a user's word on a pair's id, or on two products' ids or URLs.

    Returns whether the two are now matched: an earlier rejection can keep them apart.
    """
    with wait_for_turn(store, _JOB):
        entries = {entry.id: entry for entry in _named_products(store, one, other)}
        a, b = sorted(entries)
        state: PairState = "confirmed" if same else "rejected"
        pair = Pair(id=pair_id(a, b), one=a, other=b, state=state, method="user")
        entries |= _write_groups(store, entries, [pair], [])
        return entries[a].match == entries[b].match


def _entry(product: Listed, old: MatchEntry | None) -> MatchEntry:
    return MatchEntry(
        id=product.id,
        site=product.site,
        match=old.match if old else "",
        version=METHOD_VERSION,
        gone=product.gone,
        **{name: getattr(product, name) for name in COMPARED},
    )


def _heirs(store: Store, altered: dict[str, MatchEntry]) -> set[str]:
    """Products that may have been kept out of a group by one that has now gone."""
    groups = (entry.match for entry in altered.values() if entry.gone and entry.match)
    fellows = [entry.id for entry in scan_among(store, MatchEntry, "match", groups)]
    return _ends(pair for pair in _pairs_of(store, fellows) if pair.state == "suggested")


def _match(
    store: Store, site: str, altered: dict[str, MatchEntry], dropped: dict[str, MatchEntry]
) -> dict[str, MatchEntry]:
    known = [id for id, entry in (altered | dropped).items() if entry.match]
    earlier = list(_pairs_of(store, known))
    decided = {pair.id for pair in earlier if pair.state in _DECIDED}
    delete_among(store, Pair, "id", {pair.id for pair in earlier} - decided)
    delete_among(store, MatchKey, "product", known)
    delete_among(store, MatchEntry, "id", dropped)

    own_keys = {id: keys(traits_of(entry)) for id, entry in altered.items()}
    sharing = _sharing(store, site, {key for found in own_keys.values() for key in found})
    others = {e.id: e for e in scan_among(store, MatchEntry, "id", set().union(*sharing.values()))}
    found = [
        pair
        for id, entry in altered.items()
        for other in sorted(set().union(*(sharing.get(key, ()) for key in own_keys[id])))
        if (pair := _pair(entry, others[other])) and pair.id not in decided
    ]
    pairs = _best(_without_rivals(found, altered | others), others)
    partners = {pair.other: others[pair.other] for pair in pairs if pair.state == "automatic"}
    left = scan_among(store, MatchEntry, "match", (entry.match for entry in dropped.values()))
    index = [
        MatchKey(id=record_id(key, id), key=key, product=id, site=site)
        for id, its_keys in own_keys.items()
        for key in its_keys
    ]
    entries = {entry.id: entry for entry in left} | partners | altered
    return _write_groups(store, entries, pairs, index, site=site)


def _sharing(store: Store, site: str, wanted: set[str]) -> dict[str, set[str]]:
    """Other shops' products under each key that is rare enough to tell something."""
    telling = [
        row["key"]
        for batch in among("key", wanted)
        for row in store.aggregate(MatchKey, [batch], ["key"], {"count": Metric("count")})
        if row["count"] <= MAX_SHARING[row["key"].partition(" ")[0]]
    ]
    sharing = defaultdict(set)
    for found in scan_among(store, MatchKey, "key", telling):
        if found.site != site:
            sharing[found.key].add(found.product)
    return sharing


def _pair(entry: MatchEntry, other: MatchEntry) -> Pair | None:
    verdict = compare(traits_of(entry), traits_of(other))
    if verdict is None:
        return None
    return Pair(
        id=pair_id(entry.id, other.id),
        one=entry.id,
        other=other.id,
        state="automatic" if verdict.certain else "suggested",
        method=verdict.method,
        score=verdict.score,
    )


def _without_rivals(pairs: list[Pair], entries: dict[str, MatchEntry]) -> list[Pair]:
    """When two products of one shop fit a third equally well, neither is certain."""
    claims: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        for product, claimant in ((pair.one, pair.other), (pair.other, pair.one)):
            if pair.state == "automatic" and not entries[claimant].gone:
                claims[product, entries[claimant].site].append(pair)
    doubted = set()
    for rivals in claims.values():
        best, *rest = sorted(rivals, key=_rank)
        doubted |= {pair.id for pair in rest}
        # A product that is known to its very name stands out from those that share its number.
        if rest and rest[0].method == best.method and not best.score == 1 > rest[0].score:
            doubted.add(best.id)
    return [replace(pair, state="suggested") if pair.id in doubted else pair for pair in pairs]


def _best(pairs: list[Pair], others: dict[str, MatchEntry]) -> list[Pair]:
    """A few links to each group, and a few suggestions, each of another group."""
    kept = []
    to_group: Counter[tuple[str, str]] = Counter()
    suggested: Counter[str] = Counter()
    for pair in sorted(pairs, key=lambda pair: (pair.state != "automatic", _rank(pair))):
        group = pair.one, others[pair.other].match
        if pair.state == "automatic":
            wanted = to_group[group] < MAX_LINKS
        else:
            wanted = not to_group[group] and suggested[pair.one] < MAX_SUGGESTIONS
            suggested[pair.one] += wanted
        to_group[group] += 1
        kept += [pair] if wanted else []
    return kept


def _rank(pair: Pair) -> tuple[int, float, str]:
    return -STRENGTH[pair.method], -pair.score, pair.id


def _write_groups(
    store: Store,
    entries: dict[str, MatchEntry],
    pairs: list[Pair],
    index: Iterable[Record],
    site: str | None = None,
) -> dict[str, MatchEntry]:
    """Group the entries and their fellows anew. The caller writes `site`'s own products."""
    groups = filter(None, (entry.match for entry in entries.values()))
    stored = {entry.id: entry for entry in scan_among(store, MatchEntry, "match", groups)}
    entries = stored | entries
    links = {pair.id: pair for pair in (*_pairs_of(store, stored), *pairs)}
    matches, doubted = regroup(entries, links.values())
    entries = {id: replace(entry, match=matches[id]) for id, entry in entries.items()}
    written = [entry for id, entry in entries.items() if entry != stored.get(id)]
    store.put([*written, *{pair.id: pair for pair in (*pairs, *doubted)}.values(), *index])
    foreign = [entry.id for entry in written if entry.site != site]
    for product in list(scan_among(store, Listed, "id", foreign)):
        # If this loses to a crawl of that shop, its own `update_matches` follows and mends it.
        store.swap(product, replace(product, match=matches[product.id]))
    return entries


def _pairs_of(store: Store, products: Iterable[str]) -> Iterator[Pair]:
    ids = list(products)
    for end in ("one", "other"):
        yield from scan_among(store, Pair, end, ids)


def _ends(pairs: Iterable[Pair]) -> set[str]:
    return {product for pair in pairs for product in (pair.one, pair.other)}


def _named_products(store: Store, one: str, other: str | None) -> list[MatchEntry]:
    if other is None:
        pair = store.get(Pair, one)
        if pair is None:
            raise InputError(
                f"There is no pair {one}. Give an id from 'leadscrawl matches list', "
                "or the URLs of two products."
            )
        one, other = pair.one, pair.other
    entries = []
    for given in (one, other):
        listed = store.first(Listed, [Is("url", clean_url(given))], order=["-last_seen"])
        entry = store.get(MatchEntry, listed.id if listed else given)
        if entry is None:
            raise InputError(f"No product has the URL or id {given}. Crawl its shop first.")
        entries.append(entry)
    if entries[0] == entries[1]:
        raise InputError(f"{one} and {other} are one product. Give two different ones.")
    return entries
