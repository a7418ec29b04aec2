"""The scheduler, and the rereading of stored pages, as child processes of the dashboard.

Each child takes a line on its standard input as "look again", and its end as "stop". So none
outlives the dashboard, however that one ends.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress

from leadscrawl.config.project import STORE_VARIABLE, load_config
from leadscrawl.errors import LeadscrawlError

STOP_SECONDS = 60.0  # for crawls to store what they have read
KEPT_LINES = 5  # of a child's output, to say why it ended


class ChildProcess:
    """One of `_TASKS`, started on demand. Safe to share between threads."""

    def __init__(self, task: str, store_url: str, report: Callable[[str], None]) -> None:
        self._task, self._report = task, report
        self._environment = os.environ | {STORE_VARIABLE: store_url}
        self._process: subprocess.Popen[str] | None = None
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._lock = threading.Lock()
        self._asked_to_stop = False

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def is_stopping(self) -> bool:
        return self.is_running and self._asked_to_stop

    @property
    def failure(self) -> str | None:
        """Its last words, if it ended with an error."""
        failed = self._process and self._process.poll() and not self._asked_to_stop
        return " ".join(self._lines) or "It ended without a word." if failed else None

    def wake(self) -> None:
        """Starts it, or has the one that runs look at the settings again."""
        if self.is_stopping:
            self.stop(wait=True)
        with self._lock:
            if self._process and self._process.stdin and self.is_running:
                with suppress(BrokenPipeError):
                    print(file=self._process.stdin, flush=True)
                    return
            self._start()

    def stop(self, *, wait: bool = False) -> None:
        """Asks it to end. What it had begun is resumed by the next one."""
        with self._lock:
            process, self._asked_to_stop = self._process, True
            if process and process.stdin:
                with suppress(BrokenPipeError):
                    process.stdin.close()
        if process and wait:
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _start(self) -> None:
        self._lines.clear()
        self._asked_to_stop = False
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, self._task],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,  # so that Ctrl-C reaches it once, through `stop`
        )
        threading.Thread(target=self._relay, args=[self._process], daemon=True).start()

    def _relay(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        assert process.stdin
        with process.stdout:
            for line in process.stdout:
                self._lines.append(line.strip())
                self._report(line.rstrip())
        process.wait()
        with self._lock, suppress(BrokenPipeError):
            process.stdin.close()


def _listen(look_again: Callable[[], None]) -> None:
    def follow() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            look_again()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=follow, daemon=True).start()


def _say(line: str) -> None:
    with suppress(BrokenPipeError):  # the dashboard was killed, and the crawls must still stop
        print(line, file=sys.stderr, flush=True)


def _crawl() -> None:
    from leadscrawl.decisions.settings import governing
    from leadscrawl.scheduling.dispatch import Dispatcher
    from leadscrawl.scheduling.workers import Jobs, LocalCrew
    from leadscrawl.store import open_store

    config = load_config()
    with open_store(config.store) as store:
        config = governing(store, config)
        with closing(LocalCrew(Jobs(config.store.url, _say), config.schedule.at_once)) as crew:
            dispatcher = Dispatcher(store, config, crew, _say)
            _listen(dispatcher.look_now)
            dispatcher.run_forever()


def _reread() -> None:
    from leadscrawl.decisions.settings import governing
    from leadscrawl.ingest.replay import replay_all
    from leadscrawl.reports.position import store_positions
    from leadscrawl.store import open_store

    config, wanted = load_config(), threading.Event()
    _listen(wanted.set)
    with open_store(config.store) as store:
        wanted.set()
        while wanted.is_set():
            wanted.clear()
            if pages := replay_all(store, governing(store, config)):
                store_positions(store, governing(store, config))
                _say(f"Stored pages read again: {pages}.")


_TASKS = {"crawl": _crawl, "reread": _reread}

if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _TASKS[sys.argv[1]]()
    except LeadscrawlError as error:
        sys.exit(str(error))
