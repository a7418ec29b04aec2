"""The stored index through which a product finds its candidates in all other shops."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import combinations
from operator import itemgetter
from zlib import crc32

from leadscrawl.matching.entries import comparable
from leadscrawl.matching.features import Comparable, likeness
from leadscrawl.matching.matcher import Shortlist
from leadscrawl.matching.words import Rarity
from leadscrawl.records.base import record_id
from leadscrawl.records.matches import MatchEntry, MatchKey, ShopWords
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Is

# These bounds keep the work for one product the same, however many shops there are.
FILED_WORDS = 8  # a product is filed under its rarest words,
FILED_PAIRS = 3  # and under each pair of the very rarest, for names whose words are all common
SOUGHT_WORDS = 16
SOUGHT_PAIRS = 5
MAX_POSTINGS = 200  # of one exact key, and of all a product's other keys together
MAX_READ = 16  # products of other markets whose names are looked at
MAX_GROUPS = 5  # that a product is compared with
MAX_MEMBERS = 2  # of one group: enough to hold the product when a partner leaves
MAX_RIVALS = 4  # in one market
_EXACT = ("gtin", "part", "name")


def filed_keys(product: Comparable) -> Iterator[MatchKey]:
    """The records by which others find the product."""
    for key in _keys(product, FILED_WORDS, FILED_PAIRS):
        yield MatchKey(
            id=record_id(key, product.id), key=key, product=product.id, site=product.site
        )


def rarity_of(words: ShopWords | None) -> Rarity:
    """As it was stored."""
    return Rarity(words.names, Counter(words.counts)) if words else Rarity()


class Index:
    """Reads the stored keys. It remembers the shops' words, so make one for each update."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rarities: dict[str, Rarity] = {}
        self.entries: dict[str, MatchEntry] = {}  # those of the latest shortlists

    def shortlists(self, entries: Sequence[MatchEntry]) -> list[Shortlist]:
        """For those of the entries that have a candidate."""
        own = self._comparables(entries)
        sought = {id: _keys(product, SOUGHT_WORDS, SOUGHT_PAIRS) for id, product in own.items()}
        counts = self._counts(set().union(*sought.values()))
        chosen = {id: _affordable(keys, counts) for id, keys in sought.items()}
        filed = self._filed(set().union(*chosen.values()), counts)
        near = {entry.id: _nearest(entry, chosen[entry.id], filed) for entry in entries}
        # Keys are stored before their entries, so some may lead to none.
        wanted = set().union(*near.values()) - own.keys()
        others = list(scan_among(self._store, MatchEntry, "id", wanted))
        self.entries = {entry.id: entry for entry in (*entries, *others)}
        known = own | self._comparables(others)
        found = (self._shortlist(own[id], [known[x] for x in near[id] if x in known]) for id in own)
        return [shortlist for shortlist in found if shortlist.candidates]

    def _shortlist(self, product: Comparable, near: list[Comparable]) -> Shortlist:
        near.sort(key=lambda x: (not _share_a_code(product, x), -likeness(product, x), x.id))
        entry = self.entries[product.id]
        markets: dict[str, list[Comparable]] = defaultdict(list)
        groups: Counter[str] = Counter()
        for other in near:
            theirs = self.entries[other.id]
            if (theirs.site, theirs.country) == (entry.site, entry.country):
                continue
            group = theirs.match or theirs.id
            room = groups[group] < MAX_MEMBERS if group in groups else len(groups) < MAX_GROUPS
            if room or other.market in markets or _share_a_code(product, other) > (group in groups):
                groups[group] += 1
                markets[other.market].append(other)
        candidates = [
            other
            for rivals in markets.values()
            for place, other in enumerate(rivals)
            if place < MAX_RIVALS or _share_a_code(product, other)
        ]
        siblings = [other for other in near if other.market == product.market]
        return Shortlist(product, candidates, siblings[: MAX_RIVALS - 1])

    def _comparables(self, entries: Sequence[MatchEntry]) -> dict[str, Comparable]:
        new = {entry.site for entry in entries} - self._rarities.keys()
        stored = {words.id: words for words in scan_among(self._store, ShopWords, "id", new)}
        self._rarities |= {site: rarity_of(stored.get(site)) for site in new}
        return {entry.id: comparable(entry, self._rarities[entry.site]) for entry in entries}

    def _counts(self, keys: set[str]) -> dict[str, int]:
        rows = (
            self._store.aggregate(MatchKey, [some], ["key"], COUNT) for some in among("key", keys)
        )
        return {row["key"]: row["count"] for batch in rows for row in batch}

    def _filed(self, keys: set[str], counts: Mapping[str, int]) -> dict[str, list[MatchKey]]:
        crowded = {key for key in keys if counts[key] > MAX_POSTINGS}
        filed = defaultdict(list)
        for found in scan_among(self._store, MatchKey, "key", keys - crowded):
            filed[found.key].append(found)
        for key in crowded:  # a product that hundreds of shops sell: any of them lead to its group
            some = self._store.scan(MatchKey, [Is("key", key)], order=["id"], limit=MAX_POSTINGS)
            filed[key] = list(some)
        return filed


def _keys(product: Comparable, words: int, paired: int) -> set[str]:
    traits = product.traits
    keys = {f"gtin {barcode}" for barcode in traits.barcodes}
    keys |= {f"part {part}" for part in traits.mpns | traits.skus | traits.codes}
    if product.words:
        stated = traits.specifics
        sizes = sorted((dimension, size.normalize()) for dimension, size in stated.measures)
        specifics = sizes, sorted(stated.colours | stated.wearers | stated.sizes)
        # With and without the brand, since another shop may give it only in the name.
        for name in (product.words.keys(), {*product.words, *traits.brand}):
            keys.add(f"name {record_id(sorted(name), specifics)}")
        keys.add(f"name {record_id(''.join(traits.tokens), specifics)}")
    # Equally rare words are ordered alike in all shops, so that they choose the same ones.
    rarest = sorted(product.words, key=lambda w: (-product.words[w], len(w) < 3, crc32(w.encode())))
    keys |= {f"word {word}" for word in rarest[:words]}
    return keys | {f"words {a} {b}" for a, b in combinations(sorted(rarest[:paired]), 2)}


def _affordable(keys: set[str], counts: Mapping[str, int]) -> list[str]:
    """Every exact key, and the rarest of the others."""
    chosen, postings = [], 0
    for key in sorted(keys & counts.keys(), key=lambda key: (counts[key], key)):
        exact = key.startswith(_EXACT)
        postings += 0 if exact else counts[key]
        if exact or postings <= MAX_POSTINGS:
            chosen.append(key)
    return chosen


def _nearest(entry: MatchEntry, keys: list[str], filed: Mapping[str, list[MatchKey]]) -> list[str]:
    """The products that share the most and the rarest keys with it: of its own shop, and not."""
    own: dict[str, float] = defaultdict(float)
    foreign: dict[str, float] = defaultdict(float)
    for key in keys:
        worth = 10 * key.startswith("gtin") + key.startswith(_EXACT) + len(filed[key]) ** -0.5
        for found in filed[key]:
            (own if found.site == entry.site else foreign)[found.product] += worth
    own.pop(entry.id, None)
    most = MAX_READ + len(entry.variants)  # another shop may list each variant on its own
    ranked = (nlargest(most, near.items(), itemgetter(1, 0)) for near in (own, foreign))
    return [id for best in ranked for id, _ in best]


def _share_a_code(a: Comparable, b: Comparable) -> bool:
    one, other = a.traits, b.traits
    return bool(one.barcodes & other.barcodes or one.mpns & (other.mpns | other.skus))
