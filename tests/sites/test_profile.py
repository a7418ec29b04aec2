import pytest

from leadscrawl.config.learning import LearningSettings
from leadscrawl.kinds.clusters import learn_clusters, nearest_cluster
from leadscrawl.kinds.commerce import commerce
from leadscrawl.kinds.deciding import page_kind, site_scores
from leadscrawl.kinds.model import Profile
from leadscrawl.kinds.patterns import url_pattern
from leadscrawl.sites.profiling import learn_profile
from leadscrawl.wrappers.model import Match, Sample, Template
from tests.kinds.pages import GOODS, STORIES, bare, framed, marked, offer, story, tiles

SITE = "https://site.example"


def fits(template):
    return Match(Template(id=template, pages=10), 1.0, [])


def products(count=10):
    names = [f"{GOODS[n % 6]} {n}" for n in range(count)]
    return [framed(name, offer(name), f"{SITE}/goods/item-{n}") for n, name in enumerate(names)]


def categories(count=4):
    return [framed("Hats", "<h1>Hats</h1>" + tiles(12 + n), f"{SITE}/k/{n}") for n in range(count)]


def posts(date="12 March 2025", cart=False, **rest):
    return [
        framed(title, story(title, date=date), f"{SITE}/story-{n}", cart=cart, **rest)
        for n, title in enumerate(STORIES * 2)
    ]


def learn(documents, signals=(), **settings):
    samples = [Sample(document, None) for document in documents]
    return learn_profile(samples, LearningSettings(**settings), frozenset(signals))


def test_the_nine_features():
    page = bare(
        "Harrow",
        "<a href='/cart'>Basket</a><a href='/w'>Wishlist</a><a href='/g'>Warranty</a>"
        "<p>Price: <b class='salePrice'>£42.00</b> with VAT, was £50.00. Free shipping and returns."
        "</p><button>Buy now</button><a href='/how-to-pack-a-bag-well'>How to pack a bag</a>",
    )
    assert tuple(commerce(page)) == (1, 1, 1, 1, 1, 1, 2, 1, 2)
    assert commerce(page).is_e_commerce


def test_words_about_prices_are_not_a_shop():
    assert not commerce(bare("Tents", "<p>The price rose to £42 with tax.</p>")).is_e_commerce


def test_a_shop_has_a_cluster_for_each_kind():
    profile = learn(products() + categories())
    assert profile.category == "shop"
    found = {cluster.kind: (cluster.pages, cluster.buy_buttons) for cluster in profile.clusters}
    assert found == {"product": ({"product": 10}, 1), "category": ({"category": 4}, 0)}
    assert Profile.model_validate_json(profile.model_dump_json()) == profile


@pytest.mark.parametrize(("pages", "kind"), [(products, "product"), (categories, "category")])
def test_a_sample_of_one_kind_is_not_cut_in_two(pages, kind):
    profile = learn(pages(8))
    assert [cluster.kind for cluster in profile.clusters] == [kind]
    assert page_kind(products(1)[0], profile) == "product"
    assert page_kind(categories(1)[0], profile) == "category"


def test_a_cluster_speaks_for_the_pages_near_it():
    pages = [(d, "product") for d in products()] + [(d, "category") for d in categories()]
    clusters = learn_clusters(pages)
    page = products(1)[0]
    helped = site_scores(page, Profile(clusters=clusters), None)
    alone = site_scores(page, Profile(), None)
    assert helped["product"] - helped["category"] > alone["product"] - alone["category"] + 1
    assert nearest_cluster(clusters, bare("Gallery", "<img src='a.jpg'>" * 400)) is None


def test_k_means_moves_a_page_to_the_cluster_that_it_resembles():
    mistaken = [(d, "product") for d in products() + categories(1)]
    clusters = learn_clusters(mistaken + [(d, "category") for d in categories()])
    found = {cluster.kind: cluster.pages for cluster in clusters}
    assert found == {"product": {"product": 10}, "category": {"category": 4, "product": 1}}


def test_pages_that_their_platform_names_count_without_being_examined():
    named = [
        framed(f"Cap {n}", offer(), f"{SITE}/goods/{n}-cap", attributes="class=single-product")
        for n in range(30)
    ]
    profile = learn_profile([Sample(page, fits("a")) for page in named], LearningSettings())
    assert profile.templates == {"a": {"product": 30}}
    assert profile.clusters[0].pages == {"product": 8}
    assert page_kind(named[0], profile, fits("a")) == profile.settled[0].kind == "product"


def test_a_category_of_one_plain_tile_is_no_product():
    def page(target):
        tile = f"<div><a href='{target}'>Sac Brume</a><span> 89,00 €</span></div>"
        return framed("Sacs à dos", f"<h1>Sacs à dos</h1>{tile}", f"{SITE}/c/packs")

    profile = learn([*products(), *categories(), page("/goods/brume")])
    assert page_kind(page("/goods/brume"), profile) == "category"
    assert page_kind(page("/brands/brume"), profile) == "product"


