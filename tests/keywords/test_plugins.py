import re
from pathlib import Path

import pytest

from leadscrawl.config.analysis import Keyword
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.extraction.analysis import Analyser
from tests.keywords.pages import analyse, article

DOCS = Path(__file__).parents[2] / "docs" / "plugins.md"
READING = article("Shoes", "adidas gives 20% off with the code RUN20 this week. " + "word " * 440)


def written(tmp_path, arguments, name="mine"):
    path = tmp_path / f"{name}.py"
    path.write_text(f"from leadscrawl.extraction.plugins import Plugin\nit = Plugin({arguments})")
    return {"plugins": [f"{path}:it"]}


def test_the_plugins_of_the_docs_run(tmp_path):
    path = tmp_path / "my_plugins.py"
    path.write_text(re.search(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1])
    settings = {"plugins": [f"{path}:reading_time", f"{path}:discounts"]}
    analysis = analyse(READING, "adidas", analysis=settings)
    assert analysis.extras == ["reading_minutes=2"]
    assert analysis.findings[0].extras == ["discount=20"]


def test_a_site_plugin_sees_the_pages_and_the_built_in_fields(tmp_path):
    function = "lambda s: {'seen': [len(s.pages), s.fields['country'], s.lookups['rdap']]}"
    settings = written(tmp_path, f"'seen', '1', 'site', ['seen'], {function}")
    metadata = Analyser(Config(analysis=settings)).site("blog.example", [READING], {"rdap": "ie"})
    assert metadata.extras == ("seen=1", "seen=IE", "seen=ie")


@pytest.mark.parametrize("function", ["lambda page: 1 / 0", "lambda page: {'other': 1}"])
def test_a_failing_plugin_loses_only_its_own_fields(tmp_path, caplog, function):
    settings = written(tmp_path, f"'bad', '1', 'page', ['x'], {function}")
    analysis = analyse(READING, "adidas", analysis=settings)
    assert (analysis.extras, len(analysis.findings)) == ([], 1)
    assert "The plugin bad failed on https://blog.example/post" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'a', '1', 'word', ['x'], dict", "page, site or mention"),
        ("'a', '1', 'page', 'x', dict", "list of names"),
        ("'a', '1', 'page', ['topic'], dict", "both give the page field 'topic'"),
        ("(", "SyntaxError"),
    ],
)
def test_a_wrong_plugin_is_refused_at_the_start(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        Analyser(Config(analysis=written(tmp_path, arguments)))


@pytest.mark.parametrize("address", ["missing.py:it", "json", "json:loads", "json:nothing"])
def test_a_wrong_address_is_refused(address):
    with pytest.raises(InputError, match=address):
        Analyser(Config(analysis={"plugins": [address]}))


def test_the_stamp_follows_whatever_changes_the_analysis(tmp_path):
    def stamp(*keywords, **settings):
        return Analyser(Config(**settings), [Keyword.model_validate(k) for k in keywords]).stamp

    topics, model = tmp_path / "topics.toml", tmp_path / "model.npz"
    stamps = [stamp(), stamp("a"), stamp({"name": "a", "exclude": "b"})]
    stamps += [stamp(analysis={"sentiment": "off"}), stamp(analysis={"sentiment_pairs": True})]
    for version in ("1", "22"):
        topics.write_text(f"a = ['word{version}']")
        model.write_text(version)
        plugin = written(tmp_path, f"'a', '{version}', 'page', ['x'], dict", f"v{version}")
        stamps += [
            stamp(metadata={"topics": str(topics)}),
            stamp(analysis={"sentiment": str(model)}),
            stamp(analysis=plugin),
        ]
    assert len(set(stamps)) == len(stamps)
    assert stamp("a", "b") == stamp("b", "a")
