import json
from pathlib import Path

import pytest

from leadscrawl.errors import InputError

PARAGRAPH = "<p>The race starts at the old bridge and follows the river down to the town.</p>"
POST = f"""<html lang=en><head><title>Two pairs</title>
<link rel=canonical href="https://blog.example/2025/03/two-pairs/">
<meta property="og:type" content="article">
<meta property="article:published_time" content="2025-03-01"></head>
<body><article><h1>Two pairs</h1>
<p>I love my new adidas shoes but the Puma ones fell apart after the second run.</p>
{PARAGRAPH * 6}</article>"""


@pytest.fixture
def mentions(run):
    Path("post.html").write_text(POST)
    run("import", "post.html")

    def export(*options):
        lines = run("export", "mentions", "--format", "jsonl", *options).splitlines()
        return sorted((row["keyword"], row["polarity"]) for row in map(json.loads, lines))

    return export


def test_adding_a_keyword_finds_its_past_mentions_and_removing_drops_them(run, mentions):
    assert mentions() == []
    run("keywords", "add", "adidas", "Puma")
    assert mentions() == [("Puma", "negative"), ("adidas", "positive")]
    run("keywords", "remove", "Puma")
    assert mentions() == [("adidas", "positive")]


def test_a_new_definition_replaces_the_old_and_a_bare_name_keeps_it(run, mentions):
    run("keywords", "add", "Puma")
    run("keywords", "add", "Puma", "--exclude", "adidas")
    run("keywords", "add", "Puma")
    listed = json.loads(run("keywords", "list", "--json"))
    assert (listed["exclude"], listed["mentions"], mentions()) == (["adidas"], 0, [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["keywords", "add", "?"], "no letter or digit"),
        (["keywords", "add", "a", "b", "--alias", "c"], "one at a time"),
        (["keywords", "remove", "Nike"], "not watched"),
        (["keywords", "remove", "Asics"], "project file"),
        (["tag", "shop.example", "other", "--remove"], "has no tag 'other'"),
        (["tag", "shop.example", " "], "from 1 to 100"),
    ],
)
def test_mistakes_are_explained(run, words, message):
    Path("leadscrawl.toml").write_text('keywords = ["Asics"]')
    run("tag", "shop.example", "rival")
    with pytest.raises(InputError, match=message):
        run(*words)


@pytest.mark.parametrize("place", ["www.blog.example", "http://blog.example/2025/03/two-pairs"])
def test_a_tag_on_a_site_or_a_url_filters(run, mentions, place):
    run("keywords", "add", "adidas")
    run("tag", "blog.example/about", "Press")
    assert mentions("--tag", "press") == []
    run("tag", place, "Press")
    assert mentions("--tag", "press") == [("adidas", "positive")]
    run("tag", place, "PRESS", "--remove")
    assert run("tag").count("Press") == 1
