"""Workers give what this process would, and losing one loses no page."""

import os
import signal
import subprocess
import sys

import pytest

from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reader import Draft, Reader
from leadscrawl.ingest.reading_pool import ReadingPool
from leadscrawl.ingest.snapshots import keep
from leadscrawl.models.readers import site_reader
from tests.demo_pages import CONFIG, take_in
from tests.ingest.small_shop import SITE, pages


@pytest.fixture
def drafts(store):
    run = take_in(store, pages())
    usual = site_reader(store, CONFIG, SITE)
    reader = Reader(usual.models, usual.analyser, Pins({"brand": "h1"}))
    kept = [keep(store, page, SITE, run.id) for page in pages()]
    return lambda: [Draft(reader, *each) for each in kept]


def test_workers_read_as_this_process_does_and_a_killed_one_costs_a_retry(drafts):
    here = [draft.read() for draft in drafts()]
    assert all(r.product.brand == r.product.name for r in here if r.product)
    pool = ReadingPool(1)
    worker = pool.start().result()
    pool.read_all(shared := drafts())
    assert [draft.result for draft in shared] == here
    assert {draft.document is None for draft in shared} == {True, False}

    os.kill(worker, signal.SIGSTOP)
    future = pool.offer(lost := drafts()[-1])
    os.kill(worker, signal.SIGKILL)
    pool.take(lost, future)
    assert lost.result is None
    pool.read_all(again := drafts())
    assert [lost.read(), *(draft.result for draft in again)] == [here[-1], *here]
    assert pool.start().result() != worker


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from leadscrawl.ingest.reading_pool import ReadingPool\n"
        "print('begun', flush=True)\n"
        "pool = ReadingPool(1)\n"
        "pool.start().result()\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("begun\n", "")
