"""Puts a shop's listings into a store as a crawl leaves them, and matches them."""

from dataclasses import fields
from decimal import Decimal

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.config.project import Config
from leadscrawl.matching.catalogue import import_catalogue, open_catalogue
from leadscrawl.matching.catalogue_file import read_catalogue
from leadscrawl.matching.update import update_matches
from leadscrawl.records.offers import CurrentOffer, ListedProduct
from tests.reports.records import day

EAN, OTHER_EAN, THIRD_EAN = "4006381333931", "5901234123457", "5012340000003"


def item(name, brand="Acme", **values):
    return {"name": name, "brand": brand, **values}


def stock(store, site, *items, start=0):
    """An item's `variants` maps each label to that variant's own values. Ids are as "a/p0"."""
    shared = {field.name for field in fields(CurrentOffer)}
    for place, given in enumerate(items, start):
        id = f"{site}/p{place}"
        values = {"site": site, "url": f"https://{id}", "price": Decimal(50), "currency": "EUR"}
        values |= {"first_seen": day(1), "last_seen": day(1)}
        values |= item(given) if isinstance(given, str) else given
        variants = values.pop("variants", {})
        old = store.get(ListedProduct, id)
        main = values | next(iter(variants.values()), {})
        store.put([ListedProduct(id=id, match=old and old.match, variants=len(variants), **main)])
        store.put(
            CurrentOffer(
                id=f"{id} {label}",
                product=id,
                variant=label,
                main=not number,
                **{name: value for name, value in (values | own).items() if name in shared},
            )
            for number, (label, own) in enumerate((variants or {None: {}}).items())
        )
    update_matches(store, site)


def groups(store):
    members = {}
    for listed in store.scan(ListedProduct, order=["id"]):
        members.setdefault(listed.match, []).append(listed.id)
    return sorted(group for group in members.values() if len(group) > 1)


def read(text, name="mine.csv", **settings):
    data = text.encode() if isinstance(text, str) else text
    return read_catalogue(name, data, CompareSettings(**settings))


def own(store, text):
    import_catalogue(store, read(text, currency="EUR"))


def found(store):
    """Each row's key with each of its sure listings, and that listing's variants if any."""
    catalogue = open_catalogue(store, Config())
    keys = {row.id: row.key for row in catalogue.products}
    matches = (match for of_one in catalogue.listings.values() for match in of_one)
    return sorted((keys[match.row], match.product, *match.variants) for match in matches)
