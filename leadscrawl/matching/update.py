"""Find the same product in other shops, and take a user's word on doubtful pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from leadscrawl.batches import batched
from leadscrawl.errors import InputError
from leadscrawl.matching.grouping import COMPARED, STRENGTH, pair_id, regroup, traits_of
from leadscrawl.matching.likeness import compare, keys
from leadscrawl.records.base import record_id
from leadscrawl.records.matches import MatchEntry, MatchKey, Pair, PairState
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.batches import among, delete_among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import In, Is, Metric
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import clean_url

METHOD_VERSION = 1  # raising it matches every product again
# A key that more products share tells nothing. This keeps the work for one product bounded.
MAX_SHARING = {"gtin": 500, "part": 200, "name": 200, "words": 25}
MAX_LINKS = 3  # of a product to one group: enough to hold it when a partner leaves
MAX_SUGGESTIONS = 3  # for each product
_BATCH = 1000
_JOB = "product matching"
_DECIDED = ("confirmed", "rejected")


def update_matches(store: Store, site: str) -> None:
    """Match the site's new and altered products against the index of all shops' products."""
    with wait_for_turn(store, _JOB):
        altered, dropped, unlike = _differences(store, site)
        for heir in scan_among(store, MatchEntry, "id", _heirs(store, altered), [Is("site", site)]):
            if heir.id not in dropped and heir.id not in altered:
                altered[heir.id] = heir
        if altered or dropped:
            unlike.update(_match(store, site, altered, dropped))
        # The index is the truth, so this also mends what a crash or a race left behind.
        for ids in batched(sorted(unlike), _BATCH):
            matches = {entry.id: entry.match for entry in store.scan(MatchEntry, [In("id", ids)])}
            products = store.scan(ListedProduct, [In("id", ids)])
            store.put(
                [replace(p, match=matches[p.id]) for p in products if p.match != matches[p.id]]
            )


def suggestions(
    store: Store, site: str | None = None
) -> Iterator[tuple[Pair, ListedProduct, ListedProduct]]:
    """The pairs that wait for a user's word, the likeliest first."""
    pairs = list(store.scan(Pair, [Is("state", "suggested")], order=["-score"]))
    products = {p.id: p for p in scan_among(store, ListedProduct, "id", _ends(pairs))}
    shops = defaultdict(set)
    for member in scan_among(
        store, ListedProduct, "match", (p.match or "" for p in products.values())
    ):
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
        entries |= _write_groups(store, entries, [pair])
        return entries[a].match == entries[b].match


def _differences(
    store: Store, site: str
) -> tuple[Spilling[MatchEntry], dict[str, MatchEntry], set[str]]:
    """The entries to renew, those to drop, and the products whose match is not their entry's."""
    altered: Spilling[MatchEntry] = Spilling()
    listed, unlike = set(), set()
    for products in batched(store.scan(ListedProduct, [Is("site", site)]), _BATCH):
        ids = [product.id for product in products]
        listed.update(ids)
        indexed = {entry.id: entry for entry in store.scan(MatchEntry, [In("id", ids)])}
        for product in products:
            if (entry := _entry(product, indexed.get(product.id))) != indexed.get(product.id):
                altered[entry.id] = entry
            elif product.match != entry.match:
                unlike.add(entry.id)
    dropped = {e.id: e for e in store.scan(MatchEntry, [Is("site", site)]) if e.id not in listed}
    return altered, dropped, unlike


def _entry(product: ListedProduct, old: MatchEntry | None) -> MatchEntry:
    return MatchEntry(
        id=product.id,
        site=product.site,
        match=old.match if old else "",
        version=METHOD_VERSION,
        gone=product.gone,
        **{name: getattr(product, name) for name in COMPARED},
    )


def _heirs(store: Store, altered: Spilling[MatchEntry]) -> set[str]:
    """Products that may have been kept out of a group by one that has now gone."""
    groups = (entry.match for entry in altered.each() if entry.gone and entry.match)
    fellows = [entry.id for entry in scan_among(store, MatchEntry, "match", groups)]
    return _ends(pair for pair in _pairs_of(store, fellows) if pair.state == "suggested")


def _match(
    store: Store, site: str, altered: Spilling[MatchEntry], dropped: dict[str, MatchEntry]
) -> list[str]:
    """Returns the site's products whose match may have changed."""
    known = [*(entry.id for entry in altered.each() if entry.match), *dropped]
    earlier = list(_pairs_of(store, known))
    decided = {pair.id for pair in earlier if pair.state in _DECIDED}
    delete_among(store, Pair, "id", {pair.id for pair in earlier} - decided)
    delete_among(store, MatchKey, "product", [*altered, *dropped])
    delete_among(store, MatchEntry, "id", dropped)

    found: list[Pair] = []
    others: dict[str, MatchEntry] = {}
    for batch in batched(altered.each(), _BATCH):
        for pair, other in _compared(store, site, batch):
            if pair.id not in decided:
                found.append(pair)
                others.setdefault(other.id, other)
    for batch in batched(altered.each(), _BATCH):
        store.put([key for entry in batch for key in _keys_of(entry)])
    tied = {id: altered[id] for id in {*known, *(pair.one for pair in found)} - dropped.keys()}
    # New products without a candidate are groups of their own, and need not be in memory at once.
    for batch in batched((entry for entry in altered.each() if entry.id not in tied), _BATCH):
        _write_groups(store, {entry.id: entry for entry in batch}, [], site=site)
    pairs = _best(_without_rivals(found, tied | others), others)
    partners = {pair.other: others[pair.other] for pair in pairs if pair.state == "automatic"}
    left = scan_among(store, MatchEntry, "match", (entry.match for entry in dropped.values()))
    entries = {entry.id: entry for entry in left} | partners | tied
    grouped = _write_groups(store, entries, pairs, site=site)
    return [*altered, *(id for id, entry in grouped.items() if entry.site == site)]


def _keys_of(entry: MatchEntry) -> Iterator[MatchKey]:
    for key in keys(traits_of(entry)):
        yield MatchKey(id=record_id(key, entry.id), key=key, product=entry.id, site=entry.site)


def _compared(
    store: Store, site: str, entries: list[MatchEntry]
) -> Iterator[tuple[Pair, MatchEntry]]:
    """Keys are stored before their entries, so after a crash some may lead to none."""
    own_keys = {entry.id: keys(traits_of(entry)) for entry in entries}
    sharing = _sharing(store, site, set().union(*own_keys.values()))
    others = {e.id: e for e in scan_among(store, MatchEntry, "id", set().union(*sharing.values()))}
    for entry in entries:
        for id in sorted(set().union(*(sharing.get(key, ()) for key in own_keys[entry.id]))):
            if id in others and (pair := _pair(entry, others[id])):
                yield pair, others[id]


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
    store.put([*written, *{pair.id: pair for pair in (*pairs, *doubted)}.values()])
    foreign = [entry.id for entry in written if entry.site != site]
    for product in list(scan_among(store, ListedProduct, "id", foreign)):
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
        listed = store.first(ListedProduct, [Is("url", clean_url(given))], order=["-last_seen"])
        entry = store.get(MatchEntry, listed.id if listed else given)
        if entry is None:
            raise InputError(f"No product has the URL or id {given}. Crawl its shop first.")
        entries.append(entry)
    if entries[0] == entries[1]:
        raise InputError(f"{one} and {other} are one product. Give two different ones.")
    return entries
