"""Say which product of the catalogue each mention is about, where its page or its words show it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from leadscrawl.batches import batched
from leadscrawl.keywords.inflection import Inflection
from leadscrawl.keywords.phrases import PhraseFinder, PhraseTree
from leadscrawl.keywords.tokens import words_of
from leadscrawl.keywords.verdicts import sentences_of
from leadscrawl.records.catalogue import CatalogueMatch, CatalogueProduct
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is, Not, Where

MIN_WORDS = 2  # of a name's start that stand for it; one word does so only right after the brand
MIN_CODE_LENGTH = 5  # a shorter part number is too like an ordinary number
_BATCH = 500


def name_products(store: Store, site: str | None = None) -> None:
    """Set `product` on the mentions of one site, or of all. Call it after the catalogue's matches.

    On a shop's page it is the product that the listing is matched to. Elsewhere it is the one that
    the mention's sentences name most often, or else the one in the article's title.
    """
    catalogue = list(store.scan(CatalogueProduct))
    here: Where = [Is("site", site)] if site else []
    listed, finders = _listed(store, catalogue, here), dict[str, _ProductFinder]()

    def product_of(mention: Mention) -> str | None:
        if mention.keyword not in finders:
            finders[mention.keyword] = _ProductFinder(mention.keyword, catalogue)
        finder = finders[mention.keyword]
        if mention.kind == "product":
            return name if (name := listed.get(mention.url)) in finder.names else None
        named = finder.named(sentence["text"] for sentence in sentences_of(mention))
        ranked = (named or finder.named([mention.title or ""])).most_common(2)
        is_clear = len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1])
        return ranked[0][0] if is_clear else None

    mentions = store.scan(Mention, here if catalogue else [*here, Not(Is("product", None))])
    changed = (replace(m, product=p) for m in mentions if (p := product_of(m)) != m.product)
    for batch in batched(changed, _BATCH):
        store.put(batch)


def _listed(store: Store, catalogue: Sequence[CatalogueProduct], where: Where) -> dict[str, str]:
    """The catalogue's name for each listing's address."""
    names = {product.id: product.name for product in catalogue}
    matches = store.scan(CatalogueMatch, [*where, Not(Is("state", "suggested"))])
    matched = {match.product: names[match.row] for match in matches if match.row in names}
    return {p.url: matched[p.id] for p in scan_among(store, ListedProduct, "id", matched)}


class _ProductFinder:
    """Finds one keyword's products in text, by their part numbers and the starts of their names."""

    def __init__(self, keyword: str, catalogue: Sequence[CatalogueProduct]) -> None:
        sought = set(words_of(keyword))
        own = [p for p in catalogue if sought <= set(words_of(f"{p.brand or ''} {p.name}"))]
        own = own or [product for product in catalogue if not product.brand]
        self.names = {product.name for product in own}
        meanings: dict[tuple[str, ...], set[str]] = defaultdict(set)
        in_full: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for product in own:
            for phrase, is_whole in _phrases(product, words_of(product.brand or keyword)):
                (in_full if is_whole else meanings)[phrase].add(product.name)
        tree: PhraseTree[str | None] = PhraseTree()
        # "Fell Boot" is that product, though "Fell Boot GTX" starts so too.
        for phrase, names in (meanings | in_full).items():
            tree.add(phrase, next(iter(names)) if len(names) == 1 else None)
        known = {word for phrase in (*meanings, *in_full) for word in phrase}
        self._find = PhraseFinder(tree, Inflection("en", known, ()).bases).find

    def named(self, texts: Iterable[str]) -> Counter[str]:
        """How often each product is named. Of overlapping names the longest counts."""
        counts: Counter[str] = Counter()
        for text in texts:
            taken = 0
            for _, end, name in self._find(words_of(text)):
                if end > taken:
                    taken = end
                    counts.update([name] if name else [])
        return counts


def _phrases(product: CatalogueProduct, brand: list[str]) -> list[tuple[tuple[str, ...], bool]]:
    """The ways to write the product, each with whether it is its whole name."""
    model = words_of(product.name)
    if model[: len(brand)] == brand:
        model = model[len(brand) :]
    starts = [tuple(model[:count]) for count in range(1, len(model) + 1)]
    phrases = [((*brand, *start), len(start) == len(model)) for start in starts]
    phrases += [(start, len(start) == len(model)) for start in starts[MIN_WORDS - 1 :]]
    codes = (words_of(code) for code in (product.mpn, product.sku) if code)
    return phrases + [(tuple(code), True) for code in codes if _is_telling("".join(code))]


def _is_telling(code: str) -> bool:
    return len(code) >= MIN_CODE_LENGTH and not (code.isdigit() or code.isalpha())
