import pytest

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.sites.topics import load_topics
from tests.keywords.pages import article


def topic(title, text="", language="en", file=None):
    return load_topics(file and str(file)).classify(title, [text], language)


@pytest.mark.parametrize(
    ("language", "title", "text", "expected"),
    [
        ("en", "A late goal", "The striker won the league for his coach.", "sport"),
        ("en", "Leather boots", "", "fashion"),
        ("de", "Streit in Berlin", "Die Koalition verlor die Wahlen im Bundestag.", "politics"),
        ("pl", "Nowy przepis", "Dodaj mąkę i cukier.", "food"),
        ("ja", "決算を発表", "売上と利益が増えた。", "business"),
        ("en", "About us", "We are a small team and have a cat.", None),
        ("en", "Notes", "word " * 500 + "coffee cake", None),
    ],
)
def test_default_topics(language, title, text, expected):
    assert topic(title, text, language) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.toml", 'road = ["shoe", "asphalt"]\ntrail = ["shoe", "mud*", "fell race"]'),
        ("t.csv", 'Topic;Words\nroad;shoe, asphalt\ntrail;"shoe; mud*"\ntrail;fell race\n'),
    ],
)
def test_a_users_topics_replace_the_default_ones(tmp_path, name, content):
    file = tmp_path / name
    file.write_text(content)
    assert topic("Shoes", "Shoes for muddy fell races", file=file) == "trail"
    assert topic("Shoes", "shoes " * 9, file=file) is None  # a word of every topic tells nothing
    assert topic("Football league", file=file) is None


@pytest.mark.parametrize(
    ("content", "message"), [("a = 1", "as a list"), ("a = [", "TOML"), ("", "no topics")]
)
def test_a_wrong_topics_file_is_refused(tmp_path, content, message):
    (tmp_path / "t.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        load_topics(str(tmp_path / "t.toml"))


def test_a_site_has_the_topic_of_many_of_its_pages():
    def site_topic(*titles):
        readings = [article(title, "This is what we have to say today.") for title in titles]
        return Analyser(Config()).site("blog.example", readings).topic

    assert site_topic("Football", "Tennis", "A recipe", "Hello") == "sport"
    assert site_topic("Football", "Elections", "A recipe", "Hotels") is None


def test_the_folders_of_an_address_name_its_topic():
    reading = article("Back at last", "He is back.", url="https://news.example/sport/back-at-last")
    assert Analyser(Config()).page(reading).topic == "sport"
