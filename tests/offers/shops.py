"""Writes the records that crawls of a scripted shop would leave."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from leadscrawl.offers.update import update_changes
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Offer, Visit
from leadscrawl.store.query import Is

START = datetime(2025, 3, 1, 6, tzinfo=UTC)
GONE = {"status": 404, "kind": "gone"}
BLOCKED = {"status": 403, "kind": "blocked"}
DOWN = {"status": 503, "kind": None}


def day(number):
    return START + timedelta(days=number)


class Shop:
    """`pages` maps a path to an offer's fields, or to a visit's `status`, `kind` and `to`."""

    def __init__(self, store, site="shop.example", size=10, country="DE"):
        self.store, self.site, self.country = store, site, country
        self.pages = {"": {"kind": "other"}, "all": {"kind": "category"}}
        for number in range(size):
            self.add(f"p{number}")

    def add(self, path, **fields):
        usual = {"price": "100", "currency": "EUR", "availability": "InStock"}
        self.pages[path] = {"product": path, "name": f"Thing {path}", **usual, **fields}

    def product(self, path):
        return record_id(self.site, path)

    def everywhere(self, answer):
        return dict.fromkeys(self.pages, answer)

    def each(self, **fields):
        return {path: page | fields for path, page in self.pages.items() if "product" in page}

    def crawl(self, number, today=None, *, only=None, digest=True, **run_fields):
        """`today` overrides pages for this crawl; `only` cuts it short after these paths."""
        time = day(number)
        run = Run(
            id=record_id(self.site, time),
            site=self.site,
            started_at=time,
            finished_at=time + timedelta(minutes=1),
            country=self.country,
            **{"outcome": "finished" if only is None else "cut_short", **run_fields},
        )
        pages = self.pages | (today or {})
        records = [
            r for p in (pages if only is None else only) for r in self._visit(run, p, pages[p])
        ]
        visits = [record for record in records if isinstance(record, Visit)]
        offers = [record for record in records if isinstance(record, Offer)]
        run.pages = sum(visit.status == 200 for visit in visits)
        run.products = len(offers)
        run.blocked = sum(visit.kind == "blocked" for visit in visits)
        run.errors = sum(visit.kind is None for visit in visits)
        if offers:
            run.price_rate = sum(offer.price is not None for offer in offers) / len(offers)
        self.store.put([*records, run])
        if digest:
            update_changes(self.store, self.site)
        return run

    def changes(self):
        found = self.store.scan(Change, [Is("site", self.site)])
        return sorted(((c.time - START).days, c.change, c.url.split("/", 3)[3]) for c in found)

    def _visit(self, run, path, page):
        page = dict(page)
        asked, target = f"https://{self.site}/{path}", page.pop("to", None)
        shared = {
            "id": record_id(run.id, path),
            "snapshot": record_id(run.id, path),
            "site": self.site,
            "url": asked if target is None else f"https://{self.site}/{target}",
            "requested_url": None if target is None else asked,
            "fetched_at": run.started_at,
            "run": run.id,
            "country": self.country,
            "kind": page.pop("kind", "product"),
        }
        yield Visit(status=page.pop("status", 200), **shared)
        if "product" in page:
            page["product"] = self.product(page["product"])
            for name in ("price", "regular_price"):
                page[name] = page.get(name) and Decimal(page[name])
            yield Offer(**page, **shared)
