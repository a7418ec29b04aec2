"""Sites, keywords and rules are set up in the dashboard, beside what the project file says."""

from dataclasses import replace
from datetime import timedelta

import lxml.html
import pytest

from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.decisions.settings import governing
from leadscrawl.records.alerts import Alert
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.store.query import Is
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace
from tests.web import market
from tests.web.using import press, shown

SITES = "/setup/sites"
PROJECT = Config(
    sites=[{"url": "own.example", "every": "2d"}],
    keywords=["Velmora"],
    alerts={
        "rules": [{"name": "fixed", "type": "poor_health"}],
        "receivers": [{"name": "log", "type": "jsonl", "path": "alerts.jsonl"}],
    },
)


def dashboard(store, **leave):
    return create_app(
        store, PROJECT, workspace=Workspace(store.location, print, **leave)
    ).test_client()


@pytest.fixture
def client(store):
    return dashboard(store)


def sites(store):
    return governing(store, PROJECT).all_sites


@pytest.mark.parametrize("between", ["\n", "\r\n", ", ", ",", ";", " ", "\t\n\n"])
def test_sites_are_added_as_people_paste_them(client, store, between):
    typed = between.join(
        ["A.example", "https://www.b.example/de/a,b", "https://c.example", "own.example"]
    )
    answer = press(client, SITES, "Add these sites", sites=typed, every="6h")
    assert "Added 3 sites. Already there, and left as it was: 1." in shown(answer)
    assert sites(store)["b.example"].url == "https://www.b.example/de/a,b"
    every = {name: site.every / timedelta(hours=1) for name, site in sites(store).items()}
    assert every == {"own.example": 48, "a.example": 6, "b.example": 6, "c.example": 6}


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Amazon", "is no address"),
        ("file:///etc/hosts", "is no site"),
        ("ftp://b.example", "cannot be crawled"),
        ("http://127.0.0.1:8750", "--allow-private"),
        ("http://[::1]/", "--allow-private"),
        ("shop.localhost", "--allow-private"),
        ("192.168.1.1", "--allow-private"),
    ],
)
def test_one_wrong_site_adds_none_and_keeps_what_was_typed(client, store, typed, advice):
    answer = press(client, SITES, "Add these sites", sites=f"a.example\n{typed}")
    assert (answer.status_code, advice in shown(answer)) == (400, True)
    assert f"a.example {typed}" in shown(answer, "add")
    assert list(sites(store)) == ["own.example"]


def test_the_browser_sets_no_path_and_cannot_allow_private_addresses(client, store):
    more = {
        "chromium": "/bin/sh",
        "public_only": "false",
        "proxy": "http://p.example",
        "url": "x.example",
    }
    press(client, SITES, "Add these sites", sites="https://ana:secret@a.example", **more)
    press(client, f"{SITES}/a.example", "Save the schedule", hours="22-6", **more)
    site = sites(store)["a.example"]
    assert (site.url, site.hours) == ("https://a.example/", "22-6")
    assert (site.public_only, site.chromium, site.proxy) == (True, None, None)
    press(
        dashboard(store, allow_private=True), SITES, "Add these sites", sites="http://127.0.0.1:9"
    )
    assert not sites(store)["127.0.0.1:9"].public_only


def test_what_the_project_file_sets_is_shown_as_such_and_stays(client, store):
    assert "own.example Every 2 days The project file" in shown(client.get(SITES))
    assert "Save the schedule" not in shown(client.get(f"{SITES}/own.example"))
    press(client, SITES, "Add these sites", sites="a.example")
    press(client, "/setup/keywords", "Watch", keywords="Oskarn")
    press(client, "/setup/rules?type=price_drop", "Save the rule")
    for path, label, typed in [
        (f"{SITES}/a.example", "Save the schedule", {"site": "own.example"}),
        ("/setup/keywords", "Remove", {"keyword": "Velmora"}),
        ("/setup/keywords", "Watch", {"keywords": "Velmora", "aliases": "V"}),
        ("/setup/rules", "Remove", {"rule": "fixed"}),
    ]:
        answer = press(client, path, label, **typed)
        assert (answer.status_code, "project file" in shown(answer)) == (400, True), path


def test_a_site_is_paused_removed_and_deleted(either_store, today):
    market.fill(either_store)
    client, of_site = dashboard(either_store), [Is("site", "a.example")]
    press(client, f"{SITES}/a.example", "Save the schedule", every="1h")
    press(client, SITES, "Pause", near="a.example")
    assert inactive_sites(either_store, governing(either_store, PROJECT)) == {"a.example": "paused"}
    assert "a.example" not in shown(client.get("/setup/crawl"))
    press(client, f"{SITES}/a.example", "Remove this site")
    assert "a.example Removed" in shown(client.get(SITES))
    assert "a.example Every hour" in shown(press(client, SITES, "Resume")).replace("– ", "")
    assert either_store.count(ListedProduct, of_site) == 4
    answer = press(client, f"{SITES}/a.example", "Remove this site", with_data="yes")
    assert "a.example" not in shown(answer, "sites")
    assert either_store.count(ListedProduct, of_site) == 0


def test_keywords_are_watched_and_removed(client, store):
    press(client, "/setup/keywords", "Watch", keywords="Oskarn, Brevik")
    press(client, "/setup/keywords", "Watch", keywords="Puma", exclude="zoo, cat")
    press(client, "/setup/keywords", "Remove", near="Brevik")
    found = {keyword.name: keyword.exclude for keyword in watched(store, PROJECT)}
    assert found == {"Oskarn": (), "Puma": ("zoo", "cat"), "Velmora": ()}
    assert "no letter or digit" in shown(press(client, "/setup/keywords", "Watch", keywords="!!"))


def test_a_rule_is_tried_without_a_trace_and_then_saved(client, store, today):
    market.fill(store)
    store.put(
        replace(run, finished_at=run.started_at + timedelta(hours=9))
        for run in list(store.scan(Run))
    )
    store.put(replace(c, run=f"{c.site}{c.time.day}") for c in list(store.scan(Change)))
    form = "/setup/rules?type=price_drop"
    answer = press(client, form, "Try it on the last 14 days", more_than="12,5 %", keywords="puma")
    assert "Puma Suede went from 80.00 to 60.00 EUR" in shown(answer, "trial")
    assert store.count(Alert) == 1
    wrong = press(client, form, "Save the rule", more_than="many")
    assert "“By more than, in percent” cannot be 'many'" in shown(wrong)
    press(client, answer.request.full_path, "Save the rule")
    _, rule = governing(store, PROJECT).alerts.rules
    assert (rule.name, rule.more_than, rule.keywords, rule.to) == (
        "Price cut",
        12.5,
        ("puma",),
        ("log",),
    )
    assert "already" in shown(press(client, form, "Save the rule"))


def test_every_kind_of_rule_saves_as_it_is_offered(client, store):
    kinds = lxml.html.fromstring(client.get("/setup/rules").text).xpath(
        "//*[@class='switch']/a/@href"
    )
    for address in kinds:
        assert press(client, address, "Try it on the last 14 days").status_code == 200, address
        assert press(client, address, "Save the rule").status_code == 200, address
    assert len(governing(store, PROJECT).alerts.rules) == 1 + len(kinds) > 9
