import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

# In a process of their own, since a process with threads, as pytest's may be, is never forked.
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

START = """
import os, time
from leadscrawl.parallel import on_all_cores, side_by_side
os.sched_getaffinity = lambda _: {0, 1}
"""


def start(code):
    return subprocess.Popen(
        [sys.executable, "-c", START + code],
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
    )


def test_the_first_of_two_steps_runs_in_another_process():
    with start("print(*side_by_side(os.getpid, os.getpid))") as process:
        away, here = map(int, process.communicate(timeout=60)[0].split())
    assert here == process.pid
    assert away not in (here, os.getpid())


def test_workers_end_when_their_parent_is_killed():
    work = "lambda _: (print('working', flush=True), time.sleep(600))"
    with start(f"list(on_all_cores({work}, range(2), chunk=1))") as process:
        assert process.stdout.readline().startswith("working")
        process.kill()
        # The pipe ends only when the workers, which share it, have ended too.
        process.communicate(timeout=60)


def test_a_site_is_learned_alike_on_one_core_and_on_two():
    code = """
from leadscrawl.config.learning import LearningSettings
from leadscrawl.html.document import Document
from leadscrawl.models.learning import learn_site
from tests.demo_pages import BY_NAME, shop_pages
pages = shop_pages(next(iter(BY_NAME)))
for how in ({}, {"both": side_by_side}):
    model = learn_site("a.example", [*map(Document, pages)], LearningSettings(), **how)
    print(model.model_dump_json())
"""
    with start(code) as process:
        alone, forked = process.communicate(timeout=120)[0].splitlines()
    assert json.loads(alone)["shop"]["roles"]
    assert forked == alone
