"""The user's products, as far as a link's text, an address or a tile can show them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from leadscrawl.config.analysis import Keyword
from leadscrawl.matching.catalogue import SoughtProduct
from leadscrawl.records.base import record_id
from leadscrawl.text import squash, words

MIN_CODE_LENGTH = 5  # a shorter one is as likely a size or a year
MIN_KIND_LENGTH = 3
_PLURAL_LETTERS = 2  # "Boots", "Jacken", "stövlar"
_BESIDE = re.compile(r"\s*[(\[].*|\s+(?:\d+|logo)$", re.IGNORECASE)


class Phrases:
    """Finds phrases as whole words, whatever their case and accents."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        self._whole: dict[str, str] = {}
        for phrase in phrases:
            if said := words(phrase):
                self._whole[joined := "".join(said)] = phrase
                self._by_first[said[0]].append((said, phrase))
                self._by_first[joined].append(([joined], phrase))  # as an address may spell it

    def __bool__(self) -> bool:
        return bool(self._whole)

    def first_in(self, text: str) -> str | None:
        """The first of the phrases that the text has."""
        said = words(text)
        for place, word in enumerate(said):
            for its_words, phrase in self._by_first.get(word, ()):
                if said[place : place + len(its_words)] == its_words:
                    return phrase
        return None

    def all_of(self, text: str) -> str | None:
        """The phrase that is the whole text, but for a count or a logo: "Velmora (15)"."""
        return self._whole.get(squash(text)) or self._whole.get(squash(_BESIDE.sub("", text)))


class Wanted:
    """It only steers a crawl. Which listing is which product is decided by matching."""

    def __init__(self, keywords: Sequence[Keyword], products: Sequence[SoughtProduct]) -> None:
        self.products = products
        brands = [brand for brand, _ in Counter(p.brand for p in products if p.brand).most_common()]
        names = [keyword.name for keyword in keywords]
        spellings = [*names, *(alias for keyword in keywords for alias in keyword.aliases)]
        self.terms = list({squash(term): term for term in (*brands, *names)}.values())
        self.keywords, self.brands = Phrases(spellings), Phrases([*spellings, *brands])
        self.id = record_id(*sorted(map(squash, (*spellings, *brands))))  # of the brands sought
        self._by_code: defaultdict[str, list[SoughtProduct]] = defaultdict(list)
        self._by_word: defaultdict[str, list[tuple[set[str], SoughtProduct]]] = defaultdict(list)
        named = [(set(words(f"{p.brand or ''} {p.name}")), p) for p in products]
        counts = Counter(word for name, _ in named for word in name)
        self._vocabulary = counts.keys() - {word for brand in brands for word in words(brand)}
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

    def likeness(self, name: str) -> float:
        """The share of the name's words that the catalogue's names have too."""
        said = words(name)
        return sum(word in self._vocabulary for word in said) / len(said) if said else 0

    def names_a_kind(self, text: str) -> bool:
        """Whether it is a category such as "Boots", where the catalogue has a "Fell Boot"."""
        said = words(text) if self.products else []
        stems = (w[: len(w) - cut] for w in said[-1:] for cut in range(_PLURAL_LETTERS + 1))
        is_short = len(said) == 1 or (len(said) == 2 and said[-1] not in self._vocabulary)
        return is_short and any(
            len(stem) >= MIN_KIND_LENGTH and stem.isalpha() and stem in self._vocabulary
            for stem in stems
        )
