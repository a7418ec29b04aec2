"""Keep the stored matches in step with a shop's products."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from leadscrawl.batches import batched
from leadscrawl.matching.catalogue_matches import update_catalogue_matches
from leadscrawl.matching.entries import comparable, entry_of, is_altered, labels_of, variants_of
from leadscrawl.matching.grouping import pair_id, regroup
from leadscrawl.matching.index import Index, filed_keys, rarity_of
from leadscrawl.matching.matcher import judge
from leadscrawl.matching.mentioned_products import name_products
from leadscrawl.matching.model import MatchModel, shipped_model
from leadscrawl.matching.traits import name_words
from leadscrawl.matching.words import Rarity
from leadscrawl.records.matches import MatchEntry, MatchKey, MatchVerdict, Pair, ShopWords
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.batches import delete_among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import COUNT, In, Is
from leadscrawl.store.spilling import Spilling

JOB = "product matching"  # the lock that all writers of matches share
MAX_SUGGESTIONS = 3  # for each product
_BATCH = 1000
_UNMATCHED = 0  # the version of an entry that is filed, and has yet to be compared


def update_matches(store: Store, site: str, model: MatchModel | None = None) -> None:
    """Match the site's new and altered products with other shops' and with the catalogue.

    Products that the site no longer has in the store leave the index.
    """
    with wait_for_turn(store, JOB):
        indexed = {row["site"] for row in store.aggregate(MatchEntry, [], ["site"], COUNT)}
        current = {row["id"] for row in store.aggregate(ShopWords, [], ["id"], COUNT)}
        # Shops that an earlier method indexed could not be found under today's keys.
        for name in [*sorted(indexed - current - {site}), site]:
            update_shop(store, name, model or shipped_model())


def update_shop(store: Store, site: str, model: MatchModel) -> None:
    """`update_matches` for a caller that holds the lock."""
    altered, dropped, unlike, rarity = _differences(store, site)
    if altered or dropped:
        store.put([ShopWords(id=site, names=rarity.names, counts=rarity.common(), settled=False)])
        _follow_listings(store)
        for heir in scan_among(store, MatchEntry, "id", _heirs(store, altered), [Is("site", site)]):
            if heir.id not in dropped and heir.id not in altered:
                altered[heir.id] = heir
        unlike.update(_match(store, site, altered, dropped, model))
    # The index is the truth, so this also mends what a crash or a race left behind.
    for ids in batched(sorted(unlike), _BATCH):
        matches = {entry.id: entry.match for entry in store.scan(MatchEntry, [In("id", ids)])}
        products = store.scan(ListedProduct, [In("id", ids)])
        store.put([replace(p, match=matches[p.id]) for p in products if p.match != matches[p.id]])
    if (words := store.get(ShopWords, site)) and not words.settled:
        update_catalogue_matches(store, [site], model)
        store.put(
            [replace(words, settled=True)] if words.names else [], deleting=[(ShopWords, site)]
        )
    name_products(store, site)


def write_groups(
    store: Store, entries: dict[str, MatchEntry], pairs: list[Pair], site: str | None = None
) -> dict[str, MatchEntry]:
    """Group the entries and their fellows anew. The caller writes `site`'s own products."""
    groups = filter(None, (entry.match for entry in entries.values()))
    stored = {entry.id: entry for entry in scan_among(store, MatchEntry, "match", groups)}
    entries = stored | entries
    links = {pair.id: pair for pair in (*_pairs_of(store, stored), *pairs)}
    verdicts = scan_among(store, MatchVerdict, "one", entries if len(entries) > 1 else ())
    matches, doubted = regroup(entries, links.values(), verdicts)
    entries = {id: replace(entry, match=matches[id]) for id, entry in entries.items()}
    written = [entry for id, entry in entries.items() if entry != stored.get(id)]
    store.put([*written, *{pair.id: pair for pair in (*pairs, *doubted)}.values()])
    foreign = [entry.id for entry in written if entry.site != site]
    for product in list(scan_among(store, ListedProduct, "id", foreign)):
        # If this loses to a crawl of that shop, its own `update_matches` follows and mends it.
        store.swap(product, replace(product, match=matches[product.id]))
    return entries


def forget(store: Store, products: Iterable[str]) -> set[str]:
    """Have the products matched again by their shops' next update. Returns those shops."""
    entries = list(scan_among(store, MatchEntry, "id", products))
    store.put([replace(entry, version=_UNMATCHED) for entry in entries])
    return {entry.site for entry in entries}


