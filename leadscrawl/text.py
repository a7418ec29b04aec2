"""Normal forms of text, shared by extraction and search."""

import re
import unicodedata

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose accent Unicode does not take apart.
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_STROKED)


def words(text: str) -> list[str]:
    """Folded words. In a script without spaces, each character is a word."""
    return _WORD.findall(fold(text))


def squash(text: str) -> str:
    """Folded letters and digits alone, for asking whether two texts say the same."""
    return "".join(words(text))


def printable(text: str) -> str:
    """Without the characters by which crawled text could steer a terminal."""
    return _CONTROLS.sub("", text)
