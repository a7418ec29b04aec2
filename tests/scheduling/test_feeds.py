"""A feed is watched for one request, and only its new articles are fetched."""

import subprocess
import time
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.crawling.feed_state import MAX_TRIES, is_resting, take_articles, with_entries
from leadscrawl.crawling.url_lists import Entry, UrlList
from leadscrawl.records.alerts import Alert
from leadscrawl.records.facts import Run
from leadscrawl.records.feeds import WatchedFeed
from leadscrawl.store import open_store
from tests.crawling.web import LEADSCRAWL, Answer
from tests.keywords.blog import PLAIN, RECALL, post
from tests.reports.records import known

PROJECT = """
keywords = ["Velmora"]
[[sites]]
url = "{url}"
delay = 0
render = "never"
feed_every = "PT2S"
[[alerts.rules]]
name = "bad news"
type = "new_mention"
polarities = "negative"
"""


def publish(site, slug, text):
    site.pages[f"/2026/03/{slug}"] = post(text, slug=slug, title=f"The {slug}").body.decode()
    paths = [path for path in site.pages if path.startswith("/2026/")]
    items = "".join(f"<item><link>{site.url}{path[1:]}</link></item>" for path in paths)
    feed = f"<rss><channel>{items}</channel></rss>"
    site.pages["/rss"] = Answer(feed, headers={"Content-Type": "application/rss+xml"})


def test_a_service_checks_with_one_request_and_alerts_on_a_new_article(web, tmp_path):
    home = "<title>News</title><link rel=alternate type=application/rss+xml href=/rss>"
    site = web.site("news", {"/": home})
    publish(site, "walk", PLAIN)
    (tmp_path / "leadscrawl.toml").write_text(PROJECT.format(url=site.url))
    service = subprocess.Popen([*LEADSCRAWL, "run", "--forever"], cwd=tmp_path)
    try:
        site.wait_for(lambda _: any(hit.status == 304 for hit in site.log), 300)
        assert site.paths[-3:] == ["/rss", "/robots.txt", "/rss"]
        idle = len(site.log)
        publish(site, "boot", RECALL)
        with open_store(tmp_path / "leadscrawl.db") as store:
            deadline = time.monotonic() + 300
            while (alert := store.first(Alert)) is None:
                assert time.monotonic() < deadline, site.paths
                time.sleep(0.2)
            assert RECALL in alert.message
            assert store.count(Run) == 2  # an idle check is no run
        assert site.paths[idle : idle + 3] == ["/robots.txt", "/rss", "/2026/03/boot"]
    finally:
        service.terminate()
        service.wait()


def test_a_new_entry_waits_until_it_has_an_answer(store):
    old, new, lost = (f"https://news.example/{slug}" for slug in ("old", "new", "lost"))
    listed = UrlList([Entry(url) for url in (old, new, lost, "https://elsewhere.example/")])

    def check():
        feed = store.get(WatchedFeed, "n") or WatchedFeed(id="n", site="news.example")
        return take_articles(store, with_entries(feed, listed))

    store.put([known(old)])
    assert check() == [new, lost]
    store.put([known(new)])
    assert [check() for _ in range(MAX_TRIES)] == [[lost], [lost], []]


def test_a_failing_feed_is_left_alone_longer_each_time():
    ago = clock.now() - timedelta(minutes=3)
    feeds = [WatchedFeed(id="n", site="n", checked_at=ago, failures=n) for n in (0, 2, 3, 5000)]
    assert [is_resting(feed) for feed in feeds] == [False, False, True, True]
