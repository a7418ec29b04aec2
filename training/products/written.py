"""Seeded product pages, for what is too rare on the labelled ones to be learned there.

A page is put together of parts whose meaning is known, so its right values are too.
"""

import json
import random
from decimal import Decimal

NAMES = (
    "Harrow Trail Shoe",
    "Brevanto Coffee Mill",
    "Skerry Rain Jacket 2",
    "Lumetta",
    "Elm Bench",
)
BRAND, SHOP = "Velmora", "Tarn Outfitters"
BUTTON = "<form><button>Add to basket</button></form>"

# {p} is the price, {hi} a little more, {lo} a little less, {rest} the difference of {hi} and {p}.
PLAIN = (
    "<p class=price>{p}</p>", "<div class=price><span>{p}</span></div>", "<p>{p}</p>", "<p>{p}</p>",
    "<p>Price: <b>{p}</b></p>", "<p>Regular price {p}</p>", "<p>From {p}</p>", "<p>{p} ex VAT</p>",
    "<p>{p} / m2</p>", "<p class=price>{p} + VAT</p>",
    "<p>{p} (the price is before tax is added)</p>",
    "<p>{p} inc VAT</p>", "<p>Unit price: {p}</p>", "<p>Yours for {p}</p>",
    "<p>Oiled oak, in a plain box {p}</p>", "<p class=old-price>{p}</p>", "<p>Price: {bare}</p>",
    "<p>{p} <span>Club members save more</span></p>", "<div><p>Warranty</p><p>{p}</p></div>",
    "<div><h3>Other sellers</h3><p>{p} Sold by Peak</p><p>{hi} Sold by Col</p></div>",
    "<p>{p} – {hi}</p>", "<p><span>Free delivery</span> <span>{p}</span></p>",
    "<select><option>Small {lo}</option><option selected>Large {p}</option></select>",
    "<label><input type=radio>Small <i class=price>{lo}</i></label>"
    "<label><input type=radio checked>Large <i class=price>{p}</i></label>",
    "<p><i class=price>{p}</i> each</p><p>{dozen} a box of 14</p>",
    "<p>Current bid: {p}</p><p>Your limit</p><p>{hi}</p>",
    "<p>Current bid: <i class=price>{p}</i></p><p>Your highest</p><p>{hi}</p>",
    "<div><h3>Other sellers</h3><p><b class=price>{p}</b> Sold by Peak</p></div>",
    "<label><input type=radio checked>Subscribe and save <i class=price>{lo}</i></label>"
    "<label><input type=radio>Just this once <i class=price>{p}</i></label>",
    "<p>{third} in 3 instalments</p><p>{p}</p>", "<p>{third} in three goes</p><p>{p}</p>",
    "<p>{third} over 3 moons</p><p>{p}</p>",
)  # fmt: skip
SALES = (
    "<p><del>{hi}</del> <ins>{p}</ins></p>", "<p class=price>{p}</p><p><s>{hi}</s></p>",
    "<p>Was {hi}, now {p}. Save {rest}</p>", "<p>RRP {hi}</p><p>Our price {p}</p>",
    "<i class=a>{hi}</i><i class=b>{p}</i>",
    "<div class=price>{p}</div><div class=price>{hi}</div>",
    "<i class=price-old>{hi}</i><i class=price-new>{p}</i>", "<p>{p}</p><p>List price: {hi}</p>",
    "<i class=price--compare>{hi}</i><i class=price--original>{p}</i>",
    "<p><s>{hi}</s></p><p>Hurry</p><p>Ends on Monday</p><p>{p}</p>",
    "<p>{p} <s>{hi}</s></p><p>Lowest price in 30 days: {top}</p>",
)  # fmt: skip
# Amounts beside a price, which markup sometimes states in its place.
OTHERS = (
    "<p>4 payments of {small}</p>", "<p><b class=price>{small}</b> a month</p>",
    "<p>Member price: <b class=price>{lo}</b></p>",
    "<p><b class=price>{lo}</b> with code SPRING</p>",
    "<p><b class=price>{lo}</b> with trade-in</p>", "<p>Buy 10 for {lo} each</p>",
    "<p>Delivery: {small}</p>", "<p>{small} / kg</p>", "<p>Used from {lo}</p>",
    "<p>Warranty <b class=price>{small}</b></p>", "<p>VAT: {small}</p>", "<p>{net} ex VAT</p>",
    "<p>Free delivery on orders over {top}</p>", "<p>You save {small}</p>",
    "<p>Subscribe and save 15% <b class=price>{lo}</b></p>", "<p>Approximately €{bare_hi}</p>",
    "<p>({top} / 1 l)</p>", "<p>{small} in 9 instalments</p>",
    "<div><h3>Other sellers</h3><p><b class=price>{lo}</b> Sold by Peak</p></div>",
)  # fmt: skip
# Amounts that are no price even where the page has no other.
STRAYS = (
    "<p>Delivery: {small}</p>", "<p>Member price: {lo}</p>", "<p>From {small}/month</p>",
    "<p><s>{hi}</s></p>", "<p>RRP: {hi}</p><p>See price in cart</p>",
    "<p>People tell us that it feels as if it had cost {top} or even more than that.</p>",
    "<div class=minicart>Peg <b class=price>{lo}</b></div>",
    "<div class=related><h4>Peg</h4><b class=price>{lo}</b></div>",
    "<div><h3>You may also like</h3><p>Peg</p><b class=price>{lo}</b></div>",
    "<div><a href=/p/1><img src=1.jpg></a><a href=/p/1>Peg</a><b class=price>{lo}</b></div>",
    "<p>Made in small batches.</p>" * 60 + "<p>A peg for it costs <b>{small}</b></p>",
    "<div class=reviews><p>Paid {lo}, and glad.</p></div>",
    "<p>Sold out</p><div><h3>Other sellers</h3><p>{lo} Sold by Peak</p></div>",
    "<p>Call for price</p><p>Cushion</p><p class=price>{lo}</p>",
    "<p class=price>Free</p><p>Cushion</p><p class=price>{lo}</p>",
)  # fmt: skip
WITH_PRICE_ONLY = (
    "<p class=price hidden>{lo}</p><p hidden>Ends soon</p>",
    "<div class=modal><p class=price>{small}</p></div>",
    "<p>{small} over nine moons</p>",
    "<p>{lo} for early birds</p>",
)
AFTER_PRICE = (
    "<p>{small} buys a second one</p>",
    "<p>Spare part <b>{small}</b></p>",
    "<p>Delivery: {rest}</p><p>Total price: {hi}</p>",
)
HEADINGS = (
    *["<h1>{name}</h1>"] * 8, "<h2>{name}</h2>", "<h1><a href=/>{shop}</a></h1><h2>{name}</h2>",
    "<h1>{shop}</h1><h3>{name}</h3>", "<h1>Gear</h1><div class=product-name>{name}</div>",
    "<font><b>{name}</b></font>", "<h1>{brand}</h1><h2>{name}</h2>",
    "<h2>{brand}</h2><h1>{name}</h1>",
    "<h2><a href=/p/2>{name} Cover</a></h2><h2>{name}</h2>", "<h2>{name}</h2><h3>by {brand}</h3>",
    "<p>{brand}</p><h1>{name}</h1>", "<h1 hidden>{name} Gear</h1><h1>{name}</h1>",
    "<nav><b>{name} Gear</b></nav><h2>{name}</h2>",
    "<div class=breadcrumb><b>{brand}</b></div><b>{name}</b>",
    "<h2>{name} : the one for long days out on the hill</h2><h3>by {brand}</h3>",
)  # fmt: skip
# A notice, a button, what the markup says, and what is right.
IN, OUT, DISABLED = "InStock", "OutOfStock", "<button disabled>Add to basket</button>"
BOTH = "<p>In stock</p><p>Sold out</p>"
STOCK = (
    *[("", BUTTON, None, IN), ("", BUTTON, IN, IN), ("<p>In stock</p>", BUTTON, IN, IN)] * 2,
    ("<p>In stock</p>", "", None, IN), ("<p>In stock</p>", BUTTON, OUT, IN), ("", "", IN, IN),
    ("<p>Pick a size</p>", DISABLED, IN, IN), ("<p>Only 3 left</p>", "", None, IN),
    (BOTH, BUTTON, None, IN), (BOTH, BUTTON, IN, IN), (BOTH, BUTTON, OUT, OUT),
    ("<p>Some are unavailable</p>", BUTTON, None, IN), ("<p>Often sold out</p>", BUTTON, IN, IN),
    ("", BUTTON, OUT, OUT), ("", DISABLED, OUT, OUT), ("", "", OUT, OUT),
    ("<p class=stock>Out of stock</p>", BUTTON, None, OUT), ("<p>Sold out</p>", "", None, OUT),
    ("<p class=stock>Sold out</p>", "", IN, OUT), ("<p class=stock>Sold out</p>", BUTTON, IN, OUT),
    ("<p>Sold out</p>", DISABLED, IN, OUT), ("<p>Sold out</p>", "", IN, OUT),
    ("<p>Sold out</p>", DISABLED, OUT, OUT), ("", "<button>Sold out</button>", None, OUT),
    ("<p>Sold out. We will tell you as soon as it returns.</p>", "", IN, OUT),
    ("<p>Gift wrap available</p><p>Out of stock</p>", DISABLED, None, OUT),
    ("<p>Cards available</p><p>Out of stock</p>", "", IN, OUT),
    ("<p>Cards available</p>", "", OUT, OUT), ("<p>Cards available</p>", BUTTON, OUT, OUT),
    ("<p>It is available in the best of houses all over town</p>", "", None, None),
)  # fmt: skip
# What the page shows, what the markup states, and what is right. The address ends in 4471203.
SKUS = (
    ("", None, None), ("<p>SKU: A-17</p>", None, "A-17"), ("", "A-17", "A-17"),
    ("<p>Product code: 141677</p>", "1013462", "141677"),
    ("<p>Seller ID 1234567</p>", "A-17", "A-17"),
    ("<p>Quick code: 1203456</p>", None, "1203456"), ("<p>447/1203</p>", None, "447/1203"),
    ("<input type=hidden name=sku value=A-17>", None, "A-17"),
    ("<i class=sku>A-17</i>", None, "A-17"),
    ('<i data-product-id="4471203"></i>', None, "4471203"),
    ('<i data-product-id="4471203"></i>', "A-17", "A-17"),
    ("<p>SKU: A-17-M</p>", ["A-17", "A-17-M", "A-17-L"], "A-17"),
)  # fmt: skip


