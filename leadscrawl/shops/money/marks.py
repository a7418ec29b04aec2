"""Currency marks, such as "€", "kr" or "USD", and the currencies that each may stand for."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class CurrencyMarks:
    """The contents of currencies.toml, by mark and by country."""

    meanings: dict[str, tuple[str, ...]]  # mark or code: the codes that it may stand for
    by_country: dict[str, str]
    usual: dict[str, str]
    hundredths: dict[str, str]  # "p": "£"
    thousandths: frozenset[str]  # the marks and codes of currencies with three decimals


@cache
def marks() -> CurrencyMarks:
    """The known currencies, read once."""
    data = tomllib.loads(Path(__file__).with_name("currencies.toml").read_text(encoding="utf-8"))
    meanings: dict[str, tuple[str, ...]] = {}
    by_country: dict[str, str] = {}
    for code, currency in data["currencies"].items():
        for mark in (code, *currency["marks"]):
            meanings[mark] = (*meanings.get(mark, ()), code)
        by_country |= dict.fromkeys(currency["countries"], code)
    thousandths = frozenset(m for m, codes in meanings.items() if codes[0] in data["thousandths"])
    return CurrencyMarks(meanings, by_country, data["usual"], data["hundredths"], thousandths)


def currency_code(stated: object) -> str | None:
    """The ISO code for a code or a mark with one meaning, as markup and users give them."""
    text = stated.strip() if isinstance(stated, str) else ""
    meanings = marks().meanings.get(text) or marks().meanings.get(text.upper(), ())
    if len(meanings) == 1:
        return meanings[0]
    is_code = len(text) == 3 and text.isascii() and text.isalpha() and text.isupper()
    return text if is_code else marks().usual.get(text)
