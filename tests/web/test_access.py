"""Who is let in, and the command itself."""

import re
import signal
import socket
import subprocess
import sys
from functools import partial
from urllib.request import ProxyHandler, build_opener

import lxml.html
import pytest

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.records.mentions import Mention, MentionCorrection
from leadscrawl.web.access import MAX_FORM_BYTES, allows_changes, check_exposure
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace
from tests.command_line import leadscrawl
from tests.web import market

TOKEN = "a secret of some length"


@pytest.mark.parametrize("host", ["127.0.0.1:8750", "localhost", "LOCALHOST:9", "[::1]:8750"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/alerts", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host",
    ["rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example", "x@localhost"],
)
@pytest.mark.parametrize("path", ["/", "/api/alerts", "/static/base.css"])
def test_other_names_are_refused(client, host, path):
    answer = client.get(path, headers={"Host": host, "X-Forwarded-Host": "localhost"})
    assert answer.status_code == 403
    assert "LEADSCRAWL_TOKEN" in answer.text


def test_with_a_token_every_request_needs_it(store):
    client = create_app(store, Config(), TOKEN).test_client()
    for path in ("/", "/api/alerts", "/stored/any", "/static/base.css"):
        assert client.get(path).status_code == 401
    assert client.get("/").headers["WWW-Authenticate"].startswith("Basic")
    assert client.get("/", auth=("ana", "ä wrong one")).status_code == 401
    assert (
        client.get("/", auth=("ana", TOKEN), headers={"Host": "prices.example"}).status_code == 200
    )
    assert (
        client.get("/api/alerts", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    )


def test_another_address_needs_a_long_token():
    with pytest.raises(InputError, match="needs a token"):
        check_exposure("0.0.0.0", None)
    with pytest.raises(InputError, match="too short"):
        check_exposure("0.0.0.0", "1234")
    check_exposure("0.0.0.0", TOKEN)


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_nothing_can_be_written(client, method):
    assert client.open("/api/prices", method=method).status_code == 405


def test_changes_are_on_by_default_only_on_loopback_and_without_a_token():
    assert allows_changes("127.0.0.1", None, None)
    assert not allows_changes("127.0.0.1", TOKEN, None)
    assert not allows_changes("0.0.0.0", TOKEN, None)
    assert not allows_changes("127.0.0.1", None, False)
    assert allows_changes("0.0.0.0", TOKEN, True)


def test_a_read_only_dashboard_shows_no_button_and_takes_no_change(client):
    assert "My Puma shoes leak" in lxml.html.fromstring(client.get("/review").text).text_content()
    assert 'method="post"' not in client.get("/review").text
    answer = client.post("/do/judge-mention")
    assert (answer.status_code, "--changes" in answer.text) == (403, True)


def test_a_change_needs_the_key_of_our_own_page_and_our_own_origin(store, today):
    market.fill(store)
    workspace = Workspace(store.location, print)
    client = create_app(store, Config(), workspace=workspace).test_client()
    change = {"mention": store.first(Mention).id, "verdict": "neutral"}
    keyed = change | {"_key": workspace.form_key}
    for data, headers in [
        (change, {}),
        (change | {"_key": "ä guess"}, {"Sec-Fetch-Site": "same-origin"}),
        (keyed, {"Sec-Fetch-Site": "cross-site"}),
        (keyed, {"Sec-Fetch-Site": "same-site"}),  # another port of this machine
        (keyed, {"Origin": "http://localhost:9"}),
        (keyed, {"Host": "rebound.example"}),
    ]:
        assert client.post("/do/judge-mention", data=data, headers=headers).status_code == 403
    assert client.get("/do/judge-mention", query_string=keyed).status_code == 405
    long = client.post("/do/judge-mention", data=keyed | {"more": "x" * MAX_FORM_BYTES})
    assert (long.status_code, "500 kB" in long.text) == (413, True)
    assert store.count(MentionCorrection) == 0

    for back in ("https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example"):
        answer = client.post("/do/judge-mention", data=keyed | {"_back": back})
        assert (answer.status_code, answer.location) == (303, "/overview")
    assert store.count(MentionCorrection) == 1


def test_every_answer_forbids_inline_and_outside_code(client):
    for path in ("/", "/api/sites", "/nowhere"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy


def test_serve_answers_until_it_is_interrupted(store):
    command = [sys.executable, "-m", "leadscrawl", "serve", "--store", store.location, "--port=0"]
    # A job in a shell's background inherits that Ctrl-C is ignored; a user's terminal does not.
    in_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=in_terminal
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            with build_opener(ProxyHandler({})).open(address) as answer:
                assert b"Add shops, news sites and blogs" in answer.read()
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()


def test_serve_explains_a_taken_port_and_a_missing_store(store, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = leadscrawl("serve", "--store", store.location, "--port", taken.getsockname()[1])
    assert ran.code == 1
    assert "Choose another --port" in ran.err
    assert "There is no store" in leadscrawl("serve", "--store", tmp_path / "none.db").err
