"""The records of a WARC stream (ISO 28500), read whole or refused.

warcio's own iterator takes the end of a cut-off file for the end of the archive, so the framing is
checked here.
"""

import base64
import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import IO

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from leadscrawl.clock import utc
from leadscrawl.html.document import MAX_BODY_BYTES
from leadscrawl.ingest.content_encodings import decoded
from leadscrawl.records.facts import Capture

MAGIC = b"WARC/"
_MAX_HEAD_BYTES = 2**20
_MAX_BLOCK_BYTES = 2 * MAX_BODY_BYTES  # leaves room for the HTTP head and the chunks' sizes
_STRAY_BYTES = 2  # some writers state a block's length a line end short
_FETCHES = ("response", "resource", "revisit")
_PARSER = StatusAndHeadersParser([], verify=False)


class DamagedError(Exception):
    """The stream is no whole WARC. The message says where."""


@dataclass(frozen=True, slots=True)
class WarcRecord:
    """One fetch of an http(s) address."""

    fields: dict[str, str]  # of the WARC head, with names in lower case
    block: bytes

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "").strip("<>").replace(" ", "%20")

    @property
    def is_revisit(self) -> bool:
        return self.fields["warc-type"] == "revisit"

    def time(self, field: str = "warc-date") -> datetime | None:
        try:
            return utc(datetime.fromisoformat(self.fields.get(field, "")))
        except (ValueError, OverflowError):
            return None

    def digest(self) -> str:
        """Of the payload as it was sent, such as "sha1:B2LT…"."""
        return self.fields.get("warc-payload-digest") or sha1_digest(self._parts()[2])

    def capture(self) -> Capture:
        """With the body decoded or, if that is not whole, without it and with a `problem`."""
        status, headers, body = self._parts()
        answer = Capture(url=self.url, status=status, headers=headers, fetched_at=self.time())
        if self.is_revisit:
            return answer
        if "warc-truncated" in self.fields or "warc-segment-number" in self.fields:
            return replace(answer, problem="the archive holds only a part of the page")
        if "chunked" in headers.get("transfer-encoding", "").lower():
            body = ChunkedDataReader(io.BytesIO(body)).read(MAX_BODY_BYTES + 1)
        # One byte past the limit is enough for the page to be refused.
        return decoded(replace(answer, body=body[: MAX_BODY_BYTES + 1]))

    def _parts(self) -> tuple[int, dict[str, str], bytes]:
        """The status, which is 0 if there is none, the HTTP headers and the payload."""
        if self.fields["warc-type"] == "resource":
            return 200, {"content-type": self.fields.get("content-type", "")}, self.block
        if not self.block:
            return 0, {}, b""
        stream = io.BytesIO(self.block)
        http = _PARSER.parse(stream)
        status = http.get_statuscode()
        headers = {name.lower(): value for name, value in http.headers}
        return int(status) if status.isdecimal() and len(status) == 3 else 0, headers, stream.read()


def sha1_digest(payload: bytes) -> str:
    """As nearly all archivers spell it."""
    digest = hashlib.sha1(payload, usedforsecurity=False).digest()
    return f"sha1:{base64.b32encode(digest).decode()}"


def warc_records(stream: IO[bytes]) -> Iterator[WarcRecord]:
    """The fetches. Raises DamagedError at a record that is not whole, of whichever type."""
    where, (line, _) = "at its start", _next_line(stream)
    while line:
        fields = _head(stream, line, where)
        record = WarcRecord(fields, b"")
        where = f"the record of {record.url[:200]}" if record.url else "a record"
        length = fields.get("content-length", "")
        if not (length.isascii() and length.isdecimal() and len(length) < 20):
            raise DamagedError(f"{where} has no length")
        block = _block(stream, int(length), where)
        line, line_ends = _next_line(stream)
        if line and not line_ends and len(line.strip()) <= _STRAY_BYTES and line.endswith(b"\n"):
            line, line_ends = _next_line(stream, ends=1)
        if not line and line_ends < 2:
            raise DamagedError(f"it ends before {where} is closed")
        if fields.get("warc-type") in _FETCHES and record.url.lower().startswith("http"):
            yield replace(record, block=block)
        where = f"after {where}"


def _next_line(stream: IO[bytes], ends: int = 0) -> tuple[bytes, int]:
    """The next line that is not empty, or none at the end, and how many empty ones came first."""
    while (line := stream.readline(_MAX_HEAD_BYTES)) and not line.strip():
        ends += line.endswith(b"\n")
    return line.lstrip(), ends


def _head(stream: IO[bytes], first: bytes, where: str) -> dict[str, str]:
    if not MAGIC.startswith(first[: len(MAGIC)]):
        raise DamagedError(f"no record begins {where}")
    head = bytearray(line := first)
    while line.strip() or not line.endswith(b"\n"):
        if not (line := stream.readline(_MAX_HEAD_BYTES)) or len(head) > _MAX_HEAD_BYTES:
            raise DamagedError(f"the head of the record {where} does not end")
        head += line
    return {name.lower(): value for name, value in _PARSER.parse(io.BytesIO(head)).headers}


def _block(stream: IO[bytes], length: int, where: str) -> bytes:
    """Of a very large one, only the start."""
    block = stream.read(min(length, _MAX_BLOCK_BYTES))
    left = length - len(block)
    while left:
        if not (skipped := len(stream.read(min(left, 2**20)))):
            raise DamagedError(f"it ends inside {where}")
        left -= skipped
    return block
