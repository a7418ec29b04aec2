"""The project, as it is, deployed to a real Scrapyd."""

import io
import os
import sys
import zipfile
from importlib.util import find_spec

import urllib3

from tests.crawling.web import ROOT, Crawled, expected_prices, shop
from tests.needs import require
from tests.processes import PATIENCE_SECONDS, started, wait_for
from tests.search_server import free_port


def egg():
    """What `scrapyd-deploy` sends: the modules, and the settings that scrapy.cfg names."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for module in (ROOT / "leadscrawl").rglob("*.py"):
            archive.write(module, module.relative_to(ROOT))
        archive.writestr("EGG-INFO/PKG-INFO", "Metadata-Version: 2.1\nName: project\nVersion: 1\n")
        archive.writestr("EGG-INFO/entry_points.txt", "[scrapy]\nsettings = leadscrawl.settings\n")
    return data.getvalue()


def test_scrapyd_takes_the_project_and_crawls_a_site(web, tmp_path):
    require(find_spec("pkg_resources"), "setuptools<81, which Scrapyd needs,")
    site, port = web.site("scrapyd", shop(3)), free_port()
    (tmp_path / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\n")

    def ask(endpoint, method="POST", **fields):
        url, fields = f"http://127.0.0.1:{port}/{endpoint}.json", fields | {"project": "leadscrawl"}
        answer = urllib3.request(method, url, fields=fields, timeout=PATIENCE_SECONDS).json()
        assert answer["status"] == "ok", answer
        return answer

    path = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    with started([sys.executable, "-m", "scrapyd"], tmp_path, "scrapyd", PYTHONPATH=path) as daemon:
        wait_for(lambda: "Launcher" in daemon.output() or daemon.poll() is not None)
        assert ask("addversion", version="1", egg=("project.egg", egg()))["spiders"] == 2
        ask("schedule", spider="site", domain=site.url, delay="0", render="never")
        wait_for(lambda: ask("listjobs", "GET")["finished"])
    assert "Process finished" in daemon.output()
    assert Crawled(tmp_path, 0, "").prices(site) == expected_prices(range(3))
