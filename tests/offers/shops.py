"""Writes the records that crawls of a scripted shop would leave."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from leadscrawl.offers.holds import open_holds
from leadscrawl.offers.identity import product_id
from leadscrawl.offers.update import decide_holds, update_changes
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Observation, Visit
from leadscrawl.store.query import Is

START = datetime(2025, 3, 1, 6, tzinfo=UTC)
GONE = {"status": 404, "kind": "gone"}
BLOCKED = {"status": 403, "kind": "blocked"}
DOWN = {"status": 503, "kind": None}


def day(number):
    return START + timedelta(days=number)


class Shop:
    """`pages` maps a path to an offer's fields, or to a visit's `status`, `kind` and `to`.

    A page's `offers` lists what each of its variants and sellers has of its own.
    """

    def __init__(self, store, site="shop.example", size=10, country="DE"):
        self.store, self.site, self.country = store, site, country
        self.pages = {"": {"kind": "other"}, "all": {"kind": "category"}}
        for number in range(size):
            self.add(f"p{number}")

    def add(self, path, **fields):
        usual = {"price": "100", "currency": "EUR", "availability": "InStock"}
        self.pages[path] = {"product": path, **usual, **fields}
        self.pages[path].setdefault("name", f"Thing {self.pages[path]['product']}")

    def product(self, path):
        return product_id(self.site, f"https://{self.site}/{path}")

    def everywhere(self, answer):
        return dict.fromkeys(self.pages, answer)

    def each(self, **fields):
        return {path: page | fields for path, page in self.pages.items() if "product" in page}

    def crawl(
        self, number, today=None, *, only=None, digest=True, number_of_crawl=None, **run_fields
    ):
        """`today` overrides pages for this crawl; `only` cuts it short after these paths."""
        time = day(number)
        run = Run(
            id=record_id(self.site, time),
            site=self.site,
            started_at=time,
            number=number_of_crawl,
            finished_at=time + timedelta(minutes=1),
            country=self.country,
            **{"outcome": "finished" if only is None else "cut_short", **run_fields},
        )
        pages = self.pages | (today or {})
        records = [
            r for p in (pages if only is None else only) for r in self._visit(run, p, pages[p])
        ]
        visits = [record for record in records if isinstance(record, Visit)]
        offers = [record for record in records if isinstance(record, Observation) and record.main]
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
            "country": page.pop("country", self.country),
            "kind": page.pop("kind", "product"),
        }
        yield Visit(status=page.pop("status", 200), **shared)
        if "url" in page:  # of a tile's product
            shared["url"] = f"https://{self.site}/{page.pop('url')}"
        if page.pop("product", None):
            for number, own in enumerate(page.pop("offers", [{}])):
                values = page | own | {"main": not number}
                for name in ("price", "regular_price", "stated_price"):
                    values[name] = values.get(name) and Decimal(values[name])
                id = record_id(shared["id"], number) if number else shared["id"]
                yield Observation(**values, **shared | {"id": id})

    def release(self, state="released"):
        return decide_holds(self.store, open_holds(self.store, self.site), state)