def test_m_and_p_decide_what_is_a_shop():
    mixed = products(4) + posts()
    assert learn(mixed, p=0.2).category == "shop"
    assert learn(mixed, p=0.5).category == "blog"
    assert any("of 6 drawn" in line for line in learn(mixed, m=6).evidence)


def test_a_cart_in_the_menu_does_not_make_a_blog_a_shop():
    assert learn(posts(cart=True)).category == "blog"


def test_news_is_told_by_its_own_evidence():
    assert learn(posts()).category == "blog"
    assert learn(posts(), ["news-sitemap"]).category == "news"
    assert learn(posts(menu=["Politik", "Wirtschaft", "Sport"])).category == "news"
    assert learn(posts(head=marked({"@type": "NewsArticle"}))).category == "news"


def test_undated_text_is_a_blog_only_with_a_feed():
    assert learn(posts(date="")).category == "other"
    assert learn(posts(date=""), ["feed"]).category == "blog"


def test_a_shops_posts_are_articles_and_its_front_page_is_not_a_product():
    post = framed(STORIES[0], story(), f"{SITE}/blog/harbour-works")
    profile = learn([*products(), *categories(), post])
    assert page_kind(post, profile) == "article"
    assert page_kind(framed("Fellgate", offer() + tiles(), f"{SITE}/"), profile) == "other"


def test_a_blogs_standing_page_is_no_article():
    page = framed(
        "Our club", story("Our club", date=""), f"{SITE}/club", attributes="class=page-id-7"
    )
    assert page_kind(page, learn(posts())) == "other"


def test_a_settled_template_decides_without_a_look_at_the_page():
    samples = [Sample(document, fits("a")) for document in products()]
    profile = learn_profile(samples, LearningSettings())
    blank = framed("Harrow", story("Harrow"), f"{SITE}/goods/harrow")
    assert page_kind(blank, profile, fits("a")) == "product"
    assert page_kind(blank, profile, fits("b")) == "article"
    elsewhere = framed(STORIES[0], story(), f"{SITE}/blog/2025/03/harbour")
    assert page_kind(elsewhere, profile, fits("a")) == "article"
    missing = framed("Not found", "<h1>Page not found</h1>", f"{SITE}/goods/old")
    assert page_kind(missing, profile, fits("a")) == "gone"


@pytest.mark.parametrize(
    ("attributes", "count", "is_settled"),
    [("class=tax-product_cat", 3, True), ("class=tax-product_cat", 2, False), ("", 3, False)],
)
def test_few_pages_settle_a_template_only_if_their_platform_names_them(
    attributes, count, is_settled
):
    pages = [
        framed("Hats", "<h1>Hats</h1>" + tiles(12), f"{SITE}/category/{n}", attributes=attributes)
        for n in "abc"[:count]
    ]
    profile = learn_profile([Sample(page, fits("a")) for page in pages], LearningSettings())
    assert [settled.kind for settled in profile.settled] == ["category"] * is_settled


def test_a_template_of_two_kinds_at_like_addresses_is_not_settled():
    lists = [framed("Hats", "<h1>Hats</h1>" + tiles(12), f"{SITE}/goods/hats-{n}") for n in "ab"]
    samples = [Sample(document, fits("a")) for document in products(20) + lists]
    profile = learn_profile(samples, LearningSettings())
    assert profile.settled == ()
    assert page_kind(lists[0], profile, fits("a")) == "category"


def test_the_order_of_the_sample_does_not_matter():
    pages = products() + categories() + posts()
    assert learn(pages, m=9) == learn(pages[::-1], m=9)


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/", "/"),
        ("/de-ch/collections/hats/products/moss.html", "/collections/*/products/*"),
        ("/tv/oled-55", "/tv/*"),
        ("/2018/06/20/harbour/index.html", "/{n}/{n}/{n}/*"),
        ("/index.php?route=product/product&product_id=4", "/?product_id&route=product/product"),
    ],
)
def test_url_patterns(path, pattern):
    assert url_pattern(SITE + path) == pattern


def test_a_sample_of_lists_alone_does_not_turn_the_products_into_lists():
    lists = [framed("Hats", "<h1>Hats</h1>" + tiles(12), f"{SITE}/hats-{n}") for n in range(40)]
    profile = learn_profile([Sample(page, fits("a")) for page in lists], LearningSettings())
    assert page_kind(framed("Cap", offer("Cap"), f"{SITE}/cap"), profile, fits("a")) == "product"


@pytest.mark.parametrize("button", ["Add to basket", "Make it mine"])
def test_a_brands_link_before_the_price_does_not_make_a_list_of_one(button):
    box = f"<div><a href=/velmora>Velmora</a> <span class=price>£42.00</span></div><button>{button}"
    names = [f"{GOODS[n % 6]} {n}" for n in range(12)]
    goods = [
        framed(name, f"<h1>{name}</h1>{box}", f"{SITE}/{n}-cap") for n, name in enumerate(names)
    ]
    profile = learn(goods + categories())
    assert [page_kind(page, profile) for page in goods] == [page_kind(page) for page in goods]
    assert page_kind(goods[0]) == "product"
