"""Names in a byline, such as "Posted on 4 May by Ann Lee and Bo Ek in News"."""

import re
from functools import cache, lru_cache

from leadscrawl import lexicons
from leadscrawl.articles.dates import is_month
from leadscrawl.articles.wording import is_only, says
from leadscrawl.html.document import Text
from leadscrawl.text import UNSPACED

MAX_NAME_WORDS = 6
MAX_NAME_LENGTH = 60
MAX_NAMES = 8
MAX_BARE_WORDS = 3  # of a name that nothing marks as one
_PREPOSITION = 4  # letters
_MAX_LENGTH = 300
_MAX_TEXTS = 40
_EDGE = "\x1f"  # stands where a text node ends
_MARKS = " \x1f:：,;|/／·•–—-=＝~"
_BREAK = re.compile(
    r"[|·•–—»«›(（\[【@©/]|\s-+\s|\s\d|\d{4}[-/.年]|[:：]|(?<=[^\W\d_]{3})\.(?:\s|\x1f|$)"
)
_NOT_NAME = re.compile(r"https?:|www\.|^[\W\d]*$|^@|[{}<>]|\S@\S|^\d+ \w|\d{1,2}[:/]\d\d")
_DATE_OR_TIME = re.compile(r"\d{4}|\d:\d\d")
_PART = re.compile(r"(?:^|([·•|—–]))\s*([^·•|—–]+)")
_UNSPACED_NAMES = re.compile(f"[{UNSPACED}]")


def names_after_by(texts: list[Text]) -> str | None:
    """The names that follow a word such as "by"."""
    return _after_by(_joined(texts), len(texts) == 1 and texts[0].link is not None)


@lru_cache(maxsize=1024)  # the same people write and comment on page after page
def _after_by(line: str, is_one_link: bool) -> str | None:
    """A line that is one link may be a name such as "De Niro"."""
    for match in _marker().finditer(line):
        before, after = line[: match.start()].rstrip(" "), line[match.end() :]
        if not (match["weak"] and is_one_link) and _credits_author(before, match, after):
            rest = after.lstrip(_MARKS)
            if names := _names(rest, _small_words(before, match, after[: len(after) - len(rest)])):
                return names
    return None


def _small_words(before: str, marker: re.Match[str], gap: str) -> int:
    """How many words without capitals may be a name: "by marta", but not "Author information"."""
    if _EDGE in gap:
        return MAX_NAME_WORDS
    if marker["weak"] or (
        len(marker[0]) > _PREPOSITION and " " not in marker[0] and ":" not in gap
    ):
        return 0
    return 2 if says(before + marker[0], "published") else 1


def names_in(texts: list[Text]) -> str | None:
    """The names in an element that is known to hold the author."""
    opening = _joined(texts).lstrip(_MARKS)
    if names := names_after_by(texts):
        return names
    if not _opens_with_day(opening) and (names := _names(opening, MAX_NAME_WORDS)):
        return names
    return name_beside_date(texts)


def name_beside_date(texts: list[Text]) -> str | None:
    """A name without a label, as in "4 May 2020 · 3 min · Ann Lee". A link there is a category."""
    line = " ".join(
        "\0" if text.link is not None else text.value[:_MAX_LENGTH] for text in texts[:_MAX_TEXTS]
    )
    if not _DATE_OR_TIME.search(line):
        return None
    for mark, part in _PART.findall(line):
        name = None if "\0" in part or _opens_with_day(part) else _names(part, 1)
        # Drupal and early WordPress put a login name, which is one word, after a long dash.
        if name and (" " in name or mark == "—" or name.islower()) and not says(name, "comments"):
            is_whole = part.strip() == name or part[len(name) :].lstrip()[:1] in ("@", "(")
            if is_whole and len(name.split()) <= MAX_BARE_WORDS:
                return name
    return None


def _opens_with_day(text: str) -> bool:
    first, second, *_ = [*text.replace(_EDGE, " ").replace(",", " ").split(maxsplit=2), "", ""]
    if not (second[:1].isdigit() or is_month(second.rstrip("."))):
        return False
    return is_only(first, "weekdays") or is_month(first.rstrip("."))


