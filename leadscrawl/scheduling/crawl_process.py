"""A crawl in a process of its own, for callers that have an event loop or crawl more than once."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from leadscrawl.config.project import PROJECT_VARIABLE, STORE_VARIABLE


def crawl_in_process(
    sites: Sequence[str], options: Mapping[str, object], store: str, project: Path | None
) -> tuple[bool, str]:
    """Run `leadscrawl crawl` to its end. Returns whether it succeeded, and what it said.

    `options` are the command's, with "_" for "-" and a list for one that is repeated.
    """
    command = [sys.executable, "-m", "leadscrawl", "crawl"]
    for name, given in options.items():
        values = given if isinstance(given, list | tuple | set) else [given]
        flag = f"--{name.replace('_', '-')}"
        command += [f"{flag}={value}" for value in values if value is not None]
    environment = os.environ | {STORE_VARIABLE: store, "PYTHONIOENCODING": "utf-8"}
    if project:
        environment[PROJECT_VARIABLE] = str(project.absolute())
    with subprocess.Popen(
        [*command, "--", *sites],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # so that Ctrl-C reaches it once, below
    ) as process:
        try:
            said, _ = process.communicate()
        except KeyboardInterrupt:
            process.terminate()  # it keeps what it has, and the next crawl resumes
            process.communicate()
            raise
    return process.returncode == 0, said
