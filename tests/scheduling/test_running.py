"""`run` as cron and as a service, and a fleet of workers, with real processes."""

import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pytest
import redis

from leadscrawl.config.project import Config
from leadscrawl.records.facts import Run
from leadscrawl.records.state import Attempt, Lease
from leadscrawl.scheduling.fleet import QUEUE, TASK, celery_app
from leadscrawl.scheduling.job import claim_name
from leadscrawl.store import open_store
from tests.command_line import leadscrawl
from tests.crawling.web import LEADSCRAWL, Answer, Crawled, expected_prices, product, run, shop
from tests.needs import require
from tests.processes import PATIENCE_SECONDS, started, wait_for
from tests.search_server import free_port

DELAY = 0.5
ALERTS = """
[[alerts.rules]]
name = "cuts"
type = "price_drop"
[[alerts.receivers]]
name = "file"
type = "jsonl"
path = "alerts.jsonl"
"""


def write_project(folder, sites, delay=0, more=""):
    urls = json.dumps([site.url for site in sites])
    crawl = f'[crawl]\ndelay = {delay}\nrender = "never"\n'
    (folder / "leadscrawl.toml").write_text(f"sites = {urls}\n{crawl}{more}")


def stall(site, path):
    """The first request for the path gets no answer, until the crawler has gone."""
    page = site.pages[path]

    def answer(handler):
        site.pages[path] = page
        handler.rfile.read(1)

    site.pages[path] = answer


def test_run_crawls_what_is_due_past_a_failing_site_and_alerts(web, tmp_path):
    good, down = web.site("good", shop(3)), web.site("down", {"*": Answer("", 403)})
    write_project(tmp_path, [down, good], more=ALERTS)
    first = run([*LEADSCRAWL, "run"], tmp_path)
    assert first.returncode == 1
    assert "Crawled 2 of 2 sites; 1 failed." in first.stderr
    assert "Ranked 4 pages." in first.stderr
    assert Crawled(tmp_path, 0, "").prices(good) == expected_prices(range(3))

    asked = len(good.log) + len(down.log)
    again = leadscrawl("--project", tmp_path / "leadscrawl.toml", "run")
    assert (again.code, len(good.log) + len(down.log)) == (0, asked)

    good.pages["/products/item-1"] = product(1, "5.00")
    write_project(tmp_path, [good], more=ALERTS)
    assert run([*LEADSCRAWL, "run"], tmp_path, LEADSCRAWL_TIME_SHIFT="86400").returncode == 0
    assert json.loads((tmp_path / "alerts.jsonl").read_text())["url"].endswith("/item-1")


def test_a_crawl_stops_when_its_allowed_hours_end(web, tmp_path):
    site = web.site("nightly", shop(100))
    write_project(tmp_path, [site], DELAY, '[schedule]\nhours = "22-6"\n')
    code = f"""
import os, time
from datetime import timedelta
from leadscrawl import clock
from leadscrawl.config.project import load_config
from leadscrawl.scheduling import runner
from leadscrawl.scheduling import due
from leadscrawl.scheduling.job import crawl_if_due
from leadscrawl.store import open_store
due.SHORTEST_CRAWL = timedelta(seconds=1)
with open_store("leadscrawl.db") as store:
    os.environ[clock.SHIFT_VARIABLE] = str((6 * 3600 - 6 - time.time()) % 86400)
    crawl_if_due(store, load_config(), "{site.name}")
"""
    assert run([sys.executable, "-c", code], tmp_path).returncode == 0
    stopped = Crawled(tmp_path, 0, "").run(site)
    assert stopped.outcome == "cut_short"
    assert "minutes" in stopped.reason
    assert stopped.pages < 100


def test_a_service_stops_when_told_and_resumes_its_crawl(web, tmp_path):
    site = web.site("service", shop(3))
    stall(site, "/products/item-2")
    write_project(tmp_path, [site], more="timeout = 5\n")  # which a stopping crawl waits out
    with started([*LEADSCRAWL, "run", "--forever"], tmp_path, "first") as service:
        wait_for(lambda: "/products/item-2" in site.paths)
        service.terminate()
        assert service.wait(PATIENCE_SECONDS) == 0
    assert Crawled(tmp_path, 0, "").run(site).outcome == "interrupted"
    with started([*LEADSCRAWL, "run", "--forever"], tmp_path, "second") as service:
        wait_for(lambda: "Ranked" in service.output() or service.poll() is not None)
        assert service.poll() is None
    (only,) = Crawled(tmp_path, 0, "").records(Run, site)
    assert (only.outcome, only.products) == ("finished", 3)


