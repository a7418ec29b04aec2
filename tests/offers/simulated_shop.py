"""A seeded shop whose prices and stock really change, and whose pages are sometimes disturbed."""

import json
import random
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal

from leadscrawl.records.facts import Capture

HILLS = ["Fell", "Ridge", "Moor", "Tarn", "Crag", "Dale", "Scree", "Beck", "Gill", "Pike", "Howe"]
GOODS = ["Boot", "Jacket", "Rucksack", "Lantern", "Stove", "Flask", "Compass", "Blanket", "Kettle"]
# The language, the domain, how money is written, the currency and the rate of tax.
MARKETS = [
    ("en", "co.uk", "£{}", "GBP", 20),
    ("de", "de", "{} €", "EUR", 19),
    ("fr", "fr", "{} €", "EUR", 20),
    ("pl", "pl", "{} zł", "PLN", 23),
]
WORDS = {  # buy, sold out, tax included, tax excluded, other sellers
    "en": ("Add to basket", "Sold out", "incl. VAT", "excl. VAT", "Other sellers"),
    "de": ("In den Warenkorb", "Ausverkauft", "inkl. MwSt.", "zzgl. MwSt.", "Andere Verkäufer"),
    "fr": ("Ajouter au panier", "Rupture de stock", "TTC", "HT", "Autres vendeurs"),
    "pl": ("Dodaj do koszyka", "Wyprzedane", "brutto", "netto", "Inni sprzedawcy"),
}
OF_THE_SHOP = (
    *("dollars", "net", "net unsaid", "hundredfold", "converted", "sold out", "all gone"),
    *("blocked", "outage", "placeholder", "placeholder price", "cached", "abroad", "clock"),
)
OF_ONE_PAGE = ("all gone", "outage", "placeholder", "hundredfold", "dollars", "cached")
LASTING = ("renamed", "relaunched", "redesigned")


@dataclass
class Sold:
    price: Decimal
    stock: bool = True
    former: Decimal | None = None


@dataclass
class Item:
    number: int
    name: str
    path: str
    offers: dict[tuple[str | None, str | None], Sold]  # by variant and seller
    old_paths: list[str] = field(default_factory=list)


