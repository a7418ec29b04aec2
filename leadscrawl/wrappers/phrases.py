"""What a text says by itself: whether it reads like a label, and what kind of value it is."""

import re
from functools import cache, lru_cache

from leadscrawl import lexicons
from leadscrawl.html.document import Document, Text
from leadscrawl.text import fold, words

MAX_LABEL_CHARACTERS = 100
MAX_LABEL_WORDS = 14
MAX_LOOSE_WORDS = 7  # for a label that has no colon and no table row to show for itself
MAX_SHARED_WORDS = 5  # more words before a colon in running text are a clause
COLONS = (":", "：")
LABEL_TAGS = frozenset({"dt", "th", "label", "legend", "caption"})

_SHARED_NODE = re.compile(r"([^:：]{1,45}?)\s?(?::(?!//)(?:(?<!\d:)|(?!\d))|：)\s*(\S.*)")
_LETTER = re.compile(r"[^\W\d_]")
_WORDY = re.compile(r"[^\W_]")
_REMARK = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]")
_SIGN = (
    r"(?:[A-Z]{0,3} ?[$¢£¥\u20a0-\u20bf￥円元원฿]"
    r"|[A-Z]{3}|zł|Kč|kr\.?|Ft|lei|руб\.?|лв\.?|TL|Rs\.?|Rp)"
)
_AMOUNT = r"\d[\d.,'’ ]{0,14}[-–]?"
_SHAPES = re.compile(
    rf"(?P<money>{_SIGN} ?{_AMOUNT}(?: ?[A-Z]{{3}})?|{_AMOUNT} ?{_SIGN} ?(?:\d\d|\*)?)"
    r"|(?P<phone>(?:\+?\d{1,3}[ .-])?\(?\d{3}\)?[ ./-]{1,2}\d{3}[ .-]\d{4}|\+\d[\d ()./-]{7,18})"
    r"|(?P<date>\d{1,4}[./-]\d\d?[./-]\d{2,4}"
    r"|(?:\d\d?\.? )?[^\W\d]{3,10}\.? (?:\d\d?, )?(?:19|20)\d\d)"
    r"|(?P<number>[\d.,]+ ?%?)"
    r"|(?P<link>(?:https?://|www\.)\S+)"
    r"|(?P<email>[^\s@]+@[^\s@]+)"
    r"|(?P<town>[^\d]{2,40} \d{5}(?:-\d{4})?)"
)
_SEPARATORS = " :：|·•»›"
_AROUND_LINKS = " .…»›>()[]+"


@lru_cache(maxsize=8192)
def label_key(label: str) -> str:
    """The same for "Author:", "AUTHORS" and "Author(s)". Empty if it cannot be a label."""
    if len(label) > MAX_LABEL_CHARACTERS or not _LETTER.search(label):
        return ""
    key = label_slug(label)
    return key.removesuffix("s") if len(key) > 4 and not key.endswith("ss") else key


def label_slug(label: str) -> str:
    """The label's folded words, joined by hyphens."""
    return "-".join(words(label.replace("(s)", "").replace("%", " pct").replace("#", " no")))


def split_label(value: str) -> tuple[str | None, str]:
    """The label and the value of a text such as "Weight: 2 kg"."""
    if (":" in value or "：" in value) and (parts := _SHARED_NODE.match(value)):
        label = tidy_label(parts[1])
        if could_be_label(label) and label.count(" ") < MAX_SHARED_WORDS and is_wordy(parts[2]):
            return label, parts[2]
    return None, value


def could_be_label(value: str) -> bool:
    """Whether the text is short and has letters, and is no sentence, price or address."""
    return len(value) <= MAX_LABEL_CHARACTERS and _could_be_label(value)


@lru_cache(maxsize=8192)
def _could_be_label(value: str) -> bool:
    if not label_key(value) or value.count(" ") >= MAX_LABEL_WORDS:
        return False
    is_sentence = value.endswith(("!", "…", "...")) or (value[-1] == "." and value.count(" ") > 2)
    return not is_sentence and shape_of(value) not in ("money", "link", "email")


def has_colon(texts: list[Text], index: int) -> bool:
    """Whether a colon ends the text at `index`, or opens the next one."""
    return texts[index].value.endswith(COLONS) or (
        index + 1 < len(texts) and texts[index + 1].value.startswith(COLONS)
    )


def is_plain_label(texts: list[Text], index: int) -> bool:
    """Whether one page is enough to see that the text is a label, or starts with one."""
    text = texts[index]
    if has_colon(texts, index):
        return could_be_label(text.value)
    if text.parent.tag in LABEL_TAGS or text.block.tag in LABEL_TAGS:
        return could_be_label(text.value) and not text.navigation
    return text.link is None and text.block.tag != "h1" and split_label(text.value)[0] is not None


def is_label_alone(texts: list[Text], index: int) -> bool:
    """Whether the text at `index` is a label with a colon, and holds no value."""
    return has_colon(texts, index) and could_be_label(texts[index].value)


def names_the_subject(document: Document, text: Text) -> bool:
    """Whether it is a heading that the page's title repeats, other than the site's own name."""
    if text.block.tag not in ("h1", "h2", "h3") or text.value not in document.title:
        return False
    own = words(text.value)
    return len(own) > 1 and not any(len(word) > 2 and word in document.site for word in own)


def is_wordy(value: str) -> bool:
    """Whether the text has a letter or a digit."""
    return _WORDY.search(value) is not None


def shape_of(value: str) -> str | None:
    """One of money, phone, date, number, link, email and town (with its postcode)."""
    return _shape_of(value) if len(value) <= MAX_LABEL_CHARACTERS else None


@lru_cache(maxsize=8192)
def _shape_of(value: str) -> str | None:
    found = _SHAPES.fullmatch(value)
    return found and found.lastgroup


def rough_shape_of(value: str) -> str | None:
    """Also "figure" for whatever else starts with a digit, such as a street or a measure."""
    return shape_of(value) or ("figure" if value[:1].isdigit() else None)


def credits_author(label: str) -> bool:
    """Whether it is "by", or a whole byline such as "Posted by Ann Lee"."""
    return common_name(label) == "author" or bool(lexicons.pattern("article.by").match(fold(label)))


def is_a_sentence(value: str) -> bool:
    """Whether it is long and mostly in lower case, as no list of names is."""
    said = value.split()
    return len(value) > MAX_LABEL_CHARACTERS / 2 and 2 * sum(w[0].isupper() for w in said) < len(
        said
    )


def leads_to_more(text: Text) -> bool:
    """Whether it is a link such as "See more", which ends a list and is no member of it."""
    return text.link is not None and text.value.lower().strip(_AROUND_LINKS) in _more_links()


@cache
def _more_links() -> frozenset[str]:
    return frozenset(lexicons.phrases("field_links.more"))


def tidy_label(label: str) -> str:
    """The label without the colon and other marks around it."""
    return label.strip(_SEPARATORS + "*-–,;")


def tidy_value(value: str) -> str:
    """The value without the separators around it."""
    return value.strip(_SEPARATORS).removeprefix(", ").removeprefix("- ")


@lru_cache(maxsize=4096)
def common_name(label: str) -> str | None:
    """The name that sites share: gtin for "EAN", weight for "Gewicht (kg)"."""
    names = _common_names()
    return names.get(spelling(label)) or names.get(spelling(_REMARK.sub("", label)))


def spelling(label: str) -> str:
    return label_slug(label).replace("-", "")


@cache
def _common_names() -> dict[str, str]:
    listed = lexicons.table("labels")
    return {spelling(label): name for name, labels in listed.items() for label in labels}