@pytest.mark.parametrize(
    ("project", "arguments", "message"),
    [
        ("", ["run"], "leadscrawl init SITE"),
        ('sites = ["a.localhost"]', ["run", "--only", "b.localhost"], "has no site b.localhost"),
        ('sites = ["a.localhost"]', ["run", "--fleet"], "needs a Redis server"),
        ("", ["worker"], "needs a Redis server"),
    ],
)
def test_what_is_missing_is_named(tmp_path, project, arguments, message):
    (tmp_path / "leadscrawl.toml").write_text(project)
    ran = leadscrawl("--project", tmp_path / "leadscrawl.toml", *arguments)
    assert ran.code == 1
    assert message in ran.err


@pytest.fixture
def broker(tmp_path):
    program, port = require(shutil.which("redis-server"), "redis-server"), free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", "s3cret"]
    with started([program, *options], tmp_path, "redis") as server:
        wait_for(lambda: "Ready to accept" in server.output())
        yield f"redis://:s3cret@127.0.0.1:{port}/0"


def test_a_wrong_broker_password_is_not_echoed(broker, web, tmp_path):
    write_project(tmp_path, [web.site("idle", {})])
    wrong = broker.replace("s3cret", "wr0ng")
    done = run([*LEADSCRAWL, "-v", "run", "--fleet"], tmp_path, LEADSCRAWL_BROKER=wrong)
    assert done.returncode == 1
    assert "Check that it runs, and the URL's password." in done.stderr
    assert "wr0ng" not in done.stderr


def test_a_worker_that_is_told_to_stop_leaves_its_crawl_to_be_resumed(broker, web, tmp_path):
    site = web.site("stopping", shop(3))
    stall(site, "/products/item-2")
    write_project(tmp_path, [site], more="timeout = 5\n")
    with (
        celery_app(Config(schedule={"broker": broker})) as app,
        started([*LEADSCRAWL, "worker"], tmp_path, "worker", LEADSCRAWL_BROKER=broker) as worker,
    ):
        app.send_task(TASK, args=[site.name])
        wait_for(lambda: "/products/item-2" in site.paths)
        worker.terminate()
        assert worker.wait(PATIENCE_SECONDS) == 0
    assert Crawled(tmp_path, 0, "").run(site).outcome == "interrupted"


def parent_of(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


def test_three_workers_crawl_twenty_sites_politely_though_one_is_killed(
    broker, search_url, web, tmp_path
):
    sites = [web.site(f"shop{n}", shop(2)) for n in range(20)]
    victim = sites[0]
    stall(victim, "/products/item-1")
    write_project(tmp_path, sites, DELAY, "timeout = 300\nconcurrency = 1\n")
    shared = {"LEADSCRAWL_BROKER": broker, "LEADSCRAWL_STORE": search_url}
    with ExitStack() as stack:
        store = stack.enter_context(open_store(search_url))
        workers = [
            stack.enter_context(
                started([*LEADSCRAWL, "worker", "--at-once=1"], tmp_path, f"worker{n}", **shared)
            )
            for n in range(3)
        ]
        app = stack.enter_context(celery_app(Config(schedule={"broker": broker})))
        wait_for(lambda: len(app.control.ping(timeout=2, limit=3)) == 3)
        fleet = [*LEADSCRAWL, "run", "--fleet"]
        dispatcher = stack.enter_context(started(fleet, tmp_path, "run", **shared))
        wait_for(lambda: "/products/item-1" in victim.paths)
        # Two tasks come again: one while its site is being crawled, and one when it is done.
        wait_for(lambda: store.count(Attempt) == len(sites))
        app.send_task(TASK, args=[victim.name])
        with redis.Redis.from_url(broker) as queue:
            queue.lmove(QUEUE, QUEUE, "LEFT", "RIGHT")
        app.send_task(TASK, args=[sites[1].name])
        busy = f"{victim.name} is not due, or is being crawled."
        wait_for(lambda: any(busy in worker.output() for worker in workers))

        job = store.get(Lease, claim_name(victim.name)).process
        (doomed,) = [worker for worker in workers if worker.pid == parent_of(job)]
        doomed.kill()
        os.kill(job, signal.SIGKILL)
        assert dispatcher.wait(PATIENCE_SECONDS) == 0

        assert [a.id for a in store.scan(Attempt) if a.error or not a.finished_at] == []
        runs = [(run.site, run.outcome, run.products) for run in store.scan(Run)]
    assert sorted(runs) == sorted((site.name, "finished", 2) for site in sites)
    for site in sites:
        gaps = [later.time - earlier.time for earlier, later in pairwise(site.log)]
        assert min(gaps) >= DELAY, site.name
        assert site.paths.count("/robots.txt") == (2 if site is victim else 1)
    assert "s3cret" not in "".join(each.output() for each in (dispatcher, *workers))
