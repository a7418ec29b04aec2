"""Normal forms of text, shared by extraction and search."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from leadscrawl.memo import Memo

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose accent Unicode does not take apart.
_STROKED = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Written without "+", so that the engine skips ahead to the first character.
_BEYOND_ASCII = re.compile("([^\x00-\x7f][^\x00-\x7f]*)")
_STOPS = re.compile("[、。「」（），！？：]")
_PLAIN_SIGNS = re.compile("[ぁ-ゖァ-ヺー一-鿿、。「」（），！？：]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_SPACED = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS)).lower()


def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    if plain.isascii():
        return plain
    for stroked, bare in _STROKED.items():
        if stroked in plain:
            plain = plain.replace(stroked, bare)
    return unicodedata.normalize("NFC", plain)


def words(text: str) -> list[str]:
    """Folded words. In a script without spaces, each character is a word."""
    return spaced(text).decode().split()


def squash(text: str) -> str:
    """Folded letters and digits alone, for asking whether two texts say the same."""
    return spaced(text).translate(None, b" ").decode()


def spaced(text: str) -> bytes:
    """The `words` in UTF-8, with nothing but spaces between them."""
    if not text.isascii():
        text = respelled(text, _SPACED_RUNS)
    return text.encode().translate(_SPACED)


def respelled(text: str, spellings: Memo[str]) -> str:
    """With each run of characters beyond ASCII replaced.

    Those runs recur, and a table does the rest several times quicker than a pattern finds words.
    """
    pieces = _BEYOND_ASCII.split(text)
    pieces[1::2] = map(spellings.__getitem__, pieces[1::2])
    return "".join(pieces)


def spaced_signs(run: str) -> str | None:
    """For plain kana and Han, whose runs are sentences that don't recur. None for anything else."""
    return f" {' '.join(_STOPS.sub('', run))} " if _PLAIN_SIGNS.fullmatch(run) else None


def printable(text: str) -> str:
    """Without the characters by which crawled text could steer a terminal."""
    return _CONTROLS.sub("", text)


def _spaced_run(run: str) -> str:
    """The digit on either side shows whether a word goes on there."""
    return spaced_signs(run) or " ".join(_WORD.findall(fold(f"0{run}0")))[1:-1]


_SPACED_RUNS = Memo(_spaced_run)


def common_start(sequences: Sequence[Sequence[str]]) -> list[str]:
    """The characters, or words, with which all of them begin."""
    columns = zip(*sequences, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
