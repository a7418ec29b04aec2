import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from leadscrawl.config.metadata import MetadataSettings
from leadscrawl.models.lookups import MAX_ANSWER_BYTES, site_lookups


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Accept"]))
        answer = self.server.answers.get(self.path, {"errorCode": 404})
        moved = isinstance(answer, str)
        self.send_response(301 if moved else answer.get("errorCode", 200))
        self.send_header("Content-Type", "application/rdap+json")
        if moved:
            self.send_header("Location", answer)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def registry():
    with HTTPServer(("127.0.0.1", 0), Registry) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        services = [
            [["com", "uk"], [f"{server.url}/rdap/"]],
            [["co.uk"], [f"{server.url}/co-uk/"]],
        ]
        server.asked, server.answers = [], {"/dns.json": {"version": "1.0", "services": services}}
        server.settings = MetadataSettings(rdap=True, rdap_bootstrap=f"{server.url}/dns.json")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def entity(role, country="", **parameters):
    address = ["adr", parameters, "text", ["", "", "", "", "", "", country]]
    card = ["vcard", [["version", {}, "text", "4.0"], ["fn", {}, "text", ""], address]]
    return {"objectClassName": "entity", "roles": [role], "vcardArray": card}


def domain(*entities, **more):
    return {
        "rdapConformance": ["rdap_level_0"],
        "objectClassName": "domain",
        "entities": entities,
        **more,
    }


@pytest.mark.parametrize("holder", [entity("registrant", cc="de"), entity("registrant", "Germany")])
def test_rdap_gives_the_holders_country_and_not_the_registrars(registry, holder):
    registry.answers["/co-uk/domain/shop.co.uk"] = domain(entity("registrar", "US"), holder)
    assert site_lookups("blog.shop.co.uk:8443", registry.settings) == {"rdap": "DE"}
    assert "application/rdap+json" in registry.asked[-1][1]


def test_rdap_follows_a_redirect_and_a_referral_to_the_registrar(registry):
    link = {"rel": "related", "type": "application/rdap+json", "href": f"{registry.url}/registrar"}
    registry.answers |= {
        "/rdap/domain/shop.com": f"{registry.url}/moved",
        "/moved": domain(entity("registrar", "US"), links=[link]),
        "/registrar": domain(entity("registrant", "PL")),
    }
    assert site_lookups("shop.com", registry.settings) == {"rdap": "PL"}


@pytest.mark.parametrize(
    "answer",
    [
        {"errorCode": 429},
        {"entities": 5},
        domain(entity("registrant", "REDACTED FOR PRIVACY")),
        domain(entity("registrant", "PL"), remarks="x" * MAX_ANSWER_BYTES),
    ],
)
def test_a_useless_answer_gives_nothing(registry, answer):
    registry.answers["/rdap/domain/shop.com"] = answer
    assert site_lookups("shop.com", registry.settings) == {}


def test_a_referral_to_a_file_is_not_followed(registry, tmp_path):
    (file := tmp_path / "a.json").write_text(json.dumps(domain(entity("registrant", "PL"))))
    link = {"rel": "related", "type": "application/rdap+json", "href": file.as_uri()}
    registry.answers["/rdap/domain/shop.com"] = domain(links=[link])
    assert site_lookups("shop.com", registry.settings) == {}


def test_nothing_is_asked_when_off_or_for_an_address(registry):
    assert site_lookups("shop.com", registry.settings.model_copy(update={"rdap": False})) == {}
    assert site_lookups("127.0.0.1:8000", registry.settings) == {}
    assert registry.asked == []


@pytest.mark.parametrize("record", [{"country": {"iso_code": "SE"}}, {"country_code": "SE"}])
def test_geoip_locates_the_server(tmp_path, record):
    writer = MMDBWriter()
    writer.insert_network(IPSet(["127.0.0.0/24"]), record)
    writer.to_db_file(file := str(tmp_path / "countries.mmdb"))
    assert site_lookups("localhost:8000", MetadataSettings(geoip=file)) == {"geoip": "SE"}
    assert site_lookups("127.0.1.1", MetadataSettings(geoip=file)) == {}


def test_a_damaged_geoip_file_is_reported_and_fails_nothing(tmp_path, caplog):
    (file := tmp_path / "countries.mmdb").write_text("no database")
    assert site_lookups("127.0.0.1", MetadataSettings(geoip=str(file))) == {}
    assert "metadata.geoip failed" in caplog.text
