import hmac
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler

import pytest
from apprise.plugins.discord import NotifyDiscord

from leadscrawl.alerts import outbox, senders
from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.alerts.outbox import DigestHold, deliver, discard
from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.project import Config
from tests.alerts.mailbox import Mailbox, serving
from tests.command_line import leadscrawl
from tests.offers.shops import Shop


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if self.server.refuses(body):
            status = self.server.refusal
        if status == "silence":
            self.rfile.read(1)  # until the sender gives up
            return
        if status == 200:
            self.server.received.append((self.headers, body))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(Hook) as server:
        server.receiver = {"type": "webhook", "url": f"http://{server.place}/s3cret"}
        yield server


def queue(store, *receivers, count=3, day=0, name="Thing"):
    """Settings for the receivers, with `count` alerts waiting for each."""
    named = [{"name": f"r{place}", **receiver} for place, receiver in enumerate(receivers)]
    rules = [{"name": "cuts", "type": "price_drop"}]
    config = Config.model_validate({"alerts": {"rules": rules, "receivers": named}})
    shop = Shop(store, size=count)
    for place in range(count):
        shop.add(f"p{place}", sku=f"SKU-{place}")
    shop.crawl(day, shop.each(name=name))
    shop.crawl(day + 1, shop.each(name=name, price="50"))
    check_rules(store, config)
    return config


def tally(store, config, **options):
    return [(outcome.sent, outcome.waiting) for outcome in deliver(store, config, **options)]


def test_a_webhook_gets_each_alert_once_with_its_signature(store, hook, monkeypatch):
    monkeypatch.setenv("TOKEN", "abc")
    monkeypatch.setenv("KEY", "def")
    config = queue(store, hook.receiver | {"token_env": "TOKEN", "secret_env": "KEY"})
    assert tally(store, config) + tally(store, config) == [(3, 0), (0, 0)]
    headers, body = hook.received[0]
    assert headers["Authorization"] == "Bearer abc"
    assert (
        headers["X-Leadscrawl-Signature"]
        == f"sha256={hmac.new(b'def', body, 'sha256').hexdigest()}"
    )
    assert json.loads(body)["details"]["price"] == "50.00"
    assert len({headers["Idempotency-Key"] for headers, _ in hook.received}) == 3


@pytest.mark.parametrize("fault", [503, 302, "silence"])
def test_a_receiver_that_is_down_misses_nothing_and_holds_up_no_other(
    store, hook, tmp_path, monkeypatch, fault
):
    if fault == "silence":
        monkeypatch.setattr(senders, "TIMEOUT_SECONDS", 1)
    config = queue(store, hook.receiver, {"type": "jsonl", "path": str(tmp_path / "alerts.jsonl")})
    hook.statuses = [200, fault]
    assert tally(store, config) == [(1, 2), (3, 0)]
    assert tally(store, config) == [(2, 0), (0, 0)]
    assert len({body for _, body in hook.received}) == len(hook.received) == 3


def test_a_receiver_that_keeps_failing_is_left_alone_for_a_while(store, hook, monkeypatch):
    config = queue(store, hook.receiver)
    hook.statuses = [503] * 3
    assert [tally(store, config) for _ in range(4)] == [[(0, 3)]] * 4
    monkeypatch.setenv(SHIFT_VARIABLE, "61")
    assert tally(store, config) == [(3, 0)]


def test_a_refused_alert_blocks_no_other_and_can_be_discarded(store, hook):
    config = queue(store, hook.receiver)
    hook.statuses = [422]
    assert tally(store, config) == [(2, 1)]
    assert discard(store, "r0") == 1
    assert tally(store, config) == [(0, 0)]


def test_a_crash_before_the_receipt_sends_the_same_alert_again(store, hook, monkeypatch):
    config = queue(store, hook.receiver, count=1)

    def dying(*arguments):
        senders.send(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(outbox, "send", dying)
        with pytest.raises(KeyboardInterrupt):
            deliver(store, config)
    assert tally(store, config) == [(1, 0)]
    first, second = (headers["Idempotency-Key"] for headers, _ in hook.received)
    assert first == second


def test_several_workers_send_each_alert_once(store, hook):
    config = queue(store, hook.receiver, count=20)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: deliver(store, config), range(3)))
    assert len(hook.received) == 20


def test_a_digest_waits_for_its_time(store, hook, monkeypatch):
    daily = hook.receiver | {"digest": True, "every": "24h"}
    assert tally(store, queue(store, daily)) == [(3, 0)]
    config = queue(store, daily, count=2, day=2)
    assert tally(store, config) == [(0, 2)]
    monkeypatch.setenv(SHIFT_VARIABLE, str(24 * 3600))
    deliver(store, config)
    assert [len(json.loads(body)["alerts"]) for _, body in hook.received] == [3, 2]


@pytest.mark.parametrize("count", [1, 3])
def test_mail_carries_crawled_text_as_text(store, monkeypatch, count):
    with serving(Mailbox) as server:
        url = f"mailto://{server.place}?from=watch@shop.example&to=team@shop.example"
        monkeypatch.setenv("MAIL", url)
        receiver = {"type": "apprise", "url_env": "MAIL", "digest": True}
        config = queue(store, receiver, count=count, name="Größe <b>\r\nBcc: x@shop.example")
        assert tally(store, config) == [(count, 0)]
    (mail,) = server.received
    text = mail["Subject"] + mail.get_body().get_content()
    assert (mail["To"], mail["Bcc"]) == ("team@shop.example", None)
    assert text.count("went from 100.00 to 50.00 EUR") == count
    assert "Größe" in text
    assert [part.get_content_type() for part in mail.walk()] == ["text/plain"]


