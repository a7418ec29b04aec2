"""Credentials, certificates and Elasticsearch's own headers, through a proxy."""

import ssl
from base64 import b64encode
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from leadscrawl.errors import LeadscrawlError
from leadscrawl.records import TABLES
from leadscrawl.records.state import Tag
from leadscrawl.store import open_store
from leadscrawl.store.interface import FORMAT_VERSION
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


def test_a_tls_error_gives_its_reason(guarded):
    assert "Hostname mismatch" in export(guarded.url.replace("127.0.0.1", "localhost")).err
    assert "write https:// for http://" in export(guarded.url.replace("https:", "http:")).err
    with Server(lambda _: None) as plain:
        assert "If it has no TLS" in export(plain.origin.replace("http:", "https:")).err


def test_an_authority_without_key_usage_serves_a_strict_python(tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=auto")
    now, day = datetime.now(UTC), timedelta(days=1)
    old = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    old = old.add_extension(x509.BasicConstraints(True, None), critical=True)
    old = old.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    pem = old.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA.from_pem(pem, secret).issue_cert("127.0.0.1").configure_cert(tls)
    (tmp_path / "ca.pem").write_bytes(pem)
    monkeypatch.setenv("LEADSCRAWL_STORE_CA_CERTS", str(tmp_path / "ca.pem"))

    def as_from_python_3_13(usual=ssl.create_default_context):
        context = usual()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_from_python_3_13)
    with Server(lambda _: Reply(200, {}), tls) as server:
        assert "There is no store" in export(f"opensearch+{server.origin}").err


def test_serverless_gets_its_indices_without_the_settings_that_it_refuses():
    def serverless(request):
        if b"number_of_shards" in request.body or b"auto_expand_replicas" in request.body:
            reason = "Settings [index.x] are not available when running in serverless mode"
            return Reply(400, {"error": {"type": "illegal_argument_exception", "reason": reason}})
        return Reply(200, {}, {"X-Elastic-Product": "Elasticsearch"})

    with Server(serverless) as server:
        open_store(server.origin).close()
    made = [r.path for r in server.log if r.method == "PUT" and not r.endpoint]
    assert made == [f"/leadscrawl-{kind.table}-v{FORMAT_VERSION}" for kind in TABLES]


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
