"""Commands that run in the background."""

import subprocess
import time
from contextlib import contextmanager

from tests.crawling.web import environment

PATIENCE_SECONDS = 600


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


@contextmanager
def started(command, folder, name, **variables):
    """The process has `output()`, and is stopped when the block ends."""
    path = folder / f"{name}.log"
    with path.open("wb") as log:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=environment(**variables),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    process.output = path.read_text
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(60)
        finally:
            process.kill()
            print(f"--- {name}\n{process.output()[-4000:]}")  # shown when a test fails
