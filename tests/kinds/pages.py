"""Small invented pages of every kind."""

import json

from leadscrawl.html.document import Document

GOODS = ["Moss Beanie", "Cairn Dry Bag", "Lode Head Torch", "Tarn Socks", "Fell Cap", "Ridge Flask"]
STORIES = [
    "Harbour works will close the quay until spring",
    "Why tents cost more than they did last year",
    "The bakery that outlived three landlords",
    "Cycle shops report a slow start to the season",
    "Council settles its dispute with the ferry firm",
]
PROSE = {
    "en": "The first stock reached independent shops this week, and their owners gave it a guarded "
    "welcome. Early buyers liked the fit, but several asked why the price had gone up again.",
    "de": "Die ersten Lieferungen haben in dieser Woche den Fachhandel erreicht. Viele Händler "
    "äußerten sich zurückhaltend, weil die Kundschaft über höhere Kosten klagt und weniger kauft.",
    "fr": "Les premières livraisons sont arrivées cette semaine dans les magasins. Les commerçants "
    "restent prudents, car la clientèle se plaint déjà d'une hausse qu'elle juge très élevée.",
    "pl": "Pierwsze dostawy dotarły w tym tygodniu do sklepów. Właściciele są ostrożni, ponieważ "
    "klienci skarżą się na rosnące koszty i coraz częściej odkładają zakupy na później.",
    "cs": "První dodávky dorazily tento týden do obchodů. Majitelé jsou opatrní, protože zákazníci "
    "si stěžují na vyšší náklady a čím dál častěji odkládají své nákupy na později.",
    "tr": "İlk teslimatlar bu hafta mağazalara ulaştı. Mağaza sahipleri temkinli, çünkü müşteriler "
    "artan maliyetlerden şikayet ediyor ve alışverişlerini giderek daha sık erteliyor.",
    "ru": "Первые партии поступили в магазины на этой неделе. Владельцы осторожны, потому что "
    "покупатели жалуются на рост расходов и всё чаще откладывают покупки на потом.",
    "el": "Οι πρώτες παρτίδες έφτασαν στα καταστήματα αυτή την εβδομάδα. Οι ιδιοκτήτες είναι "
    "επιφυλακτικοί, επειδή οι πελάτες παραπονιούνται για το αυξημένο κόστος.",
    "ja": "最初の入荷分が今週、各地の専門店に届きました。店主たちは慎重な見方を示しており、"
    "客からは値上げの理由を尋ねる声が相次いでいるということです。",
    "zh": "第一批货物本周已经到达各地的专卖店。店主们的态度比较谨慎，因为不少顾客抱怨成本上涨，"
    "并且越来越多地推迟购买计划。",
    "ko": "첫 물량이 이번 주 각 지역의 전문 매장에 도착했습니다. 점주들은 신중한 태도를 보이고 "
    "있으며, 손님들은 비용이 오른 이유를 묻고 있습니다.",
}
SHOP_MENU = ["Women", "Men", "Home", "Offers"]
BANNER = (
    "<div class='cookie-banner'><p>We and our partners use cookies to measure visits and to show "
    "personalised ads. You can withdraw your consent at any time in the privacy settings.</p>"
    "<button>Accept all</button></div>"
)


def bare(title, body, url="https://site.example/a/harrow", status=200, head="", attributes=""):
    html = f"<html><head><title>{title}</title>{head}</head><body {attributes}>{body}</body></html>"
    return Document.from_html(html, url, status)


def framed(title, main, url="https://site.example/a/harrow", menu=SHOP_MENU, cart=True, **rest):
    links = " ".join(f"<a href='/k/{n}'>{name}</a>" for n, name in enumerate(menu))
    body = (
        f"<header><a class='logo' href='/'>Fellgate</a>{cart * '<a href=/cart>Basket (0)</a>'}"
        f"<nav>{links}</nav></header><main>{main}</main><footer>"
        f"{cart * '<a href=/help/1>Delivery</a>'} <a href='/help/2'>Contact</a></footer>"
    )
    return bare(f"{title} | Fellgate", body, url, **rest)


def marked(item):
    return f"<script type='application/ld+json'>{json.dumps(item)}</script>"


def tiles(count=6, button="", money="£{}.00"):
    return "<ul>{}</ul>".format(
        "".join(
            f"<li class='card'><a href='/goods/item-{n}'><img src='/{n}.jpg'>{GOODS[n % 6]}</a> "
            f"<span class='price'>{money.format(12 + n)}</span>{button}</li>"
            for n in range(count)
        )
    )


def teasers(text="A wet month kept buyers away, though repairs held up well."):
    return "".join(
        f"<article><h2><a href='/s/{n}'>{story}</a></h2><time>{n + 1} April 2025</time>"
        f"<p>{text}</p></article>"
        for n, story in enumerate(STORIES)
    )


def offer(name="Harrow Trail Shoe", price="£42.00", button="Add to basket", text=None):
    return (
        f"<div class='product'><img src='/main.jpg'><h1>{name}</h1><span class='price'>{price}"
        f"</span><form><button>{button}</button></form><p>{text or 'Light, with a firm grip.'}</p>"
        "</div>"
    )


def story(title=STORIES[0], language="en", date="12.03.2025", paragraphs=4):
    prose = f"<p>{PROSE[language]}</p>" * paragraphs
    return f"<article><h1>{title}</h1><p>{date}</p>{prose}</article>"