def ambiguous_page(seed: int) -> tuple[str, str, dict[str, list[str]]]:
    """A page whose price only the shop's other pages can tell: one of two, or far from the name."""
    pick = random.Random(seed)
    price, other = pick.sample(range(20, 60), 2)
    looks = ("<p class=price>£{}.00</p>", "<p>£{}.00</p>", "<center><b>£{}.00</b></center>")
    parts = [pick.choice(looks).format(price), pick.choice((*looks, "")).format(other)]
    pick.shuffle(parts)
    gap = "<p>Made in small batches.</p>"
    body = gap * pick.choice([0, 0, 60]) + (gap * 3).join(parts)
    html = f"<title>Elm Bench</title><h1>Elm Bench</h1>{body}{pick.choice([BUTTON, ''])}"
    return "https://tarn.example/p/1", html, {"price": [str(price)]}


def written_page(seed: int) -> tuple[str, str, dict[str, list[str]]]:
    """The address, the HTML and the right values of one page."""
    pick = random.Random(seed)
    price = Decimal(pick.randrange(900, 90000)) / 100
    body, stated, right = _prices(pick, price)
    notice, button, stock, in_stock = pick.choice(STOCK)
    code, stated_code, sku = pick.choice(SKUS)
    name = pick.choice(NAMES)
    heading = pick.choice(HEADINGS) if pick.random() > 0.03 else "<h3>Help</h3>"
    is_named = "{name}" in heading
    full_name = f"{name} : the one for long days out on the hill" if " : " in heading else name
    title = pick.choice(
        [f"{name} | {SHOP}"] * 4 + [f"{BRAND} {name} - {SHOP}", f"{name} by {BRAND} (New)"]
    )
    if heading == HEADINGS[0] and pick.random() < 0.15:
        title = pick.choice([SHOP, f"Gear for the hills | {SHOP}"])
    offer = [
        {"price": each and f"{each:.2f}", "availability": stock}
        for each in (stated if isinstance(stated, list) else [stated])
    ]
    item = {"@type": "Product", "name": name, "brand": BRAND, "offers": offer, "sku": stated_code}
    if isinstance(stated_code, list):
        item |= {"sku": sku, "hasVariant": [{"sku": s, "offers": offer} for s in stated_code[1:]]}
    markup = f'<script type="application/ld+json">{json.dumps(item)}</script>'
    html = (
        f"<title>{title}</title>{markup * bool(stated or stock or stated_code)}"
        f"<header><a href=/>{SHOP}</a></header><main>"
        f"{heading.format(name=name, brand=BRAND, shop=SHOP)}"
        f"{'<p>Made in small batches.</p>' * pick.choice([0, 0, 0, 0, 2, 8]) * is_named}"
        f"{body}{notice}{code}{button}<p>For long days on the hill.</p></main>"
    )
    right |= {"name": full_name if is_named else None, "availability": in_stock, "sku": sku}
    values = {field: [str(value)] if value else [] for field, value in right.items()}
    if "Sold out" in body:
        del values["availability"]
    return "https://tarn.example/p/4471203", html, values if is_named else {"name": []}