@pytest.fixture
def discord(hook, monkeypatch):
    """Apprise's own Discord plugin, against a server with Discord's limit."""
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://{hook.place}/api/webhooks")
    hook.refuses = lambda body: len(json.loads(body)["content"]) > 2000
    senders._service.cache_clear()
    return {"type": "apprise", "url": f"discord://{'1' * 18}/{'a' * 64}"}


def texts(hook, key):
    return [json.loads(body)[key] for _, body in hook.received]


def test_a_long_digest_reaches_a_chat_in_whole_alerts(store, hook, discord):
    assert tally(store, queue(store, discord | {"digest": True}, count=130)) == [(130, 0)]
    parts = texts(hook, "content")
    assert 3 < len(parts) < 10
    assert all(part.count("went from") == part.count("https://") for part in parts)
    listed = sum(part.count("went from") for part in parts)
    assert listed >= 100
    assert f"And {130 - listed} more" in parts[-1]


def test_one_overlong_alert_reaches_a_chat_with_its_figures(store, hook, discord):
    assert tally(store, queue(store, discord, count=1, name="Very long " * 150)) == [(1, 0)]
    (text,) = texts(hook, "content")
    assert "went from 100.00 to 50.00 EUR" in text


@pytest.mark.parametrize("format", ["text", "html", "markdown"])
def test_a_products_name_is_no_markup_in_a_chat(store, hook, format):
    receiver = {"type": "apprise", "url": f"json://{hook.place}/?format={format}"}
    name = "@everyone <!channel> <a href=x>Boot</a> **now** [pay](https://x.example/[a](b)) `c`"
    deliver(store, queue(store, receiver, count=1, name=name))
    (title,) = texts(hook, "title")
    assert "Boot" in title
    assert "@everyone" not in title
    assert not set("<>*[]`") & set(title)


@pytest.mark.parametrize("digest", [False, True])
@pytest.mark.parametrize(
    ("type_", "status"), [("webhook", 400), ("webhook", 500), ("apprise", 400)]
)
@pytest.mark.parametrize("place", [0, 3])
def test_no_single_alert_blocks_a_receiver(store, hook, type_, status, digest, place):
    url = f"{'json' if type_ == 'apprise' else 'http'}://{hook.place}/"
    config = queue(store, {"type": type_, "url": url, "digest": digest}, count=6)
    bad = outbox._waiting(store, "r0")[place].url.encode()
    hook.refuses, hook.refusal = lambda body: bad in body, status
    for _ in range(6):  # into the pause after failures
        outcome = deliver(store, config)[0]
    assert outcome.waiting == 1
    assert outcome.problem
    hook.received.clear()
    shop = Shop(store, site="other.example", size=2)
    shop.crawl(0, shop.each())
    shop.crawl(1, shop.each(price="50"))
    check_rules(store, config)
    assert tally(store, config) == [(2, 1)]
    assert len(hook.received) == (1 if digest else 2)


def test_a_digest_is_halved_for_a_limit_that_is_not_known(store, hook):
    hook.refuses = lambda body: len(body) > 1500
    receiver = {"type": "apprise", "url": f"json://{hook.place}/", "digest": True}
    assert tally(store, queue(store, receiver, count=60)) == [(60, 0)]
    assert sum(body.count(b"went from") for _, body in hook.received) == 60


def test_digests_wait_while_they_are_held_and_single_alerts_do_not(store, hook):
    config = queue(store, hook.receiver | {"digest": True}, hook.receiver)
    digests = DigestHold(store)
    digests.hold()
    assert tally(store, config) == [(0, 3), (3, 0)]
    digests.release()
    assert tally(store, config) == [(3, 0), (0, 0)]


def test_a_trial_message_needs_no_store_and_tells_a_failure(hook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "leadscrawl.toml").write_text(
        f'[[alerts.receivers]]\nname = "h"\ntype = "webhook"\nurl = "{hook.receiver["url"]}"'
    )
    assert leadscrawl("alerts", "test", "h").code == 0
    assert texts(hook, "rule") == ["trial"]
    hook.statuses = [404]
    failed = leadscrawl("alerts", "test", "h")
    assert (failed.code, "status 404" in failed.err) == (1, True)
    assert "Choose from: h" in leadscrawl("alerts", "test", "x").err


def test_a_stream_is_mended_after_a_torn_line(store, tmp_path):
    path = tmp_path / "alerts.jsonl"
    path.write_text('{"id": "to')
    deliver(store, queue(store, {"type": "jsonl", "path": str(path)}))
    assert [json.loads(line)["rule"] for line in path.read_text().splitlines()[1:]] == ["cuts"] * 3


def test_failures_name_their_cause_and_no_secret(store, hook, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    hook.statuses = [500, 500]
    receivers = [
        hook.receiver,
        {"type": "apprise", "url": f"json://{hook.place}/s3cret"},
        {"type": "webhook", "url": f"http://{hook.place}/s3cret with spaces"},
        {"type": "webhook", "url": "s3cret"},
        {"type": "apprise", "url": "nonsense://s3cret"},
        {"type": "webhook", "url_env": "NOT_SET_ANYWHERE"},
        {"type": "jsonl", "path": str(tmp_path / "missing" / "alerts.jsonl")},
    ]
    outcomes = deliver(store, queue(store, *receivers))
    assert all(outcome.problem and outcome.waiting == 3 for outcome in outcomes)
    assert "status 500" in caplog.text
    assert "NOT_SET_ANYWHERE" in caplog.text
    assert "s3cret" not in caplog.text + repr(outcomes)
