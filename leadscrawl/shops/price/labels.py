"""The role that the words around an amount give it. All text here is folded."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from leadscrawl import lexicons
from leadscrawl.shops.price.wording import Wording

Role = Literal[
    "current", "regular", "former", "list", "instalment", "unit", "member", "coupon", "cash",
    "bulk", "net", "tax", "shipping", "total", "threshold", "add_on", "used", "saving",
    "converted", "highest", "bid", "part", "other_product",
]  # fmt: skip

MAX_LABEL_WORDS = 5  # of a label on the line before; more make a sentence of their own
MAX_NOTE_LENGTH = 45  # how far after an amount its words are read

# Labels that stand before an amount, the most telling first.
_LEADING: tuple[Role, ...] = (
    "instalment", "coupon", "member", "former", "list", "used", "saving", "shipping", "add_on",
    "bid", "cash", "net", "unit", "converted", "total", "tax",
)  # fmt: skip
_CONDITIONS: tuple[Role, ...] = ("coupon", "member", "cash", "used", "bid")
# With one of these roles an amount is the price after all, if the page shows no better one.
_RELATIVE = frozenset({"net", "unit", "used", "cash", "converted", "total", "bulk", "bid"})
_SIGNS: dict[str, Role] = {"-": "saving", "−": "saving", "≈": "converted"}

_TIMES_BEFORE = re.compile(r"(?<![\d.,])(?:[2-9]|[1-9]\d) ?[x×](?: ?[^\W\d]+\.?){0,3} ?:?$")
_TIMES_AFTER = re.compile(r"[x×] ?\d{1,2}(?![\d.,])")
_CLAUSE_END = re.compile(r"\d ?%(?! ?[():])|!|\d[.,]\d\d(?: |$)")
_PERCENT = re.compile(r"\d ?%|% ?\d")
_LETTER = re.compile(r"[^\W\d]")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")  # two characters, where no space parts words
_SEVERAL = r"(?<![\d.,-])(?:[2-9]|[1-9]\d{1,3})"
_COUNT = re.compile(rf"{_SEVERAL}(?![\d.,]* ?%|[.,]?\d)")


@dataclass(frozen=True, slots=True)
class RoleLabel:
    """The words that give an amount a role."""

    role: Role
    words: str
    is_firm: bool  # False if the role needs a neighbouring price to bear it out


def says(key: str, text: str) -> str | None:
    """The phrase of one of the `price` lists that the text has."""
    found = lexicons.pattern(f"price.{key}").search(text) if text else None
    return found[0] if found else None


def leading_words(wording: Wording) -> str:
    """The words before the amount on its line, or else a short label above it."""
    above = wording.above
    if _LETTER.search(wording.before) or not above:
        return wording.before
    is_short = len(above.split()) <= MAX_LABEL_WORDS and not _PERCENT.search(above)
    return above if is_short or above.endswith(":") else ""


def includes_tax(wording: Wording) -> bool:
    """Whether the words say that the amount includes tax."""
    return bool(says("gross", f"{leading_words(wording)} | {wording.after or wording.below}"))


def is_per_piece(wording: Wording) -> bool:
    """Whether "each" or the like follows the amount."""
    words = _trailing_words(wording) or wording.below
    return pattern("piece").match(words) is not None


def unknown_words(wording: Wording) -> int:
    """How many words on the amount's line do not just call it the price."""
    text = f"{wording.before} {wording.after}"
    for key in ("current", "word", "gross", "regular", "included", "free", "shipping"):
        if not _LETTER.search(text):
            break
        text = lexicons.pattern(f"price.{key}").sub("", text)
    return count_words(text)


def count_words(text: str) -> int:
    """How many words the text has, also in scripts without spaces."""
    return len(_WORD.findall(text))


def label_of(wording: Wording) -> RoleLabel | None:
    """The role that the words suggest, or None if they leave the amount the price."""
    lead = leading_words(wording)
    label = _terms(f"{lead} | {wording.after or wording.below}") or _rate(wording) or _note(wording)
    if label is None or label.role == "regular":
        label = _leading(wording, lead) or _sign(wording) or label
    if label and label.role == "shipping" and says("free", f"{lead} {wording.after}"):
        return RoleLabel("threshold", label.words, label.is_firm)
    if label is None and (regular := says("regular", _since_current(lead))):
        return RoleLabel("regular", regular, False)
    return label


def _terms(words: str) -> RoleLabel | None:
    """An old product in exchange, or several pieces at once, wherever the words stand."""
    if said := says("trade_in", words):
        is_denied = says("without", words.replace(said, " ")) or says("saving", words)
        return None if is_denied else RoleLabel("coupon", said, False)
    said = says("when_buying", words)
    return RoleLabel("bulk", said, False) if said and _COUNT.search(words) else None


def _starts(key: str, text: str) -> str | None:
    found = lexicons.pattern(f"price.{key}").match(text)
    return found[0] if found else None


def _trailing_words(wording: Wording) -> str:
    return wording.after.lstrip(" *()[],")


def _rate(wording: Wording) -> RoleLabel | None:
    """Words that bind to the amount itself: "/kg", "a month", "off"."""
    after = _trailing_words(wording)
    text = after or wording.below.lstrip("(")
    if rate := pattern("rate").match(text):
        return (
            RoleLabel("instalment", rate[0], True)
            if rate["period"]
            else RoleLabel("unit", rate[0], False)
        )
    if times := _TIMES_AFTER.match(after):
        return RoleLabel("instalment", times[0], False)
    if said := _starts("instalment_after", text):
        return RoleLabel("instalment", said, bool(after))
    # In "$80 discount 20%" the word belongs to what follows.
    if (said := _starts("saving_after", after)) and not re.search(r"\d", after[: len(said) + 4]):
        return RoleLabel("saving", said, wording.is_after_inline)
    if said := _starts("threshold", after):
        return RoleLabel("threshold", said, True)
    return None


