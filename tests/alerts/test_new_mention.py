"""Each new mention is told once, with the sentence behind it."""

import pytest

from leadscrawl import clock
from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.config.project import Config
from leadscrawl.records.alerts import Alert
from leadscrawl.records.ranks import Rank
from tests.demo_pages import on_day
from tests.keywords.blog import COMPLAINT, PLAIN, PRAISE, RECALL, crawl, post


@pytest.fixture
def told(store):
    """Takes pages in on the next day, and gives the first line of each alert that they bring."""
    days = iter(range(-20, 0))

    def take(*pages, **rule):
        rules = [{"name": "new", "type": "new_mention", **rule}]
        config = Config.model_validate({"keywords": ["Velmora"], "alerts": {"rules": rules}})
        known, day = {alert.id for alert in store.scan(Alert)}, next(days)
        crawl(store, day, *pages, config=config)
        with on_day(day):
            check_rules(store, config)
        return [a.message.split('"')[1] for a in store.scan(Alert) if a.id not in known]

    for site in ("blog.example", "copy.example"):
        assert take(post(COMPLAINT, slug="old", site=site)) == []
    return take


def test_a_story_is_told_once_and_again_when_it_turns_bad(told):
    assert told(post(PLAIN, PRAISE, title="Velmora")) == [PRAISE]
    assert told(post(PLAIN, PRAISE, title="Velmora")) == []
    assert told(post(PLAIN, PRAISE, site="copy.example")) == []
    assert told(post(PLAIN, PRAISE, "Velmora is on the left.")) == []
    assert told(post(PLAIN, PRAISE, RECALL)) == [RECALL]
    assert told(post(PLAIN, PRAISE, RECALL, site="copy.example")) == []


def test_the_rule_keeps_to_its_polarity_relevance_and_site_rank(told, store):
    assert told(post(PRAISE, slug="a"), polarities="negative") == []
    assert told(post(PRAISE, COMPLAINT, slug="b"), polarities="positive") == [PRAISE]
    assert told(post(PRAISE, slug="c"), min_relevance=0.8) == []
    ranks = {"copy.example": 0.7, "blog.example": 0.3}
    day = clock.now()
    store.put(Rank(id=site, day=day, site=site, rank=rank) for site, rank in ranks.items())
    assert told(post(PRAISE, slug="d"), top_sites=1) == []
    assert told(post(PRAISE, slug="e", site="copy.example"), top_sites=1) == [PRAISE]