def _differences(
    store: Store, site: str
) -> tuple[Spilling[MatchEntry], dict[str, MatchEntry], set[str], Rarity]:
    """The entries to renew, those to drop, the products whose match is not their entry's, and
    the shop's words."""
    altered: Spilling[MatchEntry] = Spilling()
    listed, unlike, rarity = set(), set(), Rarity()
    for products in batched(store.scan(ListedProduct, [Is("site", site)]), _BATCH):
        ids = [product.id for product in products]
        listed.update(ids)
        indexed = {entry.id: entry for entry in store.scan(MatchEntry, [In("id", ids)])}
        variants = variants_of(store, products)
        entries = {p.id: entry_of(p, variants.get(p.id, {})) for p in products}
        renewed = [p for p in products if is_altered(indexed.get(p.id), entries[p.id])]
        labels = labels_of(store, renewed)
        for id in (product.id for product in renewed):
            match = indexed[id].match if id in indexed else ""
            altered[id] = replace(entries[id], match=match, labels=labels.get(id, []))
        for product in products:
            rarity.add(name_words(product.name))
            if product.id in indexed and product.match != indexed[product.id].match:
                unlike.add(product.id)
    dropped = {e.id: e for e in store.scan(MatchEntry, [Is("site", site)]) if e.id not in listed}
    return altered, dropped, unlike, rarity


def _follow_listings(store: Store) -> None:
    """Carry verdicts over to listings that have the same address under a new id."""
    verdicts = list(store.scan(MatchVerdict))
    urls = {v.other: v.other_url for v in verdicts} | {v.one: v.one_url for v in verdicts}
    known = {p.id: p.url for p in scan_among(store, ListedProduct, "id", urls)}
    lost = {url: id for id, url in urls.items() if url and id not in known}
    heirs = {lost[p.url]: p.id for p in scan_among(store, ListedProduct, "url", lost)}
    for old in verdicts:
        one, other = heirs.get(old.one, old.one), heirs.get(old.other, old.other)
        new = replace(old, id=pair_id(one, other), one=one, other=other)
        new.one_url = known.get(one, old.one_url)
        new.other_url = known.get(other, old.other_url)
        if new != old:
            store.put([new], deleting=[(MatchVerdict, old.id)])


def _heirs(store: Store, altered: Spilling[MatchEntry]) -> set[str]:
    """Products that may have been kept out of a group by one that has now gone."""
    groups = (entry.match for entry in altered.each() if entry.gone and entry.match)
    fellows = [entry.id for entry in scan_among(store, MatchEntry, "match", groups)]
    waiting = (pair for pair in _pairs_of(store, fellows) if pair.state == "suggested")
    return {product for pair in waiting for product in (pair.one, pair.other)}


def _match(
    store: Store,
    site: str,
    altered: Spilling[MatchEntry],
    dropped: dict[str, MatchEntry],
    model: MatchModel,
) -> list[str]:
    """Returns the site's products whose match may have changed."""
    delete_among(store, MatchKey, "product", [*altered, *dropped])
    rarity = rarity_of(store.get(ShopWords, site))
    # All are filed before any is compared, so that each finds its siblings and country sections.
    for batch in batched(altered.each(), _BATCH):
        keys = [key for entry in batch for key in filed_keys(comparable(entry, rarity))]
        store.put([*keys, *(replace(entry, version=_UNMATCHED) for entry in batch)])
    delete_among(store, Pair, "id", [pair.id for pair in _pairs_of(store, [*altered, *dropped])])
    delete_among(store, MatchEntry, "id", dropped)

    verdicts = {v.id: v for v in store.scan(MatchVerdict, [Is("catalogue", False)])}
    pairs = {p.id: p for p in _pairs(store, altered, model) if p.id not in verdicts}
    joined = [(p.one, p.other) for p in pairs.values() if p.state == "automatic"]
    joined += [
        (v.one, v.other) for v in verdicts.values() if v.one in altered or v.other in altered
    ]
    tied = {id for ends in joined for id in ends} | {e.id for e in altered.each() if e.match}
    left = scan_among(store, MatchEntry, "match", (e.match for e in dropped.values() if e.match))
    entries = {entry.id: entry for entry in (*left, *scan_among(store, MatchEntry, "id", tied))}
    entries |= {id: altered[id] for id in tied if id in altered}
    grouped = write_groups(store, entries, list(pairs.values()), site)
    # New products without a partner are groups of their own, and need not be in memory at once.
    for batch in batched((entry for entry in altered.each() if entry.id not in tied), _BATCH):
        store.put([replace(e, match=regroup({e.id: e}, (), ())[0][e.id]) for e in batch])
    return [*altered, *(id for id, entry in grouped.items() if entry.site == site)]


def _pairs(store: Store, altered: Spilling[MatchEntry], model: MatchModel) -> Iterator[Pair]:
    """All automatic pairs, and each product's likeliest suggestions, each of another group."""
    index = Index(store)
    for batch in batched(altered.each(), _BATCH):
        suggested: Counter[str] = Counter()
        reached = set()
        for found in judge(index.shortlists(batch), model):
            one, other = found.one.id, found.other.id
            group = one, index.entries[other].match or other
            suggested[one] += not found.certain and group not in reached
            if found.certain or (group not in reached and suggested[one] <= MAX_SUGGESTIONS):
                yield Pair(
                    id=pair_id(one, other),
                    one=one,
                    other=other,
                    state="automatic" if found.certain else "suggested",
                    method=found.method,
                    score=found.score,
                    reason=found.reason,
                )
            reached.add(group)


def _pairs_of(store: Store, products: Iterable[str]) -> Iterator[Pair]:
    ids = list(products)
    for end in ("one", "other"):
        yield from scan_among(store, Pair, end, ids)
