"""Whatever a user does, in any order and through kills and full disks, the history stays true.

Each seed plays a random history against a model of what the shop really showed. For a longer run:
HISTORY_SEEDS=100 HISTORY_STEPS=30 pytest tests/store/test_histories.py
"""

import os
import random
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise

import pytest

from leadscrawl import clock
from leadscrawl.cli.options import opened
from leadscrawl.errors import StoreError
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.facts import Capture, Snapshot
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Observation, Offer
from leadscrawl.records.state import Lease
from leadscrawl.store import open_store
from tests.command_line import leadscrawl
from tests.demo_pages import feed, warc
from tests.store.faults import Killed, failing_from

SEEDS = int(os.environ.get("HISTORY_SEEDS", "0"))
STEPS = int(os.environ.get("HISTORY_STEPS", "14"))
QUICK = [("sqlite", 0), ("sqlite", 1), ("sqlite", 2), ("search", 3)]
SITE = "https://shop.example"
GOODS = (
    "Fell Boot",
    "Moor Jacket",
    "Tarn Stove",
    "Crag Lantern",
    "Dale Tent",
    "Beck Flask",
    "Gill Rope",
)
BRANDS = ("Velmora", "Ostrava", "Quillon")  # the first is in the project file
CLUB_DISCOUNT = 10  # the price that a pin picks


@dataclass(frozen=True)
class Product:
    name: str
    price: Decimal
    in_stock: bool = True
    brand: str = "Plain"  # in its description

    @property
    def url(self):
        return f"{SITE}/p/{self.name.lower().replace(' ', '-')}"

    def page(self, token):
        buy = "<form method=post action=/cart/add><button>Add to basket</button></form>"
        return page(
            self.url,
            self.name,
            f"<h1>{self.name}</h1><img src={self.url}.jpg><p class=price>£{self.price}</p>"
            f"<p>Club: <span class=club>£{self.price - CLUB_DISCOUNT}</span></p>"
            f"{buy if self.in_stock else '<p class=stock>Sold out</p>'}"
            f"<dl><dt>SKU<dd>TO-{1000 + GOODS.index(self.name)}</dl>"
            f"<p class=description>The {self.name} is made of {self.brand} cloth to last.</p>",
            token,
        )


def page(url, title, main, token):
    html = (
        f"<!doctype html><html lang=en><head><title>{title} | Tarn Outfitters</title>"
        f"<meta name=csrf content={token}></head><body><header><a href=/>Tarn Outfitters</a>"
        f"<a href=/cart>Basket (0)</a></header><main>{main}</main><footer>Prices include VAT"
    )
    return Capture(
        url=url, headers={"content-type": "text/html; charset=utf-8"}, body=html.encode()
    )


