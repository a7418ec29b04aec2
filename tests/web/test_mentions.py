"""From a point, a word or an alert to the very sentence, and the user's verdict on it."""

from dataclasses import replace

import lxml.html
import pytest

from leadscrawl.ingest.snapshots import keep
from leadscrawl.records.alerts import Alert
from leadscrawl.records.facts import Capture
from tests.reports.records import day, mention
from tests.web.test_filters import href
from tests.web.test_routes import rows
from tests.web.using import press, shown

URL = "https://news.example/boots"
KIND, CROSS = "My friends all love Puma.", "But this Puma is flimsy."


def sentence(text, polarity, sentiment, *words):
    start = text.index("Puma")
    place = {"text": text, "start": start, "end": start + 4, "language": "en"}
    return place | {
        "polarity": polarity,
        "sentiment": sentiment,
        "words": words,
        "corrected": False,
    }


@pytest.fixture
def said(either_store):
    body = f"<html><body><p>Hello. {KIND} {CROSS} Bye.</p>".encode()
    snapshot, _ = keep(either_store, Capture(url=URL, body=body), "news.example", "run")
    sentences = [sentence(KIND, "positive", 0.9), sentence(CROSS, "negative", -0.8, "flimsy")]
    found = replace(
        mention(URL, "Puma", 6, -0.8, snippet=CROSS, descriptors=["flimsy"]),
        snapshot=snapshot.id,
        sentences=sentences,
        polarities=["negative", "positive"],
    )
    either_store.put([found])
    return found


def marked(client, address, *steps):
    for step in (*steps, "//iframe/@src"):
        address = lxml.html.fromstring(client.get(address).text).xpath(step)[0]
    page = lxml.html.fromstring(client.get(address).text)
    return page.xpath("//*[@data-leadscrawl='marked']/text()")


def test_a_negative_point_and_a_word_lead_to_their_sentence(analyst, said):
    evidence = "//a[@title='Show the evidence']/@href"
    (moods,) = analyst.get("/api/reception?keyword=Puma&period=day").json["panels"]["sentiment"][
        "plot"
    ]["series"]
    point = next(point for point in moods["points"] if point and point["value"] == -0.8)
    assert marked(analyst, point["link"], evidence) == [CROSS]
    assert marked(analyst, "/reception/snippets?word=flimsy", evidence) == [CROSS]
    assert marked(analyst, "/reception/snippets?polarity=positive", evidence) == [KIND]


def test_an_alert_opens_what_it_counted(analyst, either_store, said):
    of_puma = {"rule": "talk", "keyword": "Puma"}
    one = {"mention_ids": [said.id], "snapshot": said.snapshot, "sentence": CROSS}
    either_store.put(
        [
            Alert(id="a", time=day(8), title="New", details=one, **of_puma),
            Alert(
                id="b", time=day(8), title="Surge", details={"mention_ids": [said.id]}, **of_puma
            ),
            Alert(
                id="c", time=day(3, 18), title="Old", details={"polarity": "positive"}, **of_puma
            ),
            Alert(id="d", time=day(8), title="War", rule="war", sites=["b.example", "c.example"]),
        ]
    )
    assert marked(analyst, href(analyst, "/alerts", "New")) == [CROSS]
    assert rows(analyst, href(analyst, "/alerts", "Surge"), "snippets", "snippet") == [CROSS]
    assert rows(analyst, href(analyst, "/alerts", "Old"), "snippets", "snippet") == ["Puma fits."]
    assert rows(analyst, "/alerts?site=c.example", "alerts", "title") == ["War"]


def test_a_verdict_leaves_the_queue_is_listed_and_can_be_undone(analyst, said):
    assert shown(analyst.get("/review")).count("What does this say of Puma?") == 2
    answer = press(analyst, "/review", "Neutral", near=CROSS)
    assert "Neutral toward Puma." in shown(answer)
    assert CROSS not in shown(answer)
    press(analyst, "/review", "Not my brand")
    assert rows(analyst, "/reception?keyword=Puma", "voice", "mentions", "negative") == [(3, 0)]

    assert "Today, 12:00 Not about Puma" in shown(analyst.get("/review/decisions"))
    press(analyst, "/review/decisions", "Undo", near=CROSS)
    assert CROSS in shown(analyst.get("/review"))
