"""Crawl a simulated shop day by day, and hold the events that were told against its true ones."""

from collections import Counter
from dataclasses import dataclass, field

from leadscrawl.config.project import Config
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.offers import Change
from tests.demo_pages import on_day
from tests.offers.simulated_shop import GOODS, HILLS

QUIET_DAYS = 3  # after the last change, so that what takes two looks can be told


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)


def simulate(store, shop, days):
    """Every event counts on the day on which it first stood in the store, even if it went later."""
    told, asked, odd = {}, {}, {}
    for day in range(days + QUIET_DAYS):
        if 0 < day < days:
            shop.live(day)
        elif day:
            shop.odd, shop.odd_pages = None, {}
        odd |= {(day, number): shop.disturbance(number) for number in range(shop.made)}
        with on_day(day + (shop.random.choice((-400, 400)) if shop.odd == "clock" else 0)):
            _crawl(store, shop, asked)
        for change in store.scan(Change):
            told.setdefault((change.id, change.price), (day, change))
    return _score(shop, told.values(), odd)


def _crawl(store, shop, asked):
    """As the spider does: the known addresses and the listed ones, and a surprising page twice."""
    intake = Intake(store, Config(), shop.origin + "/")
    asked |= {item.path: 0 for item in shop.items.values()}
    for path in ["/", *(path for path, misses in asked.items() if misses < 12)]:
        for _ in range(2):
            snapshot, capture = intake.keep(shop.answer(path))
            draft = intake.draft(snapshot, capture, survey=intake.reader.model is None)
            intake.reuse(draft)
            if not intake.index(draft).surprising:
                break
        if path != "/":
            asked[path] += 1
    intake.finish("finished")


def _score(shop, told, odd):
    score, waiting = Score(), sorted(shop.truth, key=lambda change: change[0])
    slugs = {
        f"{HILLS[n % len(HILLS)]}-{GOODS[n % len(GOODS)]}".lower(): n for n in range(shop.made)
    }
    for day, change in told:
        price = change.price if change.change == "price_changed" else None
        number = slugs[change.url.rpartition("/")[2]]
        said = (change.change, number, change.variant, change.seller, price)
        true = [each for each in waiting if each[1:] == said and each[0] <= day]
        score.counts["events"] += 1
        if not true or (price and change.old_price not in _prices_of(shop, *said[1:4])):
            score.faults.append(("false", day, odd[day, number], *said, change.old_price))
            continue
        waiting.remove(true[-1])
        since = true[-1][0]
        hidden = all(odd.get((each, number)) not in (None, "clock") for each in range(since, day))
        score.counts.update(true=1, same_day=day == since, first_clear_day=hidden)
        if not hidden and change.change != "disappeared":
            score.faults.append(("late", day, odd[since, number], *true[-1]))
    score.counts["changes"] = len(shop.truth)
    score.faults += [("untold", each[0], odd[each[0], each[2]], *each[1:]) for each in waiting]
    return score


def _prices_of(shop, number, *key):
    items = [day[number] for day in shop.past if number in day]
    return {item.offers[key].price for item in items if key in item.offers}
