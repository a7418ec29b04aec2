"""Mentions follow their pages' versions and the user's decisions, and none is lost."""

from dataclasses import replace

import pytest

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.ingest.mention_decisions import correct_mention, follow_keywords, undo_correction
from leadscrawl.ingest.replay import replay_all
from leadscrawl.records.facts import Body
from leadscrawl.records.mentions import Mention, MentionVersion
from leadscrawl.reports.mentions import snippets, voice, words
from leadscrawl.reports.sentences import sentences, versions
from tests.keywords.blog import COMPLAINT, PLAIN, PRAISE, RECALL, WATCHING, ask, crawl, html, post

NOTHING = Config()
ALSO_LEEDS = Config.model_validate({"keywords": ["Velmora", "Leeds"]})


def said(store, **filters):
    return ask(store, snippets, "snippet", **filters)


def everything(store):
    return [list(store.scan(kind, order=["id"])) for kind in (Mention, MentionVersion)]


def test_each_sentence_has_its_own_verdict_and_the_article_counts_once(either_store):
    store = either_store
    crawl(store, 0, post(PRAISE, PLAIN, COMPLAINT))
    assert ask(store, sentences, "text", "polarity", "number") == [
        (PRAISE, "positive", 1),
        (PLAIN, "neutral", 2),
        (COMPLAINT, "negative", 3),
    ]
    assert ask(store, voice, "mentions", "negative") == [(1, 1)]
    assert said(store) == said(store, polarities=("negative",)) == [COMPLAINT]
    assert ask(store, snippets, "snippet", "polarity", polarities=("positive",)) == [
        (PRAISE, "positive")
    ]
    assert "awful" in ask(store, words, "word")
    assert said(store, words=("awful",)) == [COMPLAINT]


def test_reports_follow_the_newest_version_and_earlier_ones_stay(either_store):
    store = either_store
    crawl(store, -3, post(PRAISE))
    crawl(store, -2, post(PRAISE, RECALL))
    assert ask(store, snippets, "snippet", "polarity") == [(RECALL, "negative")]
    assert ask(store, versions, "state", "snippet") == [("current", RECALL), ("earlier", PRAISE)]
    crawl(store, -1, post("Nothing is said of anyone."))
    assert said(store) == []
    assert ask(store, versions, "state") == ["withdrawn", "earlier"]
    crawl(store, 0, post(PRAISE))
    assert ask(store, versions, "state", "snippet") == [("current", PRAISE), ("earlier", RECALL)]
    before = everything(store)
    replay_all(store, NOTHING)
    replay_all(store, WATCHING)
    assert [(m.snippet, m.snapshot, m.withdrawn) for m in store.scan(Mention)] == [
        (m.snippet, m.snapshot, m.withdrawn) for m in before[0]
    ]
    assert store.count(MentionVersion) == 2


def test_an_unchanged_page_adds_nothing_and_a_lost_one_takes_nothing_back(store):
    crawl(store, -2, page := post(PRAISE))
    first = list(store.scan(Mention))
    crawl(store, -1, page)
    crawl(store, 0, html(page.url, "<title>Not found</title>", status=404))
    assert (list(store.scan(Mention)), store.count(MentionVersion)) == (first, 1)


def test_an_older_version_that_arrives_later_changes_no_report(store):
    crawl(store, 0, post(PLAIN), post(slug="ride"))
    crawl(store, -5, post(COMPLAINT), post(COMPLAINT, slug="ride"))
    assert said(store) == [PLAIN]


def test_a_removed_keyword_comes_back_without_the_bodies(either_store):
    store = either_store
    about = html("https://blog.example/about", f"<title>About</title><p>{COMPLAINT}</p>")
    crawl(store, -200, post(PRAISE, PLAIN), about)
    assert {mention.kind for mention in store.scan(Mention)} == {"article", "other"}
    store.delete(Body, [])
    replay_all(store, NOTHING)
    assert store.count(Mention) == 0
    replay_all(store, ALSO_LEEDS)
    assert sorted(ask(store, snippets, "keyword", "snippet", config=ALSO_LEEDS)) == [
        ("Leeds", PLAIN),
        ("Velmora", PRAISE),
        ("Velmora", COMPLAINT),
    ]


def test_a_narrower_definition_applies_to_stored_texts(store):
    crawl(store, -200, post(PLAIN))
    store.delete(Body, [])
    narrower = {"keywords": [{"name": "Velmora", "exclude": ["Leeds"]}]}
    replay_all(store, Config.model_validate(narrower))
    assert everything(store) == [[], []]


def test_a_mention_of_format_1_is_reported_set_aside_and_brought_back(store):
    crawl(store, -1, page := post(COMPLAINT))
    crawl(store, 0, page)
    store.delete(MentionVersion, [])
    store.put([replace(m, sentences=None, polarities=[]) for m in store.scan(Mention)])
    assert said(store, polarities=("negative",)) == [COMPLAINT]
    assert follow_keywords(store, []) == 1
    assert said(store) == []
    follow_keywords(store, ["Velmora"])
    assert said(store, polarities=("negative",)) == [COMPLAINT]


def test_a_verdict_holds_in_copies_later_versions_and_replays_until_it_is_undone(either_store):
    store = either_store
    crawl(store, -1, post(PLAIN, COMPLAINT))
    crawl(store, -1, post(PLAIN, COMPLAINT, site="copy.example"))
    correction = correct_mention(store, store.first(Mention).id, "positive")
    assert (correction.text, ask(store, voice, "positive")) == (COMPLAINT, [2])
    crawl(store, 0, post(PLAIN, COMPLAINT, "Velmora is on the left."))
    replay_all(store, ALSO_LEEDS)
    assert ask(store, voice, "positive", keywords=("Velmora",)) == [2]
    undo_correction(store, correction.id, ["Velmora"])
    assert ask(store, voice, "negative", keywords=("Velmora",)) == [2]


def test_an_unrelated_mention_stays_out_when_its_page_changes(store):
    crawl(store, -1, post(PLAIN), post(PLAIN, slug="ride"))
    correction = correct_mention(store, store.first(Mention, order=["-url"]).id, "unrelated")
    crawl(store, 0, post(PLAIN, PRAISE))
    follow_keywords(store, ["Velmora"])
    assert [mention.url[-4:] for mention in store.scan(Mention)] == ["ride"]
    undo_correction(store, correction.id, ["Velmora"])
    assert sorted(said(store)) == [PRAISE, PLAIN]


def test_a_correction_of_nothing_is_refused(store):
    crawl(store, 0, post(PLAIN))
    with pytest.raises(InputError, match="no mention nope"):
        correct_mention(store, "nope", "neutral")
    with pytest.raises(InputError, match="no sentence 2"):
        correct_mention(store, store.first(Mention).id, "neutral", 2)
    with pytest.raises(InputError, match="no correction"):
        undo_correction(store, "nope", [])
