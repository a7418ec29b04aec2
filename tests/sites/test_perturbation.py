"""No site collapses when one convention is broken. benchmarks/perturbation.py has real sites."""

import pytest

from leadscrawl.config.learning import LearningSettings
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.models.learning import learn_site
from tests.articles.blog_themes import kubrick, page, post
from tests.kinds.pages import GOODS, framed, tiles
from tests.perturbations import PERTURBATIONS, class_names, heading_level, order, perturbed


def readings(pages, perturb):
    documents = [Document(perturbed(one.capture, perturb)) for one in pages]
    assert documents[0].source != Document(perturbed(pages[0].capture, lambda _: None)).source
    model = learn_site(documents[0].site, documents, LearningSettings())
    return [read_page(document, model) for document in documents]


def product(n):
    name = f"{GOODS[n % 6]} {n}"
    main = f"""<div class=product><img src=/{n}.jpg><h1>{name}</h1><div class=buy-box>
<span class=price>£{40 + n}.50</span><form><button>Add to basket</button></form></div>
<p>Light, with a firm grip, and made for {n + 2} days on the hill.</p></div>
<section><h2>You may also like</h2>{tiles(4)}</section>"""
    return framed(name, main, f"https://site.example/goods/item-{n}")


@pytest.mark.parametrize("perturb", PERTURBATIONS)
def test_a_shop_keeps_its_names_and_prices(perturb):
    lists = [
        framed("Hats", f"<h1>Hats</h1>{tiles(9)}", f"https://site.example/k/{n}") for n in "01"
    ]
    found = [r.product for r in readings([*map(product, range(8)), *lists], perturb)]
    assert [one and (one.name, one.price) for one in found] == [
        *((f"{GOODS[n % 6]} {n}", 40.5 + n) for n in range(8)),
        *(None, None),
    ]


@pytest.mark.parametrize("perturb", [class_names, heading_level, order])
def test_a_blog_keeps_its_titles_dates_and_bodies(perturb):
    posts = [post(n) for n in range(1, 9)]
    found = [r.article for r in readings([page(kubrick, p) for p in posts], perturb)]
    assert [(a.title, a.date[:10], a.body) for a in found] == [
        (p.title, str(p.day), "\n".join(p.paragraphs)) for p in posts
    ]
