import pytest

from leadscrawl.decisions.keywords import watch
from leadscrawl.reports.options import period_end
from tests.reports.records import column, day, mention, page, product


@pytest.fixture(autouse=True)
def _mentions(store):
    watch(store, ["Puma", "Nike"])
    store.put(
        [
            mention("https://n.example/1", "Puma", 1, 0.8, descriptors=["light", "fast"]),
            mention("https://n.example/2", "Puma", 7, -0.2, descriptors=["light"], snippet="Meh"),
            mention("https://n.example/3", "Puma", 7, part="comment", language="xx"),
            mention("https://n.example/3", "Nike", 3, 0.5, relevance=0.9),
            mention("https://b.example/1", "Nike", 8, -1.0),
        ]
    )


def test_a_week_has_its_count_share_and_mean_of_the_scored(project):
    names = ("period", "site", "keyword", "mentions", "share", "sentiment", "positive", "negative")
    assert column(project.report("mentions"), *names) == [
        (day(8), "b.example", "Nike", 1, 100.0, -1.0, 0, 1),
        (day(1), "n.example", "Puma", 3, 75.0, 0.3, 1, 1),
        (day(1), "n.example", "Nike", 1, 25.0, 0.5, 1, 0),
    ]


def test_mentions_are_filtered_by_part_language_and_relevance(project):
    for filters in ({"part": "comment"}, {"language": "xx"}):
        assert column(project.report("mentions", **filters), "keyword", "sentiment") == [
            ("Puma", None)
        ]
    assert column(project.report("mentions", min_relevance=0.9), "keyword") == ["Nike"]


def test_share_of_voice_comes_with_describing_words(project):
    assert column(project.report("voice"), "keyword", "share", "words") == [
        ("Puma", 60.0, ["light", "fast"]),
        ("Nike", 40.0, []),
    ]
    assert column(project.report("words", limit=1), "word", "mentions", "sentiment") == [
        ("light", 2, 0.3)
    ]


def test_the_snippets_behind_a_row_can_be_fetched(project):
    for row in project.report("mentions"):
        week = {"since": row["period"], "until": period_end(row["period"], "week")}
        behind = project.report("snippets", keyword=row["keyword"], site=row["site"], **week)
        assert behind.total == len(behind.rows) == row["mentions"]
    negative = project.report("snippets", keyword="puma", polarity="negative")
    assert column(negative, "snippet") == ["Meh"]


def test_a_keyword_that_is_not_watched_is_pointed_out(project):
    result = project.report("mentions", keyword="Asics")
    assert not result.rows
    assert "not watched" in result.notes[0]


def test_the_table_ends_with_the_share_of_voice(command):
    assert "light, fast" in command("report", "mentions").stdout.partition("Share of voice")[2]


def test_search_gives_products_then_each_page_once(project, store):
    store.put(product("suede", "Puma Suede", {1: "80"}))
    filler = "word " * 60
    store.put(
        [
            page("https://a.example/suede", "Puma Suede"),
            page("https://n.example/1", "Old", "The suede by Puma"),
            page("https://n.example/1", "New", f"{filler}the Suède by Puma. {filler}", number=2),
            page("https://n.example/2", "Other", "Puma alone"),
        ]
    )
    found = project.search("suede PUMA")
    assert column(found, "title") == ["Puma Suede", "New"]
    assert "the Suède by Puma" in found.rows[1]["excerpt"]
    pages = [project.search("puma", limit=1, offset=n) for n in range(4)]
    assert [column(result, "title") for result in pages] == [["Puma Suede"], ["New"], ["Other"], []]
    assert column(project.search("puma", site="n.example", until=day(2)), "title") == [
        "Old",
        "Other",
    ]


def test_search_covers_comments_phrases_and_publication_dates(project, store):
    comments = [{"text": "Nice walk."}, {"text": "My sole came off at once."}]
    store.put(
        [
            page("https://n.example/1", "Read", "A walk.", 9, comments=comments, published=day(2)),
            page("https://n.example/2", "Undated", "It came with one sole, off white.", 9),
        ]
    )
    assert sorted(column(project.search("sole came off"), "title")) == ["Read", "Undated"]
    assert column(project.search('"sole came off"'), "excerpt") == [comments[1]["text"]]
    assert column(project.search("sole", until=day(5)), "title") == ["Read"]
    assert column(project.search("sole", since=day(5)), "title") == ["Undated"]
