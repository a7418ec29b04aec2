"""A real OpenSearch on loopback, from the conda environment that $OPENSEARCH_ENV names."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

START_SECONDS = 180


def installed():
    prefix = Path(
        os.environ.get("OPENSEARCH_ENV", Path(__file__).parent.parent / ".tools/opensearch")
    )
    return prefix if (prefix / "libexec/opensearch").is_dir() else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class SearchServer:
    def __init__(self, prefix):
        self.folder = Path(tempfile.mkdtemp(prefix="opensearch-"))
        self.home = self.folder / "home"
        shutil.copytree(prefix / "libexec/opensearch", self.home)
        (self.home / "plugins").mkdir(exist_ok=True)
        self.java = prefix / "lib/jvm"
        self.port = free_port()
        self.http = f"http://127.0.0.1:{self.port}"
        self.url = f"opensearch+{self.http}"
        self.runner = []
        if os.geteuid() == 0:  # it refuses to run as root
            subprocess.run(["chown", "-R", "nobody", self.folder], check=True)
            self.runner = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]

    def start(self):
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(self.java),
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        }
        options = [f"-E{name}={value}" for name, value in settings.items()]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self.runner, self.home / "bin/opensearch", *options],
                cwd=self.home,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                urllib.request.urlopen(
                    f"{self.http}/_cluster/health?wait_for_status=yellow"
                ).close()
                return
            except OSError:
                time.sleep(0.3)
        self.kill()
        raise RuntimeError(
            f"OpenSearch did not start:\n{(self.folder / 'log').read_text()[-3000:]}"
        )

    def kill(self):
        self.process.kill()
        self.process.wait()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)
