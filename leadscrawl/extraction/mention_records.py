"""Shape the keywords found in a page into records, with deterministic ids."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime

from leadscrawl.clock import utc
from leadscrawl.extraction.analysis import FoundMention
from leadscrawl.records.base import columns, record_id
from leadscrawl.records.mentions import MentionVersion
from leadscrawl.records.readings import Derived, Page, Visit
from leadscrawl.urls import url_key


def mention_records(
    found: Sequence[FoundMention], page: Page, visit: Visit
) -> list[MentionVersion]:
    """The mentions as this one visit of the page showed them."""
    # A product or post at several URLs mentions the keyword once.
    place = (url_key(page.canonical), page.title) if page.canonical else url_key(page.url)
    if page.kind == "product" and not page.canonical:
        place = (page.site, page.title)
    shared = {name: getattr(visit, name) for name in columns(Derived) if name != "id"}
    own = [field.name for field in fields(FoundMention) if field.name in columns(MentionVersion)]
    records = []
    for each in found:
        mention = record_id(place, each.keyword, each.part, each.key)
        wording = record_id(*(sentence["text"] for sentence in each.sentences))
        records.append(
            MentionVersion(
                id=record_id(mention, visit.url, wording),
                mention=mention,
                wording=wording,
                last_seen=visit.fetched_at,
                time=_published(each.date, visit.fetched_at),
                page=page.id,
                title=page.title,
                topic=page.topic,
                **{name: getattr(each, name) for name in own},
                **shared,
            )
        )
    return records


def _published(date: str | None, fetched_at: datetime) -> datetime:
    """No later than the fetch, whatever the page claims."""
    try:
        return min(utc(datetime.fromisoformat(date or "")), fetched_at)
    except (ValueError, OverflowError):
        return fetched_at
