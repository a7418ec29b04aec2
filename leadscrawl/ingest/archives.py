"""Pages from files: WARC, plain or compressed, WACZ, and saved HTML."""

import gzip
import logging
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, cast

from leadscrawl.batches import batched
from leadscrawl.clock import utc
from leadscrawl.errors import InputError, LimitError
from leadscrawl.html.document import MAX_BODY_BYTES, Document
from leadscrawl.ingest.revisits import MISSING, Originals, names_of
from leadscrawl.ingest.warc import MAGIC, DamagedError, WarcRecord, warc_records
from leadscrawl.records.facts import Capture
from leadscrawl.records.projects import ArchivedPage
from leadscrawl.store.interface import Store
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import absolute, site_of

logger = logging.getLogger(__name__)

_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+)")
_ZIP = b"PK\3\4"
_NO_PAGES = (b"%PDF", _ZIP, b"\x89PNG", b"\xff\xd8\xff", b"SQLite")
# zstd, zstd with a dictionary, bzip2, 7-Zip, RAR, and gzip within another packing
_OTHER_PACKINGS = (
    b"\x28\xb5\x2f\xfd",
    b"\x5d\x2a\x4d\x18",
    b"BZh",
    b"7z\xbc",
    b"Rar!",
    b"\x1f\x8b",
)
_DAMAGE = (DamagedError, EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)
_BATCH = 1000


class Archives:
    """The files of one command. A `revisit` record may refer to any of them, or to the store."""

    def __init__(self, paths: Sequence[Path], store: Store | None = None) -> None:
        self._paths, self._store = paths, store
        self._originals = Originals(self._records, store)
        self._names: Spilling[ArchivedPage] = Spilling()
        self._told: set[Path] = set()

    def captures(self, path: Path) -> Iterator[Capture]:
        """Every answer in one of the files, whose kind is told from its content.

        Raises InputError on reaching damage or a cut. A page that the file does not hold whole
        has no body and a `problem`.
        """
        missing = 0
        for entry in _entries(path):
            if isinstance(entry, Capture):
                yield entry
            elif not entry.is_revisit:
                yield self._noted(entry)
            elif page := self._originals.repeated(entry):
                missing += page.problem == MISSING
                yield page
        if missing and path not in self._told:
            self._told.add(path)
            logger.warning(
                "%s refers to %d pages of an earlier archive that are not at hand, so they are "
                "not read. Give that archive too, in the same command.",
                path,
                missing,
            )

    def remember(self) -> None:
        """Store the names of the pages that were read, for the revisits of later imports."""
        for batch in batched(self._names.each(), _BATCH):
            assert self._store is not None  # nothing is noted without one
            self._store.put(batch)

    def _noted(self, record: WarcRecord) -> Capture:
        page = record.capture()
        if self._store and page.body and page.fetched_at and page.is_html:
            for name in names_of(record):
                self._names[name] = ArchivedPage(
                    id=name, site=site_of(page.url), url=page.url, fetched_at=page.fetched_at
                )
        return page

    def _records(self) -> Iterator[WarcRecord]:
        return (e for path in self._paths for e in _entries(path) if isinstance(e, WarcRecord))


def read_captures(path: Path) -> Iterator[Capture]:
    """Those of one file by itself. See `Archives.captures`."""
    return Archives([path]).captures(path)


def _entries(path: Path) -> Iterator[WarcRecord | Capture]:
    try:
        with path.open("rb") as file:
            if _start(file).startswith(_ZIP):
                yield from _wacz(path, file)
                return
            stream = _unpacked(file)
            start = _start(stream).lstrip()
            if start and MAGIC.startswith(start[: len(MAGIC)]):
                yield from warc_records(stream)
            else:
                yield _saved_page(path, stream)
    except _DAMAGE as error:
        detail = str(error).strip().partition("\n")[0][:300]
        raise InputError(f"{path} is damaged or cut off ({detail}). Copy it again.") from error
    except OSError as error:
        cause = error.strerror or "it is no plain file"
        raise InputError(f"{path} cannot be read: {cause}. Check the path.") from error


def _wacz(path: Path, file: IO[bytes]) -> Iterator[WarcRecord]:
    """A ZIP file of WARC files. Its indexes and lists of pages add nothing to them."""
    try:
        with zipfile.ZipFile(file) as package:
            names = [
                name
                for name in sorted(package.namelist())
                if name.lower().endswith((".warc", ".warc.gz")) and not name.startswith("__MACOSX")
            ]
            if not names:
                raise InputError(
                    f"{path} is a ZIP file with no WARC in it. Unpack it, and give the saved "
                    "pages or web archives that it holds."
                )
            for name in names:
                with package.open(name) as member:
                    yield from warc_records(_unpacked(member))
    except RuntimeError as error:  # a password, or an unknown method
        raise InputError(f"{path} cannot be unpacked here. Unpack it first.") from error


def _start(stream: IO[bytes]) -> bytes:
    start = stream.read(1024)
    stream.seek(0)
    return start


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    start = _start(file)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(file))
    return lzma.open(file) if start.startswith(b"\xfd7zXZ\0") else file


def _saved_page(path: Path, stream: IO[bytes]) -> Capture:
    body = stream.read(MAX_BODY_BYTES + 1)
    if body.startswith(_OTHER_PACKINGS) or body[257:262] == b"ustar":
        raise InputError(f"{path} is packed in a way that is not read here. Unpack it first.")
    has_tag = re.search(rb"<[a-zA-Z!]", body[:65536].replace(b"\0", b""))
    if not has_tag or body.startswith(_NO_PAGES):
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
