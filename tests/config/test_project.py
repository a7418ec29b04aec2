"""The project file: what it says, where it is found, and how its mistakes are told."""

import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leadscrawl.config.project import Config, load_config
from leadscrawl.errors import InputError
from tests.command_line import leadscrawl

HOOK = '[[alerts.receivers]]\nname = "team"\ntype = "webhook"\n'
SITE = '[[sites]]\nurl = "a.example"\n'


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "leadscrawl.toml"


def read(path, text):
    path.write_text(text, encoding="utf-8")
    return load_config(path)


def mistake(path, text):
    with pytest.raises(InputError) as raised:
        read(path, text)
    return str(raised.value)


def test_init_writes_a_project_and_never_replaces_one(path):
    assert leadscrawl("init", "www.A.example", "a.example", "https://bü.example/de/").code == 0
    written = path.read_text(encoding="utf-8")
    assert [site.url for site in load_config().sites] == ["a.example", "https://bü.example/de/"]
    assert "exists already" in leadscrawl("init").err
    assert path.read_text(encoding="utf-8") == written


def test_each_example_that_init_comments_out_is_valid_and_shows_the_default(path):
    leadscrawl("init")
    config = read(path, re.sub(r"(?m)^#(?=[^ ]|    )", "", path.read_text()))
    assert (len(config.keywords), len(config.alerts.rules), len(config.sites)) == (2, 1, 1)
    assert config.crawl.model_dump(exclude={"contact"}) == Config().crawl.model_dump(
        exclude={"contact"}
    )
    assert config.store.keep_bodies_days == Config().store.keep_bodies_days


def test_a_sites_own_settings_win_and_the_rest_are_shared(path):
    shared = '[crawl]\ndelay = 3\nmax_pages = 50\n[schedule]\nevery = "2d"\nhours = "1-5"\n'
    config = read(path, f'{shared}{SITE}delay = 1.0\nevery = "6h"\n')
    own, other = config.crawl_settings("a.example"), config.crawl_settings("b.example")
    assert (own.delay, own.max_pages, other.delay) == (1, 50, 3)
    timing = config.timing("a.example")
    assert (timing.every, timing.hours) == (timedelta(hours=6), "1-5")


def test_the_project_files_entry_wins_over_the_site_lists(path):
    (path.parent / "sites.csv").write_text("url,delay\nwww.a.example,9\nb.example,8\n")
    config = read(path, f'site_list = "sites.csv"\n{SITE}delay = 2\n')
    assert [config.crawl_settings(site).delay for site in config.all_sites] == [2, 8]


def test_paths_are_meant_from_the_files_folder(path):
    (folder := path.parent / "elsewhere").mkdir()
    text = 'store = "my.db"\n[analysis]\nplugins = ["p.py:x", "m:y"]\nsentiment = "neural"\n'
    config = read(folder / "p.toml", text)
    assert config.store.url == str(folder / "my.db")
    assert config.analysis.plugins == (f"{folder}/p.py:x", "m:y")
    assert config.analysis.sentiment == "neural"
    assert read(folder / "p.toml", "").store.url == str(folder / "leadscrawl.db")


def test_the_store_comes_from_the_option_then_the_environment_then_the_file(path, monkeypatch):
    assert read(path, '[store]\nurl = "http://file:9200"').store.url == "http://file:9200"
    monkeypatch.setenv("LEADSCRAWL_STORE", "environment.db")
    assert load_config().store.url == "environment.db"
    assert load_config(store="option.db").store.url == "option.db"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(path, encoding):
    path.write_bytes('keywords = ["Müller", "Crème"]\r\n'.encode(encoding))
    assert [keyword.name for keyword in load_config().keywords] == ["Müller", "Crème"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[crawl]\ndealy = 2", "crawl.dealy is no setting. Did you mean delay?"),
        ("delay = 2", "delay is no setting. Put it under [crawl]."),
        ('[crawl]\nsites = ["a.example"]', "Move it to the top of the file"),
        ('[crawl]\ndelay = "fast"', "crawl.delay cannot be 'fast': give a number."),
        ("[crawl]\nmax_pages = 1.5", "crawl.max_pages cannot be '1.5': give a whole number."),
        (f'{SITE}[[sites]]\nurl = "b.example"\nhours = "9"', "sites[2].hours cannot be '9': give"),
        (f'{SITE}timezone = "Berlin"', 'such as "Europe/Berlin"'),
        (SITE + SITE.replace("a.", "www.a."), "a.example is there twice"),
        ('[[sites]]\ndomain = "a.example"', "sites[1].url is missing"),
        ('sites = ["two words"]', "give a host"),
        ('sites = "a.example"', "give a list"),
        ("[schedule]\nevery = 24", 'such as "30m"'),
        ('[compare]\ncurrency = "EUR"\nrates = { dollar = 1 }', "compare.rates.dollar cannot be"),
        (HOOK.replace("webhook", "slack"), "alerts.receivers[1].type is unknown: give one of"),
        ('[[alerts.rules]]\nname = "a"', "alerts.rules[1].type is missing"),
        (f'{HOOK}ulr = "x"', "alerts.receivers[1].ulr is no setting"),
        ("format = 2", "Upgrade leadscrawl"),
        ("keywords = [“Puma”]", "Use straight quotes"),
        ('site_list = "C:\\Users\\me\\sites.csv"', "in single quotes"),
        ("[crawl]\n[crawl]", "Give each key and table once"),
        ("[crawl]\ndelay = 1,5", "(at line 2, column 10)"),
    ],
)
def test_a_mistake_is_told_with_its_key_and_mend(path, text, message):
    assert message in mistake(path, text)


@pytest.mark.parametrize(
    "text",
    [
        f'{HOOK}url_env = "https://hooks.example/S3CRET"',
        f'{HOOK}url = "https://hooks.example/"\ntoken_env = "xoxb-S3CRET"',
        f'{HOOK}url = "https://hooks.example/S3CRET"\nurl_env = "HOOK"',
        f'{HOOK}url = ["https://hooks.example/S3CRET"]',
        f"{HOOK}url = https://hooks.example/S3CRET",
        HOOK.replace("webhook", "slack://S3CRET"),
        'alerts = "https://hooks.example/S3CRET"',
        '[alerts]\nreceivers = ["mailto://me:S3CRET@example.com"]',
        '[store]\npassword = "S3CRET"',
        '[store]\nshards = "https://me:S3CRET@host"',
        'schedule = "redis://:S3CRET@host"',
    ],
)
def test_a_mistake_never_echoes_a_secret(path, text):
    assert "S3CRET" not in mistake(path, text)


KEYS = st.sampled_from(
    [
        "sites",
        "keywords",
        "store",
        "crawl",
        "alerts",
        "schedule",
        "compare",
        "url",
        "name",
        "type",
        "rules",
        "receivers",
        "delay",
        "hours",
        "timezone",
        "every",
        "rates",
        "pins",
        "include",
        "format",
        "site_list",
    ]
)
VALUES = st.recursive(
    st.sampled_from(["1", "-1", "inf", "true", '""', '"a.example"', '"~x/\\u0000"', "2026-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda values: f"[{', '.join(values)}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(
            lambda table: "{" + ", ".join(f"{key} = {value}" for key, value in table.items()) + "}"
        )
    ),
    max_leaves=4,
)


@settings(max_examples=500)
@given(KEYS, VALUES)
def test_any_file_is_read_or_refused_by_its_name(path, key, value):
    try:
        outcome = read(path, f"{key} = {value}")
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, Config) or outcome.startswith(str(path))
