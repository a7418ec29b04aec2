"""Verdicts in bulk: a spreadsheet of suggestions that the user fills in and hands back."""

from collections.abc import Sequence

from leadscrawl.errors import InputError
from leadscrawl.matching.cells import is_blank
from leadscrawl.matching.suggestions import Suggestion
from leadscrawl.matching.tables import Line, read_tables
from leadscrawl.matching.verdicts import verdict_on
from leadscrawl.records.base import ColumnType
from leadscrawl.records.matches import MatchVerdict
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Row
from leadscrawl.text import squash

COLUMNS: dict[str, ColumnType] = {
    "same": "keyword",  # for the user to fill in
    "key": "keyword",
    "name": "keyword",
    "price": "money",
    "currency": "keyword",
    "other_name": "keyword",
    "other_variant": "keyword",
    "other_price": "money",
    "other_currency": "keyword",
    "probability": "float",
    "reason": "keyword",
    "url": "keyword",
    "other_url": "keyword",
    "pair": "keyword",
}
HEADINGS = {name: name.replace("_", " ").capitalize() for name in COLUMNS} | {
    "same": "Same? (yes or no)",
    "key": "Your SKU",
    "url": "URL",
    "other_url": "Other URL",
}
_ROLES = {
    squash(heading): role
    for role, others in {
        "same": ("verdict", "match", "same product"),
        "key": ("sku", "my sku", "our sku", "gtin", "ean"),
        "url": ("link",),
        "other_url": ("other link", "listing"),
        "other_variant": ("variant",),
        "pair": (),
    }.items()
    for heading in (*others, role, HEADINGS[role])
}
# No "x": it is a tick to some, and a cross to others.
_YES = "yes y true 1 same confirm confirmed ok ja j wahr oui vrai si sim tak ano ✓ ✔"
_NO = "no n false 0 different reject rejected nein falsch non faux nao nee nej nie ne ✗ ✘"
_ANSWERS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def sheet_row(suggestion: Suggestion) -> Row:
    """With the `COLUMNS`."""
    one, other = suggestion.one, suggestion.other
    row: Row = {name: getattr(one, name) for name in ("key", "price", "currency", "url")}
    for name in ("name", "variant", "price", "currency", "url"):
        row[f"other_{name}"] = getattr(other, name)
    row |= {"same": None, "name": " ".join(filter(None, (one.name, one.variant)))}
    row |= {"probability": round(suggestion.score, 2), "reason": suggestion.reason}
    return {name: (row | {"pair": suggestion.id})[name] for name in COLUMNS}


def read_verdicts(store: Store, name: str, data: bytes) -> list[MatchVerdict]:
    """One for each answered row, none yet stored. Any row that is unclear raises InputError.

    A row names its pair by two of the user's SKU, a URL and another URL, or else by its id.
    """
    found: dict[str, MatchVerdict] = {}
    for table in read_tables(name, data, _known)[0]:
        if not _known(table.headings):
            raise InputError(
                f"{name} has no header row with 'same', and with 'sku' and 'url' or 'pair'. "
                "'leadscrawl matches list -o FILE' writes such a file."
            )
        headings = {_ROLES.get(squash(heading)): heading for heading in reversed(table.headings)}
        for line in table.lines:
            try:
                verdict = _verdict(store, line, headings)
                if verdict and found.setdefault(verdict.id, verdict).same != verdict.same:
                    raise InputError("an earlier row says the opposite of this pair. Keep one.")
            except InputError as error:
                raise InputError(f"{name}, {line.place}: {error} Nothing was stored.") from None
    return list(found.values())


def _known(row: Sequence[str]) -> int:
    roles = {_ROLES.get(squash(text)) for text in row} - {None}
    return len(roles) if "same" in roles and len(roles) > 1 else 0


def _verdict(store: Store, line: Line, headings: dict[str | None, str]) -> MatchVerdict | None:
    def text(role: str) -> str:
        return line.text(headings.get(role)).removeprefix("'")

    if is_blank(answer := text("same")) or answer == "?":
        return None
    if (same := _ANSWERS.get(squash(answer) or answer[0])) is None:
        raise InputError(f"'{answer[:40]}' is neither yes nor no. Write one, or leave it empty.")
    ends = [*filter(None, map(text, ("key", "url", "other_url")))]
    # A suggestion's own list of several variants is worked out again, and is no one label.
    variant = text("other_variant") if text("key") and not text("pair") else None
    try:
        if len(ends) < 2:
            raise InputError("the row must name two products, each by your SKU or by its URL.")
        return verdict_on(store, ends[0], ends[-1], same=same, variant=variant or None)
    except InputError:
        if not text("pair") or (len(ends) > 1 and not text("key")):
            raise
    # Spreadsheets drop a SKU's leading zeros, and turn some into dates.
    verdict = verdict_on(store, text("pair"), same=same)
    if ends[1:] and ends[-1] != verdict.other_url:
        return verdict_on(store, verdict.one, ends[-1], same=same)
    return verdict
