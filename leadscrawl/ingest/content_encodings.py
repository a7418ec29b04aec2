"""Undo the compression in which an archived page was sent."""

import zlib
from collections.abc import Callable
from dataclasses import replace

import brotli
import zstandard

from leadscrawl.html.document import MAX_BODY_BYTES
from leadscrawl.records.facts import Capture

_LIMIT = MAX_BODY_BYTES + 1  # enough for the page to be refused, however far it would unpack
_ZSTD_STEP = 256  # bytes, which unpack to at most 8 MiB


def decoded(page: Capture) -> Capture:
    """The page with a plain body or, if that cannot be had whole, with none and a `problem`."""
    sent = page.headers.get("content-encoding", "").lower()
    body = page.body
    try:
        for name in reversed([name.strip() for name in sent.split(",")]):
            if body and name not in ("", "identity"):
                body = _DECODERS[name](body)
    except (KeyError, EOFError, zlib.error, brotli.error, zstandard.ZstdError):
        # Browsers' archivers store the plain page, and may leave the header as it was.
        if not _is_text(body):
            return replace(page, body=b"", problem=f"its body cannot be unpacked as {sent[:40]}")
    return replace(page, body=body[:_LIMIT])


def _is_text(body: bytes) -> bool:
    return body[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"<", b"{", b"[")) and (
        not set(body[:1024]) & set(range(9))
    )


def _inflate(data: bytes, window: int) -> tuple[bytes, bytes]:
    """What one stream holds, and the bytes behind it."""
    decoder = zlib.decompressobj(window)
    plain = decoder.decompress(data, _LIMIT)
    if not decoder.eof and len(plain) < _LIMIT:
        raise EOFError
    return plain, decoder.unused_data


def _gzip(data: bytes) -> bytes:
    plain, rest = _inflate(data, 16 + zlib.MAX_WBITS)
    whole = bytearray(plain)
    while rest.startswith(b"\x1f\x8b") and len(whole) < _LIMIT:
        plain, rest = _inflate(rest, 16 + zlib.MAX_WBITS)
        whole += plain
    return bytes(whole)


def _deflate(data: bytes) -> bytes:
    try:
        return _inflate(data, zlib.MAX_WBITS)[0]
    except zlib.error:  # some servers leave out zlib's frame
        return _inflate(data, -zlib.MAX_WBITS)[0]


def _brotli(data: bytes) -> bytes:
    decoder = brotli.Decompressor()
    plain: bytes = decoder.process(data, output_buffer_limit=_LIMIT)
    if not decoder.is_finished() and len(plain) < _LIMIT:
        raise EOFError
    return plain


def _zstd(data: bytes) -> bytes:
    plain, place = bytearray(), 0
    while place < len(data):  # frame by frame
        decoder = zstandard.ZstdDecompressor().decompressobj()
        while not decoder.eof:
            if len(plain) >= _LIMIT:
                return bytes(plain)
            if not (step := data[place : place + _ZSTD_STEP]):
                raise EOFError
            plain += decoder.decompress(step)
            place += len(step) - len(decoder.unused_data)
    return bytes(plain)


_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