def _note(wording: Wording) -> RoleLabel | None:
    """Words after an amount, which may also just advertise a club or the delivery."""
    after = _trailing_words(wording)[:MAX_NOTE_LENGTH]
    is_added = wording.before.endswith("+") or says("included", wording.before[-8:])
    shipping = says("shipping", after) if is_added else _starts("shipping", after)
    if shipping and not says("included", after) and not says("free", after):
        return RoleLabel("shipping", shipping, bool(is_added))
    if not wording.is_trail_shared and lexicons.pattern("price.deposit").fullmatch(
        after.strip(".)")
    ):
        return RoleLabel("tax", after, bool(is_added))
    text = after or wording.below[:MAX_NOTE_LENGTH]
    if (net := says("net", text)) and not says(
        "gross", f"{wording.before} {text.partition(net)[0]}"
    ):
        return RoleLabel("net", net, False)
    return _condition(wording, re.split(r"[.!|(]", after, maxsplit=1)[0])


def _condition(wording: Wording, clause: str) -> RoleLabel | None:
    # "Members save 10%" is a badge, whereas "5% off with Pix" explains the amount.
    for role in _CONDITIONS:
        said = None if role != "cash" and _PERCENT.search(clause) else says(role, clause)
        if said and not says("public", clause):
            return RoleLabel(role, said, bool(says(role, wording.before)) and role not in _RELATIVE)
    if wording.is_after_inline and " " in clause and not _PERCENT.search(clause):
        if said := says("voucher", clause):
            return RoleLabel("coupon", said, False)
        if (
            (said := says("instalment", clause))
            and not wording.is_trail_shared
            and not _starts("or", clause)
        ):
            return RoleLabel("instalment", said, False)
    if found := pattern("bulk").search(clause.strip(" )")):
        return RoleLabel("bulk", found[0], False)
    for key in ("regular", "former", "list"):
        said = _starts(key, clause)
        if said and not wording.is_trail_shared and len(clause.split()) <= len(said.split()) + 1:
            return RoleLabel("regular", said, False)
    return None


def _leading(wording: Wording, lead: str) -> RoleLabel | None:
    if found := _TIMES_BEFORE.search(lead):
        return RoleLabel("instalment", found[0], True)
    if found := pattern("measure").search(lead):
        return RoleLabel("unit", found[0], False)
    # Both "Save 20%" and "was 4.50" are complete without the amount that follows them.
    clause = lead if says("net", lead) else _CLAUSE_END.split(lead)[-1]
    # A heading or a badge in another element may have nothing to do with the amount.
    is_bound = wording.is_before_inline or clause.endswith(":")
    for role in _LEADING:
        if (said := says(role, clause)) and not _is_overruled(role, clause, wording):
            is_brief = len(clause.split()) <= len(said.split()) + 1
            is_telling = is_bound or (is_brief and role in ("former", "list", "member", "coupon"))
            return RoleLabel(role, said, is_telling and role not in _RELATIVE)
    if (said := says("voucher", clause)) and not says("with_discount", clause):
        return RoleLabel("coupon", said, is_bound)
    if not _LETTER.search(clause) and (said := says("member", lead)):
        return RoleLabel("member", said, False)  # "Subscribe and save 15% $17"
    if said := says("cart", clause):
        return RoleLabel("other_product", said, is_bound)
    found = pattern("bulk").search(clause)
    return RoleLabel("bulk", found[0], False) if found else None


def _sign(wording: Wording) -> RoleLabel | None:
    if wording.before.endswith("+"):
        return RoleLabel("add_on", "+", wording.is_before_inline)
    sign = wording.before.rpartition("(")[2]
    return RoleLabel(_SIGNS[sign], sign, False) if sign in _SIGNS else None


def _since_current(lead: str) -> str:
    """In "Regular price, sale price", the first label is that of an amount which is left out."""
    return lexicons.pattern("price.current").split(lead)[-1]


def _is_overruled(role: Role, lead: str, wording: Wording) -> bool:
    if role in ("former", "list", "saving") and not says(role, _since_current(lead)):
        return True
    if role == "member":
        return bool(says("public", lead) or says("without", lead))
    if role in ("saving", "coupon"):
        return bool(says("with_discount", lead))
    if role == "tax":
        return any(says(key, lead) for key in ("gross", "word", "included", "net"))
    if role == "shipping":
        is_aside = says("included", lead) or says("free", lead)
        return bool(is_aside and (not wording.is_before_inline or _starts("word", lead)))
    return False


@cache
def pattern(name: Literal["rate", "measure", "piece", "bulk"]) -> re.Pattern[str]:
    """Finds a kind of label that is made of several lexicon lists."""

    def either(key: str) -> str:
        return f"(?:{lexicons.pattern(f'price.{key}').pattern})"

    per, measure = either("per"), either("measure")
    if name == "rate":
        return re.compile(
            rf"(?:/|{per}) ?(?:(?P<period>{either('period')})|(?:\d[\d.,]* ?)?{measure}"
            r"|1 [^\W\d]+)"
        )
    if name == "piece":
        return re.compile(rf"(?:/|{per})? ?{either('each')}")
    if name == "measure":
        return re.compile(rf"(?:\d ?{measure} ?=|(?:/|{per}) ?(?:\d+ ?)?{measure} ?[:=]?)$")
    return re.compile(
        rf"(?:^{_SEVERAL} ?(?:\+|[-–] ?\d+)|{either('from_quantity')} {_SEVERAL}"
        rf"|(?<![-–] ){_SEVERAL}(?= ?{either('pieces')}))(?: ?{either('pieces')}\.?){{0,2}} ?:?$"
    )
