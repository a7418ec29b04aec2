"""Choose the encoding of a page that is not UTF-8.

Servers add `ISO-8859-1` to whatever they send, so a declaration is only a head start. A page often
has too few accents for a general detector to tell the single-byte encodings apart, so each is
judged by how likely its reading is in the languages that use it.
"""

import re
from itertools import islice

from leadscrawl.html.ngrams import ngrams

# In order of use on the web, which settles ties.
SINGLE_BYTE = {
    "cp1252": ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "ca", "et"),
    "cp1251": ("ru", "uk", "bg", "mk"),
    "cp1250": ("pl", "cs", "sk", "hu", "ro", "hr", "sl"),
    "iso8859-2": ("pl", "cs", "sk", "hu", "ro", "hr", "sl"),
    "iso8859-15": ("en", "de", "fr", "es", "it", "pt", "nl", "fi", "et"),
    "cp1254": ("tr",),
    "cp1256": ("ar", "fa"),
    "cp874": ("th",),
    "cp1253": ("el",),
    "iso8859-7": ("el",),
    "cp1255": ("he",),
    "cp1257": ("lt", "lv", "et"),
    "koi8-r": ("ru",),
    "koi8-u": ("uk",),
    "cp866": ("ru",),
}
MULTI_BYTE = ("cp932", "gb18030", "euc_jp", "cp949", "big5hkscs")

SAMPLE_BYTES = 2**19
SAMPLE_WORDS = 60
PLAIN_WORDS = 25  # without accents: they tell the language where accents are few
# Natural logarithms of likelihoods.
DECLARED_HEAD_START = 12.0
USUAL_SIGN = -4.0
ODD_SIGN = -14.0
CASE_CHANGE = -8.0  # a capital inside a word
READS_WELL = -4.2  # for each byte; real text gets about -3, another encoding's under -5
MAX_DAMAGE = 0.02  # the share of characters that a right multi-byte encoding may fail on
EVERYDAY_SHARE = 0.4  # of characters, in the language's oldest and smallest set

_ASCII = re.compile(r"[\0-\x7f]+")
_HALF_WIDTH = re.compile("[\uff61-\uff9f]")
_CODE = re.compile(rb"<(script|style)\b[^<]*(?:<(?!/?(?:script|style))[^<]*)*+", re.IGNORECASE)
_TAG = re.compile(rb"<[^<>]*>|&\w{1,8};")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,30}")
# Where Latin-9 has "€", Latin-1 has "¤", which nobody writes beside a number.
_EURO_OF_LATIN_9 = re.compile(
    rb"(?<![\x80-\xff])(?:[\d-][ \xa0]{0,3}\xa4(?![\x80-\xff])|\xa4[ \xa0]{0,3}\d)"
)
_WINDOWS_ONLY = re.compile(rb"[\x80-\x9f]")
_LETTERS = re.compile(r"(?:[^\W\d_ªºµ²³¹¼½¾]|[\u0e31-\u0e4e])+")
_USUAL_SIGNS = frozenset("\xa0\xad€£¥©®™°«»–—‘’‚“”„…•·×§¿¡ªº²½№،؛؟")


def legacy_encoding(body: bytes, declared: list[str]) -> str:
    text = _TAG.sub(b" ", _CODE.sub(b" ", body[:SAMPLE_BYTES]))
    if text.isascii():
        text = body[:SAMPLE_BYTES]
    for name in declared:
        if _is_multi_byte(name) and _decodes(text, name):
            return name
    found = dict.fromkeys(_WORD.findall(text))
    words = list(islice((word for word in found if not word.isascii()), SAMPLE_WORDS))
    words += islice(
        (w for w in found if w.isascii() and w.islower()), PLAIN_WORDS - len(words) // 3
    )
    scores = {
        name: _likelihood(words, name) + DECLARED_HEAD_START * (name in declared)
        for name in dict.fromkeys([*declared, *SINGLE_BYTE])
        if not _is_multi_byte(name)
    }
    best = max(scores, key=scores.__getitem__)
    if best == "cp1252" and _EURO_OF_LATIN_9.search(text) and not _WINDOWS_ONLY.search(text):
        return "iso8859-15"
    foreign = [word for word in words if not word.isascii()]
    if _likelihood(foreign, best) >= READS_WELL * sum(len(word) + 1 for word in foreign):
        return best
    return _multi_byte(text) or best


def _is_multi_byte(name: str) -> bool:
    return name.startswith(("cp932", "cp949", "cp950", "gb", "big5", "euc", "shift"))


def _decodes(text: bytes, name: str) -> bool:
    """These encodings accept most pairs of bytes, but a wrong one gives rare characters."""
    read = _ASCII.sub("", text.decode(name, "replace"))
    everyday = _HALF_WIDTH.sub("", read).encode(_everyday_set(name), "ignore")
    is_sound = read.count("\ufffd") <= MAX_DAMAGE * len(read)
    return is_sound and len(everyday) / 2 >= EVERYDAY_SHARE * len(read)


def _everyday_set(name: str) -> str:
    sets = {"gb": "gb2312", "big5": "big5", "cp950": "big5", "cp949": "euc_kr", "euc_kr": "euc_kr"}
    return next((small for family, small in sets.items() if name.startswith(family)), "shift_jis")


def _likelihood(words: list[bytes], encoding: str) -> float:
    text = b" ".join(words).decode(encoding, "replace")
    letters = _LETTERS.findall(text)
    signs = _LETTERS.sub("", text).replace(" ", "")
    score = sum(USUAL_SIGN if sign in _USUAL_SIGNS else ODD_SIGN for sign in signs)
    score += CASE_CHANGE * sum(not w.isupper() and w[1:] != w[1:].lower() for w in letters)
    lowered = [word.replace("İ", "i").lower() for word in letters]
    # An encoding that is only declared may hold any language.
    codes = SINGLE_BYTE.get(encoding) or {c for listed in SINGLE_BYTE.values() for c in listed}
    return score + max(sum(map(ngrams(code).log_likelihood, lowered)) for code in codes)


def _multi_byte(text: bytes) -> str | None:
    from charset_normalizer import from_bytes

    possible = [name for name in MULTI_BYTE if _decodes(text, name)]
    lines = b" ".join(islice((run for run in text.split() if not run.isascii()), 4 * SAMPLE_WORDS))
    # In one long run of Western text, a lone accent and its neighbour pass for a character.
    paired = len(re.findall(rb"[\x80-\xff]{2}", lines)) * 4 >= len(
        re.findall(rb"[\x80-\xff]", lines)
    )
    if not (possible and paired):
        return None
    guess = from_bytes(lines, cp_isolation=possible, preemptive_behaviour=False).best()
    return guess.encoding if guess else None