class SimulatedShop:
    """`truth` lists each real change as (day, kind, product, variant, seller, new price)."""

    def __init__(self, seed, size=16, odd_days=0.05):
        self.random, self.odd_days = random.Random(seed), odd_days
        self.language, domain, self.format, self.currency, self.tax = MARKETS[seed % len(MARKETS)]
        self.origin = f"https://shop{seed}.{domain}"
        self.build = ("plain", "markup", "sizes", "sellers", "plain")[seed % 5]
        self.items, self.made, self.truth, self.past = {}, 0, [], []
        self.design = self.sale_ends = self.odd_until = 0
        self.odd, self.odd_pages = None, {}
        for _ in range(size):
            self._add()

    def live(self, day):
        """Let a day pass."""
        chance = self.random.random
        self.past.append(deepcopy(self.items))
        self._sale(day)
        for item in list(self.items.values()):
            self._change(item, day)
        if chance() < 0.08:
            self.truth.append((day, "appeared", self._add().number, None, None, None))
        if day >= self.odd_until:
            is_odd = day > self.odd_until and chance() < self.odd_days
            self.odd = self.random.choice(OF_THE_SHOP) if is_odd else None
            self.odd_until = day + self.random.choice((1, 1, 2)) if is_odd else self.odd_until
            if not is_odd and chance() < 0.01:
                self._rebuild(self.random.choice(LASTING))
        self.odd_pages = {
            n: self.random.choice(OF_ONE_PAGE) for n in self.items if chance() < 0.003
        }

    def disturbance(self, number):
        return self.odd or self.odd_pages.get(number)

    def answer(self, path):
        """The capture that a request for the path ends with."""
        url, asked = self.origin + path, None
        item = next((i for i in self.items.values() if path in (i.path, *i.old_paths)), None)
        odd = self.disturbance(item and item.number)
        headers = {"content-type": "text/html; charset=utf-8"}
        status = {"blocked": 403, "outage": 503, "all gone": 404}.get(odd, 200 if item else 404)
        if path == "/" and status in (200, 404):
            links = "".join(f"<li><a href={i.path}>{i.name}</a>" for i in self.items.values())
            return Capture(url=url, headers=headers, body=self._page("Shop", f"<ul>{links}</ul>"))
        if status != 200:
            return Capture(url=url, status=status)
        if path != item.path or odd == "abroad":
            url, asked = self.origin + "/en-ie" * (odd == "abroad") + item.path, url
        if odd == "cached":
            days = min(3, len(self.past))
            item = self.past[-days].get(item.number, item)
            headers["age"] = str(days * 86_400)
        body = self._product(item, odd)
        if odd == "placeholder":
            body = self._page("Shop", "<p>Back soon.</p>")
        return Capture(url=url, requested_url=asked, headers=headers, body=body)

    def _add(self):
        number, self.made = self.made, self.made + 1
        name = f"{HILLS[number % len(HILLS)]} {GOODS[number % len(GOODS)]}"
        price = (
            Decimal(self.random.randrange(12, 400)) + Decimal(self.random.choice((0, 50, 99))) / 100
        )
        keys = {
            "sizes": [(size, None) for size in "SML"],
            "sellers": [(None, seller) for seller in (None, "Kit Cellar", "Summit Deals")],
        }.get(self.build, [(None, None)])
        offers = {key: Sold(price + 4 * place) for place, key in enumerate(keys)}
        path = f"/p{self.design}/{name.lower().replace(' ', '-')}"
        self.items[number] = Item(number, name, path, offers)
        return self.items[number]

    def _change(self, item, day):
        chance = self.random.random
        if chance() < 0.004:
            del self.items[item.number]
            self.truth.append((day, "disappeared", item.number, None, None, None))
            return
        for key, sold in item.offers.items():
            if not self.sale_ends and day > 0 and chance() < 0.035:
                deep = chance() < 0.04
                factor = self.random.uniform(0.15, 0.5) if deep else self.random.uniform(0.7, 1.35)
                if not self._changed_today(day, item, key):
                    self._price(
                        day, item, key, max(int(float(sold.price) * factor), 3) + Decimal("0.99")
                    )
            if not key[1] and chance() < (0.01 if sold.stock else 0.15):
                sold.stock = not sold.stock
                kind = "restocked" if sold.stock else "sold_out"
                self.truth.append((day, kind, item.number, *key, None))

    def _changed_today(self, day, item, key):
        return any(t[:5] == (day, "price_changed", item.number, *key) for t in self.truth[-200:])

    def _sale(self, day):
        """A real sale on everything begins or ends. It may not show the former prices."""
        begins = not self.sale_ends and self.random.random() < 0.015
        if not begins and day != self.sale_ends:
            return
        self.sale_ends = day + self.random.randint(3, 7) if begins else 0
        factor = 1 - Decimal(self.random.choice((10, 15, 20, 25, 30, 50))) / 100
        self.shows_former, is_rounded = self.random.random() < 0.5, self.random.random() < 0.5
        for item in self.items.values():
            for key, sold in item.offers.items():
                cut = round(sold.price * factor, 2)
                price = (
                    (int(cut) + Decimal("0.99") if is_rounded else cut) if begins else sold.former
                )
                sold.former = sold.price if begins else None
                self._price(day, item, key, price or sold.price)

    def _price(self, day, item, key, price):
        if price != item.offers[key].price:
            item.offers[key].price = price
            self.truth.append((day, "price_changed", item.number, *key, price))

    def _rebuild(self, how):
        self.design += 1
        for item in self.items.values() if how != "redesigned" else ():
            item.old_paths = [*item.old_paths, item.path] if how == "renamed" else []
            item.name = f"Howe & Co {item.name}" if how == "renamed" else item.name
            item.path = f"/p{self.design}/{item.path.rpartition('/')[2]}"

    def _shown(self, price, odd):
        net = 100 / Decimal(100 + self.tax)
        factors = {"net": net, "net unsaid": net, "hundredfold": 100, "dollars": Decimal("1.27")}
        factors |= {"converted": Decimal("1.372"), "abroad": Decimal("1.15")}
        return (
            Decimal("999.00")
            if odd == "placeholder price"
            else round(price * factors.get(odd, 1), 2)
        )

    def _money(self, price, odd):
        text = f"{self._shown(price, odd):.2f}"
        if odd == "dollars":
            return f"US${text}"
        return self.format.format(text if self.language == "en" else text.replace(".", ","))

    def _product(self, item, odd):
        buy, sold_out, gross, net, others = WORDS[self.language]
        offers = {
            k: Sold(o.price, o.stock and odd != "sold out", o.former)
            for k, o in item.offers.items()
        }
        own = [(key, sold) for key, sold in offers.items() if not key[1]]
        (size, _), main = next((pair for pair in own if pair[1].stock), own[0])
        struck = (
            f"<s>{self._money(main.former, odd)}</s> " if main.former and self.shows_former else ""
        )
        tag = ("p", "div", "span")[self.design % 3]
        html = (
            f"<h1>{item.name}</h1><img src=/img/{self.design}-{item.number}.jpg>"
            f"<{tag} class=price{self.design}>{struck}<b>{self._money(main.price, odd)}</b> "
            f"<small>{net if odd == 'net' else gross}</small></{tag}>"
        )
        if size:
            html += "<select name=size>"
            for (each, _), sold in own:
                state = " selected" * (each == size) + " disabled" * (not sold.stock)
                html += f"<option{state}>{each}"
            html += "</select>"
        form = f"<form method=post action=/cart/add><button>{buy}</button></form>"
        html += form if main.stock else f"<p class=stock>{sold_out}</p>"
        html += f"<dl><dt>SKU<dd>TO-{1000 + item.number}<dt>Material<dd>Wool {item.number}</dl>"
        if rows := [(s, o) for (_, s), o in offers.items() if s]:
            cells = "".join(f"<tr><td>{s}<td>{self._money(o.price, odd)}" for s, o in rows)
            html += f"<h2>{others}</h2><table>{cells}</table>"
        return self._page(item.name, html, self._markup(item, offers, odd))

    def _markup(self, item, offers, odd):
        def offer(sold, seller=None):
            stated = {
                "@type": "Offer",
                "price": str(self._shown(sold.price, odd)),
                "priceCurrency": "USD" if odd == "dollars" else self.currency,
            }
            if seller:
                return stated | {"seller": {"@type": "Organization", "name": seller}}
            return stated | {"availability": "InStock" if sold.stock else "OutOfStock"}

        sku = f"TO-{1000 + item.number}"
        data = {"@context": "https://schema.org", "@type": "Product", "name": item.name, "sku": sku}
        if self.build == "sizes":
            data["@type"] = "ProductGroup"
            data["hasVariant"] = [
                {"@type": "Product", "size": s, "sku": f"{sku}-{s}", "offers": offer(sold)}
                for (s, _), sold in offers.items()
            ]
        else:
            data["offers"] = [offer(sold, seller) for (_, seller), sold in offers.items()]
        script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return "" if self.build == "plain" else script

    def _page(self, title, main, head=""):
        return (
            f"<!doctype html><html lang={self.language}><head><meta charset=utf-8>"
            f"<title>{title} | Outfitters</title>{head}</head><body><header>"
            f"<a href=/>Shop</a> <a href=/cart>Cart</a></header><main>{main}</main></body></html>"
        ).encode()
