"""Spare a page its reading when the last reading of its address still holds."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

import zstandard
from pydantic import TypeAdapter

from leadscrawl.errors import StoreError
from leadscrawl.extraction.reader import Draft
from leadscrawl.extraction.records import Derivation
from leadscrawl.extraction.results import PageResult
from leadscrawl.html.tokens import changed_tokens
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.readings import LastReading
from leadscrawl.shops.markup.schema import FORGOTTEN_DATE
from leadscrawl.store.bodies import load_body
from leadscrawl.store.interface import Store

LONGEST_DATED_GAP = 31  # days; past it, reading is quicker than seeking each date
_DATED_MARKUP = (b"priceValidUntil", b"validFrom", b"validThrough")
_UNREAD_HEADERS = frozenset({"date", "age", "etag", "last-modified"})  # no reader looks at them


@dataclass(frozen=True, slots=True)
class Precedent:
    """A page that was read, with its result as JSON."""

    url: str
    key: str  # a digest of all that the reading depended on, besides the body and the day
    body_id: str
    body: bytes
    fetched_at: datetime
    json: bytes

    def settle(self, draft: Draft) -> bool:
        """Give the draft this result if reading it would give the same. True if it was given."""
        if _key(draft) != self.key or _passes_a_date(draft, self.fetched_at):
            return False
        tokens = changed_tokens(self.body, draft.capture.body)
        # What looks like a token may be a product's code, or part of an address.
        said = self.json.lower() if tokens else b""
        if tokens is None or any(token.lower() in said for token in tokens):
            return False
        with suppress(ValueError):  # it only saves time: the page is read, and the record replaced
            draft.result, draft.is_precedent = _adapter().validate_json(self.json), False
        return draft.result is not None

    def record(self, snapshot: Snapshot) -> LastReading:
        """As it is stored for the snapshot's address."""
        return LastReading(
            id=record_id(snapshot.url),
            site=snapshot.site,
            key=self.key,
            body=self.body_id,
            fetched_at=self.fetched_at,
            result=zstandard.compress(self.json),
        )


def precedent_of(draft: Draft) -> Precedent | None:
    """Reads the draft. None for a survey, and for an answer that is not whole or not readable."""
    result, snapshot, key = draft.read(), draft.snapshot, _key(draft)
    if key is None or snapshot.body is None or result.problem:
        return None
    try:
        json = _adapter().dump_json(result, exclude_defaults=True)
    except ValueError:  # a page's own JSON can hold half of a character
        return None
    return Precedent(
        snapshot.url, key, snapshot.body, draft.capture.body, snapshot.fetched_at, json
    )


def reuse_last_reading(store: Store, draft: Draft) -> bool:
    """Give the draft the result of its address's last reading. False if that does not hold."""
    key = _key(draft)
    last = store.get(LastReading, record_id(draft.snapshot.url)) if key else None
    if not (key and last and last.key == key):
        return False
    try:
        is_same = last.body == draft.snapshot.body
        body = draft.capture.body if is_same else load_body(store, last.body)
        json = zstandard.decompress(last.result)
    except (zstandard.ZstdError, StoreError):  # a damaged past must not cost today's page
        return False
    url = draft.snapshot.url
    return bool(body and Precedent(url, key, last.body, body, last.fetched_at, json).settle(draft))


def records_to_keep(draft: Draft) -> Derivation:
    """The draft's records, with its reading for the next snapshot of its address to reuse."""
    derivation = draft.records()
    if draft.is_precedent and (precedent := precedent_of(draft)):
        derivation.last_reading = precedent.record(draft.snapshot)
    return derivation


@cache
def _adapter() -> TypeAdapter[PageResult]:
    return TypeAdapter(PageResult)


def _key(draft: Draft) -> str | None:
    capture = draft.capture
    if capture.problem or not (capture.body and draft.reader.stamp):
        return None
    headers = sorted(pair for pair in capture.headers.items() if pair[0] not in _UNREAD_HEADERS)
    return record_id(draft.reader.stamp_for(capture.url), capture.url, capture.status, headers)


def _passes_a_date(draft: Draft, then: datetime) -> bool:
    """Whether a price that the markup limits in time may have begun or ended between the days."""
    first, last = sorted((then.date(), draft.snapshot.fetched_at.date()))
    body = draft.capture.body
    if first == last or not any(word in body for word in _DATED_MARKUP):
        return False
    if (gap := (last - first).days) > LONGEST_DATED_GAP:
        return True
    days = [first + timedelta(days=number) for number in range(gap + 1)]
    days += [day - FORGOTTEN_DATE for day in days]
    return any(day.isoformat().encode() in body for day in days)
