"""Listens, and answers with the dashboard."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from waitress.server import BaseWSGIServer, create_server

from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.store.interface import Store
from leadscrawl.web.access import MAX_UPLOAD_BYTES, check_exposure
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace

THREADS = 6  # as many as a browser opens connections
READ_ONLY_BODY_BYTES = 1024  # no route reads one then


@contextmanager
def listening(
    store: Store,
    config: Config,
    host: str,
    port: int,
    token: str | None,
    workspace: Workspace | None = None,
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that answers once it is `run()`, and its address. Port 0 takes a free one."""
    check_exposure(host, token)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        why = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port} ({why}). Choose another --port or --host."
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A file a little past the limit still gets the application's own explanation.
    most = 2 * MAX_UPLOAD_BYTES if workspace else READ_ONLY_BODY_BYTES
    with listener:
        server = create_server(
            create_app(store, config, token, workspace),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=most,
            ident="leadscrawl",
        )
        assert isinstance(server, BaseWSGIServer)  # it has one socket
        name = f"[{host}]" if family == socket.AF_INET6 else host
        yield server, f"http://{name}:{listener.getsockname()[1]}/"
