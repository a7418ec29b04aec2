"""Find the page for which a WARC `revisit` record stands: in the same files, or in the store."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

import zstandard

from leadscrawl.ingest.warc import WarcRecord, sha1_digest
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.projects import ArchivedPage
from leadscrawl.store.bodies import known_url, load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is, Not
from leadscrawl.store.spilling import Spilling
from leadscrawl.urls import clean_url

MISSING = "the archive refers to an earlier copy of the page, which is not at hand"
_SECOND = timedelta(seconds=1)  # a reference may give the time more roughly than its original
_VERSIONS_HASHED = 100  # of one address, when nothing but a digest names the original


def names_of(record: WarcRecord) -> list[str]:
    """The record's id and its payload's digest, by which a revisit may refer to it."""
    return _ids(record.fields.get("warc-record-id"), record.digest())


class Originals:
    """`records` reads all the files again. That happens only once a revisit is met."""

    def __init__(self, records: Callable[[], Iterable[WarcRecord]], store: Store | None) -> None:
        self._records, self._store = records, store

    def repeated(self, revisit: WarcRecord) -> Capture | None:
        """The page as it was at the revisit's time, or a `problem` if its original is missing.

        None for what is not known to be a page.
        """
        own = revisit.capture()
        if not _may_be_page(own):
            return None
        original = self._original(revisit)
        if original is None and own.status not in (0, 200, 304):
            return own  # a redirect or an error says all by its status
        if original is None:
            is_page = own.is_html or (self._store and known_url(self._store, own.url))
            headers = {"content-type": "text/html"} | own.headers
            return replace(own, status=200, headers=headers, problem=MISSING) if is_page else None
        status = original.status if own.status in (0, 304) else own.status
        # The times at which the original was served say nothing of this fetch.
        headers = {n: v for n, v in original.headers.items() if n not in ("date", "age")}
        return replace(own, status=status, headers=headers | own.headers, body=original.body)

    def _original(self, revisit: WarcRecord) -> Capture | None:
        for name in _references(revisit):
            if name in self._in_files:
                return _unpacked(self._in_files[name][0])
        if stored := self._referred_to_in_store(revisit):
            return stored
        if not _confirms_the_last(revisit) or (time := revisit.time()) is None:
            return None
        in_files = map(_unpacked, self._in_files.get(_address(revisit.url), []))
        earlier = [*in_files, *self._stored(revisit.url, None, time, limit=1)]
        timed = [(page.fetched_at, page) for page in earlier if page.fetched_at]
        return max((t for t in timed if t[0] <= time), key=lambda t: t[0], default=(None, None))[1]

    @cached_property
    def _in_files(self) -> Spilling[list[Capture]]:
        """Only the pages that some revisit asks for, by each name that it uses, compressed."""
        wanted: Spilling[bool] = Spilling()
        for revisit in self._records():
            if revisit.is_revisit and _may_be_page(revisit.capture()):
                for name in _references(revisit):
                    wanted[name] = True
                if _confirms_the_last(revisit):
                    wanted[_address(revisit.url)] = True
        found: Spilling[list[Capture]] = Spilling()
        for record in (record for record in self._records() if not record.is_revisit):
            address, fetch = _address(record.url), _fetch(record.url, record.time())
            names = [name for name in (*names_of(record), fetch, address) if name in wanted]
            if names and (page := record.capture()).body:
                packed = replace(page, body=zstandard.compress(page.body))
                for name in names:
                    found[name] = [*(found.get(name, []) if name == address else []), packed]
        return found

    def _referred_to_in_store(self, revisit: WarcRecord) -> Capture | None:
        if self._store is None:
            return None
        url, time = _target(revisit)
        fetches = [(url, time)] if time else []
        imported = (self._store.get(ArchivedPage, name) for name in _references(revisit))
        fetches += [(page.url, page.fetched_at) for page in imported if page]
        for address, moment in fetches:
            start = moment.replace(microsecond=0)
            for page in self._stored(address, start, start + _SECOND, limit=1):
                return page
        # A page that was crawled, or imported by leadscrawl 0.1, has no names in the store.
        digest = revisit.fields.get("warc-payload-digest", "").lower()
        versions = self._stored(url, None, None, limit=_VERSIONS_HASHED) if digest else []
        return next((page for page in versions if sha1_digest(page.body).lower() == digest), None)

    def _stored(
        self, url: str, start: datetime | None, end: datetime | None, limit: int
    ) -> Iterator[Capture]:
        """The newest first. Those whose body was pruned are left out."""
        if self._store is None:
            return
        where = [
            Is("url", clean_url(url)),
            Between("fetched_at", start, end),
            Not(Is("body", None)),
        ]
        for snapshot in list(self._store.scan(Snapshot, where, order=["-fetched_at"], limit=limit)):
            if page := load_capture(self._store, snapshot):
                yield page


def _may_be_page(answer: Capture) -> bool:
    """Most revisits are of styles and images."""
    declared = answer.headers.get("content-type", "").lower()
    return not declared or "html" in declared or declared.startswith("text/plain")


def _confirms_the_last(revisit: WarcRecord) -> bool:
    """A server's "not modified", with no word on which copy is meant."""
    is_named = revisit.fields.keys() & {"warc-refers-to", "warc-refers-to-date"}
    return "not-modified" in revisit.fields.get("warc-profile", "") and not is_named


def _references(revisit: WarcRecord) -> list[str]:
    url, time = _target(revisit)
    by_name = _ids(revisit.fields.get("warc-refers-to"), revisit.fields.get("warc-payload-digest"))
    return [*by_name, _fetch(url, time)] if time else by_name


def _target(revisit: WarcRecord) -> tuple[str, datetime | None]:
    url = revisit.fields.get("warc-refers-to-target-uri", "").strip("<>")
    return url or revisit.url, revisit.time("warc-refers-to-date")


def _ids(*names: str | None) -> list[str]:
    return [record_id(name.strip("<>").lower()) for name in names if name]


def _fetch(url: str, time: datetime | None) -> str:
    return record_id(clean_url(url), time and time.replace(microsecond=0))


def _address(url: str) -> str:
    return record_id(clean_url(url))


def _unpacked(page: Capture) -> Capture:
    return replace(page, body=zstandard.decompress(page.body))
