"""The user's products, as far as a link's text, an address or a tile can show them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from leadscrawl.config.analysis import Keyword
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.text import squash, words

MIN_CODE_LENGTH = 5  # a shorter one is as likely a size or a year


class Phrases:
    """Finds phrases as whole words, whatever their case and accents."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first: defaultdict[str, list[list[str]]] = defaultdict(list)
        self._whole: set[str] = set()
        for phrase in filter(None, map(words, phrases)):
            self._whole.add(joined := "".join(phrase))
            self._by_first[phrase[0]].append(phrase)
            self._by_first[joined].append([joined])  # as an address may spell it

    def within(self, text: list[str]) -> bool:
        return any(
            text[place : place + len(phrase)] == phrase
            for place, word in enumerate(text)
            for phrase in self._by_first.get(word, ())
        )

    def is_all_of(self, text: str) -> bool:
        """Whether the text is one of the phrases, perhaps with a count: "Velmora (15)"."""
        return squash(text) in self._whole or squash(text.rpartition("(")[0]) in self._whole


class Wanted:
    """It only steers a crawl. Which listing is which product is decided by matching."""

    def __init__(self, keywords: Sequence[Keyword], products: Sequence[SoughtProduct]) -> None:
        self.products = products
        brands = [brand for brand, _ in Counter(p.brand for p in products if p.brand).most_common()]
        names = [keyword.name for keyword in keywords]
        spellings = [*names, *(alias for keyword in keywords for alias in keyword.aliases)]
        self.terms = list({squash(term): term for term in (*brands, *names)}.values())
        self.keywords, self.brands = Phrases(spellings), Phrases([*spellings, *brands])
        self._by_code: defaultdict[str, list[SoughtProduct]] = defaultdict(list)
        self._by_word: defaultdict[str, list[tuple[set[str], SoughtProduct]]] = defaultdict(list)
        named = [(set(words(f"{p.brand or ''} {p.name}")), p) for p in products]
        counts = Counter(word for name, _ in named for word in name)
        for name, product in named:
            if name:
                self._by_word[min(sorted(name), key=counts.__getitem__)].append((name, product))
            for code in product.codes:
                if len(squash(code)) >= MIN_CODE_LENGTH:
                    self._by_code[squash(code).lstrip("0")].append(product)

    def __bool__(self) -> bool:
        return bool(self.terms or self.products)

    def products_in(self, name: str, codes: Iterable[str] = ()) -> list[SoughtProduct]:
        """Those of the catalogue with one of the codes, or all of whose name is in this one."""
        if not self.products:
            return []
        said = set(words(name))
        numbers = {word for word in said if word.isdigit() and len(word) < MIN_CODE_LENGTH}
        given = {squash(code).lstrip("0") for code in (*codes, *name.split(), *said)}
        return [product for code in given for product in self._by_code.get(code, ())] + [
            product
            for word in said
            for its_name, product in self._by_word.get(word, ())
            if numbers <= its_name <= said
        ]