@lru_cache(maxsize=1024)
def clean_name(name: str) -> str | None:
    """A name from markup, without its "By"; None for an address or a placeholder."""
    name = " ".join(name.split())
    match = _marker().match(name)
    if match and not match["weak"] and name[match.end() : match.end() + 1] in _MARKS:
        name = name[match.end() :]
    name = name.strip(_MARKS)
    is_name = name and len(name) <= MAX_NAMES * MAX_NAME_LENGTH and not _NOT_NAME.search(name)
    return name if is_name and not is_only(name, "no_name") else None


def _joined(texts: list[Text]) -> str:
    return "".join(
        [f"{_EDGE}{' ' if t.gap else ''}{t.value[:_MAX_LENGTH]}" for t in texts[:_MAX_TEXTS]]
    )


def _credits_author(before: str, marker: re.Match[str], after: str) -> bool:
    """A "by" opens the line or follows a date or "posted"; in "a photo by" it does not."""
    last_words = " ".join(before.replace(_EDGE, " ").split()[-2:])
    if says(last_words, "credit") or says(last_words, "updated"):
        return False
    if _UNSPACED_NAMES.match(marker[0]) and after[:1] not in _MARKS:
        return False
    if is_only(before, "comments"):
        return True
    if not before.strip(_MARKS) or before.rstrip(_EDGE + " ")[-1] in "|·•–—-(（【":
        return True
    if marker["weak"]:
        return before[-1] == _EDGE or before[-1].isdigit() or says(last_words, "published")
    follows_date = any(map(str.isdigit, last_words))
    return before[-1] in _MARKS or follows_date or " " in marker[0] or says(before, "published")


@lru_cache(maxsize=1024)
def _names(text: str, small_words: int) -> str | None:
    """Names up to the first thing that is none. Only the first may lack capitals."""
    names: list[str] = []
    for piece in _separator().split(text, MAX_NAMES)[:MAX_NAMES]:
        piece = piece.strip(" " + _EDGE)
        if not piece:
            continue
        name = _leading_name(piece)
        count = len(name.split())
        has_capital = not name[:1].islower() and not name.rpartition(" ")[2][:1].islower()
        is_plausible = has_capital or (not names and count <= small_words)
        if not is_plausible or count > MAX_NAME_WORDS or len(name) > MAX_NAME_LENGTH:
            break
        if not clean_name(name) or _is_label(name) or (names and _is_no_coauthor(name)):
            break
        names.append(name)
        if name != piece:
            break
    return ", ".join(dict.fromkeys(names)) or None


def _is_no_coauthor(name: str) -> bool:
    return is_month(name) or is_only(name, "weekdays") or says(name, "jobs")


def _is_label(name: str) -> bool:
    """Such as "About the author" or "Kommentar von"."""
    return any(
        m.end() == len(name) or (len(m[0]) > _PREPOSITION and not m["weak"])
        for m in _marker().finditer(name)
    )


def _leading_name(piece: str) -> str:
    node = piece.partition(_EDGE)[0]
    cut = _BREAK.search(node)
    found = (node[: cut.start()] if cut else node).split()
    if cut and cut[0][-1].isdigit() and found and is_month(found[-1].rstrip(".")):
        found.pop()
    for place, word in enumerate(found):
        is_label = word.lower() in _stops() and (not word[0].isupper() or len(word) > _PREPOSITION)
        if is_label and (
            place or len(found) == 1 or not word.islower() or len(word) < _PREPOSITION
        ):
            return " ".join(found[:place])
    return " ".join(found).strip(_MARKS)


@cache
def _stops() -> frozenset[str]:
    keys = ("after_name", "published", "updated")
    return frozenset(phrase for key in keys for phrase in lexicons.phrases(f"article.{key}"))


def _choices(key: str) -> str:
    listed = sorted(lexicons.phrases(f"article.{key}"), key=lambda phrase: -len(phrase))
    return "|".join(map(re.escape, listed))


@cache
def _marker() -> re.Pattern[str]:
    """Matches the text as it is written, since the names are cut out of it."""
    either = f"(?:{_choices('by')})|(?P<weak>{_choices('by_weak')})"
    return re.compile(rf"(?<![^\W_{UNSPACED}])(?:{either})(?![^\W{UNSPACED}]|['’-])", re.IGNORECASE)


@cache
def _separator() -> re.Pattern[str]:
    return re.compile(rf"[,;、，]|(?<=[ {_EDGE}])(?:{_choices('and')})(?=[ {_EDGE}])")
