"""The demo's shops: unlike templates and languages, sizes, a marketplace, and one in JavaScript."""

import json
from dataclasses import asdict, dataclass
from decimal import Decimal

from babel.numbers import format_currency

from leadscrawl.demo.goods import GOODS, Good
from leadscrawl.demo.pages import DemoAnswer, data, not_found, render
from leadscrawl.demo.script import happens, history

_TYPES = ("shoe", "jacket", "pack")
_SIZES = ("40", "41", "42", "43", "44", "45")
_RELATED = 3
_WITH_VAT = Decimal("1.19")


@dataclass(frozen=True, slots=True)
class Item:
    """A good as one shop shows it on one day."""

    path: str
    name: str
    brand: str
    type: str
    sku: str
    gtin: str
    amount: str
    price: str
    was: str | None
    instalment: str
    in_stock: bool
    about: str
    colour: str
    material: str | None
    weight: str
    sizes: dict[str, bool]  # whether each is in stock
    sellers: dict[str, str]  # the price of each, besides the shop


@dataclass(frozen=True, slots=True)
class Shop:
    """An invented shop. Its template has its name."""

    name: str
    locale: str
    currency: str
    markup: Decimal  # on the goods' base prices
    address: str  # of a product, with {slug} and {number}
    stocks: tuple[int, ...]  # the goods that it lists on the first day
    sizes: tuple[str, ...] = ()  # of its shoes

    def items(self, day: int) -> list[Item]:
        """What it lists on that day."""
        return [self._item(good, day) for good in GOODS if self._lists(good, day)]

    def path(self, good: Good) -> str:
        """The good's address before any move."""
        return self.address.format(slug=good.slug, number=good.number)

    def answer(self, origin: str, path: str, day: int) -> DemoAnswer:
        """What it serves at that path on that day."""
        if happens(self.name, day, "outage"):
            return render("notice.html", 503, title="Service Unavailable", text="Try again later.")
        if happens(self.name, day, "bot_wall"):
            text = "Checking your browser before you continue. Please verify you are a human."
            return render("notice.html", title="Just a moment...", text=text)
        items = self.items(day)
        for good in GOODS:
            if path == self.path(good) != self._item(good, day).path:
                return DemoAnswer(status=301, location=self._item(good, day).path)
        if path == "/sitemap.xml":
            return render("sitemap.xml", urls=[origin + item.path for item in items])
        if path.startswith("/api/"):
            found = [asdict(item) for item in items if f"/api{item.path}" == path]
            return DemoAnswer(json.dumps(found), content_type="application/json")
        return self._page(origin, path, day, items)

    def _page(self, origin: str, path: str, day: int, items: list[Item]) -> DemoAnswer:
        words = data("wording")[self.locale[:2]]
        menu = {f"/c/{type_}s": words[f"{type_}s"] for type_ in _TYPES}
        item = next((item for item in items if item.path == path), None)
        if item:
            place = items.index(item)
            shown = (items[place + 1 :] + items[:place])[:_RELATED]
        elif path in menu:
            shown = [item for item in items if path == f"/c/{item.type}s"]
        elif path in ("/", "/about"):
            shown = items[:8] if path == "/" else []
        else:
            return not_found()
        redesigned = any(event.act == "redesign" for event in history(self.name, day))
        return render(
            f"{self.name}{'-redesigned' * redesigned}.html",
            url=origin + path,
            heading=item.name if item else menu.get(path, words["info"] if not shown else ""),
            menu=menu | {"/about": words["info"]},
            item=item,
            items=shown,
            text=words["info_text"],
            net=happens(self.name, day, "net_prices"),
        )

    def _lists(self, good: Good, day: int) -> bool:
        acts = [e.act for e in history(self.name, day, good.slug) if e.act.endswith("listed")]
        return acts[-1] == "listed" if acts else good.number in self.stocks

    def _item(self, good: Good, day: int) -> Item:
        words = data("wording")[self.locale[:2]]
        everything = history(self.name, day, good.slug)
        events = [event for event in everything if not (event.size or event.seller)]
        acts = [event.act for event in events]
        regular = int(good.euros * self.markup) + good.euros % 1
        price = next((event.price for event in reversed(events) if event.price), regular)
        if happens(self.name, day, "net_prices"):
            price, regular = (round(amount / _WITH_VAT, 2) for amount in (price, regular))
        sold_out = {event.size for event in everything if event.act == "sold_out"}
        return Item(
            path=f"/neu/{good.slug}" if "moved" in acts else self.path(good),
            name=f"{good.brand} {good.model} {words[good.type]}",
            brand=good.brand,
            type=good.type,
            sku=f"{self.name[:2].upper()}-{4100 + 37 * good.number}",
            gtin=good.gtin,
            amount=str(price),
            price=self._money(price),
            was=self._money(regular) if price < regular else None,
            instalment=self._money(price / 4),
            in_stock=acts.count("sold_out") == acts.count("restocked"),
            about=words[f"about_{good.type}"].format(model=good.model, grams=good.grams),
            colour=words[good.colour],
            material=good.material and words[good.material],
            weight=f"{good.grams} g",
            sizes={size: size not in sold_out for size in self.sizes if good.type == "shoe"},
            sellers={e.seller: self._money(e.price) for e in everything if e.seller and e.price},
        )

    def _money(self, amount: Decimal) -> str:
        return format_currency(amount, self.currency, locale=self.locale)


SHOPS = (
    Shop("tarnside", "en_GB", "GBP", Decimal("0.88"), "/products/{slug}", tuple(range(1, 15))),
    Shop("gipfelkorb", "de_DE", "EUR", Decimal(1), "/artikel.php?nr={number}", tuple(range(1, 13))),
    Shop(
        "almfreund",
        "de_DE",
        "EUR",
        Decimal("1.04"),
        "/{slug}.html",
        (1, 2, 4, *range(6, 15)),
        _SIZES,
    ),
    Shop("lauflager", "de_DE", "EUR", Decimal("0.96"), "/p/{number}/{slug}", tuple(range(1, 11))),
    Shop("pasfleuri", "fr_FR", "EUR", Decimal("1.02"), "/produit/{slug}", (1, 2, 3, 4, 5, 6, 8)),
)
