"""A store keeps to its own project's settings, wherever it is opened from."""

import shutil

import pytest

from leadscrawl.cli.options import opened
from leadscrawl.config.storage import MAX_KEEP_DAYS
from leadscrawl.decisions.settings import settings_for
from leadscrawl.records.facts import Body
from leadscrawl.records.projects import RememberedProject
from leadscrawl.records.state import Site
from leadscrawl.store import open_store
from tests.command_line import leadscrawl
from tests.formats.stores import released_file

OWN = """
keywords = ["Velmora"]
[store]
keep_bodies_days = 3650
[analysis]
sentiment = "off"
[[sites]]
url = "shop.example"
pins = { price = "b" }
"""
UNRELATED = 'keywords = ["Other"]\nsites = ["other.example"]\n[store]\nkeep_bodies_days = 1\n'
EXPECTED = (["Velmora"], 3650, "off", {"price": "b"})


@pytest.fixture
def within(tmp_path, monkeypatch):
    """Moves to a folder, which gets the project file if one is given."""

    def move(name, project=None):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        if project is not None:
            (folder / "leadscrawl.toml").write_text(project)
        monkeypatch.chdir(folder)
        return folder

    return move


@pytest.fixture(params=["sqlite", "search"])
def location(request, tmp_path):
    """Of a store outside every project's folder."""
    is_search = request.param == "search"
    return request.getfixturevalue("search_url") if is_search else str(tmp_path / "far.db")


def use(location=None):
    with opened(location and str(location), create=True) as (store, config):
        store.put([Site(id="shop.example", start_url="https://shop.example/")])
        return summary(config)


def summary(config):
    names = [keyword.name for keyword in config.keywords]
    days, sentiment = config.store.keep_bodies_days, config.analysis.sentiment
    return names, days, sentiment, config.pins("shop.example")


@pytest.mark.parametrize("other", [None, UNRELATED], ids=["no project", "unrelated"])
def test_from_another_folder_the_project_governs_even_once_it_is_gone(within, location, other):
    own = within("own", OWN)
    assert use(location) == EXPECTED
    within("other", other)
    assert use(location) == summary(settings_for(store=location)) == EXPECTED
    (own / "leadscrawl.toml").write_text(OWN.replace("3650", "4000"))
    assert use(location)[1] == 4000
    shutil.rmtree(own)
    assert use(location) == (["Velmora"], 4000, "off", {"price": "b"})


def test_a_project_that_turned_to_another_store_leaves_the_old_one_as_it_was(within):
    own = within("own", OWN)
    use()
    within("own", UNRELATED + 'url = "new.db"\n')
    assert use(own / "leadscrawl.db") == EXPECTED


def test_a_file_that_names_the_store_takes_it_over(within, tmp_path):
    within("own", OWN)
    use(far := tmp_path / "far.db")
    within("new", UNRELATED + f"url = '{far}'\n")
    assert use()[:2] == (["Other"], 1)


def test_a_moved_project_is_known_by_its_settings_and_can_be_edited(within, tmp_path):
    project = OWN + "[compare]\ncatalogue = 'mine.csv'\n"
    own = within("own", project)
    use(far := tmp_path / "far.db")
    within("moved", project)
    shutil.rmtree(own)
    use(far)
    within("moved", project.replace("3650", "30"))
    assert use(far)[1] == 30


def test_a_store_made_without_a_project_keeps_the_defaults_until_its_folder_has_one(within):
    store = within("own") / "leadscrawl.db"
    use()
    within("other", UNRELATED)
    assert use(store) == ([], 90, "builtin", {})
    within("own", OWN)
    assert use() == EXPECTED


def test_a_project_that_is_asked_for_is_used_but_shortens_no_retention(within, monkeypatch):
    own = within("own", OWN)
    use()
    with monkeypatch.context() as patch:
        patch.setenv("LEADSCRAWL_PROJECT", str(within("other", UNRELATED) / "leadscrawl.toml"))
        assert use(own / "leadscrawl.db")[:2] == (["Other"], 3650)
    (own / "leadscrawl.toml").unlink()
    assert use(own / "leadscrawl.db") == EXPECTED


def test_no_secret_is_remembered(within):
    own = within(
        "own",
        """
        sites = [{ url = "https://me:hush@shop.example/" }]
        schedule.broker = "redis://:hush@queue.example/0?password=hush"
        alerts.receivers = [{ name = "chat", type = "apprise", url = "slack://hush/hush" }]
        alerts.rules = [{ name = "all", type = "change", to = "chat" }]
        """,
    )
    use()
    assert b"hush" not in (own / "leadscrawl.db").read_bytes()
    (own / "leadscrawl.toml").unlink()
    config = settings_for()
    assert (list(config.all_sites), config.alerts.rules[0].to) == (["shop.example"], ("chat",))


@pytest.mark.parametrize("other", [None, UNRELATED], ids=["no project", "unrelated"])
def test_a_released_store_is_not_pruned_on_a_guess(within, tmp_path, monkeypatch, other):
    old = released_file(tmp_path)
    monkeypatch.setenv("LEADSCRAWL_TIME_SHIFT", str(1000 * 86400))
    within("other", other)
    refused = leadscrawl("prune", "--store", old)
    assert (refused.code, "give --days" in refused.err) == (1, True)
    assert settings_for(store=str(old)).store.keep_bodies_days == MAX_KEEP_DAYS
    with open_store(old) as store:
        assert (store.count(Body), store.count(RememberedProject)) == (219, 0)


def test_a_released_store_finds_its_project_beside_it_or_by_its_sites(within, tmp_path):
    beside = released_file(within("own", OWN.replace("[store]", "[store]\nurl = 'old.db'")))
    within("other", UNRELATED)
    assert use(beside) == EXPECTED
    far = released_file(tmp_path)
    within("by-site", OWN + "[[sites]]\nurl = 'tarnside.localhost:35553'\n")
    use(far)
    within("other")
    assert use(far) == EXPECTED