def _prices(pick: random.Random, price: Decimal) -> tuple[str, Decimal | list | None, dict]:
    """The amounts of a page, the price in its markup, and what is right."""
    factors = {"p": "1", "hi": "1.31", "top": "1.6", "lo": "0.71", "small": "0.11", "net": "0.8333"}
    values = {key: round(price * Decimal(factor), 2) for key, factor in factors.items()}
    values |= {"rest": values["hi"] - price, "dozen": price * 11, "third": round(price / 3, 2)}
    shown = {key: f"£{value:,.2f}" for key, value in values.items()}
    shown |= {"bare": f"{price:.2f}", "bare_hi": values["hi"]}
    right = {"price": price, "regular_price": None}
    kinds = {"priced": 62, "unpriced": 18, "scripted": 5, "misleading": 6, "two": 8, "plans": 1}
    (kind,) = pick.choices(list(kinds), list(kinds.values()))
    if kind == "plans":  # far below the name, and all of them in the markup
        plan = "<div aria-checked={}><p>Plan</p><b class=price>{}</b></div>"
        plans = (plan.format(str(key == "p").lower(), shown[key]) for key in ("small", "lo", "p"))
        stated = [values["small"], values["lo"], price]
        return "<p>Oak</p>" * pick.choice([3, 50]) + "".join(plans), stated, {"price": price}
    if kind == "two":  # the markup tells the price from an amount that looks like one too
        other = pick.choice(("<p class=price>{lo}</p>", "<p>{top}</p>", "<s>{hi}</s> <b>{lo}</b>"))
        parts = pick.sample([other, pick.choice(PLAIN[:5])], 2)
        return (
            "<p>Oak</p><p>Oiled</p><p>Light</p>".join(parts).format(**shown),
            price,
            {"price": price},
        )
    if kind == "unpriced":
        stray = pick.choice(STRAYS)
        stated = values["hi"] if "{hi}" in stray and pick.random() < 0.6 else None
        if pick.random() < 0.12:
            stray, stated = "<p>Price on request</p>", price
        return stray.format(**shown), stated, {"price": None}
    if kind == "scripted":  # a script fills the price in
        return pick.choice(("", "", *STRAYS[:3], *STRAYS[5:10])).format(**shown), price, right
    if kind == "misleading":
        whole, cents = f"{price:.2f}".split(".")
        parts = [f"<p class=price>£{whole}{cents}</p>", f"<p>£{whole}</p><p>{cents}</p>"]
        parts += [f"<p class=price>{shown['small']}</p>", f"<p>Price: {shown['dozen']}</p>"]
        if (
            pick.random() < 0.25
        ):  # a script fills in the sale's price, and an extra is all that shows
            extra = f"<p><s>{shown['p']}</s></p>{'<p>Oak</p>' * 5}{parts[2]}"
            return extra, price, {"price": None}
        if pick.random() < 0.15:  # markup is far off too, though less often
            return (
                pick.choice(PLAIN[:5]).format(**shown),
                pick.choice([values["small"], price * 9]),
                right,
            )
        return pick.choice(parts), price, right
    is_sale = pick.random() < 0.3
    parts = [pick.choice(SALES if is_sale else PLAIN if pick.random() < 0.5 else PLAIN[:5])]
    mistakes = [values["hi"]] if is_sale else []
    if parts[0] in PLAIN[:5] or "<s>" in parts[0]:
        other = pick.choice(OTHERS + STRAYS[5:10] + WITH_PRICE_ONLY + AFTER_PRICE + ("",) * 8)
        parts.insert(1 if other in AFTER_PRICE else pick.randrange(2), other)
        is_mistaken = other in OTHERS or other in WITH_PRICE_ONLY[:1]
        mistakes += [
            value for key, value in values.items() if f"{{{key}}}" in other and is_mistaken
        ]
        mistakes += [] if other else [round(price * Decimal("1.08"), 2), price * 100]
    stated = pick.choice([None, None, price, pick.choice(mistakes or [None])])
    right["regular_price"] = values["hi"] if is_sale else None
    return "".join(parts).format(**shown), stated, right
