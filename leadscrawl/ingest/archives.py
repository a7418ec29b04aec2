"""Pages from files: WARC, plain or compressed, and saved HTML."""

import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, cast

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from leadscrawl.clock import utc
from leadscrawl.errors import InputError, LimitError
from leadscrawl.html.document import MAX_BODY_BYTES, Document
from leadscrawl.records.facts import Capture
from leadscrawl.urls import absolute

_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+)")


def read_captures(path: Path) -> Iterator[Capture]:
    """The file's kind is told from its content, not its name."""
    try:
        with _open(path) as stream:
            is_warc = stream.read(1024).lstrip().startswith(b"WARC/")
            stream.seek(0)
            yield from _warc(path, stream) if is_warc else [_saved_page(path, stream)]
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, ArchiveLoadFailed) as error:
        detail = str(error).strip().partition("\n")[0][:100]
        raise InputError(f"{path} is damaged or cut off ({detail}). Copy it again.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as stream:
        magic = stream.read(6)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(path))
    return lzma.open(path) if magic == b"\xfd7zXZ\0" else path.open("rb")


def _warc(path: Path, stream: IO[bytes]) -> Iterator[Capture]:
    for record in ArchiveIterator(stream):
        url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
        if record.rec_type not in ("response", "resource") or not url.lower().startswith("http"):
            continue
        http = record.http_headers
        headers = {name.lower(): value for name, value in http.headers} if http else {}
        if not http:
            headers["content-type"] = record.content_type or ""
        status = http.get_statuscode() if http else "200"
        # One byte past the limit is enough for the page to be refused.
        body = record.content_stream().read(MAX_BODY_BYTES + 1)
        while record.raw_stream.read(2**20):
            pass
        if getattr(record.raw_stream, "limit", 0) > 0:
            raise InputError(f"{path} is cut off inside the record of {url}. Copy it again.")
        yield Capture(
            url=url,
            status=int(status) if status.isdecimal() else 0,
            headers=headers,
            body=body,
            fetched_at=_date(record),
        )


def _date(record: Any) -> datetime | None:
    try:
        return utc(datetime.fromisoformat(record.rec_headers.get_header("WARC-Date") or ""))
    except (ValueError, OverflowError):
        return None


def _saved_page(path: Path, stream: IO[bytes]) -> Capture:
    body = stream.read(MAX_BODY_BYTES + 1)
    if not re.search(rb"<[a-zA-Z!]", body[:65536].replace(b"\0", b"")) or body.startswith(
        (b"%PDF", b"PK\3\4", b"\x89PNG", b"\xff\xd8\xff", b"SQLite")
    ):
        raise InputError(f"{path} is neither HTML nor WARC. Give a saved page or a web archive.")
    page = Capture(
        url=path.absolute().as_uri(),
        headers={"content-type": "text/html"},
        body=body,
        fetched_at=utc(datetime.fromtimestamp(path.stat().st_mtime, UTC)),
    )
    return replace(page, url=_own_url(page) or page.url)


def _own_url(page: Capture) -> str | None:
    """Where a saved page says that it came from."""
    try:
        document = Document(page)
    except LimitError:
        return None
    declared = [
        *_SAVED_FROM.findall(document.source[:2048]),
        *(
            t.get("href", "")
            for t in document.root.iter("link")
            if t.get("rel", "").lower() == "canonical"
        ),
        document.meta.get("og:url", ""),
    ]
    return next(filter(None, (absolute("", url) for url in declared)), None)
