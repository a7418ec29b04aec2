"""Short ways to make the records that reports read."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change, CurrentOffer, ListedProduct
from leadscrawl.records.readings import Link, Observation, Offer, Page
from leadscrawl.urls import destination, site_of


def day(number, hour=0):
    """Day 1 is a Monday."""
    return datetime(2025, 9, 1, tzinfo=UTC) + timedelta(days=number - 1, hours=hour)


def column(result, *names):
    return [row[names[0]] if len(names) == 1 else tuple(row[n] for n in names) for row in result]


def _seen(url, when):
    return {"snapshot": record_id(url, when), "site": site_of(url), "url": url, "fetched_at": when}


def product(id, name, prices, site="a.example", currency="EUR", country="DE", **listed):
    """A listed product with an offer for each of `prices`, which are by day."""
    url = f"https://{site}/{id}"
    shared = {"name": name, "currency": currency, "country": country}
    offers = [
        Offer(
            id=record_id(id, number),
            run=f"{site}{number}",
            product=id,
            key=id,
            price=price and Decimal(price),
            **shared,
            **_seen(url, day(number, 9)),
        )
        for number, price in prices.items()
    ]
    seen = {"first_seen": offers[0].fetched_at, "last_seen": offers[-1].fetched_at}
    listed = {"match": id, "price": offers[-1].price, **listed}
    return [ListedProduct(id=id, site=site, url=url, **seen, **shared, **listed), *offers]


def runs(site, days):
    return [
        Run(id=f"{site}{number}", site=site, started_at=day(number, 8), outcome="finished")
        for number in days
    ]


def change(id, kind, number, site="a.example", **values):
    where = {"site": site, "url": f"https://{site}/{id}", "product": id, "run": "run"}
    return Change(
        id=record_id(id, kind, number), change=kind, time=day(number, 9), **where, **values
    )


def page(url, title, text=None, number=1, **values):
    return Page(
        id=record_id(url, text), title=title, text=text, **_seen(url, day(number)), **values
    )


def mention(url, keyword, number, sentiment=None, part="body", **values):
    polarity = None if sentiment is None else "positive" if sentiment > 0 else "negative"
    return Mention(
        id=record_id(url, keyword, part),
        keyword=keyword,
        part=part,
        time=day(number, 12),
        sentiment=sentiment,
        polarity=polarity,
        **_seen(url, day(number, 12)),
        **values,
    )


def link(url, target, **values):
    ends = {"target": target, "target_site": site_of(target), "leads_to": destination(target)}
    return Link(id=record_id(url, target), **ends, **_seen(url, day(1)), **values)


def known(url, redirects_to=None):
    kind = None if redirects_to else "other"
    state = {"run": "run", "status": 200, "kind": kind, "redirects_to": redirects_to}
    return KnownUrl(id=record_id(url), **state, **_seen(url, day(1)))


def of_offer(listed, offer):
    """The observation and the current offer that go with a plain product's newest offer."""
    seen = {"first_seen": listed.first_seen, "last_seen": listed.last_seen}
    shared = {name: getattr(offer, name) for name in ("site", "url", "name", "price", "currency")}
    read = {name: getattr(offer, name) for name in ("id", "run", "snapshot", "fetched_at")}
    current = CurrentOffer(id=offer.key, product=listed.id, **seen, **shared)
    return [Observation(**read, **shared), current]


def with_offers(id, name, prices, site="a.example", **listed):
    """A product with an offer for each (variant, seller) of `prices`, the first the main one.

    Each has its prices by day. A price "80?" is doubted, and "80-" is sold out.
    """
    url, offers, current = f"https://{site}/{id}", [], []
    shared = {"name": name, "currency": "EUR", "country": "DE"}
    for place, ((variant, seller), by_day) in enumerate(prices.items()):
        key = record_id(id, variant, seller) if place else id
        own = {"product": id, "variant": variant, "seller": seller, "main": not place, **shared}
        for number, text in by_day.items():
            price, doubted = Decimal(text.strip("?-")), "?" in text
            offers.append(
                Offer(
                    id=record_id(key, number),
                    run=f"{site}{number}",
                    key=key,
                    price=None if doubted else price,
                    doubt="odd_factor" if doubted else None,
                    doubted_price=price if doubted else None,
                    availability="OutOfStock" if "-" in text else "InStock",
                    stale_at=day(number + 3, 9),
                    **own,
                    **_seen(url, day(number, 9)),
                )
            )
        first, *_, last = [offers[-len(by_day)], *offers[-len(by_day) :]]
        priced = next(offer for offer in reversed(offers) if offer.price)
        state = {
            **{n: getattr(priced, n) for n in ("price", "snapshot", "stale_at", "site", "url")},
            **{n: getattr(last, n) for n in ("availability", "doubt")},
            "first_seen": first.fetched_at,
            "last_seen": last.fetched_at,
            "price_seen_at": priced.fetched_at,
        }
        current.append(CurrentOffer(id=key, doubted_price=last.doubted_price, **state, **own))
        if not place:
            main = ListedProduct(id=id, **state, **shared, **{"match": id, **listed})
    return [main, *current, *offers]
