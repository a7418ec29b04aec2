"""The demo web's pages without a crawler: as captures, as a WARC file, or taken into a store."""

import os
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

from leadscrawl import clock
from leadscrawl.config.project import Config
from leadscrawl.demo.goods import GOODS
from leadscrawl.demo.shops import SHOPS
from leadscrawl.ingest.intake import Intake
from leadscrawl.records.facts import Capture

CONFIG = Config()
BY_NAME = {shop.name: shop for shop in SHOPS}


def origin(name):
    return f"https://{name}.example"


def shop_pages(name, day=0):
    shop = BY_NAME[name]
    products = [shop.path(good) for good in GOODS if good.number in shop.stocks]
    paths = ["/", "/about", "/c/shoes", "/c/jackets", "/c/packs", *products]
    pages = []
    for path in dict.fromkeys(paths + [item.path for item in shop.items(day)]):
        answer = shop.answer(origin(name), path, day)
        headers = {"content-type": "text/html; charset=utf-8"}
        headers |= {"location": answer.location} if answer.location else {}
        url = origin(name) + path
        pages.append(
            Capture(url=url, status=answer.status, headers=headers, body=answer.body.encode())
        )
    return pages


def true_prices(name, day=0):
    return {origin(name) + item.path: item.amount for item in BY_NAME[name].items(day)}


def on_day(day):
    return patch.dict(os.environ, {clock.SHIFT_VARIABLE: str(timedelta(days=day).total_seconds())})


def feed(intake, pages):
    for page in pages:
        intake.index(intake.draft(*intake.keep(page), survey=intake.reader.model is None))


def take_in(store, pages, day=0, config=CONFIG):
    with on_day(day):
        intake = Intake(store, config, pages[0].url)
        feed(intake, pages)
        return intake.finish("finished")


def edited(page, old, new, **changes):
    assert old.encode() in page.body
    return replace(page, body=page.body.replace(old.encode(), new.encode()), **changes)


def warc(pages, date="2026-03-01T10:00:00Z"):
    records = []
    for page in pages:
        headers = "".join(f"{name}: {value}\r\n" for name, value in page.headers.items())
        http = f"HTTP/1.1 {page.status} -\r\n{headers}\r\n".encode() + page.body
        head = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: {date}\r\n"
            f"WARC-Target-URI: {page.url}\r\nContent-Type: application/http; msgtype=response\r\n"
            f"Content-Length: {len(http)}\r\n\r\n"
        )
        records.append(head.encode() + http + b"\r\n\r\n")
    return records
