"""Derive the mentions that reports show from their versions and the user's decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from leadscrawl.decisions.mention_corrections import MentionCorrections
from leadscrawl.records.base import Record, as_row, columns, record_id
from leadscrawl.records.mentions import REMARKS, Mention, MentionVersion
from leadscrawl.records.readings import Visit
from leadscrawl.store.batches import among, scan_among
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is, Metric, Not

Writes = tuple[list[Record], list[tuple[type[Record], str]]]  # to put, and to delete
_Newest = dict[tuple[str, str | None], datetime]  # the last fetch of each address, by page kind


class MentionLedger:
    """A working copy of some mentions' versions: load them, change them, and ask what to write."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: dict[str, MentionVersion] = {}
        self._shown: dict[str, Mention] = {}
        self._by_url: dict[str, dict[str, MentionVersion]] = defaultdict(dict)

    def load(self, field: Literal["url", "mention"], values: Collection[str]) -> None:
        """Add the versions at these addresses, or of these mentions."""
        for version in scan_among(self._store, MentionVersion, field, values):
            if version.id not in self._stored:
                self._stored[version.id] = self.at(version.url)[version.id] = version
        shown = scan_among(self._store, Mention, "url" if field == "url" else "id", values)
        new = {mention.id: mention for mention in shown if mention.id not in self._shown}
        self._shown |= new
        versioned = {version.mention for version in self._stored.values()}
        self._adopt([mention for mention in new.values() if mention.id not in versioned])

    def at(self, url: str) -> dict[str, MentionVersion]:
        """The versions at an address, by id. Changes to them are written."""
        return self._by_url[url]

    def writes(
        self,
        watched: Collection[str],
        visits: Sequence[Visit] = (),
        corrections: MentionCorrections | None = None,
    ) -> Writes:
        """What brings the store up to date. `visits` are those written in the same step."""
        ids = {version.mention for version in (*self._versions(), *self._stored.values())}
        self.load("mention", ids)  # their versions at other addresses
        versions = {version.id: version for version in self._versions()}
        by_mention: dict[str, list[MentionVersion]] = defaultdict(list)
        for version in versions.values():
            if version.keyword in watched:
                by_mention[version.mention].append(version)
        newest = self._newest({version.url for version in versions.values()}, visits)
        standing = [_standing(same, newest) for same in by_mention.values()]
        corrections = corrections or MentionCorrections.stored(self._store, standing)
        shown = {m.id: self._with_links(m) for m in map(corrections.applied, standing) if m}
        put: list[Record] = [v for v in versions.values() if v != self._stored.get(v.id)]
        put += [mention for mention in shown.values() if mention != self._shown.get(mention.id)]
        delete: list[tuple[type[Record], str]] = [
            *((MentionVersion, id) for id in self._stored if id not in versions),
            *((Mention, id) for id in self._shown if id not in shown),
        ]
        return put, delete

    def _versions(self) -> Iterable[MentionVersion]:
        return (version for versions in self._by_url.values() for version in versions.values())

    def _adopt(self, mentions: list[Mention]) -> None:
        """A mention of store format 1 has no version yet, and stands until it is read again."""
        newest = self._newest({mention.url for mention in mentions})
        for mention in mentions:
            values = as_row(mention)
            values["id"] = record_id(mention.id, mention.url)
            last_seen = newest.get((mention.url, mention.kind), mention.fetched_at)
            version = MentionVersion(**values, mention=mention.id, wording="", last_seen=last_seen)
            self.at(mention.url)[version.id] = version

    def _newest(self, urls: set[str], visits: Sequence[Visit] = ()) -> _Newest:
        newest: _Newest = {}
        last = {"last": Metric("max", "fetched_at")}
        for condition in among("url", urls):
            where = [condition, Not(Is("page", None))]
            for row in self._store.aggregate(Visit, where, ["url", "kind"], last):
                newest[row["url"], row["kind"]] = row["last"]
        for visit in visits:
            if visit.page:
                key = (visit.url, visit.kind)
                newest[key] = max(newest.get(key, visit.fetched_at), visit.fetched_at)
        return newest

    def _with_links(self, mention: Mention) -> Mention:
        """Its story and product are found at a run's end, and hold while its page is the same."""
        before = self._shown.get(mention.id)
        if before is None or before.page != mention.page:
            return mention
        return replace(mention, story=before.story, product=before.product)


def _standing(versions: list[MentionVersion], newest: _Newest) -> Mention:
    """The mention as it was last seen, withdrawn if its page has dropped it since.

    Comments and reviews only move out of sight. Nor does a page of another kind, such as an
    error or a login form, take anything back.
    """
    last = max(versions, key=lambda version: (version.last_seen, version.fetched_at, version.id))
    dropped = newest.get((last.url, last.kind), last.last_seen) > last.last_seen
    alike = (version for version in versions if version.wording == last.wording)
    first = min(alike, key=lambda version: (version.fetched_at, version.id))
    values: dict[str, Any] = {name: getattr(first, name) for name in columns(Mention)}
    values |= {"id": last.mention, "time": min(version.time for version in versions)}
    values["withdrawn"] = dropped and last.part not in REMARKS
    return Mention(**values)
