"""How the fleet reaches Redis."""

import shutil

import pytest
import trustme
from kombu.exceptions import OperationalError

from leadscrawl.config.project import Config
from leadscrawl.errors import LeadscrawlError
from leadscrawl.scheduling import fleet
from tests.needs import require
from tests.processes import started, wait_for
from tests.search_server import free_port


def test_a_certificate_is_checked_for_its_authority_and_its_name(tmp_path, monkeypatch):
    program, port = require(shutil.which("redis-server"), "redis-server"), free_port()
    authority, own, ca = trustme.CA(), tmp_path / "own.pem", tmp_path / "ca.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(own)
    options = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--save", ""]
    options += ["--tls-cert-file", own, "--tls-key-file", own, "--tls-auth-clients", "no"]
    monkeypatch.setattr(fleet, "_PING_SECONDS", 0.1)

    def project(host, rest):
        return Config(schedule={"broker": f"rediss://{host}:{port}/{rest}"})

    def outcome(config):
        with pytest.raises(LeadscrawlError) as raised:
            fleet.FleetCrew(config)
        return str(raised.value)

    with started([program, *options], tmp_path, "redis") as server:
        wait_for(lambda: "Ready to accept" in server.output())
        assert "cannot be checked (unable to get local issuer" in outcome(project("localhost", "0"))
        assert "No worker answers" in outcome(project("localhost", f"1?ssl_ca_certs={ca}"))
        misnamed = fleet.celery_app(project("127.0.0.1", f"2?ssl_ca_certs={ca}"))
        with pytest.raises(OperationalError, match="mismatch"):
            misnamed.connection().ensure_connection(max_retries=0)


def test_a_task_is_not_handed_out_again_while_its_crawl_may_last():
    sites = [{"url": "slow.example", "max_minutes": 1200}]
    app = fleet.celery_app(Config(sites=sites, schedule={"broker": "redis://127.0.0.1:1/0"}))
    assert app.connection().transport_options["visibility_timeout"] > 1200 * 60