class History:
    """A shop, its watcher's commands, and what the store must then hold."""

    def __init__(self, seed, location, folder, patch):
        self.random, self.location, self.patch = random.Random(seed), location, patch
        self.home, self.elsewhere = folder / "project", folder / "elsewhere"
        self.home.mkdir()
        self.elsewhere.mkdir()
        (self.home / "leadscrawl.toml").write_text(
            f'keywords = ["{BRANDS[0]}"]\n[store]\nurl = "{location}"\nkeep_bodies_days = 20\n'
        )
        self.products = [Product(n, Decimal("41.50") + 13 * i) for i, n in enumerate(GOODS)]
        self.products[0] = replace(self.products[0], brand=BRANDS[0])
        self.shown = {}  # by date, the products as the shop showed them
        self.archived = []  # the files that wait to be imported, each with its date
        self.taken_in = set()  # the dates of which every page must be in the store
        self.late = set()  # those that were imported
        self.watched, self.pinned = {BRANDS[0]}, False
        self.ever_pinned = self.ever_pruned = False
        self.observations, self.log = set(), []
        noon = clock.now().replace(hour=12) - timedelta(days=3000)
        self.shift = noon - clock.now()
        patch.chdir(self.home)

    def play(self, steps):
        self.next_day()
        self.crawl()
        actions = [self.crawl_a_day] * 3 + [self.archive_a_day, self.import_one, self.prune] * 2
        actions += [self.toggle_pin, self.toggle_keyword] * 2 + [self.retrain]
        for _ in range(steps):
            self.random.choice(actions)()
            self.check()

    def next_day(self):
        self.shift += timedelta(days=self.random.choice([1, 1, 2, 25]))
        self.patch.setenv(clock.SHIFT_VARIABLE, str(self.shift.total_seconds()))
        # Few at once, so that no check has reason to doubt them.
        one, other, third = self.random.sample(range(len(GOODS)), 3)
        step = self.random.choice([-3, -2, -1, 1, 2, 3])
        self.products[one] = replace(self.products[one], price=self.products[one].price + step)
        if self.random.random() < 0.4:
            self.products = [replace(product, in_stock=True) for product in self.products]
            self.products[other] = replace(self.products[other], in_stock=False)
        self.products[third] = replace(self.products[third], brand=self.random.choice(BRANDS))
        self.shown[clock.now().date()] = {product.url: product for product in self.products}

    def pages(self):
        token = self.random.choice(["same", self.random.random()])
        links = "".join(f"<li><a href={p.url}>{p.name}</a>" for p in self.products)
        home = page(f"{SITE}/", "All gear", f"<h1>All gear</h1><ul>{links}</ul>", token)
        return [home, *(product.page(token) for product in self.products)]

    def crawl(self):
        with opened(self.location, create=True) as (store, config):
            intake = Intake(store, config, SITE)
            try:
                feed(intake, self.pages())
                intake.finish("finished")
            finally:
                intake.close()
        self.taken_in.add(clock.now().date())

    def crawl_a_day(self):
        self.next_day()
        if self.was_cut_off("crawl", self.crawl, writes=45):
            if self.random.random() < 0.5:
                self.next_day()  # too late to resume
            self.crawl()

    def archive_a_day(self):
        self.next_day()
        path = self.home / f"{len(self.shown)}.warc"
        path.write_bytes(b"".join(warc(self.pages(), clock.iso(clock.now()))))
        self.archived.append((path, clock.now().date()))

    def import_one(self):
        if self.archived:
            path, date = self.archived.pop(self.random.randrange(len(self.archived)))
            self.late.add(date)
            self.command("import", path, writes=50)
            self.taken_in.add(date)

    def prune(self):
        self.ever_pruned = True
        self.command("prune", writes=1)

    def toggle_pin(self):
        self.pinned, self.ever_pinned = not self.pinned, True
        self.command("pin", "shop.example", "price", "span.club" if self.pinned else "--remove")

    def toggle_keyword(self):
        brand = self.random.choice(BRANDS[1:])
        self.watched ^= {brand}
        self.command("keywords", "add" if brand in self.watched else "remove", brand)

    def retrain(self):
        self.command("retrain", "--force")

    def command(self, *arguments, writes=25):
        """From either folder. If it is cut off, the user runs it again."""
        self.patch.chdir(self.random.choice([self.home, self.elsewhere]))

        def run():
            ran = leadscrawl(*arguments, "--store", self.location)
            if "disk is full" in ran.err and ran.code:
                raise StoreError(ran.err)
            return ran

        def succeed():
            ran = run()
            assert ran.code == 0, (ran.err, self.log)

        if self.was_cut_off(" ".join(map(str, arguments)), succeed, writes) and run().code:
            # There is nothing left to remove, so the next upkeep has to finish the work.
            assert {"remove", "--remove"} & set(arguments), self.log
            assert leadscrawl("retrain", "--store", self.location).code == 0

    def was_cut_off(self, name, action, writes):
        nth = self.random.randint(1, writes) if self.random.random() < 0.6 else 10**9
        killed = self.random.random() < 0.5
        with failing_from(nth, killed=killed) as failed, suppress(Killed, StoreError):
            action()
        how = f", {'killed' if killed else 'disk full'} at write {nth}" if failed else ""
        self.log.append(f"{clock.now().date()} {name}{how}")
        if failed:
            with open_store(self.location) as store:
                store.delete(Lease, [])  # their process is dead
                self.check_nothing_lost_or_invented(store)
            if self.random.random() < 0.6:  # what anyone does about a full disk
                self.ever_pruned = True
                self.log.append("prune")
                assert leadscrawl("prune", "--store", self.location).code == 0
        return bool(failed)

    def check_nothing_lost_or_invented(self, store):
        """Holds at every moment."""
        observations = {each.id for each in store.scan(Observation)}
        assert observations >= self.observations, self.log
        self.observations = observations
        for url, date, what in events(store):
            now = self.shown[date][url]
            earlier = (shown[url] for day, shown in self.shown.items() if day < date)
            assert any(what in differences(was, now) for was in earlier), (url, date, self.log)

    def check(self):
        """Holds once a command has ended well."""
        with open_store(self.location) as store:
            self.check_nothing_lost_or_invented(store)
            fetched = {(s.url, s.fetched_at.date()) for s in store.scan(Snapshot) if "/p/" in s.url}
            assert fetched >= {(u, d) for d in self.taken_in for u in self.shown[d]}, self.log
            offers = list(store.scan(Offer))
            assert {(o.url, o.fetched_at.date()) for o in offers} == fetched, self.log
            for offer in offers:
                price = self.shown[offer.fetched_at.date()][offer.url].price
                right = {price - CLUB_DISCOUNT * self.pinned}
                if self.ever_pinned and self.ever_pruned:  # a pruned page keeps its last reading
                    right = {price, price - CLUB_DISCOUNT}
                assert offer.price in right, (offer.url, offer.fetched_at, offer.doubt, self.log)
            certain, possible = self.true_events(fetched)
            found = events(store)
            assert len(found) == len(set(found)), self.log
            assert (certain - set(found), set(found) - possible) == (set(), set()), self.log
            said = {(self.shown[date][url].brand, url) for url, date in fetched}
            mentions = {(mention.keyword, mention.url) for mention in store.scan(Mention)}
            assert mentions == {each for each in said if each[0] in self.watched}, self.log

    def true_events(self, fetched):
        """Those that must be reported, and those that may be."""
        certain, possible = set(), set()
        for (url, before), (same, date) in pairwise(sorted(fetched)):
            if url == same:
                true = differences(self.shown[before][url], self.shown[date][url])
                possible |= {(url, date, what) for what in true}
                # A late archive and a pruned page may never have been read by the same pins.
                if self.ever_pinned and self.ever_pruned and self.late & {before, date}:
                    true &= {"sold_out", "restocked"}
                certain |= {(url, date, what) for what in true}
        return certain, possible


def differences(was, now):
    moved = {now.price - was.price} - {0}
    return moved | (
        {"restocked" if now.in_stock else "sold_out"} if was.in_stock != now.in_stock else set()
    )


def events(store):
    """A price change as its amount, which no pin alters."""
    return [
        (c.url, c.time.date(), c.price - c.old_price if c.change == "price_changed" else c.change)
        for c in store.scan(Change)
    ]


@pytest.mark.parametrize(
    ("kind", "seed"), [(kind, n) for kind in ("sqlite", "search") for n in range(SEEDS)] or QUICK
)
def test_no_history_loses_or_invents_anything(kind, seed, request, tmp_path, monkeypatch):
    location = request.getfixturevalue("search_url") if kind == "search" else tmp_path / "a.db"
    History(seed, str(location), tmp_path, monkeypatch).play(STEPS)
