import re

import pytest

from leadscrawl.store import open_store
from tests.articles.blog_themes import page, post, wordpress_classic
from tests.command_line import leadscrawl
from tests.demo_pages import take_in
from tests.wrappers.sites import category, product


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    path = tmp_path_factory.mktemp("wrapper") / "store.db"
    pages = [product(n, title=f"Lamp \x1b[31m[bold]{n}") for n in range(12)]
    with open_store(path) as store:
        take_in(store, [page.capture for page in (*pages, *map(category, range(100, 105)))])
    return path


def test_it_shows_the_grammar_and_a_sample_table(learned):
    ran = leadscrawl("wrapper", "shop.example", "--store", learned, "--pages", 2)
    assert ran.code == 0
    assert "<td> $weight" in ran.out
    assert re.search(r"\$weight +Weight +structure +\d+ kg +\d+ kg *\n", ran.out)


def test_it_says_which_field_holds_the_price_and_the_name(learned):
    shown = leadscrawl("wrapper", "shop.example", "--store", learned).out
    assert re.search(r"\n\$\S+ +price .*\d", shown)
    assert re.search(r"\n\$\S+ +name +Lamp", shown)


def test_it_says_which_fields_hold_a_posts_parts(tmp_path):
    with open_store(tmp_path / "store.db") as store:
        take_in(store, [page(wordpress_classic, post(n)).capture for n in range(1, 9)])
    shown = leadscrawl("wrapper", "notes.example", "--store", tmp_path / "store.db").out
    for role in ("title", "date", "author", "body"):
        assert re.search(rf"\n\$\S+ +{role} ", shown), role


def test_crawled_text_stays_text(learned):
    shown = leadscrawl("wrapper", "shop.example", "--store", learned).out
    assert "[bold]" in shown
    assert "\x1b" not in shown


def test_another_template_can_be_chosen(learned):
    refused = leadscrawl("wrapper", "shop.example", "--store", learned, "--template", "x")
    assert refused.code == 1
    second = re.search(r"has no template x\. It has \w+, (\w+)", refused.err)[1]
    shown = leadscrawl("wrapper", "shop.example", "--store", learned, "--template", second).out
    assert f"Grammar of {second}" in shown
    assert "<li.card>+" in shown
    assert "$weight" not in shown


def test_a_site_with_too_few_pages(tmp_path):
    with open_store(tmp_path / "store.db") as store:
        take_in(store, [product(1).capture])
    ran = leadscrawl("wrapper", "shop.example", "--store", tmp_path / "store.db")
    assert ran.code == 1
    assert "No template of shop.example has been learned" in ran.err
