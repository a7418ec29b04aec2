"""Turn a body's bytes into text. What the bytes show outranks what the page declares."""

import codecs
import re
from contextlib import suppress

from w3lib.encoding import read_bom, resolve_encoding

from leadscrawl.html.legacy import legacy_encoding

DECLARATION_BYTES = 32_768  # long scripts push the <meta> far past the standard's 1,024
WIDE_PROBE_BYTES = 64

_CHARSET = re.compile(r"""charset\s{0,9}=\s{0,9}["']?\s{0,9}([\w:.-]{1,40})""", re.IGNORECASE)
_META = re.compile(
    r"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)"""
    r"""\s{0,9}=\s{0,9}["']?\s{0,9}([\w:.-]{1,40})""",
    re.IGNORECASE,
)
# Labels that browsers know, and Python does not or reads as a smaller set.
_ALIASES = {
    "x-sjis": "cp932",
    "windows-31j": "cp932",
    "x-euc-jp": "euc_jp",
    "x-gbk": "gb18030",
    "windows-874": "cp874",
    "windows-949": "cp949",
    "iso-8859-8-i": "cp1255",
    "x-mac-cyrillic": "mac_cyrillic",
}
_WEB_CODECS = ("cp", "iso8859", "koi8", "mac", "gb", "big5", "euc", "shift", "tis")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STRAY_AS_WESTERN = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}


def decode(body: bytes, content_type: str = "") -> str:
    marked, mark = read_bom(body)
    body = body[len(mark or b"") :]
    if wide := (marked if marked != "utf-8" else None) or _unmarked_utf16(body):
        return body.decode(wide, "replace")
    with suppress(UnicodeDecodeError):
        # Legacy text is almost never valid UTF-8 by chance, except this one of seven bits.
        is_japanese = b"\x1b" in body and b"\x1b$B" in body and body.isascii()
        return body.decode("iso2022_jp_ext" if is_japanese else "utf-8")
    if (repaired := _damaged_utf8(body)) is not None:
        return repaired
    return body.decode(legacy_encoding(body, _declared(body, content_type)), "replace")


def _unmarked_utf16(body: bytes) -> str | None:
    """Markup is ASCII, so every other byte of it is zero."""
    even, odd = (body[start:WIDE_PROBE_BYTES:2].count(0) for start in (0, 1))
    if abs(even - odd) <= min(len(body), WIDE_PROBE_BYTES) / 4:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _damaged_utf8(body: bytes) -> str | None:
    """UTF-8 that was cut inside a character, or has a Western snippet pasted into it."""
    # Not being final, the decoder leaves out a character that the end of the body cut.
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(body)
    strays = _STRAY_BYTE.subn("", text)[1]
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    return text.translate(_STRAY_AS_WESTERN) if sound >= strays else None


def _declared(body: bytes, content_type: str) -> list[str]:
    """The legacy encodings that the header and the page name."""
    start = body[:DECLARATION_BYTES].decode("latin-1")
    labels = [m[1].lower() for m in (_CHARSET.search(content_type), _META.search(start)) if m]
    names = [_ALIASES.get(label) or resolve_encoding(label) or "" for label in labels]
    return [name for name in names if name.startswith(_WEB_CODECS)]
