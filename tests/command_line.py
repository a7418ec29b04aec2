"""Run `leadscrawl` in this process, through its real entry point."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from leadscrawl.cli.main import main


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def leadscrawl(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with (
        patch.object(sys, "argv", ["leadscrawl", *map(str, arguments)]),
        patch.dict("os.environ"),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code or 0
    message = code if isinstance(code, str) else ""
    return Ran(1 if message else code, out.buffer.getvalue().decode(), err.getvalue() + message)
