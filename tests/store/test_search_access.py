"""Credentials, certificates and Elasticsearch's own headers, through a proxy."""

import ssl
from base64 import b64encode

import pytest
import trustme

from leadscrawl.errors import LeadscrawlError
from leadscrawl.records.state import Tag
from leadscrawl.store import open_store
from leadscrawl.store.query import Is
from tests.command_line import leadscrawl
from tests.crawling.web import ROOT, SCRAPY, crawl, run, shop
from tests.proxy import Proxy, Reply, Server

PASSWORD = "pä55/w@rd"
BASIC = b64encode(f"ann:{PASSWORD}".encode()).decode()
KEY = b64encode(b"id:k3y").decode()


@pytest.fixture
def guarded(search_url, tmp_path, monkeypatch):
    """Speaks only TLS, under a private authority, and asks who is there."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    (tmp_path / "leadscrawl.toml").write_text('[store]\nca_certs = "ca.pem"\n')
    monkeypatch.chdir(tmp_path)
    with Proxy(search_url, tls) as proxy:
        proxy.answer = lambda request: (
            proxy.forward(request)
            if request.headers["Authorization"] in (f"Basic {BASIC}", f"ApiKey {KEY}")
            else Reply(401, {"error": {"type": "security_exception"}, "status": 401})
        )
        yield proxy


def export(url):
    return leadscrawl("-v", "export", "offers", "--store", url)


@pytest.mark.parametrize(
    ("variables", "in_url"),
    [
        ({"API_KEY": f"{KEY}\n"}, ""),
        ({"API_KEY": "id:k3y"}, ""),
        ({"USER": "ann", "PASSWORD": PASSWORD}, ""),
        ({"PASSWORD": PASSWORD}, "ann@"),
        ({}, "ann:p%C3%A455%2Fw%40rd@"),
    ],
)
def test_each_way_of_giving_credentials(guarded, monkeypatch, variables, in_url):
    for name, value in variables.items():
        monkeypatch.setenv(f"LEADSCRAWL_STORE_{name}", value)
    ran = export(guarded.url.replace("//", f"//{in_url}"))
    assert ran.code == 0, ran.err


@pytest.mark.parametrize("password", ["s3cret", "12/s3cret", "12#s3cret", "s3cret?x", "[s3cret"])
def test_a_refusal_names_the_mend_and_not_the_password(guarded, password):
    ran = export(guarded.url.replace("//", f"//ann:{password}@"))
    assert ran.code == 1
    assert "LEADSCRAWL_STORE_API_KEY" in ran.err
    assert "s3cret" not in ran.err


def test_a_key_that_fits_no_header_is_not_echoed(guarded, monkeypatch):
    monkeypatch.setenv("LEADSCRAWL_STORE_API_KEY", "s3cret\nmore")
    ran = export(guarded.url)
    assert "is no API key" in ran.err
    assert "s3cret" not in ran.err


def test_an_unknown_authority_is_sent_nothing(guarded, tmp_path):
    (tmp_path / "ca.pem").write_bytes(trustme.CA().cert_pem.bytes())
    assert "certificate that cannot be checked" in export(guarded.url).err
    (tmp_path / "ca.pem").write_text("not a certificate")
    assert "is no file of PEM certificates" in export(guarded.url).err
    assert guarded.log == []


def test_no_secret_reaches_the_most_verbose_logs_or_the_disk(guarded, web, tmp_path):
    site, state = web.site("guarded", shop(2)), str(tmp_path / "state")
    key = {"LEADSCRAWL_STORE_API_KEY": KEY, "XDG_STATE_HOME": state}
    crawled = crawl(tmp_path, [site], "--store", guarded.url, **key)
    settings = [f"-aproject={tmp_path}/leadscrawl.toml", "-adelay=0", "-arender=never"]
    store = guarded.url.replace("//", "//ann:p%C3%A455%2Fw%40rd@")
    command = [*SCRAPY, "crawl", "site", f"-adomain={site.url}", *settings, "-LDEBUG"]
    done = run(command, ROOT, LEADSCRAWL_STORE=store, XDG_STATE_HOME=state)
    assert (crawled.code, done.returncode) == (0, 0), done.stderr
    written = [path.read_text() for path in (tmp_path / "state").rglob("*") if path.is_file()]
    sent = [request.path + request.body.decode() for request in guarded.log]
    everything = "".join([crawled.stderr, done.stderr, *written, *sent])
    assert [secret for secret in (KEY, BASIC, PASSWORD, "w%40rd") if secret in everything] == []


def test_a_plain_url_speaks_elasticsearchs_own_media_types(proxy):
    def as_elasticsearch(request):
        for name in ("Accept", "Content-Type") if request.body else ("Accept",):
            kind, _, version = request.headers[name].partition("; ")
            if (
                not kind.startswith("application/vnd.elasticsearch+")
                or version != "compatible-with=8"
            ):
                return Reply(400, {"error": {"type": "media_type_header_exception"}})
        reply = proxy.forward(request)
        vendor = "application/vnd.elasticsearch+json;compatible-with=8"
        reply.headers = {"X-Elastic-Product": "Elasticsearch", "Content-Type": vendor}
        return reply

    proxy.answer = as_elasticsearch
    one, two = Tag(id="1", tag="a", site="s"), Tag(id="2", tag="b", site="s")
    with open_store(proxy.url.removeprefix("opensearch+")) as store:
        store.put([one])
        assert store.create(two)
        assert (store.get(Tag, "1"), list(store.scan(Tag, order=["tag"]))) == (one, [one, two])
        assert (store.delete(Tag, [Is("tag", "a")]), store.count(Tag)) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(200, {}), "start the URL with opensearch+"),
        (Reply(406, {"error": "Content-Type header is not supported"}), "opensearch+"),
        (None, "does not answer"),
    ],
)
def test_a_server_that_is_not_elasticsearch(reply, message):
    with Server(lambda _: reply) as server, pytest.raises(LeadscrawlError) as raised:
        open_store(server.origin)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("mapping", "message"),
    [({}, "another program's indices"), ({"_meta": {"format": 99}}, "Upgrade leadscrawl")],
)
def test_indices_that_are_not_ours_to_write_are_left_alone(mapping, message):
    found = Reply(200, {"leadscrawl-offers": {"mappings": mapping}})
    with Server(lambda _: found) as server, pytest.raises(LeadscrawlError, match=message):
        open_store(f"opensearch+{server.origin}")
    assert [request.method for request in server.log] == ["GET"]
