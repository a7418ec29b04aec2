"""The currency of a price. A shared mark such as "$" or "kr" is resolved, or left unknown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urlsplit

from leadscrawl import lexicons
from leadscrawl.html.document import Document
from leadscrawl.html.evidence import Evidence
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.price.decision import PriceDecision
from leadscrawl.shops.price.roles import PriceCandidate
from leadscrawl.text import fold

MAX_NOTE_LENGTH = 200
NOTE_REACH = 12  # text nodes around the price in which a note on the currency beats the markup

# How far each source is trusted.
WRITTEN, STATED, INFERRED = 0.99, 0.9, 0.7

_CODE = re.compile(r"\b[A-Z]{3}\b")
_IN_SCRIPT = re.compile(
    r"""urrency(?:_?[cC]ode)?\\?["']?\s?[:=]\s?(?:\{"active":)?\\?["']([A-Z]{3})\b"""
)
_PATH_LOCALE = re.compile(r"/[a-z]{2}[-_]([a-z]{2})(?:/|$)|/([a-z]{2})/[a-z]{2}/")
# Languages that are at home in one country. Others need a region to tell the currency.
_HOMES = {"ja": "jp", "sv": "se", "da": "dk", "nb": "no", "nn": "no", "no": "no", "is": "is"}
_HOMES |= {"zh": "cn", "ru": "ru", "ro": "ro", "fa": "ir", "pl": "pl", "cs": "cz", "hu": "hu"}

Clue = tuple[str | None, str, float]  # a code, its method, and the confidence in it


def read_currency(
    document: Document,
    decision: PriceDecision,
    ranked: list[PriceCandidate],
    stated: list[str],
    learned: str | None,
) -> tuple[str, Evidence] | None:
    """`stated` are the markup's currencies, and `learned` is the one that the site mostly uses."""
    same = [c for c in ranked if c.value == decision.price and c.wording and c.amount.mark]
    shown = (
        decision.shown if decision.shown and decision.shown.amount.mark else next(iter(same), None)
    )
    mark = shown.amount.mark if shown else None
    possible = marks().meanings.get(mark or "", ())
    path = document.path(shown.amount.element) if shown else None
    if len(possible) == 1:
        return possible[0], Evidence("mark", path, WRITTEN)
    for code, method, confidence in _clues(document, shown, same, stated, learned):
        # Without any mark, the en-US that themes declare by default says nothing.
        if code and (code in possible or not (possible or (method, code) == ("locale", "USD"))):
            return code, Evidence(method, path, confidence)
    usual = marks().usual.get(mark or "")
    return (usual, Evidence("mark", path, STATED)) if usual else None


def _clues(
    document: Document,
    shown: PriceCandidate | None,
    same: list[PriceCandidate],
    stated: list[str],
    learned: str | None,
) -> Iterator[Clue]:
    for other in same:
        if len(meanings := marks().meanings[other.amount.mark or ""]) == 1:
            yield meanings[0], "mark", WRITTEN
    if shown:
        for text in document.texts[max(shown.place - NOTE_REACH, 0) : shown.place + NOTE_REACH]:
            if not text.hidden and text.block.tag != "option":
                is_beside = 0 < text.index - shown.amount.texts[-1].index <= 1
                yield _noted(text.value, is_beside), "note", STATED
    for code in stated:
        yield code, "markup", STATED
    if shown:
        yield from ((code, "note", STATED) for code in _page_notes(document))
    in_scripts = set(_IN_SCRIPT.findall(document.source))
    yield (in_scripts.pop() if len(in_scripts) == 1 else None), "script", STATED
    yield learned, "site", INFERRED
    for country in _countries(document):
        yield marks().by_country.get(country), "locale", INFERRED


@lru_cache(maxsize=4096)
def _noted(text: str, is_beside: bool = False) -> str | None:
    """The one currency that a note such as "All prices are in AUD" names."""
    if len(text) > MAX_NOTE_LENGTH:
        return None
    folded = fold(text)
    if not lexicons.pattern("price.currency_note").search(folded) and not (
        is_beside and len(text) < 30
    ):
        return None
    named = {
        c
        for c in lexicons.table("currency_names")
        if lexicons.pattern(f"currency_names.{c}").search(folded)
    }
    named |= {code for code in _CODE.findall(text) if code in marks().meanings}
    return named.pop() if len(named) == 1 else None


def _page_notes(document: Document) -> Iterator[str | None]:
    for option in document.root.iterfind(".//option[@selected]"):
        yield next(
            (
                c
                for c in _CODE.findall(f"{option.text} {option.get('value')}")
                if c in marks().meanings
            ),
            None,
        )
    for text in document.texts:
        if len(text.value) <= MAX_NOTE_LENGTH and not text.hidden:
            yield _noted_anywhere(text.value)


@lru_cache(maxsize=8192)
def _noted_anywhere(text: str) -> str | None:
    return _noted(text) if _CODE.search(text) or "ollar" in text or "eso" in text else None


def _countries(document: Document) -> list[str]:
    """A country's domain comes before the declared locale, which themes leave at en-US."""
    in_path = _PATH_LOCALE.match(urlsplit(document.url).path.lower())
    labels = document.site.partition(":")[0].split(".")
    # .co is Colombia's, but sold the world over.
    domain = "" if labels[-1] == "co" and labels[-2:-1] != ["com"] else labels[-1]
    language, *regions = (document.locale or "").split("-")
    countries = [in_path[1] or in_path[2]] if in_path else []
    return [*countries, domain, *regions[-1:], _HOMES.get(language, "")]
