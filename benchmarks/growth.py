"""Whether reading stays linear on pages that repeat one awkward thing, up to the limits.

python benchmarks/growth.py

Each page is read as a product and as an article at two sizes. Four times the size should take
about four times as long; sixteen would be quadratic.
"""

import time

from leadscrawl.articles.reading import read_article
from leadscrawl.config.analysis import Keyword
from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.project import Config
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.reading import Reading
from leadscrawl.html.document import Document
from leadscrawl.html.links import anchors
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.models.learning import learn_site
from leadscrawl.shops.reading import read_product

SMALL = 2000
NOTICEABLE_SECONDS = 0.3  # below it, a ratio is noise
ANALYSER = Analyser(Config(), [Keyword(name="Velmora")])
JSON_LD = '<script type="application/ld+json">{}</script>'
PAGES = {
    "prices": lambda n: "".join(f"<span class=price>{i},99 €</span> " for i in range(n)),
    "prices in one text": lambda n: "<p>" + "was 12,99 € " * n,
    "digits": lambda n: "<p>€ " + "1,234 " * 5 * n,
    "one word": lambda n: "<p>" + "a" * 50 * n,
    "spaces": lambda n: "<p>Price" + " \u00a0" * 20 * n + "5",
    "headings": lambda n: "".join(f"<h1>Boot {i}</h1>" for i in range(n)),
    "buttons": lambda n: "<button>Add to cart</button>" * n,
    "tiles": lambda n: "".join(f"<li><a href=/p/{i}>Boot {i}</a> <b>{i} €</b>" for i in range(n)),
    "rows": lambda n: "<table>" + "".join(f"<tr><th>Size {i}:<td>{i} kg" for i in range(n)),
    "lines": lambda n: "".join(f"<b>SKU:</b> {i}<br>" for i in range(n)),
    "paragraphs": lambda n: "".join(
        f"<p>I love Velmora, part {i} of a tale.</p>" for i in range(n)
    ),
    "comments": lambda n: (
        "<ol id=comments>"
        + "".join(
            f"<li class=comment><cite>a{i}</cite><time>2025-01-02</time><p>Fine {i}"
            for i in range(n)
        )
    ),
    "deep": lambda n: ("<div>a" * 400 + "</div>" * 400) * (n // 400),
    "microdata": lambda n: (
        '<div itemscope itemtype="https://schema.org/Product">'
        + "<i itemprop=offers itemscope itemtype=Offer><b itemprop=price>5</b></i>" * n
    ),
    "open JSON-LD": lambda n: JSON_LD.format('{"a":[' * 5 * n),
    "broken JSON-LD": lambda n: JSON_LD.format('{"@type":"Product","name":"a" "b",' * n),
    "state": lambda n: "<script>" + 'var p = {"price": 5, "sku": "' * n + "</script>",
    "styles": lambda n: "<style>" + ".a .b{display:none;" * n + "</style>",
    "classes": lambda n: '<p class="' + " ".join(f"price-{i}" for i in range(n)) + '">5 €',
    "attributes": lambda n: f"<p {' '.join(f'a{i}=1' for i in range(500))}>5 €" * (n // 500),
}


def seconds(body):
    head = "<html lang=en><title>Boot</title><h1>Boot</h1><p>20 €</p><button>Add to cart</button>"
    started = time.process_time()
    document = Document.from_html(head + body)
    page_kind(document)
    anchors(document)
    ANALYSER.page(Reading(document, None, None, "product", product=read_product(document)))
    ANALYSER.page(Reading(document, None, None, "article", article=read_article(document)))
    copies = [Document.from_html(f"{head}<p>{n}</p>{body}", f"{document.url}{n}") for n in range(3)]
    learn_site("site.example", copies, LearningSettings(n=2))
    return time.process_time() - started


if __name__ == "__main__":
    seconds(PAGES["paragraphs"](50))  # imports
    print(f"| Repeated | {SMALL:,} times, s | {4 * SMALL:,} times, s | Growth |")
    print("|---|---|---|---|")
    for name, make in PAGES.items():
        small, large = seconds(make(SMALL)), seconds(make(4 * SMALL))
        growth = f"{large / small:.1f}" if large > NOTICEABLE_SECONDS else ""
        print(f"| {name} | {small:.2f} | {large:.2f} | {growth} |", flush=True)
